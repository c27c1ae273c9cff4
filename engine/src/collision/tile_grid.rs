use std::ops::Range;

use crate::{Aabb, Fixed, Vector};

const UNIT: i64 = Fixed::STEPS_PER_UNIT;

/// Unit cells of terrain, with a bit for each that is not empty so that 64 are skipped at a time.
#[derive(Debug, Default)]
pub(crate) struct TileGrid {
    origin: Vector,
    columns: usize,
    rows: usize,
    /// Row by row from the bottom; zero is empty.
    cells: Vec<u16>,
    /// A bit for each cell, in the same order.
    filled: Vec<u64>,
}

impl TileGrid {
    pub(crate) fn new(origin: Vector, columns: usize, cells: Vec<u16>) -> Self {
        let word = |cells: &[u16]| {
            cells.iter().rev().fold(0, |bits, &cell| bits << 1 | u64::from(cell != 0))
        };
        let filled = cells.chunks(64).map(word).collect();
        Self { origin, columns, rows: cells.len().checked_div(columns).unwrap_or(0), cells, filled }
    }

    /// The bottom-left corner, and the numbers of columns and rows.
    pub(crate) fn shape(&self) -> (Vector, usize, usize) {
        (self.origin, self.columns, self.rows)
    }

    /// The value of a cell; zero outside the grid.
    #[inline]
    pub(crate) fn get(&self, column: usize, row: usize) -> u16 {
        if column < self.columns && row < self.rows {
            self.cells[row * self.columns + column]
        } else {
            0
        }
    }

    /// Visits the value and the box of each filled cell that overlaps `area`.
    #[inline]
    pub(crate) fn each_in(&self, area: &Aabb, mut visit: impl FnMut(u16, Aabb)) {
        let columns =
            cells_between(area.left - self.origin.x, area.right - self.origin.x, self.columns);
        for row in cells_between(area.bottom - self.origin.y, area.top - self.origin.y, self.rows) {
            let row_start = row * self.columns;
            let (mut at, end) = (row_start + columns.start, row_start + columns.end);
            while at < end {
                let count = (64 - at % 64).min(end - at);
                let mut bits = self.filled[at / 64] >> (at % 64) & u64::MAX >> (64 - count);
                while bits != 0 {
                    let cell = at + bits.trailing_zeros() as usize;
                    let corner = Vector::new(
                        Fixed((cell - row_start) as i64 * UNIT),
                        Fixed(row as i64 * UNIT),
                    );
                    visit(self.cells[cell], Aabb::at(self.origin + corner, (1, 1)));
                    bits &= bits - 1;
                }
                at += count;
            }
        }
    }
}

/// Those of `count` cells that overlap the span from `low` to `high`.
#[inline]
fn cells_between(low: Fixed, high: Fixed, count: usize) -> Range<usize> {
    let cell = |steps: i64| (steps.max(0) as u64 / UNIT as u64).min(count as u64) as usize;
    cell(low.0)..cell(high.0 + UNIT - 1)
}
