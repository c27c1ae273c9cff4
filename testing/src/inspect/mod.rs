//! Looking into a world from outside: its state as JSON, its fields by name, and whether its
//! snapshots hold all of it.

mod field;
mod json;
mod sync;

use std::panic::{AssertUnwindSafe, catch_unwind};

use gamma_engine::{Input, World};

pub use field::*;
pub use json::{Tracer, write_json};
pub use sync::SyncTest;

/// Runs a game's code. If that panics, the error says so, with the panic's message.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(panic.downcast_ref().copied()).unwrap_or("for no stated reason");
        format!("the game panicked: {message}")
    })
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
