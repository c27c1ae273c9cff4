//! What headings and the steering tags make a body do.

use std::hint::cold_path;

use super::{Body, Physics, Random, jump_speed};
use crate::level::{Flags, Motion};
use crate::{Aabb, Fixed, Heading};

const MINDS_EDGES: Flags = Flags::PLATFORMER.union(Flags::GROUNDED);

impl Body {
    /// Whether `jumping` makes it jump in this tick.
    #[inline(always)]
    pub(super) fn feels_like_hopping(&self, motion: &Motion, random: &mut Random) -> bool {
        let jumps = self.flags & (Flags::JUMPING | Flags::RULED) == Flags::JUMPING;
        jumps && random.takes_chance(motion.jump_chance) && {
            // The dice come first: who is on the ground is more than a processor can guess.
            cold_path();
            self.flags.contains(Flags::GROUNDED)
        }
    }

    /// Sets off the way it is heading, at `pace`; with no heading, looks the way it is going.
    #[inline(always)]
    pub(super) fn walk(&mut self, pace: Fixed) {
        match self.heading {
            Some(heading) => self.velocity.x = heading.times(pace),
            None if self.flags.contains(Flags::CHARACTER) => {}
            None => self.face(Heading::of(self.velocity.x)),
        }
    }

    /// What [`Physics::steer`] would do for a walker that does not hop, if it needs no look at the ground.
    #[inline(never)]
    pub(super) fn steer_unaided(&mut self, motion: &Motion) -> Option<Fixed> {
        match (self.flags.contains(Flags::PATROLLING), self.flags.contains(MINDS_EDGES)) {
            (true, true) => None,
            (true, false) => Some(self.patrol(motion, motion.speed)),
            (false, true) => {
                let heading = self.heading.filter(|&it| it == self.facing)?;
                let feet = self.next_foothold(heading, motion.speed);
                feet.is_none_or(|feet| self.is_sure_of_floor(&feet)).then_some(motion.speed)
            }
            (false, false) => Some(motion.speed),
        }
    }

    /// Where its front half would be after a tick's walk; `None` if it stays still.
    fn next_foothold(&self, heading: Heading, speed: Fixed) -> Option<Aabb> {
        let (side, half) = (heading.side()?, self.bounds.size().x / 2);
        Some(self.bounds.beyond(side, half).moved(side.by(speed.per_tick() - half)))
    }

    /// Turns at a limit, and returns as much of `speed` as does not overshoot the next.
    fn patrol(&mut self, motion: &Motion, speed: Fixed) -> Fixed {
        let doubled_center = self.bounds.left + self.bounds.right;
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

impl Physics<'_> {
    /// Applies a body's steering tags, and returns the speed at which it is to walk.
    pub(super) fn steer(&mut self, slot: usize, hops: bool) -> Fixed {
        let body = &mut self.state.bodies[slot];
        let (flags, motion) = (body.flags, &self.level.archetype(body.archetype).motion);
        let speed = if flags.contains(Flags::PACED) { body.velocity.x.abs() } else { motion.speed };
        body.flags -= Flags::PACED;
        if flags.intersects(Flags::RULED | Flags::THROWN) {
            return speed;
        }
        let pace =
            if flags.contains(Flags::PATROLLING) { body.patrol(motion, speed) } else { speed };
        if hops {
            self.hop(slot, motion.jump_height);
        }
        let minds_edges = flags.contains(MINDS_EDGES);
        if minds_edges && !self.keep_to_ground(slot, speed) { Fixed::ZERO } else { pace }
    }

    /// Jumps, keeping the motion of its ground.
    fn hop(&mut self, slot: usize, height: Fixed) {
        let (space, ground) = (self.space(), self.state.bodies[slot].ground);
        let moved = space.body(ground).map(|ground| ground.moved()).unwrap_or_default();
        let momentum = moved.x + space.archetype(ground).belt_speed.per_tick();
        let body = &mut self.state.bodies[slot];
        let speed = jump_speed(height, body.gravity());
        if speed > 0 {
            body.velocity.y = body.velocity.y.max(speed + moved.y.max(Fixed::ZERO).per_second());
            body.momentum = momentum.steps() as i32;
        }
    }

    /// Turns at a real edge. Returns whether there is ground to walk on either way.
    fn keep_to_ground(&mut self, slot: usize, speed: Fixed) -> bool {
        let body = &self.state.bodies[slot];
        let heading = body.heading.unwrap_or_else(|| {
            let ground = self.space().ground_under(slot, &body.bounds).unwrap_or(body.bounds);
            let to_the_right = ground.left + ground.right > body.bounds.left + body.bounds.right;
            if to_the_right { Heading::Right } else { Heading::Left }
        });
        let safe = [heading, heading.reversed()]
            .into_iter()
            .find(|&heading| self.has_ground_ahead(slot, heading, speed));
        self.state.bodies[slot].head(safe.unwrap_or(heading));
        safe.is_some()
    }

    /// Whether some of a body's front half would still be over ground after a tick's walk.
    fn has_ground_ahead(&self, slot: usize, heading: Heading, speed: Fixed) -> bool {
        let body = &self.state.bodies[slot];
        body.next_foothold(heading, speed).is_none_or(|feet| {
            body.is_sure_of_floor(&feet) || self.space().ground_under(slot, &feet).is_some()
        })
    }
}
