//! LDtk's projects, from version 1.1 on.

mod entities;
mod layers;
mod schema;

use std::path::Path;
use std::sync::Arc;

use gamma_engine::render::{Flip, TexelRect};
use gamma_scene::art::{self, ArtImage, Cell, Content, Paint, Sprite};
use glam::{DVec2, dvec2, uvec2};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use self::schema::{Definitions, Level, Project, World};
use super::map::{Layer, LayerKind, Map, Palette, Site, Tile};
use super::marks::Marks;
use super::reading::{Reading, cells_in, from_json};
use super::shape::Area;
use crate::{Mistake, Place, TextFile, resolve};

/// One level on its way in.
struct Reader<'r, 'a, 'f> {
    reading: &'r mut Reading<'a, 'f>,
    /// Every path is relative to this, even in a level's own file.
    project: &'r Path,
    definitions: &'r Definitions,
    /// The file that holds the level.
    place: Place,
    palette: Palette,
    /// Palette indices, by tileset and texels.
    used: FxHashMap<(i64, TexelRect), Option<u32>>,
    layers: Vec<Layer>,
}

/// A level that fails is reported, and the rest are read.
pub(super) fn read_project(
    file: Arc<TextFile>,
    reading: &mut Reading,
) -> Result<Vec<Map>, Mistake> {
    let path = &file.path().to_owned();
    let project: Project = parse(file, reading)?;
    let unit = unit(&project);
    let Project { defs, world_layout, levels, mut worlds, .. } = project;
    worlds.insert(0, World { world_layout, levels });
    if worlds.iter().all(|world| world.levels.is_empty()) {
        return Err(Mistake::new(Place::file(path), "this project has no levels"));
    }
    foresee_cells(&worlds, &Place::file(path), reading)?;

    let mut maps = Vec::new();
    for (index, world) in worlds.into_iter().enumerate() {
        let sites = sites(index, &world);
        for (level, site) in world.levels.into_iter().zip(sites) {
            if reading.is_done() {
                break;
            }
            let reader = Reader {
                reading,
                project: path,
                definitions: &defs,
                place: Place::file(path),
                palette: Palette::default(),
                used: FxHashMap::default(),
                layers: Vec::new(),
            };
            match reader.read(level, unit, site) {
                Ok(map) => maps.push(map),
                Err(mistake) => reading.mistakes.push(mistake),
            }
        }
    }
    Ok(maps)
}

fn parse<T: DeserializeOwned>(file: Arc<TextFile>, reading: &mut Reading) -> Result<T, Mistake> {
    reading.foresee_objects(&file, "entityInstances")?;
    from_json(&file)
}

/// Refuses IntGrids that say they have too many cells, before any is read.
fn foresee_cells(worlds: &[World], place: &Place, reading: &mut Reading) -> Result<(), Mistake> {
    let levels = worlds.iter().flat_map(|world| &world.levels);
    let layers = levels.flat_map(|level| level.layer_instances.iter().flatten());
    let grids = layers.filter(|layer| layer.values().is_some());
    let cells = grids.map(|grid| cells_in(uvec2(grid.columns, grid.rows)));
    reading.budget.layer_cells.foresee(cells.fold(0, usize::saturating_add), place)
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

fn size(level: &Level) -> DVec2 {
    dvec2(level.px_wid.into(), level.px_hei.into())
}

impl Reader<'_, '_, '_> {
    fn read(mut self, mut level: Level, unit: f64, site: Site) -> Result<Map, Mistake> {
        if let (None, Some(file)) = (&level.layer_instances, &level.external_rel_path) {
            let path = resolve(self.project, file);
            level = parse(self.reading.text(&path, &self.place)?, self.reading)?;
            self.place = Place::file(path);
        }
        self.add_background(&level);
        for layer in level.layer_instances.iter().flatten().rev() {
            self.add_layer(layer)?;
        }
        let bounds = Area::at(DVec2::ZERO, size(&level));
        Ok(Map {
            name: level.identifier,
            place: self.place,
            unit,
            bounds,
            picture: bounds,
            parallax_origin: bounds.center(),
            background: level.color.and_then(|color| color.parse().ok()),
            site: Some(site),
            palette: self.palette,
            layers: self.layers,
        })
    }

    fn add_background(&mut self, level: &Level) {
        let (Some(file), Some(background)) = (&level.bg_rel_path, &level.background) else {
            return;
        };
        let Some(image) = self.image(file) else { return };
        let repeats = level.background_mode.as_deref() == Some("Repeat");
        let [x, y, width, height] = background.crop_rect.map(|texels| texels.round() as u16);
        let source = (!repeats).then_some(TexelRect { x, y, width, height });
        let tile = self.palette.add(Tile::plain(Paint::Image { image, source }));
        let [.., width, height] = background.crop_rect;
        let sprite = Sprite {
            size: (!repeats).then(|| dvec2(width, height) * DVec2::from(background.scale)),
            ..Sprite::new(Cell::new(tile, Flip::NONE), background.top_left_px.into())
        };
        let content = Content::Image { sprite, repeat_x: repeats, repeat_y: repeats };
        self.push(LayerKind::Image, "background", content.into());
    }

    fn image(&mut self, file: &str) -> Option<usize> {
        let path = resolve(self.project, file).display().to_string();
        let (image, wanted_at) = (ArtImage { path, color_key: None }, Place::file(self.project));
        Some(self.reading.image(&mut self.palette, image, None, &wanted_at)?.0)
    }

    /// The palette's entry for part of a tileset, if that has a file. `id` finds its tags.
    fn tile(
        &mut self,
        uid: i64,
        texels: TexelRect,
        id: Option<u32>,
    ) -> Result<Option<u32>, Mistake> {
        if let Some(&known) = self.used.get(&(uid, texels)) {
            return Ok(known);
        }
        let Some(tileset) = self.definitions.tilesets.get(&uid) else { return Ok(None) };
        let index = tileset.rel_path.as_ref().and_then(|file| self.image(file)).map(|image| {
            let mut tile = Tile::plain(Paint::Image { image, source: Some(texels) });
            if let Some(id) = id {
                let tags = tileset.enum_tags.get(&id).into_iter().flatten();
                tile.marks.tags = tags.map(ToString::to_string).collect();
                let data = tileset.custom_data.get(&id.into()).map(|data| data.data.trim());
                let word = data.filter(|data| !data.contains([':', '=']));
                tile.marks.class = word.unwrap_or_default().to_owned();
                tile.key = format!("{}:{id}", tileset.identifier);
            }
            self.reading.add_tile(&mut self.palette, tile, &self.place)
        });
        let index = index.transpose()?;
        self.used.insert((uid, texels), index);
        Ok(index)
    }

    fn push(&mut self, kind: LayerKind, name: &str, art: art::Layer) -> &mut Layer {
        let (marks, place) = (Marks::named(name), self.place.clone());
        self.layers.push_mut(Layer { kind, marks, place, art, objects: Vec::new() })
    }
}
