//! Finding the boxes on a shelf that may overlap an area.

use std::hint::cold_path;

use super::BodyGrid;
use super::bucket::{NEXT, Window, ones};
use super::key::{Key, SQUARE, WIDEST_SEARCH, key};
use super::patch::each_patch_in;
use super::shelf::{CELL, Filing, Shelf};
use crate::{Aabb, Vector};

/// A look in one cell takes about as long as one at so many slots' patches, and a visit to all that
/// is in a bucket as long as a look in so many cells. A few cells are always quickest.
const SLOTS_PER_CELL: usize = 8;
const CELLS_PER_BUCKET: usize = 2;
const FEW_CELLS: usize = 9;

/// What has been found in a [`SQUARE`] of cells.
#[derive(Clone, Copy)]
pub(super) struct Catch {
    first: Key,
    /// A byte for each cell, with a bit for each lane of its home.
    lanes: u32,
}

impl Catch {
    /// Leaves out a box that is among them.
    #[inline(always)]
    pub(super) fn without(self, filing: Filing) -> Self {
        let place = filing.cell.wrapping_sub(self.first) as usize % SQUARE.len();
        Self { lanes: self.lanes & !(1 << (8 * place + filing.bucket_and_lane().1)), ..self }
    }

    #[inline(always)]
    pub(super) fn slots(self, shelf: &Shelf) -> impl Iterator<Item = usize> {
        ones(self.lanes).map(move |bit| {
            shelf.rosters[shelf.home(self.first.wrapping_add(SQUARE[bit / 8]))][bit % 8] as usize
        })
    }
}

impl Shelf {
    /// Visits, once each, the slots whose boxes may overlap `area`, but for `except`.
    #[inline(always)]
    pub(super) fn each_near(
        &self,
        grid: &BodyGrid,
        area: &Aabb,
        except: Option<usize>,
        visit: &mut impl FnMut(usize),
    ) {
        if !self.hull.overlaps(area) {
            return;
        }
        let Some(catch) = self.look_at_once(area) else {
            return self.look_widely(grid, *area, except, visit);
        };
        for slot in catch.slots(self) {
            if Some(slot) != except {
                (*visit)(slot);
            }
        }
    }

    /// The least corner, in grains, of a box that overlaps `area`, and how much greater it can be.
    #[inline(always)]
    fn corners_for(&self, area: &Aabb) -> ([i64; 2], [i64; 2]) {
        let low = self.in_grains(area.position() - self.largest);
        let high = self.in_grains(Vector::new(area.right, area.top));
        (low, [high[0] - low[0], high[1] - low[1]])
    }

    /// The usual search, with no branch on where any box is. `None` if four buckets are not enough.
    #[inline(always)]
    pub(super) fn look_at_once(&self, area: &Aabb) -> Option<Catch> {
        let (low, mut span) = self.corners_for(area);
        if (span[0] | span[1]) >> CELL != 0 {
            cold_path();
            let [columns, rows] = cells_across(low, span);
            if columns.max(rows) > 2 && self.homes() > SQUARE.len() {
                return None;
            }
            span = span.map(|it| it.min(255));
        }
        let (first, homes) = (key([low[0] >> CELL, low[1] >> CELL]), &self.buckets[..self.homes()]);
        let home = |place: usize| &homes[self.home(first.wrapping_add(SQUARE[place]))];
        let lanes = Window::new(low, span).lanes_of_all([home(0), home(1), home(2), home(3)])?;
        Some(Catch { first, lanes })
    }

    /// Goes through the cells of the area, all the shelf or all the slots: whichever is least work.
    #[inline(never)]
    fn look_widely(
        &self,
        grid: &BodyGrid,
        area: Aabb,
        except: Option<usize>,
        visit: &mut dyn FnMut(usize),
    ) {
        let area = area.intersection(&self.hull);
        let (low, span) = self.corners_for(&area);
        let window = &Window::new(low, span.map(|it| it.min(255)));
        let slots_in = |bucket: usize| {
            ones(window.lanes_of(self.buckets[bucket]))
                .map(move |lane| self.rosters[bucket][lane] as usize)
        };
        let mut visit = |slot| {
            if Some(slot) != except {
                visit(slot)
            }
        };
        let [columns, rows] = cells_across(low, span);
        let by_slot = grid.patches.len() / SLOTS_PER_CELL;
        let by_bucket = self.buckets.len() * CELLS_PER_BUCKET;
        if columns.max(rows) <= WIDEST_SEARCH
            && (columns * rows) as usize <= by_slot.min(by_bucket).max(FEW_CELLS)
        {
            for row in 0..rows {
                for column in 0..columns {
                    let cell = key([(low[0] >> CELL) + column, (low[1] >> CELL) + row]);
                    for slot in self.chain(cell).flat_map(slots_in) {
                        // Two cells may share a home, and a box must be found under its own only.
                        if grid.filings[slot].cell == cell {
                            visit(slot)
                        }
                    }
                }
            }
        } else if by_bucket < by_slot {
            (0..self.buckets.len()).flat_map(slots_in).for_each(visit);
        } else {
            each_patch_in(&grid.patches, &area.swept(-self.largest), |slot| {
                if grid.filings[slot].shelf() == self.number as usize {
                    visit(slot)
                }
            });
        }
    }

    /// The buckets that hold a cell's boxes.
    #[inline(always)]
    fn chain(&self, cell: Key) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.home(cell)), |&bucket| {
            self.buckets[bucket].spills().then(|| self.rosters[bucket][NEXT] as usize)
        })
    }
}

/// How many columns and rows of cells hold the grains from `low` to `span` further on.
#[inline(always)]
fn cells_across(low: [i64; 2], span: [i64; 2]) -> [i64; 2] {
    [0, 1].map(|axis| ((low[axis] + span[axis]) >> CELL) - (low[axis] >> CELL) + 1)
}
