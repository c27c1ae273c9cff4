//! The broad phase for terrain: a grid of unit cells, which never changes.

use std::ops::Range;

use super::BitGrid;
use crate::{Aabb, Vector};

#[derive(Clone, Debug, Default)]
pub(crate) struct TileGrid {
    /// Row by row from the bottom; zero is empty.
    cells: Vec<u16>,
    filled: BitGrid,
    /// The filled cells that are blockers, and not just scenery.
    blockers: BitGrid,
    /// By row: the value of all its blocker cells, or zero if they differ. It saves reading a cell,
    /// which in a large map nearly always misses the cache.
    uniform: Vec<u16>,
}

impl TileGrid {
    /// `is_blocker` is indexed by the value of a cell.
    pub(crate) fn new(
        origin: Vector,
        columns: usize,
        cells: Vec<u16>,
        is_blocker: &[bool],
    ) -> Self {
        let filled = BitGrid::new(origin, columns, &cells, |cell| cell != 0);
        let blockers = if is_blocker[1..].contains(&false) {
            BitGrid::new(origin, columns, &cells, |cell| is_blocker[usize::from(cell)])
        } else {
            filled.clone()
        };
        let uniform = cells.chunks(columns.max(1)).map(|row| {
            let mut values = row.iter().filter(|&&cell| is_blocker[usize::from(cell)]);
            values.next().copied().filter(|first| values.all(|cell| cell == first)).unwrap_or(0)
        });
        Self { uniform: uniform.collect(), cells, filled, blockers }
    }

    /// The bottom-left corner, and the numbers of columns and rows.
    #[inline]
    pub(crate) fn shape(&self) -> (Vector, usize, usize) {
        self.filled.shape()
    }

    /// The value of a cell; zero outside the grid.
    #[inline]
    pub(crate) fn get(&self, column: usize, row: usize) -> u16 {
        self.row(row).get(column).copied().unwrap_or(0)
    }

    /// The values of a row's cells; none outside the grid.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[u16] {
        let (_, columns, rows) = self.shape();
        if row < rows { &self.cells[row * columns..][..columns] } else { &[] }
    }

    /// Visits the value and the box of each filled cell that overlaps `area`, or only of each blocker.
    /// With `merged`, a run of cells in a row that have the same value may come as one box.
    #[inline]
    pub(crate) fn each_in(
        &self,
        area: &Aabb,
        only_blockers: bool,
        merged: bool,
        mut visit: impl FnMut(u16, Aabb),
    ) {
        if !self.cells.is_empty() {
            let (columns, rows) = self.cells_in(area);
            rows.for_each(|row| {
                self.each_in_row(columns.clone(), row, only_blockers, merged, &mut visit)
            });
        }
    }

    /// As [`each_in`](Self::each_in), for some `columns` of one row.
    #[inline(always)]
    pub(super) fn each_in_row(
        &self,
        columns: Range<usize>,
        row: usize,
        only_blockers: bool,
        merged: bool,
        visit: &mut (impl FnMut(u16, Aabb) + ?Sized),
    ) {
        let bits = self.bits(only_blockers);
        let uniform = Some(self.uniform[row]).filter(|&it| only_blockers && it != 0);
        bits.each_in_row(columns, row, merged && uniform.is_some(), |run| {
            visit(uniform.unwrap_or_else(|| self.get(run.start, row)), bits.bounds_of(run, row));
        });
    }

    /// A bit for each filled cell, or only for each blocker.
    #[inline(always)]
    pub(crate) fn bits(&self, only_blockers: bool) -> &BitGrid {
        if only_blockers { &self.blockers } else { &self.filled }
    }

    /// The columns and the rows that overlap `area`.
    #[inline(always)]
    pub(crate) fn cells_in(&self, area: &Aabb) -> (Range<usize>, Range<usize>) {
        self.filled.cells_in(area)
    }
}
