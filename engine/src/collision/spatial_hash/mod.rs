//! A spatial hash of moving boxes that are all of about one size.
//!
//! Each box is stored once, in the grid cell that holds its bottom-left corner, so a query looks as far
//! left and down as the largest box reaches. Cells are a few times the size of a box, and most queries
//! look at two by two of them. Cells are hashed into buckets, so memory follows the number of boxes and
//! not the size of the level. A bucket holds seven boxes, and links any more into an overflow list.
//!
//! A query never misses a box and never gives one twice, but may give some that do not overlap. The
//! order depends on the table's history, so no rule may depend on it.

mod bucket;
mod table;

use bucket::{OVERFLOW, matches};
pub(crate) use table::Proxy;
use table::Table;

use crate::geometry::PackedAabb;
use crate::{Aabb, Fixed, Vector};

/// A cell is `1 << CELL` grains a side, where a grain is the precision of a position in a bucket.
const CELL: u32 = 5;
/// What a row adds to a cell's hash; a column adds one. It was found by a search for the number that
/// keeps the cells of one bucket furthest apart, however many buckets there are.
const PER_ROW: usize = 0xFFEB_A4C6;
/// What each of two by two cells adds to the hash of the first. The lowest two bits count from 0 to 3,
/// so the four never share a bucket.
const SQUARE: [usize; 4] = [0, 1, PER_ROW, PER_ROW + 1];
/// With a coarser grain, boxes are too large for arithmetic in 32 bits.
const COARSEST_PACKED: u32 = 20;
/// With more boxes than this in two buckets, too many overflow. With fewer, snapshots are larger.
const MOST_IN_TWO_BUCKETS: usize = 5;

#[derive(Debug)]
pub(crate) struct SpatialHash {
    /// A grain is `1 << grain` steps.
    grain: u32,
    /// The corners of the boxes are rounded down to a multiple of this, which is a power of two.
    precision: Fixed,
    /// The greatest width and height that any box here has had.
    largest: Vector,
    count: usize,
    /// It has a power of two of buckets.
    table: Table,
}

clone_in_place!(SpatialHash { grain, precision, largest, count, table });

/// Which of a power of two of `buckets` holds a cell.
#[inline]
pub(super) fn bucket_of(column: i64, row: i64, buckets: usize) -> usize {
    (row as usize).wrapping_mul(PER_ROW).wrapping_add(column as usize) & (buckets - 1)
}

/// Two corners, as far as a bucket tells them from others.
#[inline]
fn low_bits(low: [i64; 2], high: [i64; 2]) -> [i32; 4] {
    [low[0] as i32, low[1] as i32, high[0] as i32, high[1] as i32]
}

impl SpatialHash {
    /// The `grain` for cells that are at least `side` across. The least are two thirds of a unit.
    pub(crate) fn grain_for(side: Fixed) -> u32 {
        (side.0 as u64).next_power_of_two().ilog2().clamp(14, 32) - CELL
    }

    pub(crate) fn new(grain: u32, precision: Fixed) -> Self {
        let mut hash =
            Self { grain, precision, largest: Vector::ZERO, count: 0, table: Table::default() };
        hash.clear_and_grow();
        hash
    }

