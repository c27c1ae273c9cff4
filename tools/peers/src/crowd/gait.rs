//! How a crowd behaves, seen from outside, and the checks that two crowds did the same work.
//!
//! Engines round and draw lots in their own ways, so walkers are compared as a crowd, not one by one.

use std::collections::HashSet;
use std::fmt;

use glam::DVec2;

use super::workload::Crowd;
use super::{Simulation, TICK, Walker};
use crate::race::{Outcome, require};

pub(super) const WATCHED_TICKS: u32 = 20;
/// How far a peer's speeds may be from Gamma's, as a share of them.
const SPEED_TOLERANCE: f64 = 0.25;
/// How far its share of grounded walkers may be from Gamma's.
const GROUNDED_TOLERANCE: f64 = 0.1;
/// A solver lets boxes overlap. By more than this many units on both axes, they have sunk.
const SUNK: f64 = 0.25;
/// For each walker, how many of a peer's may have sunk into the terrain, and how many pairs.
const SUNK_TOLERANCE: f64 = 0.03;

#[derive(Clone)]
pub(super) struct Gait {
    name: &'static str,
    walkers: usize,
    /// The mean distance covered along each axis, in units a second.
    pub(super) speed: DVec2,
    pub(super) grounded: f64,
    in_terrain: Overlaps,
    in_each_other: Overlaps,
}

#[derive(Clone, Default)]
struct Overlaps {
    all: usize,
    sunk: usize,
}

impl Overlaps {
    fn note(&mut self, walker: &Walker, min: DVec2, max: DVec2) {
        let depth = (walker.max.min(max) - walker.min.max(min)).min_element();
        self.all += usize::from(depth > 0.0);
        self.sunk += usize::from(depth > SUNK);
    }

    /// Outside the warren, everything counts as terrain.
    fn with_terrain(walkers: &[Walker], crowd: &Crowd) -> Self {
        let solids: HashSet<_> = crowd.solids().collect();
        let mut overlaps = Self::default();
        for walker in walkers {
            let cells = |axis: usize| walker.min[axis] as usize..=walker.max[axis] as usize;
            for (x, y) in cells(0).flat_map(|x| cells(1).map(move |y| (x, y))) {
                if x >= crowd.columns || y >= crowd.rows || solids.contains(&(x, y)) {
                    let corner = DVec2::new(x as f64, y as f64);
                    overlaps.note(walker, corner, corner + 1.0);
                }
            }
        }
        overlaps
    }

    fn among(mut walkers: Vec<Walker>) -> Self {
        walkers.sort_by(|one, other| one.min.x.total_cmp(&other.min.x));
        let mut overlaps = Self::default();
        for (place, walker) in walkers.iter().enumerate() {
            let near = walkers[place + 1..].iter().take_while(|other| other.min.x < walker.max.x);
            near.for_each(|other| overlaps.note(walker, other.min, other.max));
        }
        overlaps
    }
}

impl Gait {
    /// Plays a few more ticks. Overlaps are counted after the last.
    pub(super) fn watch(simulation: &mut dyn Simulation, crowd: &Crowd) -> Self {
        let (mut walkers, mut distance, mut grounded) = (simulation.walkers(), DVec2::ZERO, 0);
        for _ in 0..WATCHED_TICKS {
            simulation.step();
            let before = std::mem::replace(&mut walkers, simulation.walkers());
            let steps = walkers.iter().zip(before).map(|(now, then)| (now.min - then.min).abs());
            distance += steps.sum::<DVec2>();
            grounded += walkers.iter().filter(|walker| walker.grounded).count();
        }
        let samples = f64::from(WATCHED_TICKS) * walkers.len() as f64;
        Self {
            name: simulation.name(),
            walkers: walkers.len(),
            speed: distance / samples / f64::from(TICK),
            grounded: grounded as f64 / samples,
            in_terrain: Overlaps::with_terrain(&walkers, crowd),
            in_each_other: Overlaps::among(walkers),
        }
    }

    pub(super) fn check_clear_of_terrain(&self) -> Outcome<()> {
        self.require(self.in_terrain.all == 0, "has walkers in the terrain")
    }

    pub(super) fn check_no_overlaps(&self) -> Outcome<()> {
        self.require(self.in_each_other.all == 0, "has walkers that overlap")
    }

    pub(super) fn check_few_sunk(&self) -> Outcome<()> {
        self.require(self.are_few(self.in_each_other.sunk), "lets walkers through each other")
    }

    pub(super) fn check_like(&self, ours: &Self) -> Outcome<()> {
        let is_near = |axis: usize| (self.speed / ours.speed - 1.0)[axis].abs() < SPEED_TOLERANCE;
        self.require(self.walkers == ours.walkers, "has another number of walkers")?;
        self.require(self.are_few(self.in_terrain.sunk), "has other terrain")?;
        self.require(is_near(0), "walks another distance")?;
        self.require(is_near(1), "jumps and falls another distance")?;
        let grounded_alike = (self.grounded - ours.grounded).abs() < GROUNDED_TOLERANCE;
        self.require(grounded_alike, "has another share on the ground")
    }

    fn are_few(&self, sunk: usize) -> bool {
        sunk as f64 <= SUNK_TOLERANCE * self.walkers as f64
    }

    fn require(&self, holds: bool, fault: &str) -> Outcome<()> {
        require(holds, format!("{} {fault}", self.name))
    }
}

impl fmt::Display for Gait {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, walkers, speed, grounded, in_terrain, in_each_other } = self;
        write!(f, "{name}: {walkers} walkers, {:.2} units/s across and {:.2} ", speed.x, speed.y)?;
        write!(f, "up or down, {:.0}% grounded; ", grounded * 100.0)?;
        write!(f, "{} in terrain ({} deep), ", in_terrain.all, in_terrain.sunk)?;
        write!(f, "{} pairs overlap ({} deep)", in_each_other.all, in_each_other.sunk)
    }
}
