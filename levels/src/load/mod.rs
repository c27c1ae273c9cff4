//! From a path to a game.
//!
//! 1. `locate` finds the `game.toml` and the list of level files.
//! 2. `sources` parses or imports each file. For a lone level, `doors` adds those that it leads to.
//! 3. `looks` reads each level's look, and its images.
//! 4. `builder` gathers each entity's tables and `types` into a `description`, makes a spec of
//!    that, and hands it to the engine.
//! 5. `source_map` turns the engine's errors into diagnostics at the lines that caused them.
//!    If it refuses a property of a map, `left_out` drops that, and steps 4 and 5 are done again.
//! 6. `values` and `rules` add those to the game, and check their names against it.
//!
//! No step stops at a mistake, so that one run shows them all, and none reports a mistake that only
//! follows from an earlier one. Only a limit ends the load early.

mod builder;
mod description;
mod doors;
mod entity_table;
mod field_names;
mod game_file;
mod hints;
mod keys;
mod left_out;
mod level_types;
mod links;
mod lints;
mod locate;
mod looks;
mod rules;
mod source_map;
mod sources;
mod translations;
mod types;
mod unknown_names;
mod values;
mod vocabulary;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use gamma_engine::{Blocks, Game, Level};
use gamma_files::{Budget, has_extension};
use gamma_import::Context;
use gamma_look::{Look, Looks, Painters};

use self::builder::{Builder, Shared};
use self::field_names::FieldNames;
use self::left_out::LeftOut;
use self::level_types::LevelTypes;
use self::links::Links;
use self::lints::Lints;
use self::locate::{LevelFile, Project};
use self::looks::LookReader;
use self::source_map::SourceMap;
use self::sources::{Content, LevelSource, Sources};
use self::types::Types;
use self::vocabulary::Vocabulary;
use crate::settings::GameTables;
use crate::{Diagnostics, Files, Kind, LevelPlaces, Node, Note, Place, Settings};

pub use self::game_file::game_file_for;
pub(crate) use self::locate::game_file_in;
pub use self::locate::is_game_file;

/// A game, ready to be played and drawn.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// Its levels. It starts at the one that was asked for.
    pub game: Game,
    /// How they look.
    pub looks: Looks,
    /// What the program's own code adds to their looks. Files give none.
    pub painters: Painters,
    /// Where the files first name each image, by its path.
    pub image_places: BTreeMap<String, Place>,
    /// What the program around the game needs: keys, sounds and screens.
    pub settings: Settings,
    /// How the files were understood, where that is not plain.
    pub notes: Vec<Note>,
}

/// Loads a level file, a Tiled or LDtk file, a game's folder or its `game.toml`.
///
/// A level that a `game.toml` in or above its folder lists is opened as part of that game.
pub fn load(files: &mut Files, path: &Path, blocks: &Blocks) -> Result<Loaded, Diagnostics> {
    Loader::new(blocks).load(files, path)
}

/// Loads a level that is a table within another file. Its paths are relative to that file.
pub fn load_inline(files: &mut Files, level: Node, blocks: &Blocks) -> Result<Loaded, Diagnostics> {
    Loader::new(blocks).load_inline(files, level)
}

/// [`load`] and [`load_inline`], with options.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    blocks: &'a Blocks,
    tags_types: bool,
}

impl<'a> Loader<'a> {
    /// One for files that may name these blocks.
    pub fn new(blocks: &'a Blocks) -> Self {
        Self { blocks, tags_types: false }
    }

    /// Sets whether the name of each type and block is a tag even in a game that has no rules.
    pub fn tagging_types(self, tags_types: bool) -> Self {
        Self { tags_types, ..self }
    }

    /// As [`load`].
    pub fn load(self, files: &mut Files, path: &Path) -> Result<Loaded, Diagnostics> {
        let mut diagnostics = Diagnostics::default();
        let project = Project::locate(files, path, &mut diagnostics)?;
        // The only note so far says that a game nearby does not list the level, which explains much.
        let unlisted = diagnostics.notes().first().map(|note| note.message.clone());
        load_project(files, &project, None, self, diagnostics).map_err(|mut diagnostics| {
            unlisted.iter().for_each(|help| diagnostics.help_all("unknown", help));
            diagnostics.help_all("unknown type", hints::SEE_BLOCKS);
            diagnostics
        })
    }

    /// As [`load_inline`].
    pub fn load_inline(self, files: &mut Files, level: Node) -> Result<Loaded, Diagnostics> {
        let path = level.file().path();
        let folder = path.parent().unwrap_or(path).to_owned();
        let project = Project { folder, lone: true, ..Project::default() };
        load_project(files, &project, Some(level), self, Diagnostics::default())
    }
}

