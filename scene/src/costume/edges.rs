use glam::{DVec2, UVec2};

use super::Costume;
use crate::canvas::Canvas;
use crate::math::noise;
use crate::picture::Picture;
use crate::region::Region;
use gamma_look::Edges;

/// The share of a slab's middle tiles that are variants.
const VARIED: f64 = 0.3;

/// [`Edges`] with their pictures found.
#[derive(Clone, Debug)]
pub(crate) struct Edging {
    inner_corners: Option<Picture>,
    variants: Vec<Picture>,
    /// The costumes that it meets without an edge, itself among them.
    pub joins: Vec<usize>,
}

impl Edging {
    pub(super) fn new(edges: &Edges, frame: impl Fn(u32) -> Picture) -> Self {
        Self {
            inner_corners: edges.inner_corners.map(&frame),
            variants: edges.variants.iter().copied().map(frame).collect(),
            joins: Vec::new(),
        }
    }
}

impl Costume {
    /// Draws a box of any size as one slab, as if it were made of tiles.
    pub(super) fn draw_slab(canvas: &mut Canvas, picture: Picture, area: Region) {
        let frame = picture.texels();
        // Along an axis with no room for two tiles, it is the ledge or the pillar.
        let roomy = area.size().cmpgt(canvas.unit * 1.99);
        let corner = UVec2::select(roomy, UVec2::ZERO, 3 * frame);
        let block = picture.beside(corner, UVec2::select(roomy, 3 * frame, frame));
        let border = UVec2::select(roomy, frame, frame / 4);
        canvas.nine_slice(block, area, canvas.unit / frame.as_dvec2(), border);
    }

    /// Draws one cell of a grid. `neighbour(column, row)` gives the costume of another cell, or
    /// `None` beyond the grid, where the ground is taken to go on.
    pub(crate) fn draw_cell(
        &self,
        canvas: &mut Canvas,
        picture: Picture,
        area: Region,
        [column, row]: [i64; 2],
        mut neighbour: impl FnMut(i64, i64) -> Option<usize>,
    ) {
        let Some(edging) = &self.edging else { return self.draw(canvas, picture, area, false) };
        let mut joins =
            |x, y| neighbour(column + x, row + y).is_none_or(|other| edging.joins.contains(&other));
        let place = UVec2::new(slot(joins(-1, 0), joins(1, 0)), slot(joins(0, -1), joins(0, 1)));
        let mut shown = picture.beside(place * picture.texels(), picture.texels());
        if place == UVec2::ONE && !edging.variants.is_empty() {
            let pick = noise(column as u64, row as u64) / VARIED * edging.variants.len() as f64;
            shown = edging
                .variants
                .get(pick as usize)
                .map_or(shown, |variant| variant.tinted(picture.tint));
        }
        self.draw_fitted(canvas, shown, area, false);

        let Some(corners) = edging.inner_corners else { return };
        for quarter in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            let [x, y] = quarter.to_array().map(|n| 2 * i64::from(n) - 1);
            if joins(x, 0) && joins(0, y) && !joins(x, y) {
                let (texels, size) = (corners.texels() / 2, area.size() / 2.0);
                let piece = corners.part(quarter * texels, texels).tinted(picture.tint);
                canvas.put(piece, Region::at(area.min + size * DVec2::from(quarter), size));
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
