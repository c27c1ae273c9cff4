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
//! So a [`Recording`] replays either end with no network. With [`rollback`], two to four players
//! instead share one whole game.
//!
//! No packet can make either panic, and neither reads the time of day.

mod client;
mod code;
mod handshake;
mod link;
mod packet;
mod recording;
pub mod rollback;
mod server;
#[doc(hidden)]
pub mod simulated;
mod socket;
mod stream;
mod udp;

use std::time::Duration;

pub use client::Client;
pub use code::{Code, ParseCodeError};
use gamma_engine::TICKS_PER_SECOND;
pub use link::{JOINED, LEFT, Limits, NetError, NetErrorKind};
pub use packet::Refusal;
pub use recording::{Recording, ReplayError};
pub use server::Server;
pub use socket::Socket;

/// How long a tick lasts.
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
