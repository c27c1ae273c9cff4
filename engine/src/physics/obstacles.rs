//! What a body can meet, and how solid each thing is to it.

use super::{Body, Near, Space};
use crate::collision::{Obstacle, Solidity};
use crate::level::Flags;
use crate::{Aabb, Fixed, Side};

impl Space<'_> {
    /// Visits what the body in `slot` can meet in `area`, as solid as each is to it.
    #[inline]
    pub(crate) fn each_obstacle(
        self,
        slot: usize,
        area: &Aabb,
        classes: u8,
        mut visit: impl FnMut(Obstacle<Near>),
    ) {
        let mover = &self.state.bodies[slot];
        if classes > mover.flags.interests() || !mover.room().contains(area) {
            #[expect(clippy::redundant_closure, reason = "a call through `&mut` is not inlined")]
            self.each_fixed_obstacle(
                mover,
                area,
                classes,
                #[inline(always)]
                |obstacle| visit(obstacle),
            );
        }
        self.each_moving_obstacle(slot, area, classes, visit);
    }

    /// The part of [`each_obstacle`](Self::each_obstacle) that is bodies.
    #[inline(always)]
    pub(super) fn each_moving_obstacle(
        self,
        slot: usize,
        area: &Aabb,
        classes: u8,
        mut visit: impl FnMut(Obstacle<Near>),
    ) {
        let mover = &self.state.bodies[slot];
        self.each_neighbour(
            slot,
            area,
            classes,
            #[inline(always)]
            |near, body| {
                if let Some(obstacle) = self.obstacle_to(mover, near, &body.bounds) {
                    visit(obstacle);
                }
            },
        );
    }

    /// The part of [`each_obstacle`](Self::each_obstacle) that is terrain and fixtures.
    #[inline(always)]
    pub(super) fn each_fixed_obstacle(
        self,
        mover: &Body,
        area: &Aabb,
        classes: u8,
        mut visit: impl FnMut(Obstacle<Near>),
    ) {
        self.each_fixed(
            area,
            classes,
            self.filter(mover),
            #[inline(always)]
            |near, bounds| {
                if let Some(obstacle) = self.obstacle_to(mover, near, bounds) {
                    visit(obstacle);
                }
            },
        );
    }

    #[inline(always)]
    fn obstacle_to(self, mover: &Body, near: Near, bounds: &Aabb) -> Option<Obstacle<Near>> {
        let solidity = if near.flags.intersects(Flags::ONE_WAY | Flags::LADDER) {
            self.solidity_to(mover, near.flags, near.slot, &bounds.beyond(Side::Top, Fixed::STEP))?
        } else {
            near.flags.solidity()
        };
        Some(Obstacle { id: near, bounds: *bounds, solidity })
    }

    /// `None` for a one-way platform that `mover` is passing through. `above` lies along its top.
    fn solidity_to(self, mover: &Body, flags: Flags, slot: u32, above: &Aabb) -> Option<Solidity> {
        let ladder_above =
            || self.hull_of(above, self.filter(mover), |near| near.flags.contains(Flags::LADDER));
        let face = match flags.solidity() {
            Solidity::OneWay(face) => face,
            Solidity::Open if flags.contains(Flags::LADDER) && ladder_above().is_none() => {
                Side::Top
            }
            other => return Some(other),
        };
        let platform = self.state.bodies.get(slot as usize);
        (!mover.slips_through(face, platform)).then_some(Solidity::OneWay(face))
    }
}

impl Body {
    /// Whether it is passing through the solid `face` of something one-way, which may be a `platform`.
    pub(super) fn slips_through(&self, face: Side, platform: Option<&Self>) -> bool {
        // A platform moves before the bodies do, and must not get ahead of one that is passing through it.
        let outran = platform.is_some_and(|platform| {
            let retreat = face.part_of(self.moved() - platform.moved());
            face.part_of(platform.moved()) < 0 && platform.bounds.gap(face, &self.bounds) < retreat
        });
        outran || (face == Side::Top && self.flags.contains(Flags::DROPPING))
    }
}
