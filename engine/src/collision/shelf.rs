//! Moving boxes of about one size.
//!
//! A box is filed under the one cell that holds its bottom-left corner. Cells are a few times the
//! size of a box, so most searches look in four. They are hashed into buckets, so memory follows the
//! number of boxes and not the size of the level.

use super::bucket::{Bucket, LANES, NO_BUCKET, Spot, Window, ones};
use crate::{Aabb, Vector};

#[derive(Debug)]
pub(super) struct Shelf {
    number: u32,
    class: u8,
    is_mixed: bool,
    /// Corners are kept to the nearest `1 << grain` steps.
    grain: u32,
    /// No box here ever reached further from the corner that it was filed under.
    largest: Vector,
    count: usize,
    /// How many of `buckets` are some cells' home. The rest take what spills over, in chains: a home
    /// with a chain is full, and so is all of the chain but its first bucket.
    homes: usize,
    buckets: Vec<Bucket>,
    /// A chain of buckets that are not in use.
    spare: u32,
}

clone_in_place!(Shelf { number, class, is_mixed, grain, largest, count, homes, buckets, spare });

/// Where a slot's box is filed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Filing {
    cell: Key,
    /// From the lowest bits: its lane, its bucket and its shelf.
    address: u32,
}

/// A cell's hash.
type Key = u32;

/// What a column and a row add to a key: the fractions of the R2 sequence, which spread the cells of
/// any region evenly. Two by two cells have four different homes, given at least `FEWEST_HOMES`, and
/// no two cells within `WIDEST_SEARCH` of each other have the same key.
const PER_COLUMN: Key = 0xC13F_A9A9;
const PER_ROW: Key = 0x91E1_0DA5;
const FEWEST_HOMES: usize = 8;
const WIDEST_SEARCH: i64 = 4096;

/// A cell is `1 << CELL` grains a side.
const CELL: u32 = 5;
/// The smallest cells are about two thirds of a unit.
const LEAST_GRAIN: u32 = 9;
/// A mixed shelf is for up to so many boxes, of any size that this grain or a finer one is for.
pub(super) const FEW: usize = 4 * LANES;
pub(super) const MIXED_GRAIN: u32 = 14;
const SHELF_SHIFT: u32 = 26;

impl Filing {
    pub(super) const NONE: Self = Self { cell: 0, address: u32::MAX };

    #[inline(always)]
    pub(super) fn shelf(self) -> usize {
        (self.address >> SHELF_SHIFT) as usize
    }

    #[inline(always)]
    fn bucket_and_lane(self) -> (usize, usize) {
        let within = self.address as usize % (1 << SHELF_SHIFT);
        (within / LANES, within % LANES)
    }
}

#[inline(always)]
fn key([column, row]: [i64; 2]) -> Key {
    (column as Key).wrapping_mul(PER_COLUMN).wrapping_add((row as Key).wrapping_mul(PER_ROW))
}

/// Large enough that a box looking for its like, as it moves, looks in two cells each way.
pub(super) fn grain_for(bounds: &Aabb) -> u32 {
    let size = bounds.size();
    let cell = (size.x.max(size.y).0 as u64 * 5 / 2).next_power_of_two();
    (cell.ilog2().saturating_sub(CELL)).clamp(LEAST_GRAIN, 32 - CELL)
}

/// Where the corner of a box must be, if it is to overlap an area.
struct Search {
    window: Window,
    first_cell: [i64; 2],
    /// How many more columns and rows it reaches into.
    further: [i64; 2],
}

impl Shelf {
    /// With no `grain`, it is a mixed shelf.
    pub(super) fn new(number: usize, grain: Option<u32>, class: u8) -> Self {
        Self {
            number: number as u32,
            class,
            is_mixed: grain.is_none(),
            grain: grain.unwrap_or(MIXED_GRAIN),
            largest: Vector::ZERO,
            count: 0,
            homes: 1,
            buckets: vec![Bucket::EMPTY],
            spare: NO_BUCKET,
        }
    }

    pub(super) fn is_for(&self, grain: Option<u32>, class: u8) -> bool {
        self.class == class && grain == (!self.is_mixed).then_some(self.grain)
    }

    /// The class of its boxes; zero while there are none.
    #[inline(always)]
    pub(super) fn class(&self) -> u8 {
        if self.count > 0 { self.class } else { 0 }
    }

    pub(super) fn insert(&mut self, filings: &mut [Filing], slot: usize, bounds: &Aabb) {
        let size = bounds.size();
        self.largest = Vector::new(self.largest.x.max(size.x), self.largest.y.max(size.y));
        self.count += 1;
        // While they are few enough to stay in the cache, space is cheap and spilling is not.
        let wanted = (self.count * 2 / 5).max(self.count.min(1 << 14));
        if !self.is_mixed && self.count > LANES && wanted > self.homes + self.homes / 4 {
            self.spread_over(filings, wanted.max(FEWEST_HOMES));
        }
        let (cell, spot) = self.locate(bounds.position());
        self.file(filings, slot, cell, spot);
    }

