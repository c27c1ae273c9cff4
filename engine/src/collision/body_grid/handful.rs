//! A few moving boxes, of any size and class, that are quicker to look through than to index.

use wide::i32x4;

use super::bucket::ones;
use crate::Aabb;
use crate::geometry::PackedAabb;

/// Only slots below this can be in a handful.
pub(super) const FEW: usize = u32::BITS as usize;
const LANES: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Handful {
    /// For each four slots: their left, bottom, right and top edges.
    edges: [[[i32; LANES]; 4]; FEW / LANES],
    /// For each bit of a class: a bit for each slot that has it.
    members: [u32; 3],
}

impl Handful {
    pub(super) fn insert(&mut self, slot: usize, bounds: &Aabb, class: u8) {
        self.members[class.ilog2() as usize] |= 1 << slot;
        self.follow(slot, bounds);
    }

    pub(super) fn remove(&mut self, slot: usize) {
        self.members = self.members.map(|members| members & !1_u32.unbounded_shl(slot as u32));
    }

    #[inline]
    pub(super) fn follow(&mut self, slot: usize, bounds: &Aabb) {
        let edges = PackedAabb::new(bounds).edges();
        for (side, edge) in self.edges[slot / LANES].iter_mut().zip(edges) {
            side[slot % LANES] = edge;
        }
    }

    /// The classes of its boxes.
    pub(super) fn classes(&self) -> u8 {
        (0..).zip(self.members).map(|(bit, members)| u8::from(members != 0) << bit).sum()
    }

    /// The slots of `classes` that may overlap `area`, but for `except`.
    #[inline(always)]
    pub(super) fn near(
        &self,
        area: &Aabb,
        classes: u8,
        except: Option<usize>,
    ) -> impl Iterator<Item = usize> {
        let of_class = |bit: usize| self.members[bit] * u32::from(classes >> bit & 1);
        let own = except.map_or(0, |slot| 1_u32.unbounded_shl(slot as u32));
        let wanted = (of_class(0) | of_class(1) | of_class(2)) & !own;
        ones(if wanted == 0 { 0 } else { wanted & self.overlapping(area, wanted.ilog2() as usize) })
    }

    /// A bit for each slot, up to `last` at least, whose box overlaps `area`.
    #[inline(always)]
    fn overlapping(&self, area: &Aabb, last: usize) -> u32 {
        let [left, bottom, right, top] = PackedAabb::new(area).edges();
        let mut found = 0;
        for edges in self.edges[..=last / LANES].iter().rev() {
            let below = |side: usize, edge| i32x4::from(edges[side]).simd_lt(i32x4::splat(edge));
            let above = |side: usize, edge| i32x4::from(edges[side]).simd_gt(i32x4::splat(edge));
            let overlaps = below(0, right) & below(1, top) & above(2, left) & above(3, bottom);
            found = found << LANES | overlaps.to_bitmask();
        }
        found
    }
}