    pub(crate) fn grain(&self) -> u32 {
        self.grain
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether another box would make overflow too likely.
    pub(crate) fn is_full(&self) -> bool {
        2 * self.count >= MOST_IN_TWO_BUCKETS * self.table.buckets.len()
    }

    /// Doubles the buckets and forgets every box, which the caller must then insert again.
    pub(crate) fn clear_and_grow(&mut self) {
        self.count = 0;
        self.table.reset((2 * self.table.buckets.len()).max(SQUARE.len()));
    }

    pub(crate) fn insert(&mut self, slot: usize, bounds: &Aabb) -> Proxy {
        let size = bounds.size();
        self.largest = Vector::new(self.largest.x.max(size.x), self.largest.y.max(size.y));
        self.count += 1;
        self.store(slot, self.in_grains(bounds.position()))
    }

    #[inline(always)]
    fn store(&mut self, slot: usize, corner: [i64; 2]) -> Proxy {
        self.table.insert(self.bucket_at(corner), slot, corner)
    }

    pub(crate) fn remove(&mut self, proxy: Proxy) {
        self.table.remove(proxy);
        self.count -= 1;
    }

    /// Follows a box whose bottom-left corner has moved.
    #[inline(always)]
    pub(crate) fn relocate(&mut self, proxy: &mut Proxy, slot: usize, from: Vector, to: Vector) {
        let ((bucket, lane), corner) = (proxy.parts(), self.in_grains(to));
        // A box in an overflow list is stored again too, since its bucket may have room by now.
        if ((from.x.0 ^ to.x.0) | (from.y.0 ^ to.y.0)) >> CELL >> self.grain != 0
            || lane == OVERFLOW
        {
            self.store_again(proxy, slot, to);
        } else {
            self.table.buckets[bucket].set(lane, corner);
        }
    }

    #[inline(never)]
    fn store_again(&mut self, proxy: &mut Proxy, slot: usize, to: Vector) {
        self.table.remove(*proxy);
        *proxy = self.store(slot, self.in_grains(to));
    }

    /// Visits the slots that may overlap `area`. Returns false instead if that takes more than two by two
    /// cells.
    #[inline(always)]
    pub(crate) fn query_small(&self, area: &Aabb, visit: &mut impl FnMut(usize)) -> bool {
        let (low, high) = self.corners_in(area);
        let fits = |axis: usize| {
            low[axis] <= high[axis] && (high[axis] >> CELL) - (low[axis] >> CELL) <= 1
        };
        if !(fits(0) && fits(1)) {
            return false;
        }
        let first = self.bucket_at(low);
        self.visit_lanes(first, self.match_square(first, low_bits(low, high)), visit);
        true
    }

    /// Adds to `found` the other slots that the box in `slot`, at `bounds`, may touch on a move. Returns
    /// false instead if that takes more than the two by two cells around it. No corner may be rounded.
    ///
    /// This is a quarter of a solid crowd's time. The cells do not depend on the move, so the processor
    /// fetches them while it works that out. Most often a box would find only itself, so it is masked
    /// out with no branch.
    #[inline(always)]
    pub(crate) fn find_neighbours(
        &self,
        proxy: Proxy,
        slot: usize,
        bounds: &PackedAabb,
        movement: Vector,
        found: &mut Vec<u32>,
    ) -> bool {
        // There are always buckets, but the test spares four bounds checks.
        if self.grain > COARSEST_PACKED
            || !PackedAabb::is_short(movement)
            || self.table.buckets.is_empty()
        {
            return false;
        }
        let Vector { x: width, y: height } = self.largest;
        let reach = [-1 - width.0 as i32, -1 - height.0 as i32, 1, 1];
        let corners = bounds.swept(movement).scaled(reach, self.grain);
        let [x, y, ..] =
            bounds.scaled([-1 << (self.grain + CELL - 1); 4], self.grain + CELL).edges();
        let square = PackedAabb::from_edges([x, y, x + 1, y + 1]);
        if !square.contains(&corners.scaled([0; 4], CELL)) {
            return false;
        }
        let first = bucket_of(x.into(), y.into(), self.table.buckets.len());
        let lanes = self.match_square(first, corners.edges());
        let (bucket, lane) = proxy.parts();
        let cell = bucket.wrapping_sub(first) % SQUARE.len();
        let own = (1 << lane & !(1 << OVERFLOW)) << (8 * cell);
        self.visit_lanes(first, lanes & !own, &mut |other| {
            if other != slot {
                found.push(other as u32)
            }
        });
        true
    }

    /// The lanes that [`matches`] finds in two by two cells, with no branch that depends on where any box is.
    #[inline(always)]
    fn match_square(&self, first: usize, corners: [i32; 4]) -> u32 {
        let at = |cell| &self.table.buckets[self.bucket_in_square(first, cell)];
        matches([at(0), at(1), at(2), at(3)], corners)
    }

    /// Visits the slots that may overlap an `area` of any size. Returns false instead if it would have
    /// to look in more than `most_buckets`.
    pub(crate) fn query_large(
        &self,
        area: &Aabb,
        most_buckets: usize,
        visit: &mut impl FnMut(usize),
    ) -> bool {
        let (low, high) = self.corners_in(area);
        let end = [0, 1].map(|axis| high[axis].clamp(low[axis], low[axis] + i64::from(u8::MAX)));
        let buckets = self.table.buckets.len();
        let [mut columns, mut rows] = [0, 1].map(|it| low[it] >> CELL..(high[it] >> CELL) + 1);
        let (width, height) = (columns.end - columns.start, rows.end - rows.start);
        let overlaps_first_row = |row| {
            let start = bucket_of(0, row, buckets);
            (start.min(buckets - start) as i64) < width
        };
        if width * height > most_buckets.min(buckets) as i64 || (1..height).any(overlaps_first_row)
        {
            if buckets > most_buckets {
                return false;
            }
            // No bucket may come twice, so one row that covers the table stands in for the cells.
            (columns, rows) = (0..buckets as i64, 0..1);
        }
        for row in rows {
            for bucket in columns.clone().map(|column| bucket_of(column, row, buckets)) {
                let lanes = matches([&self.table.buckets[bucket]; 4], low_bits(low, end)) & 0xFF;
                self.visit_lanes(bucket, lanes, visit);
            }
        }
        true
    }

    /// Visits the slots in `lanes`, which has a byte for each cell of the square at bucket `first`.
    #[inline(always)]
    fn visit_lanes(&self, first: usize, mut lanes: u32, visit: &mut impl FnMut(usize)) {
        while lanes != 0 {
            let bit = lanes.trailing_zeros() as usize;
            self.table.visit(self.bucket_in_square(first, bit / 8), bit % 8, visit);
            lanes &= lanes - 1;
        }
    }

    /// The least and the greatest corner, in grains, of a box that overlaps `area`.
    #[inline]
    fn corners_in(&self, area: &Aabb) -> ([i64; 2], [i64; 2]) {
        let top_right = Vector::new(area.right, area.top);
        let Vector { x, y } = area.position() - self.largest;
        let rounded = |it: Fixed| Fixed(it.0 & -self.precision.0);
        (self.in_grains(Vector::new(rounded(x), rounded(y))), self.in_grains(top_right))
    }

    #[inline]
    fn in_grains(&self, point: Vector) -> [i64; 2] {
        [point.x.0 >> self.grain, point.y.0 >> self.grain]
    }

    #[inline(always)]
    fn bucket_at(&self, [x, y]: [i64; 2]) -> usize {
        bucket_of(x >> CELL, y >> CELL, self.table.buckets.len())
    }

    #[inline(always)]
    fn bucket_in_square(&self, first: usize, cell: usize) -> usize {
        first.wrapping_add(SQUARE[cell]) & (self.table.buckets.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queries_find_each_overlapping_box_once() {
        let mut random = fastrand::Rng::with_seed(1);
        // In the smallest room nearly every box overflows, and in the largest hardly any.
        for (count, room) in [(5_usize, 40), (200, 3), (200, 30), (900, 200)] {
            let mut point = |within: i64| {
                let mut along = || Fixed(random.i64(0..within * Fixed::STEPS_PER_UNIT));
                Vector::new(along(), along())
            };
            let mut boxes: Vec<_> = (0..count).map(|_| Aabb::at(point(room), (1, 1))).collect();
            let mut hash = SpatialHash::new(SpatialHash::grain_for(2.into()), Fixed::STEP);
            (0..count.ilog2() - 2).for_each(|_| hash.clear_and_grow());
            // Slots of more than 16 bits are stored in two parts.
            let spacing = if count > 500 { 1000 } else { 1 };
            let mut proxies: Vec<_> =
                (0..count).map(|at| hash.insert(at * spacing, &boxes[at])).collect();
            for round in 0..2000 {
                let (at, to) = (round * 7 % count, point(room));
                hash.relocate(&mut proxies[at], at * spacing, boxes[at].position(), to);
                boxes[at] = Aabb::at(to, (1, 1));
                let area = Aabb::at(point(room), point(1 << (round % 8)));
                let mut visits = vec![0; count];
                let visit = &mut |slot: usize| visits[slot / spacing] += 1;
                assert!(
                    hash.query_small(&area, visit) || hash.query_large(&area, usize::MAX, visit)
                );
                for (bounds, visits) in boxes.iter().zip(visits) {
                    assert!(visits == 1 || (visits == 0 && !bounds.overlaps(&area)), "{area:?}");
                }
            }
        }
    }
}
