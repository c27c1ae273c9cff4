//! From the path that the user gave to the files that make up the game.

use std::path::{Path, PathBuf};

use gamma_files::{has_extension, tidy};
use gamma_import::Format;

use crate::{
    Diagnostic, Diagnostics, Document, Files, Kind, Node, Place, Source, check_version, resolve,
};

const GAME_FILES: [&str; 2] = ["game.toml", "game.json"];
/// Endings of files that lie among levels, and look like them, but are not.
const NOT_LEVELS: [&str; 6] =
    [".test.toml", ".test.json", "schema.json", "cargo.toml", "rustfmt.toml", "taplo.toml"];

/// A level file, and the place that asked for it.
pub(super) type LevelFile = (PathBuf, Place);

/// The files of a game.
#[derive(Default)]
pub(super) struct Project {
    /// The folder that it is in.
    pub(super) folder: PathBuf,
    /// Its `game.toml`.
    pub(super) shared: Option<Document>,
    pub(super) levels: Vec<LevelFile>,
    /// The one of `levels` at which play starts.
    pub(super) start: usize,
    /// No game lists the level, so its doors may bring in other files.
    pub(super) lone: bool,
    /// One level of the game was asked for, so play begins at once.
    pub(super) skips_title: bool,
}

impl Project {
    pub(super) fn locate(
        files: &mut Files,
        path: &Path,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let path = tidy(path);
        let folder = path.parent().unwrap_or(&path).to_owned();
        if files.source().is_folder(&path) {
            let game_file = game_file_in(files.source(), &path);
            return Self::in_folder(files, path, game_file, diagnostics);
        }
        if describes_game(files.source(), &path) {
            return Self::in_folder(files, folder, Some(path), diagnostics);
        }
        if let Some((folder, game_file, start)) = find_owner(files.source(), &path, diagnostics) {
            let game = Self::in_folder(files, folder, Some(game_file), diagnostics)?;
            return Ok(Self { start, skips_title: true, ..game });
        }
        let levels = vec![(path.clone(), Place::file(path))];
        Ok(Self { folder, levels, lone: true, ..Self::default() })
    }

    fn in_folder(
        files: &mut Files,
        folder: PathBuf,
        game_file: Option<PathBuf>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let shared = game_file.map(|path| Document::open(files, &path)).transpose()?;
        shared.iter().try_for_each(|shared| check_table_and_version(shared.root()))?;
        let list = shared.as_ref().and_then(|shared| shared.root().get("levels"));
        let levels = match list {
            Some(list) => listed(list, diagnostics),
            None => level_files_in(files, &folder)
                .iter()
                .map(|it| (it.clone(), Place::file(it)))
                .collect(),
        };
        if levels.is_empty() && diagnostics.is_empty() {
            let place = list.map_or_else(|| Place::file(&folder), Node::place);
            let message = "this game has no levels: it needs a TOML, JSON, Tiled or LDtk file";
            diagnostics.report(place, message);
        }
        Ok(Self { folder, shared, levels, ..Self::default() })
    }
}

/// The nearest game above `level` that has it: its folder, its game file, and the level's number.
fn find_owner(
    source: &dyn Source,
    level: &Path,
    diagnostics: &mut Diagnostics,
) -> Option<(PathBuf, PathBuf, usize)> {
    let full_path = source.full_path(level);
    let name = level.file_name()?.to_string_lossy();
    let mut folder = level.to_owned();
    for height in 0..full_path.ancestors().skip(1).count() {
        folder = tidy(&folder.join(".."));
        let Some(game_file) = game_file_in(source, &folder) else { continue };
        // A game that turns out not to own the level must leave no trace in the record of files.
        let mut files = Files::new(source);
        let Ok(text) = files.text(&game_file) else { continue };
        let ignored = &mut Diagnostics::default();
        let found =
            Project::in_folder(&mut files, folder.clone(), Some(game_file.clone()), ignored);
        let number = match found {
            Ok(game) => game.levels.iter().position(|it| source.full_path(&it.0) == full_path),
            // If a broken game file seems to want this level, its mistake is the one to show.
            Err(_) => (height == 0 || text.text().contains(&*name)).then_some(0),
        };
        match number {
            Some(number) => return Some((folder, game_file, number)),
            None if height <= 1 => diagnostics.note(
                Place::file(level),
                format!("`{}` does not list this level, so it stands alone", game_file.display()),
            ),
            None => {}
        }
    }
    None
}

pub(super) fn check_table_and_version(root: Node) -> Result<(), Diagnostic> {
    if root.kind() == Kind::Table { check_version(root) } else { Err(root.is_not("a table")) }
}

fn listed(list: Node, diagnostics: &mut Diagnostics) -> Vec<LevelFile> {
    let wanted =
        |item: Node| Some((resolve(item.file().path(), item.read(diagnostics)?), item.place()));
    list.one_or_many().filter_map(wanted).collect()
}

/// Whether a file of this name describes a game: `game.toml` or `game.json`.
pub fn is_game_file(name: &str) -> bool {
    GAME_FILES.iter().any(|game_file| game_file.eq_ignore_ascii_case(name))
}

/// As [`is_game_file`], but an editor's file may be called `game.json` too.
fn describes_game(source: &dyn Source, path: &Path) -> bool {
    let is_editors = || Files::new(source).text(path).is_ok_and(|it| Format::of(&it).is_some());
    path.file_name().is_some_and(|name| is_game_file(&name.to_string_lossy()))
        && !(has_extension(path, "json") && is_editors())
}

pub(crate) fn game_file_in(source: &dyn Source, folder: &Path) -> Option<PathBuf> {
    let paths = source
        .list(folder)
        .ok()?
        .into_iter()
        .filter(|it| is_game_file(it))
        .map(|it| folder.join(it));
    paths.filter(|path| describes_game(source, path)).max()
}

/// The level files in a folder, or else in its `levels` folder, in order of name.
pub(super) fn level_files_in(files: &mut Files, folder: &Path) -> Vec<PathBuf> {
    for folder in [folder.to_owned(), folder.join("levels")] {
        let mut names = files.list(&folder).unwrap_or_default();
        let is_accessory = |path: PathBuf| {
            let text =
                has_extension(&path, "json").then(|| Files::new(files.source()).text(&path).ok());
            text.flatten().is_some_and(|file| gamma_import::is_accessory(file.text()))
        };
        names.retain(|name| {
            is_level_file(files.source(), &folder.join(name)) && !is_accessory(folder.join(name))
        });
        names.sort_by_cached_key(|name| (natural_order(name), name.clone()));
        if !names.is_empty() {
            return names.iter().map(|name| folder.join(name)).collect();
        }
    }
    Vec::new()
}

pub(super) fn is_level_file(source: &dyn Source, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let readable =
        has_extension(path, "toml") || has_extension(path, "json") || gamma_import::opens(path);
    let hidden = name.starts_with('.');
    readable
        && !hidden
        && !describes_game(source, path)
        && !NOT_LEVELS.iter().any(|end| name.ends_with(end))
}

/// A key by which `level2` sorts before `Level10`.
fn natural_order(name: &str) -> Vec<u8> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase();
    let mut key = Vec::new();
    for run in stem.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + 20usize.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    key
}
