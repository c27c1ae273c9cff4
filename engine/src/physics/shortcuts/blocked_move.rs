//! A level move that a wall or another body stops, made as a shorter fast move.
//!
//! It assumes that the rule does no more for such a move than cut it short at the nearest solid, and
//! [hit](Physics::hit_wall) all that is then against it. That is false if a contact is wanted, if the solid
//! is one-way or is a body that would leave first, and near a slope. It remembers nothing.

use super::fast_move::EXCLUDED;
use super::sleep::SENSITIVE;
use crate::collision::{Obstacle, Solidity};
use crate::geometry::Axis;
use crate::physics::query::Collider;
use crate::physics::{Physics, Scratch, Space};
use crate::{Side, Vector};

impl Physics<'_> {
    /// As [`try_fast_move`](Self::try_fast_move), for a move that has failed to be one.
    pub(in crate::physics) fn try_blocked_move(
        &mut self,
        slot: usize,
        wanted: Vector,
    ) -> Option<Vector> {
        let space = Space { level: self.level, state: self.state };
        let body = &space.state.bodies[slot];
        if wanted.y != 0
            || body.flags.intersects(EXCLUDED | SENSITIVE)
            || space.state.shortcuts_are_off
            || space.is_near_slope(slot, wanted)
        {
            return None;
        }
        let (bounds, side) = (body.bounds(), Side::leading(Axis::X, wanted.x));
        let Scratch { candidates, obstacles, .. } = &mut *self.scratch;
        obstacles.clear();
        space.gather_obstacles(slot, candidates, &bounds.swept(wanted), obstacles);
        let is_wall = |Obstacle { id, solidity, .. }: &Obstacle<Collider>| {
            let other = space.state.bodies.get(id.slot as usize);
            *solidity == Solidity::Solid
                && !id.flags.intersects(SENSITIVE)
                && !other.is_some_and(|it| it.awaits_turn() & (side.part_of(it.velocity) > 0))
        };
        let room = obstacles.iter().map(|it| bounds.gap(side, &it.bounds)).min()?;
        if room < 0 || !obstacles.iter().all(is_wall) {
            return None;
        }
        let travelled = self.try_fast_move(slot, side.by(room))?;
        self.hit_wall(slot, side);
        Some(travelled)
    }
}
