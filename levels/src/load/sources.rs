//! The levels of a game, opened but not yet built, and the ways in which a door may name one.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use gamma_engine::{Name, Value, folded};
use gamma_import::{Context, Format, Level as Imported};

use super::locate::{LevelFile, check_table_and_version};
use crate::limits::NESTING;
use crate::{Diagnostic, Diagnostics, Document, Node, resolve};

/// One level. An editor's file may hold several.
pub(super) struct LevelSource<'a> {
    pub(super) path: PathBuf,
    pub(super) name: String,
    pub(super) content: Content<'a>,
}

pub(super) enum Content<'a> {
    File(Document),
    Inline(Node<'a>),
    Imported(Box<Imported>),
    /// The reason has been reported.
    Unreadable,
}

impl LevelSource<'_> {
    /// Its table, if it is in our own format.
    pub(super) fn root(&self) -> Option<Node<'_>> {
        match &self.content {
            Content::File(document) => Some(document.root()),
            Content::Inline(node) => Some(*node),
            Content::Imported(_) | Content::Unreadable => None,
        }
    }

    /// What saves know it by: its path from the game's folder, with `/` between the parts.
    pub(super) fn path_within(&self, folder: &Path) -> String {
        let path = match &self.content {
            Content::Imported(imported) => &imported.path,
            _ => &self.path,
        };
        let relative = pathdiff::diff_paths(path, folder);
        relative.as_ref().unwrap_or(path).to_string_lossy().replace('\\', "/")
    }

    /// The file from which its doors' paths start. A world's map has one of its own.
    pub(super) fn own_file(&self) -> &Path {
        match &self.content {
            Content::Imported(imported) if imported.path == imported.place.path() => &imported.path,
            _ => &self.path,
        }
    }

    pub(super) fn imported(&self) -> Option<&Imported> {
        if let Content::Imported(imported) = &self.content { Some(imported) } else { None }
    }

    /// What a door in it may mean by a name or a number, from the surest to the loosest. A map that
    /// was made for another engine may name an exported copy, or only the number in a level's name.
    pub(super) fn spellings(&self, destination: &Value) -> Vec<String> {
        let Some(imported) = self.imported() else {
            return Vec::from_iter(destination.as_text().map(str::to_owned));
        };
        let name = destination
            .as_text()
            .map_or_else(|| destination.to_string(), |it| it.replace('\\', "/"));
        let extension = self.own_file().extension().unwrap_or_default().to_string_lossy();
        let bare = stem(Path::new(&name)).to_owned();
        let series = imported.name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let is_numbered = destination.as_text().is_some() && name.parse::<u32>().is_ok();
        let written = Some(name.clone()).filter(|_| name != bare);
        let numbered = is_numbered.then(|| format!("{series}{name}"));
        let beside = |it: String| [format!("{it}.{extension}"), it];
        written.into_iter().chain([bare].into_iter().chain(numbered).flat_map(beside)).collect()
    }

    pub(super) fn is_unreadable(&self) -> bool {
        matches!(self.content, Content::Unreadable)
    }

    /// Everything by which a door may name it.
    fn aliases(&self) -> Vec<Alias> {
        let (path, name) = (&self.path, &self.name);
        let bare = path.with_extension("");
        let ends = [path, &bare].into_iter().flat_map(|path| {
            let parts: Vec<_> = path.components().collect();
            (0..parts.len()).map(move |from| Alias::EndOfPath(parts[from..].iter().collect()))
        });
        let own = [
            Alias::NameInFile(path.clone(), name.clone()),
            Alias::Name(name.clone()),
            Alias::Path(path.clone()),
            Alias::FoldedName(folded(name)),
            Alias::BarePath(bare.clone()),
        ];
        own.into_iter().chain(file_names(path).map(Alias::FileName)).chain(ends).collect()
    }
}

/// A way of naming a level, from the surest to the loosest.
#[derive(PartialEq, Eq, Hash)]
enum Alias {
    NameInFile(PathBuf, String),
    Name(String),
    Path(PathBuf),
    FoldedName(Name),
    FileName(Name),
    /// A path without its extension.
    BarePath(PathBuf),
    EndOfPath(PathBuf),
}

