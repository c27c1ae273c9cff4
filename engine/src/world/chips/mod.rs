//! What runs a game's chips. [`crate::chips`] has the public face of this, and the stock chips.
//!
//! `tree` is the half of them that never changes, and `runtime` the half that a world holds.
//! `lifecycle` starts and ends them, and `delivery` passes their messages.

mod chip;
mod context;
mod control;
mod data;
mod delivery;
mod error;
mod lifecycle;
mod message;
mod part;
mod runtime;
mod tree;

use std::any::Any;

pub use chip::{Chip, Forever};
pub use data::{Data, Signal};
pub use error::{ChipError, ChipErrorKind};
pub use message::{Message, Origin, Outgoing, Typed};
pub(crate) use part::configure;
pub use part::{Compose, Part};
pub(crate) use runtime::ChipRuntime;
use runtime::{ChipStates, Queues};
pub use tree::GAME;
pub(crate) use tree::Tree;

use super::World;

/// What a chip's hook can see and do.
///
/// Changes to the world are immediate. Changes to the tree take effect, in order, as soon as the hook
/// returns; messages are delivered later in the same tick.
pub struct Context<'a> {
    /// The world. While a hook runs, the chips are not in it: ask this context about them.
    pub world: &'a mut World,
    tree: &'a Tree,
    states: &'a mut ChipStates,
    queues: &'a mut Queues,
    /// The node whose hook is running.
    me: usize,
}

/// An occasion on which a chip runs.
#[derive(Clone, Copy)]
enum Hook<'a> {
    Activate(&'a Signal),
    Tick,
    Receive(&'a Message),
    Pause,
    Resume,
    ChildEnded(usize, &'a Signal),
    Terminate(&'a Signal),
}

/// A chip with its type erased.
trait Script: Any + Send + Sync {
    fn run(&self, hook: Hook, cx: &mut Context);
}
