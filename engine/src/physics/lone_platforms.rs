//! Platforms that meet nothing but their own riders, and so need no convoy.

use super::{Physics, Space};
use crate::level::{Flags, class};
use crate::{Fixed, Vector};

impl Physics<'_> {
    /// Moves a platform and its riders, if nobody else comes within `margin` of their ways. Returns
    /// whether it did. No other platform moves anything further than `margin` in this tick.
    pub(super) fn move_alone(&mut self, slot: usize, movement: Vector, margin: Fixed) -> bool {
        let space = Space { level: self.level, state: self.state };
        let (platform, riders) = (&self.state.bodies[slot], &mut self.scratch.slots);
        let surroundings = platform.bounds.swept(movement).grown(margin + Fixed::STEP);
        // A ladder bears on bodies further off, as it decides whether the top of another is solid.
        let mut is_alone = !platform.flags.contains(Flags::LADDER);
        riders.clear();
        space.each_neighbour(slot, &surroundings, class::PHYSICAL, |near, other| {
            if other.flags.is_dynamic() {
                is_alone &= other.rides(platform, &platform.bounds)
                    && !platform.flags.intersects(Flags::WANTS_CONTACTS);
                riders.push(near.slot as usize);
            }
        });
        let count = riders.len();
        if !is_alone
            || !(0..count)
                .all(|at| self.rides_alone(self.scratch.slots[at], slot, movement, margin))
        {
            return false;
        }
        self.state.translate(slot, movement);
        // So does a convoy's driver, and the flags are part of the state.
        for (side, distance) in movement.legs() {
            self.state.bodies[slot].feel_shove(side, distance);
        }
        self.scratch.slots.iter().for_each(|&rider| self.state.translate(rider, movement));
        true
    }

    fn rides_alone(
        &mut self,
        slot: usize,
        platform: usize,
        movement: Vector,
        margin: Fixed,
    ) -> bool {
        let mut is_alone = self.can_be_towed(slot, movement);
        let surroundings =
            self.state.bodies[slot].bounds.swept(movement).grown(margin + Fixed::STEP);
        self.space().each_neighbour(slot, &surroundings, class::PHYSICAL, |near, _| {
            is_alone &= near.slot as usize == platform;
        });
        is_alone
    }
}
