//! Everything that moves other things: platforms, bodies with riders, and characters at crates.

use super::convoy::{Convoy, Demand, Member};
use super::{Near, Physics, Space};
use crate::collision::{Corners, Obstacle, Solidity, Sweep};
use crate::geometry::Axis;
use crate::level::{Flags, class};
use crate::{EventKind, Fixed, Side, Vector};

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
            if self.stage.bodies[slot].flags.intersects(BEARS)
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
            if !self.stage.bodies[slot].flags.intersects(BEARS) {
                self.drift(slot, movement);
            } else if drove && movement.x != 0 && movement.y != 0 {
                // Another platform may have moved a body into the corner that this one cut.
                self.settle(slot);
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
            convoy.clear(self.stage.bodies.len());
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
                let body = &self.stage.bodies[member.slot];
                if body.flags.contains(Flags::PUSHABLE) == is_crate
                    && !presses.contains(&member.press)
                {
                    let (victim, press) = (body.index, self.stage.bodies[member.press].index);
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
            (Space { level: self.level, stage: self.stage }, &self.stage.bodies[slot]);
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
            self.stage.translate(slot, movement);
        } else {
            self.travel(slot, &Sweep::new(body.bounds, movement, Corners::Slip), true);
        }
    }

    /// Takes along whatever stood on a body that has just moved by `movement`.
    #[inline]
    pub(super) fn carry_riders(&mut self, slot: usize, movement: Vector) {
        let (space, body) =
            (Space { level: self.level, stage: self.stage }, &self.stage.bodies[slot]);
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
        self.stage.traffic.forget_company();
        if !self.scratch.slots.is_empty() {
            self.carry(slot, movement);
        }
    }

    /// Takes the riders in `slots` along by the `movement` of their `carrier`, as far as each can go.
    pub(super) fn carry(&mut self, carrier: usize, movement: Vector) {
        if !self.stage.bodies[carrier].carries(movement) {
            return;
        }
        let mut riders = std::mem::take(&mut self.scratch.slots);
        if !self.tow(&mut riders, movement) {
            self.haul(&riders, movement);
            riders.iter().for_each(|&rider| self.stage.find_footing(self.level, rider));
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

    /// Lets a character push the crates at its side with the `refused` part of its `movement`.
    pub(super) fn push_crates(&mut self, slot: usize, refused: Fixed, movement: Fixed) {
        let side = Side::leading(Axis::X, refused);
        let body = &self.stage.bodies[slot];
        let (mut top_speed, mut wanted) = (movement.abs().per_second(), refused.abs());
        self.space().each_neighbour(
            slot,
            &body.bounds.beyond(side, Fixed::STEP),
            class::PROMINENT,
            |near, other| {
                if other.flags.contains(Flags::PUSHABLE) {
                    top_speed = top_speed.min(self.level.kind(other.kind).motion.speed);
                    wanted = wanted
                        .min(top_speed.per_tick())
                        .min(self.room_before_drop(near.slot as usize, side).unwrap_or(wanted));
                }
            },
        );
        let pushed = self.with_convoy(|physics, convoy| {
            // If one crate is stuck, the others must not run ahead of the character: ask again for less.
            while wanted > 0 {
                convoy.clear(physics.stage.bodies.len());
                convoy.join(
                    slot,
                    Demand { carried: wanted, pushed: wanted, forced: Fixed::ZERO },
                    slot,
                );
                convoy.solve(physics.space(), side, Flags::PUSHABLE);
                if std::mem::replace(&mut wanted, convoy.distance_of(slot)) == wanted {
                    physics.march(convoy, side);
                    convoy
                        .members()
                        .for_each(|member| physics.stage.find_footing(physics.level, member.slot));
                    return true;
                }
            }
            false
        });
        let body = &mut self.stage.bodies[slot];
        if pushed {
            body.velocity.x = body.velocity.x.within(top_speed);
        } else {
            body.stop(side);
        }
    }

    /// How far a crate can go until it is clear of its ground. Pausing there drops it into a hole of its own width.
    fn room_before_drop(&self, slot: usize, side: Side) -> Option<Fixed> {
        let body = &self.stage.bodies[slot];
        let ground = self.space().ground_under(slot, &body.bounds)?;
        Some(-body.bounds.gap(side.opposite(), &ground))
    }

    /// Moves a solved convoy. Each member touches what it passes through, and what it ends up against.
    fn march(&mut self, convoy: &Convoy, side: Side) {
        for member in convoy.members() {
            self.find_touched(convoy, member, side);
            self.stage.translate(member.slot, side.by(member.distance));
            if member.is_shoved() {
                self.stage.wake(member.slot);
                self.stage.bodies[member.slot].feel_shove(side, member.distance);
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
            (Space { level: self.level, stage: self.stage }, &self.stage.bodies[slot]);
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
                space.stage.bodies.get(other.id.slot as usize).is_some_and(|ahead| {
                    side.part_of(ahead.expected_movement())
                        >= convoy.distance_of(other.id.slot as usize).max(Fixed::STEP)
                })
            };
            if (body.flags | other.id.flags).intersects(Flags::CARES) && is_met() && !escapes() {
                near.push(other);
            }
        };
        let (area, classes) = (path.swept(side.by(Fixed::STEP)), body.flags.interests());
        // A platform goes through terrain unheeding, and through bodies on the open sides of a one-way.
        if body.flags.is_free() {
            space.each_obstacle(slot, &area, classes, note);
        } else if body.flags.solidity().stops_at(side) {
            space.each_moving_obstacle(slot, &area, classes, |other| {
                if other.id.flags.is_free() {
                    note(other)
                }
            });
        }
        near.sort_unstable_by_key(|other| {
            (
                body.bounds.gap(side, &other.bounds),
                other.id.index,
                other.bounds.bottom,
                other.bounds.left,
            )
        });
    }

    fn with_convoy<T>(&mut self, work: impl FnOnce(&mut Self, &mut Convoy) -> T) -> T {
        let mut convoy = std::mem::take(&mut self.scratch.convoy);
        convoy.clear(self.stage.bodies.len());
        let result = work(self, &mut convoy);
        self.scratch.convoy = convoy;
        result
    }
}
