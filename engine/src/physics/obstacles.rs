//! What a body can meet, and how solid each thing is to that body.
//!
//! `classes` is always the blockers, or else the body's own
//! [`obstacle_classes`](Flags::obstacle_classes).

use super::body::{Body, Ground};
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
        self.each_fixed_obstacle(&self.state.bodies[slot], area, classes, &mut *visit);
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
            if let Some(it) = self.obstacle_to(&self.state.bodies[slot], other, &body.bounds) {
                visit(it);
            }
        });
    }

    /// Adds to `found` all that `mover` can meet in `area`, with `candidates` as the only bodies.
    pub(super) fn gather_obstacles(
        self,
        mover: &Body,
        candidates: &[u32],
        area: &Aabb,
        found: &mut Vec<Obstacle<Collider>>,
    ) {
        let (classes, filter) = (mover.flags.obstacle_classes(), self.filter(mover));
        self.each_fixed_obstacle(mover, area, classes, |obstacle| found.push(obstacle));
        for &slot in candidates {
            let body = &self.state.bodies[slot as usize];
            if self.is_match(body, area, classes, filter) {
                let other = Collider::of_body(slot as usize, body);
                found.extend(self.obstacle_to(mover, other, &body.bounds));
            }
        }
    }

    #[inline]
    fn each_fixed_obstacle(
        self,
        mover: &Body,
        area: &Aabb,
        classes: u8,
        mut visit: impl FnMut(Obstacle<Collider>),
    ) {
        if !mover.known_free_space().contains(area) {
            self.each_fixed(area, classes, self.filter(mover), false, |other, bounds| {
                if let Some(obstacle) = self.obstacle_to(mover, other, bounds) {
                    visit(obstacle);
                }
            });
        }
    }

    /// `None` for a one-way platform that `mover` is passing through.
    #[inline(always)]
    fn obstacle_to(self, mover: &Body, id: Collider, bounds: &Aabb) -> Option<Obstacle<Collider>> {
        let solidity = if id.flags.intersects(Flags::ONE_WAY | Flags::LADDER) {
            self.one_way_solidity(mover, id, *bounds)?
        } else {
            id.flags.solidity()
        };
        Some(Obstacle { id, bounds: *bounds, solidity })
    }

    /// The top of a ladder is a one-way platform, unless another ladder goes on from it.
    fn one_way_solidity(self, mover: &Body, other: Collider, bounds: Aabb) -> Option<Solidity> {
        let is_ladder = |it: Collider| it.flags.contains(Flags::LADDER);
        let above = bounds.beyond(Side::Top, Fixed::STEP);
        let is_top = || self.hull_of(&above, self.filter(mover), is_ladder).is_none();
        let face = match other.flags.solidity() {
            Solidity::OneWay(face) => face,
            Solidity::Open if is_ladder(other) && is_top() => Side::Top,
            solidity => return Some(solidity),
        };
        let platform = self.state.bodies.get(other.slot as usize);
        (!mover.passes_through(face, platform)).then_some(Solidity::OneWay(face))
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
            let under = body.bounds.beyond(Side::Bottom, Fixed::STEP);
            self.each_obstacle(slot, &under, class::BLOCKER, |it| {
                picker.consider(&body.bounds, &it)
            });
        }
        picker.ground()
    }
}
