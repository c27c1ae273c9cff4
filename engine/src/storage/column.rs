//! The states of one type of block or chip, with that type erased.

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// What a block can keep in a snapshot: numbers, tuples, and anything that derives these traits.
/// To derive the last two, run `cargo add serde --features derive`.
///
/// Use [`Fixed`](crate::Fixed) rather than floats, and nothing that iterates in hash order.
pub trait State: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static> State for T {}

/// A `Vec` of some block's state.
pub(crate) trait Column: Any + Send + Sync {
    /// Gives a row, or one past the last, its starting state.
    fn reset(&mut self, row: usize);
    fn boxed_clone(&self) -> Box<dyn Column>;
    /// Returns whether `source` is of the same type, and so was copied.
    fn copy_all(&mut self, source: &dyn Column) -> bool;
    fn copy_row(&mut self, row: usize, source: &dyn Column, source_row: usize);
    fn swap_rows(&mut self, one: usize, other: usize);
    /// Keeps the first so many rows.
    fn keep_rows(&mut self, rows: usize);
    fn rows(&self) -> usize;
    /// Appends a row's bytes. A state that cannot be serialised gives bytes that fail to load.
    fn save_row(&self, row: usize, bytes: &mut Vec<u8>);
    /// Takes `rows` states from all of `bytes`. The error is the row that could not be read.
    fn load_rows(&mut self, bytes: &[u8], rows: usize) -> Result<(), usize>;
}

impl dyn Column {
    /// The state in a row, if the column holds that type.
    #[inline]
    pub(crate) fn get<S: State>(&self, row: usize) -> Option<&S> {
        (self as &dyn Any).downcast_ref::<Vec<S>>()?.get(row)
    }

    #[inline]
    pub(crate) fn get_mut<S: State>(&mut self, row: usize) -> Option<&mut S> {
        (self as &mut dyn Any).downcast_mut::<Vec<S>>()?.get_mut(row)
    }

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
        source.get(source_row).into_iter().for_each(|state| self[row].clone_from(state));
    }

    fn swap_rows(&mut self, one: usize, other: usize) {
        self.swap(one, other);
    }

    fn keep_rows(&mut self, rows: usize) {
        self.truncate(rows);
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

/// An empty column for states of this type.
pub(crate) fn new_column<S: State>() -> Box<dyn Column> {
    Box::new(Vec::<S>::new())
}
