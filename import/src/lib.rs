//! Tiled and LDtk files as levels for the Gamma platformer engine.
//!
//! Games use this through `gamma-levels`, which calls [`import`] for each such file. An import has
//! three stages, so that each convention is written once for both editors.
//!
//! 1. `tiled/` and `ldtk/` read a file into a `Map`, which holds what the file says and no more.
//! 2. `roles/` guesses what each layer, tile and object is for, from its names and its place.
//! 3. `convert/` turns the roles into a [`Level`]: terrain, entities, spawns, doors and a look.

mod cell_lists;
mod cells;
mod context;
mod convert;
mod folders;
mod ldtk;
mod level;
mod map;
mod map_names;
mod metadata;
mod overrides;
mod roles;
mod shape;
mod tiled;

pub use self::context::Context;
pub use self::level::{Archetype, Grid, Level, Placement};
pub use self::overrides::{Guesses, Overrides};

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use gamma_engine::{Field, Spec};
use gamma_files::{Diagnostic, Place, TextFile, has_extension};
use memchr::memmem;

type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// The types and blocks that a class in a map may name. Names match in any spelling.
pub trait Types {
    /// Whether a name is that of a type or a block.
    fn knows(&self, name: &str) -> bool;

    /// Whether a name is that of one of the game's own types.
    fn defines(&self, name: &str) -> bool;

    /// The names of the blocks, and of the game's types.
    fn names(&self) -> Vec<&str>;

    /// What a spec comes to as an entity of this type or block.
    fn complete(&self, name: &str, spec: Spec) -> Spec;

    /// The field that any block declares under this name.
    fn field(&self, name: &str) -> Option<&Field>;
}

/// What the maps of one game have in common, kept so that it is read only once.
#[derive(Default)]
struct Cache {
    folders: folders::Folders,
    /// The images and fonts that have been refused, each of which is reported once.
    damaged: HashSet<String>,
    tiled: tiled::Cache,
    /// The character that was fitted to the first map, which all the others share.
    player: Option<std::rc::Rc<convert::Player>>,
}

/// A kind of editor's file that holds levels.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    /// `.tmx`, `.tmj`, or `.json`.
    TiledMap,
    /// `.world`.
    TiledWorld,
    /// `.ldtk`, or `.json`.
    LdtkProject,
    /// `.ldtkl`.
    LdtkLevel,
}

const EXTENSIONS: [(&str, Format); 5] = [
    ("tmx", Format::TiledMap),
    ("tmj", Format::TiledMap),
    ("world", Format::TiledWorld),
    ("ldtk", Format::LdtkProject),
    ("ldtkl", Format::LdtkLevel),
];

impl Format {
    /// `None` for a file that is no editor's.
    pub fn of(file: &TextFile) -> Option<Self> {
        match has_extension(file.path(), "json") {
            true => Self::of_json(file.text()),
            false => Self::by_extension(file.path()),
        }
    }

    fn by_extension(path: &Path) -> Option<Self> {
        EXTENSIONS.into_iter().find(|(known, _)| has_extension(path, known)).map(|(_, it)| it)
    }

    /// The file may be damaged, so its keys are only looked for.
    fn of_json(json: &str) -> Option<Self> {
        let ldtk = has_keys(json, &["jsonVersion", "defs"]).then_some(Self::LdtkProject);
        ldtk.or_else(|| has_keys(json, &["tilewidth", "tileheight"]).then_some(Self::TiledMap))
    }
}

/// Whether the extension is an editor's own.
pub fn opens(path: &Path) -> bool {
    Format::by_extension(path).is_some()
}

/// Whether a `.json` file is one of Tiled's tilesets or templates, which lie among maps.
pub fn is_accessory(json: &str) -> bool {
    !has_keys(json, &["layers"])
        && (Format::of_json(json).is_some() || has_keys(json, &["object", "template"]))
}

fn has_keys(json: &str, keys: &[&str]) -> bool {
    keys.iter().all(|key| memmem::find(json.as_bytes(), format!("\"{key}\"").as_bytes()).is_some())
}

/// The levels in an editor's file, with the one where play starts first. If any is wrong, that is
/// reported, the rest are read for their mistakes, and none is given.
pub fn import(file: &Arc<TextFile>, format: Format, context: &mut Context) -> Result<Vec<Level>> {
    if cfg!(all(target_family = "wasm", not(feature = "all-formats"))) {
        return Err(Place::file(file.path()).diagnostic("this was built without `all-formats`"));
    }
    let before = context.diagnostics.len();
    let mut maps = match format {
        Format::TiledMap => vec![tiled::read_map(file, context)?],
        Format::TiledWorld => tiled::read_world(file, context)?,
        Format::LdtkProject => ldtk::read_project(file, context)?,
        Format::LdtkLevel => ldtk::read_project(&ldtk::project_of(file, context)?, context)?,
    };
    if context.diagnostics.len() > before || context.is_done() || maps.is_empty() {
        return Ok(Vec::new());
    }
    // The levels share one unit, so that the character is the same size in each.
    let unit = maps[0].unit;
    maps.iter_mut().for_each(|map| map.unit = unit);
    let first = maps.iter().position(|map| map.place.path() == file.path());
    convert::levels(maps, first.filter(|_| format == Format::LdtkLevel), context)
}
