//! LDtk's projects, from version 1.1 on.

mod entities;
mod layers;
mod project;
mod schema;

use std::path::Path;

use gamma_engine::render::TexelRect;
use gamma_files::{Place, resolve};
use gamma_look::art::{self, ArtImage, Content, Paint};
use glam::{DVec2, dvec2};
use rustc_hash::FxHashMap;

use self::schema::{Definitions, Level};
use crate::context::read_json;
use crate::map::{Layer, LayerKind, Map, Palette, Tile};
use crate::metadata::Metadata;
use crate::shape::Rect;
use crate::{Context, Result};

pub(crate) use self::project::{project_of, read_project};

/// The state of reading one level.
struct Reader<'r, 'a, 'f> {
    context: &'r mut Context<'a, 'f>,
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

/// Its unit and its place in the world are left for the project to give.
fn read_level(
    mut level: Level,
    project: &Path,
    definitions: &Definitions,
    context: &mut Context,
) -> Result<Map> {
    let mut place = Place::file(project);
    if let (None, Some(file)) = (&level.layer_instances, &level.external_rel_path) {
        let file = context.text(&resolve(project, file), &place)?;
        (level, place) = (read_json(&file)?, Place::file(file.path()));
    }
    let (palette, used, layers) = Default::default();
    let mut reader = Reader { context, project, definitions, place, palette, used, layers };
    reader.add_background(&level);
    for layer in level.layer_instances.take().into_iter().flatten().rev() {
        reader.add_layer(layer)?;
    }
    let bounds = Rect::at(DVec2::ZERO, level.size());
    Ok(Map {
        path: format!("{}#{}", project.display(), level.iid.as_ref().unwrap_or(&level.identifier))
            .into(),
        name: level.identifier,
        place: reader.place,
        bounds,
        picture: bounds,
        parallax_origin: bounds.center(),
        background: level.color.and_then(|color| color.parse().ok()),
        palette: reader.palette,
        layers: reader.layers,
        ..Map::default()
    })
}

impl Reader<'_, '_, '_> {
    fn add_background(&mut self, level: &Level) {
        let (Some(file), Some(background)) = (&level.bg_rel_path, &level.background) else {
            return;
        };
        let Some(image) = self.image(file) else { return };
        let repeats = level.background_mode.as_deref() == Some("Repeat");
        let [x, y, width, height] = background.crop_rect.map(|texels| texels.round() as u16);
        let source = (!repeats).then_some(TexelRect { x, y, width, height });
        let [.., width, height] = background.crop_rect;
        let size = (!repeats).then(|| dvec2(width, height) * DVec2::from(background.scale));
        let corner = background.top_left_px.into();
        let sprite = self.palette.place(Paint::Image { image, source }, corner, size);
        let content = Content::Image { sprite, repeat_x: repeats, repeat_y: repeats };
        self.push(LayerKind::Image, "background", content.into());
    }

    fn image(&mut self, file: &str) -> Option<usize> {
        let path = resolve(self.project, file).display().to_string();
        let (image, wanted_at) = (ArtImage { path, color_key: None }, Place::file(self.project));
        Some(self.context.image(&mut self.palette, image, None, &wanted_at)?.0)
    }

    /// The palette's entry for part of a tileset, if that has a file. `id` finds its tags.
    fn tile(&mut self, uid: i64, texels: TexelRect, id: Option<u32>) -> Result<Option<u32>> {
        // An entity's picture has no id, so its entry lacks the tags that a layer's tile needs.
        let suits =
            |&index: &u32| id.is_none() || !self.palette.tiles[index as usize].key.is_empty();
        if let Some(&known) = self.used.get(&(uid, texels)).filter(|it| it.iter().all(suits)) {
            return Ok(known);
        }
        let Some(tileset) = self.definitions.tilesets.get(&uid) else { return Ok(None) };
        let index = tileset.rel_path.as_ref().and_then(|file| self.image(file)).map(|image| {
            let mut tile = Tile::plain(Paint::Image { image, source: Some(texels) });
            if let Some(id) = id {
                let tags = tileset.enum_tags.get(&id).into_iter().flatten();
                tile.metadata.tags = tags.map(ToString::to_string).collect();
                let data = tileset.custom_data.get(&id.into()).map(|data| data.data.trim());
                let word = data.filter(|data| !data.contains([':', '=']));
                tile.metadata.class = word.unwrap_or_default().to_owned();
                tile.key = format!("{}:{id}", tileset.identifier);
            }
            self.add_tile(tile)
        });
        let index = index.transpose()?;
        self.used.insert((uid, texels), index);
        Ok(index)
    }

    fn add_tile(&mut self, tile: Tile) -> Result<u32> {
        self.context.budget.bytes.spend(tile.bytes(), &self.place).map(|()| self.palette.add(tile))
    }

    fn push(&mut self, kind: LayerKind, name: &str, art: art::Layer) -> &mut Layer {
        let (metadata, place) = (Metadata::named(name), self.place.clone());
        self.layers.push_mut(Layer { kind, metadata, place, art, objects: Vec::new() })
    }
}
