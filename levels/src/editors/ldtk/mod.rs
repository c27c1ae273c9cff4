//! LDtk's projects, from version 1.1 on.

mod entities;
mod layers;
mod schema;

use std::collections::HashMap;
use std::path::Path;

use gamma_engine::render::{Flip, TexelRect};
use gamma_scene::art::{self, ArtImage, Cell, Content, Paint, Sprite};
use glam::{DVec2, dvec2};

use self::schema::{Definitions, Level, Project, World};
use super::map::{Layer, LayerKind, Map, Palette, Reading, Site, Tile};
use super::marks::Marks;
use super::shape::Area;
use crate::{Mistake, Place, resolve};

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
    used: HashMap<(i64, TexelRect), Option<u32>>,
    layers: Vec<Layer>,
}

/// A level that fails is reported, and the rest are read.
pub(super) fn read_project(path: &Path, reading: &mut Reading) -> Result<Vec<Map>, Mistake> {
    let project: Project = reading.json(path, &Place::file(path))?;
    let unit = unit(&project);
    let Project { defs, world_layout, levels, mut worlds, .. } = project;
    worlds.insert(0, World { world_layout, levels });
    if worlds.iter().all(|world| world.levels.is_empty()) {
        return Err(Mistake::new(Place::file(path), "this project has no levels"));
    }

    let mut maps = Vec::new();
    for (index, world) in worlds.into_iter().enumerate() {
        let sites = sites(index, &world);
        for (level, site) in world.levels.into_iter().zip(sites) {
            let reader = Reader {
                reading,
                project: path,
                definitions: &defs,
                place: Place::file(path),
                palette: Palette::default(),
                used: HashMap::new(),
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

/// The project's own grid, unless no IntGrid uses it: then the coarsest that one does use.
fn unit(project: &Project) -> f64 {
    let preferred = project.default_grid_size.filter(|&size| size > 0).unwrap_or(16);
    let grids = project.defs.layers.iter().filter(|layer| layer.grid_size > 0);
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
            level = self.reading.json(&path, &self.place)?;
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
    fn tile(&mut self, uid: i64, texels: TexelRect, id: Option<u32>) -> Option<u32> {
        if let Some(&known) = self.used.get(&(uid, texels)) {
            return known;
        }
        let tileset = self.definitions.tilesets.iter().find(|tileset| tileset.uid == uid)?;
        let index = tileset.rel_path.as_ref().and_then(|file| self.image(file)).map(|image| {
            let mut tile = Tile::plain(Paint::Image { image, source: Some(texels) });
            if let Some(id) = id {
                let tags = tileset.enum_tags.iter().filter(|tag| tag.tile_ids.contains(&id));
                tile.marks.tags = tags.map(|tag| tag.enum_value_id.clone()).collect();
                let data = tileset.custom_data.iter().find(|data| data.tile_id == id);
                let word =
                    data.map(|data| data.data.trim()).filter(|data| !data.contains([':', '=']));
                tile.marks.class = word.unwrap_or_default().to_owned();
                tile.key = format!("{}:{id}", tileset.identifier);
            }
            self.palette.add(tile)
        });
        self.used.insert((uid, texels), index);
        index
    }

    fn push(&mut self, kind: LayerKind, name: &str, art: art::Layer) -> &mut Layer {
        let (marks, place) = (Marks::named(name), self.place.clone());
        self.layers.push_mut(Layer { kind, marks, place, art, objects: Vec::new() })
    }
}
