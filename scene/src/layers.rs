//! Draws an editor's layers, at a cost that depends only on what is on screen.

use gamma_engine::render::Color;
use gamma_look::art::{Cell, Content, Grid, PlacedTile};
use glam::{BVec2, DVec2};

use crate::canvas::Canvas;
use crate::context::DrawContext;
use crate::graphic::{Graphic, faded};
use crate::grid::CellGrid;
use crate::ground_art::GroundArt;
use crate::palette::PaletteTile;
use crate::rect::Rect;
use crate::rect_index::{RectIndex, Search};
use crate::sprite::SpriteSet;
use crate::view::Framing;

/// Draws the layer of the level's art that has this `number`. `index` is that of its loose tiles.
pub(crate) fn draw_layer(
    cx: &DrawContext,
    canvas: &mut Canvas,
    number: usize,
    index: &RectIndex,
    search: &mut Search,
    ground: Option<GroundArt>,
) {
    let (art, layer) = (&cx.look.art, &cx.look.art.layers[number]);
    let scale = canvas.unit / art.pixels_per_unit.unwrap_or(DVec2::ONE);
    let origin = canvas.point(art.origin);
    let (parallax, at_rest, scale) = match (cx.framing, layer.parallax_scale) {
        (Framing::Follow, Some(by)) => (layer.parallax, origin, scale * by),
        (Framing::Follow, None) => (layer.parallax, origin + art.parallax_origin * scale, scale),
        _ => (DVec2::ONE, origin, scale),
    };
    let canvas = &mut canvas.with_parallax(parallax, at_rest);
    let (origin, tint) = (origin + layer.offset * scale, faded(layer.tint, layer.opacity.into()));
    let is_objects = matches!(layer.content, Content::Sprites(_) | Content::Image { .. });
    let shows_lifted = is_objects || cx.framing == Framing::TilesOnly;
    let painter = LayerPainter { cx, origin, scale, tint, shows_lifted, ground };
    match &layer.content {
        Content::Grid(grid) => painter.draw_grid(canvas, grid),
        Content::Sprites(_) if cx.framing == Framing::TilesOnly => {}
        Content::Loose(tiles) | Content::Sprites(tiles) => {
            let near = canvas.visible.grown(1.0).moved(-origin).scaled(scale.recip());
            let draw = |tile| painter.draw_tile(canvas, tile, BVec2::FALSE);
            match cx.shortcuts {
                true => index.find(near, search).iter().map(|&at| &tiles[at]).for_each(draw),
                false => tiles.iter().for_each(draw),
            }
        }
        Content::Image { sprite, repeat_x, repeat_y } => {
            painter.draw_tile(canvas, sprite, BVec2::new(*repeat_x, *repeat_y));
        }
    }
}

struct LayerPainter<'a> {
    cx: &'a DrawContext<'a>,
    /// Where the layer's top-left corner lies on the canvas.
    origin: DVec2,
    /// The size of a pixel of art on the canvas.
    scale: DVec2,
    tint: Color,
    /// Whether to draw the tiles that entities stand in for.
    shows_lifted: bool,
    /// Present if play may have hidden some of the layer's tiles.
    ground: Option<GroundArt<'a>>,
}

impl LayerPainter<'_> {
    /// The tile in a cell and what it shows now, if it is drawn.
    #[inline(always)]
    fn tile(&self, cell: Cell) -> Option<(&PaletteTile, Graphic)> {
        let tile =
            self.cx.prepared.palette.get(cell).filter(|it| !it.lifted || self.shows_lifted)?;
        let clip = tile.sprite.map_or(&tile.clip, |sprite| &self.cx.sprites[sprite].idle);
        let graphic = clip.at(self.cx.moment.milliseconds_since(0));
        Some((tile, graphic.flipped(cell.flip()).tinted(self.tint)))
    }

    fn draw_grid(&self, canvas: &mut Canvas, grid: &Grid) {
        let (palette, origin, scale) = (&self.cx.prepared.palette, self.origin, self.scale);
        let size = [grid.columns, grid.cells.len() / grid.columns.max(1)].map(|count| count as i64);
        let cell_at = |column: i64, row: i64| match self.ground {
            Some(ground) if ground.hides_cell(grid, column, row) => Cell::EMPTY,
            _ => grid.cells[(row * size[0] + column) as usize],
        };
        let (cell, backward) = (grid.cell_size * scale, [grid.leftward, grid.upward]);
        let cells = CellGrid { origin, cell, size, backward };
        let sprite_at = |column, row| {
            let sprite = || palette.get(cell_at(column, row))?.sprite;
            cells.holds(column, row).then(|| sprite().unwrap_or(SpriteSet::INVISIBLE))
        };
        let near = canvas.visible.grown(palette.reach * scale.max_element());
        let [columns, rows] = cells.visible_lines(near);
        for (row, [top, bottom]) in rows {
            for (column, [left, right]) in columns.clone() {
                let Some((tile, graphic)) = self.tile(cell_at(column, row)) else { continue };
                let size = tile.size.map_or(cell, |size| graphic.turned(size) * scale);
                let size = size + DVec2::new(right - left, bottom - top) - cell;
                let area = Rect::at(DVec2::new(left, bottom - size.y) + tile.offset * scale, size);
                match tile.sprite.map(|number| &self.cx.sprites[number]) {
                    Some(it) => it.draw_cell(canvas, graphic, area, [column, row], sprite_at),
                    None => canvas.put(graphic, area),
                }
            }
        }
    }

    fn draw_tile(&self, canvas: &mut Canvas, placed: &PlacedTile, endless: BVec2) {
        if self.ground.is_some_and(|ground| ground.hides(placed)) {
            return;
        }
        let Some((tile, graphic)) = self.tile(placed.cell) else { return };
        let graphic = graphic.tinted(placed.tint);
        let size = placed.size.or(tile.size.map(|size| graphic.turned(size))).unwrap_or(DVec2::ONE);
        let area = Rect::at(placed.position, size).scaled(self.scale).moved(self.origin);
        if endless.any() {
            canvas.copies(area, endless, |canvas, area| canvas.put(graphic, area));
        } else {
            canvas.rotated(placed.rotation.into(), area.centre(), |canvas| match placed.border {
                Some(border) => canvas.nine_slice(graphic, area, self.scale, border),
                None => canvas.put(graphic, area),
            });
        }
    }
}
