//! One tight loop for the turns of plain walkers, which is most of a crowd's time.
//!
//! It assumes that a body with no flag in [`NOT_SIMPLE`] and no jump to make steers only by
//! walking at its own speed, drifting and falling. It takes the steps of such a turn with the rule's own functions,
//! and hands over to the rule as soon as the move is not a fast one. It remembers nothing.

use std::hint::cold_path;
use std::ops::Range;

use super::fast_move::{EXCLUDED, check_clear, may_sleep, on_floor_or_body};
use super::free_space::{FreeSpace, choose_boxes};
use crate::Vector;
use crate::level::Blueprint;
use crate::physics::body::{Body, Ground};
use crate::physics::broad_phase::BroadPhase;
use crate::physics::random::Random;
use crate::physics::{LevelState, Physics, Scratch};
use crate::storage::Flags;

/// Every flag that `take_turn` or `steer` acts on, but for `JUMPING`.
const NOT_SIMPLE: Flags = EXCLUDED
    .union(Flags::HAD_TURN)
    .union(Flags::ON_PATH)
    .union(Flags::MAY_OVERLAP)
    .union(Flags::PILED)
    .union(Flags::HAS_SCALED_GRAVITY)
    .union(Flags::PATROLLING)
    .union(Flags::PLATFORMER)
    .union(Flags::HAS_SPEED_OVERRIDE)
    .union(Flags::HAS_MOVEMENT_RULE)
    .union(Flags::THROWN)
    .union(Flags::SUSPENDED)
    .union(Flags::ON_BELT);

/// What is left of a turn for the rule to do.
pub(in crate::physics) enum Unfinished {
    /// All of it.
    Turn,
    /// The body has steered.
    Move(Vector),
    /// Its candidates have been found too, and one of them is in the way.
    Slide(Vector),
    /// The body has moved and landed, and its riders have been found.
    Carry(Vector),
}

impl Physics<'_> {
    /// Takes the turns in `slots` in order, until one is not simple. Gives that slot, and what is left.
    #[inline(always)]
    pub(in crate::physics) fn take_simple_turns(
        &mut self,
        mut slots: Range<usize>,
    ) -> Option<(usize, Unfinished)> {
        let LevelState { bodies, broad_phase, random, free_spaces, sleep, .. } = self.state;
        if self.state.shortcuts_are_off {
            return slots.next().map(|slot| (slot, Unfinished::Turn));
        }
        let known = (self.level, free_spaces.all(), sleep.has_dynamic_sleepers());
        let rest = run(bodies, slots.clone(), random, broad_phase, self.scratch, known);
        let end = rest.as_ref().map_or(slots.end, |(slot, _)| slot + 1);
        choose_boxes(&mut bodies[slots.start..end], self.level.box_grid.as_deref());
        rest
    }
}

/// The parts come as separate arguments so that the compiler knows that they do not overlap.
#[inline(always)]
fn run(
    bodies: &mut [Body],
    slots: Range<usize>,
    random: &mut Random,
    broad_phase: &mut BroadPhase,
    Scratch { candidates, riders, .. }: &mut Scratch,
    (level, free_spaces, has_sleepers): (&Blueprint, &[FreeSpace], bool),
) -> Option<(usize, Unfinished)> {
    let archetypes = &level.archetypes[..];
    // No fixed thing changes while bodies move, so the cache has an entry for each.
    assert!(slots.end <= bodies.len() && slots.end <= free_spaces.len());
    for slot in slots {
        let body = &mut bodies[slot];
        let motion = &archetypes[body.archetype as usize].motion;
        // The number is drawn from a copy, so that the rule can draw the same one again.
        let mut drawn = *random;
        if body.flags & (NOT_SIMPLE | Flags::ALIVE) != Flags::ALIVE
            || !body.flags.is_dynamic()
            || body.wants_jump(motion, &mut drawn)
        {
            cold_path();
            return Some((slot, Unfinished::Turn));
        }
        *random = drawn;
        body.flags |= Flags::HAD_TURN;
        body.walk(motion.speed);
        let movement = body.integrate(body.pull(), motion.max_fall, body.kept_speed());

        let floor = free_spaces[slot].floor_after(body, movement);
        let Some(floor) = floor.filter(|_| !may_sleep(body, movement)) else {
            cold_path();
            return Some((slot, Unfinished::Move(movement)));
        };
        let on_floor = Ground { index: floor, is_belt: false };
        if broad_phase.is_alone(body.flags, Flags::candidate_classes) {
            broad_phase.translate(slot, body, movement);
            body.land_on(on_floor);
            continue;
        }
        broad_phase.find_candidates(bodies, slot, movement, Flags::candidate_classes, candidates);
        if candidates.is_empty() {
            broad_phase.translate(slot, &mut bodies[slot], movement);
            bodies[slot].land_on(on_floor);
            continue;
        }
        let on_body = check_clear(bodies, archetypes, slot, movement, candidates, riders);
        let Some(ground) = on_floor_or_body(floor, on_body).filter(|_| !has_sleepers) else {
            riders.clear();
            let rest = if on_body.is_some() { Unfinished::Move } else { Unfinished::Slide };
            return Some((slot, rest(movement)));
        };
        broad_phase.translate(slot, &mut bodies[slot], movement);
        bodies[slot].land_on(ground);
        if !riders.is_empty() {
            return Some((slot, Unfinished::Carry(movement)));
        }
    }
    None
}
