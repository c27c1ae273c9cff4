//! Finding the boxes on a shelf that may overlap an area.

use std::hint::cold_path;

use super::bucket::{BITS_PER_BUCKET, Bucket, Roster, Window, ones};
use super::key::{SQUARE, WIDEST_SEARCH, key, place_in_square};
use super::shelf::{CELL, Filing, Shelf};
use crate::{Aabb, Vector};

/// The slots that a look at four buckets has found.
pub(super) struct Catch<'a> {
    rosters: &'a [Roster],
    buckets: [usize; 4],
    /// A bit for each of their lanes.
    lanes: u32,
}

impl Catch<'_> {
    #[inline(always)]
    pub(super) fn slots(self) -> impl Iterator<Item = usize> {
        ones(self.lanes).map(move |lane| {
            self.rosters[self.buckets[lane / BITS_PER_BUCKET]].slots[lane % BITS_PER_BUCKET]
                as usize
        })
    }
}

impl Shelf {
    /// Visits, once each, the slots whose boxes may overlap `area`, but for `except`.
    #[inline(always)]
    pub(super) fn each_near(
        &self,
        filings: &[Filing],
        area: &Aabb,
        except: Option<usize>,
        visit: &mut impl FnMut(usize),
    ) {
        if !self.hull.overlaps(area) {
            return;
        }
        let Some(catch) = self.look_at_once(area, None) else {
            return self.look_by_cell(filings, *area, except, visit);
        };
        for slot in catch.slots() {
            if Some(slot) != except {
                (*visit)(slot);
            }
        }
    }

    /// The least and the greatest corner, in grains, of a box that overlaps `area`.
    #[inline(always)]
    fn corners_for(&self, area: &Aabb) -> [[i64; 2]; 2] {
        let low = self.in_grains(area.position() - self.largest);
        [low, self.in_grains(Vector::new(area.right, area.top))]
    }

    /// The usual search, with no branch on where any box is. `None` if four buckets are not enough.
    /// It leaves out `except`, which is filed here and overlaps `area`.
    #[inline(always)]
    pub(super) fn look_at_once(&self, area: &Aabb, except: Option<Filing>) -> Option<Catch<'_>> {
        let ([low, high], all) = (self.corners_for(area), &self.buckets[..]);
        let bit_of = |bucket: usize, lane: usize| 1 << ((bucket * BITS_PER_BUCKET + lane) % 32);
        if self.homes == 1 {
            let bucket = |at: usize| all.get(at).unwrap_or(&Bucket::EMPTY);
            let buckets = [bucket(0), bucket(1), bucket(2), bucket(3)];
            let own = except.map_or(0, |it| bit_of(it.bucket_and_lane().0, it.bucket_and_lane().1));
            return Some(Catch {
                rosters: &self.rosters,
                buckets: [0, 1, 2, 3],
                lanes: window(low, high).search(buckets).0 & !own,
            });
        }
        let span = [high[0] - low[0], high[1] - low[1]];
        if (span[0] | span[1]) >> CELL != 0 {
            cold_path();
            if (0..2).any(|axis| (high[axis] >> CELL) - (low[axis] >> CELL) > 1) {
                return None;
            }
        }
        let first = key([low[0] >> CELL, low[1] >> CELL]);
        let home = |at: usize| self.home(first.wrapping_add(SQUARE[at]));
        let buckets @ [a, b, c, d] = [home(0), home(1), home(2), home(3)];
        let window = Window::new([low[0] as u8, low[1] as u8], [span[0] as u8, span[1] as u8]);
        let (lanes, has_more) = window.search([&all[a], &all[b], &all[c], &all[d]]);
        let own =
            except.map_or(0, |it| bit_of(place_in_square(first, it.cell), it.bucket_and_lane().1));
        (!has_more).then_some(Catch { rosters: &self.rosters, buckets, lanes: lanes & !own })
    }

    #[inline(never)]
    fn look_by_cell(
        &self,
        filings: &[Filing],
        area: Aabb,
        except: Option<usize>,
        visit: &mut dyn FnMut(usize),
    ) {
        let [low, high] = self.corners_for(&area.intersection(&self.hull));
        let ([left, bottom], [right, top]) = (low.map(|it| it >> CELL), high.map(|it| it >> CELL));
        let window = &window(low, high);
        let slots_in = |bucket: usize| {
            ones(self.buckets[bucket].lanes_in(window))
                .map(move |lane| self.rosters[bucket].slots[lane] as usize)
                .filter(|&slot| Some(slot) != except)
        };
        let (columns, rows) = (right + 1 - left, top + 1 - bottom);
        if columns.max(rows) > WIDEST_SEARCH || columns * rows > self.homes as i64 {
            for bucket in 0..self.buckets.len() {
                slots_in(bucket).for_each(&mut *visit);
            }
            return;
        }
        for row in bottom..top + 1 {
            for column in left..right + 1 {
                let cell = key([column, row]);
                let mut bucket = self.home(cell);
                loop {
                    // Two cells may share a home, and a box must be found under its own only.
                    slots_in(bucket)
                        .filter(|&slot| filings[slot].cell == cell)
                        .for_each(&mut *visit);
                    if !self.buckets[bucket].spills() {
                        break;
                    }
                    bucket = self.rosters[bucket].more as usize;
                }
            }
        }
    }
}

#[inline(always)]
fn window(low: [i64; 2], high: [i64; 2]) -> Window {
    let span = |axis: usize| (high[axis] - low[axis]).min(255) as u8;
    Window::new([low[0] as u8, low[1] as u8], [span(0), span(1)])
}