/// The entities in a list, with their copies.
fn count_entities(list: Node, depth: usize) -> Result<usize, Diagnostic> {
    if depth > NESTING {
        let message = format!("`replicate_with` is nested deeper than the limit of {NESTING}");
        return Err(list.diagnostic(message));
    }
    let copies = |entity: Node| {
        let items = entity.one_or_many().find_map(|part| part.get("replicate_with"));
        items.map_or(Ok(1), |items| count_entities(items, depth + 1))
    };
    list.one_or_many().map(copies).sum()
}

#[derive(Default)]
pub(super) struct Sources<'a> {
    /// Their paths and names must not change, since `by_alias` is made of those.
    pub(super) levels: Vec<LevelSource<'a>>,
    /// The numbers of the levels that have each alias, in order.
    by_alias: HashMap<Alias, Vec<usize>>,
    /// Some level could not be read, so what seems to be missing may be in that.
    pub(super) is_incomplete: bool,
    /// For a lone level, the files beside it. They give a meaning to the numbers of levels.
    pub(super) siblings: Option<Vec<PathBuf>>,
}

impl<'a> Sources<'a> {
    /// Whether its first level is a table within another file.
    pub(super) fn is_inline(&self) -> bool {
        self.levels.first().is_some_and(|source| matches!(source.content, Content::Inline(_)))
    }

    /// The first level that is an editor's map.
    pub(super) fn first_map(&self) -> Option<&Imported> {
        self.levels.iter().find_map(LevelSource::imported)
    }

    /// Adds a level, and counts the entities that it writes against the limit before any is made.
    pub(super) fn add(&mut self, path: &Path, content: Content<'a>, context: &mut Context) {
        let mut source = LevelSource { path: path.into(), name: stem(path).into(), content };
        if context.diagnostics.ok(source.root().map_or(Ok(()), check_table_and_version)).is_none() {
            source.content = Content::Unreadable;
        }
        let name = match &source.content {
            Content::Imported(imported) => Some(imported.name.clone()),
            _ => source.root().and_then(|root| root.get("name")?.read(context.diagnostics)),
        };
        source.name = name.unwrap_or(source.name);
        if let Some(list) = source.root().and_then(|root| root.get_as_meant("entities"))
            && let Err(diagnostic) = count_entities(list, 0)
                .and_then(|count| context.budget.entities.spend(count, &list.place()))
        {
            context.diagnostics.push(diagnostic);
            source.content = Content::Unreadable;
        }
        for alias in source.aliases() {
            let levels = self.by_alias.entry(alias).or_default();
            if levels.last() != Some(&self.levels.len()) {
                levels.push(self.levels.len());
            }
        }
        self.is_incomplete |= source.is_unreadable();
        self.levels.push(source);
    }

    /// Adds the levels in a file, or one unreadable level, and gives the number of the first.
    pub(super) fn open(&mut self, file: &LevelFile, context: &mut Context) -> usize {
        let first = self.levels.len();
        Self::read(file, context)
            .into_iter()
            .for_each(|content| self.add(&file.0, content, context));
        first
    }

    /// Adds the levels in a file that a map's door was guessed to lead to. If the file has a mistake,
    /// this warns of it and gives `false`.
    pub(super) fn try_to_open(&mut self, file: &LevelFile, context: &mut Context) -> bool {
        let earlier = std::mem::take(context.diagnostics);
        let contents = Self::read(file, context);
        let found = std::mem::replace(context.diagnostics, earlier);
        if let Some(mistake) = found.iter().next().filter(|_| !context.budget.is_spent()) {
            let message =
                format!("an exit leads to this file, which is left out: {}", mistake.message);
            context.diagnostics.warn(mistake.place.clone(), message);
            return false;
        }
        context.diagnostics.append(found);
        contents.into_iter().for_each(|content| self.add(&file.0, content, context));
        true
    }

