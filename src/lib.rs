//! A 2D platformer engine in which a level is a data file, and a level can be tested.
//!
//! Hand a game to [`main`], and the program has the whole `gamma` command line: it plays, draws,
//! checks, tests and solves that game.
//!
//! ```no_run
//! use gamma::prelude::*;
//!
//! fn main() -> ExitCode {
//!     let mut level = Level::new("First steps");
//!     level.spawn("main", (1, 1));
//!     level.add(Spec::at(0, 0).size(20, 1).platform());
//!     level.add(Spec::at(19, 1).size(1, 2).door());
//!     gamma::main(level)
//! }
//! ```
//!
//! An [`App`] adds blocks of your own, and says where level files are.

mod app;
#[cfg(not(target_family = "wasm"))]
mod attachment;
#[cfg(not(target_family = "wasm"))]
mod backend;
#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(windows)]
mod console;
#[cfg(not(target_family = "wasm"))]
mod executable;
#[cfg(not(target_family = "wasm"))]
mod output;
mod packed;
#[cfg(not(target_family = "wasm"))]
pub mod scenario;

pub use app::App;
#[cfg(target_family = "wasm")]
pub use browser::{main, main_with};
#[cfg(not(target_family = "wasm"))]
pub use cli::{main, main_with};
pub use gamma_engine as engine;
pub use gamma_engine::chips;
pub use gamma_levels::{self as levels, AppError};
#[cfg(all(feature = "net", not(target_family = "wasm")))]
pub use gamma_net as net;
pub use gamma_render_headless as render_headless;
#[cfg(feature = "wgpu")]
pub use gamma_render_wgpu as render_wgpu;
pub use gamma_scene as scene;
#[cfg(not(target_family = "wasm"))]
pub use gamma_solver as solver;
pub use gamma_sound as sound;
#[cfg(not(target_family = "wasm"))]
pub use gamma_testing as testing;

/// Runs the manual's Rust as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../docs/behaviours.md")]
struct BehavioursManual;

#[cfg(all(doctest, feature = "perspective"))]
#[doc = include_str!("../docs/rendering.md")]
struct RenderingManual;

#[cfg(all(doctest, feature = "net"))]
#[doc = include_str!("../docs/network.md")]
struct NetworkManual;

#[cfg(all(doctest, feature = "net"))]
#[doc = include_str!("../docs/chips.md")]
struct ChipsManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/drawing.md")]
struct DrawingManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/menus.md")]
struct MenusManual;

/// What most games need, for one `use`.
pub mod prelude {
    pub use std::process::ExitCode;

    pub use gamma_engine::prelude::*;

    pub use crate::App;
}
