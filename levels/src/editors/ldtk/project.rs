//! Parsing a project and the files of its levels, and finding where each level lies.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glam::{DVec2, dvec2, uvec2};
use serde::de::DeserializeOwned;

use super::schema::{Definitions, Level, Project, World};
use crate::document::json_mistake;
use crate::editors::hollow::{Original, hollowed};
use crate::editors::map::Site;
use crate::editors::reading::{Reading, cells_in};
use crate::{Diagnostic, Place, TextFile, resolve};

/// A level that has been parsed, and whose IntGrids have been foreseen but not read.
pub(in crate::editors) struct Parsed {
    pub(super) shared: Rc<Shared>,
    pub(super) level: Level,
    /// The file that holds it.
    pub(super) original: Original,
    pub(super) site: Site,
}

/// What the levels of a project have in common.
pub(super) struct Shared {
    /// Every path is relative to this, even in a level's own file.
    pub path: PathBuf,
    pub definitions: Definitions,
    /// Pixels to a unit.
    pub unit: f64,
}

/// Each level, or why it cannot be parsed.
pub(in crate::editors) fn parse_project(
    file: &Arc<TextFile>,
    reading: &mut Reading,
) -> Result<Vec<Result<Parsed, Diagnostic>>, Diagnostic> {
    let (project, original): (Project, _) = parse(file, reading)?;
    let unit = unit(&project);
    let Project { defs, world_layout, levels, mut worlds, .. } = project;
    worlds.insert(0, World { world_layout, levels });
    if worlds.iter().all(|world| world.levels.is_empty()) {
        return Err(Diagnostic::new(Place::file(file.path()), "this project has no levels"));
    }
    let shared = Rc::new(Shared { path: file.path().to_owned(), definitions: defs, unit });
    let mut levels = Vec::new();
    for (index, world) in worlds.into_iter().enumerate() {
        for (site, level) in sites(index, &world).into_iter().zip(world.levels) {
            if reading.is_done() {
                break;
            }
            let level = Parsed { shared: shared.clone(), level, original: original.clone(), site };
            levels.push(complete(level, file.path(), reading));
        }
    }
    Ok(levels)
}

/// Fetches a level that has a file of its own, and foresees the cells of its IntGrids.
fn complete(
    mut parsed: Parsed,
    project: &Path,
    reading: &mut Reading,
) -> Result<Parsed, Diagnostic> {
    if let (None, Some(file)) = (&parsed.level.layer_instances, &parsed.level.external_rel_path) {
        let file = reading.text(&resolve(project, file), &Place::file(project))?;
        (parsed.level, parsed.original) = parse(&file, reading)?;
    }
    let (layers, place) = (parsed.level.layer_instances.iter().flatten(), parsed.place());
    for grid in layers.filter(|layer| layer.values(&parsed.original).is_some()) {
        reading.budget.layer_cells.foresee(cells_in(uvec2(grid.columns, grid.rows)), &place)?;
    }
    Ok(parsed)
}

impl Parsed {
    pub(super) fn place(&self) -> Place {
        Place::file(self.original.file.path())
    }
}

fn parse<T: DeserializeOwned>(
    file: &Arc<TextFile>,
    reading: &mut Reading,
) -> Result<(T, Original), Diagnostic> {
    reading.foresee_objects(file, "entityInstances")?;
    let (copy, original) = hollowed(file, "intGridCsv");
    Ok((serde_json::from_str(&copy).map_err(|error| json_mistake(file, &error))?, original))
}

/// The project's own grid, unless no IntGrid uses it: then the coarsest that one does use.
fn unit(project: &Project) -> f64 {
    let preferred = project.default_grid_size.filter(|&size| size > 0).unwrap_or(16);
    let grids = project.defs.layers.values().filter(|layer| layer.grid_size > 0);
    let best = grids.max_by_key(|layer| {
        (
            layer.kind == "IntGrid",
            layer.kind != "Entities",
            layer.grid_size == preferred,
            layer.grid_size,
        )
    });
    best.map_or(preferred, |layer| layer.grid_size).into()
}

/// Linear layouts hold no coordinates: their levels follow each other in order.
fn sites(index: usize, world: &World) -> Vec<Site> {
    let along = match world.world_layout.as_deref() {
        Some("LinearHorizontal") => Some(DVec2::X),
        Some("LinearVertical") => Some(DVec2::Y),
        _ => None,
    };
    let mut next = DVec2::ZERO;
    let site = |level: &Level| match along {
        Some(along) => {
            let position = next;
            next += along * size(level);
            Site { plane: (index, 0), position, listed: true }
        }
        None => {
            let position = dvec2(level.world_x, level.world_y);
            Site { plane: (index, level.world_depth), position, listed: false }
        }
    };
    world.levels.iter().map(site).collect()
}

pub(super) fn size(level: &Level) -> DVec2 {
    dvec2(level.px_wid.into(), level.px_hei.into())
}
