//! What headings and the steering tags make a body do.

use super::{Physics, jump_speed};
use crate::level::Flags;
use crate::{Fixed, Heading};

impl Physics<'_> {
    /// Sets a body's velocity for the tick.
    #[inline(always)]
    pub(super) fn steer(&mut self, slot: usize) {
        let body = &self.stage.bodies[slot];
        let (flags, motion) = (body.flags, &self.level.kind(body.kind).motion);
        let mut stride = motion.speed;
        if !flags.contains(Flags::RULED) {
            if flags.contains(Flags::JUMPING)
                && self.takes_chance(motion.jump_chance) & flags.contains(Flags::GROUNDED)
            {
                self.hop(slot, motion.jump_height);
            }
            if flags.contains(Flags::PATROLLING) {
                stride = self.patrol(slot);
            }
            if flags.contains(Flags::PLATFORMER | Flags::GROUNDED) && !self.keep_to_ground(slot) {
                stride = Fixed::ZERO;
            }
        }
        let body = &mut self.stage.bodies[slot];
        match body.heading {
            Some(heading) => body.velocity.x = heading.times(stride),
            None if flags.contains(Flags::CHARACTER) => {}
            None => body.face(Heading::of(body.velocity.x)),
        }
    }

    #[inline]
    fn takes_chance(&mut self, chance: Fixed) -> bool {
        chance >= 1
            || i64::from(self.stage.random_below(Fixed::STEPS_PER_UNIT as u32)) < chance.steps()
    }

    /// Jumps, keeping the motion of its ground.
    fn hop(&mut self, slot: usize, height: Fixed) {
        let (space, ground) = (self.space(), self.stage.bodies[slot].ground);
        let moved = space.body(ground).map(|ground| ground.moved()).unwrap_or_default();
        let momentum = moved.x + space.kind(ground).belt_speed.per_tick();
        let body = &mut self.stage.bodies[slot];
        let speed = jump_speed(height, body.gravity());
        if speed > 0 {
            body.velocity.y = body.velocity.y.max(speed + moved.y.max(Fixed::ZERO).per_second());
            body.momentum = momentum.steps() as i32;
        }
    }

    /// Turns at a limit, and returns the speed that does not overshoot the next.
    fn patrol(&mut self, slot: usize) -> Fixed {
        let body = &mut self.stage.bodies[slot];
        let motion = &self.level.kind(body.kind).motion;
        let doubled_center = body.bounds.left + body.bounds.right;
        let room = |heading: Heading| {
            let limit =
                if heading == Heading::Left { motion.limit_left } else { motion.limit_right };
            limit.map(|limit| heading.times(limit * 2 - doubled_center) / 2)
        };
        let mut heading = body.heading.unwrap_or(Heading::Left);
        if room(heading).is_some_and(|room| room <= 0) {
            heading = heading.reversed();
        }
        body.head(heading);
        room(heading)
            .map_or(motion.speed, |room| room.per_second().clamp(Fixed::ZERO, motion.speed))
    }

    /// Turns at a real edge. Returns whether there is ground to walk on either way.
    fn keep_to_ground(&mut self, slot: usize) -> bool {
        let body = &self.stage.bodies[slot];
        let heading = body.heading.unwrap_or_else(|| {
            let ground = self.space().ground_under(body, &body.bounds).unwrap_or(body.bounds);
            let to_the_right = ground.left + ground.right > body.bounds.left + body.bounds.right;
            if to_the_right { Heading::Right } else { Heading::Left }
        });
        let safe = [heading, heading.reversed()]
            .into_iter()
            .find(|&heading| self.has_ground_ahead(slot, heading));
        self.stage.bodies[slot].head(safe.unwrap_or(heading));
        safe.is_some()
    }

    /// Whether some of a body's front half would still be over ground after a tick's walk.
    fn has_ground_ahead(&self, slot: usize, heading: Heading) -> bool {
        let Some(side) = heading.side() else { return true };
        let body = &self.stage.bodies[slot];
        let half = body.bounds.size().x / 2;
        let front_half = body.bounds.beyond(side, half).moved(side.by(-half));
        let stride = self.level.kind(body.kind).motion.speed.per_tick();
        self.space().ground_under(body, &front_half.moved(side.by(stride))).is_some()
    }
}
