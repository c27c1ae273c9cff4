//! A grid of unit cells with a bit for each, so that a row of them is tested at a time.

use std::ops::Range;

use crate::{Aabb, Fixed, Vector};

const UNIT: i64 = Fixed::STEPS_PER_UNIT;
/// A strip begins at every so many columns, and holds twice as many.
const STRIP: usize = 32;
/// How many rows a [`Window`] has, and how many columns free space reaches on each side of a path.
const WINDOW_ROWS: usize = 12;
const MARGIN: usize = 12;

#[derive(Clone, Debug, Default)]
pub(crate) struct BitGrid {
    origin: Vector,
    columns: usize,
    rows: usize,
    /// Strip by strip, a word for each row from the bottom, and then empty ones for a window to end on.
    /// Strips overlap, so all that is around a path lies together in one.
    words: Vec<u64>,
}

/// A copy of the bits around a path. Those past its columns mean nothing.
pub(crate) struct Window {
    pub(crate) columns: Range<usize>,
    pub(crate) rows: Range<usize>,
    bits: [u64; WINDOW_ROWS],
}

impl Window {
    /// Replaces the bits of `mask` in a row. The lowest is that of `column`, which is one of the window's.
    #[inline]
    pub(crate) fn replace(&mut self, column: usize, row: usize, mask: u64, bits: u64) {
        let (old, at) = (&mut self.bits[row - self.rows.start], column - self.columns.start);
        *old = *old & !(mask << at) | bits << at;
    }
}

/// The lowest `count` bits.
#[inline(always)]
fn mask(count: usize) -> u64 {
    !(u64::MAX << count)
}

impl BitGrid {
    /// `cells` lie row by row from the bottom.
    pub(crate) fn new<T: Copy>(
        origin: Vector,
        columns: usize,
        cells: &[T],
        is_set: impl Fn(T) -> bool,
    ) -> Self {
        let word = |cells: &[T]| {
            cells.iter().take(2 * STRIP).rfold(0, |bits, &cell| bits << 1 | u64::from(is_set(cell)))
        };
        let rows = cells.len().checked_div(columns).unwrap_or(0);
        let words = (0..=columns).step_by(STRIP).flat_map(|first| {
            let strip = cells.chunks(columns.max(1)).map(move |row| word(&row[first..]));
            strip.chain([0; WINDOW_ROWS])
        });
        Self { origin, columns, rows, words: words.collect() }
    }

    /// The bottom-left corner, and the numbers of columns and rows.
    #[inline]
    pub(crate) fn shape(&self) -> (Vector, usize, usize) {
        (self.origin, self.columns, self.rows)
    }

    /// The columns and the rows that overlap `area`.
    #[inline(always)]
    pub(crate) fn cells_in(&self, area: &Aabb) -> (Range<usize>, Range<usize>) {
        let Aabb { left, bottom, right, top } = area.moved(-self.origin);
        (cells_between(left, right, self.columns), cells_between(bottom, top, self.rows))
    }

    /// The box of some cells of a row.
    #[inline(always)]
    pub(crate) fn bounds_of(&self, columns: Range<usize>, row: usize) -> Aabb {
        let corner = self.origin + Vector::new(columns.start as i32, row as i32);
        Aabb::at(corner, (columns.len() as i32, 1))
    }

    /// The words of the strip that begins at or before a column, from a row on.
    #[inline(always)]
    fn strip(&self, column: usize, row: usize) -> &[u64] {
        &self.words[column / STRIP * (self.rows + WINDOW_ROWS) + row..]
    }

    /// Visits the set cells among some `columns` of a row: one at a time, or if `merged` a run at a time.
    #[inline(always)]
    pub(crate) fn each_in_row(
        &self,
        columns: Range<usize>,
        row: usize,
        merged: bool,
        mut visit: impl FnMut(Range<usize>),
    ) {
        let mut column = columns.start;
        while column < columns.end {
            let mut bits = self.strip(column, row)[0] >> (column % STRIP)
                & mask(STRIP.min(columns.end - column));
            while bits != 0 {
                let first = bits.trailing_zeros() as usize;
                let length = if merged { (bits >> first).trailing_ones() as usize } else { 1 };
                visit(column + first..column + first + length);
                bits &= !mask(first + length);
            }
            column += STRIP;
        }
    }

