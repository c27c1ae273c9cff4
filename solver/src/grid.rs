//! A grid of square cells over a level.

use gamma_engine::{Aabb, Fixed, Side, Vector};

/// Numbers the cells of an area, row by row from the bottom.
///
/// A cell holds its left and bottom edges but not the other two. The outermost cells also stand for
/// everything beyond them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    origin: Vector,
    pub(crate) side: Fixed,
    columns: usize,
    rows: usize,
}

impl Grid {
    /// Covers `area`, doubling `side` until at most `most` cells do so.
    pub(crate) fn over(area: Aabb, mut side: Fixed, most: usize) -> Self {
        loop {
            let below = |edge: Fixed| edge.steps().div_euclid(side.steps());
            let count = |from, to| (below(to) - below(from) + 1) as usize;
            let (columns, rows) = (count(area.left, area.right), count(area.bottom, area.top));
            if columns.saturating_mul(rows) <= most.max(16) {
                let snap = |edge| Fixed::from_steps(below(edge) * side.steps());
                let origin = Vector::new(snap(area.left), snap(area.bottom));
                return Self { origin, side, columns, rows };
            }
            side = side * 2;
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.columns * self.rows
    }

    pub(crate) fn cell_at(&self, point: Vector) -> usize {
        self.row_at(point.y) * self.columns + self.column_at(point.x)
    }

    /// The cell's square; for an outermost one, without what lies beyond.
    pub(crate) fn square(&self, cell: usize) -> Aabb {
        let times = |count: usize| Fixed::from_steps(self.side.steps() * count as i64);
        let corner = Vector::new(times(cell % self.columns), times(cell / self.columns));
        Aabb::at(self.origin + corner, (self.side, self.side))
    }

    pub(crate) fn beside(&self, cell: usize, side: Side) -> Option<usize> {
        match side {
            Side::Left => (!cell.is_multiple_of(self.columns)).then(|| cell - 1),
            Side::Right => Some(cell + 1).filter(|next| !next.is_multiple_of(self.columns)),
            Side::Bottom => cell.checked_sub(self.columns),
            Side::Top => Some(cell + self.columns).filter(|&next| next < self.len()),
        }
    }

    /// The cell that is so many `rows` lower, which must be in the grid.
    pub(crate) fn below(&self, cell: usize, rows: usize) -> usize {
        cell - rows * self.columns
    }

    /// Whether it also stands for what lies beyond the grid.
    pub(crate) fn is_outermost(&self, cell: usize) -> bool {
        Side::ALL.into_iter().any(|side| self.beside(cell, side).is_none())
    }

    /// The cells that hold any point of `area`, its edges included.
    pub(crate) fn touching(&self, area: Aabb) -> impl Iterator<Item = usize> + use<> {
        self.block(area, 0)
    }

    /// The cells that hold nothing but points strictly inside `area`.
    pub(crate) fn within(&self, area: Aabb) -> impl Iterator<Item = usize> + use<> {
        self.block(area, 1)
    }

    /// The cells that `area` touches, less the outer `rim` of them on every side.
    fn block(&self, area: Aabb, rim: usize) -> impl Iterator<Item = usize> + use<> {
        let columns = self.column_at(area.left) + rim..self.column_at(area.right) + 1 - rim;
        let rows = self.row_at(area.bottom) + rim..self.row_at(area.top) + 1 - rim;
        let (rows, width) = (if columns.is_empty() { 0..0 } else { rows }, self.columns);
        rows.flat_map(move |row| columns.clone().map(move |column| row * width + column))
    }

    fn column_at(&self, x: Fixed) -> usize {
        self.count(x - self.origin.x, self.columns)
    }

    fn row_at(&self, y: Fixed) -> usize {
        self.count(y - self.origin.y, self.rows)
    }

    fn count(&self, distance: Fixed, cells: usize) -> usize {
        (distance.steps() / self.side.steps()).clamp(0, cells as i64 - 1) as usize
    }
}

/// The greatest power of two that is at most `length`, but no less than a sixty-fourth.
pub(crate) fn power_of_two_below(length: Fixed) -> Fixed {
    let least = Fixed::STEPS_PER_UNIT / 64;
    Fixed::from_steps(least << (length.steps() / least).max(1).ilog2())
}
