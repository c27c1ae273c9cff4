//! Which tiles of an editor's art go when play changes the terrain under them.
//!
//! An editor's map often draws its ground in other layers than the one that collides, and nothing
//! in it links the two. So a layer counts as showing the ground if it has no parallax, most of its
//! tiles lie on terrain, and it covers less than half of the rest of the map. A backdrop then stays.

use gamma_engine::World;
use gamma_look::art::{Content, Grid, Layer, PlacedTile, TileArt};
use glam::DVec2;

use crate::context::DrawContext;
use crate::world::tile_map;

/// By layer: whether it shows the ground. Each is worked out when it is first needed.
#[derive(Default)]
pub(crate) struct GroundLayers(Vec<Option<bool>>);

/// Finds the cell of the world's tile map that lies under a point of one layer.
#[derive(Clone, Copy)]
pub(crate) struct GroundArt<'a> {
    world: &'a World,
    /// The layer's top-left corner, in cells from the tile map's bottom-left one.
    corner: DVec2,
    /// The cells to a pixel of art, whose rows count downwards.
    scale: DVec2,
}

impl GroundLayers {
    /// `None` if play has hidden no tile of this layer.
    pub(crate) fn of<'a>(&mut self, cx: &DrawContext<'a>, number: usize) -> Option<GroundArt<'a>> {
        cx.world.changed_cells().next()?;
        self.shown_by(cx, number)
    }

    /// `None` if this layer does not show the ground.
    pub(crate) fn shown_by<'a>(
        &mut self,
        cx: &DrawContext<'a>,
        number: usize,
    ) -> Option<GroundArt<'a>> {
        let (art, layer) = (&cx.look.art, &cx.look.art.layers[number]);
        if !art.replaces_terrain {
            return None;
        }
        let ground = GroundArt::new(cx.world, art, layer);
        self.0.resize(art.layers.len(), None);
        self.0[number].get_or_insert_with(|| ground.is_shown_by(layer)).then_some(ground)
    }
}

impl<'a> GroundArt<'a> {
    fn new(world: &'a World, art: &TileArt, layer: &Layer) -> Self {
        let scale = DVec2::new(1.0, -1.0) / art.pixels_per_unit.unwrap_or(DVec2::ONE);
        Self { world, corner: art.origin + layer.offset * scale - tile_map(world).min, scale }
    }

    /// Whether a grid's tile lies on a cell that has changed.
    pub(crate) fn hides_cell(self, grid: &Grid, column: i64, row: i64) -> bool {
        self.has_changed_at(centre_in(grid, column, row))
    }

    /// Whether a loose tile lies on a cell that has changed.
    pub(crate) fn hides(self, tile: &PlacedTile) -> bool {
        self.has_changed_at(self.centre_of(tile))
    }

    fn has_changed_at(self, point: DVec2) -> bool {
        self.cell_at(point).is_some_and(|(column, row)| {
            self.world.terrain_cell(column, row) != self.world.built_terrain_cell(column, row)
        })
    }

    fn is_shown_by(self, layer: &Layer) -> bool {
        let (mut on_terrain, mut beside) = (0, 0);
        let mut count = |point| match self.cell_at(point) {
            Some((column, row)) if self.world.built_terrain_cell(column, row) != 0 => {
                on_terrain += 1
            }
            _ => beside += 1,
        };
        match &layer.content {
            Content::Grid(grid) => {
                let filled = (0..).zip(&grid.cells).filter(|(_, cell)| cell.tile().is_some());
                let columns = grid.columns.max(1) as i64;
                filled.for_each(|(at, _)| count(centre_in(grid, at % columns, at / columns)));
            }
            Content::Loose(tiles) => tiles.iter().for_each(|tile| count(self.centre_of(tile))),
            Content::Sprites(_) | Content::Image { .. } => {}
        }
        let (_, columns, rows) = self.world.tile_grid();
        let is_empty = |at: &usize| self.world.built_terrain_cell(at % columns, at / columns) == 0;
        let empty = (0..columns * rows).filter(is_empty).count();
        layer.parallax == DVec2::ONE && on_terrain > beside && 2 * beside <= empty
    }

    /// A tile with no size of its own is taken to fill a cell.
    fn centre_of(self, tile: &PlacedTile) -> DVec2 {
        tile.position + tile.size.unwrap_or(self.scale.recip().abs()) / 2.0
    }

    fn cell_at(self, point: DVec2) -> Option<(usize, usize)> {
        let cell = self.corner + point * self.scale;
        (cell.min_element() >= 0.0).then_some((cell.x as usize, cell.y as usize))
    }
}

fn centre_in(grid: &Grid, column: i64, row: i64) -> DVec2 {
    (DVec2::new(column as f64, row as f64) + 0.5) * grid.cell_size
}
