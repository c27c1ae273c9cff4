//! The levels of a game, opened but not yet built, and the ways in which a door may name one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gamma_engine::{Value, same_name};

use super::locate::{Wanted, is_level_file, level_files_in};
use super::{census, check_version};
use crate::draft::{Context, Draft};
use crate::files::has_extension;
use crate::{Document, Files, Kind, Mistake, Mistakes, Node, Place, ReadError, editors, resolve};

/// One level. An editor's file may hold several.
pub(super) struct Chapter<'a> {
    pub(super) path: PathBuf,
    pub(super) name: String,
    pub(super) content: Content<'a>,
}

pub(super) enum Content<'a> {
    File(Document),
    Inline(Node<'a>),
    Drafted(Box<Draft>),
    /// Why has been reported.
    Unreadable,
}

impl<'a> Chapter<'a> {
    pub(super) fn new(path: &Path, content: Content<'a>, mistakes: &mut Mistakes) -> Self {
        let mut chapter = Self { path: path.to_owned(), name: stem(path).to_owned(), content };
        if let Some(Err(mistake)) = chapter.root().map(check_table_and_version) {
            mistakes.push(mistake);
            chapter.content = Content::Unreadable;
        }
        let name = match &chapter.content {
            Content::Drafted(draft) => Some(draft.name.clone()),
            _ => chapter.root().and_then(|root| root.get("name")?.read(mistakes)),
        };
        Self { name: name.unwrap_or(chapter.name), ..chapter }
    }

    /// Its table, if it is in our own format.
    pub(super) fn root(&self) -> Option<Node<'_>> {
        match &self.content {
            Content::File(document) => Some(document.root()),
            Content::Inline(node) => Some(*node),
            Content::Drafted(_) | Content::Unreadable => None,
        }
    }

    pub(super) fn is_unreadable(&self) -> bool {
        matches!(self.content, Content::Unreadable)
    }

    /// Everything that it writes as the `level` of a door.
    fn destinations(&self) -> Vec<Value> {
        fn gather(node: Node, found: &mut Vec<Value>) {
            found.extend(node.get("level").and_then(|level| match level.kind() {
                Kind::Text(name) => Some(name.into()),
                Kind::Number(number) => Some(number.into()),
                _ => None,
            }));
            let inner = node.items().chain(node.entries().map(|entry| entry.value()));
            inner
                .filter(|node| matches!(node.kind(), Kind::Table | Kind::List))
                .for_each(|node| gather(node, found));
        }
        let mut found = Vec::new();
        if let Content::Drafted(draft) = &self.content {
            let pieces =
                draft.entities.iter().chain(draft.tiles.iter().flat_map(|grid| &grid.legend));
            found.extend(pieces.filter_map(|piece| piece.spec.get("level").cloned()));
        }
        let parts =
            ["entities", "types", "tiles"].into_iter().filter_map(|key| self.root()?.get(key));
        parts.for_each(|part| gather(part, &mut found));
        found
    }
}

pub(super) fn check_table_and_version(root: Node) -> Result<(), Mistake> {
    if root.kind() == Kind::Table { check_version(root) } else { Err(root.is_not("a table")) }
}

#[derive(Default)]
pub(super) struct Shelf<'a> {
    pub(super) chapters: Vec<Chapter<'a>>,
    /// For a lone level, the files beside it. They give a meaning to the numbers of levels.
    siblings: Option<Vec<Wanted>>,
}

