//! The crowd in Godot: a `KinematicBody2D` for each walker, moved by one script.

use glam::DVec2;
use serde_json::json;

use super::gait::WATCHED_TICKS;
use super::workload::{Crowd, GRAVITY, JUMP_ODDS, JUMP_SPEED, MAX_FALL, WALK_SPEED, WALKER};
use super::{Simulation, TIMED_TICKS, WARM_TICKS, Walker};
use crate::godot;
use crate::race::Outcome;

/// A recording of a run that has ended. It plays back the ticks that followed the timed ones.
pub(super) struct GodotRun {
    /// What the timed ticks took, by the clock.
    pub(super) seconds: f64,
    /// For each tick yet to be played back, each walker's centre and whether it is on the ground.
    ticks: Vec<Vec<(f64, f64, bool)>>,
}

impl GodotRun {
    pub(super) fn new(crowd: &Crowd) -> Outcome<Self> {
        let work = json!({
            "solids": crowd.solids().collect::<Vec<_>>(),
            "walkers": crowd.walkers,
            "size": WALKER,
            "speed": WALK_SPEED,
            "gravity": GRAVITY,
            "max_fall": MAX_FALL,
            "jump_speed": JUMP_SPEED,
            "jump_odds": JUMP_ODDS,
            "warm_ticks": WARM_TICKS,
            "timed_ticks": TIMED_TICKS,
            "watched_ticks": WATCHED_TICKS,
        });
        let folder = tempfile::tempdir()?;
        let printed = godot::output_of(&mut godot::command("crowd.gd", &work, folder.path())?)?;
        let microseconds = printed.lines().find_map(|line| line.parse::<f64>().ok());
        let ticks = printed.lines().filter(|line| line.starts_with('[')).map(serde_json::from_str);
        Ok(Self {
            seconds: microseconds.ok_or("Godot printed no time")? / 1e6,
            ticks: ticks.collect::<Result<_, _>>()?,
        })
    }
}

impl Simulation for GodotRun {
    fn name(&self) -> &'static str {
        "Godot"
    }

    fn step(&mut self) {
        self.ticks.remove(0);
    }

    fn walkers(&self) -> Vec<Walker> {
        let half = DVec2::from(WALKER) / 2.0;
        let walkers = self.ticks[0].iter().map(|&(x, y, grounded)| {
            let centre = DVec2::new(x, y);
            Walker { min: centre - half, max: centre + half, grounded }
        });
        walkers.collect()
    }
}
