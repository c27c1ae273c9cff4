//! Finding what is in an area.

use super::{Body, Space};
use crate::Aabb;
use crate::collision::Solidity;
use crate::level::{Filter, Flags, NONE, class};

/// What a search says of each entity that it finds. Entities are ordered by their index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
        self.state.traffic.each_near(
            area,
            classes,
            except,
            #[inline(always)]
            |slot| {
                let body = &self.state.bodies[slot];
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
    pub(crate) fn each_static(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        mut visit: impl FnMut(Near, &Aabb),
    ) {
        if !self.level.sprawl(classes).hull.overlaps(area) {
            return;
        }
        self.level.statics.each_in(
            area,
            classes,
            #[inline(always)]
            |index, bounds| {
                let archetype = self.level.archetype(self.level.placed[index as usize].archetype);
                if !self.state.gone.contains(index as usize) && filter.meets(archetype.filter) {
                    visit(Near { index, slot: NONE, flags: archetype.flags }, bounds);
                }
            },
        );
    }

    /// As [`each_static`](Self::each_static), after the cells of terrain.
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
            classes == class::BLOCKER,
            joined,
            #[inline(always)]
            |cell, bounds| {
                let terrain = &self.level.terrain[usize::from(cell)];
                if filter.meets(terrain.filter) {
                    visit(Near { index: terrain.index, slot: NONE, flags: terrain.flags }, &bounds);
                }
            },
        );
        self.each_static(area, classes, filter, visit);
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

    /// Visits the other living bodies in `area` that are of `classes` and meet the one in `slot`.
    #[inline(always)]
    pub(super) fn each_neighbour(
        self,
        slot: usize,
        area: &Aabb,
        classes: u8,
        visit: impl FnMut(Near, &'a Body),
    ) {
        self.each_body_but(Some(slot), area, classes, self.filter(&self.state.bodies[slot]), visit);
    }

    /// The box around all the prominent things in `area` that `wanted` accepts.
    pub(crate) fn hull_of(
        self,
        area: &Aabb,
        filter: Filter,
        wanted: impl Fn(Near) -> bool,
    ) -> Option<Aabb> {
        let mut hull = None;
        self.each(area, class::BLOCKER, filter, |near, bounds| {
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