fn load_project(
    files: &mut Files,
    project: &Project,
    inline: Option<Node>,
    Loader { blocks, tags_types }: Loader,
    mut diagnostics: Diagnostics,
) -> Result<Loaded, Diagnostics> {
    let game_table = project.shared.as_ref().map(|document| document.root());
    let mut vocabulary = Vocabulary::new(blocks);
    let part = |key| game_table.and_then(|game| game.get(key));
    // These are checked along with each level's own types, on which they may build.
    let types = &Types::read(part("types"), &vocabulary, &mut Diagnostics::default());
    let character = types.character(part("character"));
    let mut context = Context::new(files, &mut diagnostics, part("editors"), types, character);
    let mut sources = Sources::default();
    let Some(start) = open_levels(project, inline, &mut sources, &mut context) else {
        return Err(diagnostics);
    };
    sources.first_map().into_iter().for_each(|map| context.review_overrides(&map.place));

    let roots = game_table.into_iter().chain(sources.levels.iter().filter_map(LevelSource::root));
    let own_events = rules::own_events(roots, blocks);
    let reader = LookReader { context: &mut context, events: &own_events, noted: HashSet::new() };
    let looks = reader.read_all(game_table, &mut sources);

    let levels: Vec<_> = sources.levels.iter().map(LevelSource::root).collect();
    let tables = GameTables { game: game_table, levels: &levels };
    let translations = translations::read(tables, &mut context);
    let Context { assets, image_places, mut budget, .. } = context;
    keys::check_placement(tables, &mut diagnostics);
    let players = tables.get("players").and_then(|players| players.read(&mut diagnostics));
    let characters_differ = levels.iter().flatten().copied().any(gives_character_a_type);
    let (sources, folder) = (&sources, &project.folder);
    let tags_types = tags_types || tables.all().any(|file| file.get("rules").is_some());
    let tagging = tags_types.then(|| types::tagging_with_names(blocks));
    let in_play = tagging.as_ref().unwrap_or(blocks);
    vocabulary.blocks = in_play;
    let shared =
        Shared { sources, folder, game: game_table, players, characters_differ, tags_types };
    let mut reviews = Default::default();
    let (game, places) =
        build(&shared, &looks, &vocabulary, &mut reviews, &mut budget, &mut diagnostics).unzip();
    let (names, mut lints) = reviews;
    lints.note_values(&mut diagnostics);

    let name = part("name").and_then(|name| name.read(&mut diagnostics));
    let name = name.unwrap_or_else(|| default_name(files, project, sources));
    let players = game.as_ref().map(Game::players).or(players);
    let (mut settings, actions) = Settings::read(name, tables, players, files, &mut diagnostics);
    settings.translations = translations;
    settings.own_events = own_events;
    settings.texts.extend(names.texts());
    settings.places = places.unwrap_or_default();
    let game = game.and_then(|game| game.with_actions(actions.names).ok()?.starting_at(start).ok());
    let game = game.map(|game| game.with_analog(actions.analog));
    let game = game.map(|it| if in_play.is_stock() { it } else { it.with_blocks(in_play.clone()) });
    let game = game.map(|game| values::declare(game, tables.all(), &mut diagnostics));
    let Some(game) = game else { return Err(diagnostics) };
    names.finish(&game, &mut diagnostics);
    let around = rules::Surroundings { tables, sources, blocks, looks: &looks };
    let (mut game, gifts) = rules::read(game, &around, &mut settings, &mut diagnostics);
    lints.note_idle_fields(&gifts, &mut diagnostics);
    if !diagnostics.is_empty() {
        return Err(diagnostics);
    }
    unknown_names::review(&game, tables, blocks, &gifts, &settings.texts, &mut diagnostics);
    if !settings.translations.is_empty() {
        settings.texts.splice(..0, translations::texts(tables));
    }
    if let Some(flow) = &settings.flow {
        game = game.with_flow(flow.stock(!project.skips_title));
    }
    let (looks, notes) = (Looks { levels: looks, assets }, diagnostics.notes().to_vec());
    Ok(Loaded { game, looks, painters: Painters::default(), image_places, settings, notes })
}

/// Opens every level, and gives the number of the level at which play starts; `None` at a limit.
fn open_levels<'a>(
    project: &Project,
    inline: Option<Node<'a>>,
    sources: &mut Sources<'a>,
    context: &mut Context,
) -> Option<usize> {
    let (mut start, before) = (0, context.diagnostics.clone());
    let is_ours = |(path, _): &LevelFile| has_extension(path, "toml");
    context.is_mixed |= inline.is_some() || project.levels.iter().any(is_ours);
    if let Some(level) = inline {
        sources.add(level.file().path(), Content::Inline(level), context);
    }
    for (number, file) in project.levels.iter().enumerate() {
        if context.budget.is_spent() {
            return None;
        }
        let first = sources.open(file, context);
        start = if number == project.start { first } else { start };
    }
    if project.lone {
        doors::follow(sources, &project.folder, context);
    } else {
        doors::lead_to_next_maps(sources, project.shared.is_some(), context);
    }
    if context.budget.is_spent() {
        return None;
    }
    // A level of our own has turned up after a character was fitted to a map.
    if !context.is_mixed
        && sources.first_map().is_some()
        && sources.levels.iter().any(|it| it.root().is_some())
    {
        *context.diagnostics = before;
        context.start_again_mixed();
        *sources = Sources::default();
        return open_levels(project, inline, sources, context);
    }
    sources.note_repeated_names(context.diagnostics);
    Some(start)
}

