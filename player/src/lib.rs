//! Playing a game of the Gamma platformer engine: controls, menus, saves, and the designer's tools.
//!
//! A [`Session`] is all of play, and knows no file, clock, thread or window. Its [`Host`] gives it
//! storage and audio, and then tells it the time and the buttons, and asks it to draw. The module
//! `desktop` is one such host; a browser can be another.

mod clock;
mod controls;
#[cfg(feature = "desktop")]
pub mod desktop;
mod host;
mod menu;
mod preferences;
mod session;
mod timeline;

pub use clock::{LONGEST_CATCH_UP, Pacer};
pub use controls::Button;
pub use host::{Audio, GameRevision, Host, PendingSave, Storage, Stored};
pub use preferences::Preferences;
pub use session::{Options, Request, Session};
