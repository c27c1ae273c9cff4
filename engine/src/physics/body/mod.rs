mod saved;

use std::hint::select_unpredictable;

use super::leeway::Leeway;
use super::sleep::RESTLESS;
use crate::geometry::Axis;
use crate::level::{Archetype, Flags, NONE};
use crate::{Aabb, Fixed, Heading, LARGEST_NUMBER, Side, TICKS_PER_SECOND, Vector};

const TICKS: i64 = TICKS_PER_SECOND as i64;

/// The state of an entity that moves, or that play has changed.
///
/// It fills two cache lines. The first has all that is asked of it as a neighbour or as a sprite.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Body {
    pub(crate) bounds: Aabb,
    pub(crate) flags: Flags,
    /// Steps travelled in the latest tick, carrying and pushing included.
    moved: [i32; 2],
    pub(crate) index: u32,
    pub(crate) archetype: u32,
    /// The entity index of what it stands on.
    pub(crate) ground: u32,
    /// Something with a heading walks; something without keeps its velocity.
    pub(crate) heading: Option<Heading>,
    pub(crate) facing: Heading,
    /// Movement that is owed, in 1/120ths of a step, so that no speed is rounded.
    owed: [i8; 2],

    pub(crate) velocity: Vector,
    /// What gravity takes from the velocity in a tick, in steps: as a rule, and in this tick.
    usual_pull: i32,
    pull: i32,
    /// Steps a tick, rightwards, that a `jumping` body keeps from moving ground until it lands.
    pub(super) momentum: i32,
    /// How many spawned entities have had its slot, itself included; zero for a placed one.
    pub(crate) generation: u32,
    /// What it was spawned from.
    pub(crate) prefab: u32,
    pub(crate) row: u32,
    /// It holds `bounds`, or is empty.
    pub(super) leeway: Leeway,
}

impl Body {
    pub(crate) fn new(
        index: u32,
        bounds: Aabb,
        archetype_number: u32,
        archetype: &Archetype,
        row: u32,
    ) -> Self {
        let pull = archetype.motion.gravity.per_tick().0 as i32;
        let mut body = Self {
            bounds,
            velocity: archetype.motion.velocity,
            flags: archetype.flags | Flags::UNSETTLED,
            moved: [0; 2],
            usual_pull: pull,
            pull,
            momentum: 0,
            index,
            generation: 0,
            prefab: NONE,
            row,
            ground: NONE,
            owed: [0; 2],
            heading: None,
            facing: Heading::Right,
            archetype: archetype_number,
            leeway: Leeway::default(),
        };
        if let Some(heading) = archetype.motion.heading {
            body.head(heading);
            if archetype.flags.is_dynamic() && !archetype.flags.contains(Flags::CHARACTER) {
                body.velocity.x = heading.times(archetype.motion.speed);
            } else {
                body.heading = None;
            }
        }
        body
    }

    #[inline]
    pub(crate) fn head(&mut self, heading: Heading) {
        self.heading = Some(heading);
        self.face(heading);
    }

    /// Whether steering sets its horizontal velocity on every tick.
    fn is_walker(&self) -> bool {
        let steers = self.flags.intersects(Flags::PATROLLING | Flags::PLATFORMER);
        (self.heading.is_some() || steers) && self.flags.is_dynamic()
    }

    /// Sets its velocity from outside. A walker that is given a new horizontal speed is thrown.
    pub(crate) fn launch(&mut self, velocity: Vector) {
        if velocity.x != self.velocity.x {
            self.flags.set(Flags::THROWN, velocity.x != 0 && self.is_walker());
        }
        self.velocity = velocity;
        self.flags |= Flags::LAUNCHED;
        if velocity.y > 0 {
            self.leave_ground();
        }
    }

    pub(crate) fn pace(&mut self, speed: Fixed) {
        if self.is_walker() && !self.flags.contains(Flags::THROWN) {
            self.velocity.x = self.facing.times(speed.max(Fixed::ZERO).within(LARGEST_NUMBER));
            self.flags |= Flags::PACED;
        }
    }

    #[inline]
    pub(crate) fn face(&mut self, heading: Heading) {
        if heading != Heading::Still {
            self.facing = heading;
        }
    }

