//! Carrying one rider, and the stack on top of it, with no push group.
//!
//! It assumes that carrying does no more than translate a body that meets nothing and wants no
//! contacts, and that a straight move is then the same as one along x and one along y. It remembers
//! nothing, but needs each rider's free space.

use super::fast_move::check_clear;
use crate::physics::Physics;
use crate::physics::body::Ground;
use crate::storage::{Flags, class};
use crate::{Fixed, Vector};

impl Physics<'_> {
    /// Moves `riders` and all that ride them by the whole of `movement`, and updates the ground of the
    /// first. If it returns false, `riders` is as it was.
    pub(in crate::physics) fn try_fast_carry(
        &mut self,
        riders: &mut Vec<usize>,
        movement: Vector,
    ) -> bool {
        let &[first] = &riders[..] else { return false };
        let ground = self.check_carry(first, movement, riders);
        let (body, free) = (&self.state.bodies[first], self.state.free_spaces.get(first));
        let mut is_clear = ground.is_some() && !free.ends_on_floor(body, movement);
        // Each check adds the riders of the body that it checks.
        let mut checked = 1;
        while is_clear && checked < riders.len() {
            is_clear = self.check_carry(riders[checked], movement, riders).is_some();
            checked += 1;
        }
        let Some(ground) = ground.filter(|_| is_clear) else {
            riders.truncate(1);
            return false;
        };
        riders.iter().for_each(|&slot| self.state.translate(slot, movement));
        self.state.bodies[first].stand_on(ground);
        true
    }

    /// If a carried body meets nothing, gives the body on which it ends up standing.
    fn check_carry(&mut self, slot: usize, by: Vector, riders: &mut Vec<usize>) -> Option<Ground> {
        if !self.is_free_to_carry(slot, by) {
            return None;
        }
        let (state, found) = (&*self.state, &mut self.scratch.candidates);
        state.broad_phase.find_candidates(&state.bodies, slot, by, |_| class::PHYSICAL, found);
        check_clear(&state.bodies, &self.level.archetypes, slot, by, found, riders)
    }

    /// Whether, other bodies apart, carrying this one by `movement` does no more than move it.
    pub(super) fn is_free_to_carry(&mut self, slot: usize, movement: Vector) -> bool {
        // A carried body has a contact with what it ends up against, so it needs a step to spare.
        let spare = Vector::new(Fixed(movement.x.sign().into()), Fixed(movement.y.sign().into()));
        let flags = self.state.bodies[slot].flags;
        flags.is_dynamic()
            && !flags.intersects(Flags::WANTS_CONTACTS | Flags::EMBEDDED | Flags::CLIMBING)
            && self.has_free_space_for(slot, movement + spare)
    }
}
