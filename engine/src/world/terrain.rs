//! The tile grid in play.

use std::hash::Hash;
use std::ops::Range;

use super::{EntityRef, World};
use crate::collision::TileEdits;
use crate::level::{Filter, Form, Origin, VariantKey};
use crate::storage::{Flags, class};
use crate::{Aabb, Fixed, GameError, Vector};

impl World {
    /// The tile grid's bottom-left corner, and its numbers of columns and rows.
    pub fn tile_grid(&self) -> (Vector, usize, usize) {
        self.blueprint().tiles.shape()
    }

    /// The terrain in a cell of the tile grid. Rows count up from the bottom.
    #[inline]
    pub fn terrain_at(&self, column: usize, row: usize) -> Option<EntityRef<'_>> {
        let cell = self.terrain_cell(column, row);
        (cell != 0).then(|| self.view(self.blueprint().terrain[usize::from(cell)].index))
    }

    /// The terrain in the cell that holds a point. A point on a line is in the cell above it, or to its right.
    pub fn tile_at(&self, point: impl Into<Vector>) -> Option<EntityRef<'_>> {
        self.cell_at(point.into()).and_then(|(column, row)| self.terrain_at(column, row))
    }

    /// Each cell of the tile grid that has terrain, with its box: row by row, from the bottom left.
    pub fn terrain(&self) -> impl Iterator<Item = (EntityRef<'_>, Aabb)> {
        let (origin, columns, rows) = self.tile_grid();
        let cells = (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)));
        cells.filter_map(move |(column, row)| {
            let terrain = self.terrain_at(column, row)?;
            Some((terrain, Aabb::at(origin + Vector::new(column as i32, row as i32), (1, 1))))
        })
    }

    /// Fills the cell that holds a point with terrain, named by a type or a block, or with `None`
    /// empties it. A body that is then inside it is moved out, as by a gate that shuts.
    ///
    /// The change lasts. Entities that were made from cells, such as coins, are no part of the grid
    /// and stay as they are. There is nothing to empty outside the grid, and nothing can be put there.
    ///
    /// ```
    /// use gamma_engine::prelude::*;
    ///
    /// let mut level = Level::new("Mine");
    /// level.tiles(Tiles::new((0, -4), 8, 4).unwrap()).define("rock", Spec::new().platform());
    /// let mut world = World::new(&Game::new([level])?);
    /// world.set_tile((2.5, -0.5), Some("rock"))?;
    /// assert!(world.tile_at((2, -1)).is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_tile(
        &mut self,
        point: impl Into<Vector>,
        tile: Option<&str>,
    ) -> Result<(), GameError> {
        let Some(cell) = self.cell_at(point.into()) else {
            return tile.map_or(Ok(()), |_| Err(GameError::OutsideGrid));
        };
        let value = tile.map_or(Ok(0), |name| self.cell_value(name))?;
        self.physics().set_cell(cell, value);
        self.tidy_up();
        Ok(())
    }

    /// Removes the placed entities that serve as the tile of the cell with this centre: the blocks, ladders,
    /// hazards, springs and pickups that lie within it and do not move. What only marks a place, as a region
    /// does, is left.
    pub(crate) fn remove_tile_entities(&mut self, center: Vector) {
        if self.cell_at(center).is_none() {
            return;
        }
        let (space, cell) = (self.space(), Aabb::at(center - Vector::new(0.5, 0.5), (1, 1)));
        let tile_like = Flags::SOLID | Flags::LADDER | Flags::DEATHTOUCH | Flags::PICKUP;
        let mut found = Vec::new();
        space.each(&cell, class::ANY, Filter::query(u64::MAX), |it, bounds| {
            let archetype = space.archetype(it.index);
            let is_spring = || archetype.spec.behaviours().any(|block| block == Some("spring"));
            let is_tile = (it.index as usize) < space.level.listed
                && (archetype.flags.intersects(tile_like) || is_spring())
                && !archetype.moves();
            found.extend((is_tile && cell.contains(bounds)).then_some(it.index));
        });
        found.sort_unstable();
        found.into_iter().for_each(|index| _ = self.physics().remove(index));
        self.tidy_up();
    }

    /// The column and the row of the cell that holds a point.
    pub(super) fn cell_at(&self, point: Vector) -> Option<(usize, usize)> {
        let (columns, rows) =
            self.blueprint().tiles.cells_in(&Aabb::at(point, (Fixed::STEP, Fixed::STEP)));
        (!columns.is_empty() && !rows.is_empty()).then_some((columns.start, rows.start))
    }

    /// The value for cells of a type.
    pub(super) fn cell_value(&mut self, name: &str) -> Result<u16, GameError> {
        self.check_name(name)?;
        let form = Form { turned_into: Some(name.into()), ..Form::default() };
        let key = VariantKey { origin: Origin::Terrain, form };
        let is_full = self.blueprint.terrain.len() > TileEdits::MAX_VALUE.into();
        if is_full && self.blueprint.archetype_with(&key).is_none() {
            return Err(GameError::TooManyTiles);
        }
        let archetype = self.archetype_for(key)?;
        Ok(self.blueprint.cell_value(archetype) as u16)
    }

    /// For tools: each cell that play has changed, as its column, its row and a value that differs
    /// for each kind of terrain.
    #[doc(hidden)]
    pub fn changed_cells(&self) -> impl Iterator<Item = (usize, usize, impl Hash)> {
        let edits = self.state.tile_edits.iter();
        edits.map(|(column, row, value)| (column, row, self.blueprint.tile_name(value)))
    }

    /// For drawing: an entity for each value of a cell, from 1 on.
    #[doc(hidden)]
    pub fn terrains(&self) -> impl ExactSizeIterator<Item = EntityRef<'_>> {
        self.blueprint().terrain[1..].iter().map(|terrain| self.view(terrain.index))
    }

    /// For drawing: 0 if a cell is empty, and otherwise which of the [`terrains`](Self::terrains) it has.
    #[doc(hidden)]
    #[inline]
    pub fn terrain_cell(&self, column: usize, row: usize) -> u16 {
        self.space().cell(column, row)
    }

    /// For drawing: as [`terrain_cell`](Self::terrain_cell), before play changed any.
    #[doc(hidden)]
    #[inline]
    pub fn built_terrain_cell(&self, column: usize, row: usize) -> u16 {
        self.blueprint.tiles.get(column, row)
    }

    /// For drawing: some cells of a row, which are inside the grid. They are put in `buffer` if need be.
    /// With `only_changed`, those that play has left alone are given as empty.
    #[doc(hidden)]
    #[inline]
    pub fn terrain_row<'a>(
        &'a self,
        row: usize,
        columns: Range<usize>,
        only_changed: bool,
        buffer: &'a mut Vec<u16>,
    ) -> &'a [u16] {
        let cells = &self.blueprint().tiles.row(row)[columns.clone()];
        if self.state.tile_edits.is_empty() && !only_changed {
            return cells;
        }
        buffer.clear();
        buffer.extend(cells.iter().map(|&cell| if only_changed { 0 } else { cell }));
        self.state.tile_edits.patch(row, columns, buffer);
        buffer
    }
}
