use glam::DVec2;

use super::EntityRenderer;
use crate::canvas::Canvas;
use crate::context::DrawContext;
use crate::grid::CellGrid;
use crate::rect::Rect;
use crate::sprite::SpriteSet;
use crate::world::tile_map;

/// How much of the top of auto-tiled ground is its edge, in units.
const GRASS_DEPTH: f32 = 0.25;

impl EntityRenderer {
    /// Draws the world's tile map into the buckets, row by row. Where an editor's art shows it, only
    /// the cells that play has changed are drawn. `canvas` only gives the view.
    #[inline(never)]
    pub(crate) fn draw_terrain(&mut self, cx: &DrawContext, canvas: &Canvas) {
        let (_, columns, rows) = cx.world.tile_grid();
        let grid = CellGrid {
            origin: canvas.project(tile_map(cx.world)).min,
            cell: canvas.unit,
            size: [columns, rows].map(|count| count as i64),
            backward: [false; 2],
        };
        let upwards = move |row: i64| rows - 1 - row as usize;
        let level = canvas.project(cx.world.visible_bounds().into());
        let sprite_at = |column: i64, row: i64| {
            if grid.holds(column, row) {
                let cell = cx.world.terrain_cell(column as usize, upwards(row));
                return Some(self.terrain[usize::from(cell)].sprite);
            }
            // Where the level goes on past the map, the ground ends.
            let cell = Rect::at(DVec2::new(column as f64, row as f64), DVec2::ONE).grown(-0.25);
            cell.scaled(grid.cell)
                .moved(grid.origin)
                .overlaps(level)
                .then_some(SpriteSet::INVISIBLE)
        };
        let near = canvas.visible.grown(self.overhang * canvas.unit.max_element());
        let [columns, rows] = grid.visible_lines(near);
        self.columns.clear();
        self.columns.extend(columns);
        self.tile_runs.place_columns(canvas, &self.columns);
        let (Some(&(first, _)), Some(&(last, _))) = (self.columns.first(), self.columns.last())
        else {
            return;
        };
        for (row, [top, bottom]) in rows {
            let in_view = first as usize..last as usize + 1;
            let (cells, mut end) = (
                cx.world.terrain_row(
                    upwards(row),
                    in_view,
                    cx.look.art.replaces_terrain,
                    &mut self.row,
                ),
                0,
            );
            let cell = |&(column, _): &(i64, _)| cells[(column - first) as usize];
            for run in self.columns.chunk_by(|one, next| cell(one) == cell(next)) {
                end += run.len();
                let appearance = self.terrain[usize::from(cell(&run[0]))];
                if appearance.sprite == SpriteSet::INVISIBLE {
                    continue;
                }
                let canvas = &mut self.buckets.all[appearance.bucket].canvas(canvas);
                let sprite = &cx.sprites[appearance.sprite];
                let graphic =
                    sprite.idle.at(cx.moment.milliseconds_since(0)).tinted(appearance.tint);
                if cx.shortcuts && sprite.plain && appearance.ramp.is_none() {
                    self.tile_runs.draw(canvas, graphic, end - run.len()..end, [top, bottom]);
                    continue;
                }
                for &(column, [left, right]) in run {
                    let area = Rect { min: DVec2::new(left, top), max: DVec2::new(right, bottom) };
                    let mut appearance = appearance;
                    let Some(ramp) = &mut appearance.ramp else {
                        sprite.draw_cell(canvas, graphic, area, [column, row], sprite_at);
                        continue;
                    };
                    if sprite.auto_tile.is_some()
                        && sprite_at(column, row + 1) == Some(appearance.sprite)
                    {
                        ramp.least_depth = GRASS_DEPTH;
                    }
                    self.ramps.push((appearance, area));
                }
            }
        }
        for (appearance, area) in self.ramps.drain(..) {
            let canvas = &mut self.buckets.all[appearance.bucket].canvas(canvas);
            let graphic = cx.sprites[appearance.sprite].idle.at(cx.moment.milliseconds_since(0));
            appearance.draw(cx, canvas, graphic, area, false);
        }
    }
}
