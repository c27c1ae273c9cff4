//! How a body's velocity changes, and how that becomes a whole number of steps in each tick.

use std::hint::select_unpredictable;

use super::Body;
use crate::level::Motion;
use crate::physics::random::Random;
use crate::storage::Flags;
use crate::{Fixed, Heading, LARGEST_NUMBER, Side, TICKS_PER_SECOND, Vector};

const TICKS: i64 = TICKS_PER_SECOND as i64;

impl Body {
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

    /// Makes a walker's next move one at `speed`.
    pub(crate) fn override_speed(&mut self, speed: Fixed) {
        if self.is_walker() && !self.flags.intersects(Flags::THROWN | Flags::SUSPENDED) {
            self.velocity.x = self.facing.times(speed.max(Fixed::ZERO).within(LARGEST_NUMBER));
            self.flags |= Flags::HAS_SPEED_OVERRIDE;
        }
    }

    pub(crate) fn gravity(&self) -> Fixed {
        self.pull().per_second()
    }

    /// What its usual gravity takes from its velocity in a tick.
    #[inline]
    pub(in crate::physics) fn pull(&self) -> Fixed {
        Fixed(self.gravity.into())
    }

    pub(crate) fn set_gravity(&mut self, gravity: Fixed) {
        self.gravity = gravity.within(LARGEST_NUMBER).per_tick().0 as i32;
        self.flags -= Flags::HAS_SCALED_GRAVITY;
    }

    /// Heads `away` if it has the tag `rebound`. A body with no heading bounces instead.
    pub(in crate::physics) fn rebound(&mut self, away: Heading) {
        if self.flags.contains(Flags::REBOUND) {
            self.velocity.x = away.times(self.velocity.x.abs());
            if self.heading.is_some_and(|heading| heading != Heading::Still) {
                self.head(away);
            }
        }
    }

    /// Ends its motion towards `side`.
    #[inline]
    pub(crate) fn stop(&mut self, side: Side) {
        self.velocity = self.velocity - side.by(side.part_of(self.velocity).max(Fixed::ZERO));
        self.remainder[side.axis() as usize] = 0;
    }

    /// Whether `jumping` makes it jump in this tick. A random number is drawn in the air too, because the
    /// processor cannot predict who is grounded.
    #[inline(always)]
    pub(in crate::physics) fn wants_jump(&self, motion: &Motion, random: &mut Random) -> bool {
        let is_grounded = self.flags.contains(Flags::GROUNDED);
        let chance = Fixed(motion.jump_chance.0 * i64::from(is_grounded));
        self.flags & (Flags::JUMPING | Flags::HAS_MOVEMENT_RULE) == Flags::JUMPING
            && random.draw_for(motion.jump_chance) - chance < 0
    }

    /// Walks the way it is heading, at `speed`. With no heading, it faces the way it is going.
    #[inline(always)]
    pub(in crate::physics) fn walk(&mut self, speed: Fixed) {
        match self.heading {
            Some(heading) => self.velocity.x = heading.times(speed),
            None if self.flags.contains(Flags::CHARACTER) => {}
            None => self.face(Heading::of(self.velocity.x)),
        }
    }

    /// Its momentum as a speed. That is zero on the tick of the jump, when the ground has carried it already.
    pub(in crate::physics) fn kept_speed(&self) -> Fixed {
        let is_grounded = self.flags.contains(Flags::GROUNDED);
        Fixed(select_unpredictable(is_grounded, 0, self.momentum).into()).per_second()
    }

    /// Applies gravity's `pull`, and returns the tick's movement: the mean of the old and new velocities, and
    /// `drift`, a speed rightwards that is not its own.
    #[inline(always)]
    pub(in crate::physics) fn integrate(
        &mut self,
        pull: Fixed,
        max_fall: Fixed,
        drift: Fixed,
    ) -> Vector {
        let supported = self.flags.contains(Flags::GROUNDED) & (-self.velocity.y.0 | pull.0 >= 0);
        let before = self.velocity.y.max(-max_fall);
        let after = (before - pull).max(-max_fall).min(LARGEST_NUMBER.into());
        let (before, after) =
            select_unpredictable(supported, (Fixed::ZERO, Fixed::ZERO), (before, after));
        self.velocity.y = after;
        self.take_movement([2 * (self.velocity.x + drift).0, (before + after).0])
    }

    /// How far it will go by itself in this tick, if it has yet to and nothing is in the way.
    pub(in crate::physics) fn expected_movement(&self) -> Vector {
        if self.awaits_turn() {
            Vector::new(self.velocity.x.per_tick(), self.velocity.y.per_tick())
        } else {
            Vector::ZERO
        }
    }

    /// The tick's movement, with no gravity.
    pub(crate) fn coast(&mut self) -> Vector {
        self.take_movement([2 * self.velocity.x.0, 2 * self.velocity.y.0])
    }

    /// A tick's movement at half of `doubled_velocity`. What is less than a step is kept for the next.
    #[inline]
    fn take_movement(&mut self, doubled_velocity: [i64; 2]) -> Vector {
        let mut along = |axis: usize| {
            let due = doubled_velocity[axis] + i64::from(self.remainder[axis]);
            self.remainder[axis] = (due % (2 * TICKS)) as i8;
            Fixed(due / (2 * TICKS))
        };
        Vector { x: along(0), y: along(1) }
    }
}

/// The upward speed, in units a second, at which a body under `gravity` rises by exactly `height`.
///
/// It is worked out for whole ticks, so a jump of 3 does reach a ledge that is 3 high.
pub fn jump_speed(height: impl Into<Fixed>, gravity: impl Into<Fixed>) -> Fixed {
    let height = height.into().clamp(Fixed::ZERO, LARGEST_NUMBER.into()).0;
    let pull = gravity.into().within(LARGEST_NUMBER).per_tick().0.max(1);
    // In n ticks a body rises by (n * speed - n² * pull / 2) / 60, and n² is about 120 * height / pull.
    let ticks = (((8 * TICKS * height / pull).isqrt() + 1) / 2).max(1);
    let doubled_rise = 2 * TICKS * height + ticks * ticks * pull;
    let speed = if height == 0 { 0 } else { (doubled_rise + 2 * ticks - 1) / (2 * ticks) };
    Fixed(speed).within(LARGEST_NUMBER)
}
