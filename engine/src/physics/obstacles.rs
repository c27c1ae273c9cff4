//! What a body can meet, and how solid each thing is to that body.
//!
//! `classes` is always the blockers, or else the body's own
//! [`obstacle_classes`](Flags::obstacle_classes).

use super::body::Ground;
use super::ground::GroundPicker;
use super::query::Collider;
use super::space::Space;
use crate::collision::{Obstacle, Solidity};
use crate::storage::{Flags, class};
use crate::{Aabb, Fixed, Side};

impl Space<'_> {
    /// Visits what the body in `slot` can meet in `area`.
    pub(crate) fn each_obstacle(
        self,
        slot: usize,
        area: &Aabb,
        classes: u8,
        mut visit: impl FnMut(Obstacle<Collider>),
    ) {
        let visit: &mut dyn FnMut(_) = &mut visit;
        self.each_fixed_obstacle(slot, area, classes, &mut *visit);
        self.each_skirt(slot, area, &mut *visit);
        self.each_body_obstacle(slot, area, classes, visit);
    }

    /// The part of [`each_obstacle`](Self::each_obstacle) that is bodies.
    pub(super) fn each_body_obstacle(
        self,
        slot: usize,
        area: &Aabb,
        classes: u8,
        visit: &mut dyn FnMut(Obstacle<Collider>),
    ) {
        self.each_neighbour(slot, area, classes, |other, body| {
            self.visit_obstacle(slot, other, &body.bounds(), area, &mut *visit);
        });
    }

    /// Adds to `found` all that the body in `slot` can meet in `area`, of bodies only `candidates`.
    pub(super) fn gather_obstacles(
        self,
        slot: usize,
        candidates: &[u32],
        area: &Aabb,
        found: &mut Vec<Obstacle<Collider>>,
    ) {
        let mover = &self.state.bodies[slot];
        let (classes, filter) = (mover.flags.obstacle_classes(), self.filter(mover));
        self.each_fixed_obstacle(slot, area, classes, |obstacle| found.push(obstacle));
        self.each_skirt(slot, area, |obstacle| found.push(obstacle));
        for &candidate in candidates {
            let body = &self.state.bodies[candidate as usize];
            if self.is_match(body, area, classes, filter) {
                let other = Collider::of_body(candidate as usize, body);
                self.visit_obstacle(slot, other, &body.bounds(), area, |obstacle| {
                    found.push(obstacle)
                });
            }
        }
    }

    #[inline]
    fn each_fixed_obstacle(
        self,
        slot: usize,
        area: &Aabb,
        classes: u8,
        mut visit: impl FnMut(Obstacle<Collider>),
    ) {
        let mover = &self.state.bodies[slot];
        if !self.state.free_spaces.get(slot).bounds().contains(area) {
            self.each_fixed_whole(area, classes, self.filter(mover), false, |other, bounds| {
                self.visit_obstacle(slot, other, bounds, area, &mut visit);
            });
        }
    }

    /// Visits the boxes in `area` of something at `bounds`, as the body in `slot` meets them.
    #[inline(always)]
    fn visit_obstacle(
        self,
        slot: usize,
        id: Collider,
        bounds: &Aabb,
        area: &Aabb,
        mut visit: impl FnMut(Obstacle<Collider>),
    ) {
        if !id.flags.intersects(Flags::ONE_WAY | Flags::LADDER | Flags::SLOPE) {
            visit(Obstacle { id, bounds: *bounds, solidity: id.flags.solidity() });
        } else if let Some(solidity) = self.solidity_to(slot, id, *bounds) {
            id.each_box(bounds, area, |id, &bounds| visit(Obstacle { id, bounds, solidity }));
        }
    }

    /// `None` for something one-way that the body in `slot` is passing through. The top of a ladder is
    /// a one-way platform, unless another ladder goes on from it.
    fn solidity_to(self, slot: usize, other: Collider, bounds: Aabb) -> Option<Solidity> {
        let mover = &self.state.bodies[slot];
        let is_ladder = |it: Collider| it.flags.contains(Flags::LADDER);
        let above = bounds.beyond(Side::Top, Fixed::STEP);
        let is_top = || self.hull_of(&above, self.filter(mover), is_ladder).is_none();
        let face = match other.flags.solidity() {
            Solidity::OneWay(face) => face,
            Solidity::Open if is_ladder(other) && is_top() => Side::Top,
            solidity => return Some(solidity),
        };
        let platform = self.state.bodies.get(other.slot as usize);
        let passes = mover.passes_through(face, platform)
            || (other.flags.is_one_way_slope()
                && self.is_passing_through_slope(slot, &mover.bounds()));
        (!passes).then_some(Solidity::OneWay(face))
    }

    /// How far the body in `slot` could go towards `side`, up to `limit`, were it at `from`.
    pub(crate) fn room(self, slot: usize, from: &Aabb, side: Side, limit: Fixed) -> Fixed {
        let mut room = limit;
        self.each_obstacle(slot, &from.beyond(side, limit), class::BLOCKER, |other| {
            let gap = from.gap(side, &other.bounds);
            if gap >= 0 && other.solidity.stops_at(side.opposite()) {
                room = room.min(gap);
            }
        });
        room
    }

    /// The box around all that the body in `slot` would stand on, were it at `feet`.
    pub(super) fn ground_under(self, slot: usize, feet: &Aabb) -> Option<Aabb> {
        let (mut hull, under) = (None, feet.beyond(Side::Bottom, Fixed::STEP));
        self.each_obstacle(slot, &under, class::BLOCKER, |ground| {
            if ground.supports(feet) {
                hull = Some(ground.bounds.union(&hull.unwrap_or(ground.bounds)));
            }
        });
        hull
    }

    /// What the body in `slot` stands on.
    pub(super) fn ground_of(self, slot: usize) -> Ground {
        let (body, mut picker) = (&self.state.bodies[slot], GroundPicker::default());
        if body.can_stand() {
            let under = body.bounds().beyond(Side::Bottom, Fixed::STEP);
            self.each_obstacle(slot, &under, class::BLOCKER, |it| {
                picker.consider(&body.bounds(), &it)
            });
        }
        picker.ground()
    }
}
