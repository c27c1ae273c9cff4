//! Reading and changing the cells of terrain, with play's edits laid over the level's grid.

use super::{LevelState, Physics, Space};
use crate::level::{Blueprint, Filter};
use crate::storage::{Flags, class};
use crate::{Aabb, Vector};

impl Space<'_> {
    /// The value of a cell; zero outside the grid.
    #[inline]
    pub(crate) fn cell(self, column: usize, row: usize) -> u16 {
        match self.state.tile_edits.is_empty() {
            true => self.level.tiles.get(column, row),
            false => self.state.tile_edits.get(&self.level.tiles, column, row),
        }
    }

    /// Visits the value and the box of each filled cell that overlaps `area`, or only of each blocker.
    /// With `merged`, a run of like cells in a row may come as one box.
    #[inline]
    pub(crate) fn each_cell(
        self,
        area: &Aabb,
        only_blockers: bool,
        merged: bool,
        mut visit: impl FnMut(u16, Aabb),
    ) {
        if self.state.tile_edits.is_empty() {
            self.level.tiles.each_run_in(area, only_blockers, merged, visit);
        } else {
            self.each_edited_cell(area, only_blockers, &mut visit);
        }
    }

    #[cold]
    fn each_edited_cell(self, area: &Aabb, only_blockers: bool, visit: &mut dyn FnMut(u16, Aabb)) {
        self.state.tile_edits.each_in(&self.level.tiles, area, &mut |cell, bounds| {
            let class = self.level.terrain[usize::from(cell)].flags.class();
            if !only_blockers || class == class::BLOCKER {
                visit(cell, bounds);
            }
        });
    }
}

impl LevelState {
    /// Gives a cell of the grid a value, and moves no body. Returns the cell's box if that changed
    /// it, for [`note_new_terrain`](Self::note_new_terrain).
    pub(crate) fn set_cell(
        &mut self,
        level: &Blueprint,
        (column, row): (usize, usize),
        value: u16,
    ) -> Option<Aabb> {
        // Two values may stand for one kind of terrain, and zero stands for none.
        let kind = |value: u16| (value != 0).then(|| level.terrain[usize::from(value)].index);
        if kind(value) == kind(Space { level, state: self }.cell(column, row)) {
            return None;
        }
        let differs = kind(value) != kind(level.tiles.get(column, row));
        self.tile_edits.set(column, row, differs.then_some(value));
        Some(Aabb::at(level.tiles.shape().0 + Vector::new(column as i32, row as i32), (1, 1)))
    }

    /// Keeps the caches true after cells within `area` have changed.
    pub(crate) fn note_new_terrain(&mut self, area: &Aabb) {
        self.wake_around(area, Flags::SOLID);
        // Free space keeps this far from a slope.
        let near = area.grown(2);
        let affected = self.bodies.iter_mut().filter(|it| it.known_free_space().overlaps(&near));
        affected.for_each(|body| body.forget_free_space());
    }
}

impl Physics<'_> {
    /// Gives a cell of the grid a value. A body that is then inside it leaves, as from a gate that shuts.
    pub(crate) fn set_cell(&mut self, cell: (usize, usize), value: u16) {
        let Some(bounds) = self.state.set_cell(self.level, cell, value) else { return };
        self.state.note_new_terrain(&bounds);
        if value != 0 {
            let mut caught = Vec::new();
            self.space().each_body(
                None,
                &bounds,
                class::PHYSICAL,
                Filter::query(u64::MAX),
                |it, _| {
                    caught.extend(it.flags.is_dynamic().then_some(it.slot as usize));
                },
            );
            caught.sort_unstable();
            caught.into_iter().for_each(|slot| self.depenetrate(slot));
        }
    }
}
