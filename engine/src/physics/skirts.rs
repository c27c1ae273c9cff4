//! Keeps bodies on a slope from passing over and under each other.
//!
//! A body on a slope rests on one corner. On a steep one, the gap under its other corner may be higher
//! than a neighbour, which would walk in under it rather than meet it. That gap is its *skirt*, and
//! between two bodies it is solid from the side, as if the upper one reached down to the ground.

use super::query::Collider;
use super::space::Space;
use super::steps::HIGHEST_STEP;
use crate::collision::{Obstacle, Solidity};
use crate::storage::class;
use crate::{Aabb, Fixed, Side, Vector};

/// In units.
pub(super) const LONGEST_SKIRT: i32 = 4;

impl Space<'_> {
    /// Visits the bodies above and below `area` that the one in `slot` would meet there by a skirt,
    /// its own or theirs. Each comes as a box that is level with it, and solid on the face towards it.
    #[inline(always)]
    pub(super) fn each_skirt(
        self,
        slot: usize,
        area: &Aabb,
        mut visit: impl FnMut(Obstacle<Collider>),
    ) {
        if self.level.has_slopes {
            self.find_skirts(slot, area, &mut visit);
        }
    }

    #[inline(never)]
    fn find_skirts(self, slot: usize, area: &Aabb, visit: &mut dyn FnMut(Obstacle<Collider>)) {
        let mover = self.state.bodies[slot].bounds();
        let column = area.swept((0, LONGEST_SKIRT)).swept((0, -LONGEST_SKIRT));
        self.each_neighbour(slot, &column, class::BLOCKER, |id, other| {
            let (other, is_solid) = (other.bounds(), id.flags.solidity() == Solidity::Solid);
            let bounds = Aabb { left: other.left, right: other.right, ..mover };
            let face = [Side::Left, Side::Right].into_iter().find(|&it| other.gap(it, &mover) >= 0);
            let Some(face) =
                face.filter(|_| is_solid && id.flags.is_dynamic() && bounds.overlaps(area))
            else {
                return;
            };
            let (upper, downhill, lower) = match () {
                () if other.bottom >= mover.top => (id.slot as usize, face, mover),
                () if mover.bottom >= other.top => (slot, face.opposite(), other),
                () => return,
            };
            if self.is_near_slope(slot, Vector::ZERO)
                && self.hem(upper, downhill).is_some_and(|hem| hem < lower.top)
            {
                visit(Obstacle { id, bounds, solidity: Solidity::OneWay(face) });
            }
        });
    }

    /// The height of the ground under a body's `side`, if it is on a slope that falls that way.
    fn hem(self, slot: usize, side: Side) -> Option<Fixed> {
        let body = &self.state.bodies[slot];
        let under = body.bounds().beyond(Side::Bottom, LONGEST_SKIRT);
        let (mut highest, mut outermost_step, mut hem) = (None, None, under.bottom);
        self.each(&under, class::BLOCKER, self.filter(body), |Collider { flags, .. }, bounds| {
            let is_ground = !flags.is_dynamic() && flags.solidity().stops_at(Side::Top);
            if !is_ground || bounds.top > under.top {
                return;
            }
            let reach = side.outward(bounds.edge(side));
            highest = highest.max(Some((bounds.top, reach)));
            outermost_step = outermost_step.max(flags.is_slope().then_some(reach));
            if reach >= side.outward(under.edge(side)) {
                hem = hem.max(bounds.top);
            }
        });
        let (top, reach) = highest?;
        (under.top - top <= HIGHEST_STEP && outermost_step? > reach).then_some(hem)
    }
}
