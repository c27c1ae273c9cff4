//! LDtk's projects, from version 1.1 on.

mod entities;
mod layers;
mod project;
mod schema;
mod stack;

use std::path::Path;
use std::sync::Arc;

use gamma_engine::render::{Color, TexelRect};
use gamma_files::{Place, TextFile, limits, resolve};
use gamma_look::art::{self, ArtImage, Content, Paint};
use glam::{DVec2, dvec2};
use rustc_hash::FxHashMap;

use self::schema::{Definitions, Level, Tileset};
use crate::cell_lists::CellLists;
use crate::map::{Layer, LayerKind, Map, Palette, Tile};
use crate::metadata::{Metadata, Value};
use crate::shape::Rect;
use crate::{Context, Result};

pub(crate) use self::project::{project_of, read_project};

/// How opaque the box is that stands for a picture with no file.
const FAINT: u8 = 96;

/// The state of reading one level.
struct Reader<'r, 'a, 'f> {
    context: &'r mut Context<'a, 'f>,
    /// Every path is relative to this, even in a level's own file.
    project: &'r Path,
    definitions: &'r Definitions,
    /// The file that holds the level.
    place: Place,
    palette: Palette,
    /// Palette indices. `None` for an entity's picture that has no file.
    used: FxHashMap<Picture, Option<u32>>,
    layers: Vec<Layer>,
}

/// Part of a tileset, as an entity or a layer shows it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Picture {
    tileset: Option<i64>,
    texels: TexelRect,
    /// Finds its tags. An entity's picture has none.
    id: Option<i32>,
    /// The bits of how far it lies from where a grid would put it.
    offset: [u64; 2],
}

fn without_values(file: &Arc<TextFile>) -> Result<CellLists> {
    CellLists::under("intGridCsv", file, limits::JSON_OBJECTS)
}

/// Its unit and its place in the world are left for the project to give.
fn read_level(
    mut level: Level,
    project_file: &CellLists,
    definitions: &Definitions,
    context: &mut Context,
) -> Result<Map> {
    let (project, mut own_file) = (project_file.file.path(), None);
    if let (None, Some(path)) = (&level.layer_instances, &level.external_rel_path) {
        let file = context.text(&resolve(project, path), &Place::file(project))?;
        level = own_file.insert(without_values(&file)?).read()?;
    }
    let file = own_file.as_ref().unwrap_or(project_file);
    let place = Place::file(file.file.path());
    let (palette, used, layers) = Default::default();
    let mut reader = Reader { context, project, definitions, place, palette, used, layers };
    reader.add_background(&level);
    for layer in level.layer_instances.take().into_iter().flatten().rev() {
        reader.add_layer(&layer, file)?;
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

    /// The palette's entry for a picture. A layer's tile keeps its part in the game even if its
    /// tileset has been deleted or is built into LDtk, and is then a faint box.
    fn tile(&mut self, picture: Picture) -> Result<Option<u32>> {
        if let Some(&known) = self.used.get(&picture) {
            return Ok(known);
        }
        let Picture { tileset, texels, id, offset } = picture;
        let tileset = tileset.and_then(|uid| self.definitions.tilesets.get(&uid));
        let image = tileset.and_then(|it| self.image(it.rel_path.as_ref()?));
        let paint = image.map(|image| Paint::Image { image, source: Some(texels) });
        let paint = paint.or(id.map(|_| Paint::Color(Color([128, 128, 128, FAINT]))));
        let tile = paint.map(|paint| {
            let size = Some(dvec2(texels.width.into(), texels.height.into()));
            let art = art::Tile { size, offset: offset.map(f64::from_bits).into(), ..paint.into() };
            match tileset.zip(id) {
                Some((tileset, id)) => described(tileset, id, art, self.definitions),
                None => Tile::plain(art),
            }
        });
        let index = tile.map(|tile| self.add_tile(tile)).transpose()?;
        self.used.insert(picture, index);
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

/// A tile with its enum tags. Its custom data is its class if that is a word, and its properties
/// if that is a JSON object.
fn described(tileset: &Tileset, id: i32, art: art::Tile, definitions: &Definitions) -> Tile {
    let tags = tileset.enum_tags.get(&id).into_iter().flatten().map(ToString::to_string).collect();
    let mut metadata = Metadata { tags, ..Metadata::default() };
    let data = tileset.custom_data.get(&id.into()).map_or("", |it| it.data.trim());
    match serde_json::from_str(data).ok().as_ref().and_then(Value::from_json) {
        Some(Value::Table(properties)) => metadata.properties = properties,
        _ if data.contains([':', '=']) => {}
        _ => metadata.class = data.to_owned(),
    }
    // A tileset is often named after its IntGrid layer, and then `Dirt:1` means the value.
    let word = if definitions.has_value(&tileset.identifier, id.into()) { "tile " } else { "" };
    Tile { key: format!("{}:{word}{id}", tileset.identifier), metadata, ..Tile::plain(art) }
}
