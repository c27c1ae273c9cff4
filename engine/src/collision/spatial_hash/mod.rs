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

use bucket::{Bucket, OVERFLOW, matches};

use crate::{Aabb, Fixed, Vector};

/// A cell is `1 << CELL` grains a side, where a grain is the precision of a position in a bucket.
const CELL: u32 = 5;
/// What a row adds to a cell's hash; a column adds one. It was found by a search for the number that
/// keeps the cells of one bucket furthest apart, however many buckets there are.
const PER_ROW: usize = 0xFFEB_A4C6;
/// What each of two by two cells adds to the hash of the first. The lowest two bits count from 0 to 3,
/// so the four never share a bucket.
const SQUARE: [usize; 4] = [0, 1, PER_ROW, PER_ROW + 1];
const NO_SLOT: u32 = u32::MAX;
/// See [`Proxy::place`].
const FOLLOWS: u32 = 1 << 31;

#[derive(Debug)]
pub(crate) struct SpatialHash {
    /// A grain is `1 << grain` steps.
    grain: u32,
    /// The greatest width and height that any box here has had.
    largest: Vector,
    count: usize,
    /// There is a power of two of them. They lie apart from `slots`, so that they stay in the cache.
    buckets: Vec<Bucket>,
    /// By bucket and lane: the slot of the box. The last lane has the head of the overflow list.
    slots: Vec<[u32; 8]>,
}

clone_in_place!(SpatialHash { grain, largest, count, buckets, slots });

/// Where a box is stored. The caller keeps one for each slot, and may share them among hashes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Proxy {
    /// Eight times the bucket, plus the lane. For a box that follows another in an overflow list, it is
    /// [`FOLLOWS`] plus eight times the slot of that other, plus the lane.
    place: u32,
    /// The slot after it in an overflow list.
    next: u32,
}

/// Which of a power of two of `buckets` holds a cell.
#[inline]
pub(super) fn bucket_of(column: i64, row: i64, buckets: usize) -> usize {
    (row as usize).wrapping_mul(PER_ROW).wrapping_add(column as usize) & (buckets - 1)
}

impl SpatialHash {
    /// The `grain` for cells that are at least `side` across. The least are two thirds of a unit.
    pub(crate) fn grain_for(side: Fixed) -> u32 {
        (side.0 as u64).next_power_of_two().ilog2().clamp(14, 32) - CELL
    }

    pub(crate) fn new(grain: u32) -> Self {
        let (buckets, slots) = (Vec::new(), Vec::new());
        let mut hash = Self { grain, largest: Vector::ZERO, count: 0, buckets, slots };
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
        // While the buckets fit in the processor's cache, memory is cheap and overflow is not.
        let boxes_in_three = if self.buckets.len() < 1 << 15 { 5 } else { 10 };
        3 * self.count >= boxes_in_three * self.buckets.len()
    }

    /// Doubles the buckets and forgets every box, which the caller must then insert again.
    pub(crate) fn clear_and_grow(&mut self) {
        let buckets = (2 * self.buckets.len()).max(SQUARE.len());
        self.count = 0;
        self.buckets.clear();
        self.buckets.resize(buckets, Bucket::default());
        self.slots.clear();
        self.slots.resize(buckets, [NO_SLOT; 8]);
    }

    pub(crate) fn insert(&mut self, proxies: &mut [Proxy], slot: usize, bounds: &Aabb) {
        let size = bounds.size();
        self.largest = Vector::new(self.largest.x.max(size.x), self.largest.y.max(size.y));
        self.link(proxies, slot, self.in_grains(bounds.position()));
    }

