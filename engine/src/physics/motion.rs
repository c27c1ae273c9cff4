//! The rule of motion for a dynamic body.
//!
//! In its *turn* a body first gets out of any solid that it is in, and steers. The broad phase then
//! lists the bodies that its move may touch. The narrow phase sweeps its box against those and against
//! what is fixed, sliding along whatever it hits. Last it lands, carries its riders and pushes crates.
//!
//! Among the boxes of a slope, a body makes the vertical part of its move first. It then goes sideways
//! from step to step (`steps.rs`), up or down each (`slopes.rs`), and sweeps only what is left. So a step
//! is never a wall, and a body that is on the ground stays there.
//!
//! Each body has one turn in a tick, and a move never ends deeper inside a solid than it began. Nothing
//! here depends on the order of the candidates, which is no part of the state.

use super::body::Ground;
use super::ground::GroundPicker;
use super::query::Collider;
use super::steps::{Step, StepFinder};
use super::{Physics, Scratch, Space};
use crate::collision::{Corners, Obstacle, Solidity, Sweep};
use crate::geometry::Axis;
use crate::storage::{Flags, NONE};
use crate::{Fixed, Side, Vector};

/// The longest line of bodies that can each wait for the one in front. It bounds the recursion.
const LONGEST_QUEUE: u32 = 256;

impl Physics<'_> {
    /// Gives a body its turn, unless it has had it. `queue` is how many bodies are waiting for this
    /// one to get out of their way.
    #[inline(never)]
    pub(super) fn take_turn(&mut self, slot: usize, queue: u32) {
        let body = &mut self.state.bodies[slot];
        if !body.awaits_turn() {
            return;
        }
        body.flags |= Flags::HAD_TURN;
        if body.flags.contains(Flags::MAY_OVERLAP) && !self.leave_solids(slot) {
            return;
        }
        let movement = self.steer(slot);
        self.finish_turn(slot, movement, queue);
    }

    /// The rest of a turn, once the body has steered.
    #[inline(never)]
    pub(super) fn finish_turn(&mut self, slot: usize, movement: Vector, queue: u32) {
        if self.level.has_slopes && self.try_stride(slot, movement).is_some() {
            return;
        }
        self.find_candidates(slot, movement);
        match self.try_fast_move(slot, movement) {
            Some(travelled) => self.carry(slot, travelled),
            None => self.finish_blocked_turn(slot, movement, queue),
        }
    }

    /// The rest of a turn whose move is not a fast one. Its candidates have been found.
    #[inline(never)]
    pub(super) fn finish_blocked_turn(&mut self, slot: usize, movement: Vector, queue: u32) {
        match self.try_blocked_move(slot, movement) {
            Some(travelled) => self.carry(slot, travelled),
            None => self.move_and_slide(slot, movement, queue),
        }
    }

    /// The broad phase. Its answer holds for any shorter move too, until another body moves.
    fn find_candidates(&mut self, slot: usize, movement: Vector) {
        let (bodies, found) = (&self.state.bodies, &mut self.scratch.candidates);
        self.state.broad_phase.find_candidates(
            bodies,
            slot,
            movement,
            Flags::candidate_classes,
            found,
        );
    }

    /// Makes a body's own move in full, whatever it meets. Its candidates have been found.
    #[inline]
    fn move_and_slide(&mut self, slot: usize, movement: Vector, queue: u32) {
        let mut movement = self.state.bodies[slot].movement_after_pushes(movement);
        let takes_steps = self.space().meets_steps(slot, movement);
        if takes_steps && movement.y != 0 {
            self.slide(slot, Vector::new(0, std::mem::take(&mut movement.y)), false, queue);
        }
        self.slide(slot, movement, takes_steps, queue);
    }

    /// Moves a body until it is stopped, and acts on what stopped it and on what it ends up standing on.
    #[inline(never)]
    fn slide(&mut self, slot: usize, movement: Vector, takes_steps: bool, queue: u32) {
        let flags = self.state.bodies[slot].flags;
        let mut rest = movement;
        let mut sweep;
        loop {
            if takes_steps {
                rest.x = self.take_steps(slot, rest.x);
                if !self.state.bodies[slot].flags.contains(Flags::ALIVE) {
                    return;
                }
                self.find_candidates(slot, rest);
            }
            sweep = Sweep::new(self.state.bodies[slot].bounds(), rest, Corners::Slip);
            self.trace(slot, &mut sweep);
            let Some(leader) = self.leader(&sweep).filter(|_| queue < LONGEST_QUEUE) else { break };
            self.take_turn(leader, queue + 1);
            self.find_candidates(slot, rest);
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
        let refused = rest.x - sweep.travelled().x;
        if refused != 0 && blocked.is_none() {
            self.push_crates(slot, refused, movement.x);
        }
        self.die_if_lost(slot);
        if movement == Vector::ZERO && self.state.bodies[slot].flags == flags {
            self.try_sleep(slot);
        }
    }

    /// Takes a body sideways as far as the last step within `distance`. Returns the distance that is left.
    #[inline(never)]
    fn take_steps(&mut self, slot: usize, distance: Fixed) -> Fixed {
        let (side, mut rest) = (Side::leading(Axis::X, distance), distance.abs());
        while self.state.bodies[slot].flags.contains(Flags::ALIVE) {
            let finder = StepFinder { space: self.space(), slot, side, meets_bodies: true };
            let Some(Step { run, rise }) =
                finder.next_step(&self.state.bodies[slot].bounds(), rest)
            else {
                break;
            };
            // It touches each box that it walks over. At a step down it has already left the last.
            let gone = self.sweep_by(slot, side.by(run), rise >= 0 && run > 0).x.abs();
            rest -= gone;
            if gone < run || !self.change_level(slot, rise) {
                break;
            }
        }
        side.outward(rest)
    }

    /// Moves a living body now, outside its turn, as far as solids allow. It follows slopes as in its
    /// turn. Returns how far it went.
    pub(crate) fn move_by(&mut self, slot: usize, movement: Vector) -> Vector {
        if !self.space().meets_steps(slot, movement) {
            return self.sweep_by(slot, movement, movement.y < 0);
        }
        let start = self.state.bodies[slot].bounds().position();
        if movement.y != 0 {
            self.sweep_by(slot, Vector::new(0, movement.y), movement.y < 0);
        }
        let rest = self.take_steps(slot, movement.x);
        if self.state.bodies[slot].flags.contains(Flags::ALIVE) {
            self.sweep_by(slot, Vector::new(rest, 0), true);
        }
        self.state.bodies[slot].bounds().position() - start
    }

    /// Moves a body and its riders with no change to its velocity, but for that of a landing if it `lands`.
    fn sweep_by(&mut self, slot: usize, movement: Vector, lands: bool) -> Vector {
        self.find_candidates(slot, movement);
        let mut sweep = Sweep::new(self.state.bodies[slot].bounds(), movement, Corners::Slip);
        self.trace(slot, &mut sweep);
        self.travel(slot, &sweep);
        if lands {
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
        let Scratch { candidates, obstacles, .. } = &mut *self.scratch;
        sweep
            .trace(obstacles, |area, found| space.gather_obstacles(slot, candidates, &area, found));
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
    pub(super) fn hit_wall(&mut self, slot: usize, side: Side) {
        let bounds = self.state.bodies[slot].bounds();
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
        let feet = body.bounds();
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
                other.id.flags.contains(Flags::PUSHABLE) && other.stops(&body.bounds(), side)
            })
    }
}
