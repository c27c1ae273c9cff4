//! Characters pushing crates.

use super::Physics;
use super::push_group::Demand;
use super::query::Collider;
use crate::geometry::Axis;
use crate::storage::{Flags, class};
use crate::{Fixed, Side};

impl Physics<'_> {
    /// Lets a character push the crates at its side with the `refused` part of its `movement`.
    pub(super) fn push_crates(&mut self, slot: usize, refused: Fixed, movement: Fixed) {
        let side = Side::leading(Axis::X, refused);
        let ahead = self.state.bodies[slot].bounds().beyond(side, Fixed::STEP);
        let (mut top_speed, mut wanted) = (movement.abs().per_second(), refused.abs());
        let mut slow_down_for = |id: Collider| {
            if id.flags.contains(Flags::PUSHABLE) {
                top_speed = top_speed.min(self.space().archetype(id.index).motion.speed);
                let room = self.room_before_drop(id.slot as usize, side);
                wanted = wanted.min(top_speed.per_tick()).min(room.unwrap_or(wanted));
            }
        };
        self.space().each_neighbour(slot, &ahead, class::BLOCKER, |id, _| slow_down_for(id));
        self.space().each_skirt(slot, &ahead, |skirt| slow_down_for(skirt.id));
        let pushed = self.with_push_group(|physics, group| {
            // If one crate is stuck, the others must not run ahead of the character: ask again for less.
            while wanted > 0 {
                group.clear(physics.state.bodies.len());
                group.join(slot, Demand::push(wanted, Fixed::ZERO), slot);
                physics.solve_over_slopes(group, side, Flags::PUSHABLE);
                if group.distance_of(slot) == wanted {
                    physics.apply(group, side);
                    physics.lower_onto_slopes();
                    for member in group.members() {
                        physics.state.update_ground(physics.level, member.slot);
                    }
                    return true;
                }
                physics.lower_onto_slopes();
                wanted = group.distance_of(slot);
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

    /// How far a crate can go until it is clear of its ground. A push stops there for a tick, so that
    /// the crate can drop into a hole of just its own width. A step of a slope is no drop.
    fn room_before_drop(&self, slot: usize, side: Side) -> Option<Fixed> {
        let body = &self.state.bodies[slot];
        let ground = self.space().ground_under(slot, &body.bounds())?;
        let room = -body.bounds().gap(side.opposite(), &ground);
        let stays_on_ground = self.space().walk(slot, side, room).is_some_and(|walk| {
            let end = walk.end.moved(side.by(walk.rest));
            walk.rest == 0 || self.space().ground_under(slot, &end).is_some()
        });
        (!stays_on_ground).then_some(room)
    }
}
