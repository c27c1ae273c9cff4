//! Blocks' state, in dense arrays: a table for each list of blocks, a column for each block in it,
//! and a row for each entity.

use std::any::Any;

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use crate::State;
use crate::level::{Blueprint, NONE};
use crate::physics::bits;

/// A `Vec` of some block's state.
pub(crate) trait Column: Any + Send + Sync {
    /// Gives a row, or one past the last, its starting state.
    fn reset(&mut self, row: usize);
    fn boxed_clone(&self) -> Box<dyn Column>;
    /// Returns whether `source` is of the same type, and so was copied.
    fn copy_all(&mut self, source: &dyn Column) -> bool;
    fn copy_row(&mut self, row: usize, source: &dyn Column, source_row: usize);
    fn save(&self, bytes: Vec<u8>) -> postcard::Result<Vec<u8>>;
    /// Returns the bytes that are left.
    fn load<'a>(&mut self, bytes: &'a [u8], rows: usize) -> postcard::Result<&'a [u8]>;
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

    fn save(&self, bytes: Vec<u8>) -> postcard::Result<Vec<u8>> {
        self.iter().try_fold(bytes, |bytes, state| postcard::to_extend(state, bytes))
    }

    fn load<'a>(&mut self, mut bytes: &'a [u8], rows: usize) -> postcard::Result<&'a [u8]> {
        self.clear();
        for _ in 0..rows {
            let (state, rest) = postcard::take_from_bytes(bytes)?;
            self.push(state);
            bytes = rest;
        }
        Ok(bytes)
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

    pub(super) fn save(&self, bytes: Vec<u8>) -> postcard::Result<Vec<u8>> {
        self.all.iter().try_fold(bytes, |bytes, table| {
            table
                .columns
                .iter()
                .try_fold(postcard::to_extend(table, bytes)?, |bytes, column| column.save(bytes))
        })
    }

    /// Reads a level's tables, and returns them with the bytes that are left.
    pub(super) fn load<'a>(
        level: &Blueprint,
        mut bytes: &'a [u8],
    ) -> postcard::Result<(Self, &'a [u8])> {
        let mut tables = Self::new(level);
        for table in &mut tables.all {
            let saved;
            (saved, bytes) = postcard::take_from_bytes(bytes)?;
            *table = Table { columns: std::mem::take(&mut table.columns), ..saved };
            for column in &mut table.columns {
                bytes = column.load(bytes, table.owners.len())?;
            }
        }
        Ok((tables, bytes))
    }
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