/// Hands every level to the engine, and does so again if it refuses a map's property. `None` always
/// comes with a mistake.
fn build<'a>(
    shared: &Shared<'a>,
    looks: &[Look],
    vocabulary: &'a Vocabulary,
    reviews: &mut (FieldNames, Lints<'a>),
    budget: &mut Budget,
    diagnostics: &mut Diagnostics,
) -> Option<(Game, Vec<LevelPlaces>)> {
    let mut left_out = vec![LeftOut::default(); looks.len()];
    let before = (budget.clone(), diagnostics.clone());
    let count = |all: &[LeftOut]| all.iter().map(LeftOut::count).sum::<usize>();
    let mut built = None;
    for attempt in 0..left_out::ATTEMPTS {
        if attempt > 0 {
            (*budget, *diagnostics) = before.clone();
            *reviews = Default::default();
        }
        let known = count(&left_out);
        built = build_once(shared, looks, vocabulary, reviews, &mut left_out, budget, diagnostics);
        if count(&left_out) == known {
            break;
        }
    }
    left_out.iter().for_each(|it| it.warn(diagnostics));
    built
}

/// Adds to each level's `left_out` the properties of its map that the engine refuses.
fn build_once<'a>(
    shared: &Shared<'a>,
    looks: &[Look],
    vocabulary: &'a Vocabulary,
    (names, lints): &mut (FieldNames, Lints<'a>),
    left_out: &mut [LeftOut],
    budget: &mut Budget,
    diagnostics: &mut Diagnostics,
) -> Option<(Game, Vec<LevelPlaces>)> {
    let sources = &shared.sources.levels;
    sources.first()?;
    let (mut levels, mut source_maps) = (Vec::new(), Vec::new());
    let (mut level_types, mut type_specs) = (LevelTypes::new(shared, vocabulary), HashMap::new());
    for (number, (source, look)) in sources.iter().zip(looks).enumerate() {
        let types = level_types.of(number, diagnostics);
        let mut level = Level::new(&source.name);
        // Keys have been checked where they were written, and an editor's other properties are kept.
        level.keep_unknown_fields();
        level.path(&source.path_within(shared.folder));
        let source_map = SourceMap::new(Place::file(&source.path));
        let links = Links::new(shared.sources, number, look);
        let (level, source_map) = Builder {
            shared,
            types,
            type_specs: &mut type_specs,
            links,
            left_out: &left_out[number],
            level,
            source_map,
            budget,
            lints,
            names,
            diagnostics,
        }
        .build(source);
        if budget.is_spent() {
            return None;
        }
        levels.push(level);
        source_maps.push(source_map);
    }
    let errors = match Game::new(levels) {
        Ok(game) => {
            return Some((game, source_maps.into_iter().map(|it| it.places).collect()));
        }
        Err(errors) => errors.0,
    };
    for error in errors {
        let may_be_elsewhere =
            shared.sources.is_incomplete && error.message.starts_with("unknown id");
        if !(may_be_elsewhere || sources[error.level].is_unreadable() || diagnostics.is_full()) {
            let source_map = &source_maps[error.level];
            let types = level_types.of(error.level, &mut Diagnostics::default());
            let (level, field) = (error.level, error.field);
            let imported = source_map.imported(&error.subject);
            let Some(mistake) = source_map.diagnose(error, types) else { continue };
            if let Some(field) = field
                && let Some(value) = imported.and_then(|it| it.spec.get(field))
            {
                left_out[level].add(field, value, mistake.clone());
            }
            diagnostics.push(mistake);
        }
    }
    None
}

fn gives_character_a_type(level: Node) -> bool {
    level.get("character").is_some_and(|it| it.kind() != Kind::Table || it.get("type").is_some())
}

/// The name of a lone level, or else of the game's folder.
fn default_name(files: &Files, project: &Project, sources: &Sources) -> String {
    if let Some(level) = sources.levels.first().filter(|_| project.lone) {
        return level.name.clone();
    }
    let full_path = files.source().full_path(&Path::new(".").join(&project.folder));
    full_path.file_name().map_or("Gamma".into(), |name| name.to_string_lossy().into_owned())
}
