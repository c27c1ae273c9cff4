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
mod board;
mod chip;
mod composites;
mod context;
mod data;
mod delivery;
mod easing;
mod error;
mod flow;
mod lifecycle;
mod message;
mod part;
mod state_machine;
mod steps;
mod tree;
mod tween;

pub use binder::{Binder, Driver};
pub(crate) use board::Board;
pub use chip::Chip;
pub use composites::{Forever, Parallel, Provide, Race, Sequence};
pub use context::Context;
pub use data::{Data, Signal};
pub use easing::{Curve, Ease};
pub use error::{ChipError, Fault};
pub use flow::{Flow, Pausing, Screen};
pub use message::{Message, Origin, Outgoing, Typed};
pub use part::{Compose, Part};
pub use state_machine::StateMachine;
pub use steps::{On, Run, Until, Wait, WaitFor};
pub use tree::GAME;
pub(crate) use tree::Tree;
pub use tween::{Angle, Blend, Tween};
