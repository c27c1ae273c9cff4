//! Tiled and LDtk files.
//!
//! All of a game's files are [`parse`]d first, which tells whether they are within the limits.
//! Each editor's reader then makes [`Map`]s, which hold what the file says and no more.
//! [`meaning`] then turns those into levels, so that each convention is written once.

mod csv;
mod ldtk;
mod library;
mod map;
mod marks;
mod meaning;
mod reading;
mod shape;
mod tiled;

use std::path::Path;
use std::sync::Arc;

use memchr::memmem;

pub(crate) use self::library::Library;
pub(crate) use self::meaning::Overrides;
use crate::draft::{Context, Draft};
use crate::files::has_extension;
use crate::{Diagnostic, Place, TextFile, resolve};

/// A kind of editor's file that holds levels.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    TiledMap,
    TiledWorld,
    LdtkProject,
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
    pub(crate) fn of(file: &TextFile) -> Option<Self> {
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
pub(crate) fn opens(path: &Path) -> bool {
    Format::by_extension(path).is_some()
}

/// Whether a `.json` file is one of Tiled's tilesets or templates, which lie among maps.
pub(crate) fn is_accessory(json: &str) -> bool {
    !has_keys(json, &["layers"])
        && (Format::of_json(json).is_some() || has_keys(json, &["object", "template"]))
}

fn has_keys(json: &str, keys: &[&str]) -> bool {
    keys.iter().all(|key| memmem::find(json.as_bytes(), format!("\"{key}\"").as_bytes()).is_some())
}

/// The levels in an editor's file, with the one where play starts first. If any is wrong, that is
/// reported, the rest are read for their mistakes, and none is given.
pub(crate) fn read(
    file: &Arc<TextFile>,
    format: Format,
    context: &mut Context,
) -> Result<Vec<Draft>, Diagnostic> {
    let before = context.diagnostics.len();
    let mut maps = match format {
        Format::TiledMap => vec![tiled::read_map(file, context)?],
        Format::TiledWorld => tiled::read_world(file, context)?,
        Format::LdtkProject => ldtk::read_project(file, context)?,
        Format::LdtkLevel => {
            // LDtk keeps a project's levels in a folder of the project's name.
            let full_path = context.files.source().full_path(file.path());
            let name = full_path.parent().and_then(Path::file_name).unwrap_or_default();
            let project = resolve(file.path(), &format!("../{}.ldtk", name.to_string_lossy()));
            ldtk::read_project(&context.text(&project, &Place::file(&project))?, context)?
        }
    };
    if context.diagnostics.len() > before || context.is_done() || maps.is_empty() {
        return Ok(Vec::new());
    }
    // The levels share one unit, so that the character is the same size in each.
    let unit = maps[0].unit;
    maps.iter_mut().for_each(|map| map.unit = unit);
    let first = maps.iter().position(|map| map.place.path() == file.path());
    meaning::drafts(maps, first.filter(|_| format == Format::LdtkLevel), context)
}
