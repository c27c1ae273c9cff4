//! Depenetration: the rule for a body that finds itself inside a solid.
//!
//! Moving never puts one there, but being placed, spawned, resized or having a gate shut on it can.
//! It leaves by the shortest straight way that ends in the open and crosses nothing else, preferring
//! up. From terrain or a platform it moves by at most half its own size, or up out of a slope by its
//! whole height. If there is no such way, it is reported once as embedded, and stays until one opens.
//!
//! A body that is inside others, with only more bodies in its way, is *piled*. It is in nobody's way
//! until its next turn, when the whole pile is spread out (`piles.rs`).

use super::piles::can_be_piled;
use super::query::Collider;
use super::{Physics, Space};
use crate::collision::Solidity;
use crate::level::Filter;
use crate::storage::{Flags, class};
use crate::{Aabb, EventKind, Side, Vector};

impl Physics<'_> {
    /// Applies the rule as a dynamic body's turn begins. Returns whether it may go on to move.
    pub(super) fn leave_solids(&mut self, slot: usize) -> bool {
        self.resolve_overlap(slot);
        if self.state.bodies[slot].flags & (Flags::PILED | Flags::EMBEDDED) == Flags::PILED {
            self.spread_pile(slot);
            while let Some(slot) = self.scratch.pile.waiting.pop() {
                self.embed(slot);
            }
        }
        !self.state.bodies[slot].flags.contains(Flags::EMBEDDED)
    }

    fn resolve_overlap(&mut self, slot: usize) {
        self.state.wake(slot);
        let (space, body) = (self.space(), &self.state.bodies[slot]);
        let (start, filter) = (body.bounds(), space.filter(body));
        let is_piled = body.flags.contains(Flags::PILED);
        // A solid body may walk into one that is not solid, and neither is then moved out.
        let traps = |other: Collider| {
            other.index != body.index && (body.flags.contains(Flags::SOLID) || is_wall(other))
        };
        match space.way_out(&start, filter, traps, traps) {
            Some(Vector::ZERO) if !is_piled => {
                self.state.bodies[slot].flags -= Flags::MAY_OVERLAP | Flags::EMBEDDED;
            }
            Some(way_out) => self.put_in_the_open(slot, start.position() + way_out),
            None if is_piled => {}
            None if space.is_in_wall(&start, filter) => self.embed(slot),
            None => {
                let only_bodies_bar_it = space.way_out(&start, filter, traps, is_wall).is_some();
                let body = &mut self.state.bodies[slot];
                body.flags = (body.flags - Flags::EMBEDDED) | Flags::MAY_OVERLAP;
                if only_bodies_bar_it && can_be_piled(body) {
                    self.state.change(slot, |body| body.flags |= Flags::PILED);
                }
            }
        }
    }

    /// Holds a body where it is, and reports that once.
    fn embed(&mut self, slot: usize) {
        let body = &mut self.state.bodies[slot];
        let (index, is_new) = (body.index, !body.flags.contains(Flags::EMBEDDED));
        body.flags |= Flags::MAY_OVERLAP | Flags::EMBEDDED;
        body.come_to_rest();
        if is_new {
            self.emit(EventKind::Embedded, index, None);
        }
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
            self.space().each_neighbour(slot, &body.bounds(), class::PHYSICAL, |other, _| {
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
            body.set_bounds(Aabb::at(position, body.bounds().size()));
            body.come_to_rest();
        });
        self.depenetrate(slot);
    }
}

/// Whether it is terrain, a static entity or a platform.
fn is_wall(other: Collider) -> bool {
    !other.flags.is_dynamic()
}

impl Space<'_> {
    /// Where a box would be left by the rule, if it were put down among terrain and platforms;
    /// `None` if it would be embedded.
    pub(crate) fn fit(self, bounds: &Aabb, filter: Filter) -> Option<Aabb> {
        self.way_out(bounds, filter, is_wall, is_wall).map(|way| bounds.moved(way))
    }

    /// Whether a box overlaps no terrain or platform other than slopes, in a level that has some.
    pub(crate) fn is_only_in_slopes(self, bounds: &Aabb, filter: Filter) -> bool {
        let is_upright = |other: Collider| is_wall(other) && !other.flags.is_slope();
        self.level.has_slopes && self.solids_in(bounds, filter, is_upright).is_none()
    }

    pub(super) fn is_in_wall(self, bounds: &Aabb, filter: Filter) -> bool {
        self.solids_in(bounds, filter, is_wall).is_some()
    }

    /// The move that takes a box out of the solids that `traps` accepts, and crosses no other that `bars`
    /// accepts: zero if it is in none.
    fn way_out(
        self,
        start: &Aabb,
        filter: Filter,
        traps: impl Fn(Collider) -> bool + Copy,
        bars: impl Fn(Collider) -> bool,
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
                    && bars(other)
                    && !bounds.overlaps(start);
            });
            !is_barred
        };
        ways.into_iter().find(is_open).map(|(distance, side)| side.by(distance))
    }
}
