use std::ops::Range;

use glam::DVec2;

use crate::canvas::steps_across;
use crate::region::Region;

/// A grid on the canvas, with its rows counted from the top.
pub(crate) struct Walk {
    pub origin: DVec2,
    pub cell: DVec2,
    /// Columns and rows.
    pub size: [i64; 2],
    /// Whether each axis is walked from its end.
    pub backward: [bool; 2],
}

impl Walk {
    #[inline]
    pub(crate) fn holds(&self, column: i64, row: i64) -> bool {
        (0..self.size[0]).contains(&column) && (0..self.size[1]).contains(&row)
    }

    /// Gives the column, the row and the area of each cell in `seen`. Where several cells share a
    /// pixel, one of them stands for all, and gets the area of all.
    #[inline]
    pub(crate) fn visit(&self, seen: Region, mut visit: impl FnMut([i64; 2], Region)) {
        let stride = self.cell.recip().floor().max(DVec2::ONE);
        let [columns, rows] = steps_across(seen, self.origin, self.cell * stride);
        let along = |axis: usize, steps: Range<i64>| {
            let stride = stride[axis] as i64;
            let (first, end) =
                (steps.start.max(0), steps.end.min((self.size[axis] - 1).div_euclid(stride) + 1));
            (first..end).map(move |step| {
                stride * if self.backward[axis] { first + end - 1 - step } else { step }
            })
        };
        let columns = along(0, columns);
        for row in along(1, rows) {
            for column in columns.clone() {
                let place = DVec2::new(column as f64, row as f64);
                let area = Region::at(place, stride).scaled(self.cell).moved(self.origin);
                visit([column, row], area);
            }
        }
    }
}
