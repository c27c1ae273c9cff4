//! From a path to a game: locate the files, open them, read their looks, build each level.

mod advice;
mod builder;
mod census;
mod layer;
mod ledger;
mod locate;
mod looks;
mod rows;
mod shelf;
mod tiles;
mod types;
mod vocabulary;

use std::collections::HashMap;
use std::path::Path;

use gamma_engine::{Blocks, Game, Level};
use gamma_scene::{Assets, Look, Looks};

use self::advice::Adviser;
use self::builder::{Builder, Shared};
use self::ledger::Ledger;
use self::locate::Project;
pub use self::locate::is_game_file;
use self::looks::LookReader;
use self::shelf::{Chapter, Content, Shelf};
pub(crate) use self::types::Types;
use self::vocabulary::Vocabulary;
use crate::draft::Context;
use crate::{Files, Kind, Mistake, Mistakes, Node, Note, Place, Settings};

/// The newest version of the formats of levels, games, scenarios and tapes.
pub(crate) const VERSION: u32 = 1;

/// The keys that both a level and `game.toml` may have, besides those of a [`Look`].
const COMMON_KEYS: [&str; 7] =
    ["$schema", "version", "name", "character", "types", "tiles", "music"];
const LEVEL_KEYS: [&str; 2] = ["spawn", "entities"];
/// The keys of `game.toml` that a level may have in its place.
const GAME_KEYS: [&str; 5] = ["players", "actions", "keys", "sounds", "flow"];
const GAME_FILE_KEYS: [&str; 2] = ["levels", "editors"];

/// A game, ready to be played and drawn.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// Its levels. It starts at the one that was asked for.
    pub game: Game,
    /// How they look.
    pub looks: Looks,
    /// What the program around the game needs: keys, sounds and screens.
    pub settings: Settings,
    /// How the files were understood, where that is not plain.
    pub notes: Vec<Note>,
}

/// Loads a level file, a Tiled or LDtk file, a game's folder or its `game.toml`.
///
/// A level that a `game.toml` in or above its folder lists is opened as part of that game.
pub fn load(files: &mut Files, path: &Path, blocks: &Blocks) -> Result<Loaded, Mistakes> {
    let mut mistakes = Mistakes::default();
    let project = Project::locate(files, path, &mut mistakes)?;
    // The only note so far says that a game nearby does not list the level, which explains much.
    let unlisted = mistakes.notes().first().map(|note| note.message.clone());
    load_project(files, &project, Shelf::default(), blocks, mistakes).map_err(|mut mistakes| {
        unlisted.iter().for_each(|help| mistakes.help_all("unknown", help));
        mistakes
    })
}

/// Loads a level that is a table within another file. Its paths are relative to that file.
pub fn load_inline(files: &mut Files, level: Node, blocks: &Blocks) -> Result<Loaded, Mistakes> {
    let (mut mistakes, mut shelf, path) =
        (Mistakes::default(), Shelf::default(), level.file().path());
    shelf.chapters.push(Chapter::new(path, Content::Inline(level), &mut mistakes));
    let folder = path.parent().unwrap_or(path).to_owned();
    let project = Project {
        folder,
        shared: None,
        levels: Vec::new(),
        start: 0,
        lone: true,
        skips_title: false,
    };
    load_project(files, &project, shelf, blocks, mistakes)
}

/// Refuses a table whose `version` is newer than this program reads. None means the first.
pub fn check_version(table: Node) -> Result<(), Mistake> {
    match table.get("version").map(|node| (node, node.kind())) {
        Some((node, Kind::Number(version))) if version > VERSION.into() => {
            Err(too_new(node.place(), version))
        }
        Some((node, kind)) if kind != Kind::Number(VERSION.into()) => {
            Err(node.is_not("the version of the format, 1"))
        }
        _ => Ok(()),
    }
}

pub(crate) fn too_new(place: Place, version: impl std::fmt::Display) -> Mistake {
    Mistake::new(
        place,
        format!("this file is of version {version}, which is newer than this Gamma reads"),
    )
    .help(format!("the newest version that it reads is {VERSION}; update Gamma"))
}