    fn read((path, wanted_at): &LevelFile, context: &mut Context) -> Vec<Content<'a>> {
        let contents = context.text(path, wanted_at).and_then(|file| {
            let Some(format) = Format::of(&file) else {
                return Ok(vec![Content::File(Document::parse(file)?)]);
            };
            let imported = gamma_import::import(&file, format, context)?.into_iter();
            Ok(imported.map(|imported| Content::Imported(Box::new(imported))).collect())
        });
        let mut contents = context.diagnostics.ok(contents).unwrap_or_default();
        if contents.is_empty() {
            contents.push(Content::Unreadable);
        }
        contents
    }

    /// The levels that a door in level `from` may mean, by a name, a file or a number.
    pub(super) fn find(&self, destination: &Value, from: usize) -> Vec<usize> {
        if let Some(levels) = self.spelt(destination, from) {
            return levels;
        }
        let level = match self.siblings.as_ref().filter(|_| !self.is_inline()) {
            Some(siblings) => index(destination).and_then(|at| self.at_path(siblings.get(at)?)),
            None => index(destination).filter(|&index| index < self.levels.len()),
        };
        Vec::from_iter(level)
    }

    /// The levels that fit the surest of a destination's spellings that any fits.
    fn spelt(&self, destination: &Value, from: usize) -> Option<Vec<usize>> {
        let own = destination.as_text().and_then(|name| self.in_own_file(name, from));
        let spellings = || self.levels[from].spellings(destination).into_iter();
        let loosely = || spellings().map(|name| self.named(&name, from)).find(|it| !it.is_empty());
        own.map(|level| vec![level]).or_else(loosely)
    }

    /// What a door might have meant.
    pub(super) fn names(&self) -> BTreeSet<&str> {
        let files = self.siblings.iter().flatten().map(|path| stem(path));
        let names = self.levels.iter().flat_map(|it| [it.name.as_str(), stem(&it.path)]);
        names.chain(files).collect()
    }

    /// Notes each level that has the name of an earlier one, as a copied file does.
    pub(super) fn note_repeated_names(&self, diagnostics: &mut Diagnostics) {
        let mut names = BTreeSet::new();
        for source in self.levels.iter().filter(|source| !names.insert(&source.name)) {
            if let Some(name) = source.root().and_then(|root| root.get("name")) {
                let message = "an earlier level has this name too, so a door should name this one by its file";
                diagnostics.note(name.place(), message);
            }
        }
    }

    pub(super) fn at_path(&self, path: &Path) -> Option<usize> {
        self.by_alias.get(&Alias::Path(path.to_owned())).map(|levels| levels[0])
    }

    /// The level of just this name in the file that holds level `from`.
    pub(super) fn in_own_file(&self, name: &str, from: usize) -> Option<usize> {
        let alias = Alias::NameInFile(self.levels[from].path.clone(), name.into());
        Some(self.by_alias.get(&alias)?[0])
    }

    /// The levels that fit a name equally well.
    pub(super) fn named(&self, name: &str, from: usize) -> Vec<usize> {
        let own_path = self.levels[from].own_file();
        let aliases = [
            Alias::Name(name.into()),
            Alias::Path(resolve(own_path, name)),
            Alias::FoldedName(folded(name)),
            Alias::FileName(folded(name)),
            Alias::BarePath(resolve(own_path, name)),
            Alias::EndOfPath(name.replace('\\', "/").into()),
        ];
        let found = aliases.iter().find_map(|alias| self.by_alias.get(alias));
        let mut levels = found.cloned().unwrap_or_default();
        // A file of several levels stands for its first.
        levels.dedup_by_key(|level| &self.levels[*level].path);
        levels
    }
}

/// The level's number that a value is, if it is one.
pub(super) fn index(number: &Value) -> Option<usize> {
    let whole = number.as_number().filter(|number| *number >= 0.0 && number.fract() == 0.0);
    whole.map(|number| number as usize)
}

pub(super) fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// A file's name with and without its extension, folded.
pub(super) fn file_names(path: &Path) -> [Name; 2] {
    [folded(&path.file_name().unwrap_or_default().to_string_lossy()), folded(stem(path))]
}
