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
mod built_in;
mod claim;
mod flow;
mod game_folder;
mod key;
pub mod keymap;
mod languages;
mod load;
mod menu;
mod respawns;
mod save;
mod schema;
mod settings;
mod tape;
mod verbs;
mod warnings;

pub use built_in::built_in_game;
pub use claim::{ClaimReader, ambiguous_level};
pub use flow::Flow;
pub use game_folder::{game_above, holds_game};
pub use gamma_files::{
    AppError, Bundle, Diagnostic, Diagnostics, Disk, Document, Entry, Files, Kind, Node, Note,
    Place, ReadError, Source, TextFile, check_version, has_extension, limits, resolve, tidy,
};
pub use key::Key;
pub use load::{Loaded, Loader, game_file_for, is_game_file, load, load_inline};
pub use menu::{LevelChoice, MenuOptions};
pub use save::{Save, SaveError};
pub use schema::schema;
pub use settings::{Binding, LevelPlaces, Settings, Sound, Translation};
pub use tape::Tape;
