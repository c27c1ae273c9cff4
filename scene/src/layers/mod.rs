//! Draws an editor's layers, at a cost that depends only on what is on screen.

mod palette;
mod scatter;

use gamma_engine::render::Color;
use glam::{BVec2, DVec2};

pub(crate) use self::palette::Palette;
use self::palette::Swatch;
pub(crate) use self::scatter::{Scatter, Search};
use crate::canvas::Canvas;
use crate::costume::Wardrobe;
use crate::picture::{Picture, faded};
use crate::region::Region;
use crate::view::Framing;
use crate::walk::Walk;
use gamma_look::art::{Cell, Content, Grid, Sprite, TileArt};

/// What is needed to draw any layer of one level at one moment.
pub(crate) struct LayerPainter<'a> {
    pub art: &'a TileArt,
    pub palette: &'a Palette,
    /// By layer.
    pub scatters: &'a [Scatter],
    pub wardrobe: &'a Wardrobe,
    pub milliseconds: u64,
    pub framing: Framing,
}

/// Where one layer lies on the canvas.
#[derive(Clone, Copy)]
struct Placing {
    origin: DVec2,
    /// The size of a pixel of art.
    scale: DVec2,
    tint: Color,
}

impl LayerPainter<'_> {
    pub(crate) fn draw(&self, canvas: &mut Canvas, index: usize, search: &mut Search) {
        let layer = &self.art.layers[index];
        let scale = canvas.unit / self.art.pixels_per_unit.unwrap_or(DVec2::ONE);
        let origin = canvas.point(self.art.origin);
        let parallax = if self.framing == Framing::Follow { layer.parallax } else { DVec2::ONE };
        let canvas = &mut canvas.distant(parallax, origin + self.art.parallax_origin * scale);
        let tint = faded(layer.tint, layer.opacity.into());
        let placing = Placing { origin: origin + layer.offset * scale, scale, tint };
        match &layer.content {
            Content::Grid(grid) => self.draw_grid(canvas, grid, placing),
            Content::Sprites(_) if self.framing == Framing::TilesOnly => {}
            Content::Loose(sprites) | Content::Sprites(sprites) => {
                let is_object = matches!(layer.content, Content::Sprites(_));
                let shown = |sprite: &&Sprite| {
                    is_object || self.palette.get(sprite.cell).is_some_and(|tile| self.shows(tile))
                };
                let seen = canvas.visible.grown(1.0).moved(-placing.origin).scaled(scale.recip());
                let near = self.scatters[index].find(seen, search).iter().map(|&at| &sprites[at]);
                for sprite in near.filter(shown) {
                    self.draw_sprite(canvas, sprite, placing, BVec2::FALSE);
                }
            }
            Content::Image { sprite, repeat_x, repeat_y } => {
                self.draw_sprite(canvas, sprite, placing, BVec2::new(*repeat_x, *repeat_y));
            }
        }
    }

    fn shows(&self, tile: &Swatch) -> bool {
        !tile.lifted || self.framing == Framing::TilesOnly
    }

    #[inline(always)]
    fn picture(&self, tile: &Swatch, cell: Cell, tint: Color) -> Picture {
        let reel = tile.costume.map_or(&tile.reel, |costume| &self.wardrobe[costume].idle);
        reel.at(self.milliseconds).flipped(cell.flip()).tinted(tint)
    }

    fn draw_grid(&self, canvas: &mut Canvas, grid: &Grid, placing: Placing) {
        let size = [grid.columns, grid.cells.len() / grid.columns.max(1)].map(|count| count as i64);
        let cell_at = |column: i64, row: i64| grid.cells[(row * size[0] + column) as usize];
        let walk = Walk {
            origin: placing.origin,
            cell: grid.cell_size * placing.scale,
            size,
            backward: [grid.leftward, grid.upward],
        };
        let costume_at = |column, row| {
            let costume = || self.palette.get(cell_at(column, row))?.costume;
            walk.holds(column, row).then(|| costume().unwrap_or(Wardrobe::INVISIBLE))
        };
        let seen = canvas.visible.grown(self.palette.reach * placing.scale.max_element());
        let [columns, rows] = walk.lanes(seen);
        for (row, [top, bottom]) in rows {
            for (column, [left, right]) in columns.clone() {
                let cell = cell_at(column, row);
                let Some(tile) = self.palette.get(cell).filter(|tile| self.shows(tile)) else {
                    continue;
                };
                let picture = self.picture(tile, cell, placing.tint);
                let size = tile.size.map_or(walk.cell, |size| picture.turned(size) * placing.scale);
                let size = size + DVec2::new(right - left, bottom - top) - walk.cell;
                let corner = DVec2::new(left, bottom - size.y) + tile.offset * placing.scale;
                let (area, place) = (Region::at(corner, size), [column, row]);
                match tile.costume.map(|number| &self.wardrobe[number]) {
                    Some(costume) => costume.draw_cell(canvas, picture, area, place, costume_at),
                    None => canvas.put(picture, area),
                }
            }
        }
    }

    fn draw_sprite(&self, canvas: &mut Canvas, sprite: &Sprite, placing: Placing, endless: BVec2) {
        let Some(tile) = self.palette.get(sprite.cell) else { return };
        let picture = self.picture(tile, sprite.cell, placing.tint).tinted(sprite.tint);
        let size = sprite.size.or(tile.size.map(|size| picture.turned(size))).unwrap_or(DVec2::ONE);
        let area = Region::at(sprite.position, size).scaled(placing.scale).moved(placing.origin);
        if endless.any() {
            canvas.copies(area, endless, |canvas, area| canvas.put(picture, area));
        } else {
            canvas
                .rotated(sprite.rotation.into(), area.centre(), |canvas| canvas.put(picture, area));
        }
    }
}
