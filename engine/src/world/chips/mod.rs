//! What runs a game's chips. [`crate::chips`] has the public face of this, and the stock chips.
//!
//! A `plan` is a branch of chips that never changes: the game's own `tree`, or what a [`Recipe`] builds.
//! The `layout` joins those that are in play into one tree, and `states` holds all that changes.
//! `lifecycle` starts and ends chips, `delivery` passes their messages, and `runtime` orders a tick.
//! `snapshot` writes them down for a snapshot, and `lasting` and `saved_ties` for a save.

mod chip;
mod context;
mod control;
mod data;
mod delivery;
mod error;
mod family;
mod handle;
mod lasting;
mod layout;
mod lifecycle;
mod making;
mod message;
mod part;
mod plan;
mod runtime;
mod saved_ties;
mod signal;
mod snapshot;
mod states;
mod ties;
mod tree;

use std::any::Any;
use std::sync::{Arc, OnceLock};

pub use chip::{Chip, Forever};
pub use data::Data;
pub use error::{ChipError, ChipErrorKind};
pub use handle::{ChipId, Target};
pub use lasting::{ChipProgress, Stage};
pub use making::{MAX_MADE_CHIPS, MAX_MADE_DEPTH};
pub use message::{Message, Origin, Outgoing, Typed};
pub(crate) use part::configure;
pub use part::{Compose, Part};
use plan::Plan;
pub(crate) use runtime::ChipRuntime;
use runtime::Queues;
pub use saved_ties::TieProgress;
pub use signal::Signal;
use states::ChipStates;
pub use tree::GAME;
pub(crate) use tree::Tree;

use super::World;
use crate::storage::Column;
use crate::{Json, Name};

/// What a chip's hook can see and do.
///
/// Changes to the world are immediate. Changes to the tree take effect, in order, as soon as the hook
/// returns; messages are delivered later in the same tick.
pub struct Context<'a> {
    /// The world. While a hook runs, the chips are not in it: ask this context about them.
    pub world: &'a mut World,
    /// The plan of the game's own tree.
    tree: &'a Plan,
    /// The plan of the branch whose hook is running, and that branch's first slot.
    plan: &'a Plan,
    first: usize,
    states: &'a mut ChipStates,
    queues: &'a mut Queues,
    /// The slot whose hook is running.
    me: usize,
    /// The slot whose message or signal that hook was given.
    sender: Option<usize>,
}

/// An occasion on which a chip runs.
#[derive(Clone, Copy)]
enum Hook<'a> {
    Activate(&'a Signal),
    Tick,
    LateTick,
    Receive(&'a Message),
    Pause,
    Resume,
    ChildEnded(usize, &'a Signal),
    Failed(&'a str),
    Terminate(&'a Signal),
}

/// A chip with its type erased.
trait Script: Any + Send + Sync {
    fn run(&self, hook: Hook, cx: &mut Context);
    fn save(&self, states: &dyn Column, row: usize, world: &World) -> Json;
    /// Returns whether `saved` could be read.
    fn restore(&self, states: &mut dyn Column, row: usize, saved: &Json) -> bool;
}

/// How to make a chip during play. A snapshot cannot hold a chip's code, so it holds the name of a
/// recipe and the settings, and builds the chip again.
struct Recipe {
    name: Name,
    build: Box<Build>,
    /// What it builds, if that does not depend on the settings.
    built: Option<OnceLock<Option<Arc<Plan>>>>,
}

type Build = dyn Fn(&Data) -> Option<Part> + Send + Sync;