    #[inline]
    pub(crate) fn moved(&self) -> Vector {
        Vector { x: Fixed(self.moved[0].into()), y: Fixed(self.moved[1].into()) }
    }

    pub(crate) fn gravity(&self) -> Fixed {
        Fixed(self.usual_pull.into()).per_second()
    }

    pub(crate) fn set_gravity(&mut self, gravity: Fixed) {
        self.usual_pull = gravity.within(LARGEST_NUMBER).per_tick().0 as i32;
        self.pull = self.usual_pull;
    }

    pub(crate) fn scale_gravity(&mut self, factor: Fixed) {
        self.pull = (Fixed(self.pull.into()) * factor)
            .within(Fixed::from(LARGEST_NUMBER).per_tick())
            .0 as i32;
    }

    #[inline]
    pub(crate) fn begin_tick(&mut self) {
        self.moved = [0; 2];
        self.flags -= Flags::HAD_TURN | Flags::LAUNCHED | Flags::SHOVED;
    }

    #[inline]
    pub(crate) fn awaits_turn(&self) -> bool {
        self.flags & (Flags::ALIVE | Flags::HAD_TURN) == Flags::ALIVE && self.flags.is_dynamic()
    }

    /// Whether it is still, and would stay so if left alone with this walking `speed`.
    pub(super) fn is_at_rest(&self, speed: Fixed) -> bool {
        let is_held_up = self.flags.contains(Flags::GROUNDED) && self.usual_pull > 0;
        (self.velocity, self.moved, self.momentum) == (Vector::ZERO, [0; 2], 0)
            && (is_held_up || self.usual_pull == 0)
            && self.heading.is_none_or(|heading| heading.times(speed) == 0)
            && !self.flags.intersects(RESTLESS)
    }

    /// Forgets all motion.
    pub(crate) fn come_to_rest(&mut self) {
        (self.velocity, self.owed, self.moved, self.pull) =
            (Vector::ZERO, [0; 2], [0; 2], self.usual_pull);
        self.momentum = 0;
        self.flags -= Flags::THROWN;
        self.leave_ground();
    }

    pub(crate) fn leave_ground(&mut self) {
        self.stand_on(NONE, false);
    }

    /// `ground` is an entity index, or `NONE`.
    #[inline]
    pub(super) fn stand_on(&mut self, ground: u32, is_belt: bool) {
        let footing = Flags::GROUNDED.only_if(ground != NONE) | Flags::ON_BELT.only_if(is_belt);
        self.ground = ground;
        self.flags = (self.flags - Flags::GROUNDED - Flags::ON_BELT) | footing;
    }

    /// As [`stand_on`](Self::stand_on), at the end of a move: ground also ends its fall. One that
    /// is rising stands on nothing.
    #[inline(always)]
    pub(super) fn land_on(&mut self, ground: u32, is_belt: bool) {
        let ground = select_unpredictable(self.velocity.y <= 0, ground, NONE);
        let fall = self.velocity.y.0 | i64::from(self.owed[1]) | i64::from(self.momentum);
        // As a rule it was on that ground already, or stays in the air.
        if (ground != self.ground)
            | is_belt
            | self.flags.intersects(Flags::ON_BELT | Flags::THROWN)
            | ((ground != NONE) & (fall != 0))
        {
            self.stand_on(ground, is_belt && ground != NONE);
            if ground != NONE {
                (self.velocity.y, self.owed[1], self.momentum) = (Fixed::ZERO, 0, 0);
                self.flags -= Flags::THROWN;
            }
        }
    }

    /// Ends its motion towards `side`.
    #[inline]
    pub(crate) fn stop(&mut self, side: Side) {
        self.velocity = self.velocity - side.by(side.part_of(self.velocity).max(Fixed::ZERO));
        self.owed[side.axis() as usize] = 0;
    }

    /// The speed that it keeps from moving ground. On the tick of the jump, that has carried it already.
    pub(super) fn kept_speed(&self) -> Fixed {
        let is_grounded = self.flags.contains(Flags::GROUNDED);
        Fixed(select_unpredictable(is_grounded, 0, self.momentum).into()).per_second()
    }

