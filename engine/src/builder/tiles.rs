use std::num::NonZeroU16;

use crate::{Spec, Vector};

/// A grid of unit cells, each empty or standing for a spec.
///
/// Cells that no rule can change are terrain, and cost two bytes each. Any other (a coin, an enemy,
/// a crumbling block) becomes an entity. A spec with a size sits on the floor of its cell, in the
/// middle; a collectable floats at the centre, and a one-way platform hangs from the top. A spec's
/// own position counts from the cell's bottom-left corner.
#[derive(Clone, Debug)]
pub struct Tiles {
    pub(super) origin: Vector,
    pub(super) columns: usize,
    /// Row by row from the bottom: zero for empty, or one more than an index into `legend`.
    pub(super) cells: Vec<u16>,
    pub(super) legend: Vec<Spec>,
}

/// An entry in the legend of some [`Tiles`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile(NonZeroU16);

impl Tiles {
    /// The most cells that a grid may have.
    pub const MAX_CELLS: usize = 64_000_000;

    /// An empty grid whose bottom-left corner is at `origin`; `None` if it would be over the limit.
    pub fn new(origin: impl Into<Vector>, columns: usize, rows: usize) -> Option<Self> {
        let count = columns.checked_mul(rows).filter(|&count| count <= Self::MAX_CELLS)?;
        Some(Self { origin: origin.into(), columns, cells: vec![0; count], legend: Vec::new() })
    }

    /// Adds to the legend; `None` once it has 65,535 entries.
    pub fn define(&mut self, spec: Spec) -> Option<Tile> {
        let tile = Tile(NonZeroU16::new(u16::try_from(self.legend.len() + 1).ok()?)?);
        self.legend.push(spec);
        Some(tile)
    }

    /// Fills a cell. Rows count up from the bottom.
    ///
    /// # Panics
    /// If the cell is outside the grid, or the tile is not in its legend.
    #[inline]
    pub fn set(&mut self, column: usize, row: usize, tile: Tile) {
        assert!(
            column < self.columns && usize::from(tile.0.get()) <= self.legend.len(),
            "no such cell or tile"
        );
        self.cells[row * self.columns + column] = tile.0.get();
    }

    /// Fills a row from its left end, and empties the cells that get `None`. What does not fit is
    /// not asked for.
    ///
    /// # Panics
    /// If the row is outside the grid, or a tile is not in its legend.
    pub fn set_row(&mut self, row: usize, tiles: impl IntoIterator<Item = Option<Tile>>) {
        let cells = &mut self.cells[row * self.columns..][..self.columns];
        for (cell, tile) in cells.iter_mut().zip(tiles) {
            *cell = tile.map_or(0, |tile| tile.0.get());
        }
        let highest = cells.iter().copied().max().unwrap_or(0);
        assert!(usize::from(highest) <= self.legend.len(), "no such tile");
    }

    pub(super) fn size(&self) -> Vector {
        let rows = self.cells.len().checked_div(self.columns).unwrap_or(0);
        Vector::new(self.columns as i32, rows as i32)
    }
}
