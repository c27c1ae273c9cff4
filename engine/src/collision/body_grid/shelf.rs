//! Moving boxes of about one size.
//!
//! A box is filed under the one cell that holds its bottom-left corner. Cells are a few times the
//! size of a box, so most searches look in four. They are hashed into buckets, so memory follows the
//! number of boxes and not the size of the level.

use super::bucket::{Bucket, LANES, NEXT, NO_BUCKET, Roster, Spot};
use super::key::{Key, SQUARE, key};
use super::patch::PATCH;
use crate::{Aabb, Fixed, Vector};

#[derive(Debug)]
pub(super) struct Shelf {
    pub(super) number: u32,
    class: u8,
    /// `class`, or zero while there are no boxes.
    pub(super) class_present: u8,
    /// Corners are kept to the nearest `1 << grain` steps.
    grain: u32,
    /// No box here ever reached further from the corner that it was filed under.
    pub(super) largest: Vector,
    /// Around everywhere that its boxes have been, since it was last empty.
    pub(super) hull: Aabb,
    /// The lesser of a cell and a patch is `1 << tether` steps a side.
    tether: u32,
    count: usize,
    /// The last of a power of two of `buckets` that are some cells' home. The rest take what spills over,
    /// in chains: a home with a chain is full, and so is all of the chain but its first bucket.
    last_home: Key,
    pub(super) buckets: Vec<Bucket>,
    /// One for each of `buckets`.
    pub(super) rosters: Vec<Roster>,
    /// A chain of buckets that are not in use.
    spare: u32,
}

clone_in_place!(Shelf {
    number,
    class,
    class_present,
    grain,
    largest,
    hull,
    tether,
    count,
    last_home,
    buckets,
    rosters,
    spare
});

/// Where a slot's box is filed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Filing {
    pub(super) cell: Key,
    /// From the lowest bits: its lane, its bucket and its shelf.
    address: u32,
}

/// A cell is `1 << CELL` grains a side.
pub(super) const CELL: u32 = 5;
/// The smallest cells are about two thirds of a unit.
const LEAST_GRAIN: u32 = 9;
const LANE_BITS: u32 = 3;
const SHELF_SHIFT: u32 = 26;

impl Filing {
    pub(super) const NONE: Self = Self { cell: 0, address: u32::MAX };

    #[inline(always)]
    pub(super) fn shelf(self) -> usize {
        (self.address >> SHELF_SHIFT) as usize
    }

    #[inline(always)]
    pub(super) fn bucket_and_lane(self) -> (usize, usize) {
        let within = self.address as usize % (1 << SHELF_SHIFT);
        (within >> LANE_BITS, within % (1 << LANE_BITS))
    }
}

/// Large enough that a box looking for its like, as it moves, looks in two cells each way.
pub(super) fn grain_for(bounds: &Aabb, filed_as: &Aabb) -> u32 {
    let longest = |bounds: &Aabb| bounds.size().x.max(bounds.size().y).0;
    let cell = ((longest(bounds) * 3 / 2 + longest(filed_as)) as u64).next_power_of_two();
    cell.ilog2().saturating_sub(CELL).clamp(LEAST_GRAIN, 32 - CELL)
}

impl Shelf {
    pub(super) fn new(number: usize, grain: u32, class: u8) -> Self {
        Self {
            number: number as u32,
            class,
            class_present: 0,
            grain,
            largest: Vector::ZERO,
            hull: Aabb::NOWHERE,
            tether: PATCH.min(grain + CELL),
            count: 0,
            last_home: SQUARE.len() as Key - 1,
            buckets: vec![Bucket::default(); SQUARE.len()],
            rosters: vec![[NO_BUCKET; _]; SQUARE.len()],
            spare: NO_BUCKET,
        }
    }

    pub(super) fn is_for(&self, grain: u32, class: u8) -> bool {
        self.class == class && grain == self.grain
    }

    pub(super) fn insert(&mut self, filings: &mut [Filing], slot: usize, bounds: &Aabb) {
        let size = bounds.size();
        self.largest = Vector::new(self.largest.x.max(size.x), self.largest.y.max(size.y));
        (self.count, self.class_present) = (self.count + 1, self.class);
        self.stretch_hull(bounds);
        // While they are few enough to stay in the cache, space is cheap and spilling is not.
        let wanted = (self.count * 3 / 10).max((self.count * 3 / 5).min(1 << 15));
        if self.count > LANES && wanted > self.homes() {
            self.spread_over(filings, wanted.next_power_of_two());
        }
        let (cell, spot) = self.locate(bounds.position());
        self.file(filings, slot, cell, spot);
    }

    pub(super) fn remove(&mut self, filings: &mut [Filing], slot: usize) {
        self.unfile(filings, slot);
        filings[slot] = Filing::NONE;
        self.count -= 1;
        if self.count == 0 {
            (self.class_present, self.hull) = (0, Aabb::NOWHERE);
        }
    }

    /// Whether a corner that moves is sure to stay in its cell and its patch.
    #[inline(always)]
    pub(super) fn keeps(&self, from: Vector, to: Vector) -> bool {
        ((from.x.0 ^ to.x.0) | (from.y.0 ^ to.y.0)) >> self.tether == 0
    }

