//! The cells of a tile grid that play has changed.
//!
//! The grid itself never changes. Edits lie over it in square chunks, two bytes a cell, and only a
//! chunk with an edit exists. Clones share their chunks, so the first edit after a snapshot copies
//! one chunk and the list of chunks.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{TileGrid, Window};
use crate::Aabb;

/// The cells along each side of a chunk.
const SIDE: usize = 16;

/// By row and column: zero for a cell that is as in the grid, or else one more than its value.
type Cells = [[u16; SIDE]; SIDE];

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Cells", into = "Cells")]
struct Chunk {
    /// By row: a bit for each cell that has an edit, and for each that an edit fills.
    edited: [u16; SIDE],
    filled: [u16; SIDE],
    cells: Cells,
}

impl Chunk {
    fn update_bits(&mut self, row: usize) {
        let above =
            |least| self.cells[row].iter().rfold(0, |bits, &it| bits << 1 | u16::from(it > least));
        (self.edited[row], self.filled[row]) = (above(0), above(1));
    }
}

impl From<Cells> for Chunk {
    fn from(cells: Cells) -> Self {
        let mut chunk = Self { cells, ..Self::default() };
        (0..SIDE).for_each(|row| chunk.update_bits(row));
        chunk
    }
}

impl From<Chunk> for Cells {
    fn from(chunk: Chunk) -> Self {
        chunk.cells
    }
}

/// A chunk's row and column, counted in chunks.
type Key = (u16, u16);

/// In order of their keys.
type Chunks = Vec<(Key, Arc<Chunk>)>;

/// `None` while there are no chunks.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct TileEdits(Option<Arc<Chunks>>);

impl TileEdits {
    /// The highest value that a cell can be given.
    pub(crate) const MAX_VALUE: u16 = u16::MAX - 1;

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The value of a cell now; zero outside the grid.
    #[inline]
    pub(crate) fn get(&self, grid: &TileGrid, column: usize, row: usize) -> u16 {
        let edit = self.chunks_in(row, &(column..column + 1)).next();
        let edit = edit.and_then(|(_, it)| it.cells[row % SIDE][column % SIDE].checked_sub(1));
        edit.unwrap_or_else(|| grid.get(column, row))
    }

    /// Sets a cell of the grid, or with `None` leaves it as the grid has it.
    pub(crate) fn set(&mut self, column: usize, row: usize, value: Option<u16>) {
        let (chunks, key) = (Arc::make_mut(self.0.get_or_insert_default()), key_of(column, row));
        let at = chunks.binary_search_by_key(&key, |chunk| chunk.0).unwrap_or_else(|at| {
            chunks.insert(at, (key, Arc::default()));
            at
        });
        let chunk = Arc::make_mut(&mut chunks[at].1);
        chunk.cells[row % SIDE][column % SIDE] = value.map_or(0, |value| value + 1);
        chunk.update_bits(row % SIDE);
        if chunk.edited == [0; SIDE] {
            chunks.remove(at);
            self.0.take_if(|chunks| chunks.is_empty());
        }
    }

    /// Every edit as its column, its row and its value, chunk by chunk.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, usize, u16)> {
        self.chunks().iter().flat_map(|&((row, column), ref chunk)| {
            let corner = [column, row].map(|it| usize::from(it) * SIDE);
            chunk.cells.as_flattened().iter().enumerate().filter_map(move |(at, cell)| {
                Some((corner[0] + at % SIDE, corner[1] + at / SIDE, cell.checked_sub(1)?))
            })
        })
    }

    /// Writes the edits among some `columns` of a row over `cells`, which begin at the first of those.
    pub(crate) fn patch(&self, row: usize, columns: Range<usize>, cells: &mut [u16]) {
        let first = columns.start;
        self.each_edit(row, &columns, |column, value| cells[column - first] = value);
    }

    /// Writes the edits over a window of the grid's bits. Every cell that an edit fills is set.
    #[inline(never)]
    pub(crate) fn patch_window(&self, window: &mut Window) {
        let mut rows = window.rows.clone();
        while !rows.is_empty() {
            let band = rows.start..rows.end.min((rows.start / SIDE + 1) * SIDE);
            for (span, chunk) in self.chunks_in(band.start, &window.columns) {
                for row in band.clone() {
                    let bits =
                        |all: &[u16; SIDE]| u64::from(all[row % SIDE] >> (span.start % SIDE));
                    window.replace(span.start, row, bits(&chunk.edited), bits(&chunk.filled));
                }
            }
            rows.start = band.end;
        }
    }

    /// Visits the column and the value of each edit among some `columns` of a row, from left to right.
    #[inline]
    fn each_edit(&self, row: usize, columns: &Range<usize>, mut visit: impl FnMut(usize, u16)) {
        for (span, chunk) in self.chunks_in(row, columns) {
            let mut bits = u32::from(chunk.edited[row % SIDE]) >> (span.start % SIDE);
            bits &= (1 << span.len()) - 1;
            while bits != 0 {
                let column = span.start + bits.trailing_zeros() as usize;
                visit(column, chunk.cells[row % SIDE][column % SIDE] - 1);
                bits &= bits - 1;
            }
        }
    }

    /// As [`TileGrid::each_in`], with the edits, row by row from the bottom left. Those come whether
    /// they are blockers or not.
    pub(crate) fn each_in(
        &self,
        grid: &TileGrid,
        area: &Aabb,
        [only_blockers, merged]: [bool; 2],
        visit: &mut dyn FnMut(u16, Aabb),
    ) {
        let (columns, rows) = grid.cells_in(area);
        for row in rows {
            let mut next = columns.start;
            self.each_edit(row, &columns, |column, value| {
                grid.each_in_row(next..column, row, only_blockers, merged, &mut *visit);
                next = column + 1;
                if value != 0 {
                    visit(value, grid.bits(false).bounds_of(column..next, row));
                }
            });
            grid.each_in_row(next..columns.end, row, only_blockers, merged, &mut *visit);
        }
    }

    /// Whether decoded edits are in order and inside the grid, with values below `kinds`.
    pub(crate) fn fit(&self, grid: &TileGrid, kinds: usize) -> bool {
        let (_, columns, rows) = grid.shape();
        self.chunks().is_sorted_by(|one, next| one.0 < next.0)
            && self.iter().all(|it| it.0 < columns && it.1 < rows && usize::from(it.2) < kinds)
    }

    fn chunks(&self) -> &[(Key, Arc<Chunk>)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Each chunk that lies among some `columns` of a row, with those that it covers.
    fn chunks_in(
        &self,
        row: usize,
        columns: &Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, &Chunk)> + use<'_> {
        let (Range { start, end }, first) = (columns.clone(), key_of(columns.start, row));
        let later = &self.chunks()[self.chunks().partition_point(|chunk| chunk.0 < first)..];
        later.iter().map_while(move |&(key, ref chunk)| {
            let left = usize::from(key.1) * SIDE;
            (key.0 == first.0 && left < end)
                .then(|| (left.max(start)..end.min(left + SIDE), &**chunk))
        })
    }
}

/// A grid lies within the world, so only a cell outside it can have the highest key.
fn key_of(column: usize, row: usize) -> Key {
    let [row, column] = [row, column].map(|it| u16::try_from(it / SIDE).unwrap_or(u16::MAX));
    (row, column)
}

impl Clone for TileEdits {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// Shared edits are left alone when they are the same: threads would fight over their count.
    fn clone_from(&mut self, source: &Self) {
        if self.0.as_ref().map(Arc::as_ptr) != source.0.as_ref().map(Arc::as_ptr) {
            *self = source.clone();
        }
    }
}
