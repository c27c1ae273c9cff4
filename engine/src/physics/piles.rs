//! Spreading out a pile of solid bodies that lie inside each other.
//!
//! The bodies of a pile are taken out of everybody's way, and then put down one to a cell, on a grid that
//! begins at the first of them. Cells are tried by a flood fill, which goes past bodies but not through
//! walls, so a pile costs no more than its size and the room that it needs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::{Body, Physics};
use crate::storage::{Flags, class};
use crate::{Aabb, Fixed, Vector};

/// A pile that has so many bodies when its level begins is spread out at once.
const LARGE_PILE: usize = 8;
/// So many rows are filled, as far as they reach, before the next. That keeps stacks low.
const ROWS_AT_A_TIME: u32 = 4;
/// A pile gives up after so many cells, and so many more for each body in the level.
const MOST_CELLS: (usize, usize) = (1024, 4);

/// The buffers for spreading one pile.
#[derive(Default)]
pub(super) struct Pile {
    /// The slots of the bodies that have no place yet, from the last to the first.
    pub(super) waiting: Vec<usize>,
    /// The cells to try, each after what it is ranked by.
    frontier: BinaryHeap<Reverse<(u32, u32, Cell)>>,
    seen: FxHashSet<Cell>,
}

/// A row and a column, from the first body's.
type Cell = (i32, i32);

/// Whether a body may be moved as part of a pile. A character never is.
pub(super) fn can_be_piled(body: &Body) -> bool {
    let wanted = Flags::ALIVE | Flags::SOLID | Flags::MAY_OVERLAP;
    body.flags & (wanted | Flags::CHARACTER) == wanted && body.flags.is_dynamic()
}

impl Physics<'_> {
    /// Spreads out the piles in which finding each body's ground would take long.
    pub(super) fn spread_large_piles(&mut self) {
        for slot in 0..self.state.bodies.len() {
            let (body, mut count) = (&self.state.bodies[slot], 1);
            if can_be_piled(body) && !body.flags.contains(Flags::PILED) {
                self.space().each_neighbour(slot, &body.bounds(), class::BLOCKER, |_, other| {
                    count += usize::from(can_be_piled(other));
                });
            }
            if count >= LARGE_PILE {
                self.spread_pile(slot);
            }
        }
    }

    /// Spreads out a body and those that it is inside. Any that there is no room for stay piled, and
    /// are left waiting in `scratch.pile`.
    pub(super) fn spread_pile(&mut self, first: usize) {
        let mut pile = std::mem::take(&mut self.scratch.pile);
        let (space, body) = (self.space(), &self.state.bodies[first]);
        let (mut cell, filter) = (body.bounds(), space.filter(body));
        pile.waiting.clear();
        pile.waiting.push(first);
        space.each_neighbour(first, &body.bounds(), class::ANY, |id, other| {
            if can_be_piled(other) && space.filter(other) == filter {
                pile.waiting.push(id.slot as usize);
                cell = cell.union(&Aabb::at(cell.position(), other.bounds().size()));
            }
        });
        pile.waiting.sort_unstable_by_key(|&slot| Reverse(slot));
        for &slot in &pile.waiting {
            self.state.change(slot, |body| body.flags |= Flags::PILED);
        }
        if let Some(cell) = self.space().fit(&cell, filter) {
            self.fill_from(&cell, &mut pile);
        }
        self.scratch.pile = pile;
    }

    /// Puts the waiting bodies in the free cells that are nearest to `first`.
    fn fill_from(&mut self, first: &Aabb, Pile { waiting, frontier, seen }: &mut Pile) {
        let most_cells = MOST_CELLS.0 + MOST_CELLS.1 * self.state.bodies.len();
        frontier.clear();
        frontier.push(Reverse((0, 0, (0, 0))));
        seen.clear();
        seen.insert((0, 0));
        while let Some(&slot) = waiting.last().filter(|_| seen.len() < most_cells)
            && let Some(Reverse((_, steps, (row, column)))) = frontier.pop()
        {
            let times = |length: Fixed, count: i32| Fixed(length.0 * i64::from(count));
            let cell =
                first.moved(Vector::new(times(first.size().x, column), times(first.size().y, row)));
            let (space, filter) = (self.space(), self.space().filter(&self.state.bodies[slot]));
            if !Aabb::WORLD.contains(&cell) || space.is_in_wall(&cell, filter) {
                continue;
            }
            if space.solids_in(&cell, filter, |_| true).is_none() {
                waiting.pop();
                self.put_in_the_open(slot, cell.position());
            }
            for next in [(row + 1, column), (row, column - 1), (row, column + 1), (row - 1, column)]
            {
                if seen.insert(next) {
                    frontier.push(Reverse((
                        next.0.unsigned_abs() / ROWS_AT_A_TIME,
                        steps + 1,
                        next,
                    )));
                }
            }
        }
    }

    /// Puts a body at a place where it is inside nothing.
    pub(super) fn put_in_the_open(&mut self, slot: usize, position: Vector) {
        self.state.change(slot, |body| {
            body.set_bounds(Aabb::at(position, body.bounds().size()));
            body.flags -= Flags::MAY_OVERLAP | Flags::EMBEDDED | Flags::PILED;
        });
        self.state.update_ground(self.level, slot);
    }
}
