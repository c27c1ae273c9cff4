//! Finding what is in an area, and how solid it is to a mover.

use super::{Body, Space};
use crate::collision::{Obstacle, Solidity};
use crate::level::{Filter, Flags, NONE, class};
use crate::{Aabb, Fixed, Side};

/// What a search says of each entity that it finds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Near {
    pub(crate) index: u32,
    /// `NONE` for fixtures and terrain.
    pub(crate) slot: u32,
    pub(crate) flags: Flags,
}

impl<'a> Space<'a> {
    /// Visits each living body that overlaps `area`, is of `classes` and meets `filter`.
    #[inline(always)]
    pub(crate) fn each_body_but(
        self,
        except: Option<usize>,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        mut visit: impl FnMut(Near, &'a Body),
    ) {
        self.stage.traffic.each_near(
            area,
            classes,
            except,
            #[inline(always)]
            |slot| {
                let body = &self.stage.bodies[slot];
                if body.bounds.overlaps(area)
                    & (body.flags.class() & classes != 0)
                    & filter.meets(self.filter(body))
                {
                    visit(Near { index: body.index, slot: slot as u32, flags: body.flags }, body);
                }
            },
        );
    }

    /// Visits each living fixture that overlaps `area`, is of `classes` and meets `filter`.
    #[inline(always)]
    pub(crate) fn each_fixture(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        mut visit: impl FnMut(Near, &Aabb),
    ) {
        if !self.level.sprawl(classes).hull.overlaps(area) {
            return;
        }
        self.level.fixtures.each_in(
            area,
            classes,
            #[inline(always)]
            |index, bounds| {
                let kind = self.level.kind(self.level.placed[index as usize].kind);
                if !self.stage.gone.contains(index as usize) && filter.meets(kind.filter) {
                    visit(Near { index, slot: NONE, flags: kind.flags }, bounds);
                }
            },
        );
    }

    /// As [`each_fixture`](Self::each_fixture), after the cells of terrain.
    #[inline(always)]
    pub(super) fn each_fixed(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        visit: impl FnMut(Near, &Aabb),
    ) {
        self.each_fixed_strip(area, classes, filter, false, visit);
    }

    /// As [`each_fixed`](Self::each_fixed), but cells in a row that are alike may come `joined`.
    #[inline(always)]
    pub(super) fn each_fixed_strip(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        joined: bool,
        mut visit: impl FnMut(Near, &Aabb),
    ) {
        self.level.tiles.each_strip_in(
            area,
            classes == class::PROMINENT,
            joined,
            #[inline(always)]
            |cell, bounds| {
                let terrain = &self.level.terrain[usize::from(cell)];
                if filter.meets(terrain.filter) {
                    visit(Near { index: terrain.index, slot: NONE, flags: terrain.flags }, &bounds);
                }
            },
        );
        self.each_fixture(area, classes, filter, visit);
    }

    /// As [`each_fixed`](Self::each_fixed), and then the bodies.
    #[inline]
    pub(crate) fn each(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        mut visit: impl FnMut(Near, &Aabb),
    ) {
        self.each_fixed(area, classes, filter, |near, bounds| visit(near, bounds));
        self.each_body_but(None, area, classes, filter, |near, body| visit(near, &body.bounds));
    }

    /// Visits what the body in `slot` can meet in `area`, as solid as each is to it.
    #[inline]
    pub(crate) fn each_obstacle(
        self,
        slot: usize,
        area: &Aabb,
        classes: u8,
        mut visit: impl FnMut(Obstacle<Near>),
    ) {
        let mover = &self.stage.bodies[slot];
        let is_known_clear = classes <= mover.flags.interests() && mover.room().contains(area);
        if !is_known_clear {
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
        let mover = &self.stage.bodies[slot];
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

    /// Visits the other living bodies in `area` that are of `classes` and meet the one in `slot`.
    #[inline(always)]
    pub(super) fn each_neighbour(
        self,
        slot: usize,
        area: &Aabb,
        classes: u8,
        visit: impl FnMut(Near, &'a Body),
    ) {
        self.each_body_but(Some(slot), area, classes, self.filter(&self.stage.bodies[slot]), visit);
    }

    #[inline(always)]
    pub(super) fn obstacle_to(
        self,
        mover: &Body,
        near: Near,
        bounds: &Aabb,
    ) -> Option<Obstacle<Near>> {
        let solidity = if near.flags.intersects(Flags::ONE_WAY | Flags::LADDER) {
            self.solidity_to(mover, near.flags, near.slot, &bounds.beyond(Side::Top, Fixed::STEP))?
        } else if near.flags.contains(Flags::SOLID) {
            Solidity::Solid
        } else {
            Solidity::Open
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
        let platform = self.stage.bodies.get(slot as usize);
        (!mover.slips_through(face, platform)).then_some(Solidity::OneWay(face))
    }

    /// The box around all the prominent things in `area` that `wanted` accepts.
    pub(crate) fn hull_of(
        self,
        area: &Aabb,
        filter: Filter,
        wanted: impl Fn(Near) -> bool,
    ) -> Option<Aabb> {
        let mut hull = None;
        self.each(area, class::PROMINENT, filter, |near, bounds| {
            if wanted(near) {
                hull = Some(bounds.union(&hull.unwrap_or(*bounds)));
            }
        });
        hull
    }

    /// As [`hull_of`](Self::hull_of), for things that are solid all round.
    pub(crate) fn solids_in(
        self,
        area: &Aabb,
        filter: Filter,
        wanted: impl Fn(Near) -> bool,
    ) -> Option<Aabb> {
        self.hull_of(area, filter, |near| near.flags.solidity() == Solidity::Solid && wanted(near))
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
