//! A flood fill that allows for gravity. It is a label-correcting search over the cells of a [`Map`].
//!
//! Each label is a [`Flight`]: a *ceiling*, which is a height that the mover cannot be above, and how
//! long it has been falling. Crossing a column takes some least time, which lowers the ceiling once
//! the mover can stay up no longer. Under the ceiling it may be anywhere, and ground starts a new
//! flight. A cell keeps every flight that no other in it dominates.
//!
//! The invariant is that wherever the real mover can be, that cell has a flight which is at least as
//! high and has been falling for no longer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gamma_engine::{Fixed, Heading, Side, TICKS_PER_SECOND};

use super::map::{Cell, Map};

pub(super) const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;
/// A fall is taken to get no faster after so many seconds, which limits the flights worth keeping apart.
const LONGEST_ACCELERATION: f64 = 1.25;
/// A ceiling above everything.
const SKY: i64 = i64::MAX / 4;

/// How many flights may be kept, in one proof, before gravity is left out of it.
const MOST_WORK: usize = 6_000_000;

/// What a proof may use.
pub(super) struct Budget {
    /// The most cells in a map.
    pub(super) cells: usize,
    /// How many more flights may be kept.
    pub(super) work: usize,
}

impl Budget {
    /// Half of the `memory` is for two maps, and half for flights of about 40 bytes each.
    pub(super) fn new(memory: usize) -> Self {
        Self { cells: memory / 170, work: MOST_WORK.min(memory / 80) }
    }
}

/// The most that something can do, in units and seconds.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mover {
    /// How high it jumps, if it does.
    pub(super) jump: Option<f64>,
    /// Its gravity while it rises.
    pub(super) gravity: f64,
    /// The height, and the time before falling, that it can add to any flight.
    pub(super) extra_rise: f64,
    pub(super) extra_hang: f64,
    pub(super) fall: Fall,
    pub(super) speed: f64,
    /// What ground that moves sideways adds to that, until it next stands on something.
    pub(super) boost: f64,
    /// How far, in one flight, it can get ahead of something that keeps to `speed`.
    pub(super) head_start: f64,
    /// The range in which it moves its left edge by itself.
    pub(super) limits: (Option<Fixed>, Option<Fixed>),
    pub(super) travel: Travel,
    /// Which dynamic body it is, so that it does not stand on itself.
    pub(super) body: Option<u32>,
}

/// The slowest that something falls from rest.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Fall {
    /// The acceleration up to a speed, that speed, and the acceleration after it.
    pub(super) early: (f64, f64),
    pub(super) late: f64,
    pub(super) fastest: f64,
    /// Into how many falls, each from rest, one flight can be split.
    pub(super) pieces: f64,
}

/// How a mover gets about sideways.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Travel {
    /// It never leaves the ground that it is on.
    KeepsToGround,
    /// It goes by itself, or on what it stands on.
    #[default]
    Walks,
    /// A character may carry it from anywhere that has no wall right below.
    CarriedInAir,
    /// It may be carried from anywhere at all.
    CarriedAnywhere,
}

/// A mover in one cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Flight {
    /// The height that it cannot be above, in steps.
    ceiling: i64,
    /// The columns crossed since it had to start falling; negative until then.
    columns: Reverse<i32>,
    cell: u32,
    /// The way that it came in. Going back takes no time, since it may hardly have entered.
    came: i8,
    is_boosted: bool,
}

/// The memory of a flood fill, which can be used again on the same map.
#[derive(Default)]
pub(super) struct Flood {
    /// By cell: one more than the index of its latest flight, or zero.
    latest: Vec<u32>,
    /// Each has a link like those in `latest`, to the flight before it in its cell.
    flights: Vec<(Flight, u32)>,
    reached: Vec<usize>,
    queue: BinaryHeap<Flight>,
}