    pub(super) fn remove(&mut self, filings: &mut [Filing], slot: usize) {
        self.unfile(filings, slot);
        filings[slot] = Filing::NONE;
        self.count -= 1;
    }

    #[inline(always)]
    pub(super) fn follow(&mut self, filings: &mut [Filing], slot: usize, position: Vector) {
        let (cell, spot) = self.locate(position);
        if cell == filings[slot].cell {
            let (bucket, lane) = filings[slot].bucket_and_lane();
            self.buckets[bucket].set_spot(lane, spot);
        } else {
            self.refile(filings, slot, cell, spot);
        }
    }

    /// Visits, once each, the slots whose boxes may overlap `area`, but for `except`.
    #[inline(always)]
    pub(super) fn each_near(
        &self,
        filings: &[Filing],
        area: &Aabb,
        except: Option<usize>,
        visit: &mut impl FnMut(usize),
    ) {
        let Some((homes, mut lanes)) = self.look_at_once(&self.search(area)) else {
            return self.look_by_cell(filings, area, except, visit);
        };
        let own = except.and_then(|slot| filings.get(slot));
        if let Some(own) = own.filter(|own| own.shelf() == self.number as usize) {
            let (bucket, lane) = own.bucket_and_lane();
            let bit = |at: usize| u32::from(homes[at] == bucket) << (at * LANES);
            lanes &= !((bit(0) | bit(1) | bit(2) | bit(3)) << lane);
        }
        for lane in ones(lanes) {
            (*visit)(self.buckets[homes[lane / LANES]].slot(lane));
        }
    }

    /// Adds to `found` what [`each_near`](Self::each_near) would visit, for a box that overlaps `area`.
    #[inline(always)]
    pub(super) fn find_company(
        &self,
        filings: &[Filing],
        area: &Aabb,
        own: usize,
        found: &mut Vec<u32>,
    ) {
        let Some((homes, lanes)) = self.look_at_once(&self.search(area)) else {
            return self
                .look_by_cell(filings, &{ *area }, Some(own), &mut |slot| found.push(slot as u32));
        };
        let is_here = filings[own].shelf() == self.number as usize;
        if lanes & lanes.wrapping_sub(is_here.into()) != 0 {
            for lane in ones(lanes) {
                let slot = self.buckets[homes[lane / LANES]].slot(lane);
                found.push(slot as u32);
                found.truncate(found.len() - usize::from(slot == own));
            }
        }
    }

    #[inline(always)]
    fn search(&self, area: &Aabb) -> Search {
        let low = self.in_grains(area.position() - self.largest);
        let high = self.in_grains(Vector::new(area.right, area.top));
        Search {
            window: Window::new(low, high),
            first_cell: [low[0] >> CELL, low[1] >> CELL],
            further: [(high[0] >> CELL) - (low[0] >> CELL), (high[1] >> CELL) - (low[1] >> CELL)],
        }
    }

    /// The usual search, with no branch on where any box is: four buckets, and a bit for each of
    /// their lanes that is in the window. `None` if there are more to look in.
    #[inline(always)]
    fn look_at_once(&self, search: &Search) -> Option<([usize; 4], u32)> {
        if self.homes == 1 {
            let lanes = self
                .buckets
                .iter()
                .rev()
                .fold(0, |lanes, it| lanes << LANES | it.lanes_in(&search.window));
            return Some(([0, 1, 2, 3], lanes));
        }
        let first = key(search.first_cell);
        let home = |offset: [i64; 2]| self.home(first.wrapping_add(key(offset)));
        let homes = [home([0, 0]), home([1, 0]), home([0, 1]), home([1, 1])];
        let (mut lanes, mut more) = (0, NO_BUCKET);
        for (at, &home) in homes.iter().enumerate() {
            lanes |= self.buckets[home].lanes_in(&search.window) << (at * LANES);
            more &= self.buckets[home].more;
        }
        let is_wide = (search.further[0] | search.further[1]) as u64 > 1;
        ((more == NO_BUCKET) & !is_wide).then_some((homes, lanes))
    }

