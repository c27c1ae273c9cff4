//! Fat AABBs: boxes with enough slack that a body can move for a while before its own is out of date.
//!
//! The plane is cut into coarse cells of about 5.5 units. A body's fat AABB covers all that the body
//! can cover while its bottom-left corner stays in one coarse cell.

use crate::{Aabb, Fixed, Vector};

const SHIFT: u32 = 17;
/// The side of a coarse cell.
pub(crate) const COARSE_CELL: Fixed = Fixed(1 << SHIFT);

/// The fat AABB of a body at `bounds`.
#[inline]
pub(crate) fn fatten(bounds: &Aabb) -> Aabb {
    let (snap, slack) = (|edge: Fixed| Fixed(edge.0 >> SHIFT << SHIFT), COARSE_CELL - Fixed::STEP);
    Aabb::at((snap(bounds.left), snap(bounds.bottom)), bounds.size() + Vector::new(slack, slack))
}

/// Whether a body has the same fat AABB with its corner at either place.
#[inline]
pub(crate) fn keeps_fat_aabb(from: Vector, to: Vector) -> bool {
    ((from.x.0 ^ to.x.0) | (from.y.0 ^ to.y.0)) >> SHIFT == 0
}
