//! Fat AABBs: boxes with enough slack that a body can move for a while before its own is out of date.
//!
//! The plane is cut into coarse cells of about 2.7 units. A body's fat AABB covers all that the body
//! can cover while its bottom-left corner stays in one coarse cell.

use crate::{Aabb, Fixed, Vector};

/// A coarse cell is `1 << SHIFT` steps a side.
const SHIFT: u32 = 16;

/// The fat AABB of a body at `bounds`.
#[inline]
pub(crate) fn fatten(bounds: &Aabb) -> Aabb {
    let (snap, slack) = (|edge: Fixed| Fixed(edge.0 >> SHIFT << SHIFT), Fixed((1 << SHIFT) - 1));
    Aabb::at((snap(bounds.left), snap(bounds.bottom)), bounds.size() + Vector::new(slack, slack))
}

/// Whether a body has the same fat AABB with its corner at either place.
#[inline]
pub(crate) fn keeps_fat_aabb(from: Vector, to: Vector) -> bool {
    ((from.x.0 ^ to.x.0) | (from.y.0 ^ to.y.0)) >> SHIFT == 0
}

/// A box rounded outwards to coarse cells and packed into one word, so that one subtraction tests it
/// for overlap. Its four 16-bit fields hold left, bottom, minus right and minus top, in 15 bits each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CoarseAabb(u64);

/// The top bit of each field.
const TOP_BITS: u64 = 0x8000_8000_8000_8000;
/// Cells further from the origin than this count as this far, which loses no overlap.
const REACH: i64 = 0x3FFF;

impl CoarseAabb {
    /// It overlaps nothing.
    pub(crate) const NONE: Self = Self(!TOP_BITS);

    #[inline]
    pub(crate) fn new(bounds: &Aabb) -> Self {
        let [left, bottom, right, top] = cells(bounds);
        Self(pack([left, bottom, -right, -top]))
    }

    /// A test that accepts every box that overlaps `area`, and some that are only near it.
    #[inline]
    pub(crate) fn overlap_test(area: &Aabb) -> impl Fn(Self) -> bool + use<> {
        let [left, bottom, right, top] = cells(area);
        let limits = pack([right, top, -left, -bottom]) | TOP_BITS;
        // A field's top bit is borrowed just when the field is over its limit.
        move |Self(fields)| (limits - fields) & TOP_BITS == TOP_BITS
    }
}

#[inline]
fn cells(bounds: &Aabb) -> [i64; 4] {
    let cell = |edge: Fixed| (edge.0 >> SHIFT).clamp(-REACH, REACH);
    [cell(bounds.left), cell(bounds.bottom), cell(bounds.right), cell(bounds.top)]
}

#[inline]
fn pack([a, b, c, d]: [i64; 4]) -> u64 {
    let field = |cell: i64| (cell + REACH) as u64;
    field(a) | field(b) << 16 | field(c) << 32 | field(d) << 48
}
