use glam::DVec2;

use crate::canvas::steps_across;
use crate::rect::Rect;

/// A grid on the canvas, with its rows counted from the top.
pub(crate) struct CellGrid {
    pub origin: DVec2,
    pub cell: DVec2,
    /// Columns and rows.
    pub size: [i64; 2],
    /// Whether each axis is walked from its end.
    pub backward: [bool; 2],
}

impl CellGrid {
    #[inline]
    pub(crate) fn holds(&self, column: i64, row: i64) -> bool {
        (0..self.size[0]).contains(&column) && (0..self.size[1]).contains(&row)
    }

    /// The columns and the rows that `seen` reaches, each with its two edges on the canvas. Where
    /// several share a pixel, one of them stands for all, and gets the breadth of all.
    #[inline]
    pub(crate) fn visible_lines(
        &self,
        seen: Rect,
    ) -> [impl Iterator<Item = (i64, [f64; 2])> + Clone; 2] {
        let stride = self.cell.recip().floor().max(DVec2::ONE);
        let steps = steps_across(seen, self.origin, self.cell * stride);
        [0, 1].map(|axis| {
            let (origin, cell, stride) = (self.origin[axis], self.cell[axis], stride[axis] as i64);
            let first = steps[axis].start.max(0);
            let end = steps[axis].end.min((self.size[axis] - 1).div_euclid(stride) + 1);
            let backward = self.backward[axis];
            (first..end).map(move |step| {
                let line = stride * if backward { first + end - 1 - step } else { step };
                (line, [line, line.saturating_add(stride)].map(|edge| edge as f64 * cell + origin))
            })
        })
    }
}
