//! Tiled and LDtk files.
//!
//! Each editor's reader makes [`Map`](map::Map)s, which hold what the file says and no more.
//! [`meaning`] then turns those into levels, so that each convention is written once.

mod ldtk;
mod map;
mod marks;
mod meaning;
mod shape;
mod tiled;

use std::path::Path;

use self::map::{Map, Reading};
pub(crate) use self::meaning::Overrides;
use crate::draft::{Context, Draft};
use crate::files::has_extension;
use crate::{Mistake, Place, resolve};

/// Whether the extension is an editor's own.
pub(crate) fn opens(path: &Path) -> bool {
    ["tmx", "tmj", "world", "ldtk", "ldtkl"].iter().any(|extension| has_extension(path, extension))
}

/// Whether a `.json` file is an editor's. It may be damaged, so the keys are only looked for.
pub(crate) fn is_map(json: &str) -> bool {
    has_keys(json, &["tilewidth", "tileheight"]) || is_ldtk(json)
}

/// Whether a `.json` file is one of Tiled's tilesets or templates, which lie among maps.
pub(crate) fn is_accessory(json: &str) -> bool {
    !has_keys(json, &["layers"]) && (is_map(json) || has_keys(json, &["object", "template"]))
}

fn is_ldtk(json: &str) -> bool {
    has_keys(json, &["jsonVersion", "defs"])
}

fn has_keys(json: &str, keys: &[&str]) -> bool {
    keys.iter().all(|key| json.contains(&format!("\"{key}\"")))
}

/// The levels in an editor's file, with the one where play starts first.
pub(crate) fn read(path: &Path, context: &mut Context) -> Vec<Draft> {
    let before = context.mistakes.len();
    let Context { files, assets, mistakes, .. } = context;
    let maps = read_maps(path, &mut Reading { files, assets, mistakes, cells: 0 });
    match maps.map_err(|mistake| context.mistakes.push(mistake)) {
        Ok(maps) if context.mistakes.len() == before => {
            let asked_for = maps
                .iter()
                .position(|map| has_extension(path, "ldtkl") && map.place.path() == path);
            meaning::drafts(maps, asked_for, context)
        }
        _ => Vec::new(),
    }
}

fn read_maps(path: &Path, reading: &mut Reading) -> Result<Vec<Map>, Mistake> {
    if has_extension(path, "world") {
        tiled::read_world(path, reading)
    } else if has_extension(path, "ldtk")
        || has_extension(path, "json")
            && reading.files.text(path).is_ok_and(|file| is_ldtk(file.text()))
    {
        ldtk::read_project(path, reading)
    } else if has_extension(path, "ldtkl") {
        // LDtk keeps a project's levels in a folder of the project's name.
        let full_path = reading.files.source().full_path(path);
        let name =
            full_path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        ldtk::read_project(&resolve(path, &format!("../{name}.ldtk")), reading)
    } else {
        Ok(vec![tiled::read_map(path, &Place::file(path), reading)?])
    }
}
