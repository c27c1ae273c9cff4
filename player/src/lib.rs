//! Playing a game of the Gamma platformer engine: controls, menus, saves, and the designer's tools.
//!
//! A [`Session`] is all of play, and knows no file, clock, thread or window. Its [`Host`] gives it
//! storage, audio and any network, and then tells it the time and the buttons, and asks it to draw. The module
//! `desktop` is one such host, and on wasm32 `web` is another.

mod clock;
mod controls;
#[cfg(all(feature = "desktop", not(target_family = "wasm")))]
pub mod desktop;
mod host;
mod menu;
#[cfg(all(feature = "net", not(target_family = "wasm")))]
pub mod network;
#[cfg(any(feature = "desktop", feature = "web"))]
#[cfg_attr(
    not(any(feature = "gamepad", windows, target_os = "macos", target_family = "wasm")),
    path = "no_pads.rs"
)]
mod pads;
mod phrases;
mod preferences;
#[cfg(any(feature = "desktop", feature = "web"))]
mod saves;
mod session;
mod timeline;
#[cfg(all(feature = "web", target_family = "wasm"))]
pub mod web;

pub use clock::{LONGEST_CATCH_UP, Pacer};
pub use controls::Button;
pub use host::{Audio, GameRevision, Host, Network, PendingSave, Storage, Stored};
pub use preferences::{Preferences, Records};
pub use session::{Options, Request, Session};
