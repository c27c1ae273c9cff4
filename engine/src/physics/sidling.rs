//! Moves that meet nothing, but are no stride: over uneven ground, or among sleepers.

use super::footing::Footing;
use super::glance::glance;
use super::{Physics, Stage};
use crate::level::{Blueprint, Flags, class};
use crate::{Fixed, Side, Vector};

impl Physics<'_> {
    /// Makes a body's own move, within its leeway. Returns false, and does nothing, unless it is that simple.
    #[inline(never)]
    pub(super) fn sidle(&mut self, slot: usize, movement: Vector) -> bool {
        let body = &self.stage.bodies[slot];
        if body.flags.intersects(Flags::CARES) || !body.has_room_for(movement) {
            return false;
        }
        self.scratch.slots.clear();
        let Some(mut footing) =
            self.stage.glance(self.level, slot, movement, &mut self.scratch.slots)
        else {
            return false;
        };
        let (space, body) = (self.space(), &self.stage.bodies[slot]);
        let floor = body.floor_after(movement).filter(|_| !footing.is_some());
        if floor.is_none() && body.bottoms_out(movement) {
            let (feet, mut cares) = (body.bounds.moved(movement), false);
            let under = feet.beyond(Side::Bottom, Fixed::STEP);
            space.each_fixed_obstacle(body, &under, class::PROMINENT, |floor| {
                cares |= footing.consider(&feet, &floor) & floor.id.flags.intersects(Flags::CARES);
            });
            if cares {
                return false;
            }
        }
        self.stage.bodies[slot].land_on(floor.unwrap_or(footing.ground()), footing.is_belt());
        self.stage.slide(slot, movement);
        if !self.scratch.slots.is_empty() {
            self.carry(slot, movement);
        }
        true
    }
}

impl Stage {
    /// Has a body [`glance`] at all that it could meet or carry on a move.
    pub(super) fn glance(
        &mut self,
        level: &Blueprint,
        slot: usize,
        movement: Vector,
        riders: &mut Vec<usize>,
    ) -> Option<Footing> {
        let company = self.traffic.meet(slot, &self.bodies[slot], movement, class::PHYSICAL);
        glance(&self.bodies, slot, movement, &level.kinds, company, riders)
    }
}
