//! One body's turn, by the quickest of three ways that give the same result.
//!
//! A body that meets nothing within its leeway *strides*, which needs only the bodies and the grid. One
//! on uneven ground or among sleepers may *sidle*. Any other *struggles*, which is the whole rule.

use std::hint::cold_path;
use std::ops::Range;

use super::glance::glance;
use super::sleep::RESTLESS;
use super::traffic::Traffic;
use super::{Body, Physics, Random, Stage};
use crate::level::{Flags, Kind, Motion, NONE};
use crate::{Fixed, Vector};

/// How far an ordinary turn had come when it needed more than the bodies and the grid.
enum Snag {
    /// Nowhere: it is no ordinary turn.
    Special,
    Steering {
        hops: bool,
    },
    Move(Hitch, Vector),
}

/// What is left to do of a move.
#[derive(PartialEq)]
enum Hitch {
    LookAround,
    Sidle,
    Struggle,
    /// As `Struggle`, because of the company that it has just found.
    Company,
    Carry,
}

/// Done, or else what is left, and the movement.
type Stride = Result<(), (Hitch, Vector)>;

/// A character is hardly ever alone, so it does not try.
const NEVER_STRIDES: Flags = Flags::CHARACTER.union(Flags::DROPPING).union(Flags::SHOVED);

impl Physics<'_> {
    /// Gives its turn, in order, to each body in `slots` that awaits one.
    pub(super) fn take_turns(&mut self, mut slots: Range<usize>) {
        while let Some((slot, snag)) = self.stride_on(slots.clone()) {
            slots.start = slot + 1;
            self.stage.sleep.note_turn(slot);
            self.finish_turn(slot, snag, 0);
        }
    }

    /// Gives one body its turn. `queue` is how many are waiting for it to get out of their way.
    pub(super) fn take_turn(&mut self, slot: usize, queue: u32) {
        if let Some((_, snag)) = self.stride_on(slot..slot + 1) {
            self.finish_turn(slot, snag, queue);
        }
    }

    #[inline(always)]
    fn stride_on(&mut self, slots: Range<usize>) -> Option<(usize, Snag)> {
        let Stage { bodies, traffic, random, sleep, .. } = self.stage;
        let (kinds, riders) = (&self.level.kinds, &mut self.scratch.slots);
        stride_on(bodies, slots, kinds, random, traffic, riders, sleep.has_light_sleepers())
    }

    #[inline(never)]
    fn stride(&mut self, slot: usize, movement: Vector) -> Stride {
        let Stage { bodies, traffic, sleep, .. } = self.stage;
        let (kinds, riders) = (&self.level.kinds, &mut self.scratch.slots);
        riders.clear();
        stride(bodies, slot, movement, kinds, traffic, riders, sleep.has_light_sleepers())
    }

    #[inline(always)]
    fn finish_turn(&mut self, slot: usize, snag: Snag, queue: u32) {
        let mut outcome = match snag {
            Snag::Special => self.begin_special_turn(slot),
            Snag::Steering { hops } => self.steer_and_stride(slot, hops),
            Snag::Move(hitch, movement) => Err((hitch, movement)),
        };
        if let Err((Hitch::LookAround, movement)) = outcome
            && self.renew_leeway(slot, movement)
        {
            outcome = self.stride(slot, movement);
        }
        match outcome {
            Ok(()) => {}
            Err((Hitch::Carry, movement)) => self.carry(slot, movement),
            Err((Hitch::LookAround | Hitch::Sidle, movement)) if self.sidle(slot, movement) => {}
            Err((hitch, movement)) => {
                let Stage { bodies, traffic, .. } = self.stage;
                if hitch != Hitch::Company {
                    traffic.find_company(slot, &bodies[slot], movement);
                }
                traffic.keep_company(slot, &bodies[slot], movement);
                self.struggle(slot, movement, queue);
            }
        }
    }

    fn begin_special_turn(&mut self, slot: usize) -> Stride {
        let body = &mut self.stage.bodies[slot];
        body.flags |= Flags::HAD_TURN;
        if body.flags.contains(Flags::UNSETTLED) && !self.work_free(slot) {
            return Ok(());
        }
        let Stage { bodies, random, .. } = self.stage;
        let hops =
            bodies[slot].feels_like_hopping(&self.level.kind(bodies[slot].kind).motion, random);
        self.steer_and_stride(slot, hops)
    }

    #[inline(never)]
    fn steer_and_stride(&mut self, slot: usize, hops: bool) -> Stride {
        let (pace, belt_speed) = (self.steer(slot, hops), self.belt_speed_under(slot));
        let body = &mut self.stage.bodies[slot];
        let drift = belt_speed + body.kept_speed();
        let movement = body.set_off(&self.level.kind(body.kind).motion, pace, drift);
        if body.flags.intersects(NEVER_STRIDES) {
            return Err((Hitch::Struggle, movement));
        }
        self.stride(slot, movement)
    }

    fn belt_speed_under(&self, slot: usize) -> Fixed {
        let body = &self.stage.bodies[slot];
        let belt = body.flags.contains(Flags::ON_BELT).then(|| self.space().kind(body.ground));
        belt.map_or(Fixed::ZERO, |belt| belt.belt_speed)
    }
}

