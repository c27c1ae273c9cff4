//! The broad phase for terrain that is given as a box for each tile.
//!
//! Each box is still an entity of its own, but they are found as quickly as tiles are.

use std::collections::BTreeMap;
use std::hint::select_unpredictable;

use fixedbitset::FixedBitSet;

use super::{Blueprint, Filter};
use crate::collision::{BitGrid, Solidity};
use crate::storage::Flags;
use crate::{Aabb, Fixed, Side, Vector};

const UNIT: i64 = Fixed::STEPS_PER_UNIT;
/// A grid is made only for so many boxes, and only if it has at most so many cells for each.
const FEWEST_BOXES: usize = 32;
const MOST_CELLS_PER_BOX: usize = 64;

/// Plain solid boxes of one unit that lie on one grid, and are alike to whatever meets them.
pub(crate) struct BoxGrid {
    pub(crate) flags: Flags,
    pub(crate) filter: Filter,
    pub(crate) bits: BitGrid,
    /// Row by row from the bottom: one more than the entity index of the box, or zero. The first and
    /// last columns are empty.
    cells: Vec<u32>,
}

impl BoxGrid {
    /// A grid of the commonest kind of box in a level, if that is worth having.
    pub(crate) fn new(level: &Blueprint) -> Option<Self> {
        let mut kinds = BTreeMap::<_, Vec<u32>>::new();
        for (placed, index) in level.placed[..level.listed].iter().zip(0..) {
            let (archetype, bounds) = (level.archetype(placed.archetype), placed.bounds());
            if bounds.size() == Vector::new(1, 1)
                && archetype.can_be_terrain()
                && archetype.flags.solidity() == Solidity::Solid
                && !archetype.flags.intersects(Flags::BELT | Flags::SLOPE | Flags::LADDER)
            {
                let offset = [bounds.left, bounds.bottom].map(|edge| edge.0.rem_euclid(UNIT));
                let Filter { layers, mask } = archetype.filter;
                kinds.entry((archetype.flags, layers, mask, offset)).or_default().push(index);
            }
        }
        let ((flags, layers, mask, _), boxes) = kinds.into_iter().max_by_key(|it| it.1.len())?;
        let bounds = |&index: &u32| level.placed[index as usize].bounds();
        let hull = Aabb::around(boxes.iter().map(bounds))?.swept((1, 0)).swept((-1, 0));
        let in_cells = |it: Vector| [it.x, it.y].map(|length| (length.0 / UNIT) as usize);
        let [columns, rows] = in_cells(hull.size());
        let count = columns.saturating_mul(rows);
        if boxes.len() < FEWEST_BOXES || count > MOST_CELLS_PER_BOX * boxes.len() {
            return None;
        }
        let mut cells = vec![0; count];
        for index in &boxes {
            let [column, row] = in_cells(bounds(index).position() - hull.position());
            cells[row * columns + column] = index + 1;
        }
        let bits = BitGrid::new(hull.position(), columns, &cells, |cell| cell != 0);
        Some(Self { flags, filter: Filter { layers, mask }, bits, cells })
    }

    /// Whether the entity at `index`, which has these `bounds`, is here. Of two in one cell, only
    /// one is.
    pub(crate) fn holds(&self, index: u32, bounds: &Aabb) -> bool {
        let (columns, rows) = self.bits.cells_in(bounds);
        self.get(columns.start, rows.start) == Some(index)
    }

    /// The entity index of the box in a cell.
    #[inline]
    fn get(&self, column: usize, row: usize) -> Option<u32> {
        let (_, columns, _) = self.bits.shape();
        self.cells.get(row * columns + column).filter(|_| column < columns)?.checked_sub(1)
    }

    /// Visits the entity index and the bounds of each box that overlaps `area`.
    #[inline]
    pub(crate) fn each_in(&self, area: &Aabb, mut visit: impl FnMut(u32, Aabb)) {
        let ((columns, rows), (_, width, _)) = (self.bits.cells_in(area), self.bits.shape());
        for row in rows {
            self.bits.each_in_row(columns.clone(), row, false, |cell| {
                visit(self.cells[row * width + cell.start] - 1, self.bits.bounds_of(cell, row));
            });
        }
    }

    /// An unbroken run of boxes that `feet` stand on, as far as it overlaps `strip`, which lies
    /// just under them, and the number of its row's first cell. `None` if one of its entities is
    /// among those that have `gone`.
    pub(crate) fn run_under(
        &self,
        feet: &Aabb,
        strip: &Aabb,
        gone: Option<&FixedBitSet>,
    ) -> Option<(Aabb, usize)> {
        let ((columns, mut rows), mut found) = (self.bits.cells_in(strip), None);
        let row = rows.next()?;
        self.bits.each_in_row(columns, row, true, |run| {
            if feet.abuts(Side::Bottom, &self.bits.bounds_of(run.clone(), row)) {
                found = Some(run);
            }
        });
        let run = found?;
        let with_ends = run.start.saturating_sub(1)..run.end + 1;
        let mut boxes = with_ends.filter_map(|column| self.get(column, row));
        (gone.is_none_or(|gone| !boxes.any(|index| gone.contains(index as usize))))
            .then(|| (self.bits.bounds_of(run, row), row * self.bits.shape().1))
    }

    /// How far a body of this `width` may reach past the end of a run, for
    /// [`widest_under`](Self::widest_under). `None` if it is too wide for that.
    pub(crate) fn most_overhang(width: Fixed) -> Option<Fixed> {
        (width < 2).then(|| (width - Fixed::STEP).min((width + 1 - Fixed::STEP) / 2))
    }

    /// The entity index of the box, in the row that begins at the cell `first`, that has most of
    /// `feet` over it; of equals, the greater. It is one of the two that meet nearest to their
    /// middle. If they are not on a run of that row it gives any number, which spares its caller a
    /// branch.
    #[inline(always)]
    pub(crate) fn widest_under(&self, feet: &Aabb, first: usize) -> u32 {
        let (origin, ..) = self.bits.shape();
        let doubled = (feet.left + feet.right - origin.x - origin.x - 1).0 as u64;
        let (column, past) = (doubled / (2 * UNIT as u64), (doubled % (2 * UNIT as u64)) as i64);
        let at = first.wrapping_add(column as usize);
        let Some(&[left, right]) = self.cells.get(at..at.wrapping_add(2)) else { return 0 };
        let nearer = select_unpredictable(past < UNIT, left, right);
        select_unpredictable((past == UNIT) | (nearer == 0), left.max(right), nearer)
            .wrapping_sub(1)
    }
}
