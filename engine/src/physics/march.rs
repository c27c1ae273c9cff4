//! Moving a convoy, once it is solved.

use super::convoy::{Convoy, Member};
use super::{Near, Physics, Space};
use crate::collision::{Obstacle, Solidity};
use crate::level::Flags;
use crate::{Fixed, Side};

impl Physics<'_> {
    /// Each member touches what it passes through, and what it ends up against.
    pub(super) fn march(&mut self, convoy: &Convoy, side: Side) {
        for member in convoy.members() {
            self.find_touched(convoy, member, side);
            self.state.translate(member.slot, side.by(member.distance));
            if member.is_shoved() {
                self.state.wake(member.slot);
                self.state.bodies[member.slot].feel_shove(side, member.distance);
            }
            for at in 0..self.scratch.near.len() {
                self.touch(member.slot, side, &{ self.scratch.near[at] });
            }
        }
    }

    /// Leaves in `near`, in order, the contacts that anyone cares about of a member that is about to move.
    fn find_touched(
        &mut self,
        convoy: &Convoy,
        &Member { slot, distance, .. }: &Member,
        side: Side,
    ) {
        let (space, body) =
            (Space { level: self.level, state: self.state }, &self.state.bodies[slot]);
        let end = body.bounds.moved(side.by(distance));
        let (path, near) = (body.bounds.union(&end), &mut self.scratch.near);
        near.clear();
        let mut note = |other: Obstacle<Near>| {
            let is_met = || {
                if other.solidity == Solidity::Open {
                    path.overlaps(&other.bounds)
                } else {
                    other.stops(&end, side)
                }
            };
            let escapes = || {
                space.state.bodies.get(other.id.slot as usize).is_some_and(|ahead| {
                    side.part_of(ahead.expected_movement())
                        >= convoy.distance_of(other.id.slot as usize).max(Fixed::STEP)
                })
            };
            if (body.flags | other.id.flags).intersects(Flags::WANTS_CONTACTS)
                && is_met()
                && !escapes()
            {
                near.push(other);
            }
        };
        let (area, classes) = (path.swept(side.by(Fixed::STEP)), body.flags.interests());
        // A platform goes through terrain unheeding, and through bodies on the open sides of a one-way.
        if body.flags.is_dynamic() {
            space.each_obstacle(slot, &area, classes, note);
        } else if body.flags.solidity().stops_at(side) {
            space.each_moving_obstacle(slot, &area, classes, |other| {
                if other.id.flags.is_dynamic() {
                    note(other)
                }
            });
        }
        near.sort_unstable_by_key(|other| (body.bounds.gap(side, &other.bounds), other.order()));
    }

    pub(super) fn with_convoy<T>(&mut self, work: impl FnOnce(&mut Self, &mut Convoy) -> T) -> T {
        let mut convoy = std::mem::take(&mut self.scratch.convoy);
        convoy.clear(self.state.bodies.len());
        let result = work(self, &mut convoy);
        self.scratch.convoy = convoy;
        result
    }
}
