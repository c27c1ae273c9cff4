//! Squares of nearly three units, for what need be known only roughly.

use crate::{Aabb, Fixed, Vector};

/// A patch is `1 << PATCH` steps a side.
pub(crate) const PATCH: u32 = 16;

/// The low bits of a patch's column and row.
pub(super) type Patch = [u16; 2];

#[inline(always)]
pub(super) fn patch_of(point: Vector) -> Patch {
    [(point.x.0 >> PATCH) as u16, (point.y.0 >> PATCH) as u16]
}

#[inline(always)]
pub(crate) fn is_same_patch(one: Vector, other: Vector) -> bool {
    ((one.x.0 ^ other.x.0) | (one.y.0 ^ other.y.0)) >> PATCH == 0
}

/// All that a box may cover while its corner stays in its patch.
#[inline(always)]
pub(super) fn blurred(bounds: &Aabb) -> Aabb {
    let (corner, side) = (|edge: Fixed| Fixed(edge.0 >> PATCH << PATCH), Fixed(1 << PATCH));
    Aabb::at((corner(bounds.left), corner(bounds.bottom)), bounds.size() + Vector::new(side, side))
}

/// Visits the positions of the `patches` that touch `area`, and perhaps of some that look alike.
#[inline(always)]
pub(super) fn each_patch_in(patches: &[Patch], area: &Aabb, mut visit: impl FnMut(usize)) {
    const AT_ONCE: usize = 32;
    let across = |low: Fixed, high: Fixed| {
        ((high.0 >> PATCH) - (low.0 >> PATCH)).min(u16::MAX.into()) as u16
    };
    let (first, span) =
        (patch_of(area.position()), [across(area.left, area.right), across(area.bottom, area.top)]);
    let is_in = |[x, y]: Patch| {
        (x.wrapping_sub(first[0]) <= span[0]) & (y.wrapping_sub(first[1]) <= span[1])
    };
    for (number, chunk) in patches.chunks(AT_ONCE).enumerate() {
        // With no early way out, this is compiled to vector instructions.
        if chunk.iter().fold(false, |any, &patch| any | is_in(patch)) {
            let found = (number * AT_ONCE..).zip(chunk).filter(|&(_, &patch)| is_in(patch));
            found.for_each(|(slot, _)| visit(slot));
        }
    }
}
