//! A layer's tiles, which may overlap, lie off the grid or be translucent, as a stack of grids.
//!
//! Only the tiles of a grid can play a part in the game. Each tile goes into the cell that holds
//! its centre, in the lowest grid of its own opacity where it is drawn after every earlier tile
//! that it overlaps. A grid is drawn row by row, so the picture is the one that LDtk draws.

use gamma_look::art::Cell;
use glam::{DVec2, UVec2};

use crate::shape::Rect;

/// Overlaps are looked for within so many cells of a tile's own.
const REACH: u32 = 4;
/// The grids of one layer hold about so many cells at most, but may always be eight deep.
const CELLS: usize = 4_000_000;

pub(super) struct Stack {
    /// From back to front, each with its opacity.
    pub grids: Vec<(u8, Vec<Cell>)>,
    size: UVec2,
    cell_size: f64,
    /// For each cell, how many cells of the whole stack are drawn up to the last tile over it.
    drawn: Vec<u32>,
}

impl Stack {
    /// `size` is in cells, and within the limit on those.
    pub(super) fn new(size: UVec2, cell_size: f64) -> Self {
        Self { grids: Vec::new(), size, cell_size, drawn: vec![0; size.element_product() as usize] }
    }

    /// The column and row for a tile that covers `area`, unless that is outside the layer.
    pub(super) fn cell_of(&self, area: Rect) -> Option<UVec2> {
        area.overlap(Rect::at(DVec2::ZERO, self.size.as_dvec2() * self.cell_size))?;
        Some((area.center() / self.cell_size).as_uvec2().min(self.size - 1))
    }

    /// Finds the grid for the next tile, and its index there. The grid may be one beyond the last.
    /// `None` if the stack would grow too deep.
    pub(super) fn room_for(&mut self, area: Rect, at: UVec2, alpha: u8) -> Option<(usize, usize)> {
        let first = (area.min / self.cell_size)
            .as_uvec2()
            .clamp(at.saturating_sub(UVec2::splat(REACH)), at);
        let last = ((area.max - 0.01) / self.cell_size)
            .as_uvec2()
            .clamp(at, (at + REACH).min(self.size - 1));
        let (count, columns) = (self.drawn.len(), self.size.x as usize);
        let index_of = |x: u32, y: u32| y as usize * columns + x as usize;
        let rows = (first.y..last.y + 1).map(|y| index_of(first.x, y)..index_of(last.x, y) + 1);

        let index = index_of(at.x, at.y);
        let drawn =
            rows.clone().flat_map(|row| &self.drawn[row]).max().map_or(0, |&it| it as usize);
        let lowest = drawn.saturating_sub(index).div_ceil(count);
        let suits = |depth: &usize| self.grids.get(*depth).is_none_or(|grid| grid.0 == alpha);
        let deepest = (CELLS / count).clamp(8, 64);
        let depth = (lowest..deepest).find(suits);
        let drawn = depth.unwrap_or(deepest) * count + index + 1;
        rows.for_each(|row| self.drawn[row].fill(drawn as u32));
        Some((depth?, index))
    }
}
