//! From specs to the unchanging description of a game, which all its worlds and snapshots share.

mod archetype;
mod blueprint;
mod builder;
mod checks;
mod digest;
mod flags;
mod game;
mod layers;
mod problem;
mod tiles;

pub(crate) use archetype::{Archetype, Motion};
pub(crate) use blueprint::{Blueprint, NONE, Placed};
pub use builder::Level;
pub(crate) use builder::read_id;
pub(crate) use digest::digest;
pub(crate) use flags::{Flags, TAGS, class};
pub use game::Game;
pub(crate) use layers::{Filter, LayerNames};
pub use problem::{LevelError, Problems, Subject};
pub use tiles::{Tile, Tiles};
