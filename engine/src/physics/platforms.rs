//! Platforms: bodies that go their way through anything, and push, carry or crush what they meet.

use super::convoy::{Convoy, Demand};
use super::{Physics, Space};
use crate::collision::{Corners, Obstacle, Solidity, Sweep};
use crate::level::Flags;
use crate::{EventKind, Side, Vector};

/// A platform with either of these takes bodies along.
const BEARS: Flags = Flags::SOLID.union(Flags::LADDER);

impl Physics<'_> {
    /// Moves the platforms. All that go one way go at once, so a cage of them never crushes.
    pub(super) fn move_platforms(&mut self) {
        let movements = self.scratch.platforms.iter().map(|(_, it)| it.x.abs().max(it.y.abs()));
        let Some(furthest) = movements.max() else { return };
        self.scratch.drivers.clear();
        for at in 0..self.scratch.platforms.len() {
            let (slot, movement) = self.scratch.platforms[at];
            if self.state.bodies[slot].flags.intersects(BEARS)
                && !self.move_alone(slot, movement, furthest)
            {
                self.scratch.drivers.push((slot, movement));
            }
        }
        if !self.scratch.drivers.is_empty() {
            self.drive_all();
        }
        let mut drivers_seen = 0;
        for at in 0..self.scratch.platforms.len() {
            let (slot, movement) = self.scratch.platforms[at];
            let drove = self.scratch.drivers.get(drivers_seen).is_some_and(|it| it.0 == slot);
            drivers_seen += usize::from(drove);
            if !self.state.bodies[slot].flags.intersects(BEARS) {
                self.drift(slot, movement);
            } else if drove && movement.x != 0 && movement.y != 0 {
                // Another platform may have moved a body into the corner that this one cut.
                self.depenetrate(slot);
            }
            self.die_if_lost(slot);
        }
    }

    fn drive_all(&mut self) {
        for side in [Side::Left, Side::Right, Side::Bottom, Side::Top] {
            if self.scratch.drivers.iter().any(|&(_, movement)| side.part_of(movement) > 0) {
                self.with_convoy(|physics, convoy| physics.drive(convoy, side));
            }
        }
    }

    fn drive(&mut self, convoy: &mut Convoy, side: Side) {
        loop {
            convoy.clear(self.state.bodies.len());
            for &(slot, movement) in &self.scratch.drivers {
                let distance = side.part_of(movement);
                if distance > 0 {
                    convoy
                        .join(
                            slot,
                            Demand { carried: distance, pushed: distance, forced: distance },
                            slot,
                        )
                        .course = movement;
                }
            }
            convoy.solve(self.space(), side, Flags::empty());
            if !self.crush(convoy) {
                return self.march(convoy, side);
            }
        }
    }

    /// Kills one body under each platform that has no room: the furthest ahead, sparing crates while
    /// anything softer is caught. Returns whether any was.
    fn crush(&mut self, convoy: &Convoy) -> bool {
        let mut presses = std::mem::take(&mut self.scratch.slots);
        presses.clear();
        for is_crate in [false, true] {
            for member in convoy.members().filter(|member| member.distance < member.demand.forced) {
                let body = &self.state.bodies[member.slot];
                if body.flags.contains(Flags::PUSHABLE) == is_crate
                    && !presses.contains(&member.press)
                {
                    let (victim, press) = (body.index, self.state.bodies[member.press].index);
                    presses.push(member.press);
                    self.emit(EventKind::Crushed, victim, Some(press));
                    self.die(victim, Some(press));
                }
            }
        }
        let crushed = !presses.is_empty();
        self.scratch.slots = presses;
        crushed
    }

    /// Moves a platform that is not solid, touching the bodies along its way.
    fn drift(&mut self, slot: usize, movement: Vector) {
        let (space, body) =
            (Space { level: self.level, state: self.state }, &self.state.bodies[slot]);
        let near = &mut self.scratch.near;
        near.clear();
        let area = body.surroundings(movement);
        space.each_neighbour(slot, &area, body.flags.interests(), |id, other| {
            let is_met = body.meets(movement, other, other.expected_movement());
            near.extend(is_met.then_some(Obstacle {
                id,
                bounds: other.bounds,
                solidity: Solidity::Open,
            }));
        });
        if near.is_empty() {
            self.state.translate(slot, movement);
        } else {
            self.travel(slot, &Sweep::new(body.bounds, movement, Corners::Slip));
        }
    }
}