    /// A large part of `range` that holds `path` and no set cell. It is made as wide as it can be, and
    /// then as high. `edit` may first change the cells around the path.
    ///
    /// `None` if there is one in the path, or the path is too large to tell at once.
    #[inline]
    pub(crate) fn free_space(
        &self,
        path: &Aabb,
        range: Aabb,
        edit: impl FnOnce(&mut Window),
    ) -> Option<Aabb> {
        if self.rows == 0 {
            return Some(range);
        }
        let (path_columns, path_rows) = self.cells_in(path);
        let mut window = self.window(&path_columns, &path_rows)?;
        edit(&mut window);
        // Each loop goes through the whole window, so that no branch depends on where the cells are.
        let Window { columns, rows, bits } = window;
        let (below, above) = (path_rows.start - rows.start, path_rows.end - rows.start);
        let (before, after) =
            (path_columns.start - columns.start, path_columns.end - columns.start);
        let is_level = mask(above) & !mask(below);
        let in_path = |row: usize| bits[row] & (is_level >> row & 1).wrapping_neg();
        let walls = (0..WINDOW_ROWS).fold(0, |walls, row| walls | in_path(row));
        if walls & mask(after) & !mask(before) != 0 {
            return None;
        }
        let (left, right) = gap_around(walls, before..after, columns.len());
        let left = left.max(before.saturating_sub(MARGIN));
        let span = mask(right) & !mask(left);
        let barred =
            (0..WINDOW_ROWS).fold(0, |all, row| all | u64::from(bits[row] & span != 0) << row);
        let (bottom, top) = gap_around(barred, below..above, WINDOW_ROWS);

        // Beyond the grid's own edges all is free.
        let Vector { x, y } = self.origin;
        let low = |origin: Fixed, cell: usize, limit: Fixed| {
            if cell == 0 { limit } else { limit.max(origin + cell as i32) }
        };
        let high = |origin: Fixed, cell: usize, cells: usize, limit: Fixed| {
            if cell >= cells { limit } else { limit.min(origin + cell as i32) }
        };
        Some(Aabb {
            left: low(x, columns.start + left, range.left),
            bottom: low(y, rows.start + bottom, range.bottom),
            right: high(x, columns.start + right, self.columns, range.right),
            top: high(y, rows.start + top, self.rows, range.top),
        })
    }

    #[inline(always)]
    fn window(&self, columns: &Range<usize>, rows: &Range<usize>) -> Option<Window> {
        let bottom = rows.start.saturating_sub(WINDOW_ROWS.checked_sub(rows.len())? / 2);
        let left = columns.start.saturating_sub(MARGIN) / STRIP * STRIP;
        let right = (columns.end + MARGIN).min(self.columns).min(left + 2 * STRIP - 1);
        let bits = *self.strip(left, bottom).first_chunk()?;
        (columns.end <= right).then_some(Window {
            columns: left..right,
            rows: bottom..bottom + WINDOW_ROWS,
            bits,
        })
    }
}

/// Where the zeros that lie around the bits of `kept` begin and end, among the lowest `count` bits.
#[inline(always)]
fn gap_around(bits: u64, kept: Range<usize>, count: usize) -> (usize, usize) {
    let start = u64::BITS - (bits & mask(kept.start)).leading_zeros();
    (start as usize, (bits & !mask(kept.end) | 1 << count).trailing_zeros() as usize)
}

/// Those of `count` cells that overlap the span from `low` to `high`.
#[inline]
fn cells_between(low: Fixed, high: Fixed, count: usize) -> Range<usize> {
    let cell = |steps: i64| (steps.max(0) as u64 / UNIT as u64).min(count as u64) as usize;
    cell(low.0)..cell(high.0 + UNIT - 1)
}
