//! Taking bodies up and down the steps of slopes, which `steps.rs` finds.
//!
//! A step costs no speed and no distance. A body that goes up one pushes up whatever is on top of it,
//! and one that has no room to do so has met a wall. A body takes the steps of its own move one by one.
//! The members of a push group must move at once, so each is raised over all of its steps before the
//! group moves, and lowered onto its ground afterwards.

use super::Physics;
use super::push_group::{Demand, PushGroup};
use super::steps::HIGHEST_STEP;
use crate::geometry::Axis;
use crate::storage::Flags;
use crate::{Fixed, Side};

impl Physics<'_> {
    /// Moves a body straight up by all of `rise` or not at all, or down as far as it can go, with
    /// whatever rides it. Returns whether it went all the way.
    pub(super) fn change_level(&mut self, slot: usize, rise: Fixed) -> bool {
        if rise == 0 {
            return true;
        }
        let (side, distance) = (Side::leading(Axis::Y, rise), rise.abs());
        let demand =
            if rise > 0 { Demand::push(distance, Fixed::ZERO) } else { Demand::carry(distance) };
        // The usual group may be in use.
        let mut group = std::mem::take(&mut self.scratch.step_group);
        group.clear(self.state.bodies.len());
        group.join(slot, demand, slot);
        group.solve(self.space(), side, Flags::empty());
        let has_room = group.distance_of(slot) == distance;
        if has_room || rise < 0 {
            self.apply(&group, side);
            for member in group.members().filter(|member| member.distance > 0) {
                self.state.bodies[member.slot].flags |= Flags::STEPPED;
            }
        }
        self.scratch.step_group = group;
        has_room
    }

    /// Puts a body on the ground, if that is at most a step further down than `depth`.
    pub(crate) fn step_down(&mut self, slot: usize, depth: Fixed) {
        let (feet, limit) = (self.state.bodies[slot].bounds(), depth + HIGHEST_STEP);
        let room = self.space().room(slot, &feet, Side::Bottom, limit + Fixed::STEP);
        if room <= limit {
            self.teleport(slot, feet.moved((0, -room)).position());
        }
    }

    /// [Solves](PushGroup::solve) a group, and raises its members over the steps in their way. Call
    /// [`lower_onto_slopes`](Self::lower_onto_slopes) once it has moved.
    #[inline]
    pub(super) fn solve_over_slopes(&mut self, group: &mut PushGroup, side: Side, pushable: Flags) {
        group.solve(self.space(), side, pushable);
        while self.level.has_slopes && side.axis() == Axis::X && self.raise_members(group, side) {
            group.reopen();
            group.solve(self.space(), side, pushable);
        }
    }

    /// Raises those that have not been raised yet, front first. Returns whether there were any.
    #[inline(never)]
    fn raise_members(&mut self, group: &PushGroup, side: Side) -> bool {
        let known = self.scratch.raised.len();
        for member in group.members() {
            if self.scratch.raised.iter().all(|&(slot, _)| slot != member.slot)
                && let Some(walk) = self.space().walk(member.slot, side, member.demand.carried)
                && walk.highest + walk.deepest > 0
                && self.change_level(member.slot, walk.highest)
            {
                self.scratch.raised.push((member.slot, walk.highest + walk.deepest));
            }
        }
        self.scratch.raised.len() > known
    }

    /// Lowers each body that was raised, as far as its steps led or until it meets ground.
    #[inline]
    pub(super) fn lower_onto_slopes(&mut self) {
        while let Some((slot, depth)) = self.scratch.raised.pop() {
            if self.state.bodies[slot].flags.contains(Flags::ALIVE) {
                self.change_level(slot, -depth);
                self.state.update_ground(self.level, slot);
            }
        }
    }
}