    #[inline(always)]
    fn link(&mut self, proxies: &mut [Proxy], slot: usize, corner: [i64; 2]) {
        let bucket = bucket_of(corner[0] >> CELL, corner[1] >> CELL, self.buckets.len());
        let (lane, mut next) = (self.buckets[bucket].take_lane(), NO_SLOT);
        if lane != OVERFLOW {
            self.buckets[bucket].set(lane, corner);
        } else if self.slots[bucket][lane] != NO_SLOT {
            next = self.slots[bucket][lane];
            proxies[next as usize].place = FOLLOWS + (8 * slot + lane) as u32;
        }
        self.slots[bucket][lane] = slot as u32;
        proxies[slot] = Proxy { place: (8 * bucket + lane) as u32, next };
        self.count += 1;
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, proxies: &mut [Proxy], slot: usize) {
        let Proxy { place, next } = proxies[slot];
        let (bucket, lane) = (place as usize / 8, place as usize % 8);
        if place >= FOLLOWS {
            proxies[(place - FOLLOWS) as usize / 8].next = next;
        } else if lane == OVERFLOW {
            self.slots[bucket][lane] = next;
        }
        if next != NO_SLOT {
            proxies[next as usize].place = place;
        } else if place < FOLLOWS {
            self.buckets[bucket].free_lane(lane);
        }
        self.count -= 1;
    }

    /// Follows a box whose bottom-left corner has moved.
    #[inline]
    pub(crate) fn relocate(
        &mut self,
        proxies: &mut [Proxy],
        slot: usize,
        from: Vector,
        to: Vector,
    ) {
        let (place, corner) = (proxies[slot].place as usize, self.in_grains(to));
        if ((from.x.0 ^ to.x.0) | (from.y.0 ^ to.y.0)) >> CELL >> self.grain != 0 {
            self.change_cell(proxies, slot, corner);
        } else if place % 8 != OVERFLOW {
            self.buckets[place / 8].set(place % 8, corner);
        }
    }

    #[inline(never)]
    fn change_cell(&mut self, proxies: &mut [Proxy], slot: usize, corner: [i64; 2]) {
        self.remove(proxies, slot);
        self.link(proxies, slot, corner);
    }

    /// Visits the slots that may overlap `area`. Returns false instead if that takes more than two by two
    /// cells.
    #[inline(always)]
    pub(crate) fn query_small(
        &self,
        proxies: &[Proxy],
        area: &Aabb,
        visit: &mut impl FnMut(usize),
    ) -> bool {
        let Some((first, lanes)) = self.match_square(area) else { return false };
        self.visit_lanes(proxies, first, lanes, visit);
        true
    }

    /// Adds to `found` the other slots that the box in `slot`, at `bounds`, may touch on a move. Returns
    /// false instead if that takes more than two by two cells.
    ///
    /// This is a quarter of a solid crowd's time. Most often a box would find only itself, so it is
    /// masked out with no branch.
    #[inline(always)]
    pub(crate) fn find_neighbours(
        &self,
        proxies: &[Proxy],
        slot: usize,
        bounds: &Aabb,
        movement: Vector,
        found: &mut Vec<u32>,
    ) -> bool {
        let area = bounds.swept(movement).grown(Fixed::STEP);
        let Some((first, lanes)) = self.match_square(&area) else { return false };
        let place = proxies[slot].place as usize;
        let cell = (place / 8).wrapping_sub(first) % SQUARE.len();
        let own = (1 << (place % 8) & !(1 << OVERFLOW)) << (8 * cell);
        self.visit_lanes(proxies, first, lanes & !own, &mut |other| {
            if other != slot {
                found.push(other as u32)
            }
        });
        true
    }

    /// Tests two by two cells, with no branch that depends on where any box is. Gives the bucket of the
    /// first, and the lanes that [`matches`] found.
    #[inline(always)]
    fn match_square(&self, area: &Aabb) -> Option<(usize, u32)> {
        let (low, high) = self.corners_in(area);
        let span = [high[0] - low[0], high[1] - low[1]];
        let fits = |axis: usize| span[axis] >= 0 && (high[axis] >> CELL) - (low[axis] >> CELL) <= 1;
        // There are always buckets, but the test spares four bounds checks.
        if self.buckets.is_empty() || ((span[0] | span[1]) >> CELL != 0 && !(fits(0) && fits(1))) {
            return None;
        }
        let first = bucket_of(low[0] >> CELL, low[1] >> CELL, self.buckets.len());
        let at = |cell| &self.buckets[self.bucket_in_square(first, cell)];
        Some((first, matches([at(0), at(1), at(2), at(3)], low, span)))
    }

