//! `.world` files: maps with a place each, listed or found by a pattern in their names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gamma_files::{Diagnostic, Place, TextFile, resolve};
use glam::{DVec2, dvec2};
use itertools::Itertools;
use regex_lite::Regex;
use serde::Deserialize;

use super::read_map;
use crate::context::read_json;
use crate::map::{Map, WorldPosition};
use crate::map_names::tell_apart;
use crate::{Context, Result};

#[derive(Default, Deserialize)]
#[serde(default)]
struct World {
    maps: Vec<Listed>,
    patterns: Vec<Pattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    file_name: String,
    #[serde(default)]
    x: f64,
    #[serde(default)]
    y: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pattern {
    /// Its two groups catch a map's column and row.
    regexp: String,
    multiplier_x: Option<f64>,
    multiplier_y: Option<f64>,
    #[serde(default)]
    offset_x: f64,
    #[serde(default)]
    offset_y: f64,
}

/// A map that cannot be read is reported, and left out.
pub(crate) fn read_world(file: &Arc<TextFile>, context: &mut Context) -> Result<Vec<Map>> {
    let (path, place) = (file.path(), Place::file(file.path()));
    let world: World = read_json(file)?;
    let listed = world.maps.iter().map(|map| (resolve(path, &map.file_name), dvec2(map.x, map.y)));
    let mut positions: Vec<_> = listed.collect();
    for pattern in &world.patterns {
        positions.extend(pattern.matches(path, context)?);
    }
    if positions.is_empty() {
        return Err(Diagnostic::new(place, "this world has no maps"));
    }

    let mut maps = Vec::new();
    for (file, position) in positions.into_iter().unique_by(|(file, _)| file.clone()) {
        if context.is_done() {
            break;
        }
        let in_world = Some(WorldPosition { plane: (0, 0), position, listed: false });
        let map = context.text(&file, &place).and_then(|file| read_map(&file, context));
        maps.extend(context.diagnostics.ok(map).map(|map| Map { in_world, ..map }));
    }
    let within = |map: &Map| pathdiff::diff_paths(&map.path, resolve(path, "")).unwrap_or_default();
    let name = |path: PathBuf| path.to_string_lossy().replace('\\', "/");
    tell_apart(&mut maps, |map| name(within(map).with_extension("")));
    // What is still alike differs in its extension.
    tell_apart(&mut maps, |map| name(within(map)));
    Ok(maps)
}

impl Pattern {
    fn matches(&self, world: &Path, context: &mut Context) -> Result<Vec<(PathBuf, DVec2)>> {
        let wrong = |why: &dyn ToString| {
            let message = format!("the pattern `{}` is wrong: {}", self.regexp, why.to_string());
            Diagnostic::new(Place::file(world), message)
        };
        let regex = Regex::new(&self.regexp).map_err(|error| wrong(&error))?;
        if regex.captures_len() != 3 {
            return Err(wrong(&"it needs two groups, for x and y"));
        }
        let folder = resolve(world, "");
        let mut names = context.files.list(&folder).map_err(|e| e.wanted_at(Place::file(world)))?;
        names.sort();
        let scale = dvec2(self.multiplier_x.unwrap_or(1.0), self.multiplier_y.unwrap_or(1.0));
        let in_world = |name: &String| {
            let groups = regex.captures(name)?;
            let number = |group| groups.get(group)?.as_str().parse::<i32>().ok().map(f64::from);
            let position =
                dvec2(number(1)?, number(2)?) * scale + dvec2(self.offset_x, self.offset_y);
            Some((folder.join(name), position))
        };
        Ok(names.iter().filter_map(in_world).collect())
    }
}
