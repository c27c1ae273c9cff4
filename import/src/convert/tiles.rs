//! From a layer's cells to terrain, and to the entities that some tiles stand for.

use gamma_engine::render::Flip;
use gamma_look::art::{Cell, PlacedTile};
use glam::{DVec2, Vec2Swizzles, dvec2};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Draft;
use super::look::template;
use super::terrain::{Material, Piece, STAIRS, TileBoxes};
use crate::Result;
use crate::map::{Layer, Tile, slot};
use crate::roles::{Item, Role};
use crate::shape::{Rect, Shape};

/// A hidden tile in more cells than this gets no stock art, since each could become a box.
const MOST_BOXES: usize = 20_000;

/// A tile's size, and where it is drawn from the top-left corner of its cell.
pub(super) fn frame(tile: &Tile, cell: Cell, layer: &Layer) -> (DVec2, Rect) {
    let cell_size = layer.cell_area(0).size();
    let drawn = tile.art.size.unwrap_or(cell_size);
    let turned = if cell.flip().has(Flip::DIAGONAL) { drawn.yx() } else { drawn };
    (drawn, Rect::at(tile.art.offset + dvec2(0.0, cell_size.y - turned.y), turned))
}

impl<'m> Draft<'m> {
    /// Adds those of one layer's tiles that affect play.
    pub(super) fn add_cells(&mut self, layer: &Layer, items: &[&Item<'m>]) -> Result<()> {
        let (unseen, mut boxes) = (self.unseen_tiles(layer, items), TileBoxes::default());
        for item in items {
            let is_seen = !unseen.contains(&Some(item.index));
            for cell in item.cells.iter().map(|it| it.1).sorted_by_key(|&it| slot(it)).dedup() {
                boxes.insert(slot(cell), (self.tile_boxes(item, cell, is_seen)?, is_seen));
            }
        }
        self.terrain.add_layer(layer, self.map, &boxes)
    }

    /// The tiles of a hidden layer that have no art over any of their cells.
    fn unseen_tiles(&self, layer: &Layer, items: &[&Item]) -> FxHashSet<Option<usize>> {
        let hidden = items.iter().filter(|it| !layer.shows() && it.count < MOST_BOXES);
        let mut unseen: FxHashSet<_> = hidden.map(|item| Some(item.index)).collect();
        let is_drawn = |at| self.art.shows(layer.cell_area(at).grown(-DVec2::ONE), false);
        for (at, cell) in layer.cells().iter().enumerate() {
            if unseen.is_empty() {
                break;
            } else if unseen.contains(&cell.tile()) && is_drawn(at) {
                unseen.remove(&cell.tile());
            }
        }
        unseen
    }

    /// A tile's boxes, from its cell's top-left corner. If it `is_seen`, the map's art shows them.
    fn tile_boxes(&mut self, item: &Item<'m>, cell: Cell, is_seen: bool) -> Result<Vec<Piece>> {
        let (palette, classifier) = (&self.map.palette, self.classifier);
        let (tile, flip) = (&palette.tiles[item.index], cell.flip());
        let (drawn, frame) = frame(tile, cell, item.layer);
        let placed = |shape: &Shape, size| shape.transformed(frame.showing(size, flip));
        let shapes = tile.shapes.iter().map(|(metadata, shape)| (metadata, placed(shape, drawn)));
        let shapes = shapes.filter(|(_, shape)| shape.bounds().size() != DVec2::ZERO).collect_vec();
        let (archetype, complete) = self.archetype(item, &item.guess.role, item.metadata);
        let (material, mut archetype) = (archetype.material, archetype.flipped(flip));
        // A spike or a coin is no larger than it looks. A large tile is solid as far as it reaches.
        let is_tight = matches!(material, Material::Entity | Material::Deadly);
        let painted = is_tight.then(|| palette.painted(tile, classifier.assets)).flatten();
        let unshaped = match painted.zip(tile.texel_size()) {
            Some((area, size)) => placed(&Shape::Box(area), size).bounds(),
            None => frame.union(Rect::at(DVec2::ZERO, item.layer.cell_area(0).size())),
        };
        if material == Material::Entity {
            let area = shapes.iter().map(|it| it.1.bounds()).reduce(Rect::union);
            let (area, turns) = (area.unwrap_or(unshaped), complete.has_tag("enemy"));
            self.skins.wear(&mut archetype, template(item, sprite(cell, frame), area, turns));
            self.skins.lift(item);
            return Ok(vec![(self.terrain.kind(archetype), area)]);
        }

        let own_kind = self.terrain.kind(archetype.hidden_if(is_seen));
        let mut boxes = Vec::from_iter(shapes.is_empty().then_some((own_kind, unshaped)));
        for (metadata, shape) in shapes {
            let own = classifier.entries.of_shape(metadata).or_else(|| classifier.own(metadata));
            let kind = match own.map(|it| it.role) {
                Some(role @ (Role::OneWay | Role::Deadly | Role::Ladder)) => {
                    let outcome = format!("with a shape taken for `{}`", role.name());
                    self.remark(item.layer, item.count, outcome, "");
                    let (archetype, _) = self.archetype(item, &role, metadata);
                    self.terrain.kind(archetype.hidden_if(is_seen))
                }
                _ => own_kind,
            };
            let shape = snap_to_edges(&shape, frame, self.map.unit);
            boxes.extend(self.terrain.cut(&shape, kind, item.place())?);
        }
        Ok(boxes)
    }
}

/// A tile that is drawn over a box.
pub(super) fn sprite(cell: Cell, area: Rect) -> PlacedTile {
    PlacedTile { size: Some(area.size()), ..PlacedTile::new(cell, area.min) }
}

/// Shapes drawn by hand miss their tile's edges slightly, which would leave seams between tiles.
fn snap_to_edges(shape: &Shape, frame: Rect, unit: f64) -> Shape {
    let reach = DVec2::splat(unit / STAIRS / 2.0);
    let snap = |at: DVec2, edge: DVec2| DVec2::select((at - edge).abs().cmplt(reach), edge, at);
    shape.map(|&point| snap(snap(point, frame.min), frame.max))
}
