//! Depenetration: the rule for a body that finds itself inside a solid.
//!
//! Moving never puts one there, but being placed, spawned, resized or having a gate shut on it can.
//! It leaves by the shortest straight way that ends in the open and crosses nothing else, preferring
//! up. From terrain or a platform it moves by at most half its own size, or up out of a slope by its
//! whole height. If there is no such way, it is reported once as embedded, and stays until one opens.

use super::query::Collider;
use super::{Physics, Space};
use crate::collision::Solidity;
use crate::level::Filter;
use crate::storage::{Flags, class};
use crate::{Aabb, EventKind, Side, Vector};

impl Physics<'_> {
    /// Applies the rule to a dynamic body. Returns whether it may go on to move.
    pub(super) fn resolve_overlap(&mut self, slot: usize) -> bool {
        self.state.wake(slot);
        let (space, body) = (self.space(), &self.state.bodies[slot]);
        let (index, start) = (body.index, body.bounds);
        // A solid body may walk into one that is not solid, and neither is then moved out.
        let traps = |other: Collider| {
            other.index != index && (body.flags.contains(Flags::SOLID) || !other.flags.is_dynamic())
        };
        let way_out = space.way_out(&start, space.filter(body), traps);
        if way_out == Some(Vector::ZERO) {
            self.state.bodies[slot].flags -= Flags::MAY_OVERLAP | Flags::EMBEDDED;
            return true;
        }
        let in_wall = space.is_in_wall(&start, space.filter(body));
        if let Some(way_out) = way_out {
            self.state.change(slot, |body| {
                body.bounds = start.moved(way_out);
                body.flags -= Flags::MAY_OVERLAP | Flags::EMBEDDED;
            });
            self.state.update_ground(self.level, slot);
            return true;
        }
        let body = &mut self.state.bodies[slot];
        let is_newly_embedded = in_wall && !body.flags.contains(Flags::EMBEDDED);
        body.flags |= Flags::MAY_OVERLAP;
        body.flags.set(Flags::EMBEDDED, in_wall);
        if in_wall {
            body.come_to_rest();
        }
        if is_newly_embedded {
            self.emit(EventKind::Embedded, index, None);
        }
        !in_wall
    }

    /// Applies the rule after a body has appeared, jumped to a new place, grown or turned solid.
    pub(crate) fn depenetrate(&mut self, slot: usize) {
        let body = &self.state.bodies[slot];
        if !body.flags.contains(Flags::ALIVE) {
            return;
        }
        let mut caught = std::mem::take(&mut self.scratch.slots);
        caught.clear();
        if body.flags.is_dynamic() {
            caught.push(slot);
        } else if body.flags.contains(Flags::SOLID) {
            self.space().each_neighbour(slot, &body.bounds, class::PHYSICAL, |other, _| {
                caught.extend(other.flags.is_dynamic().then_some(other.slot as usize));
            });
            caught.sort_unstable();
        }
        for &slot in &caught {
            self.resolve_overlap(slot);
            self.state.update_ground(self.level, slot);
        }
        self.scratch.slots = caught;
        self.die_if_lost(slot);
    }

    /// Puts a body somewhere else, at rest.
    pub(crate) fn teleport(&mut self, slot: usize, position: Vector) {
        self.state.change(slot, |body| {
            body.bounds = Aabb::at(position, body.bounds.size());
            body.come_to_rest();
        });
        self.depenetrate(slot);
    }
}

impl Space<'_> {
    /// Where a box would be left by the rule, if it were put down among terrain and platforms;
    /// `None` if it would be embedded.
    pub(crate) fn fit(self, bounds: &Aabb, filter: Filter) -> Option<Aabb> {
        self.way_out(bounds, filter, |other| !other.flags.is_dynamic()).map(|way| bounds.moved(way))
    }

    /// Whether a box overlaps no terrain or platform other than slopes, in a level that has some.
    pub(crate) fn is_only_in_slopes(self, bounds: &Aabb, filter: Filter) -> bool {
        let is_wall = |other: Collider| !other.flags.is_dynamic() && !other.flags.is_slope();
        self.level.has_slopes && self.solids_in(bounds, filter, is_wall).is_none()
    }

    fn is_in_wall(self, bounds: &Aabb, filter: Filter) -> bool {
        self.solids_in(bounds, filter, |other| !other.flags.is_dynamic()).is_some()
    }

    /// The move that takes a box out of the solids that `traps` accepts: zero if it is in none.
    fn way_out(
        self,
        start: &Aabb,
        filter: Filter,
        traps: impl Fn(Collider) -> bool + Copy,
    ) -> Option<Vector> {
        let Some(hull) = self.solids_in(start, filter, traps) else { return Some(Vector::ZERO) };
        let in_wall = self.is_in_wall(start, filter);
        let in_slope = self.is_only_in_slopes(start, filter);
        let mut ways = Side::ALL.map(|side| (-start.gap(side.opposite(), &hull), side));
        ways.sort_unstable();
        let is_open = |&(distance, side): &(_, Side)| {
            let share = if side == Side::Top && in_slope { 1 } else { 2 };
            if in_wall && distance * share > start.size()[side.axis()] {
                return false;
            }
            let mut is_barred = false;
            self.each(&start.beyond(side, distance), class::BLOCKER, filter, |other, bounds| {
                is_barred |= other.flags.solidity() == Solidity::Solid
                    && traps(other)
                    && !bounds.overlaps(start);
            });
            !is_barred
        };
        ways.into_iter().find(is_open).map(|(distance, side)| side.by(distance))
    }
}
