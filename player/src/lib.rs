//! Playing a game of the Gamma platformer engine: controls, menus, saves, and the designer's tools.
//!
//! A [`Session`] is all of play, and knows no file, clock, thread or window. Its [`Host`] gives it
//! storage, audio and any network, and then tells it the time and the buttons, and asks it to draw. The module
//! `desktop` is one such host; a browser can be another.

mod clock;
mod controls;
#[cfg(feature = "desktop")]
pub mod desktop;
mod host;
mod menu;
#[cfg(feature = "net")]
pub mod network;
mod phrases;
mod preferences;
mod session;
mod timeline;

pub use clock::{LONGEST_CATCH_UP, Pacer};
pub use controls::Button;
pub use host::{Audio, GameRevision, Host, Network, PendingSave, Storage, Stored};
pub use preferences::{Preferences, Records};
pub use session::{Options, Request, Session};
