//! The cells of a tile grid that play has changed.
//!
//! The grid itself never changes. Edits lie over it in square chunks, two bytes a cell, and only a
//! chunk with an edit exists. Clones share their chunks, so the first edit after a snapshot copies
//! one chunk and the list of chunks.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::TileGrid;
use crate::{Aabb, Vector};

/// The cells along each side of a chunk.
const SIDE: usize = 16;

/// By row and column: zero for a cell that is as in the grid, or else one more than its value.
type Chunk = [[u16; SIDE]; SIDE];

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
        let edit = edit.and_then(|(_, cells)| cells[column % SIDE].checked_sub(1));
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
        chunk[row % SIDE][column % SIDE] = value.map_or(0, |value| value + 1);
        if value.is_none() && *chunk == Chunk::default() {
            chunks.remove(at);
            self.0.take_if(|chunks| chunks.is_empty());
        }
    }

    /// Every edit as its column, its row and its value, chunk by chunk.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, usize, u16)> {
        self.chunks().iter().flat_map(|&((row, column), ref chunk)| {
            let corner = [column, row].map(|it| usize::from(it) * SIDE);
            chunk.as_flattened().iter().enumerate().filter_map(move |(at, cell)| {
                Some((corner[0] + at % SIDE, corner[1] + at / SIDE, cell.checked_sub(1)?))
            })
        })
    }

    /// Writes the edits among some `columns` of a row over `cells`, which begin at the first of those.
    pub(crate) fn patch(&self, row: usize, columns: Range<usize>, cells: &mut [u16]) {
        for (span, edits) in self.chunks_in(row, &columns) {
            for column in span.filter(|column| edits[column % SIDE] != 0) {
                cells[column - columns.start] = edits[column % SIDE] - 1;
            }
        }
    }

    /// Visits the value and the box of each filled cell that overlaps `area`, row by row from the
    /// bottom left.
    pub(crate) fn each_in(&self, grid: &TileGrid, area: &Aabb, visit: &mut dyn FnMut(u16, Aabb)) {
        let (columns, rows) = grid.cells_in(area);
        for row in rows {
            let cells = |span: Range<usize>| {
                let corner = grid.shape().0 + Vector::new(span.start as i32, row as i32);
                Aabb::at(corner, (span.len() as i32, 1))
            };
            let mut next = columns.start;
            for (span, edits) in self.chunks_in(row, &columns) {
                grid.each_in(&cells(next..span.start), false, &mut *visit);
                next = span.end;
                for column in span {
                    match edits[column % SIDE].checked_sub(1).unwrap_or(grid.get(column, row)) {
                        0 => {}
                        value => visit(value, cells(column..column + 1)),
                    }
                }
            }
            grid.each_in(&cells(next..columns.end), false, &mut *visit);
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

    /// For each chunk that lies among some `columns` of a row: those that it covers, and its row of edits.
    fn chunks_in(
        &self,
        row: usize,
        columns: &Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, &[u16; SIDE])> + use<'_> {
        let (Range { start, end }, first) = (columns.clone(), key_of(columns.start, row));
        let later = &self.chunks()[self.chunks().partition_point(|chunk| chunk.0 < first)..];
        later.iter().map_while(move |&(key, ref chunk)| {
            let left = usize::from(key.1) * SIDE;
            (key.0 == first.0 && left < end)
                .then(|| (left.max(start)..end.min(left + SIDE), &chunk[row % SIDE]))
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
