//! Kinematic bodies, or platforms: they go their way through anything, and push, carry or crush the
//! dynamic bodies that they meet.
//!
//! All the solid ones that go one way move at once, in one push group, so a cage of them never crushes
//! what it holds. The ways are taken in the order left, right, down, up.

use super::push_group::{Demand, PushGroup};
use super::{Physics, Space};
use crate::collision::{Corners, Obstacle, Solidity, Sweep};
use crate::storage::Flags;
use crate::{EventKind, Side, Vector};

/// A platform with either of these takes bodies along.
const CARRIES: Flags = Flags::SOLID.union(Flags::LADDER);

impl Physics<'_> {
    /// Moves each of `scratch.platforms`.
    pub(super) fn move_platforms(&mut self) {
        let distances = self.scratch.platforms.iter().map(|(_, it)| it.x.abs().max(it.y.abs()));
        let Some(furthest) = distances.max() else { return };
        let platforms = std::mem::take(&mut self.scratch.platforms);
        self.scratch.pushers.clear();
        for &(slot, movement) in &platforms {
            if self.state.bodies[slot].flags.intersects(CARRIES)
                && !self.try_move_isolated(slot, movement, furthest)
            {
                self.scratch.pushers.push((slot, movement));
            }
        }
        for side in [Side::Left, Side::Right, Side::Bottom, Side::Top] {
            if self.scratch.pushers.iter().any(|&(_, movement)| side.part_of(movement) > 0) {
                self.with_push_group(|physics, group| physics.push(group, side));
            }
        }
        for &(slot, movement) in &platforms {
            let pushed = || self.scratch.pushers.binary_search_by_key(&slot, |it| it.0).is_ok();
            if !self.state.bodies[slot].flags.intersects(CARRIES) {
                self.move_open_platform(slot, movement);
            } else if movement.x != 0 && movement.y != 0 && pushed() {
                // Another platform may have moved a body into the corner that this one cut.
                self.depenetrate(slot);
            }
            self.die_if_lost(slot);
        }
        self.scratch.platforms = platforms;
    }

    /// Moves the pushers towards `side`. After each crush, the group is solved again without the victims.
    fn push(&mut self, group: &mut PushGroup, side: Side) {
        loop {
            group.clear(self.state.bodies.len());
            for &(slot, movement) in &self.scratch.pushers {
                let distance = side.part_of(movement);
                if distance > 0 {
                    group.join(slot, Demand::push(distance, distance), slot).course = movement;
                }
            }
            self.solve_over_slopes(group, side, Flags::empty());
            let is_clear = !self.crush(group);
            if is_clear {
                self.apply(group, side);
            }
            self.lower_onto_slopes();
            if is_clear {
                return;
            }
        }
    }

    /// Of the bodies that each platform forces further than they can go, kills the one furthest ahead.
    /// A crate is killed only if nothing else is caught. Returns whether any body was killed.
    fn crush(&mut self, group: &PushGroup) -> bool {
        self.scratch.slots.clear();
        for is_crate in [false, true] {
            for member in group.members().filter(|member| member.distance < member.demand.forced) {
                let body = &self.state.bodies[member.slot];
                if body.flags.contains(Flags::PUSHABLE) == is_crate
                    && !self.scratch.slots.contains(&member.crusher)
                {
                    let (victim, crusher) = (body.index, self.state.bodies[member.crusher].index);
                    self.scratch.slots.push(member.crusher);
                    self.emit(EventKind::Crushed, victim, Some(crusher));
                    self.die(victim, Some(crusher));
                }
            }
        }
        !self.scratch.slots.is_empty()
    }

    /// Moves a platform that is not solid, touching the bodies along its way.
    fn move_open_platform(&mut self, slot: usize, movement: Vector) {
        let space = Space { level: self.level, state: self.state };
        let (body, met) = (&space.state.bodies[slot], &mut self.scratch.obstacles);
        met.clear();
        let area = body.surroundings(movement);
        space.each_neighbour(slot, &area, body.flags.obstacle_classes(), |id, other| {
            if body.meets(movement, other, other.expected_movement()) {
                met.push(Obstacle { id, bounds: other.bounds(), solidity: Solidity::Open });
            }
        });
        self.travel(slot, &Sweep::new(body.bounds(), movement, Corners::Slip));
    }
}
