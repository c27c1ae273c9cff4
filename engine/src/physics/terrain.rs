//! Reading and changing the cells of terrain, with play's edits laid over the level's grid.

use super::{LevelState, Physics, Space};
use crate::Aabb;
use crate::level::{Blueprint, Filter};
use crate::storage::{Flags, class};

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
            self.level.tiles.each_in(area, only_blockers, merged, visit);
        } else {
            self.each_edited_cell(area, only_blockers, merged, &mut visit);
        }
    }

    #[inline(never)]
    fn each_edited_cell(
        self,
        area: &Aabb,
        only_blockers: bool,
        merged: bool,
        visit: &mut dyn FnMut(u16, Aabb),
    ) {
        let (grid, edits) = (&self.level.tiles, &self.state.tile_edits);
        edits.each_in(grid, area, [only_blockers, merged], &mut |cell, bounds| {
            let class = self.level.terrain[usize::from(cell)].flags.class();
            if !only_blockers || class == class::BLOCKER {
                visit(cell, bounds);
            }
        });
    }

    /// A large part of `range` that holds `path` and no filled cell, or no blocker, if there is one.
    #[inline]
    pub(super) fn clear_of_cells(
        self,
        path: &Aabb,
        range: Aabb,
        only_blockers: bool,
    ) -> Option<Aabb> {
        self.level.tiles.bits(only_blockers).free_space(path, range, |window| {
            if !self.state.tile_edits.is_empty() {
                self.state.tile_edits.patch_window(window);
            }
        })
    }
}

impl LevelState {
    /// Gives a cell of the grid a value, and moves no body. Returns the cell's box if that changed it.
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
        let bounds = level.tiles.bits(false).bounds_of(column..column + 1, row);
        self.free_spaces.note_cell(&bounds, value);
        self.wake_around(&bounds, Flags::SOLID);
        Some(bounds)
    }

    /// Makes every cell as the level has it, and moves no body.
    pub(crate) fn reset_cells(&mut self, level: &Blueprint) {
        for (column, row, _) in self.tile_edits.clone().iter() {
            self.set_cell(level, (column, row), level.tiles.get(column, row));
        }
    }
}

impl Physics<'_> {
    /// Gives a cell of the grid a value. A body that is then inside it leaves, as from a gate that shuts.
    pub(crate) fn set_cell(&mut self, cell: (usize, usize), value: u16) {
        let Some(bounds) = self.state.set_cell(self.level, cell, value) else { return };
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
