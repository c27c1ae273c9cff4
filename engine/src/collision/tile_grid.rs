//! The broad phase for terrain: a grid of unit cells, which never changes.

use std::ops::Range;

use crate::{Aabb, Fixed, Vector};

const UNIT: i64 = Fixed::STEPS_PER_UNIT;

/// Unit cells of terrain, with a bit for each that is not empty so that 64 are skipped at a time.
#[derive(Clone, Debug, Default)]
pub(crate) struct TileGrid {
    origin: Vector,
    columns: usize,
    rows: usize,
    /// Row by row from the bottom; zero is empty.
    cells: Vec<u16>,
    filled: Bits,
    /// The filled cells that are blockers, and not just scenery.
    blockers: Bits,
    /// By row: the value of all its blocker cells, or zero if they differ. It saves reading a cell,
    /// which in a large map nearly always misses the cache.
    uniform: Vec<u16>,
}

/// A bit for each cell, and eight spare bytes so that a whole word can be read from any cell's byte.
#[derive(Clone, Debug, Default)]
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
    /// `is_blocker` is indexed by the value of a cell.
    pub(crate) fn new(
        origin: Vector,
        columns: usize,
        cells: Vec<u16>,
        is_blocker: &[bool],
    ) -> Self {
        let filled = Bits::new(&cells, |cell| cell != 0);
        let blockers = if is_blocker[1..].contains(&false) {
            Bits::new(&cells, |cell| is_blocker[usize::from(cell)])
        } else {
            filled.clone()
        };
        let rows = cells.len().checked_div(columns).unwrap_or(0);
        let uniform = cells.chunks(columns.max(1)).map(|row| {
            let mut values = row.iter().filter(|&&cell| is_blocker[usize::from(cell)]);
            values.next().copied().filter(|first| values.all(|cell| cell == first)).unwrap_or(0)
        });
        Self { origin, columns, rows, uniform: uniform.collect(), cells, filled, blockers }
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

    /// The values of a row's cells; none outside the grid.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[u16] {
        if row < self.rows { &self.cells[row * self.columns..][..self.columns] } else { &[] }
    }

    /// Visits the value and the box of each filled cell that overlaps `area`, or only of each blocker.
    #[inline]
    pub(crate) fn each_in(&self, area: &Aabb, only_blockers: bool, visit: impl FnMut(u16, Aabb)) {
        self.each_run_in(area, only_blockers, false, visit);
    }

    /// As [`each_in`](Self::each_in), but with `merged`, a run of cells in a row that have the same
    /// value may come as one box.
    #[inline]
    pub(crate) fn each_run_in(
        &self,
        area: &Aabb,
        only_blockers: bool,
        merged: bool,
        mut visit: impl FnMut(u16, Aabb),
    ) {
        let wanted = self.bits(only_blockers);
        let (columns, rows) = self.cells_in(area);
        for row in rows {
            let uniform = if only_blockers { self.uniform[row] } else { 0 };
            let mut column = columns.start;
            while column < columns.end {
                let mut bits =
                    wanted.from(row * self.columns + column) & mask(RUN.min(columns.end - column));
                while bits != 0 {
                    let first = bits.trailing_zeros() as usize;
                    let column = column + first;
                    let (value, length) = match uniform {
                        0 => (self.cells[row * self.columns + column], 1),
                        _ if merged => (uniform, (bits >> first).trailing_ones() as usize),
                        _ => (uniform, 1),
                    };
                    let corner = self.origin + Vector::new(column as i32, row as i32);
                    visit(value, Aabb::at(corner, (length as i32, 1)));
                    bits &= !mask(first + length);
                }
                column += RUN;
            }
        }
    }

    /// A large part of `range` that holds `path` and no filled cell, or no blocker. It is made as wide as
    /// it can be, and then as high.
    ///
    /// `None` if there is one in the path, or `range` is too wide to tell at once.
    pub(crate) fn free_space(
        &self,
        path: &Aabb,
        mut range: Aabb,
        only_blockers: bool,
    ) -> Option<Aabb> {
        let ((columns, rows), (path_columns, path_rows)) =
            (self.cells_in(&range), self.cells_in(path));
        if columns.len() > RUN || !range.contains(path) {
            return None;
        }
        let filled = |row: usize| self.bits(only_blockers).from(row * self.columns + columns.start);
        let walls =
            path_rows.clone().fold(0, |walls, row| walls | filled(row)) & mask(columns.len());
        let (before, after) =
            (path_columns.start - columns.start, path_columns.end - columns.start);
        if walls & mask(after) & !mask(before) != 0 {
            return None;
        }
        let left = (u64::BITS - (walls & mask(before)).leading_zeros()) as usize;
        let right = ((walls & !mask(after)).trailing_zeros() as usize).min(columns.len());
        let is_barred = |row: &usize| filled(*row) & mask(right) & !mask(left) != 0;
        let edge = |origin: Fixed, cell: usize| origin + cell as i32;
        if left > 0 {
            range.left = edge(self.origin.x, columns.start + left);
        }
        if right < columns.len() {
            range.right = edge(self.origin.x, columns.start + right);
        }
        if let Some(floor) = (rows.start..path_rows.start).rfind(is_barred) {
            range.bottom = edge(self.origin.y, floor + 1);
        }
        if let Some(ceiling) = (path_rows.end..rows.end).find(is_barred) {
            range.top = edge(self.origin.y, ceiling);
        }
        Some(range)
    }

    #[inline(always)]
    fn bits(&self, only_blockers: bool) -> &Bits {
        if only_blockers { &self.blockers } else { &self.filled }
    }

    /// The columns and the rows that overlap `area`.
    #[inline(always)]
    pub(crate) fn cells_in(&self, area: &Aabb) -> (Range<usize>, Range<usize>) {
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
