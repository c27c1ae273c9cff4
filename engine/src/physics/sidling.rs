//! Moves that meet nothing, but are no stride: over uneven ground, among sleepers, or as a rider.
//!
//! Each of these does just what the general rule would, or else does nothing and says so.

use super::footing::Footing;
use super::glance::glance;
use super::{Physics, Stage};
use crate::level::{Blueprint, Flags, class};
use crate::{Fixed, Side, Vector};

impl Physics<'_> {
    /// Makes a body's own move, within its leeway. Returns whether it was that simple.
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

    /// Moves `riders`, and all that ride them, by the whole of `movement`, and finds the footing of
    /// the former. Returns whether it was that simple.
    pub(super) fn tow(&mut self, riders: &mut Vec<usize>, movement: Vector) -> bool {
        let (first_riders, mut checked, mut first_footing) = (riders.len(), 0, None);
        while let Some(&slot) = riders.get(checked) {
            let is_free = self.can_be_towed(slot, movement);
            let Some(footing) =
                is_free.then(|| self.stage.glance(self.level, slot, movement, riders)).flatten()
            else {
                riders.truncate(first_riders);
                return false;
            };
            first_footing.get_or_insert(footing);
            checked += 1;
        }
        riders.iter().for_each(|&slot| self.stage.translate(slot, movement));
        for &slot in &riders[..first_riders] {
            let body = &mut self.stage.bodies[slot];
            match first_footing.take().filter(|_| !body.bottoms_out(Vector::ZERO)) {
                Some(footing) => body.stand_on(footing.ground(), footing.is_belt()),
                None => self.stage.find_footing(self.level, slot),
            }
        }
        true
    }

    /// Whether, other bodies apart, carrying this one by `movement` does no more than move it.
    pub(super) fn can_be_towed(&mut self, slot: usize, movement: Vector) -> bool {
        // What a carried body ends up against is touched, so there must be a step to spare.
        let further = movement
            + Vector::new(Fixed(movement.x.sign().into()), Fixed(movement.y.sign().into()));
        let flags = self.stage.bodies[slot].flags;
        if !flags.is_free() || flags.intersects(Flags::CARES | Flags::EMBEDDED | Flags::CLIMBING) {
            return false;
        }
        if !self.stage.bodies[slot].has_room_for(further) {
            self.renew_leeway(slot, further);
        }
        self.stage.bodies[slot].has_room_for(further)
    }
}

impl Stage {
    /// Has a body [`glance`] at all that it could meet or carry on a move.
    fn glance(
        &mut self,
        level: &Blueprint,
        slot: usize,
        movement: Vector,
        riders: &mut Vec<usize>,
    ) -> Option<Footing> {
        let company = self.traffic.find_company(slot, &self.bodies[slot], movement);
        glance(&self.bodies, slot, movement, &level.kinds, company, riders)
    }
}
