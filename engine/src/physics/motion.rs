//! The rule of motion for a dynamic body.
//!
//! In its *turn* a body first gets out of any solid that it is in, and steers. The broad phase then
//! lists the bodies that its move may touch. The narrow phase sweeps its box against those and against
//! what is fixed, sliding along whatever it hits. Last it lands, carries its riders and pushes crates.
//!
//! Each body has one turn in a tick, and a move never ends deeper inside a solid than it began. Nothing
//! here depends on the order of the candidates, which is no part of the state.

use super::body::Ground;
use super::ground::GroundPicker;
use super::query::Collider;
use super::{Physics, Scratch, Space};
use crate::collision::{Corners, Obstacle, Solidity, Sweep};
use crate::geometry::Axis;
use crate::storage::{Flags, NONE};
use crate::{Side, Vector};

/// The longest line of bodies that can each wait for the one in front. It bounds the recursion.
const LONGEST_QUEUE: u32 = 256;

impl Physics<'_> {
    /// Gives a body its turn, unless it has had it. `queue` is how many bodies are waiting for this
    /// one to get out of their way.
    pub(super) fn take_turn(&mut self, slot: usize, queue: u32) {
        let body = &mut self.state.bodies[slot];
        if !body.awaits_turn() {
            return;
        }
        body.flags |= Flags::HAD_TURN;
        if body.flags.contains(Flags::MAY_OVERLAP) && !self.resolve_overlap(slot) {
            return;
        }
        let movement = self.steer(slot);
        self.finish_turn(slot, movement, queue);
    }

    /// The rest of a turn, once the body has steered.
    pub(super) fn finish_turn(&mut self, slot: usize, movement: Vector, queue: u32) {
        self.find_candidates(slot, movement);
        if self.try_fast_move(slot, movement) {
            self.carry(slot, movement);
        } else {
            self.move_and_slide(slot, movement, queue);
        }
    }

    /// The broad phase. Its answer holds for any shorter move too, until another body moves.
    fn find_candidates(&mut self, slot: usize, movement: Vector) {
        let (body, found) = (&self.state.bodies[slot], &mut self.scratch.candidates);
        self.state.broad_phase.find_candidates(
            slot,
            body,
            movement,
            Flags::candidate_classes,
            found,
        );
    }

    /// Makes a body's own move in full, whatever it meets. Its candidates have been found.
    #[inline(never)]
    pub(super) fn move_and_slide(&mut self, slot: usize, movement: Vector, queue: u32) {
        let body = &self.state.bodies[slot];
        let (movement, flags) = (body.movement_after_pushes(movement), body.flags);
        let mut sweep;
        loop {
            sweep = Sweep::new(self.state.bodies[slot].bounds, movement, Corners::Slip);
            self.trace(slot, &mut sweep);
            let Some(leader) = self.leader(&sweep).filter(|_| queue < LONGEST_QUEUE) else { break };
            self.take_turn(leader, queue + 1);
            self.find_candidates(slot, movement);
        }
        self.drop_missed_platforms(slot, sweep.travelled());
        self.travel(slot, &sweep);

        let blocked = sweep.stopped_side(Axis::X).filter(|&side| !self.is_at_crate(slot, side));
        if let Some(side) = sweep.stopped_side(Axis::Y) {
            self.state.bodies[slot].stop(side);
        }
        if let Some(side) = blocked {
            self.hit_wall(slot, side);
        }
        self.land(slot);
        self.state.bodies[slot].flags -= Flags::DROPPING;
        self.find_riders(slot, sweep.travelled());
        self.carry(slot, sweep.travelled());
        let refused = movement.x - sweep.travelled().x;
        if refused != 0 && blocked.is_none() {
            self.push_crates(slot, refused, movement.x);
        }
        self.die_if_lost(slot);
        if movement == Vector::ZERO && self.state.bodies[slot].flags == flags {
            self.try_sleep(slot);
        }
    }

    /// Moves a living body now, outside its turn, as far as solids allow. Returns how far it went.
    pub(crate) fn move_by(&mut self, slot: usize, movement: Vector) -> Vector {
        self.find_candidates(slot, movement);
        let mut sweep = Sweep::new(self.state.bodies[slot].bounds, movement, Corners::Slip);
        self.trace(slot, &mut sweep);
        self.travel(slot, &sweep);
        if movement.y < 0 {
            self.land(slot);
        }
        self.find_riders(slot, sweep.travelled());
        self.carry(slot, sweep.travelled());
        self.die_if_lost(slot);
        sweep.travelled()
    }

    /// The narrow phase. It cuts a new `sweep` short, and leaves what lies along it in `scratch.obstacles`.
    fn trace(&mut self, slot: usize, sweep: &mut Sweep) {
        let space = Space { level: self.level, state: self.state };
        let (body, Scratch { candidates, obstacles, .. }) =
            (&space.state.bodies[slot], &mut *self.scratch);
        sweep
            .trace(obstacles, |area, found| space.gather_obstacles(body, candidates, &area, found));
    }

    /// A body in the way that has yet to move, and is going the same way. Only relative motion
    /// should make a contact, so that body goes first.
    fn leader(&self, sweep: &Sweep) -> Option<usize> {
        let leads = |obstacle: &&Obstacle<Collider>| {
            self.state.bodies.get(obstacle.id.slot as usize).is_some_and(|other| {
                let leaves = |side: Side| side.part_of(other.velocity) > 0;
                let may_lead = |axis| sweep.stopped_side(axis).is_some_and(leaves);
                (may_lead(Axis::X) || may_lead(Axis::Y))
                    && obstacle.solidity != Solidity::Open
                    && other.awaits_turn()
                    && sweep.contact(obstacle).is_some_and(|it| leaves(it.side))
            })
        };
        let first = self.scratch.obstacles.iter().filter(leads).min_by_key(|it| it.id.index);
        first.map(|it| it.id.slot as usize)
    }

    /// Drops the open kinematic obstacles that a body only seems to meet, because they moved first.
    fn drop_missed_platforms(&mut self, slot: usize, movement: Vector) {
        let bodies = &self.state.bodies;
        self.scratch.obstacles.retain(|Obstacle { id, solidity, .. }| {
            let is_open_platform =
                *solidity == Solidity::Open && id.slot != NONE && !id.flags.is_dynamic();
            !is_open_platform
                || bodies[slot].meets(movement, &bodies[id.slot as usize], Vector::ZERO)
        });
    }

    /// Stops a body whose `side` ran into something, and turns whichever of the two rebounds.
    fn hit_wall(&mut self, slot: usize, side: Side) {
        let bounds = self.state.bodies[slot].bounds;
        for other in &self.scratch.obstacles {
            if other.id.slot != NONE && other.stops(&bounds, side) {
                self.state.bodies[other.id.slot as usize].rebound(side.heading());
            }
        }
        let body = &mut self.state.bodies[slot];
        body.rebound(side.heading().reversed());
        body.momentum = 0;
        body.flags -= Flags::THROWN;
        body.stop(side);
    }

    /// Finds a body's ground among the obstacles. Standing on something is a contact.
    fn land(&mut self, slot: usize) {
        let (body, mut picker) = (&self.state.bodies[slot], GroundPicker::default());
        let feet = body.bounds;
        if body.can_stand() {
            let below = self.scratch.obstacles.iter().filter(|it| it.bounds.top == feet.bottom);
            below.for_each(|other| picker.consider(&feet, other));
        }
        if picker.ground() != Ground::NONE {
            self.record_contacts(slot, |other| other.supports(&feet).then_some((0, Side::Bottom)));
        }
        self.state.bodies[slot].land_on(picker.ground());
    }

    /// Whether this is a character, with a crate against its `side`.
    fn is_at_crate(&self, slot: usize, side: Side) -> bool {
        let body = &self.state.bodies[slot];
        body.flags.contains(Flags::CHARACTER)
            && self.scratch.obstacles.iter().any(|other| {
                other.id.flags.contains(Flags::PUSHABLE) && other.stops(&body.bounds, side)
            })
    }
}