/// Takes the turns in `slots`, until one hits a snag.
///
/// This is most of a crowd's time. Given only what it needs, it keeps all that in registers.
#[inline(never)]
fn stride_on(
    bodies: &mut [Body],
    slots: Range<usize>,
    kinds: &[Kind],
    random: &mut Random,
    traffic: &mut Traffic,
    riders: &mut Vec<usize>,
    has_sleepers: bool,
) -> Option<(usize, Snag)> {
    riders.clear();
    for slot in slots.start..slots.end.min(bodies.len()) {
        let body = &mut bodies[slot];
        if !body.is_ordinary() {
            cold_path();
            if body.awaits_turn() {
                return Some((slot, Snag::Special));
            }
            continue;
        }
        body.flags |= Flags::HAD_TURN;
        let motion = &kinds[body.kind as usize].motion;
        if body.feels_like_hopping(motion, random) {
            return Some((slot, Snag::Steering { hops: true }));
        }
        let mut pace = motion.speed;
        if body.flags.intersects(Flags::PATROLLING | Flags::PLATFORMER) {
            let Some(sure) = body.steer_unaided(motion) else {
                return Some((slot, Snag::Steering { hops: false }));
            };
            pace = sure;
        }
        let movement = body.set_off(motion, pace, Fixed::ZERO);
        if let Err((hitch, movement)) =
            stride(bodies, slot, movement, kinds, traffic, riders, has_sleepers)
        {
            return Some((slot, Snag::Move(hitch, movement)));
        }
    }
    None
}

/// `riders` is empty, and stays so if all is done.
#[inline(always)]
fn stride(
    bodies: &mut [Body],
    slot: usize,
    movement: Vector,
    kinds: &[Kind],
    traffic: &mut Traffic,
    riders: &mut Vec<usize>,
    has_sleepers: bool,
) -> Stride {
    let body = &bodies[slot];
    // One that may doze off has to look around first.
    if movement.x.0 | movement.y.0 == 0 {
        cold_path();
        if !body.flags.intersects(RESTLESS) && body.moved() == Vector::ZERO {
            return Err((Hitch::Struggle, movement));
        }
    }
    let Some(floor) = body.floor_after(movement) else { return Err((Hitch::LookAround, movement)) };
    let company = traffic.find_company(slot, body, movement);
    if company.is_empty() {
        let body = &mut bodies[slot];
        body.land_on(floor, false);
        traffic.glide(slot, body, movement);
        return Ok(());
    }
    let footing =
        glance(bodies, slot, movement, kinds, company, riders).ok_or((Hitch::Company, movement))?;
    if has_sleepers || footing.ground().max(floor) != NONE {
        return Err((Hitch::Sidle, movement));
    }
    let body = &mut bodies[slot];
    body.land_on(footing.ground().min(floor), footing.is_belt());
    traffic.glide(slot, body, movement);
    if riders.is_empty() { Ok(()) } else { Err((Hitch::Carry, movement)) }
}

impl Body {
    /// Whether it awaits its turn, and has nothing to do in it but steer, walk and fall.
    #[inline(always)]
    fn is_ordinary(&self) -> bool {
        let special = Flags::UNSETTLED | Flags::RULED | Flags::PACED | Flags::ON_BELT;
        let unusual = special | NEVER_STRIDES | Flags::HAD_TURN | Flags::ON_PATH;
        self.flags & (unusual | Flags::ALIVE) == Flags::ALIVE
            && self.flags.is_free()
            && self.momentum == 0
    }

    /// Sets its velocity, and returns its movement for the tick.
    #[inline(always)]
    fn set_off(&mut self, motion: &Motion, pace: Fixed, drift: Fixed) -> Vector {
        self.walk(pace);
        self.fall(motion.max_fall, drift)
    }
}
