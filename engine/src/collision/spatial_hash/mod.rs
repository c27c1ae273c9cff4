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

use bucket::{Bucket, OVERFLOW, WIDEST, Window};

use crate::{Aabb, Fixed, Vector};

/// A cell is `1 << CELL` grains a side, where a grain is the precision of a position in a bucket.
const CELL: u32 = 4;
/// With fewer buckets than this, two of two by two cells could share one.
const FEWEST_BUCKETS: usize = 8;
const NO_SLOT: u32 = u32::MAX;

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
    /// The bucket times eight, plus the lane.
    place: u32,
    /// Its neighbours in an overflow list.
    previous: u32,
    next: u32,
}

/// What was found in two by two cells.
struct Square {
    /// The buckets of the cells, in order of row and then of column.
    buckets: [usize; 4],
    /// As [`Window::matches`] gives it.
    matches: u64,
}

/// Which of a power of two of `buckets` holds a cell. Neighbours in a row get neighbouring buckets.
///
/// Rows are spread by Fibonacci hashing, which keeps the starts of any `n` rows in a run more than
/// `buckets / 3n` apart.
#[inline]
pub(super) fn bucket_of(column: i64, row: i64, buckets: usize) -> usize {
    let fraction = u64::from((row as u32).wrapping_mul(0x9E37_79B9));
    (((fraction * buckets as u64) >> 32) as usize).wrapping_add(column as usize) & (buckets - 1)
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
        let buckets = (2 * self.buckets.len()).max(FEWEST_BUCKETS);
        self.count = 0;
        self.buckets.clear();
        self.buckets.resize(buckets, Bucket::EMPTY);
        self.slots.clear();
        self.slots.resize(buckets, [NO_SLOT; 8]);
    }

    pub(crate) fn insert(&mut self, proxies: &mut [Proxy], slot: usize, bounds: &Aabb) {
        let size = bounds.size();
        self.largest = Vector::new(self.largest.x.max(size.x), self.largest.y.max(size.y));
        self.link(proxies, slot, self.in_grains(bounds.position()));
    }

    #[inline]
    fn link(&mut self, proxies: &mut [Proxy], slot: usize, corner: [i64; 2]) {
        let bucket = self.bucket_at(corner);
        let lane = self.buckets[bucket].free_lane();
        self.buckets[bucket].set(lane, corner);
        let mut next = NO_SLOT;
        if lane == OVERFLOW {
            // Reading `slots` is likely to miss the cache, so only this branch does.
            std::hint::cold_path();
            next = self.slots[bucket][lane];
        }
        self.slots[bucket][lane] = slot as u32;
        proxies[slot] = Proxy { place: (8 * bucket + lane) as u32, previous: NO_SLOT, next };
        if next != NO_SLOT {
            proxies[next as usize].previous = slot as u32;
        }
        self.count += 1;
    }

    #[inline]
    pub(crate) fn remove(&mut self, proxies: &mut [Proxy], slot: usize) {
        let Proxy { place, previous, next } = proxies[slot];
        let (bucket, lane) = (place as usize / 8, place as usize % 8);
        if next != NO_SLOT {
            proxies[next as usize].previous = previous;
        }
        if previous != NO_SLOT {
            proxies[previous as usize].next = next;
        } else {
            self.slots[bucket][lane] = next;
            if next == NO_SLOT {
                self.buckets[bucket].free(lane);
            }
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
        if ((from.x.0 ^ to.x.0) | (from.y.0 ^ to.y.0)) >> CELL >> self.grain == 0 {
            self.buckets[place / 8].set(place % 8, corner);
        } else {
            self.change_cell(proxies, slot, corner);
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
        let Some(Square { buckets, matches }) = self.match_square(area) else { return false };
        ones(matches).for_each(|bit| self.visit_lane(proxies, buckets[bit % 4], bit / 8, visit));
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
        let Some(Square { buckets, matches }) = self.match_square(&area) else { return false };
        let (bucket, lane) = (proxies[slot].place as usize / 8, proxies[slot].place as usize % 8);
        let cell = (1..4).map(|cell| cell * usize::from(buckets[cell] == bucket)).sum::<usize>();
        let mut add = |other| {
            if other != slot {
                found.push(other as u32)
            }
        };
        for bit in ones(matches ^ u64::from(lane != OVERFLOW) << (8 * lane + 4 + cell)) {
            self.visit_lane(proxies, buckets[bit % 4], bit / 8, &mut add);
        }
        true
    }

    /// Tests two by two cells, with no branch that depends on where any box is.
    #[inline(always)]
    fn match_square(&self, area: &Aabb) -> Option<Square> {
        let (low, high) = self.corners_in(area);
        let span = [high[0] - low[0], high[1] - low[1]];
        let (column, row) = (low[0] >> CELL, low[1] >> CELL);
        let fits = |axis: usize| span[axis] >= 0 && (high[axis] >> CELL) - (low[axis] >> CELL) <= 1;
        if self.buckets.is_empty() || ((span[0] | span[1]) >> CELL != 0 && !(fits(0) && fits(1))) {
            return None;
        }
        let at = |x, y| bucket_of(column + x, row + y, self.buckets.len());
        let buckets = [at(0, 0), at(1, 0), at(0, 1), at(1, 1)];
        let bucket = |cell: usize| &self.buckets[buckets[cell]];
        let matches = Window::new(low, span).matches([bucket(0), bucket(1), bucket(2), bucket(3)]);
        Some(Square { buckets, matches })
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
        let window = Window::new(low, [0, 1].map(|axis| (high[axis] - low[axis]).clamp(0, WIDEST)));
        let buckets = self.buckets.len();
        let span = |axis: usize| low[axis] >> CELL..(high[axis] >> CELL) + 1;
        let length = |axis: usize| (span(axis).end - span(axis).start).max(0) as u64;
        // Unless the cells are sure to have different buckets, one row that covers the table is used.
        let are_distinct = 3 * length(1) * (length(0) + 1) <= buckets as u64;
        let (columns, rows, cost) = match are_distinct {
            true => (span(0), span(1), length(0) * length(1)),
            false => (0..buckets as i64, 0..1, buckets as u64),
        };
        if cost > most_buckets as u64 {
            return false;
        }
        for row in rows {
            for bucket in columns.clone().map(|column| bucket_of(column, row, buckets)) {
                for bit in ones(window.matches([&self.buckets[bucket]])) {
                    self.visit_lane(proxies, bucket, bit / 8, visit);
                }
            }
        }
        true
    }

    #[inline(always)]
    fn visit_lane(
        &self,
        proxies: &[Proxy],
        bucket: usize,
        lane: usize,
        visit: &mut impl FnMut(usize),
    ) {
        let mut slot = self.slots[bucket][lane] as usize;
        visit(slot);
        while lane == OVERFLOW && proxies[slot].next != NO_SLOT {
            slot = proxies[slot].next as usize;
            visit(slot);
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

    #[inline]
    fn bucket_at(&self, [x, y]: [i64; 2]) -> usize {
        bucket_of(x >> CELL, y >> CELL, self.buckets.len())
    }
}

/// The positions of the ones in `bits`, from the lowest.
#[inline]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_that_are_searched_together_have_different_buckets() {
        let mut random = fastrand::Rng::with_seed(1);
        for buckets in (3..=16).map(|bits| 1_usize << bits) {
            let largest =
                [2, 3, 10, 50, 1000].map(|rows| ((buckets / (3 * rows)).max(1) - 1, rows));
            for (columns, rows) in largest.into_iter().chain([(2, 2); 20]) {
                let (left, bottom) = (random.i64(-99_999..99_999), random.i64(-99_999..99_999));
                let mut is_taken = vec![false; buckets];
                for at in 0..columns * rows {
                    let (column, row) = ((at % columns) as i64, (at / columns) as i64);
                    let bucket = bucket_of(left + column, bottom + row, buckets);
                    assert!(!std::mem::replace(&mut is_taken[bucket], true), "{buckets} buckets");
                }
            }
        }
    }
}
