//! A body's own move, made with no sweep once a cheap test shows that it meets nothing but a floor.
//!
//! It assumes that the rule does no more for such a move than translate the body, stop its fall, land it and carry its
//! riders. That is false if the body is a character, is dropping through a platform, has been pushed, or
//! may fall asleep, if a contact is wanted, and near a slope. It remembers nothing, but needs the body's
//! free space.

use std::sync::Arc;

use super::free_space::choose_boxes;
use super::sleep::{RESTLESS, SENSITIVE};
use crate::collision::{Obstacle, Solidity};
use crate::level::Archetype;
use crate::physics::body::{Body, Ground};
use crate::physics::ground::GroundPicker;
use crate::physics::query::Collider;
use crate::physics::{Physics, Scratch};
use crate::storage::{Flags, NONE};
use crate::{Side, Vector};

/// A body with any of these always moves by the rule.
pub(super) const EXCLUDED: Flags = Flags::CHARACTER.union(Flags::DROPPING).union(Flags::PUSHED);

impl Physics<'_> {
    /// Moves and lands a body whose candidates have been found, and lists its riders in `scratch`.
    /// Gives how far it went.
    #[inline]
    pub(in crate::physics) fn try_fast_move(
        &mut self,
        slot: usize,
        wanted: Vector,
    ) -> Option<Vector> {
        let body = &self.state.bodies[slot];
        if body.flags.intersects(EXCLUDED) || may_sleep(body, wanted) {
            return None;
        }
        let known = self.known_move(slot, wanted);
        let (movement, floor) = known.or_else(|| self.survey_move(slot, wanted))?;
        let is_stopped = movement != wanted;
        if is_stopped && !self.meets_only_floor(slot, wanted) {
            return None;
        }
        let (Scratch { candidates, riders, .. }, bodies) = (&mut *self.scratch, &self.state.bodies);
        let on_body = match candidates[..] {
            [] => Some(Ground::NONE),
            _ => check_clear(bodies, &self.level.archetypes, slot, movement, candidates, riders),
        };
        let Some(ground) = on_floor_or_body(floor, on_body) else {
            riders.clear();
            return None;
        };
        if !candidates.is_empty() && movement != Vector::ZERO {
            self.state.wake_along(slot, movement);
        }
        let body = &mut self.state.bodies[slot];
        if is_stopped {
            body.stop(Side::Bottom);
        }
        body.land_on(ground);
        self.state.broad_phase.translate(slot, body, movement);
        choose_boxes(std::slice::from_mut(body), self.level.box_grid.as_deref());
        Some(movement)
    }

    /// What fixed things leave of a move, and the floor that it ends on, if the cache shows both.
    #[inline(always)]
    fn known_move(&self, slot: usize, wanted: Vector) -> Option<(Vector, u32)> {
        let (body, free) = (&self.state.bodies[slot], self.state.free_spaces.get(slot));
        let movement = free.cut_short(body, wanted).filter(|_| free.has_floor()).unwrap_or(wanted);
        Some((movement, free.floor_after(body, movement)?))
    }

    /// As [`known_move`](Self::known_move), once the cache has been filled again.
    fn survey_move(&mut self, slot: usize, wanted: Vector) -> Option<(Vector, u32)> {
        let (body, free) = (&self.state.bodies[slot], self.state.free_spaces.get(slot));
        if free.is_uneven() && free.holds(body, wanted) {
            return None;
        }
        // A fall through the bottom of the old free space most often ends on a floor there.
        let landing = free.cut_short(body, wanted);
        let is_filled =
            landing.is_some_and(|it| self.survey_floor(slot, it)) || self.survey(slot, wanted);
        is_filled.then(|| self.known_move(slot, wanted))?
    }

    /// Whether no body or slope lies where a move would have gone, had a floor not stopped it.
    fn meets_only_floor(&self, slot: usize, wanted: Vector) -> bool {
        let (bodies, candidates) = (&self.state.bodies, &self.scratch.candidates);
        let path = bodies[slot].bounds().swept(wanted);
        !candidates.iter().any(|&other| bodies[other as usize].bounds().overlaps(&path))
            && !self.space().is_near_slope(slot, wanted)
    }
}

/// A body that may fall asleep needs the rule, which finds all that it touches.
#[inline(always)]
pub(super) fn may_sleep(body: &Body, movement: Vector) -> bool {
    movement.x.0 | movement.y.0 == 0 && {
        std::hint::cold_path();
        !body.flags.intersects(RESTLESS) && body.moved() == Vector::ZERO
    }
}

/// The ground, given the entity index of the `floor` and the answer of [`check_clear`]. Only the rule can
/// choose between a floor and a body, since that takes the floor's width.
#[inline(always)]
pub(super) fn on_floor_or_body(floor: u32, on_body: Option<Ground>) -> Option<Ground> {
    // `NONE` is the greatest index.
    let on_body = on_body.filter(|it| it.index.max(floor) == NONE)?;
    Some(Ground { index: on_body.index.min(floor), ..on_body })
}

/// Tests a move against `candidates`. If none of them is in the way or wants the contact, gives the
/// ground among them on which the move ends. Those that ride the body are added to `riders`. The
/// move lies within the body's free space.
#[inline(always)]
pub(super) fn check_clear(
    bodies: &[Body],
    archetypes: &[Arc<Archetype>],
    slot: usize,
    movement: Vector,
    candidates: &[u32],
    riders: &mut Vec<usize>,
) -> Option<Ground> {
    let (body, mut picker) = (&bodies[slot], GroundPicker::default());
    let filter = |body: &Body| archetypes[body.archetype as usize].filter;
    let own_filter = filter(body);
    for &slot in candidates {
        let other = &bodies[slot as usize];
        if !own_filter.meets(filter(other)) {
            continue;
        }
        let shape = Flags::SOLID | Flags::ONE_WAY | Flags::SLOPE;
        let flags = (body.flags & SENSITIVE) | (other.flags & (SENSITIVE | shape));
        let solidity = if flags == Flags::SOLID {
            Solidity::Solid
        } else {
            solidity_to(body, movement, other)?
        };
        if solidity != Solidity::Open {
            if other.packed_bounds().overlaps(&body.packed_bounds().swept(movement)) {
                return None;
            }
            let id = Collider::of_body(slot as usize, other);
            let obstacle = Obstacle { id, bounds: other.bounds(), solidity };
            picker.consider(&body.bounds().moved(movement), &obstacle);
        }
        if other.ground == body.index && other.rides(body, &body.bounds()) {
            riders.push(slot as usize);
        }
    }
    Some(picker.ground())
}

/// How solid `other` is to a moving `body`, or `None` if only the rule can tell what happens.
#[inline(never)]
fn solidity_to(body: &Body, movement: Vector, other: &Body) -> Option<Solidity> {
    if (body.flags | other.flags).intersects(SENSITIVE | Flags::SLOPE) {
        return (!other.bounds().overlaps(&body.surroundings(movement))).then_some(Solidity::Open);
    }
    Some(match other.flags.solidity() {
        Solidity::OneWay(face) if body.passes_through(face, Some(other)) => Solidity::Open,
        solidity => solidity,
    })
}