fn load_project(
    files: &mut Files,
    project: &Project,
    mut shelf: Shelf,
    blocks: &Blocks,
    mut mistakes: Mistakes,
) -> Result<Loaded, Mistakes> {
    let game_table = project.shared.as_ref().map(|document| document.root());
    game_table.map(shelf::check_table_and_version).transpose()?;
    let (vocabulary, mut assets) = (Vocabulary::new(blocks), Assets::default());

    let part = |key| game_table.and_then(|game| game.get(key));
    let overrides =
        &part("editors").and_then(|table| table.read(&mut mistakes)).unwrap_or_default();
    // These are checked along with each level's own types, on which they may build.
    let types = &Types::read(part("types"), &vocabulary, &mut Mistakes::default());
    let character = types.character(part("character"));
    let context = Context {
        files,
        mistakes: &mut mistakes,
        assets: &mut assets,
        overrides,
        overrides_table: part("editors"),
        types,
        character,
    };
    let start = open_levels(project, &mut shelf, context);
    if let Err(mistake) = census::check_game(&shelf) {
        mistakes.push(mistake);
        return Err(mistakes);
    }

    let looks = read_looks(
        game_table,
        &mut shelf,
        LookReader { files, assets: &mut assets, mistakes: &mut mistakes },
    );
    let levels: Vec<_> = shelf.chapters.iter().map(Chapter::root).collect();
    let tables = GameTables { game: game_table, levels: &levels };
    let players = tables.get("players").and_then(|players| players.read(&mut mistakes));
    let characters_differ = levels.iter().flatten().copied().any(gives_character_a_type);
    let shared = Shared { shelf: &shelf, game: game_table, players, characters_differ };
    let game = build(&shared, &looks, &vocabulary, &mut mistakes);

    let name = part("name").and_then(|name| name.read(&mut mistakes));
    let name = name.unwrap_or_else(|| default_name(files, project, &shelf));
    let players = game.as_ref().map(Game::players).or(players);
    let (settings, actions) = Settings::read(name, tables, players, files, &mut mistakes);
    let game = game.and_then(|game| game.with_actions(actions)?.starting_at(start));
    let game = game.map(|game| match &settings.flow {
        Some(flow) => game.with_flow(flow.stock(!project.skips_title)),
        None => game,
    });
    let notes = mistakes.notes().to_vec();
    match game.filter(|_| mistakes.is_empty()) {
        Some(game) => Ok(Loaded { game, looks: Looks { levels: looks, assets }, settings, notes }),
        None => Err(mistakes),
    }
}

/// The tables in which the keys that concern a whole game may be.
#[derive(Clone, Copy)]
pub(crate) struct GameTables<'a> {
    pub(crate) game: Option<Node<'a>>,
    /// One for each level, unless it is not in our own format.
    pub(crate) levels: &'a [Option<Node<'a>>],
}

impl<'a> GameTables<'a> {
    /// From `game.toml` or, if there is none, from the first level that has the key.
    pub(crate) fn get(self, key: &str) -> Option<Node<'a>> {
        match self.game {
            Some(game) => game.get(key),
            None => self.levels.iter().flatten().find_map(|level| level.get(key)),
        }
    }
}

/// Fills the shelf, and gives the number of the level at which play starts.
fn open_levels(project: &Project, shelf: &mut Shelf, mut context: Context) -> usize {
    let mut start = 0;
    for (number, wanted) in project.levels.iter().enumerate() {
        if number == project.start {
            start = shelf.chapters.len();
        }
        shelf.open(wanted, &mut context);
    }
    if project.lone {
        shelf.follow_doors(&project.folder, &mut context);
    }
    shelf.note_namesakes(context.mistakes);
    start
}

