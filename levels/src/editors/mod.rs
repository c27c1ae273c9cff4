//! Tiled and LDtk files.
//!
//! All of a game's files are [`parse`]d first, which tells whether they are within the limits.
//! Each editor's reader then makes [`Map`]s, which hold what the file says and no more.
//! [`meaning`] then turns those into levels, so that each convention is written once.

mod area_index;
mod csv;
mod hollow;
mod ldtk;
mod library;
mod map;
mod marks;
mod meaning;
mod reading;
mod shape;
mod tiled;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;

pub(crate) use self::library::Library;
use self::map::Map;
pub(crate) use self::meaning::Overrides;
use self::reading::Reading;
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

/// An editor's file and those of its levels, parsed, with nothing in them unpacked.
pub(crate) struct Parsed {
    levels: Vec<Result<Level, Diagnostic>>,
    /// The file of the one level that was asked for.
    first: Option<PathBuf>,
}

enum Level {
    Tiled(tiled::Parsed),
    Ldtk(ldtk::Parsed),
}

pub(crate) fn parse(
    file: &Arc<TextFile>,
    format: Format,
    context: &mut Context,
) -> Result<Parsed, Diagnostic> {
    fn each<T>(
        levels: Vec<Result<T, Diagnostic>>,
        wrap: fn(T) -> Level,
    ) -> Vec<Result<Level, Diagnostic>> {
        levels.into_iter().map(|level| level.map(wrap)).collect()
    }
    let reading = &mut Reading::of(context);
    let levels = match format {
        Format::TiledMap => vec![tiled::parse_map(file, reading).map(Level::Tiled)],
        Format::TiledWorld => each(tiled::parse_world(file, reading)?, Level::Tiled),
        Format::LdtkProject => each(ldtk::parse_project(file, reading)?, Level::Ldtk),
        Format::LdtkLevel => {
            // LDtk keeps a project's levels in a folder of the project's name.
            let full_path = reading.files.source().full_path(file.path());
            let name = full_path.parent().and_then(Path::file_name).unwrap_or_default();
            let project = resolve(file.path(), &format!("../{}.ldtk", name.to_string_lossy()));
            let project = reading.text(&project, &Place::file(&project))?;
            each(ldtk::parse_project(&project, reading)?, Level::Ldtk)
        }
    };
    Ok(Parsed { levels, first: (format == Format::LdtkLevel).then(|| file.path().to_owned()) })
}

/// The levels, with the one where play starts first. If any is wrong, that is reported, the rest
/// are read for their mistakes, and none is given.
pub(crate) fn read(
    Parsed { levels, first }: Parsed,
    context: &mut Context,
) -> Result<Vec<Draft>, Diagnostic> {
    let (before, reading, mut maps) =
        (context.diagnostics.len(), &mut Reading::of(context), Vec::<Map>::new());
    for level in levels {
        let map = match level {
            Err(diagnostic) => Err(diagnostic),
            Ok(_) if reading.is_done() => continue,
            Ok(Level::Tiled(map)) => tiled::read_map(map, reading),
            Ok(Level::Ldtk(level)) => ldtk::read_level(level, reading),
        };
        match map {
            // One measure for all, so that the character is the same size in each.
            Ok(map) => maps.push(Map { unit: maps.first().unwrap_or(&map).unit, ..map }),
            Err(diagnostic) => reading.diagnostics.push(diagnostic),
        }
    }
    if reading.diagnostics.len() > before || reading.is_done() {
        return Ok(Vec::new());
    }
    let first = maps.iter().position(|map| Some(map.place.path()) == first.as_deref());
    meaning::drafts(maps, first, context)
}
