//! A flood fill that allows for gravity. It is a label-correcting search over the cells of a [`Map`].
//!
//! Each label is a [`Flight`]. Crossing a column takes some least time, which lowers its ceiling once
//! the mover can stay up no longer. Under the ceiling it may be anywhere, and ground starts a new
//! flight. A cell keeps every flight that no other in it dominates.
//!
//! The invariant is that wherever the real mover can be, that cell has a flight which is true of it.

use std::collections::BinaryHeap;

use gamma_engine::{Fixed, Side};

use super::flight::{Flight, Start};
use super::map::Map;
use super::mover::{Mover, Travel};

/// How many flights may be kept, in one proof, before gravity is left out of it.
const MOST_WORK: usize = 6_000_000;

/// What a proof may use.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// The most cells in a map, and in one that is finer than the size of its mover calls for.
    pub(super) cells: usize,
    pub(super) fine_cells: usize,
    /// How many more flights may be kept.
    pub(super) work: usize,
}

impl Budget {
    /// Half of the `memory` is for two maps, and half for flights of about 50 bytes each.
    pub(super) fn new(memory: usize, fine_cells: usize) -> Self {
        let cells = memory / 190;
        Self { cells, fine_cells: fine_cells.min(cells / 4), work: MOST_WORK.min(memory / 100) }
    }
}

/// A flood fill. Its memory can be used again on the same map.
#[derive(Default)]
pub(super) struct Flood {
    /// The cells that it has got to, in order.
    pub(super) reached: Vec<usize>,
    /// By cell: one more than the index of its latest flight, or zero.
    latest: Vec<u32>,
    /// Each has a link like those in `latest`, to the flight before it in its cell.
    flights: Vec<(Flight, u32)>,
    queue: BinaryHeap<Flight>,
}

impl Flood {
    /// Finds the cells that `mover` may get to from `seeds`. Gives `None` if the work runs out first.
    pub(super) fn run(
        &mut self,
        map: &Map,
        mover: &Mover,
        seeds: impl IntoIterator<Item = Flight>,
        work_left: &mut usize,
    ) -> Option<()> {
        self.latest.resize(map.grid.len(), 0);
        self.reached.drain(..).for_each(|cell| self.latest[cell] = 0);
        self.flights.clear();
        self.queue.clear();
        let drops = [false, true].map(|boosted| mover.drops(map.grid.side.to_f64(), boosted));
        seeds.into_iter().for_each(|seed| self.offer(seed));
        while let Some(flight) = self.queue.pop() {
            if self.flights.len() > *work_left {
                *work_left = 0;
                return None;
            }
            if map.cells[flight.cell as usize].is_open() {
                self.renew(map, mover, flight);
                self.move_on(map, mover, flight, &drops[usize::from(flight.is_boosted)]);
            }
        }
        *work_left = work_left.saturating_sub(self.flights.len());
        self.reached.sort_unstable();
        Some(())
    }

    /// The flights that it has kept in a cell.
    pub(super) fn flights_in(&self, cell: usize) -> impl Iterator<Item = Flight> {
        let linked = |link: u32| (link as usize).checked_sub(1).map(|at| self.flights[at]);
        std::iter::successors(linked(self.latest[cell]), move |it| linked(it.1)).map(|it| it.0)
    }

    /// Starts the flights that the ground, a spring or a wall in this cell allow.
    fn renew(&mut self, map: &Map, mover: &Mover, flight: Flight) {
        let (at, cell) = (flight.cell as usize, &map.cells[flight.cell as usize]);
        let footing = match is_carried(map, mover, flight) {
            true => Some(map.heights(at, [0, u8::MAX])),
            false => cell.ground.map(|it| map.heights(at, it)),
        };
        let footing = footing.filter(|(low, _)| low.steps() <= flight.ceiling);
        let mut start = |start, keeps_boost| {
            let is_boosted = cell.is_moving_ground || (flight.is_boosted && keeps_boost);
            self.offer(Flight::new(mover, map, at, start, is_boosted));
        };
        let from = || map.heights(at, [0, cell.launch_top]).1;
        match cell.throw.map(|height| (height.into(), from())) {
            Some((height, from)) if cell.throw_may_wait => {
                start(Start::Thrown { height, from }, true)
            }
            Some((height, from)) => start(Start::Launched { height, from }, true),
            None => {}
        }
        if cell.has_foothold {
            start(Start::WallJump { from: from() }, true);
        }
        match footing {
            Some((low, high)) if mover.jump.is_some() => start(Start::Jump { low, high }, false),
            Some(_) => start(Start::Dropped(flight.ceiling), false),
            None => {}
        }
        if cell.slows_fall {
            start(Start::Dropped(flight.ceiling), true);
        }
    }

    fn move_on(&mut self, map: &Map, mover: &Mover, flight: Flight, drops: &[i64]) {
        let at = flight.cell as usize;
        let shifts = map.cells[at].shifts || is_carried(map, mover, flight);
        for side in Side::ALL {
            let Some(next) = map.grid.beside(at, side).filter(|&next| map.cells[next].is_open())
            else {
                continue;
            };
            let (heading, mut moved) = (side.heading(), flight);
            let way = heading.times(Fixed::ONE).sign() as i8;
            let is_ground = map.cells[next].ground.is_some();
            if mover.travel == Travel::KeepsToGround && (way == 0 || !is_ground) {
                continue;
            } else if way != 0 && shifts {
                moved.came = 0;
            } else if way != 0 {
                if !mover.walks_over(map.grid.square(at).edge(side), heading) {
                    continue;
                }
                moved.came = way;
                if flight.came == way {
                    moved.cross(mover, map, drops);
                }
            }
            moved.cell = next as u32;
            if side == Side::Bottom {
                moved.sink(mover, map, drops);
            }
            if moved.ceiling >= map.grid.square(next).bottom.steps() {
                self.offer(moved);
            }
        }
    }

    /// Keeps a flight unless one through the same cell is at least as good.
    fn offer(&mut self, flight: Flight) {
        let cell = flight.cell as usize;
        if self.flights_in(cell).any(|other| other.dominates(&flight)) {
            return;
        }
        let latest = &mut self.latest[cell];
        self.reached.extend((*latest == 0).then_some(cell));
        self.flights.push((flight, *latest));
        *latest = self.flights.len() as u32;
        self.queue.push(flight);
    }
}

/// Whether another body, or the character, may hold it up and take it along.
fn is_carried(map: &Map, mover: &Mover, flight: Flight) -> bool {
    let (at, cell) = (flight.cell as usize, &map.cells[flight.cell as usize]);
    cell.bodies.has_other_than(mover.body)
        || match mover.travel {
            Travel::CarriedAbove(height) => map.grid.square(at).top > height,
            Travel::CarriedInAir => !cell.is_solid_below,
            Travel::KeepsToGround | Travel::Walks => false,
        }
}