    /// Applies gravity, and returns the tick's movement: the mean of the old and new velocities, and
    /// `drift`, a speed rightwards that is not its own.
    #[inline]
    pub(super) fn fall(&mut self, max_fall: Fixed, drift: Fixed) -> Vector {
        let pull = Fixed(std::mem::replace(&mut self.pull, self.usual_pull).into());
        let supported = self.flags.contains(Flags::GROUNDED) & (self.velocity.y <= 0) & (pull >= 0);
        let before = self.velocity.y.max(-max_fall);
        let after = (before - pull).max(-max_fall).min(LARGEST_NUMBER.into());
        let (before, after) =
            select_unpredictable(supported, (Fixed::ZERO, Fixed::ZERO), (before, after));
        self.velocity.y = after;
        self.cover([2 * (self.velocity.x + drift).0, (before + after).0])
    }

    /// Notes that it was pushed `distance` towards `side`. If that caught it up from below, it has landed.
    pub(super) fn feel_shove(&mut self, side: Side, distance: Fixed) {
        self.flags |= if side.axis() == Axis::X { Flags::SHOVED_X } else { Flags::SHOVED_Y };
        let is_outrun = self.velocity.y > 0 && self.velocity.y.per_tick() < distance;
        if side == Side::Top && is_outrun && self.flags.is_dynamic() {
            self.stop(Side::Top);
        }
    }

    /// What is left of its own `movement` after being pushed the same way. A push from behind only
    /// makes up the difference, so it does nothing to a body that was leaving as fast.
    pub(super) fn less_shoves(&self, movement: Vector) -> Vector {
        let rest = |own: Fixed, moved: Fixed, flag| {
            let is_helped = self.flags.contains(flag) && own.sign() == moved.sign();
            if is_helped { own - moved.within(own.abs()) } else { own }
        };
        let moved = self.moved();
        Vector::new(
            rest(movement.x, moved.x, Flags::SHOVED_X),
            rest(movement.y, moved.y, Flags::SHOVED_Y),
        )
    }

    /// How far it will go by itself in this tick, if it has yet to and nothing is in the way.
    pub(super) fn expected_movement(&self) -> Vector {
        if self.awaits_turn() {
            Vector::new(self.velocity.x.per_tick(), self.velocity.y.per_tick())
        } else {
            Vector::ZERO
        }
    }

    /// The tick's movement, with no gravity.
    pub(crate) fn coast(&mut self) -> Vector {
        self.cover([2 * self.velocity.x.0, 2 * self.velocity.y.0])
    }

    #[inline]
    fn cover(&mut self, doubled_velocity: [i64; 2]) -> Vector {
        let mut cover = |axis: usize| {
            let due = doubled_velocity[axis] + i64::from(self.owed[axis]);
            self.owed[axis] = (due % (2 * TICKS)) as i8;
            Fixed(due / (2 * TICKS))
        };
        Vector { x: cover(0), y: cover(1) }
    }

    /// All that it passes through or touches on a move.
    #[inline(always)]
    pub(super) fn surroundings(&self, movement: Vector) -> Aabb {
        self.bounds.swept(movement).grown(Fixed::STEP)
    }

    /// Moves the box, with no thought for what is in the way.
    #[inline]
    pub(super) fn translate(&mut self, movement: Vector) {
        self.bounds = self.bounds.moved(movement);
        self.moved = [
            self.moved[0].wrapping_add(movement.x.0 as i32),
            self.moved[1].wrapping_add(movement.y.0 as i32),
        ];
    }
}

/// The upward speed, in units a second, at which a body under `gravity` rises by exactly `height`.
///
/// It is worked out for whole ticks, so a jump of 3 does reach a ledge that is 3 high.
pub fn jump_speed(height: impl Into<Fixed>, gravity: impl Into<Fixed>) -> Fixed {
    let height = height.into().clamp(Fixed::ZERO, LARGEST_NUMBER.into()).0;
    let pull = gravity.into().within(LARGEST_NUMBER).per_tick().0.max(1);
    // In n ticks a body rises by (n * speed - n² * pull / 2) / 60, and n² is about 120 * height / pull.
    let ticks = ((8 * TICKS * height / pull).isqrt() + 1) / 2;
    let ticks = ticks.max(1);
    let doubled_rise = 2 * TICKS * height + ticks * ticks * pull;
    let speed = if height == 0 { 0 } else { (doubled_rise + 2 * ticks - 1) / (2 * ticks) };
    Fixed(speed).within(LARGEST_NUMBER)
}
