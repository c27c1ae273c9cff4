//! From a layer's cells to terrain, and to the entities that some tiles stand for.

use gamma_engine::Spec;
use gamma_engine::render::Flip;
use gamma_look::art::{Cell, Content, Sprite};
use glam::{DVec2, Vec2Swizzles, dvec2};
use rustc_hash::FxHashMap;

use super::Plot;
use super::casting::Part;
use super::role::{Basis, Role, Subject};
use super::terrain::{STAIRS, Stamp, Stamps, Stuff};
use super::things::Making;
use crate::Diagnostic;
use crate::editors::map::{Layer, Map, Tile};
use crate::editors::shape::{Area, Shape};

/// A small number for each tile and mirroring, to index tables with.
#[inline]
pub(super) fn slot(cell: Cell) -> usize {
    cell.tile().map_or(0, |tile| tile + 1) * 8 + usize::from(cell.flip().0)
}

/// What a layer covers, if its cells are unit squares in line with the map's own.
pub(super) fn gridded_area(layer: &Layer, map: &Map) -> Option<Area> {
    let Content::Grid(grid) = &layer.art.content else { return None };
    let corner = layer.art.offset / map.unit;
    let lined_up =
        grid.cell_size == DVec2::splat(map.unit) && corner.as_ivec2().as_dvec2() == corner;
    let size = dvec2(grid.columns as f64, (grid.cells.len() / grid.columns.max(1)) as f64);
    (lined_up && !grid.cells.is_empty()).then(|| Area::at(layer.art.offset, size * map.unit))
}

/// A tile's size, and where it is drawn from the top-left corner of its cell.
pub(super) fn frame(tile: &Tile, cell: Cell, cell_size: DVec2) -> (DVec2, Area) {
    let drawn = tile.art.size.unwrap_or(cell_size);
    let turned = if cell.flip().contains(Flip::DIAGONAL) { drawn.yx() } else { drawn };
    (drawn, Area::at(tile.art.offset + dvec2(0.0, cell_size.y - turned.y), turned))
}

impl Plot {
    pub(super) fn add_cells(
        &mut self,
        layer: usize,
        parts: &[Part],
        making: &mut Making,
    ) -> Result<(), Diagnostic> {
        let gridded = gridded_area(&self.map.layers[layer], &self.map).is_some();
        let art = &mut self.map.layers[layer].art;
        let (Content::Grid(grid), true) = (&mut art.content, parts.iter().any(Part::matters))
        else {
            return Ok(());
        };
        let (mut grid, offset) = (std::mem::take(grid), art.offset);
        let site = Site { layer, cell_size: grid.cell_size, gridded };

        let slots = slot(Cell::new(self.map.palette.tiles.len() as u32, Flip::NONE));
        let (mut stamps, mut lifted) = (Stamps::default(), FxHashMap::default());
        for part in parts.iter().filter(|part| part.matters()) {
            for cell in part.flips.iter().map(|&flip| Cell::new(part.index as u32, flip)) {
                let made = self.stamps(cell, part, site, making)?;
                if made.iter().any(|stamp| self.terrain.stuff(stamp.kind) == Stuff::Thing) {
                    lifted.insert(slot(cell), self.lift(cell));
                }
                stamps.insert(slot(cell), made);
            }
        }
        self.terrain.press(&grid, offset, gridded, (&stamps, slots))?;
        if !lifted.is_empty() {
            grid.cells
                .iter_mut()
                .for_each(|cell| *cell = *lifted.get(&slot(*cell)).unwrap_or(cell));
        }
        self.map.layers[layer].art.content = Content::Grid(grid);
        Ok(())
    }

