//! Skips placing each cell of the tile map by itself.
//!
//! It assumes that each cell of a run shows one graphic, stretched over the cell. Rounding to pixels
//! treats x and y separately, so each column is placed once for all its cells, and so is each row.

use std::ops::Range;

use glam::DVec2;

use crate::canvas::Canvas;
use crate::graphic::Graphic;
use crate::rect::Rect;

/// The columns in view.
#[derive(Default)]
pub(crate) struct TileRuns {
    /// The x and the width of each on the screen.
    columns: Vec<(f32, f32)>,
    /// Those that are on screen.
    visible: Range<usize>,
}

impl TileRuns {
    /// Takes the left and right edges of the columns on the canvas, from left to right.
    pub(crate) fn place_columns(&mut self, canvas: &Canvas, columns: &[(i64, [f64; 2])]) {
        self.columns.clear();
        self.columns.extend(columns.iter().map(|&(_, edges)| {
            let [min, max] = edges.map(DVec2::splat);
            let (position, size) = canvas.on_screen(Rect { min, max });
            (position.x, size.x)
        }));
        self.visible = columns.partition_point(|(_, [_, right])| *right <= canvas.visible.min.x)
            ..columns.partition_point(|(_, [left, _])| *left < canvas.visible.max.x);
    }

    /// Has the effect of [`Canvas::put`] on each cell of a `run` of columns, in the row of these `edges`.
    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        graphic: Graphic,
        run: Range<usize>,
        edges: [f64; 2],
    ) {
        let [min, max] = edges.map(DVec2::splat);
        let run = run.start.max(self.visible.start)..run.end.min(self.visible.end);
        if !run.is_empty() && min.y < canvas.visible.max.y && canvas.visible.min.y < max.y {
            let (position, size) = canvas.on_screen(Rect { min, max });
            let quad = |&(x, width)| graphic.quad(position.with_x(x), size.with_x(width));
            canvas.quads.extend(self.columns[run].iter().map(quad));
        }
    }
}
