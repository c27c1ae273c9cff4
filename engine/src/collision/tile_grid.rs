use std::collections::BTreeMap;
use std::hint::select_unpredictable;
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
    filled: Bits,
    /// The value that most filled cells have, and the filled cells that have another. Bits stay in
    /// the processor's cache where the cells of a large level do not.
    commonest: u16,
    unusual: Bits,
}

/// A bit for each cell, and a spare word so that one can be read from any byte.
#[derive(Debug, Default)]
struct Bits(Vec<u8>);

/// How many bits one read is sure to give.
const RUN: usize = 56;

impl Bits {
    fn new(cells: &[u16], is_set: impl Fn(u16) -> bool) -> Self {
        let byte = |cells: &[u16]| {
            cells.iter().rev().fold(0, |bits, &cell| bits << 1 | u8::from(is_set(cell)))
        };
        Self(cells.chunks(8).map(byte).chain([0; 8]).collect())
    }

    /// At least `RUN` bits, from that of cell `at` on.
    #[inline(always)]
    fn from(&self, at: usize) -> u64 {
        let word = self.0.get(at / 8..at / 8 + 8).and_then(|bytes| bytes.try_into().ok());
        word.map_or(0, u64::from_le_bytes) >> (at % 8)
    }
}

/// The lowest `count` bits.
#[inline(always)]
fn mask(count: usize) -> u64 {
    !(u64::MAX << count)
}

impl TileGrid {
    pub(crate) fn new(origin: Vector, columns: usize, cells: Vec<u16>) -> Self {
        let mut counts = BTreeMap::new();
        // A sample will do: the choice affects only speed.
        for &cell in cells.iter().step_by((cells.len() / 4096) | 1).filter(|&&cell| cell != 0) {
            *counts.entry(cell).or_insert(0) += 1;
        }
        let commonest =
            counts.into_iter().max_by_key(|&(_, count)| count).map_or(0, |(cell, _)| cell);
        let filled = Bits::new(&cells, |cell| cell != 0);
        let unusual = Bits::new(&cells, |cell| cell != 0 && cell != commonest);
        let rows = cells.len().checked_div(columns).unwrap_or(0);
        Self { origin, columns, rows, cells, filled, commonest, unusual }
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
        let (columns, rows) = self.cells_in(area);
        for row in rows {
            let mut column = columns.start;
            while column < columns.end {
                let mut bits = self.filled.from(row * self.columns + column)
                    & mask(RUN.min(columns.end - column));
                while bits != 0 {
                    let column = column + bits.trailing_zeros() as usize;
                    let corner = self.origin + Vector::new(column as i32, row as i32);
                    visit(self.cells[row * self.columns + column], Aabb::at(corner, (1, 1)));
                    bits &= bits - 1;
                }
                column += RUN;
            }
        }
    }

    /// A quick look around a small move that sweeps `path` and leaves a box at `end`. If no filled
    /// cell is in the path, gives the value of what the box then stands on, or zero. Gives `None`
    /// if something is, if it stands on two kinds of cell, or if it is too large to tell at once.
    #[inline(always)]
    pub(crate) fn glance(&self, path: &Aabb, end: &Aabb) -> Option<u16> {
        let ((columns, rows), feet) = (self.cells_in(path), self.cells_in(end).0);
        let (width, height) = (columns.end - columns.start, rows.end - rows.start);
        if (width > RUN) | (height > 3) {
            return None;
        }
        // With no branch on where the body is, which no processor could guess.
        let row =
            |above: usize| self.filled.from((rows.start + above) * self.columns + columns.start);
        let is_in_path = |above: usize| u64::from(above < height).wrapping_neg();
        let in_path = (row(0) & is_in_path(0) | row(1) & is_in_path(1) | row(2) & is_in_path(2))
            & mask(width);

        let level = (end.bottom - self.origin.y).0 as u64;
        let below = (level / UNIT as u64).wrapping_sub(1);
        let is_on_a_row = level.is_multiple_of(UNIT as u64) & (below < self.rows as u64);
        let first =
            select_unpredictable(is_on_a_row, below as usize, 0) * self.columns + feet.start;
        let underfoot = select_unpredictable(is_on_a_row, mask(feet.end - feet.start), 0);
        if in_path != 0 {
            None
        } else if self.unusual.from(first) & underfoot == 0 {
            Some(select_unpredictable(self.filled.from(first) & underfoot == 0, 0, self.commonest))
        } else {
            let mut ground =
                self.cells[first..][..feet.len()].iter().copied().filter(|&cell| cell != 0);
            ground.next().filter(|&one| ground.all(|other| other == one))
        }
    }

    /// The columns and the rows that overlap `area`.
    #[inline(always)]
    fn cells_in(&self, area: &Aabb) -> (Range<usize>, Range<usize>) {
        let Aabb { left, bottom, right, top } = area.moved(-self.origin);
        (cells_between(left, right, self.columns), cells_between(bottom, top, self.rows))
    }
}

/// Those of `count` cells that overlap the span from `low` to `high`.
#[inline]
fn cells_between(low: Fixed, high: Fixed, count: usize) -> Range<usize> {
    let cell = |steps: i64| (steps.max(0) as u64 / UNIT as u64).min(count as u64) as usize;
    cell(low.0)..cell(high.0 + UNIT - 1)
}
