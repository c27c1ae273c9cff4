//! Bodies that stand on one that has moved, and go along with it.

use super::Physics;
use super::Space;
use super::convoy::Demand;
use crate::level::{Flags, class};
use crate::{Fixed, Side, Vector};

impl Physics<'_> {
    /// Takes along whatever stood on a body that has just moved by `movement`.
    #[inline]
    pub(super) fn carry_riders(&mut self, slot: usize, movement: Vector) {
        let (space, body) =
            (Space { level: self.level, state: self.state }, &self.state.bodies[slot]);
        if !body.carries(movement) {
            return;
        }
        let (start, riders) = (body.bounds.moved(-movement), &mut self.scratch.slots);
        riders.clear();
        space.each_neighbour(
            slot,
            &start.beyond(Side::Top, Fixed::STEP),
            class::PHYSICAL,
            |near, other| {
                riders.extend(other.rides(body, &start).then_some(near.slot as usize));
            },
        );
        self.state.traffic.forget_company();
        if !self.scratch.slots.is_empty() {
            self.carry(slot, movement);
        }
    }

    /// Takes the riders in `slots` along by the `movement` of their `carrier`, as far as each can go.
    pub(super) fn carry(&mut self, carrier: usize, movement: Vector) {
        if !self.state.bodies[carrier].carries(movement) {
            return;
        }
        let mut riders = std::mem::take(&mut self.scratch.slots);
        if !self.tow(&mut riders, movement) {
            self.haul(&riders, movement);
            riders.iter().for_each(|&rider| self.state.update_ground(self.level, rider));
        }
        self.scratch.slots = riders;
    }

    fn haul(&mut self, riders: &[usize], movement: Vector) {
        for (side, distance) in movement.legs() {
            self.with_convoy(|physics, convoy| {
                for &rider in riders {
                    convoy.join(rider, Demand { carried: distance, ..Demand::default() }, rider);
                }
                convoy.solve(physics.space(), side, Flags::empty());
                physics.march(convoy, side);
            });
        }
    }

    /// Moves `riders`, and all that ride them, by the whole of `movement`, and finds the footing of
    /// the former. Returns false, and moves none, if it takes more than a glance to see that they can.
    fn tow(&mut self, riders: &mut Vec<usize>, movement: Vector) -> bool {
        let (first_riders, mut checked, mut first_footing) = (riders.len(), 0, None);
        while let Some(&slot) = riders.get(checked) {
            let fits = self.can_be_towed(slot, movement);
            let Some(footing) =
                fits.then(|| self.state.glance(self.level, slot, movement, riders)).flatten()
            else {
                riders.truncate(first_riders);
                return false;
            };
            first_footing.get_or_insert(footing);
            checked += 1;
        }
        riders.iter().for_each(|&slot| self.state.translate(slot, movement));
        // There is seldom more than one, and its glance has found its footing, unless there is a floor.
        for &slot in &riders[..first_riders] {
            let body = &mut self.state.bodies[slot];
            match first_footing.take().filter(|_| !body.bottoms_out(Vector::ZERO)) {
                Some(footing) => body.stand_on(footing.ground(), footing.is_belt()),
                None => self.state.update_ground(self.level, slot),
            }
        }
        true
    }

    /// Whether, other bodies apart, carrying this one by `movement` does no more than move it.
    pub(super) fn can_be_towed(&mut self, slot: usize, movement: Vector) -> bool {
        // What a carried body ends up against is touched, so there must be a step to spare.
        let further = movement
            + Vector::new(Fixed(movement.x.sign().into()), Fixed(movement.y.sign().into()));
        let flags = self.state.bodies[slot].flags;
        if !flags.is_dynamic()
            || flags.intersects(Flags::WANTS_CONTACTS | Flags::EMBEDDED | Flags::CLIMBING)
        {
            return false;
        }
        if !self.state.bodies[slot].has_room_for(further) {
            self.renew_leeway(slot, further);
        }
        self.state.bodies[slot].has_room_for(further)
    }
}
