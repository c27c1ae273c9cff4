//! One body's turn, by the quickest of three ways that give the same result.
//!
//! A body that is alone within its leeway *strides*, which needs nothing but the body and the grid. One
//! with company or on uneven ground may *sidle*. Any other *struggles*, which is the whole rule.

use std::hint::cold_path;
use std::ops::Range;

use super::sleep::RESTLESS;
use super::traffic::Traffic;
use super::{Body, Physics, Random, Stage};
use crate::level::{Flags, Kind, Motion};
use crate::{Fixed, Vector};

/// How far an ordinary turn had come when it needed more than the body and the grid.
enum Snag {
    /// Nowhere: it is no ordinary turn.
    Special,
    Steering {
        hops: bool,
    },
    Move(Hitch, Vector),
}

/// Why a move was no stride.
#[derive(PartialEq)]
enum Hitch {
    NoLeeway,
    Company,
    Unusual,
}

/// Made, or else the reason and the movement that is still to be made.
type Stride = Result<(), (Hitch, Vector)>;

/// A character is hardly ever alone, so it does not try.
const NEVER_STRIDES: Flags = Flags::CHARACTER.union(Flags::DROPPING).union(Flags::SHOVED);

impl Physics<'_> {
    /// Gives its turn, in order, to each body in `slots` that awaits one.
    pub(super) fn take_turns(&mut self, mut slots: Range<usize>) {
        loop {
            let Stage { bodies, traffic, random, .. } = self.stage;
            let bodies = &mut bodies[..slots.end];
            let snagged = stride_on(bodies, slots.start, &self.level.kinds, random, traffic);
            let Some((slot, snag)) = snagged else { return };
            slots.start = slot + 1;
            self.stage.sleep.note_turn(slot);
            self.finish_turn(slot, snag, 0);
        }
    }

    /// Gives one body its turn. `queue` is how many are waiting for it to get out of their way.
    pub(super) fn take_turn(&mut self, slot: usize, queue: u32) {
        let Stage { bodies, traffic, random, .. } = self.stage;
        traffic.forget_company(None);
        if let Some((_, snag)) =
            stride_on(&mut bodies[..=slot], slot, &self.level.kinds, random, traffic)
        {
            self.finish_turn(slot, snag, queue);
        }
    }

    #[inline(always)]
    fn finish_turn(&mut self, slot: usize, snag: Snag, queue: u32) {
        let mut outcome = match snag {
            Snag::Special => self.begin_special_turn(slot),
            Snag::Steering { hops } => self.steer_and_stride(slot, hops),
            Snag::Move(hitch, movement) => Err((hitch, movement)),
        };
        if let Err((Hitch::NoLeeway, movement)) = outcome
            && self.renew_leeway(slot, movement)
        {
            outcome = self.stage.bodies[slot].stride(slot, movement, &mut self.stage.traffic);
        }
        if let Err((hitch, movement)) = outcome
            && (hitch == Hitch::Unusual || !self.sidle(slot, movement))
        {
            self.struggle(slot, movement, queue);
        }
        self.stage.traffic.forget_company(None);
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
        let movement = body.set_off(&self.level.kind(body.kind).motion, pace, belt_speed);
        if body.flags.intersects(NEVER_STRIDES) {
            self.stage.traffic.meet(slot, body, movement, body.flags.company());
            return Err((Hitch::Unusual, movement));
        }
        body.stride(slot, movement, &mut self.stage.traffic)
    }

    fn belt_speed_under(&self, slot: usize) -> Fixed {
        let body = &self.stage.bodies[slot];
        let belt = body.flags.contains(Flags::ON_BELT).then(|| self.space().kind(body.ground));
        belt.map_or(Fixed::ZERO, |belt| belt.belt_speed)
    }
}

/// Takes turns from slot `first` on, until one hits a snag.
///
/// This is most of a crowd's time. Given only what it needs, it keeps all that in registers.
#[inline(never)]
fn stride_on(
    bodies: &mut [Body],
    first: usize,
    kinds: &[Kind],
    random: &mut Random,
    traffic: &mut Traffic,
) -> Option<(usize, Snag)> {
    for (slot, body) in (first..).zip(&mut bodies[first..]) {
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
        if let Err((hitch, movement)) = body.stride(slot, movement, traffic) {
            return Some((slot, Snag::Move(hitch, movement)));
        }
    }
    None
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
    fn set_off(&mut self, motion: &Motion, pace: Fixed, belt_speed: Fixed) -> Vector {
        self.walk(pace);
        self.fall(motion.max_fall, belt_speed)
    }

    #[inline(always)]
    fn stride(&mut self, slot: usize, movement: Vector, traffic: &mut Traffic) -> Stride {
        // One that may doze off has to look around first.
        if movement.x.0 | movement.y.0 == 0 {
            cold_path();
            if !self.flags.intersects(RESTLESS) && self.moved() == Vector::ZERO {
                return Err((Hitch::Unusual, movement));
            }
        }
        if !self.leeway.covers(&self.bounds.moved(movement)) {
            return Err((Hitch::NoLeeway, movement));
        }
        if traffic.has_company(slot, self, movement) {
            return Err((Hitch::Company, movement));
        }
        self.land_on(self.leeway.ground_under(&self.bounds.moved(movement), self.velocity));
        traffic.glide(slot, self, movement);
        Ok(())
    }
}
