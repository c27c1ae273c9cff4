//! The cells that play has changed, as saves hold them: in runs, by place and by the name of a type.

use std::collections::BTreeMap;

use crate::physics::Space;
use crate::world::World;
use crate::{Aabb, Fixed, Name, Vector, WORLD_REACH};

/// See [`LevelProgress::tiles`](super::LevelProgress::tiles).
type Runs = BTreeMap<Name, Vec<(Vector, u32)>>;

pub(super) fn record(Space { level, state }: Space) -> Runs {
    let mut cells: Vec<_> = state.tile_edits.iter().collect();
    cells.sort_unstable_by_key(|&(column, row, _)| (row, column));
    let mut runs = Runs::new();
    for run in cells.chunk_by(|one, next| (one.0 + 1, one.1, one.2) == *next) {
        let (column, row, value) = run[0];
        let corner = level.tiles.shape().0 + Vector::new(column as i32, row as i32);
        let name = level.tile_name(value).cloned().unwrap_or_default();
        runs.entry(name).or_default().push((corner, run.len() as u32));
    }
    runs
}

impl World {
    /// Makes these the only changed cells, `shift` from where they were. No body is moved. Cells that
    /// an edit has left outside the grid, or without their type, stay as the level has them.
    pub(super) fn restore_tiles(&mut self, runs: &Runs, shift: Vector) {
        self.state.reset_cells(&self.blueprint);
        for (name, runs) in runs {
            let Ok(value) = (if name.is_empty() { Ok(0) } else { self.cell_value(name) }) else {
                continue;
            };
            for &(corner, count) in runs {
                // The centres of its cells, which a shift by a fraction leaves in one row.
                let first = corner.within(WORLD_REACH) + shift + Vector::new(0.5, 0.5);
                let length = count.saturating_sub(1).min(2 * WORLD_REACH as u32) as i32;
                let centers = Aabb::at(first, (Fixed::STEP + length, Fixed::STEP));
                let (columns, rows) = self.blueprint.tiles.cells_in(&centers);
                for cell in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
                    self.state.set_cell(&self.blueprint, cell, value);
                }
            }
        }
    }
}