    /// Visits the slots that may overlap an `area` of any size. Returns false instead if it would have
    /// to look in more than `most_buckets`.
    pub(crate) fn query_large(
        &self,
        proxies: &[Proxy],
        area: &Aabb,
        most_buckets: usize,
        visit: &mut impl FnMut(usize),
    ) -> bool {
        let (low, high) = self.corners_in(area);
        let span = [0, 1].map(|axis| (high[axis] - low[axis]).clamp(0, u8::MAX.into()));
        let buckets = self.buckets.len();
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
                let lanes = matches([&self.buckets[bucket]; 4], low, span) & 0xFF;
                self.visit_lanes(proxies, bucket, lanes, visit);
            }
        }
        true
    }

    /// Visits the slots in `lanes`, which has a byte for each cell of the square at bucket `first`.
    #[inline(always)]
    fn visit_lanes(
        &self,
        proxies: &[Proxy],
        first: usize,
        mut lanes: u32,
        visit: &mut impl FnMut(usize),
    ) {
        while lanes != 0 {
            let bit = lanes.trailing_zeros() as usize;
            let mut slot = self.slots[self.bucket_in_square(first, bit / 8)][bit % 8] as usize;
            visit(slot);
            while bit % 8 == OVERFLOW && proxies[slot].next != NO_SLOT {
                slot = proxies[slot].next as usize;
                visit(slot);
            }
            lanes &= lanes - 1;
        }
    }

    /// The least and the greatest corner, in grains, of a box that overlaps `area`.
    #[inline]
    fn corners_in(&self, area: &Aabb) -> ([i64; 2], [i64; 2]) {
        let top_right = Vector::new(area.right, area.top);
        (self.in_grains(area.position() - self.largest), self.in_grains(top_right))
    }

    #[inline]
    fn in_grains(&self, point: Vector) -> [i64; 2] {
        [point.x.0 >> self.grain, point.y.0 >> self.grain]
    }

    #[inline(always)]
    fn bucket_in_square(&self, first: usize, cell: usize) -> usize {
        first.wrapping_add(SQUARE[cell]) & (self.buckets.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queries_find_each_overlapping_box_once() {
        let mut random = fastrand::Rng::with_seed(1);
        // In the smallest room nearly every box overflows, and in the largest hardly any.
        for (count, room) in [(5, 40), (200, 3), (200, 30), (900, 200)] {
            let mut point = |within: i64| {
                let mut along = || Fixed(random.i64(0..within * Fixed::STEPS_PER_UNIT));
                Vector::new(along(), along())
            };
            let mut boxes: Vec<_> = (0..count).map(|_| Aabb::at(point(room), (1, 1))).collect();
            let mut hash = SpatialHash::new(SpatialHash::grain_for(2.into()));
            let mut proxies = vec![Proxy::default(); count];
            (0..count.ilog2() - 2).for_each(|_| hash.clear_and_grow());
            (0..count).for_each(|slot| hash.insert(&mut proxies, slot, &boxes[slot]));
            for round in 0..2000 {
                let (slot, to) = (round * 7 % count, point(room));
                hash.relocate(&mut proxies, slot, boxes[slot].position(), to);
                boxes[slot] = Aabb::at(to, (1, 1));
                let area = Aabb::at(point(room), point(1 << (round % 8)));
                let mut visits = vec![0; count];
                let visit = &mut |slot: usize| visits[slot] += 1;
                assert!(
                    hash.query_small(&proxies, &area, visit)
                        || hash.query_large(&proxies, &area, usize::MAX, visit)
                );
                for (bounds, visits) in boxes.iter().zip(visits) {
                    assert!(visits == 1 || (visits == 0 && !bounds.overlaps(&area)), "{area:?}");
                }
            }
        }
    }
}
