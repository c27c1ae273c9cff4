//! What a body stands on.

use std::hint::select_unpredictable;

use super::{Body, Near, Space};
use crate::collision::Obstacle;
use crate::level::{Flags, NONE, class};
use crate::{Aabb, Fixed, Level, Side};

/// Picks, of all that a body stands on, the one that carries it: the widest under it, and of equals
/// one that can move.
///
/// It is one number, so that picking takes no branch. From the highest bits: the width in steps,
/// whether it is a body, its entity index, and whether it is a belt.
#[derive(Clone, Copy, Default)]
pub(super) struct Footing(i64);

const IS_BODY: u32 = 26;
const WIDTH: u32 = IS_BODY + 1;
const _: () = assert!(4 * Level::MAX_ENTITIES < 1 << (IS_BODY - 1), "every index must fit");

impl Footing {
    /// Returns whether a body at `feet` stands on `obstacle`.
    #[inline(always)]
    pub(super) fn consider(&mut self, feet: &Aabb, obstacle: &Obstacle<Near>) -> bool {
        let (Near { index, slot, flags }, width) = (obstacle.id, obstacle.width_under(feet));
        let which = u32::from(slot != NONE) << IS_BODY
            | index << 1
            | u32::from(flags.contains(Flags::BELT));
        self.0 = self.0.max(width.0 << WIDTH | i64::from(which));
        width > 0
    }

    #[inline(always)]
    pub(super) fn is_some(self) -> bool {
        self.0 >> WIDTH != 0
    }

    /// The entity index of the ground, or `NONE`.
    #[inline(always)]
    pub(super) fn ground(self) -> u32 {
        select_unpredictable(self.is_some(), (self.0 as u32 % (1 << IS_BODY)) >> 1, NONE)
    }

    #[inline(always)]
    pub(super) fn is_belt(self) -> bool {
        self.is_some() & (self.0 & 1 == 1)
    }
}

impl Body {
    /// False for one that is rising, is dead, or is a platform.
    #[inline]
    pub(super) fn can_stand(&self) -> bool {
        self.velocity.y <= 0 && self.flags.is_dynamic() && self.flags.contains(Flags::ALIVE)
    }
}

impl Space<'_> {
    /// The box around all that the body in `slot` would stand on, were it at `feet`.
    pub(super) fn ground_under(self, slot: usize, feet: &Aabb) -> Option<Aabb> {
        let mut hull = None;
        self.each_obstacle(
            slot,
            &feet.beyond(Side::Bottom, Fixed::STEP),
            class::BLOCKER,
            |ground| {
                if ground.supports(feet) {
                    hull = Some(ground.bounds.union(&hull.unwrap_or(ground.bounds)));
                }
            },
        );
        hull
    }

    /// What a body stands on.
    pub(super) fn footing_of(self, slot: usize) -> Footing {
        let (body, mut footing) = (&self.state.bodies[slot], Footing::default());
        if body.can_stand() {
            let under = body.bounds.beyond(Side::Bottom, Fixed::STEP);
            self.each_obstacle(slot, &under, class::BLOCKER, |obstacle| {
                footing.consider(&body.bounds, &obstacle);
            });
        }
        footing
    }
}
