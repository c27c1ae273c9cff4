//! What a body stands on.

use super::{Body, Near, Space};
use crate::collision::Obstacle;
use crate::level::{Flags, NONE, class};
use crate::{Aabb, Fixed, Side};

/// Picks, of all that a body stands on, the one that carries it: the widest under it, and of equals
/// one that can move.
pub(super) struct Footing {
    feet: Aabb,
    best: Option<((Fixed, bool, u32), Flags)>,
}

impl Footing {
    /// `None` for a body that is rising, is dead, or is a platform.
    #[inline]
    pub(super) fn of(body: &Body) -> Option<Self> {
        let can_stand =
            body.velocity.y <= 0 && body.flags.is_free() && body.flags.contains(Flags::ALIVE);
        can_stand.then(|| Self::at(body.bounds))
    }

    #[inline]
    pub(super) fn at(feet: Aabb) -> Self {
        Self { feet, best: None }
    }

    /// Returns whether the body stands on `obstacle`.
    #[inline]
    pub(super) fn consider(&mut self, obstacle: &Obstacle<Near>) -> bool {
        let supports = obstacle.supports(&self.feet);
        if supports {
            let width = self.feet.right.min(obstacle.bounds.right)
                - self.feet.left.max(obstacle.bounds.left);
            let rank = (width, obstacle.id.slot != NONE, obstacle.id.index);
            if self.best.is_none_or(|(best, _)| rank > best) {
                self.best = Some((rank, obstacle.id.flags));
            }
        }
        supports
    }

    #[inline]
    pub(super) fn ground(&self) -> Option<(u32, Flags)> {
        self.best.map(|((.., index), flags)| (index, flags))
    }
}

impl Space<'_> {
    /// The box around all that the body in `slot` would stand on, were it at `feet`.
    pub(super) fn ground_under(self, slot: usize, feet: &Aabb) -> Option<Aabb> {
        let mut hull = None;
        self.each_obstacle(
            slot,
            &feet.beyond(Side::Bottom, Fixed::STEP),
            class::PROMINENT,
            |ground| {
                if ground.supports(feet) {
                    hull = Some(ground.bounds.union(&hull.unwrap_or(ground.bounds)));
                }
            },
        );
        hull
    }

    /// The entity index and the flags of what a body stands on.
    pub(crate) fn ground_of(self, slot: usize) -> Option<(u32, Flags)> {
        let body = &self.stage.bodies[slot];
        let mut footing = Footing::of(body)?;
        let under = body.bounds.beyond(Side::Bottom, Fixed::STEP);
        self.each_obstacle(slot, &under, class::PROMINENT, |obstacle| {
            _ = footing.consider(&obstacle)
        });
        footing.ground()
    }
}