/// How a flight begins.
#[derive(Clone, Copy)]
pub(super) enum Start {
    /// With a rise of so many units, or with the mover's own jump if that is more.
    Thrown(f64),
    /// From rest, under a ceiling that is given in steps.
    Dropped(i64),
}

impl Mover {
    /// A mover that goes wherever no wall stops it.
    pub(super) fn flying() -> Self {
        let (endless, travel) = (f64::INFINITY, Travel::CarriedAnywhere);
        Self { jump: Some(endless), extra_rise: endless, speed: endless, travel, ..Self::default() }
    }

    /// The flight that begins in a cell.
    pub(super) fn flight(&self, map: &Map, cell: usize, start: Start, is_boosted: bool) -> Flight {
        let above = |rise: f64| {
            let rise = ((rise + self.extra_rise) * Fixed::STEPS_PER_UNIT as f64).ceil() as i64;
            let top = (map.grid.square(cell).top.steps() - 1).saturating_add(rise).min(SKY);
            // The top row stands for everything above it.
            map.grid.beside(cell, Side::Top).map_or(SKY, |_| top)
        };
        let (ceiling, seconds) = match start {
            Start::Dropped(ceiling) => (ceiling.min(above(0.0)), 0.0),
            Start::Thrown(height) => {
                let height = height.max(self.jump.unwrap_or(0.0));
                // Launch speeds are worked out for whole ticks, and the first tick may be weightless.
                let speed = (2.0 * self.gravity * height).sqrt() + self.gravity * TICK;
                match self.gravity > 0.0 {
                    true => (above(height + speed * TICK), speed / self.gravity),
                    false => (if height > 0.0 { SKY } else { above(0.0) }, 0.0),
                }
            }
        };
        let is_boosted = is_boosted && self.boost > 0.0;
        let distance = (seconds + self.extra_hang) * self.top_speed(is_boosted) + self.head_start;
        let columns = if ceiling == SKY { 1e9 } else { distance / map.grid.side.to_f64() };
        let columns = Reverse(-columns.ceil().min(1e9) as i32);
        Flight { ceiling, columns, cell: cell as u32, came: 0, is_boosted }
    }

    fn top_speed(&self, is_boosted: bool) -> f64 {
        self.speed + if is_boosted { self.boost } else { 0.0 }
    }

    /// What each column of a fall costs in height, in steps. The last is for all the rest.
    fn drops(&self, map: &Map, is_boosted: bool) -> Vec<i64> {
        let Fall { early: (early, threshold), late, fastest, pieces } = self.fall;
        let seconds = map.grid.side.to_f64() / self.top_speed(is_boosted);
        if !seconds.is_normal() || early <= 0.0 {
            return vec![0];
        }
        let speed_at =
            |time: f64| (early * time).min(threshold) + late * (time - threshold / early).max(0.0);
        let mut drops = Vec::new();
        for column in 0..1000 {
            let time = f64::from(column) * seconds / pieces;
            let speed = speed_at(time).min(fastest);
            drops.push(Fixed::from(speed * seconds).steps().saturating_sub(1).max(0));
            if speed == fastest || time > LONGEST_ACCELERATION {
                break;
            }
        }
        drops
    }

    fn is_carried(&self, cell: &Cell) -> bool {
        cell.bodies.has_other_than(self.body)
            || self.travel == Travel::CarriedAnywhere
            || (self.travel == Travel::CarriedInAir && !cell.is_solid_below)
    }

    /// Whether it can take itself over the line at `x`.
    fn walks_over(&self, x: Fixed, heading: Heading) -> bool {
        let is_allowed = match heading {
            Heading::Left => self.limits.0.is_none_or(|limit| x > limit),
            _ => self.limits.1.is_none_or(|limit| x <= limit),
        };
        is_allowed && self.speed + self.head_start > 0.0
    }
}

