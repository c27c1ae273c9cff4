//! How state is laid out in memory and in snapshots. Nothing here knows what the state means.

pub(crate) mod bits;
mod column;
mod flags;
mod revised;
mod tables;
mod tag_table;

pub use column::State;
pub(crate) use column::{Column, new_column};
pub(crate) use flags::{Flags, TAGS, class};
pub(crate) use revised::Revised;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub(crate) use tables::{StateCell, Tables};
pub(crate) use tag_table::{TagEntry, TagTable};

use crate::SnapshotError;

/// No slot, row or entity.
pub(crate) const NONE: u32 = u32::MAX;
/// See [`Level::MAX_ENTITIES`](crate::Level::MAX_ENTITIES).
pub(crate) const MAX_ENTITIES: usize = 2_000_000;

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
