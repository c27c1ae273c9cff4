//! From specs to the unchanging description of a game, which all its worlds and snapshots share.

mod blueprint;
mod builder;
mod checks;
mod flags;
mod game;
mod kind;
mod layers;
mod problem;
mod tiles;

pub(crate) use blueprint::{Blueprint, NONE, Placed};
pub use builder::Level;
pub(crate) use builder::read_id;
pub(crate) use flags::{Flags, TAGS, class};
pub use game::Game;
pub(crate) use kind::{Kind, Motion};
pub(crate) use layers::{Filter, LayerNames};
pub use problem::{Problem, Problems, Subject};
pub use tiles::{Tile, Tiles};
