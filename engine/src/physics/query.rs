//! Finding the terrain, static entities and bodies in an area.
//!
//! Each query visits only what is alive, overlaps `area`, is of one of `classes` and meets `filter`.
//! The order is arbitrary. A ramp comes as its columns, each with the ramp's own [`Collider`].

use super::body::Body;
use super::space::Space;
use crate::Aabb;
use crate::collision::{Ramp, Solidity};
use crate::level::{BoxGrid, Filter};
use crate::storage::{Flags, NONE, class};

/// An entity that a query found. Colliders are ordered by their entity index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Collider {
    pub(crate) index: u32,
    /// `NONE` for static entities and terrain.
    pub(crate) slot: u32,
    pub(crate) flags: Flags,
}

impl Collider {
    #[inline]
    pub(super) fn of_body(slot: usize, body: &Body) -> Self {
        Self { index: body.index, slot: slot as u32, flags: body.flags }
    }

    /// Visits those of its boxes that overlap `area`. It lies at `bounds`, which overlaps that too.
    #[inline(always)]
    pub(super) fn each_box(self, bounds: &Aabb, area: &Aabb, mut visit: impl FnMut(Self, &Aabb)) {
        if self.flags.is_slope() {
            self.each_slope_box(bounds, area, &mut visit);
        } else {
            visit(self, bounds);
        }
    }

    #[cold]
    fn each_slope_box(self, bounds: &Aabb, area: &Aabb, visit: &mut dyn FnMut(Self, &Aabb)) {
        match self.flags.uphill() {
            Some(side) => {
                Ramp::new(*bounds, side).columns_in(*area).for_each(|it| visit(self, &it))
            }
            None => visit(self, bounds),
        }
    }
}

impl<'a> Space<'a> {
    /// The exact test of a candidate from the broad phase.
    #[inline]
    pub(super) fn is_match(self, body: &Body, area: &Aabb, classes: u8, filter: Filter) -> bool {
        body.bounds().overlaps(area)
            & (body.flags.class() & classes != 0)
            & filter.meets(self.filter(body))
    }

    /// Visits bodies, other than the one in slot `except`.
    pub(crate) fn each_body(
        self,
        except: Option<usize>,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        mut visit: impl FnMut(Collider, &'a Body),
    ) {
        self.state.broad_phase.query(&self.state.bodies, area, classes, &mut |slot| {
            let body = &self.state.bodies[slot];
            if Some(slot) != except && self.is_match(body, area, classes, filter) {
                visit(Collider::of_body(slot, body), body);
            }
        });
    }

    /// Visits the other bodies that meet the one in `slot`.
    pub(super) fn each_neighbour(
        self,
        slot: usize,
        area: &Aabb,
        classes: u8,
        visit: impl FnMut(Collider, &'a Body),
    ) {
        self.each_body(Some(slot), area, classes, self.filter(&self.state.bodies[slot]), visit);
    }

    /// Visits static entities, each as one box.
    #[inline]
    pub(crate) fn each_static(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        mut visit: impl FnMut(Collider, &Aabb),
    ) {
        if let Some(grid) = self.box_grid(classes, filter) {
            grid.each_in(area, |index, bounds| {
                if !self.state.gone.contains(index as usize) {
                    visit(Collider { index, slot: NONE, flags: grid.flags }, &bounds);
                }
            });
        }
        self.each_loose_static(area, classes, filter, visit);
    }

    /// The level's grid of boxes, if it has one that a query can find.
    #[inline]
    pub(super) fn box_grid(self, classes: u8, filter: Filter) -> Option<&'a BoxGrid> {
        let grid = self.level.box_grid.as_deref();
        grid.filter(|grid| classes & class::BLOCKER != 0 && filter.meets(grid.filter))
    }

    /// Visits the static entities that are not in the grid of boxes.
    #[inline]
    pub(super) fn each_loose_static(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        mut visit: impl FnMut(Collider, &Aabb),
    ) {
        self.level.statics.query(area, classes, &mut |index, bounds| {
            let archetype = self.level.archetype(self.level.placed[index as usize].archetype);
            if !self.state.gone.contains(index as usize) && filter.meets(archetype.filter) {
                visit(Collider { index, slot: NONE, flags: archetype.flags }, bounds);
            }
        });
    }

    /// Visits cells of terrain, and then static entities.
    #[inline]
    pub(super) fn each_fixed(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        mut visit: impl FnMut(Collider, &Aabb),
    ) {
        self.each_fixed_whole(area, classes, filter, false, |it, bounds| {
            it.each_box(bounds, area, &mut visit)
        });
    }

    /// As [`each_fixed`](Self::each_fixed), with a ramp as one box. With `merged`, a run of like cells
    /// in a row may come as one box too.
    #[inline]
    pub(super) fn each_fixed_whole(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        merged: bool,
        mut visit: impl FnMut(Collider, &Aabb),
    ) {
        self.each_terrain(area, classes, filter, merged, &mut visit);
        self.each_static(area, classes, filter, visit);
    }

    /// The part of [`each_fixed_whole`](Self::each_fixed_whole) that is cells of terrain.
    #[inline]
    pub(super) fn each_terrain(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        merged: bool,
        mut visit: impl FnMut(Collider, &Aabb),
    ) {
        self.each_cell(area, classes == class::BLOCKER, merged, |cell, bounds| {
            let terrain = &self.level.terrain[usize::from(cell)];
            if filter.meets(terrain.filter) {
                visit(Collider { index: terrain.index, slot: NONE, flags: terrain.flags }, &bounds);
            }
        });
    }

    /// Visits cells of terrain, static entities and bodies.
    pub(crate) fn each(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        mut visit: impl FnMut(Collider, &Aabb),
    ) {
        self.each_dyn(area, classes, filter, &mut visit);
    }

    /// This is compiled once, where [`each`](Self::each) would be once for each caller.
    fn each_dyn(
        self,
        area: &Aabb,
        classes: u8,
        filter: Filter,
        visit: &mut dyn FnMut(Collider, &Aabb),
    ) {
        self.each_fixed(area, classes, filter, &mut *visit);
        self.each_body(None, area, classes, filter, |it, body| {
            it.each_box(&body.bounds(), area, &mut *visit)
        });
    }

    /// The box around all the blockers in `area` that `wanted` accepts.
    pub(crate) fn hull_of(
        self,
        area: &Aabb,
        filter: Filter,
        wanted: impl Fn(Collider) -> bool,
    ) -> Option<Aabb> {
        let mut hull = None;
        self.each(area, class::BLOCKER, filter, |collider, bounds| {
            if wanted(collider) {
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
        wanted: impl Fn(Collider) -> bool,
    ) -> Option<Aabb> {
        self.hull_of(area, filter, |it| it.flags.solidity() == Solidity::Solid && wanted(it))
    }
}
