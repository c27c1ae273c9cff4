//! From a layer's cells to terrain, and to the entities that some tiles stand for.

use gamma_engine::render::Flip;
use gamma_look::art::{Cell, Content, PlacedTile};
use glam::{DVec2, Vec2Swizzles, dvec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::terrain::{Material, STAIRS, TileBox, TileBoxes};
use super::{Converter, Draft};
use crate::Result;
use crate::level::Archetype;
use crate::map::{Layer, Map, Tile, slot};
use crate::roles::Role;
use crate::roles::assign::Item;
use crate::shape::{Rect, Shape};

/// A hidden tile in more cells than this gets no stock art, since each could become a box.
const MOST_BOXES: usize = 20_000;

/// What a layer covers, if its cells are unit squares in line with the map's own.
pub(super) fn gridded_area(layer: &Layer, map: &Map) -> Option<Rect> {
    let (grid, corner) = (layer.grid()?, layer.art.offset / map.unit);
    let lined_up =
        grid.cell_size == DVec2::splat(map.unit) && corner.as_ivec2().as_dvec2() == corner;
    let size = dvec2(grid.columns as f64, (grid.cells.len() / grid.columns.max(1)) as f64);
    (lined_up && !grid.cells.is_empty()).then(|| Rect::at(layer.art.offset, size * map.unit))
}

/// A tile's size, and where it is drawn from the top-left corner of its cell.
pub(super) fn frame(tile: &Tile, cell: Cell, cell_size: DVec2) -> (DVec2, Rect) {
    let drawn = tile.art.size.unwrap_or(cell_size);
    let turned = if cell.flip().has(Flip::DIAGONAL) { drawn.yx() } else { drawn };
    (drawn, Rect::at(tile.art.offset + dvec2(0.0, cell_size.y - turned.y), turned))
}

impl Draft {
    pub(super) fn add_cells(
        &mut self,
        layer: usize,
        items: &[Item],
        converter: &mut Converter,
    ) -> Result<()> {
        let gridded = gridded_area(&self.map.layers[layer], &self.map).is_some();
        let unseen = self.unseen_tiles(layer, items);
        let art = &mut self.map.layers[layer].art;
        let (Content::Grid(grid), true) = (&mut art.content, items.iter().any(Item::affects_play))
        else {
            return Ok(());
        };
        let (cell_size, offset, mut grid) = (grid.cell_size, art.offset, std::mem::take(grid));

        let slots = slot(Cell::new(self.map.palette.tiles.len() as u32, Flip::NONE));
        let (mut boxes, mut lifted) = (TileBoxes::default(), FxHashMap::default());
        for item in items.iter().filter(|item| item.affects_play()) {
            // The grid is never drawn, so what needs stock art becomes boxes.
            let is_seen = !unseen.contains(&item.index);
            let at = Setting { layer, cell_size, gridded: gridded && is_seen, is_seen };
            for cell in item.flips.iter().map(|&flip| Cell::new(item.index as u32, flip)) {
                let made = self.tile_boxes(cell, item, at, converter)?;
                if made.iter().any(|it| self.terrain.material(it.kind) == Material::Entity) {
                    lifted.insert(slot(cell), self.lift(cell));
                }
                boxes.insert(slot(cell), made);
            }
        }
        self.terrain.add_layer(&grid, offset, gridded, (&boxes, slots))?;
        if !lifted.is_empty() {
            let replace = |cell: &mut Cell| *cell = *lifted.get(&slot(*cell)).unwrap_or(cell);
            grid.cells.iter_mut().for_each(replace);
        }
        self.map.layers[layer].art.content = Content::Grid(grid);
        Ok(())
    }

    /// The tiles of a hidden layer that have no art over any of their cells.
    fn unseen_tiles(&self, layer: usize, items: &[Item]) -> FxHashSet<usize> {
        let layer = &self.map.layers[layer];
        let hidden =
            items.iter().filter(|it| !layer.shows() && it.affects_play() && it.count < MOST_BOXES);
        let mut unseen: FxHashSet<_> = hidden.map(|item| item.index).collect();
        let cells = layer.grid().map_or(&[][..], |grid| &grid.cells).iter().enumerate();
        for (at, tile) in cells.filter_map(|(at, cell)| Some((at, cell.tile()?))) {
            let area = || layer.cell_area(at).grown(-DVec2::ONE);
            if unseen.is_empty() {
                break;
            } else if unseen.contains(&tile) && self.art.shows(&self.map, area(), false) {
                unseen.remove(&tile);
            }
        }
        unseen
    }

    fn tile_boxes(
        &mut self,
        cell: Cell,
        item: &Item,
        at: Setting,
        converter: &mut Converter,
    ) -> Result<Vec<TileBox>> {
        let tile = self.map.palette.tiles[item.index].clone();
        let (drawn, frame) = frame(&tile, cell, at.cell_size);
        let shapes = tile.shapes.iter().map(|(metadata, shape)| {
            (metadata, shape.transformed(frame.showing(drawn, cell.flip())))
        });
        let shapes: Vec<_> =
            shapes.filter(|(_, shape)| shape.bounds().size() != DVec2::ZERO).collect();
        let Layer { metadata, place, .. } = &self.map.layers[at.layer];
        let (role, place) = (&item.guess.role, place.clone());
        converter.budget.bytes.spend(tile.bytes() + metadata.bytes(), &place)?;

        let (archetype, complete) =
            self.archetype(role, &tile.metadata, at.layer, &place, converter);
        let (mut archetype, material) = (archetype.flipped(cell.flip()), Material::of(&complete));
        // A spike or a coin is no larger than it looks. A large tile is solid as far as it reaches.
        let painted = matches!(material, Material::Entity | Material::Deadly)
            .then(|| self.map.palette.painted(&tile, converter.classifier.assets));
        let unshaped = match (painted.flatten(), tile.texel_size()) {
            (Some(painted), Some(size)) => {
                Shape::Box(painted).transformed(frame.showing(size, cell.flip())).bounds()
            }
            _ => frame.union(Rect::at(DVec2::ZERO, at.cell_size)),
        };
        if material == Material::Entity {
            let shaped = shapes.iter().map(|(_, shape)| shape.bounds()).reduce(Rect::union);
            let area = shaped.unwrap_or(unshaped);
            let sprite =
                PlacedTile { size: Some(frame.size()), ..PlacedTile::new(cell, frame.min) };
            archetype.spec = self.add_sprite(archetype.spec, at.layer, &sprite, area, &complete);
            let kind = self.terrain.kind(archetype, material);
            return Ok(vec![self.terrain.tile_box(kind, area, at.gridded)]);
        }

        let look = |it: Archetype| if at.is_seen { it.invisible() } else { it };
        let own_kind = self.terrain.kind(look(archetype), material);
        let mut boxes = Vec::new();
        for (metadata, shape) in &shapes {
            let own = converter.classifier.entries.of_shape(metadata);
            let kind = match own.or_else(|| converter.classifier.own(metadata)).map(|it| it.role) {
                Some(role @ (Role::OneWay | Role::Deadly | Role::Ladder)) => {
                    let outcome = format!("with a shape taken for `{}`", role.name());
                    converter.report.count(&self.map.layers[at.layer], item.count, outcome, "");
                    let (archetype, complete) =
                        self.archetype(&role, metadata, at.layer, &place, converter);
                    self.terrain.kind(look(archetype), Material::of(&complete))
                }
                _ => own_kind,
            };
            let shape = snap_to_edges(shape, frame, self.map.unit);
            let (kind, areas) = self.terrain.boxes_of(&shape, kind, &place)?;
            boxes.extend(areas.into_iter().map(|it| self.terrain.tile_box(kind, it, at.gridded)));
        }
        if shapes.is_empty() {
            boxes.push(self.terrain.tile_box(own_kind, unshaped, at.gridded));
        }
        Ok(boxes)
    }

    /// A copy of a cell's tile that is not drawn while an entity shows the original.
    pub(super) fn lift(&mut self, cell: Cell) -> Cell {
        let mut tile = self.map.palette.tiles[cell.tile().unwrap_or(0)].clone();
        tile.art.lifted = true;
        Cell::new(self.map.palette.add(tile), cell.flip())
    }
}

/// Where a tile is used.
#[derive(Clone, Copy)]
struct Setting {
    layer: usize,
    cell_size: DVec2,
    /// Its cells can be those of the level's grid.
    gridded: bool,
    /// The map's own art shows where the tile is.
    is_seen: bool,
}

/// Shapes drawn by hand miss their tile's edges slightly, which would leave seams between tiles.
fn snap_to_edges(shape: &Shape, frame: Rect, unit: f64) -> Shape {
    let reach = DVec2::splat(unit / STAIRS / 2.0);
    let snap =
        |point: DVec2, edge: DVec2| DVec2::select((point - edge).abs().cmplt(reach), edge, point);
    shape.map(|&point| snap(snap(point, frame.min), frame.max))
}
