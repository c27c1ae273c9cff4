//! Blocks' state, in dense arrays: a table for each list of blocks, a column for each block in it,
//! and a row for each entity.

use std::any::Any;

use fixedbitset::FixedBitSet;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::level::{Blueprint, NONE};
use crate::physics::bits;
use crate::{SnapshotError, State};

/// A `Vec` of some block's state.
pub(crate) trait Column: Any + Send + Sync {
    /// Gives a row, or one past the last, its starting state.
    fn reset(&mut self, row: usize);
    fn boxed_clone(&self) -> Box<dyn Column>;
    /// Returns whether `source` is of the same type, and so was copied.
    fn copy_all(&mut self, source: &dyn Column) -> bool;
    fn copy_row(&mut self, row: usize, source: &dyn Column, source_row: usize);
    fn rows(&self) -> usize;
    /// Appends a row's bytes. A state that cannot be serialised gives bytes that fail to load.
    fn save_row(&self, row: usize, bytes: &mut Vec<u8>);
    /// Takes `rows` states from all of `bytes`. The error is the row that could not be read.
    fn load_rows(&mut self, bytes: &[u8], rows: usize) -> Result<(), usize>;
}

impl dyn Column {
    /// Appends every row, after their length in bytes, so that a state which reads back wrongly is
    /// found in its own column.
    pub(crate) fn save(&self, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.extend([0; 4]);
        (0..self.rows()).for_each(|row| self.save_row(row, bytes));
        let length = (bytes.len() - start - 4) as u32;
        bytes[start..start + 4].copy_from_slice(&length.to_le_bytes());
    }

    /// Reads what was [saved](Self::save) from the front of `bytes`. The error is as for `load_rows`.
    pub(crate) fn load(&mut self, bytes: &mut &[u8], rows: usize) -> Result<(), usize> {
        let (length, rest) = bytes.split_first_chunk().ok_or(0_usize)?;
        let own;
        (own, *bytes) =
            rest.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or(0_usize)?;
        self.load_rows(own, rows)
    }

    /// The first row in which the two differ.
    pub(crate) fn difference(&self, other: &dyn Column) -> Option<usize> {
        let bytes = |column: &dyn Column, row| {
            let mut bytes = Vec::new();
            column.save_row(row, &mut bytes);
            bytes
        };
        (0..self.rows().min(other.rows())).find(|&row| bytes(self, row) != bytes(other, row))
    }
}

impl<S: State> Column for Vec<S> {
    fn reset(&mut self, row: usize) {
        match self.get_mut(row) {
            Some(state) => *state = S::default(),
            None => self.push(S::default()),
        }
    }

    fn boxed_clone(&self) -> Box<dyn Column> {
        Box::new(self.clone())
    }

    fn copy_all(&mut self, source: &dyn Column) -> bool {
        (source as &dyn Any).downcast_ref().map(|source| self.clone_from(source)).is_some()
    }

    fn copy_row(&mut self, row: usize, source: &dyn Column, source_row: usize) {
        if let Some(source) = (source as &dyn Any).downcast_ref::<Self>() {
            self[row].clone_from(&source[source_row]);
        }
    }

    fn rows(&self) -> usize {
        self.len()
    }

    fn save_row(&self, row: usize, bytes: &mut Vec<u8>) {
        if postcard::to_io(&self[row], &mut *bytes).is_err() {
            // No integer ends with its top bit set, and no state ends with bytes to spare.
            bytes.extend([u8::MAX; 32]);
        }
    }

    fn load_rows(&mut self, mut bytes: &[u8], rows: usize) -> Result<(), usize> {
        self.clear();
        for row in 0..rows {
            let state;
            (state, bytes) = postcard::take_from_bytes(bytes).map_err(|_| row)?;
            self.push(state);
        }
        if bytes.is_empty() { Ok(()) } else { Err(rows.saturating_sub(1)) }
    }
}

impl Clone for Box<dyn Column> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }

    fn clone_from(&mut self, source: &Self) {
        if !self.copy_all(&**source) {
            *self = source.clone();
        }
    }
}

