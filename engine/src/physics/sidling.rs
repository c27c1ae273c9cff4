//! Moves that meet nothing, but are no stride: over uneven ground, or among sleepers.

use super::footing::Footing;
use super::glance::glance;
use super::{LevelState, Physics};
use crate::level::{Blueprint, Flags, class};
use crate::{Fixed, Side, Vector};

impl Physics<'_> {
    /// Makes a body's own move, within its leeway. Returns false, and does nothing, unless it is that simple.
    #[inline(never)]
    pub(super) fn sidle(&mut self, slot: usize, movement: Vector) -> bool {
        let body = &self.state.bodies[slot];
        if body.flags.intersects(Flags::WANTS_CONTACTS) || !body.has_room_for(movement) {
            return false;
        }
        self.scratch.slots.clear();
        let Some(mut footing) =
            self.state.glance(self.level, slot, movement, &mut self.scratch.slots)
        else {
            return false;
        };
        let (space, body) = (self.space(), &self.state.bodies[slot]);
        let floor = body.floor_after(movement).filter(|_| !footing.is_some());
        if floor.is_none() && body.bottoms_out(movement) {
            let (feet, mut cares) = (body.bounds.moved(movement), false);
            let under = feet.beyond(Side::Bottom, Fixed::STEP);
            space.each_fixed_obstacle(body, &under, class::BLOCKER, |floor| {
                cares |= footing.consider(&feet, &floor)
                    & floor.id.flags.intersects(Flags::WANTS_CONTACTS);
            });
            if cares {
                return false;
            }
        }
        self.state.bodies[slot].land_on(floor.unwrap_or(footing.ground()), footing.is_belt());
        self.state.slide(slot, movement);
        if !self.scratch.slots.is_empty() {
            self.carry(slot, movement);
        }
        true
    }
}

impl LevelState {
    /// Has a body [`glance`] at all that it could meet or carry on a move.
    pub(super) fn glance(
        &mut self,
        level: &Blueprint,
        slot: usize,
        movement: Vector,
        riders: &mut Vec<usize>,
    ) -> Option<Footing> {
        let company = self.traffic.meet(slot, &self.bodies[slot], movement, class::PHYSICAL);
        glance(&self.bodies, slot, movement, &level.archetypes, company, riders)
    }
}
