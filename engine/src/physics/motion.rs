//! The whole rule for one body's move.

use super::footing::Footing;
use super::{Near, Physics, Scratch, Space};
use crate::collision::{Corners, Obstacle, Solidity, Sweep};
use crate::geometry::Axis;
use crate::level::{Flags, NONE};
use crate::{Heading, Side, Vector};

/// The longest line of bodies that can each wait for the one in front; it bounds the recursion.
const LONGEST_QUEUE: u32 = 256;

impl Physics<'_> {
    /// Makes any move of a body's own. `queue` is how many are waiting for it to get out of their way.
    #[inline(never)]
    pub(super) fn struggle(&mut self, slot: usize, movement: Vector, queue: u32) {
        let body = &self.state.bodies[slot];
        let (movement, flags) = (body.less_shoves(movement), body.flags);
        let mut sweep;
        loop {
            sweep = Sweep::new(self.state.bodies[slot].bounds, movement, Corners::Slip);
            self.trace(slot, &mut sweep);
            let Some(leader) = self.leader(&sweep).filter(|_| queue < LONGEST_QUEUE) else { break };
            self.state.traffic.forget_company();
            self.take_turn(leader, queue + 1);
        }
        if self.is_watched(slot) {
            self.forget_outrun(slot, sweep.travelled());
        }
        self.travel(slot, &sweep);
        let refused = movement.x - sweep.travelled().x;
        let blocked = sweep.stopped_side(Axis::X).filter(|&side| !self.is_at_crate(slot, side));
        if let Some(side) = sweep.stopped_side(Axis::Y) {
            self.state.bodies[slot].stop(side);
        }
        if let Some(side) = blocked {
            self.bump(slot, side);
        }
        self.land(slot);
        self.state.bodies[slot].flags -= Flags::DROPPING;
        self.carry_riders(slot, sweep.travelled());
        self.state.traffic.forget_company();
        if refused != 0 && blocked.is_none() {
            self.push_crates(slot, refused, movement.x);
        }
        self.die_if_lost(slot);
        if movement == Vector::ZERO && self.state.bodies[slot].flags == flags {
            self.doze(slot);
        }
    }

    /// Moves a body now, outside its turn, as far as solids allow.
    pub(crate) fn move_by(&mut self, slot: usize, movement: Vector) -> Vector {
        let mut sweep = Sweep::new(self.state.bodies[slot].bounds, movement, Corners::Slip);
        self.trace(slot, &mut sweep);
        self.travel(slot, &sweep);
        if movement.y < 0 {
            self.land(slot);
        }
        self.carry_riders(slot, sweep.travelled());
        self.die_if_lost(slot);
        sweep.travelled()
    }

    /// Works out a new move, and leaves what lies along it in `near`. The order in which the grid finds
    /// bodies is no part of the state, so nothing may depend on it.
    #[inline]
    fn trace(&mut self, slot: usize, sweep: &mut Sweep) {
        let space = Space { level: self.level, state: self.state };
        let body = &self.state.bodies[slot];
        sweep.trace(&mut self.scratch.near, |area, near| {
            space.each_obstacle(
                slot,
                &area,
                body.flags.interests(),
                #[inline(always)]
                |obstacle| near.push(obstacle),
            );
        });
    }

    /// Whether the body in `slot`, or anything `near` it, wants to know of contacts.
    #[inline]
    fn is_watched(&self, slot: usize) -> bool {
        let own = self.state.bodies[slot].flags;
        self.scratch
            .near
            .iter()
            .fold(own, |all, it| all | it.id.flags)
            .intersects(Flags::WANTS_CONTACTS)
    }

    /// A body in the way that has yet to move, and is going the same way. Only relative motion
    /// should make a contact, so it goes first.
    #[inline]
    fn leader(&self, sweep: &Sweep) -> Option<usize> {
        let leads = |obstacle: &&Obstacle<Near>| {
            self.state.bodies.get(obstacle.id.slot as usize).is_some_and(|other| {
                obstacle.solidity != Solidity::Open
                    && other.awaits_turn()
                    && sweep.contact(obstacle).is_some_and(|it| it.side.part_of(other.velocity) > 0)
            })
        };
        let first = self.scratch.near.iter().filter(leads).min_by_key(|it| it.id.index);
        first.map(|it| it.id.slot as usize)
    }

    /// Drops from `near` the open platforms that a body only seems to meet, because they moved first.
    fn forget_outrun(&mut self, slot: usize, movement: Vector) {
        let bodies = &self.state.bodies;
        self.scratch.near.retain(|other| {
            let is_drifting = other.id.slot != NONE
                && other.solidity == Solidity::Open
                && !other.id.flags.is_dynamic();
            !is_drifting
                || bodies[slot].meets(movement, &bodies[other.id.slot as usize], Vector::ZERO)
        });
    }

    /// Makes the move, and records the contacts that anyone cares about, in time order.
    #[inline]
    pub(super) fn travel(&mut self, slot: usize, sweep: &Sweep) {
        self.state.translate(slot, sweep.travelled());
        self.touch_each(slot, |other| sweep.contact(other).map(|it| (it.time, it.side)));
    }

    /// Records the contacts that anyone cares about with those `near` that a body `meets`, which
    /// says when and with which side.
    #[inline(always)]
    fn touch_each(&mut self, slot: usize, meets: impl Fn(&Obstacle<Near>) -> Option<(i128, Side)>) {
        let (flags, Scratch { near, met, .. }) =
            (self.state.bodies[slot].flags, &mut *self.scratch);
        met.clear();
        for (at, other) in near.iter().enumerate() {
            if (flags | other.id.flags).intersects(Flags::WANTS_CONTACTS)
                && let Some((time, side)) = meets(other)
            {
                met.push((time, at, side));
            }
        }
        met.sort_unstable_by_key(|&(time, at, _)| (time, near[at].order()));
        for order in 0..self.scratch.met.len() {
            let (_, at, side) = self.scratch.met[order];
            self.touch(slot, side, &{ self.scratch.near[at] });
        }
    }

    /// Stops a body that walked into something, and turns whichever of the two rebounds.
    fn bump(&mut self, slot: usize, side: Side) {
        let bounds = self.state.bodies[slot].bounds;
        for other in self
            .scratch
            .near
            .iter()
            .filter(|other| other.id.slot != NONE && other.stops(&bounds, side))
        {
            self.state.bodies[other.id.slot as usize].rebound(side.heading());
        }
        let body = &mut self.state.bodies[slot];
        body.rebound(side.heading().reversed());
        body.momentum = 0;
        body.flags -= Flags::THROWN;
        body.stop(side);
    }

    /// Finds the ground among `near`. Standing on something is a contact.
    #[inline]
    fn land(&mut self, slot: usize) {
        let (body, mut footing) = (&self.state.bodies[slot], Footing::default());
        if body.can_stand() {
            let feet = body.bounds;
            for other in self.scratch.near.iter().filter(|other| other.bounds.top == feet.bottom) {
                footing.consider(&feet, other);
            }
            if footing.is_some() {
                self.touch_each(slot, |other| other.supports(&feet).then_some((0, Side::Bottom)));
            }
        }
        self.state.bodies[slot].land_on(footing.ground(), footing.is_belt());
    }

    /// Whether this is a character, with a crate against its `side`.
    fn is_at_crate(&self, slot: usize, side: Side) -> bool {
        let body = &self.state.bodies[slot];
        body.flags.contains(Flags::CHARACTER)
            && self.scratch.near.iter().any(|other| {
                other.id.flags.contains(Flags::PUSHABLE) && other.stops(&body.bounds, side)
            })
    }
}

impl super::Body {
    /// Whether the two overlap at any instant of the tick, if each goes steadily from where it began
    /// to where a further movement would leave it.
    pub(super) fn meets(&self, movement: Vector, other: &Self, its_movement: Vector) -> bool {
        let relative = (self.moved() + movement) - (other.moved() + its_movement);
        let sweep = Sweep::new(self.bounds.moved(-self.moved()), relative, Corners::Slip);
        sweep.meeting(&other.bounds.moved(-other.moved())).is_some()
    }

    /// Heads `away`, if it is tagged to. Something that does not walk bounces instead.
    fn rebound(&mut self, away: Heading) {
        if !self.flags.contains(Flags::REBOUND) {
            return;
        }
        self.velocity.x = away.times(self.velocity.x.abs());
        if self.heading.is_some_and(|heading| heading != Heading::Still) {
            self.head(away);
        }
    }
}
