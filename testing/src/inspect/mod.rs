//! Looking into a world from outside: its state as JSON, its fields by name, and whether its
//! snapshots hold all of it.

mod field;
mod json;
mod sync;

use gamma_engine::{Input, World};

pub(crate) use field::{
    EntityField, Field, FieldType, FieldValue, ReadEntity, ReadWorld, WorldField, name_of,
    pair_text,
};
pub use field::{EntityState, describe, hash_text, title_advice};
pub use json::{Tracer, write_json};
pub use sync::SyncTest;

/// The message of a caught panic.
pub(crate) fn panic_text(panic: &(dyn std::any::Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref().copied()).unwrap_or("for no stated reason")
}

/// Plays one tick, under the sync test if there is one. The error says what differed.
pub fn step(
    world: &mut World,
    inputs: &[Input],
    test: &mut Option<SyncTest>,
) -> Result<(), String> {
    if let Some(test) = test {
        return test.step(world, inputs);
    }
    world.step(inputs);
    Ok(())
}