    fn stamps(
        &mut self,
        cell: Cell,
        part: &Part,
        site: Site,
        making: &mut Making,
    ) -> Result<Vec<Stamp>, Diagnostic> {
        let tile = self.map.palette.tiles[part.index].clone();
        let (drawn, frame) = frame(&tile, cell, site.cell_size);
        let shapes = tile
            .shapes
            .iter()
            .map(|(marks, shape)| (marks, shape.transformed(frame.showing(drawn, cell.flip()))));
        let shapes: Vec<_> =
            shapes.filter(|(_, shape)| shape.bounds().size() != DVec2::ZERO).collect();
        let Layer { marks, place, .. } = &self.map.layers[site.layer];
        let (role, place) = (&part.verdict.role, place.clone());
        making.budget.bytes.spend(tile.bytes() + marks.bytes(), &place)?;

        let (mut piece, stuff) = self.piece(role, &tile.marks, site.layer, &place, making);
        // A spike or a coin is no larger than it looks. A large tile is solid as far as it reaches.
        let painted = matches!(stuff, Stuff::Thing | Stuff::Deadly)
            .then(|| self.map.palette.painted(&tile, making.assets));
        let unshaped = match (painted.flatten(), tile.texel_size()) {
            (Some(painted), Some(size)) => {
                Shape::Box(painted).transformed(frame.showing(size, cell.flip())).bounds()
            }
            _ => frame.union(Area::at(DVec2::ZERO, site.cell_size)),
        };
        if stuff == Stuff::Thing {
            let area = shapes
                .iter()
                .map(|(_, shape)| shape.bounds())
                .reduce(Area::union)
                .unwrap_or(unshaped);
            let walks = making.judge.types.complete(role.block(), Spec::new()).has_tag("enemy");
            let sprite = Sprite { size: Some(frame.size()), ..Sprite::new(cell, frame.min) };
            piece.spec = self.wear(piece.spec, site.layer, &sprite, area, walks);
            let kind = self.terrain.kind(piece, stuff);
            return Ok(vec![self.terrain.stamp(kind, area, site.gridded)]);
        }

        let own_kind = self.terrain.kind(piece.unseen(), stuff);
        let mut stamps = Vec::new();
        for (marks, shape) in &shapes {
            let own = making
                .judge
                .own(Subject::Tile, marks, "")
                .filter(|_| part.verdict.basis != Basis::Override);
            let kind = match own.map(|verdict| verdict.role) {
                Some(role @ (Role::OneWay | Role::Deadly | Role::Ladder)) => {
                    making.report.remark(
                        &self.map.layers[site.layer],
                        part.count,
                        format!("with a shape taken for `{}`", role.name()),
                        "",
                    );
                    let (piece, stuff) = self.piece(&role, marks, site.layer, &place, making);
                    self.terrain.kind(piece.unseen(), stuff)
                }
                _ => own_kind,
            };
            for area in self.terrain.boxes_of(&tidy(shape, frame, self.map.unit), &place)? {
                stamps.push(self.terrain.stamp(kind, area, site.gridded));
            }
        }
        if shapes.is_empty() {
            stamps.push(self.terrain.stamp(own_kind, unshaped, site.gridded));
        }
        Ok(stamps)
    }

    /// A copy of a cell's tile that is left out while an entity wears the original.
    pub(super) fn lift(&mut self, cell: Cell) -> Cell {
        let mut tile = self.map.palette.tiles[cell.tile().unwrap_or(0)].clone();
        tile.art.lifted = true;
        Cell::new(self.map.palette.add(tile), cell.flip())
    }
}

#[derive(Clone, Copy)]
struct Site {
    layer: usize,
    cell_size: DVec2,
    gridded: bool,
}

/// Shapes drawn by hand miss their tile's edges by a hair, which would leave seams between tiles.
fn tidy(shape: &Shape, frame: Area, unit: f64) -> Shape {
    let reach = DVec2::splat(unit / STAIRS / 2.0);
    let snap =
        |point: DVec2, edge: DVec2| DVec2::select((point - edge).abs().cmplt(reach), edge, point);
    let snapped = |point: &DVec2| snap(snap(*point, frame.min), frame.max);
    match shape {
        Shape::Box(area) => Shape::Box(Area::between(snapped(&area.min), snapped(&area.max))),
        Shape::Polygon(points) => Shape::Polygon(points.iter().map(snapped).collect()),
        Shape::Line(points) => Shape::Line(points.iter().map(snapped).collect()),
    }
}
