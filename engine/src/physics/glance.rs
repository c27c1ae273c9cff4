//! A look at the bodies around a move, to see that it meets nothing and so needs no sweep.

use super::footing::Footing;
use super::{Body, Near};
use crate::Vector;
use crate::collision::{Obstacle, Solidity};
use crate::level::{Archetype, Flags};

/// A pair with either of these is left to the whole rule if it so much as touches. Whether a
/// ladder's top is solid depends on things further off.
const TOUCHY: Flags = Flags::WANTS_CONTACTS.union(Flags::LADDER);

/// Looks at a body's `company`. If none is in its way or wants to know of it, gives the footing
/// among them in which its move ends, and adds to `riders` those that stand on it.
#[inline(always)]
pub(super) fn glance(
    bodies: &[Body],
    slot: usize,
    movement: Vector,
    archetypes: &[Archetype],
    company: &[u32],
    riders: &mut Vec<usize>,
) -> Option<Footing> {
    let (body, mut footing) = (&bodies[slot], Footing::default());
    let filter = |body: &Body| archetypes[body.archetype as usize].filter;
    for &slot in company {
        let other = &bodies[slot as usize];
        if !filter(body).meets(filter(other)) {
            continue;
        }
        let telling =
            (body.flags & TOUCHY) | (other.flags & (TOUCHY | Flags::SOLID | Flags::ONE_WAY));
        footing = if telling == Flags::SOLID {
            body.pass(movement, slot, other, Solidity::Solid, footing)?
        } else {
            body.pass_any(movement, slot, other, footing)?
        };
        if other.ground == body.index && other.rides(body, &body.bounds) {
            riders.push(slot as usize);
        }
    }
    Some(footing)
}

impl Body {
    /// Adds `other`, which is in `slot` and is not open, to `footing`. `None` if it may be in the way.
    #[inline(always)]
    fn pass(
        &self,
        movement: Vector,
        slot: u32,
        other: &Self,
        solidity: Solidity,
        mut footing: Footing,
    ) -> Option<Footing> {
        if other.bounds.overlaps(&self.bounds.swept(movement)) {
            return None;
        }
        let id = Near { index: other.index, slot, flags: other.flags };
        footing.consider(
            &self.bounds.moved(movement),
            &Obstacle { id, bounds: other.bounds, solidity },
        );
        Some(footing)
    }

    /// As [`pass`](Self::pass), for any body at all.
    #[inline(never)]
    fn pass_any(
        &self,
        movement: Vector,
        slot: u32,
        other: &Self,
        footing: Footing,
    ) -> Option<Footing> {
        if (self.flags | other.flags).intersects(TOUCHY) {
            return (!other.bounds.overlaps(&self.surroundings(movement))).then_some(footing);
        }
        match other.flags.solidity() {
            Solidity::Open => Some(footing),
            Solidity::OneWay(face) if self.slips_through(face, Some(other)) => Some(footing),
            solidity => self.pass(movement, slot, other, solidity, footing),
        }
    }
}
