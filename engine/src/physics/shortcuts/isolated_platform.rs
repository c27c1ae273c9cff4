//! Moving a platform and its riders with no push group, when no other dynamic body is near them.
//!
//! It assumes that bodies which stay further apart than any platform moves in this tick cannot affect
//! each other, so that such a platform may move before the rest, and that a rider goes exactly as far as
//! its platform. It remembers nothing, but needs each rider's free space.

use crate::physics::{Physics, Space};
use crate::storage::{Flags, class};
use crate::{Fixed, Vector};

impl Physics<'_> {
    /// Moves a platform that carries bodies. No platform moves further than `furthest` in this tick.
    pub(in crate::physics) fn try_move_isolated(
        &mut self,
        slot: usize,
        movement: Vector,
        furthest: Fixed,
    ) -> bool {
        let space = Space { level: self.level, state: self.state };
        let (platform, riders) = (&space.state.bodies[slot], &mut self.scratch.slots);
        // A ladder affects bodies further off, as it decides whether the top of another is solid.
        if space.state.shortcuts_are_off || platform.flags.contains(Flags::LADDER) {
            return false;
        }
        let (area, mut is_isolated) = (platform.surroundings(movement).grown(furthest), true);
        riders.clear();
        space.each_neighbour(slot, &area, class::PHYSICAL, |id, other| {
            if other.flags.is_dynamic() {
                is_isolated &= other.rides(platform, &platform.bounds())
                    && !platform.flags.intersects(Flags::WANTS_CONTACTS);
                riders.push(id.slot as usize);
            }
        });
        for at in 0..riders.len() {
            let rider = self.scratch.slots[at];
            if !is_isolated || !self.is_free_to_carry(rider, movement) {
                return false;
            }
            let area = self.state.bodies[rider].surroundings(movement).grown(furthest);
            self.space().each_neighbour(rider, &area, class::PHYSICAL, |id, _| {
                is_isolated &= id.slot as usize == slot;
            });
        }
        if is_isolated {
            self.state.translate(slot, movement);
            // A push group marks its platforms as pushed, and the flags are part of the state.
            movement.legs().for_each(|(side, by)| self.state.bodies[slot].note_push(side, by));
            self.scratch.slots.iter().for_each(|&rider| self.state.translate(rider, movement));
        }
        is_isolated
    }
}
