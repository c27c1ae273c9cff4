//! One body's turn, by the quickest of three ways that give the same result.
//!
//! A body that meets nothing within its leeway *strides*, which needs only the bodies and the grid. One
//! on uneven ground or among sleepers may *sidle*. Any other *struggles*, which is the whole rule.

use std::hint::cold_path;
use std::ops::Range;

use super::glance::glance;
use super::sleep::RESTLESS;
use super::traffic::Traffic;
use super::{Body, LevelState, Physics, Random};
use crate::level::{Archetype, Flags, Motion, NONE};
use crate::{Fixed, Vector};

/// What is next in a turn that needs more than the bodies and the grid.
#[derive(Clone, Copy, PartialEq)]
enum Snag {
    /// All of it: it is no ordinary turn.
    Begin,
    Steer,
    Hop,
    LookAround,
    Sidle,
    Struggle,
    /// A struggle with the company that it has just found.
    Collide,
    Carry,
}

/// A character is hardly ever alone, so it does not try.
const NEVER_STRIDES: Flags = Flags::CHARACTER.union(Flags::DROPPING).union(Flags::SHOVED);

impl Physics<'_> {
    /// Gives its turn, in order, to each body in `slots` that awaits one.
    pub(super) fn take_turns(&mut self, mut slots: Range<usize>) {
        while let Some((slot, snag, movement)) = self.stride_on(slots.clone()) {
            slots.start = slot + 1;
            self.state.sleep.note_turn(slot);
            self.finish_turn(slot, snag, movement, 0);
        }
    }

    /// Gives one body its turn. `queue` is how many are waiting for it to get out of their way.
    pub(super) fn take_turn(&mut self, slot: usize, queue: u32) {
        if let Some((_, snag, movement)) = self.stride_on(slot..slot + 1) {
            self.finish_turn(slot, snag, movement, queue);
        }
    }

    #[inline(always)]
    fn stride_on(&mut self, slots: Range<usize>) -> Option<(usize, Snag, Vector)> {
        let LevelState { bodies, traffic, random, sleep, .. } = self.state;
        let (archetypes, riders) = (&self.level.archetypes, &mut self.scratch.slots);
        riders.clear();
        stride_on(bodies, slots, archetypes, random, traffic, riders, sleep.has_light_sleepers())
    }

    #[inline(never)]
    fn stride(&mut self, slot: usize, movement: Vector) -> Result<(), Snag> {
        let LevelState { bodies, traffic, sleep, .. } = self.state;
        let (archetypes, riders) = (&self.level.archetypes, &mut self.scratch.slots);
        riders.clear();
        stride(bodies, slot, movement, archetypes, traffic, riders, sleep.has_light_sleepers())
    }

    /// `movement` means nothing until the body has steered.
    #[inline(always)]
    fn finish_turn(&mut self, slot: usize, snag: Snag, mut movement: Vector, queue: u32) {
        let mut outcome = Err(snag);
        if matches!(snag, Snag::Begin | Snag::Steer | Snag::Hop) {
            let hops =
                if snag == Snag::Begin { self.begin_turn(slot) } else { Some(snag == Snag::Hop) };
            let Some(hops) = hops else { return };
            movement = self.set_off(slot, hops);
            let is_special = self.state.bodies[slot].flags.intersects(NEVER_STRIDES);
            outcome = if is_special { Err(Snag::Struggle) } else { self.stride(slot, movement) };
        }
        if outcome == Err(Snag::LookAround) && self.renew_leeway(slot, movement) {
            outcome = self.stride(slot, movement);
        }
        match outcome {
            Ok(()) => {}
            Err(Snag::Carry) => self.carry(slot, movement),
            Err(Snag::LookAround | Snag::Sidle) if self.sidle(slot, movement) => {}
            Err(snag) => {
                let LevelState { bodies, traffic, .. } = self.state;
                if snag != Snag::Collide {
                    traffic.find_company(slot, &bodies[slot], movement);
                }
                traffic.keep_company(slot, &bodies[slot], movement);
                self.struggle(slot, movement, queue);
            }
        }
    }

    /// Gives whether a body hops, unless it is stuck in a solid.
    fn begin_turn(&mut self, slot: usize) -> Option<bool> {
        let body = &mut self.state.bodies[slot];
        body.flags |= Flags::HAD_TURN;
        if body.flags.contains(Flags::UNSETTLED) && !self.work_free(slot) {
            return None;
        }
        let LevelState { bodies, random, .. } = self.state;
        Some(
            bodies[slot]
                .feels_like_hopping(&self.level.archetype(bodies[slot].archetype).motion, random),
        )
    }

    /// Steers a body, and returns its movement for the tick.
    #[inline(never)]
    fn set_off(&mut self, slot: usize, hops: bool) -> Vector {
        let (pace, belt_speed) = (self.steer(slot, hops), self.belt_speed_under(slot));
        let body = &mut self.state.bodies[slot];
        let motion = &self.level.archetype(body.archetype).motion;
        if !body.flags.contains(Flags::THROWN) {
            body.walk(pace);
        }
        body.fall(motion.max_fall, belt_speed + body.kept_speed())
    }

    fn belt_speed_under(&self, slot: usize) -> Fixed {
        let body = &self.state.bodies[slot];
        let belt = body.flags.contains(Flags::ON_BELT).then(|| self.space().archetype(body.ground));
        belt.map_or(Fixed::ZERO, |belt| belt.belt_speed)
    }
}

