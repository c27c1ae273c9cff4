//! The tile map in perspective. A cell has no face where its neighbour covers it.

use gamma_engine::render::AlphaMode;
use gamma_look::Form;
use glam::DVec2;

use super::Builder;
use super::boxes::Solid;
use crate::canvas::steps_across;
use crate::entities::{Appearance, Drawable};
use crate::rect::Rect;
use crate::sprite::SpriteSet;
use crate::world::tile_map;

/// The steps to the cells on the left, on the right, below and above. Rows count up.
const NEIGHBOURS: [[i64; 2]; 4] = [[-1, 0], [1, 0], [0, -1], [0, 1]];

/// How many cells past its edges the tile map may go on.
const BEYOND: i64 = 32;

/// One kind of terrain.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub appearance: Appearance,
    /// The z of its back and of its front.
    pub span: [f64; 2],
    pub is_box: bool,
    /// How far it may stick out of its cell.
    overhang: f64,
    /// Whether its art reaches every side of its cell, and whether nothing shows through that.
    is_full: bool,
    is_opaque: bool,
}

/// The tile map. Where an edge of it is out of view, its boxes go on past that edge, since things
/// at the back are seen further out than the plane z = 0 is.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    origin: DVec2,
    /// Columns and rows.
    size: [i64; 2],
    /// By axis, the least and the greatest line that there is.
    reach: [[i64; 2]; 2],
}

impl Grid {
    /// The column and the row of the cell that holds a point.
    pub(super) fn cell_at(self, point: DVec2) -> [i64; 2] {
        (point - self.origin).floor().to_array().map(|line| line as i64)
    }

    fn area(self, [column, row]: [i64; 2]) -> Rect {
        Rect::at(self.origin + DVec2::new(column as f64, row as f64), DVec2::ONE)
    }

    fn holds(self, cell: [i64; 2]) -> bool {
        [0, 1].iter().all(|&axis| (0..self.size[axis]).contains(&cell[axis]))
    }

    /// The cell of the map that `cell` is, or that goes on to it.
    fn source(self, cell: [i64; 2]) -> Option<[usize; 2]> {
        let line = |axis: usize| {
            let ([least, most], last) = (self.reach[axis], self.size[axis] - 1);
            (last >= 0 && (least..=most).contains(&cell[axis]))
                .then(|| cell[axis].clamp(0, last) as usize)
        };
        Some([line(0)?, line(1)?])
    }
}

