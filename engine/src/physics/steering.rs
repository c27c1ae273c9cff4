//! Where a dynamic body wants to go in a tick: its heading, its steering tags, and gravity.
//!
//! A new flag that changes steering must also be added to `shortcuts::simple_turns::NOT_SIMPLE`.

use super::body::{Body, jump_speed};
use super::{LevelState, Physics};
use crate::level::Motion;
use crate::storage::Flags;
use crate::{Fixed, Heading, LARGEST_NUMBER, Vector};

impl Physics<'_> {
    /// Has a body patrol, jump, keep to its ledge, walk and fall. Returns its movement for the tick.
    #[inline]
    pub(super) fn steer(&mut self, slot: usize) -> Vector {
        let body = &mut self.state.bodies[slot];
        let (flags, motion) = (body.flags, &self.level.archetype(body.archetype).motion);
        let wants_jump = body.wants_jump(motion, &mut self.state.random);
        let is_overridden = flags.contains(Flags::HAS_SPEED_OVERRIDE);
        let speed = if is_overridden { body.velocity.x.abs() } else { motion.speed };
        body.flags -= Flags::HAS_SPEED_OVERRIDE;
        let mut allowed = speed;
        if !flags.intersects(Flags::HAS_MOVEMENT_RULE | Flags::THROWN | Flags::SUSPENDED) {
            if flags.contains(Flags::PATROLLING) {
                allowed = body.patrol(motion, speed);
            }
            if wants_jump {
                self.jump(slot, motion.jump_height);
            }
            let minds_edges = flags.contains(Flags::PLATFORMER | Flags::GROUNDED);
            if minds_edges && !self.keep_to_ground(slot, speed) {
                allowed = Fixed::ZERO;
            }
        }
        let body = &self.state.bodies[slot];
        let drift = if flags.contains(Flags::ON_BELT) {
            self.space().archetype(body.ground).belt_speed
        } else {
            body.kept_speed()
        };
        let body = &mut self.state.bodies[slot];
        if !flags.intersects(Flags::THROWN | Flags::SUSPENDED) {
            body.walk(allowed);
        }
        let pull = self.state.next_pull(slot);
        let body = &mut self.state.bodies[slot];
        body.flags -= Flags::HAS_SCALED_GRAVITY;
        body.integrate(pull, motion.max_fall, drift)
    }

    /// Jumps, keeping the motion of its ground.
    fn jump(&mut self, slot: usize, height: Fixed) {
        let (space, ground) = (self.space(), self.state.bodies[slot].ground);
        let moved = space.body(ground).map(Body::lent_movement).unwrap_or_default();
        let momentum = moved.x + space.archetype(ground).belt_speed.per_tick();
        let body = &mut self.state.bodies[slot];
        let speed = jump_speed(height, body.gravity());
        if speed > 0 {
            body.velocity.y = body.velocity.y.max(speed + moved.y.max(Fixed::ZERO).per_second());
            body.momentum = momentum.steps() as i32;
        }
    }

    /// Turns a body round where its ground ends. Returns whether there is ground to walk on either way.
    fn keep_to_ground(&mut self, slot: usize, speed: Fixed) -> bool {
        let body = &self.state.bodies[slot];
        let heading = body.heading.unwrap_or_else(|| {
            let ground = self.space().ground_under(slot, &body.bounds()).unwrap_or(body.bounds());
            let to_the_right =
                ground.left + ground.right > body.bounds().left + body.bounds().right;
            if to_the_right { Heading::Right } else { Heading::Left }
        });
        let is_safe = |heading| self.has_ground_ahead(slot, heading, speed);
        let turns = !is_safe(heading);
        let can_walk = !turns || is_safe(heading.reversed());
        self.state.bodies[slot].head(if turns && can_walk { heading.reversed() } else { heading });
        can_walk
    }

    /// Whether some of a body's front half would still be over ground after a tick's walk.
    #[inline]
    fn has_ground_ahead(&self, slot: usize, heading: Heading, speed: Fixed) -> bool {
        let body = &self.state.bodies[slot];
        let Some(side) = heading.side() else { return true };
        let half = body.bounds().size().x / 2;
        let feet = body.bounds().beyond(side, half).moved(side.by(speed.per_tick() - half));
        self.state.free_spaces.get(slot).has_floor_under(body, &feet)
            || self.space().ground_under(slot, &feet).is_some()
            || self.space().has_slope_ahead(slot, side, speed.per_tick())
    }
}

impl LevelState {
    /// Multiplies a body's gravity for its next move.
    #[inline]
    pub(crate) fn scale_gravity(&mut self, slot: usize, factor: Fixed) {
        self.wake(slot);
        let pull = (self.next_pull(slot) * factor).within(Fixed::from(LARGEST_NUMBER).per_tick());
        self.scaled_pulls.resize(self.scaled_pulls.len().max(slot + 1), 0);
        self.scaled_pulls[slot] = pull.steps() as i32;
        self.bodies[slot].flags |= Flags::HAS_SCALED_GRAVITY;
    }

    /// What gravity takes from a body's velocity in its next move.
    #[inline]
    fn next_pull(&self, slot: usize) -> Fixed {
        let body = &self.bodies[slot];
        match self.scaled_pulls.get(slot) {
            Some(&pull) if body.flags.contains(Flags::HAS_SCALED_GRAVITY) => Fixed(pull.into()),
            _ => body.pull(),
        }
    }
}

impl Body {
    /// Turns at a limit, and returns as much of `speed` as does not overshoot the next.
    fn patrol(&mut self, motion: &Motion, speed: Fixed) -> Fixed {
        let doubled_center = self.bounds().left + self.bounds().right;
        let room = |heading: Heading| {
            let limit =
                if heading == Heading::Left { motion.limit_left } else { motion.limit_right };
            limit.map(|limit| heading.times(limit * 2 - doubled_center) / 2)
        };
        let mut heading = self.heading.unwrap_or(Heading::Left);
        if room(heading).is_some_and(|room| room <= 0) {
            heading = heading.reversed();
        }
        self.head(heading);
        room(heading).map_or(speed, |room| room.per_second().clamp(Fixed::ZERO, speed))
    }
}
