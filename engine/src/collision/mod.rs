//! The four collision questions, asked of a list of boxes or of a whole [`World`](crate::World).
//!
//! ```
//! use gamma_engine::collision::{Obstacle, detect_collisions};
//! use gamma_engine::{Aabb, Vector};
//!
//! let wall = [Obstacle::solid("wall", Aabb::new(2, 0, 3, 9))];
//! let left = detect_collisions(Aabb::new(0, 0, 1, 1), (4, 2), &wall[..]);
//! assert_eq!(left, Vector::new(1, 2));
//! ```

mod aabb_tree;
mod bit_grid;
mod fat_aabb;
mod obstacle;
mod ramp;
mod spatial_hash;
mod static_index;
mod sweep;
mod tile_edits;
mod tile_grid;

pub(crate) use bit_grid::BitGrid;
use bit_grid::Window;
pub(crate) use fat_aabb::{COARSE_CELL, fatten, keeps_fat_aabb};
pub use obstacle::{Obstacle, Obstacles, Solidity};
pub(crate) use ramp::Ramp;
pub(crate) use spatial_hash::{Proxy, SpatialHash};
pub(crate) use static_index::StaticIndex;
pub(crate) use sweep::{Corners, Sweep};
pub(crate) use tile_edits::TileEdits;
pub(crate) use tile_grid::TileGrid;

use crate::{Aabb, Fixed, Side, Vector};

/// One contact of a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collision<Id> {
    /// What was met.
    pub obstacle: Obstacle<Id>,
    /// The mover's face.
    pub own_side: Side,
    /// The obstacle's face.
    pub other_side: Side,
    /// How far the mover had come, to within a step.
    pub travelled: Vector,
}

/// Everything, solid or not, that overlaps the box enclosing a move's start and end; by id.
pub fn find_blockers<O: Obstacles + ?Sized>(
    mover: Aabb,
    movement: impl Into<Vector>,
    obstacles: &O,
) -> Vec<Obstacle<O::Id>> {
    let mut found = Vec::new();
    obstacles.each_in(mover.swept(movement), |obstacle| found.push(obstacle));
    found.sort_unstable_by_key(Obstacle::order);
    found
}

/// The solids whose top the box stands on, exactly; by id.
pub fn find_ground<O: Obstacles + ?Sized>(mover: Aabb, obstacles: &O) -> Vec<Obstacle<O::Id>> {
    let mut found = find_blockers(mover.beyond(Side::Bottom, Fixed::STEP), Vector::ZERO, obstacles);
    found.retain(|obstacle| obstacle.supports(&mover));
    found
}

/// The contacts of a move, in time order, and by id at the same instant: the solids that stop it,
/// and whatever is not solid along the path that it really takes.
pub fn find_collisions<O: Obstacles + ?Sized>(
    mover: Aabb,
    movement: impl Into<Vector>,
    obstacles: &O,
) -> Vec<Collision<O::Id>> {
    let (sweep, found) = sweep_through(mover, movement.into(), obstacles);
    let mut met: Vec<_> =
        found.iter().filter_map(|obstacle| Some((sweep.contact(obstacle)?, *obstacle))).collect();
    met.sort_unstable_by_key(|(meeting, obstacle)| (meeting.time, obstacle.order()));
    met.dedup_by_key(|(_, obstacle)| obstacle.order());
    met.into_iter()
        .map(|(meeting, obstacle)| Collision {
            obstacle,
            own_side: meeting.side,
            other_side: meeting.side.opposite(),
            travelled: sweep.travelled_by(meeting.time),
        })
        .collect()
}

/// The movement that is left once solids have stopped the mover.
///
/// The mover advances to the earliest contact, drops the blocked axis and goes on with the rest of
/// the other. A graze is a miss. Corner exactly on corner stops both axes, unless a face is hit at
/// the same instant; then only faces count, which is why seams never snag. A solid that the mover
/// already overlaps only keeps it from going deeper.
pub fn detect_collisions<O: Obstacles + ?Sized>(
    mover: Aabb,
    movement: impl Into<Vector>,
    obstacles: &O,
) -> Vector {
    sweep_through(mover, movement.into(), obstacles).0.travelled()
}

fn sweep_through<O: Obstacles + ?Sized>(
    mover: Aabb,
    movement: Vector,
    obstacles: &O,
) -> (Sweep, Vec<Obstacle<O::Id>>) {
    let mut found = Vec::new();
    let gather =
        |area, found: &mut Vec<_>| obstacles.each_in(area, |obstacle| found.push(obstacle));
    let mut sweep = Sweep::new(mover, movement, Corners::Stop);
    sweep.trace(&mut found, gather);
    (sweep, found)
}