/// Where one block's state for one entity lies.
#[derive(Clone, Copy)]
pub(crate) struct StateCell {
    pub(super) table: usize,
    pub(super) column: usize,
    pub(super) row: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Table {
    /// By row: the entity index, or `NONE` for a free row.
    pub(super) owners: Vec<u32>,
    /// By row: whether its blocks are updated.
    #[serde(with = "bits")]
    pub(super) awake: FixedBitSet,
    free_rows: Vec<u32>,
    #[serde(skip)]
    pub(super) columns: Vec<Box<dyn Column>>,
}

#[derive(Default)]
pub(crate) struct Tables {
    pub(super) all: Vec<Table>,
}

clone_in_place!(Table { owners, awake, free_rows, columns });
clone_in_place!(Tables { all });

impl Tables {
    /// A level's tables, with no rows.
    pub(crate) fn new(level: &Blueprint) -> Self {
        let columns = |archetype| {
            level
                .archetype(archetype)
                .behaviours
                .iter()
                .map(|behaviour| behaviour.script.column())
                .collect()
        };
        Self {
            all: level
                .tables
                .iter()
                .map(|&archetype| Table { columns: columns(archetype), ..Table::default() })
                .collect(),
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

    pub(super) fn free_row(&mut self, table: usize, row: u32) {
        let table = &mut self.all[table];
        table.owners[row as usize] = NONE;
        table.awake.remove(row as usize);
        table.free_rows.push(row);
    }

    #[inline]
    pub(super) fn get<S: State>(&self, cell: StateCell) -> Option<&S> {
        let column: &dyn Any = &**self.all.get(cell.table)?.columns.get(cell.column)?;
        column.downcast_ref::<Vec<S>>()?.get(cell.row)
    }

    #[inline]
    pub(super) fn get_mut<S: State>(&mut self, cell: StateCell) -> Option<&mut S> {
        let column: &mut dyn Any =
            &mut **self.all.get_mut(cell.table)?.columns.get_mut(cell.column)?;
        column.downcast_mut::<Vec<S>>()?.get_mut(cell.row)
    }

    pub(super) fn save(&self, bytes: &mut Vec<u8>) {
        for table in &self.all {
            put(table, bytes);
            table.columns.iter().for_each(|column| column.save(bytes));
        }
    }

    /// Reads a level's tables from the front of `bytes`.
    pub(super) fn load(level: &Blueprint, bytes: &mut &[u8]) -> Result<Self, SnapshotError> {
        let mut tables = Self::new(level);
        for (table, &archetype) in tables.all.iter_mut().zip(&level.tables) {
            *table = Table { columns: std::mem::take(&mut table.columns), ..take(bytes)? };
            for (column, block) in
                table.columns.iter_mut().zip(&level.archetype(archetype).behaviours)
            {
                let unsupported = |_| SnapshotError::Unsupported(block.to_string());
                column.load(bytes, table.owners.len()).map_err(unsupported)?;
            }
        }
        Ok(tables)
    }
}

/// Appends a value of the engine's own to a snapshot.
pub(crate) fn put(value: &impl Serialize, bytes: &mut Vec<u8>) {
    postcard::to_io(value, bytes).expect("the engine's own state is plain values");
}

/// Reads a value from the front of a snapshot.
pub(crate) fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, SnapshotError> {
    let value;
    (value, *bytes) = postcard::take_from_bytes(bytes).map_err(|_| SnapshotError::Damaged)?;
    Ok(value)
}

impl Table {
    /// Whether each row is either owned or free, and only owned ones are awake.
    pub(super) fn is_sound(&self) -> bool {
        let mut free = self.free_rows.clone();
        free.sort_unstable();
        let unowned =
            (0..).zip(&self.owners).filter(|(_, owner)| **owner == NONE).map(|(row, _)| row);
        self.awake.len() == self.owners.len()
            && free.into_iter().eq(unowned)
            && self.awake.ones().all(|row| self.owners[row] != NONE)
    }
}
