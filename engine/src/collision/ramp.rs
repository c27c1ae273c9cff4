//! The boxes that a ramp is made of.

use std::ops::Range;

use crate::{Aabb, Fixed, Side};

/// No step of a ramp is wider or higher than this, in [`Fixed`] steps: a sixteenth of a unit.
const GRAIN: i64 = Fixed::STEPS_PER_UNIT / 16;

/// A right triangle that fills half of a box, as a row of columns that each reach down to its base.
///
/// The last column is as high as the box. Edges are measured from the low end, so that a ramp which
/// rises the other way is an exact mirror image.
#[derive(Clone, Copy)]
pub(crate) struct Ramp {
    bounds: Aabb,
    /// The side that is high.
    uphill: Side,
    columns: i64,
}

impl Ramp {
    pub(crate) fn new(bounds: Aabb, uphill: Side) -> Self {
        let (width, height) = (bounds.size().x.0.max(1), bounds.size().y.0);
        Self { bounds, uphill, columns: ((width.max(height) + GRAIN - 1) / GRAIN).min(width) }
    }

    /// The columns that overlap `area`, from the low end.
    #[inline]
    pub(crate) fn columns_in(self, area: Aabb) -> impl Iterator<Item = Aabb> {
        let numbers = self.near(&area);
        let mut far = self.edge(numbers.start);
        let columns = numbers.map(move |number| {
            let near = std::mem::replace(&mut far, self.edge(number + 1));
            let top = self.bounds.bottom + self.height(number);
            Aabb::new(near.min(far), self.bounds.bottom, near.max(far), top)
        });
        columns.filter(move |it| it.overlaps(&area))
    }

    /// The numbers of the columns that may overlap `area`, with one to spare for rounding.
    fn near(&self, area: &Aabb) -> Range<i64> {
        let (size, downhill) = (self.bounds.size(), self.uphill.opposite());
        let number = |distance: Fixed, whole: Fixed| {
            distance.0.clamp(0, whole.0) * self.columns / whole.0.max(1)
        };
        let along = |side| {
            number(self.uphill.outward(area.edge(side) - self.bounds.edge(downhill)), size.x)
        };
        let high_enough = number(area.bottom - self.bounds.bottom, size.y);
        along(downhill).max(high_enough)..(along(self.uphill) + 2).min(self.columns)
    }

    /// The lower side of a column.
    #[inline]
    fn edge(&self, number: i64) -> Fixed {
        let run = Fixed(self.bounds.size().x.0 * number / self.columns);
        self.bounds.edge(self.uphill.opposite()) + self.uphill.outward(run)
    }

    #[inline]
    fn height(&self, number: i64) -> Fixed {
        Fixed((self.bounds.size().y.0 * (number + 1) + self.columns - 1) / self.columns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_finds_just_the_columns_that_overlap_it() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut length = |most| Fixed(random.i64(1..most));
        for round in 0..2000 {
            let most = [40, 9000, 90_000][round % 3];
            let bounds = Aabb::at((-length(most), -length(most)), (length(most), length(90_000)));
            let area = Aabb::at((-length(most), -length(most)), (length(most), length(most)));
            let ramp = Ramp::new(bounds, [Side::Left, Side::Right][round % 2]);
            let column = |number| {
                let (near, far) = (ramp.edge(number), ramp.edge(number + 1));
                let top = bounds.bottom + ramp.height(number);
                Aabb::new(near.min(far), bounds.bottom, near.max(far), top)
            };
            let all: Vec<_> = (0..ramp.columns).map(column).collect();
            assert_eq!(ramp.columns_in(bounds).collect::<Vec<_>>(), all);
            assert_eq!(Aabb::around(all.iter().copied()), Some(bounds));
            assert!(all.iter().all(|it| it.left < it.right && it.bottom < it.top));
            let expected = all.into_iter().filter(|it| it.overlaps(&area));
            assert!(ramp.columns_in(area).eq(expected), "{bounds:?} {area:?}");
        }
    }
}