    #[inline(never)]
    fn look_by_cell<'a>(
        &'a self,
        filings: &[Filing],
        area: &Aabb,
        except: Option<usize>,
        visit: &mut dyn FnMut(usize),
    ) {
        let Search { window, first_cell: [left, bottom], further: [columns, rows] } =
            &self.search(area);
        let slots_in = |bucket: &'a Bucket| {
            ones(bucket.lanes_in(window))
                .map(|lane| bucket.slot(lane))
                .filter(|&slot| Some(slot) != except)
        };
        if *columns.max(rows) > WIDEST_SEARCH || (columns + 1) * (rows + 1) > self.homes as i64 {
            for bucket in &self.buckets {
                slots_in(bucket).for_each(&mut *visit);
            }
            return;
        }
        for row in *bottom..bottom + rows + 1 {
            for column in *left..left + columns + 1 {
                let cell = key([column, row]);
                let mut at = self.home(cell);
                while let Some(bucket) = self.buckets.get(at) {
                    // Two cells may share a home, and a box must be found under its own only.
                    slots_in(bucket)
                        .filter(|&slot| filings[slot].cell == cell)
                        .for_each(&mut *visit);
                    at = bucket.more as usize;
                }
            }
        }
    }

    #[inline(always)]
    fn in_grains(&self, point: Vector) -> [i64; 2] {
        [point.x.0 >> self.grain, point.y.0 >> self.grain]
    }

    #[inline(always)]
    fn locate(&self, corner: Vector) -> (Key, Spot) {
        let [x, y] = self.in_grains(corner);
        (key([x >> CELL, y >> CELL]), [x as u8, y as u8])
    }

    #[inline(always)]
    fn home(&self, cell: Key) -> usize {
        ((u64::from(cell) * self.homes as u64) >> Key::BITS) as usize
    }

    #[inline(never)]
    fn refile(&mut self, filings: &mut [Filing], slot: usize, cell: Key, spot: Spot) {
        self.unfile(filings, slot);
        self.file(filings, slot, cell, spot);
    }

    #[inline(always)]
    fn file(&mut self, filings: &mut [Filing], slot: usize, cell: Key, spot: Spot) {
        let home = self.home(cell);
        let bucket = if self.buckets[home].is_full() { self.spill_from(home) } else { home };
        self.put(filings, bucket, slot, cell, spot);
    }

    #[inline(always)]
    fn put(&mut self, filings: &mut [Filing], bucket: usize, slot: usize, cell: Key, spot: Spot) {
        let lane = bucket * LANES + self.buckets[bucket].put(slot, spot);
        filings[slot] = Filing { cell, address: self.number << SHELF_SHIFT | lane as u32 };
    }

    #[inline(always)]
    fn unfile(&mut self, filings: &mut [Filing], slot: usize) {
        let ((bucket, lane), home) =
            (filings[slot].bucket_and_lane(), self.home(filings[slot].cell));
        self.buckets[bucket].clear(lane);
        if self.buckets[home].more != NO_BUCKET {
            self.close_gap(filings, home, bucket);
        }
    }

    /// A bucket with room in the chain of `home`.
    fn spill_from(&mut self, home: usize) -> usize {
        let first = self.buckets[home].more;
        if self.buckets.get(first as usize).is_some_and(|first| !first.is_full()) {
            return first as usize;
        }
        if self.spare == NO_BUCKET {
            self.spare = self.buckets.len() as u32;
            if self.buckets.len() == self.buckets.capacity() {
                self.buckets.reserve_exact(self.buckets.len() / 16 + 1);
            }
            self.buckets.push(Bucket::EMPTY);
        }
        let new = self.spare;
        self.spare = std::mem::replace(&mut self.buckets[new as usize].more, first);
        self.buckets[home].more = new;
        new as usize
    }

    /// Fills the lane that was just cleared in `bucket`, from the first bucket in the chain of `home`.
    fn close_gap(&mut self, filings: &mut [Filing], home: usize, bucket: usize) {
        let first = self.buckets[home].more as usize;
        if let Some((slot, spot)) = self.buckets[first].pop() {
            self.put(filings, bucket, slot, filings[slot].cell, spot);
        }
        if self.buckets[first].is_empty() {
            self.buckets[home].more = std::mem::replace(&mut self.buckets[first].more, self.spare);
            self.spare = first as u32;
        }
    }

    fn spread_over(&mut self, filings: &mut [Filing], homes: usize) {
        (self.homes, self.spare) = (homes, NO_BUCKET);
        for mut bucket in std::mem::replace(&mut self.buckets, vec![Bucket::EMPTY; homes]) {
            while let Some((slot, spot)) = bucket.pop() {
                self.file(filings, slot, filings[slot].cell, spot);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_that_are_searched_together_are_told_apart() {
        let distance = |key: Key| key.min(key.wrapping_neg());
        for offset in [[1, 0], [0, 1], [1, 1], [1, -1]] {
            assert!(distance(key(offset)) > Key::MAX / FEWEST_HOMES as Key);
        }
        let mut rows: Vec<_> = (-WIDEST_SEARCH..=WIDEST_SEARCH).map(|row| key([0, row])).collect();
        rows.sort_unstable();
        assert!(rows.is_sorted_by(|one, next| one < next));
        assert!((1..=WIDEST_SEARCH).all(|column| rows.binary_search(&key([column, 0])).is_err()));
    }
}