impl Flood {
    /// The cells that `mover` may get to from `seeds`, in order; `None` if the work runs out first.
    pub(super) fn run(
        &mut self,
        map: &Map,
        mover: &Mover,
        seeds: impl IntoIterator<Item = Flight>,
        work_left: &mut usize,
    ) -> Option<Vec<usize>> {
        self.latest.resize(map.grid.len(), 0);
        let drops = [false, true].map(|is_boosted| mover.drops(map, is_boosted));
        seeds.into_iter().for_each(|seed| self.offer(seed));
        while let Some(flight) = self.queue.pop() {
            if self.flights.len() > *work_left {
                *work_left = 0;
                return None;
            }
            if is_open(&map.cells[flight.cell as usize]) {
                self.renew(map, mover, flight);
                self.move_on(map, mover, flight, &drops[usize::from(flight.is_boosted)]);
            }
        }
        *work_left -= self.flights.drain(..).len().min(*work_left);
        self.reached.iter().for_each(|&cell| self.latest[cell] = 0);
        self.reached.sort_unstable();
        Some(std::mem::take(&mut self.reached))
    }

    /// Starts the flight that the ground, a spring or a wall in this cell allows.
    fn renew(&mut self, map: &Map, mover: &Mover, flight: Flight) {
        let (at, cell) = (flight.cell as usize, &map.cells[flight.cell as usize]);
        let stands = cell.is_ground || mover.is_carried(cell);
        let is_boosted = cell.is_moving_ground
            || (flight.is_boosted && (cell.throw.is_some() || cell.slows_fall));
        let thrown = Start::Thrown(cell.throw.unwrap_or(0.0).into());
        if cell.throw.is_some() || (stands && mover.jump.is_some()) {
            self.offer(mover.flight(map, at, thrown, is_boosted));
        } else if stands || cell.slows_fall {
            self.offer(mover.flight(map, at, Start::Dropped(flight.ceiling), is_boosted));
        }
    }

    fn move_on(&mut self, map: &Map, mover: &Mover, flight: Flight, drops: &[i64]) {
        let (at, cell) = (flight.cell as usize, &map.cells[flight.cell as usize]);
        for side in Side::ALL {
            let Some(next) = map.grid.beside(at, side).filter(|&next| is_open(&map.cells[next]))
            else {
                continue;
            };
            let (heading, mut moved) = (side.heading(), Flight { cell: next as u32, ..flight });
            let way = heading.times(Fixed::ONE).sign() as i8;
            if mover.travel == Travel::KeepsToGround && (way == 0 || !map.cells[next].is_ground) {
                continue;
            } else if way != 0 && (cell.shifts || mover.is_carried(cell)) {
                moved.came = 0;
            } else if way != 0 {
                if !mover.walks_over(map.grid.square(at).edge(side), heading) {
                    continue;
                }
                moved.came = way;
                if flight.came == way && flight.ceiling != SKY {
                    let fallen = usize::try_from(flight.columns.0).ok();
                    moved.ceiling -= fallen.map_or(0, |fallen| drops[fallen]);
                    moved.columns.0 = (flight.columns.0 + 1).min(drops.len() as i32 - 1);
                }
            }
            if moved.ceiling >= map.grid.square(next).bottom.steps() {
                self.offer(moved);
            }
        }
    }

    /// Keeps a flight unless one through the same cell is at least as good.
    fn offer(&mut self, flight: Flight) {
        let latest = &mut self.latest[flight.cell as usize];
        let mut link = *latest;
        while let Some(&(other, before)) =
            (link as usize).checked_sub(1).map(|at| &self.flights[at])
        {
            let goes_alike = (other.came == 0 || other.came == flight.came)
                && other.is_boosted == flight.is_boosted;
            if other.ceiling >= flight.ceiling && other.columns >= flight.columns && goes_alike {
                return;
            }
            link = before;
        }
        self.reached.extend((*latest == 0).then_some(flight.cell as usize));
        self.flights.push((flight, *latest));
        *latest = self.flights.len() as u32;
        self.queue.push(flight);
    }
}

fn is_open(cell: &Cell) -> bool {
    !cell.is_wall && !cell.is_fatal
}
