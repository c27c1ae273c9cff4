//! Exact numbers, vectors and boxes. y points up, and one unit is one tile.

mod aabb;
mod fixed;
mod packed;
mod side;
mod vector;

pub use aabb::Aabb;
pub use fixed::Fixed;
pub(crate) use packed::PackedAabb;
pub(crate) use side::Axis;
pub use side::{Heading, Side};
pub use vector::Vector;

/// How often a world steps.
pub const TICKS_PER_SECOND: u32 = 60;

/// How far from the origin anything may be placed, in units. A body that leaves this square dies.
///
/// No edge of a body goes further out than about 89,000 units.
pub const WORLD_REACH: i32 = 50_000;

/// The largest magnitude of any other number in a spec, such as a speed in units a second.
pub const LARGEST_NUMBER: i32 = 1_000_000;
