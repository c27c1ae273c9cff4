//! A level's look: the map's own layers, less the pictures that entities are drawn with.

use gamma_engine::render::Flip;
use gamma_look::art::{self, Cell, Content, PlacedTile, TileArt};
use gamma_look::{Camera, Faces, Hex, Look, Pair, Rotation, Sky, Template};
use glam::{DVec2, dvec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::player::Player;
use crate::level::{Archetype, Level};
use crate::map::{Layer, Map, Tile};
use crate::roles::Item;
use crate::roles::words::has_word;
use crate::shape::Rect;

/// Units in view around the stock character. A larger one sees farther.
const VIEW_HEIGHT: f64 = 15.0;

/// The pictures that entities are drawn with.
#[derive(Default)]
pub(super) struct Skins {
    templates: Vec<Template>,
    /// By layer, the tiles or objects that the layer no longer draws.
    lifted: FxHashMap<usize, FxHashSet<usize>>,
}

impl Skins {
    pub(super) fn lift(&mut self, item: &Item) {
        self.lifted.entry(item.number).or_default().insert(item.index);
    }

    /// Draws an entity with a template, unless it names one of its own.
    pub(super) fn wear(&mut self, entity: &mut Archetype, template: Template) {
        let recent = self.templates.iter().rev().take(64).position(|known| *known == template);
        self.templates.extend(recent.is_none().then_some(template));
        let number = self.templates.len() - 1 - recent.unwrap_or(0);
        entity.spec = std::mem::take(&mut entity.spec).or("template", template_name(number));
    }

    pub(super) fn dress(mut self, mut level: Level, mut map: Map, player: &Player) -> Level {
        if let Some((template, flip, palette)) = &player.picture {
            let tile = Some(Cell::new(map.palette.copy_tile(palette, 0), *flip));
            self.wear(&mut level.character, Template { tile, ..template.clone() });
        }
        for (number, layer) in map.layers.iter_mut().enumerate() {
            let lifted = self.lifted.remove(&number).unwrap_or_default();
            match &mut layer.art.content {
                Content::Sprites(sprites) => {
                    let objects = layer.objects.iter().enumerate();
                    let left = objects.filter(|(at, it)| it.visible && !lifted.contains(at));
                    sprites.extend(left.filter_map(|(_, it)| it.sprite.or(it.placeholder)));
                }
                Content::Grid(grid) if !lifted.is_empty() => {
                    let copy = |at: usize| {
                        let art = art::Tile { lifted: true, ..map.palette.tiles[at].art.clone() };
                        (at, map.palette.add(Tile::plain(art)))
                    };
                    let copies: FxHashMap<_, _> = lifted.into_iter().map(copy).collect();
                    let copy = |it: Cell| Some(Cell::new(*copies.get(&it.tile()?)?, it.flip()));
                    grid.cells.iter_mut().for_each(|cell| *cell = copy(*cell).unwrap_or(*cell));
                }
                _ => {}
            }
        }
        // Entities lie over everything but the foreground layers at the very front.
        let behind = |layer: &Layer| {
            !has_word(&layer.metadata, "foreground")
                && layer.art.content != Content::Sprites(Vec::new())
        };
        let (front, origin) = (map.layers.iter().rposition(behind), map.point(DVec2::ZERO));
        let layer = |(at, it): (_, Layer)| art::Layer { z: f64::from(Some(at) > front), ..it.art };
        let art = TileArt {
            origin,
            pixels_per_unit: Some(DVec2::splat(map.unit)),
            extent: Some((map.picture.min, map.picture.size().as_uvec2())),
            bounds: Some((map.bounds.min, map.bounds.size())),
            parallax_origin: map.parallax_origin,
            replaces_terrain: true,
            images: map.palette.images.into_iter().collect(),
            palette: map.palette.tiles.into_iter().map(|tile| tile.art).collect(),
            layers: map.layers.into_iter().enumerate().map(layer).collect(),
        };
        let height = (player.scale > 1.0).then_some(VIEW_HEIGHT * player.scale);
        level.look = Look {
            templates: (0..).map(template_name).zip(self.templates).collect(),
            sky: map.background.map(|color| Sky { color: Some(Hex(color)), ..Sky::default() }),
            camera: Camera { height, ..Camera::default() },
            art,
            ..Look::default()
        };
        level
    }
}

fn template_name(number: usize) -> String {
    format!("editor tile {number}")
}

/// Draws an item's sprite where the editor shows it, for an entity whose box is `area`. Only one that
/// `turns` is mirrored as it moves.
pub(super) fn template(item: &Item, sprite: PlacedTile, area: Rect, turns: bool) -> Template {
    let (mut tint, opacity, unit) = (item.layer.art.tint, item.layer.art.opacity, item.map.unit);
    let size = sprite.size.unwrap_or(area.size());
    let offset = (Rect::at(sprite.position, size).feet() - area.feet()) * dvec2(1.0, -1.0);
    let alpha = f32::from(tint.0[3]) * opacity * f32::from(sprite.tint.0[3]) / 255.0;
    tint.0[3] = alpha.round() as u8;
    let side = sprite.cell.flip().has(Flip::HORIZONTAL).then_some(Faces::Left);
    Template {
        tile: Some(sprite.cell),
        size: Some((size / unit).into()),
        // It is rounded, so that entities which look alike share a template.
        offset: Some(((offset * 256.0).round() / 256.0 / unit).into()),
        rotation: Some(Rotation::Flat(-f64::from(sprite.rotation))),
        tint: Some(Hex(tint)),
        border: sprite.border.map(|border| Pair::Each(border.as_dvec2().into())),
        pixels_per_unit: sprite.border.map(|_| unit),
        faces: if turns { side } else { Some(Faces::Front) },
        ..Template::default()
    }
}
