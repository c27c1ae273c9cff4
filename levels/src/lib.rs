//! Level files for the Gamma platformer engine: TOML, JSON, Tiled and LDtk.
//!
//! One call, [`load`], turns a level or a game's folder into a playable game, or into all its
//! [`Diagnostics`]. Files arrive through a [`Source`].
//!
//! ```
//! use gamma_engine::Blocks;
//! use gamma_levels::{Bundle, Files, load};
//!
//! let level = "
//!     name = 'First steps'
//!     spawn.main = [1, 1]
//!     entities = [{ left = 0, right = 20, top = 1, height = 1 }]
//! ";
//! let source = Bundle::default().with("first.toml", level.as_bytes());
//! let loaded = load(&mut Files::new(&source), "first.toml".as_ref(), &Blocks::new())?;
//! assert_eq!(loaded.game.level_named("First steps"), Some(0));
//! # Ok::<(), gamma_levels::Diagnostics>(())
//! ```

mod actions;
mod budget;
mod built_in;
mod diagnostics;
mod document;
mod draft;
mod editors;
mod files;
mod flow;
mod key;
pub mod limits;
mod load;
mod respawns;
mod save;
mod schema;
mod settings;
mod tape;
mod version;

pub use built_in::built_in_game;
pub use diagnostics::{Diagnostic, Diagnostics, Note, Place};
pub use document::{Document, Entry, Kind, Node};
pub use files::{Bundle, Disk, Files, ReadError, Source, TextFile, resolve, tidy};
pub use flow::Flow;
pub use key::Key;
pub use load::{Loaded, is_game_file, load, load_inline};
pub use respawns::LevelPlaces;
pub use save::{Save, SaveError};
pub use schema::schema;
pub use settings::{Binding, Settings, Sound};
pub use tape::Tape;
pub use version::check_version;