    /// Follows a corner within its cell.
    #[inline(always)]
    pub(super) fn nudge(&mut self, filing: Filing, corner: Vector) {
        let ((bucket, lane), (_, spot)) = (filing.bucket_and_lane(), self.locate(corner));
        self.buckets[bucket].set_spot(lane, spot);
    }

    /// Takes in a box, wherever in its patch the corner may go.
    #[inline(always)]
    pub(super) fn stretch_hull(&mut self, bounds: &Aabb) {
        self.hull = self.hull.union(&bounds.grown(Fixed(1 << PATCH)));
    }

    #[inline(always)]
    pub(super) fn in_grains(&self, point: Vector) -> [i64; 2] {
        [point.x.0 >> self.grain, point.y.0 >> self.grain]
    }

    #[inline(always)]
    fn locate(&self, corner: Vector) -> (Key, Spot) {
        let [x, y] = self.in_grains(corner);
        (key([x >> CELL, y >> CELL]), [x as u8, y as u8])
    }

    #[inline(always)]
    pub(super) fn homes(&self) -> usize {
        self.last_home as usize + 1
    }

    #[inline(always)]
    pub(super) fn home(&self, cell: Key) -> usize {
        (cell & self.last_home) as usize
    }

    /// Follows a corner anywhere.
    #[inline(never)]
    pub(super) fn refile(&mut self, filings: &mut [Filing], slot: usize, corner: Vector) {
        let (cell, spot) = self.locate(corner);
        if cell == filings[slot].cell {
            self.nudge(filings[slot], corner);
        } else {
            self.unfile(filings, slot);
            self.file(filings, slot, cell, spot);
        }
    }

    #[inline(always)]
    fn file(&mut self, filings: &mut [Filing], slot: usize, cell: Key, spot: Spot) {
        let home = self.home(cell);
        let bucket = if self.buckets[home].is_full() { self.spill_from(home) } else { home };
        self.put(filings, bucket, slot, cell, spot);
    }

    #[inline(always)]
    fn put(&mut self, filings: &mut [Filing], bucket: usize, slot: usize, cell: Key, spot: Spot) {
        let lane = self.buckets[bucket].put(spot);
        self.rosters[bucket][lane] = slot as u32;
        let within = (bucket << LANE_BITS | lane) as u32;
        filings[slot] = Filing { cell, address: self.number << SHELF_SHIFT | within };
    }

    #[inline(always)]
    fn unfile(&mut self, filings: &mut [Filing], slot: usize) {
        let ((bucket, lane), home) =
            (filings[slot].bucket_and_lane(), self.home(filings[slot].cell));
        self.buckets[bucket].clear(lane);
        if self.buckets[home].spills() {
            self.close_gap(filings, home, bucket);
        }
    }

    /// Makes `next` follow `bucket` in its chain, and returns what did.
    fn link(&mut self, bucket: usize, next: u32) -> u32 {
        self.buckets[bucket].set_spills(next != NO_BUCKET);
        std::mem::replace(&mut self.rosters[bucket][NEXT], next)
    }

    /// A bucket with room in the chain of `home`.
    fn spill_from(&mut self, home: usize) -> usize {
        let first = self.rosters[home][NEXT];
        if self.buckets.get(first as usize).is_some_and(|first| !first.is_full()) {
            return first as usize;
        }
        if self.spare == NO_BUCKET {
            self.spare = self.buckets.len() as u32;
            if self.buckets.len() == self.buckets.capacity() {
                let more = self.buckets.len() - self.homes() + self.homes() / 64 + 1;
                self.rosters.reserve_exact(more);
                self.buckets.reserve_exact(more);
            }
            self.buckets.push(Bucket::default());
            self.rosters.push([NO_BUCKET; _]);
        }
        let new = self.spare;
        self.spare = self.link(new as usize, first);
        self.link(home, new);
        new as usize
    }

    /// Fills the lane that was just cleared in `bucket`, from the first bucket in the chain of `home`.
    fn close_gap(&mut self, filings: &mut [Filing], home: usize, bucket: usize) {
        let first = self.rosters[home][NEXT] as usize;
        if let Some((lane, spot)) = self.buckets[first].pop() {
            let slot = self.rosters[first][lane] as usize;
            self.put(filings, bucket, slot, filings[slot].cell, spot);
        }
        if self.buckets[first].is_empty() {
            let second = self.link(first, self.spare);
            self.spare = self.link(home, second);
        }
    }

    fn spread_over(&mut self, filings: &mut [Filing], homes: usize) {
        (self.last_home, self.spare) = (homes as Key - 1, NO_BUCKET);
        let buckets = std::mem::replace(&mut self.buckets, vec![Bucket::default(); homes]);
        let rosters = std::mem::replace(&mut self.rosters, vec![[NO_BUCKET; _]; homes]);
        for (mut bucket, roster) in buckets.into_iter().zip(rosters) {
            while let Some((lane, spot)) = bucket.pop() {
                let slot = roster[lane] as usize;
                self.file(filings, slot, filings[slot].cell, spot);
            }
        }
    }
}