/// Reads each level's look. Being the one reader that sees every key of a file, it checks those too.
fn read_looks(game: Option<Node>, shelf: &mut Shelf, mut reader: LookReader) -> Vec<Look> {
    let others = [&COMMON_KEYS[..], &LEVEL_KEYS, &GAME_KEYS, &GAME_FILE_KEYS].concat();
    let mut shared = Look::default();
    if let Some(game) = game {
        report_misplaced(game, &LEVEL_KEYS, "a level's file", reader.mistakes);
        game.get("tiles")
            .into_iter()
            .for_each(|tiles| tiles.check_keys(&["legend"], reader.mistakes));
        shared = reader.read(game, &others);
    }
    let of_game = if game.is_some() {
        &[&GAME_KEYS[..], &GAME_FILE_KEYS].concat()
    } else {
        &GAME_FILE_KEYS[..]
    };
    let look_of = |chapter: &mut Chapter| {
        let mut look = Look::default();
        if let Content::Drafted(draft) = &mut chapter.content {
            // What a reader made of the map is weaker than what the game says.
            look = std::mem::take(&mut draft.look);
            let art = std::mem::take(&mut look.art);
            look = Look { art, ..shared.clone().or(&look) };
            reader.add_files(&mut look, |_| draft.place.clone());
        } else if let Some(root) = chapter.root() {
            report_misplaced(root, of_game, "`game.toml`", reader.mistakes);
            look = reader.read(root, &others);
        }
        look = look.or(&shared);
        reader.check(&look, game.into_iter().chain(chapter.root()), &Place::file(&chapter.path));
        look
    };
    shelf.chapters.iter_mut().map(look_of).collect()
}

fn report_misplaced(table: Node, keys: &[&str], home: &str, mistakes: &mut Mistakes) {
    for entry in table.entries().filter(|entry| keys.iter().any(|key| entry.is(key))) {
        mistakes.report(entry.place(), format!("the key `{}` belongs in {home}", entry.key()));
    }
}

/// Hands every level to the engine. `None` always comes with a mistake.
fn build<'a>(
    shared: &Shared<'a>,
    looks: &[Look],
    vocabulary: &'a Vocabulary,
    mistakes: &mut Mistakes,
) -> Option<Game> {
    let (chapters, cells, adviser) = (&shared.shelf.chapters, &mut 0, &mut Adviser::default());
    chapters.first()?;
    let build_one = |(number, (chapter, look)): (usize, (&'a Chapter, &Look))| {
        let tables = shared
            .game
            .into_iter()
            .chain(chapter.root())
            .filter_map(|table| table.get_as_meant("types"));
        let ledger =
            Ledger::new(Types::read(tables, vocabulary, mistakes), Place::file(&chapter.path));
        let (level, destinations) = (Level::new(&chapter.name), HashMap::new());
        Builder { shared, number, look, level, ledger, destinations, cells, adviser, mistakes }
            .build(chapter)
    };
    let (levels, ledgers): (Vec<_>, Vec<_>) =
        chapters.iter().zip(looks).enumerate().map(build_one).unzip();
    let problems = match Game::new(levels) {
        Ok(game) => return Some(game),
        Err(problems) => problems.0,
    };
    // What seems to be missing may be in a level that could not be read.
    let incomplete = chapters.iter().any(Chapter::is_unreadable);
    for problem in
        problems.into_iter().filter(|it| !(incomplete && it.message.starts_with("unknown id")))
    {
        if !chapters[problem.level].is_unreadable() {
            ledgers[problem.level]
                .blame(problem)
                .into_iter()
                .for_each(|mistake| mistakes.push(mistake));
        }
    }
    None
}

fn gives_character_a_type(level: Node) -> bool {
    level.get("character").is_some_and(|it| it.kind() != Kind::Table || it.get("type").is_some())
}

/// The name of a lone level, or else of the game's folder.
fn default_name(files: &Files, project: &Project, shelf: &Shelf) -> String {
    if let Some(level) = shelf.chapters.first().filter(|_| project.lone) {
        return level.name.clone();
    }
    let full_path = files.source().full_path(&Path::new(".").join(&project.folder));
    full_path.file_name().map_or("Gamma".into(), |name| name.to_string_lossy().into_owned())
}
