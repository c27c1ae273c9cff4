//! Blocks' state, in dense arrays: a table for each list of blocks, a column for each block in it,
//! and a row for each entity.

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use super::{Column, NONE, State, bits, put, take};
use crate::SnapshotError;

/// Where one block's state for one entity lies.
#[derive(Clone, Copy)]
pub(crate) struct StateCell {
    pub(crate) table: usize,
    pub(crate) column: usize,
    pub(crate) row: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Table {
    /// By row: the entity index, or `NONE` for a free row.
    pub(crate) owners: Vec<u32>,
    /// By row: whether its blocks are updated.
    #[serde(with = "bits")]
    pub(crate) awake: FixedBitSet,
    free_rows: Vec<u32>,
    #[serde(skip)]
    pub(crate) columns: Vec<Box<dyn Column>>,
}

#[derive(Default)]
pub(crate) struct Tables {
    pub(crate) all: Vec<Table>,
}

clone_in_place!(Table { owners, awake, columns; free_rows });
clone_in_place!(Tables { all });

impl Tables {
    /// Tables with these columns, and no rows.
    pub(crate) fn new(tables: impl Iterator<Item = Vec<Box<dyn Column>>>) -> Self {
        Self { all: tables.map(|columns| Table { columns, ..Table::default() }).collect() }
    }

    /// Makes a table, which may be one past the last, an empty one with these columns.
    pub(crate) fn renew(&mut self, table: usize, columns: Vec<Box<dyn Column>>) {
        self.all.resize_with(self.all.len().max(table + 1), Table::default);
        self.all[table] = Table { columns, ..Table::default() };
    }

    /// Copies a state to a cell of the same type in another table.
    pub(crate) fn copy(&mut self, from: StateCell, to: StateCell) {
        if let Ok([source, target]) = self.all.get_disjoint_mut([from.table, to.table]) {
            target.columns[to.column].copy_row(to.row, &*source.columns[from.column], from.row);
        }
    }

    pub(crate) fn add_row(&mut self, table: usize, owner: u32) -> u32 {
        let table = &mut self.all[table];
        let row = table.free_rows.pop().map_or(table.owners.len(), |row| row as usize);
        table.owners.resize(table.owners.len().max(row + 1), NONE);
        table.owners[row] = owner;
        table.awake.grow_and_insert(row);
        table.columns.iter_mut().for_each(|column| column.reset(row));
        row as u32
    }

    pub(crate) fn free_row(&mut self, table: usize, row: u32) {
        let table = &mut self.all[table];
        table.owners[row as usize] = NONE;
        table.awake.remove(row as usize);
        table.free_rows.push(row);
    }

    #[inline]
    pub(crate) fn get<S: State>(&self, cell: StateCell) -> Option<&S> {
        self.all.get(cell.table)?.columns.get(cell.column)?.get(cell.row)
    }

    #[inline]
    pub(crate) fn get_mut<S: State>(&mut self, cell: StateCell) -> Option<&mut S> {
        self.all.get_mut(cell.table)?.columns.get_mut(cell.column)?.get_mut(cell.row)
    }

    pub(crate) fn save(&self, bytes: &mut Vec<u8>) {
        for table in &self.all {
            put(table, bytes);
            table.columns.iter().for_each(|column| column.save(bytes));
        }
    }

    /// Fills new tables from the front of `bytes`. `name` gives that of the block in a table's column.
    pub(crate) fn load(
        &mut self,
        bytes: &mut &[u8],
        name: impl Fn(usize, usize) -> String,
    ) -> Result<(), SnapshotError> {
        for (number, table) in self.all.iter_mut().enumerate() {
            *table = Table { columns: std::mem::take(&mut table.columns), ..take(bytes)? };
            for (at, column) in table.columns.iter_mut().enumerate() {
                let unsupported = |_| SnapshotError::Unsupported(name(number, at));
                column.load(bytes, table.owners.len()).map_err(unsupported)?;
            }
        }
        Ok(())
    }
}

impl Table {
    /// Whether each row is either owned or free, and only owned ones are awake.
    pub(crate) fn is_sound(&self) -> bool {
        let mut free = self.free_rows.clone();
        free.sort_unstable();
        let unowned =
            (0..).zip(&self.owners).filter(|(_, owner)| **owner == NONE).map(|(row, _)| row);
        self.awake.len() == self.owners.len()
            && free.into_iter().eq(unowned)
            && self.awake.ones().all(|row| self.owners[row] != NONE)
    }
}
