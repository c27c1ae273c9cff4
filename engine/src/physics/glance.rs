//! A look at the bodies around a move, to see that it meets nothing and so needs no sweep.

use super::footing::Footing;
use super::{Body, Near};
use crate::Vector;
use crate::collision::{Obstacle, Solidity};
use crate::level::{Flags, Kind};

/// Looks at a body's `company`. If none is in its way or wants to know of it, gives the footing
/// among them in which its move ends, and adds to `riders` those that stand on it.
#[inline(always)]
pub(super) fn glance(
    bodies: &[Body],
    slot: usize,
    movement: Vector,
    kinds: &[Kind],
    company: &[u32],
    riders: &mut Vec<usize>,
) -> Option<Footing> {
    let (body, mut footing) = (&bodies[slot], Footing::default());
    for &slot in company {
        let other = &bodies[slot as usize];
        let filter = |body: &Body| kinds[body.kind as usize].filter;
        if filter(body).meets(filter(other)) {
            let unusual = Flags::CARES | Flags::LADDER | Flags::ONE_WAY;
            footing = if (body.flags | other.flags) & unusual | other.flags & Flags::SOLID
                == Flags::SOLID
            {
                glance_at(body, movement, other, Solidity::Solid, footing)?
            } else {
                glance_at_unusual(body, movement, other, footing)?
            };
            if other.ground == body.index && other.rides(body, &body.bounds) {
                riders.push(slot as usize);
            }
        }
    }
    Some(footing)
}

#[inline(always)]
fn glance_at(
    body: &Body,
    movement: Vector,
    other: &Body,
    solidity: Solidity,
    mut footing: Footing,
) -> Option<Footing> {
    if other.bounds.overlaps(&body.bounds.swept(movement)) {
        return None;
    }
    let id = Near { index: other.index, slot: 0, flags: other.flags };
    footing
        .consider(&body.bounds.moved(movement), &Obstacle { id, bounds: other.bounds, solidity });
    Some(footing)
}

#[inline(never)]
fn glance_at_unusual(
    body: &Body,
    movement: Vector,
    other: &Body,
    footing: Footing,
) -> Option<Footing> {
    // Whether a ladder's top is solid depends on things further off.
    if (body.flags | other.flags).intersects(Flags::CARES | Flags::LADDER) {
        return (!other.bounds.overlaps(&body.surroundings(movement))).then_some(footing);
    }
    match other.flags.solidity() {
        Solidity::Open => Some(footing),
        Solidity::OneWay(face) if body.passes(face, Some(other)) => Some(footing),
        solidity => glance_at(body, movement, other, solidity, footing),
    }
}
