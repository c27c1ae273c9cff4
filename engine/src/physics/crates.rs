//! Characters pushing crates.

use super::Physics;
use super::convoy::Demand;
use crate::geometry::Axis;
use crate::level::{Flags, class};
use crate::{Fixed, Side};

impl Physics<'_> {
    /// Lets a character push the crates at its side with the `refused` part of its `movement`.
    pub(super) fn push_crates(&mut self, slot: usize, refused: Fixed, movement: Fixed) {
        let side = Side::leading(Axis::X, refused);
        let body = &self.state.bodies[slot];
        let (mut top_speed, mut wanted) = (movement.abs().per_second(), refused.abs());
        self.space().each_neighbour(
            slot,
            &body.bounds.beyond(side, Fixed::STEP),
            class::BLOCKER,
            |near, other| {
                if other.flags.contains(Flags::PUSHABLE) {
                    top_speed = top_speed.min(self.level.archetype(other.archetype).motion.speed);
                    wanted = wanted
                        .min(top_speed.per_tick())
                        .min(self.room_before_drop(near.slot as usize, side).unwrap_or(wanted));
                }
            },
        );
        let pushed = self.with_convoy(|physics, convoy| {
            // If one crate is stuck, the others must not run ahead of the character: ask again for less.
            while wanted > 0 {
                convoy.clear(physics.state.bodies.len());
                convoy.join(
                    slot,
                    Demand { carried: wanted, pushed: wanted, forced: Fixed::ZERO },
                    slot,
                );
                convoy.solve(physics.space(), side, Flags::PUSHABLE);
                if std::mem::replace(&mut wanted, convoy.distance_of(slot)) == wanted {
                    physics.march(convoy, side);
                    convoy
                        .members()
                        .for_each(|member| physics.state.update_ground(physics.level, member.slot));
                    return true;
                }
            }
            false
        });
        let body = &mut self.state.bodies[slot];
        if pushed {
            body.velocity.x = body.velocity.x.within(top_speed);
        } else {
            body.stop(side);
        }
    }

    /// How far a crate can go until it is clear of its ground. Pausing there drops it into a hole of its own width.
    fn room_before_drop(&self, slot: usize, side: Side) -> Option<Fixed> {
        let body = &self.state.bodies[slot];
        let ground = self.space().ground_under(slot, &body.bounds)?;
        Some(-body.bounds.gap(side.opposite(), &ground))
    }
}
