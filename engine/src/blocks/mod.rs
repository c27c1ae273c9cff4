//! The stock blocks that have behaviour of their own. Each is written with the public API alone,
//! so any of them is an example for yours. Apply one with [`Spec::with`](crate::Spec::with).

mod behaviour;
mod block;
mod character;
mod props;
mod registry;
mod stock;

pub(crate) use behaviour::{Attachment, Behaviour, Hook, Rule};
pub use block::{Block, Phase, State};
pub use character::*;
pub use props::*;
pub use registry::{BlockInfo, Blocks};
pub use stock::{Character, Collectable, Door, Enemy, Moveable, Platform, Rectangle, Tagged};
