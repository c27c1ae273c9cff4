//! Finding the boxes on a shelf that may overlap an area.

use super::bucket::{Bucket, LANES, NO_BUCKET, Window, ones};
use super::key::{WIDEST_SEARCH, key};
use super::shelf::{CELL, Filing, Shelf};
use crate::{Aabb, Vector};

/// Where the corner of a box must be, if it is to overlap an area.
struct Search {
    window: Window,
    first_cell: [i64; 2],
    /// How many more columns and rows it reaches into.
    further: [i64; 2],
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
}
