//! The structure of a game around its world: screens, cutscenes, bosses and networked systems.
//!
//! A [`Chip`] is a piece of logic with a lifetime. Chips form a tree, talk through [`Message`]s, and
//! keep their state in the [`World`](crate::World), so snapshots, replays and rollback cover them.
//!
//! ```
//! use gamma_engine::chips::*;
//! use gamma_engine::prelude::*;
//!
//! let intro = Sequence::new()
//!     .with(Wait::seconds(0.5).freezing())
//!     .with(Run::new(|cx| cx.world.show_caption("Go!", 2)));
//!
//! let mut world = World::new(&Game::new([Level::new("Empty")])?.with_chip(intro));
//! for _ in 0..30 {
//!     world.step(&[]);
//! }
//! assert_eq!(world.caption(), Some("Go!"));
//! # Ok::<(), gamma_engine::Problems>(())
//! ```

mod binder;
mod composites;
mod dialogue;
mod easing;
mod flow;
mod memo;
mod state_machine;
mod steps;
mod tween;

pub use binder::{Binder, Driven, Driver};
pub use composites::{Catch, Factory, Parallel, Provide, Race, Sequence};
pub use dialogue::{Choice, Dialogue, MENU_CHOSEN, MENU_MOVED};
pub use easing::{Curve, Ease};
pub use flow::{Flow, Pausing, Screen};
pub use memo::Memo;
/// Writes any JSON, such as a message's data.
pub use serde_json::json;
pub use state_machine::{History, StateMachine};
pub use steps::{On, Run, Until, Wait, WaitFor};
pub use tween::{Angle, Blend, Tween};

pub use crate::world::chips::{
    Chip, ChipError, ChipErrorKind, ChipId, ChipProgress, Compose, Context, Data, Forever, GAME,
    MAX_MADE_CHIPS, MAX_MADE_DEPTH, Message, Origin, Outgoing, Part, Signal, Stage, Target,
    TieProgress, Typed,
};
