//! Looking into a world from outside: its state as JSON, its fields by name, and whether its
//! snapshots hold all of it.

mod field;
mod json;
mod sync;

pub(crate) use field::{
    EntityField, EntityState, Field, Holds, ReadEntity, ReadWorld, Reading, WorldField, describe,
    hash_text, name_of, pair_text, title_advice,
};
pub(crate) use json::{Tracer, write_json};
pub(crate) use sync::SyncTest;
