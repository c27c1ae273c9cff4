use glam::{DVec2, UVec2};

use super::Sprite;
use crate::canvas::Canvas;
use crate::graphic::Graphic;
use crate::math::noise;
use crate::rect::Rect;

/// The share of a slab's middle tiles that are variants.
const VARIED: f64 = 0.3;

/// [`Edges`](gamma_look::Edges) with their graphics found.
#[derive(Clone, Debug)]
pub(crate) struct AutoTile {
    pub inner_corners: Option<Graphic>,
    pub variants: Vec<Graphic>,
    /// The sprites that it meets without an edge, itself among them.
    pub joins: Vec<usize>,
}

impl Sprite {
    /// Draws a box of any size as one slab, as if it were made of tiles.
    pub(super) fn draw_slab(canvas: &mut Canvas, graphic: Graphic, area: Rect) {
        let frame = graphic.texels();
        // Along an axis with no room for two tiles, it is the ledge or the pillar.
        let roomy = area.size().cmpgt(canvas.unit * 1.99);
        let corner = UVec2::select(roomy, UVec2::ZERO, 3 * frame);
        let block = graphic.beside(corner, UVec2::select(roomy, 3 * frame, frame));
        let border = UVec2::select(roomy, frame, frame / 4);
        canvas.nine_slice(block, area, canvas.unit / frame.as_dvec2(), border);
    }

    /// Draws one cell of a grid. `neighbour(column, row)` gives the sprite of another cell, or
    /// `None` beyond the grid, where the ground is taken to go on.
    pub(crate) fn draw_cell(
        &self,
        canvas: &mut Canvas,
        graphic: Graphic,
        area: Rect,
        [column, row]: [i64; 2],
        mut neighbour: impl FnMut(i64, i64) -> Option<usize>,
    ) {
        let Some(auto_tile) = &self.auto_tile else {
            return self.draw(canvas, graphic, area, false);
        };
        let mut joins = |x, y| {
            neighbour(column + x, row + y).is_none_or(|other| auto_tile.joins.contains(&other))
        };
        let place = UVec2::new(slot(joins(-1, 0), joins(1, 0)), slot(joins(0, -1), joins(0, 1)));
        let mut shown = graphic.beside(place * graphic.texels(), graphic.texels());
        if place == UVec2::ONE && !auto_tile.variants.is_empty() {
            let pick = noise(column as u64, row as u64) / VARIED * auto_tile.variants.len() as f64;
            shown.source = auto_tile.variants.get(pick as usize).unwrap_or(&shown).source;
        }
        self.draw_fitted(canvas, shown, area, false);

        let Some(corners) = auto_tile.inner_corners else { return };
        for quarter in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            let [x, y] = quarter.to_array().map(|n| 2 * i64::from(n) - 1);
            if joins(x, 0) && joins(0, y) && !joins(x, y) {
                let (texels, size) = (corners.texels() / 2, area.size() / 2.0);
                let piece =
                    Graphic { tint: graphic.tint, ..corners.part(quarter * texels, texels) };
                canvas.put(piece, Rect::at(area.min + size * DVec2::from(quarter), size));
            }
        }
    }
}

/// The column or row of the 4 by 4 block, given which of the two neighbours on that axis join.
fn slot(before: bool, after: bool) -> u32 {
    match (before, after) {
        (false, true) => 0,
        (true, true) => 1,
        (true, false) => 2,
        (false, false) => 3,
    }
}