impl Shelf<'_> {
    /// Adds the levels in a file, or a stand-in if it cannot be read.
    pub(super) fn open(&mut self, wanted: &Wanted, context: &mut Context) {
        let path = &wanted.0;
        let mut contents = read(wanted, context).unwrap_or_else(|mistake| {
            context.mistakes.push(mistake);
            Vec::new()
        });
        if contents.is_empty() {
            if context.mistakes.is_empty() {
                context.mistakes.report(Place::file(path), "this file holds no level");
            }
            contents.push(Content::Unreadable);
        }
        self.chapters.extend(
            contents.into_iter().map(|content| Chapter::new(path, content, context.mistakes)),
        );
    }

    /// Adds every file that can be reached through doors from the levels that are here.
    pub(super) fn follow_doors(&mut self, folder: &Path, context: &mut Context) {
        let mut names = None;
        let mut next = 0;
        while let Some(chapter) = self.chapters.get(next) {
            let (path, mut seen) = (chapter.path.clone(), BTreeSet::new());
            for destination in
                chapter.destinations().iter().filter(|level| seen.insert(level.to_string()))
            {
                let inline_number = destination.as_number().is_some() && self.is_inline();
                if inline_number
                    || destination.as_text().is_some_and(|name| self.named(name, next).is_some())
                {
                    continue;
                }
                let siblings =
                    self.siblings.get_or_insert_with(|| level_files_in(context.files, folder));
                let file = match destination {
                    Value::Text(name) => {
                        file_called(name, &path, siblings, context.files).or_else(|| {
                            let names =
                                names.get_or_insert_with(|| names_within(siblings, context.files));
                            Some(
                                siblings[names.iter().position(|known| same_name(known, name))?]
                                    .0
                                    .clone(),
                            )
                        })
                    }
                    number => index(number).and_then(|index| Some(siblings.get(index)?.0.clone())),
                };
                if let Some(file) = file.filter(|file| self.at_path(file).is_none()) {
                    self.open(&(file.clone(), Place::file(file)), context);
                }
            }
            next += 1;
        }
    }

    /// The level that a door in level `from` means, by its name, file or number.
    pub(super) fn find(&self, destination: &Value, from: usize) -> Option<usize> {
        match (destination, self.siblings.as_ref().filter(|_| !self.is_inline())) {
            (Value::Text(name), _) => self.named(name, from),
            (number, Some(siblings)) => self.at_path(&siblings.get(index(number)?)?.0),
            (number, None) => index(number).filter(|&index| index < self.chapters.len()),
        }
    }

    /// What a door might have meant.
    pub(super) fn names(&self) -> BTreeSet<&str> {
        let files = self.siblings.iter().flatten().map(|(path, _)| stem(path));
        self.chapters
            .iter()
            .flat_map(|chapter| [chapter.name.as_str(), stem(&chapter.path)])
            .chain(files)
            .collect()
    }

    /// Notes each level that has the name of an earlier one, as a copied file does.
    pub(super) fn note_namesakes(&self, mistakes: &mut Mistakes) {
        let mut names = BTreeSet::new();
        for chapter in self.chapters.iter().filter(|chapter| !names.insert(&chapter.name)) {
            if let Some(name) = chapter.root().and_then(|root| root.get("name")) {
                let message = "an earlier level has this name too, so a door should name this one by its file";
                mistakes.note(name.place(), message);
            }
        }
    }

    fn is_inline(&self) -> bool {
        self.chapters.iter().any(|chapter| matches!(chapter.content, Content::Inline(_)))
    }

    fn at_path(&self, path: &Path) -> Option<usize> {
        self.chapters.iter().position(|chapter| chapter.path == path)
    }

    fn named(&self, name: &str, from: usize) -> Option<usize> {
        let own_path = &self.chapters[from].path;
        let path = resolve(own_path, name);
        let tests: [&dyn Fn(&Chapter) -> bool; 6] = [
            &|it| it.name == name && it.path == *own_path,
            &|it| it.name == name,
            &|it| it.path == path,
            &|it| same_name(&it.name, name),
            &|it| is_called(&it.path, name),
            &|it| it.path.ends_with(name.replace('\\', "/")) && !name.is_empty(),
        ];
        tests.iter().find_map(|test| self.chapters.iter().position(test))
    }
}

fn read<'a>(
    (path, wanted_at): &Wanted,
    context: &mut Context,
) -> Result<Vec<Content<'a>>, Mistake> {
    let unreadable = |error: ReadError| error.wanted_at(wanted_at.clone());
    if editors::opens(path) {
        context.files.check(path).map_err(unreadable)?;
    } else {
        let file = context.files.text(path).map_err(unreadable)?;
        if !(has_extension(path, "json") && editors::is_map(file.text())) {
            census::check_text(&file)?;
            return Ok(vec![Content::File(Document::parse(file)?)]);
        }
    }
    let drafts = editors::read(path, context).into_iter();
    Ok(drafts.map(|draft| Content::Drafted(Box::new(draft))).collect())
}

fn index(number: &Value) -> Option<usize> {
    number
        .as_number()
        .filter(|number| *number >= 0.0 && number.fract() == 0.0)
        .map(|number| number as usize)
}

fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// Whether `name` is a file's name, with or without its extension.
fn is_called(path: &Path, name: &str) -> bool {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    same_name(&file_name, name) || same_name(stem(path), name)
}

fn file_called(name: &str, from: &Path, siblings: &[Wanted], files: &mut Files) -> Option<PathBuf> {
    let sibling =
        siblings.iter().find(|(path, _)| is_called(path, name)).map(|(path, _)| path.clone());
    let exact =
        Some(resolve(from, name)).filter(|path| is_level_file(path) && files.check(path).is_ok());
    exact.or(sibling)
}

/// The `name` in each file. Looking leaves no record, since most of them are not part of the game.
fn names_within(siblings: &[Wanted], files: &Files) -> Vec<String> {
    let name_in = |path: &Path| {
        let document = Document::open(&mut Files::new(files.source()), path).ok()?;
        document.root().get("name")?.text().map(str::to_owned)
    };
    siblings
        .iter()
        .map(|(path, _)| name_in(path).unwrap_or_else(|| stem(path).to_owned()))
        .collect()
}
