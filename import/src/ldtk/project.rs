//! A project: its worlds, the files of its levels, and where each level lies.

use std::path::Path;
use std::sync::Arc;

use gamma_files::{Diagnostic, Place, TextFile, resolve};
use glam::{DVec2, dvec2};

use super::read_level;
use super::schema::{LayerDefinition, Level, Project, World};
use crate::map::{Map, WorldPosition};
use crate::map_names::tell_apart;
use crate::{Context, Result};

/// The project that a level's own file belongs to. LDtk keeps such files in a folder of the
/// project's name, and saves a project as `.ldtk` or as `.json`.
pub(crate) fn project_of(level: &TextFile, context: &mut Context) -> Result<Arc<TextFile>> {
    let full_path = context.files.source().full_path(level.path());
    let name = full_path.parent().and_then(Path::file_name).unwrap_or_default().display();
    let [usual, other] =
        ["ldtk", "json"].map(|it| resolve(level.path(), &format!("../{name}.{it}")));
    let project = if !context.has_file(&usual) && context.has_file(&other) { other } else { usual };
    context.text(&project, &Place::file(&project))
}

/// A level that cannot be read is reported, and left out.
pub(crate) fn read_project(file: &Arc<TextFile>, context: &mut Context) -> Result<Vec<Map>> {
    let file = &super::without_values(file)?;
    let project: Project = file.read()?;
    let unit = unit(&project);
    let Project { defs, world_layout, levels, mut worlds, .. } = project;
    worlds.insert(0, World { world_layout, levels, ..World::default() });
    if worlds.iter().all(|world| world.levels.is_empty()) {
        return Err(Diagnostic::new(Place::file(file.file.path()), "this project has no levels"));
    }
    let mut maps = Vec::new();
    let names: Vec<_> = worlds.iter().map(|world| world.identifier.clone()).collect();
    for (index, world) in worlds.into_iter().enumerate() {
        for (in_world, level) in positions(index, &world).into_iter().map(Some).zip(world.levels) {
            if context.is_done() {
                break;
            }
            let map = read_level(level, file, &defs, context);
            maps.extend(context.diagnostics.ok(map).map(|map| Map { unit, in_world, ..map }));
        }
    }
    let world_of = |map: &Map| &names[map.in_world.map_or(0, |it| it.plane.0)];
    tell_apart(&mut maps, |map| format!("{}/{}", world_of(map), map.name));
    Ok(maps)
}

/// The project's own grid, unless no IntGrid uses it: then the coarsest that one does use.
fn unit(project: &Project) -> f64 {
    let preferred = project.default_grid_size.filter(|&size| size > 0).unwrap_or(16);
    let grids = project.defs.layers.values().filter(|layer| layer.grid_size > 0);
    let best = grids.max_by_key(|LayerDefinition { kind, grid_size, .. }| {
        (kind == "IntGrid", kind != "Entities", *grid_size == preferred, *grid_size)
    });
    best.map_or(preferred, |layer| layer.grid_size).into()
}

/// Linear layouts hold no coordinates: their levels follow each other in order.
fn positions(index: usize, world: &World) -> Vec<WorldPosition> {
    let along = match world.world_layout.as_deref() {
        Some("LinearHorizontal") => Some(DVec2::X),
        Some("LinearVertical") => Some(DVec2::Y),
        _ => None,
    };
    let mut next = DVec2::ZERO;
    let position_of = |level: &Level| match along {
        Some(along) => {
            let position = next;
            next += along * level.size();
            WorldPosition { plane: (index, 0), position, listed: true }
        }
        None => {
            let position = dvec2(level.world_x, level.world_y);
            WorldPosition { plane: (index, level.world_depth), position, listed: false }
        }
    };
    world.levels.iter().map(position_of).collect()
}
