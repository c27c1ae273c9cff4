//! Moves among other bodies, or over uneven ground, that meet nothing and so need no sweep.
//!
//! Each of these does just what the general rule would, or else does nothing and says so.

use super::footing::Footing;
use super::{Body, Physics, Space};
use crate::collision::Solidity;
use crate::level::{Flags, class};
use crate::{Fixed, Side, Vector};

impl Physics<'_> {
    /// Makes a body's own move, within its leeway. Returns whether it was that simple.
    #[inline(never)]
    pub(super) fn sidle(&mut self, slot: usize, movement: Vector) -> bool {
        let space = Space { level: self.level, stage: self.stage };
        let body = &self.stage.bodies[slot];
        let (end, is_solid) = (body.bounds.moved(movement), body.flags.contains(Flags::SOLID));
        let classes = if is_solid { class::PHYSICAL } else { class::PROMINENT };
        let riders = &mut self.scratch.slots;
        riders.clear();
        if body.flags.intersects(Flags::CARES) || !body.leeway.room().contains(&end) {
            return false;
        }
        let Some(mut footing) = space.glance(slot, movement, classes, riders) else {
            return false;
        };
        let mut ground = footing.ground();
        if ground.is_none() && body.leeway.covers(&end) {
            ground = body.leeway.ground_under(&end, body.velocity);
        } else if end.bottom == body.leeway.room().bottom {
            let (under, mut cares) = (end.beyond(Side::Bottom, Fixed::STEP), false);
            space.each_fixed_obstacle(body, &under, class::PROMINENT, |floor| {
                cares |= footing.consider(&floor) & floor.id.flags.intersects(Flags::CARES);
            });
            if cares {
                return false;
            }
            ground = footing.ground();
        }
        let ground = ground.filter(|_| body.velocity.y <= 0);
        self.stage.bodies[slot].land_on(ground);
        self.stage.slide(slot, movement);
        if is_solid && !self.scratch.slots.is_empty() && movement != Vector::ZERO {
            self.carry(movement);
        }
        true
    }

    /// Moves `riders`, and all that ride them, by the whole of `movement`. Returns whether it was that simple.
    pub(super) fn tow(&mut self, riders: &mut Vec<usize>, movement: Vector) -> bool {
        let (first_riders, mut checked) = (riders.len(), 0);
        while let Some(&slot) = riders.get(checked) {
            if !self.can_be_towed(slot, movement) || !self.is_clear(slot, movement, riders) {
                riders.truncate(first_riders);
                return false;
            }
            checked += 1;
        }
        riders.iter().for_each(|&slot| self.stage.translate(slot, movement));
        riders.truncate(first_riders);
        true
    }

    fn is_clear(&mut self, slot: usize, movement: Vector, riders: &mut Vec<usize>) -> bool {
        self.stage.traffic.meet(slot, &self.stage.bodies[slot], movement, class::PHYSICAL);
        self.space().glance(slot, movement, class::PHYSICAL, riders).is_some()
    }

    /// Whether, other bodies apart, carrying this one by `movement` does no more than move it.
    pub(super) fn can_be_towed(&mut self, slot: usize, movement: Vector) -> bool {
        // What a carried body ends up against is touched, so there must be a step to spare.
        let further = movement
            + Vector::new(Fixed(movement.x.sign().into()), Fixed(movement.y.sign().into()));
        let fits = |body: &Body| body.leeway.room().contains(&body.bounds.moved(further));
        let flags = self.stage.bodies[slot].flags;
        if !flags.is_free() || flags.intersects(Flags::CARES | Flags::EMBEDDED | Flags::CLIMBING) {
            return false;
        }
        if !fits(&self.stage.bodies[slot]) {
            self.renew_leeway(slot, further);
        }
        fits(&self.stage.bodies[slot])
    }
}

impl Space<'_> {
    /// Looks around a move. If no other body is in its way or wants to know, gives its footing on
    /// those that it ends up on, and adds to `riders` those that stand on it.
    #[inline(always)]
    fn glance(
        self,
        slot: usize,
        movement: Vector,
        classes: u8,
        riders: &mut Vec<usize>,
    ) -> Option<Footing> {
        let body = &self.stage.bodies[slot];
        let end = body.bounds.moved(movement);
        let path = body.bounds.union(&end);
        let (mut footing, mut is_simple) = (Footing::at(end), true);
        self.each_neighbour(
            slot,
            &path.grown(Fixed::STEP),
            classes,
            #[inline(always)]
            |near, other| {
                if let Some(obstacle) = self.obstacle_to(body, near, &other.bounds) {
                    let blocks =
                        (obstacle.solidity != Solidity::Open) & other.bounds.overlaps(&path);
                    is_simple &= !blocks & !near.flags.intersects(Flags::CARES);
                    footing.consider(&obstacle);
                }
                if other.rides(body, &body.bounds) {
                    riders.push(near.slot as usize);
                }
            },
        );
        is_simple.then_some(footing)
    }
}
