//! Carries [chips'](gamma_engine::chips) messages between a [`Server`] and its [`Client`]s.
//!
//! The world knows no network. Mail goes in with each tick's input, and comes out of its outbox:
//!
//! ```no_run
//! # use gamma_engine::prelude::*;
//! # let mut world = World::new(&Game::new([Level::new("Lobby")])?);
//! let mut server = gamma_net::Server::listen(7777)?;
//! loop {
//!     world.step_with_mail(&[], &server.receive());
//!     server.send(world.drain_outbox());
//!     std::thread::sleep(gamma_net::TICK);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! So a [`Recording`] replays either end with no network. With the feature `rollback`, two peers can
//! instead share one whole game.

mod client;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod link;
mod recording;
#[cfg(feature = "rollback")]
pub mod rollback;
mod server;
mod socket;

use std::time::Duration;

pub use client::Client;
use gamma_engine::TICKS_PER_SECOND;
pub use link::{JOINED, LEFT, Limits, NetError, NetErrorKind};
pub use recording::{Recording, ReplayError};
pub use server::Server;

/// How long a tick lasts.
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