impl Builder<'_> {
    /// Works out this frame's kinds from their `appearances`.
    pub(super) fn sort_kinds(&mut self, appearances: &[Appearance]) {
        self.composer.kinds.clear();
        for &appearance in appearances {
            let sprite = &self.cx.sprites[appearance.sprite];
            let graphic = sprite.idle.at(0).tinted(appearance.tint);
            let middle = if sprite.auto_tile.is_some() {
                graphic.beside(graphic.texels(), graphic.texels())
            } else {
                graphic
            };
            let is_drawn =
                appearance.sprite != SpriteSet::INVISIBLE || self.cx.look.art.replaces_terrain;
            let is_box = is_drawn && appearance.placement.form == Form::Box;
            let overhang = sprite.overhang(DVec2::ONE);
            let stats = is_box.then(|| self.stats_of(middle)).filter(|_| overhang == 0.0);
            self.composer.kinds.push(Kind {
                appearance,
                span: appearance.placement.span(self.extent),
                is_box,
                overhang,
                is_full: stats.is_some_and(|it| it.crop(middle) == middle)
                    && !appearance.wedge.is_some_and(|it| it.is_thin),
                is_opaque: stats.is_some_and(|it| it.alpha != AlphaMode::Blend),
            });
        }
    }

    pub(super) fn grid(&self) -> Grid {
        // A shake may show a little past the edge.
        let (map, view) = (tile_map(self.cx.world), self.lens.view.grown(-0.5));
        let size = map.size().to_array().map(|count| count as i64);
        let reach = [0, 1].map(|axis| {
            let least = if map.min[axis] < view.min[axis] { -BEYOND } else { 0 };
            [least, size[axis] - 1 + if view.max[axis] < map.max[axis] { BEYOND } else { 0 }]
        });
        Grid { origin: map.min, size, reach }
    }

    /// The value of a cell, which is 0 if it is empty.
    pub(super) fn value_at(&self, grid: Grid, cell: [i64; 2]) -> usize {
        let value = grid.source(cell).map_or(0, |[x, y]| self.cx.world.terrain_cell(x, y).into());
        if self.composer.kinds[value].is_box || grid.holds(cell) { value } else { 0 }
    }

    /// The box in a cell that has this `value`.
    pub(super) fn solid_at(&self, grid: Grid, [column, row]: [i64; 2], value: usize) -> Solid {
        let span = self.composer.kinds[value].span;
        let hidden = NEIGHBOURS.map(|[x, y]| {
            let other_value = self.value_at(grid, [column + x, row + y]);
            let other = &self.composer.kinds[other_value];
            let is_alike = other_value == value;
            // A ramp covers what is under it, and what is at its high end.
            let covers = other
                .appearance
                .wedge
                .is_none_or(|it| y > 0 || x == if it.rises_left { 1 } else { -1 });
            let is_as_deep = other.span[0] <= span[0] && span[1] <= other.span[1];
            covers
                && is_as_deep
                && (other.is_full && (other.is_opaque || is_alike) || is_alike && y == 0)
        });
        Solid { span, hidden }
    }

    /// Adds the cells that are near the view. Where an editor's art shows them, it adds only those
    /// that play has changed.
    pub(super) fn terrain(&mut self) {
        let (cx, grid) = (self.cx, self.grid());
        let back = self.composer.kinds.iter().map(|kind| kind.span[0]).fold(0.0, f64::min);
        let near = self
            .lens
            .near(back)
            .grown(self.composer.kinds.iter().map(|kind| kind.overhang).fold(0.0, f64::max));
        let [columns, rows] = steps_across(near, grid.origin, DVec2::ONE);
        let within = |lines: std::ops::Range<i64>, [least, most]: [i64; 2]| {
            lines.start.max(least)..=lines.end.saturating_sub(1).min(most)
        };
        for row in within(rows, grid.reach[1]).rev() {
            for column in within(columns.clone(), grid.reach[0]) {
                let value = self.value_at(grid, [column, row]);
                let is_as_built =
                    |[x, y]: [usize; 2]| usize::from(cx.world.built_terrain_cell(x, y)) == value;
                if value > 0
                    && !(cx.look.art.replaces_terrain
                        && grid.source([column, row]).is_some_and(is_as_built))
                {
                    self.cell(grid, [column, row], value);
                }
            }
        }
    }

    fn cell(&mut self, grid: Grid, cell: [i64; 2], value: usize) {
        let (cx, area, Kind { appearance, span, overhang, .. }) =
            (self.cx, grid.area(cell), self.composer.kinds[value]);
        let sprite = &cx.sprites[appearance.sprite];
        let is_near = area.grown(overhang).overlaps(self.lens.near(span[0]));
        if appearance.sprite == SpriteSet::INVISIBLE || !is_near {
            return;
        }
        // Automatic edges count rows from the top.
        let place = [cell[0], grid.size[1] - 1 - cell[1]];
        let sprite_beside = |x: i64, y: i64| {
            let other = [cell[0] + x, cell[1] - y];
            let is_in_level =
                || grid.area(other).grown(-0.25).overlaps(cx.world.visible_bounds().into());
            let kind = &self.composer.kinds[self.value_at(grid, other)];
            (grid.source(other).is_some() || is_in_level()).then_some(kind.appearance.sprite)
        };
        let around = sprite
            .auto_tile
            .as_ref()
            .map(|_| [-1, 0, 1].map(|x| [-1, 0, 1].map(|y| sprite_beside(x, y))));
        let sprite_at =
            |x: i64, y: i64| around?[(x - place[0] + 1) as usize][(y - place[1] + 1) as usize];
        let drawable = Drawable::idle(cx, appearance, area);
        self.wear(drawable, span, self.solid_at(grid, cell, value).hidden, |canvas| {
            let (graphic, area) = (drawable.graphic.tinted(appearance.tint), canvas.project(area));
            match appearance.ramp {
                Some(ramp) => ramp.draw(canvas, sprite, graphic, area),
                None => sprite.draw_cell(canvas, graphic, area, place, sprite_at),
            }
        });
    }
}
