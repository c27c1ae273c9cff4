//! Boxes in 32 bits, whose four edges are worked on at once.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x4};
use serde::{Deserialize, Serialize};

use super::{Aabb, Fixed, Vector};

/// An [`Aabb`] in half the space. It is exact to over 89,000 units each way, well outside the world.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PackedAabb([i32; 4]);

/// Flipping the bits of the right and the top reverses their order, so that lower is further out for
/// every edge.
const FAR_EDGES: [i32; 4] = [0, 0, -1, -1];

/// Evaluates `body` with each name bound to a vector of four numbers. Every processor of a target has
/// the baseline, so the choice of instructions is made in compiling.
macro_rules! with_lanes {
    ($($name:ident = $lanes:expr),* => $body:expr) => {
        dispatch!(Level::baseline(), simd => {
            $(let $name = i32x4::simd_from(simd, $lanes);)*
            $body
        })
    };
}

impl PackedAabb {
    /// Inside out, so that it holds and overlaps nothing.
    pub(crate) const NOWHERE: Self = Self([i32::MAX, i32::MAX, i32::MIN, i32::MIN]);

    /// A box that reaches further out is moved in until it fits.
    #[inline]
    pub(crate) fn new(bounds: &Aabb) -> Self {
        Self::clipped(&bounds.moved(fitting(bounds, Vector::ZERO)))
    }

    /// The part of `area` that can be packed.
    #[inline]
    pub(crate) fn clipped(&Aabb { left, bottom, right, top }: &Aabb) -> Self {
        let clip = |edge: Fixed| edge.0.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        Self([clip(left), clip(bottom), clip(right), clip(top)])
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> Aabb {
        let edge = |at: usize| Fixed(self.0[at].into());
        Aabb::new(edge(0), edge(1), edge(2), edge(3))
    }

    /// From its left, bottom, right and top.
    #[inline(always)]
    pub(crate) fn from_edges(edges: [i32; 4]) -> Self {
        Self(edges)
    }

    #[inline(always)]
    pub(crate) fn edges(&self) -> [i32; 4] {
        self.0
    }

    /// As much of `movement` as leaves it exact.
    #[inline]
    pub(crate) fn limit(&self, movement: Vector) -> Vector {
        fitting(&self.get(), movement)
    }

    /// Whether a movement is within the [`limit`](Self::limit) of every box in or near the world.
    #[inline(always)]
    pub(crate) fn is_short(Vector { x, y }: Vector) -> bool {
        const LONGEST: i64 = 1 << 28;
        ((x.0 + LONGEST) | (y.0 + LONGEST)) as u64 >> 1 < LONGEST as u64
    }

    /// As [`Aabb::moved`], for a movement that is within its [`limit`](Self::limit).
    #[inline(always)]
    pub(crate) fn moved(&self, Vector { x, y }: Vector) -> Self {
        let change = [x.0 as i32, y.0 as i32, x.0 as i32, y.0 as i32];
        with_lanes!(edges = self.0, change = change => Self((edges + change).into()))
    }

    /// As [`Aabb::swept`], for a movement that is within its [`limit`](Self::limit).
    #[inline(always)]
    pub(crate) fn swept(&self, movement: Vector) -> Self {
        with_lanes!(start = self.0, end = self.moved(movement).0, far = FAR_EDGES => {
            Self(((start ^ far).min(end ^ far) ^ far).into())
        })
    }

    /// The box with an offset added to each edge, which is then shifted right.
    #[inline(always)]
    pub(crate) fn scaled(&self, offsets: [i32; 4], shift: u32) -> Self {
        with_lanes!(edges = self.0, offsets = offsets => Self(((edges + offsets) >> shift).into()))
    }

    #[inline(always)]
    pub(crate) fn contains(&self, other: &Self) -> bool {
        with_lanes!(outer = self.0, inner = other.0, far = FAR_EDGES => {
            (outer ^ far).simd_gt(inner ^ far).to_bitmask() == 0
        })
    }

    #[inline(always)]
    pub(crate) fn overlaps(&self, &Self([left, bottom, right, top]): &Self) -> bool {
        with_lanes!(own = self.0, facing = [right, top, left, bottom], far = FAR_EDGES => {
            (own ^ far).simd_lt(facing ^ far).to_bitmask() == 0b1111
        })
    }
}

/// The nearest movement to `wanted` after which `bounds` can be packed.
#[inline]
fn fitting(bounds: &Aabb, wanted: Vector) -> Vector {
    let (least, most) = (Fixed(i32::MIN.into()), Fixed(i32::MAX.into()));
    Vector::new(
        wanted.x.min(most - bounds.right).max(least - bounds.left),
        wanted.y.min(most - bounds.top).max(least - bounds.bottom),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_boxes_agree_with_plain_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut pair =
            |least| Vector::new(Fixed(random.i64(least..5)), Fixed(random.i64(least..5)));
        for _ in 0..5000 {
            let (one, other) = (Aabb::at(pair(-4), pair(1)), Aabb::at(pair(-4), pair(1)));
            let ([packed, packed_other], by) =
                ([one, other].map(|it| PackedAabb::new(&it)), pair(-4));
            assert_eq!(packed.swept(by).get(), one.swept(by));
            assert_eq!(packed.contains(&packed_other), one.contains(&other));
            assert_eq!(packed.overlaps(&packed_other), one.overlaps(&other));
        }
    }

    #[test]
    fn a_box_that_is_too_far_out_keeps_its_size() {
        let packed = PackedAabb::new(&Aabb::at((100_000, -100_000), (2, 3))).get();
        assert!(packed.size() == Vector::new(2, 3) && !packed.overlaps(&Aabb::WORLD));
    }
}
