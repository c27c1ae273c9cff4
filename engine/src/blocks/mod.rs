//! The stock blocks that have behaviour of their own. Each is written with the public API alone,
//! so any of them is an example for yours. Apply one with [`Spec::with`](crate::Spec::with).

mod character;
mod combat;
mod props;
mod registry;
mod stock;

pub use character::*;
pub use combat::{Chaser, Drops, Knockback, Melee, MeleeState, Swing};
pub use props::*;
pub use registry::{BlockInfo, Blocks};
pub use stock::{Character, Collectable, Door, Enemy, Moveable, Platform, Rectangle, Tagged};

pub use crate::{Block, Phase, State};