/// Takes the turns in `slots`, until one hits a snag. Gives that with its slot and its movement.
///
/// This is most of a crowd's time. Given only what it needs, it keeps all that in registers.
#[inline(never)]
fn stride_on(
    bodies: &mut [Body],
    slots: Range<usize>,
    archetypes: &[Archetype],
    random: &mut Random,
    traffic: &mut Traffic,
    riders: &mut Vec<usize>,
    has_sleepers: bool,
) -> Option<(usize, Snag, Vector)> {
    for slot in slots.start..slots.end.min(bodies.len()) {
        let body = &mut bodies[slot];
        if !body.is_ordinary() {
            cold_path();
            if body.awaits_turn() {
                return Some((slot, Snag::Begin, Vector::ZERO));
            }
            continue;
        }
        body.flags |= Flags::HAD_TURN;
        let motion = &archetypes[body.archetype as usize].motion;
        if body.feels_like_hopping(motion, random) {
            return Some((slot, Snag::Hop, Vector::ZERO));
        }
        let mut pace = motion.speed;
        if body.flags.intersects(Flags::PATROLLING | Flags::PLATFORMER) {
            let Some(sure) = body.steer_unaided(motion) else {
                return Some((slot, Snag::Steer, Vector::ZERO));
            };
            pace = sure;
        }
        let movement = body.set_off(motion, pace, Fixed::ZERO);
        if let Err(snag) = stride(bodies, slot, movement, archetypes, traffic, riders, has_sleepers)
        {
            return Some((slot, snag, movement));
        }
    }
    None
}

/// `riders` is empty, and stays so unless there is a snag.
#[inline(always)]
fn stride(
    bodies: &mut [Body],
    slot: usize,
    movement: Vector,
    archetypes: &[Archetype],
    traffic: &mut Traffic,
    riders: &mut Vec<usize>,
    has_sleepers: bool,
) -> Result<(), Snag> {
    let body = &bodies[slot];
    // One that may doze off has to look around first.
    if movement.x.0 | movement.y.0 == 0 {
        cold_path();
        if !body.flags.intersects(RESTLESS) && body.moved() == Vector::ZERO {
            return Err(Snag::Struggle);
        }
    }
    let floor = body.floor_after(movement).ok_or(Snag::LookAround)?;
    let company = traffic.find_company(slot, body, movement);
    if company.is_empty() {
        bodies[slot].land_on(floor, false);
        traffic.glide(slot, &mut bodies[slot], movement);
        return Ok(());
    }
    let footing =
        glance(bodies, slot, movement, archetypes, company, riders).ok_or(Snag::Collide)?;
    // `NONE` is the greatest index. On both a body and a floor, it takes a closer look to choose.
    if has_sleepers || footing.ground().max(floor) != NONE {
        return Err(Snag::Sidle);
    }
    bodies[slot].land_on(footing.ground().min(floor), footing.is_belt());
    traffic.glide(slot, &mut bodies[slot], movement);
    if riders.is_empty() { Ok(()) } else { Err(Snag::Carry) }
}

impl Body {
    /// Whether it awaits its turn, and has nothing to do in it but steer, walk and fall.
    #[inline(always)]
    fn is_ordinary(&self) -> bool {
        let special =
            Flags::UNSETTLED | Flags::RULED | Flags::PACED | Flags::ON_BELT | Flags::THROWN;
        let unusual = special | NEVER_STRIDES | Flags::HAD_TURN | Flags::ON_PATH;
        self.flags & (unusual | Flags::ALIVE) == Flags::ALIVE
            && self.flags.is_dynamic()
            && self.momentum == 0
    }

    /// Sets its velocity, and returns its movement for the tick.
    #[inline(always)]
    fn set_off(&mut self, motion: &Motion, pace: Fixed, drift: Fixed) -> Vector {
        self.walk(pace);
        self.fall(motion.max_fall, drift)
    }
}
