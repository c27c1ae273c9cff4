//! Walkers in a warren: what a tick costs, and a snapshot.

mod gait;
mod godot;
mod ours;
mod platformer;
mod rapier;
#[cfg(test)]
mod tests;
#[path = "../../../../engine/benches/crowd/workload.rs"]
mod workload;

use glam::DVec2;

use self::gait::Gait;
use self::godot::GodotRun;
use self::platformer::Platformer;
use self::rapier::{Drive, Rapier};
use self::workload::Crowd;
use crate::race::{Outcome, Row, Workload, require, take_turns, timed};

const SEED: u64 = 1;
const WARM_TICKS: u32 = 60;
const TIMED_TICKS: u32 = 120;
/// Seconds.
const TICK: f32 = 1.0 / gamma_engine::TICKS_PER_SECOND as f32;

const A: Workload = Workload {
    name: "Crowd A",
    unit: "ns a walker-tick",
    at_least: 4.0,
    from_size: 10_000,
    aim: 6.0,
};
const B: Workload = Workload { name: "Crowd B", at_least: 12.0, aim: 25.0, ..A };
const KINEMATIC: Workload =
    Workload { name: "Crowd A, as kinematic bodies", at_least: 50.0, aim: 100.0, ..A };
const SNAPSHOT: Workload =
    Workload { name: "Snapshot and restore", unit: "µs", at_least: 25.0, aim: 60.0, ..A };

/// A walker's box in units, with y up.
#[derive(Clone, Copy, PartialEq)]
struct Walker {
    min: DVec2,
    max: DVec2,
    grounded: bool,
}

/// A crowd in one engine.
trait Simulation {
    fn name(&self) -> &'static str;

    /// A whole tick: steering, jumping, falling and colliding.
    fn step(&mut self);

    /// In the crowd's order.
    fn walkers(&self) -> Vec<Walker>;

    fn play(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.step());
    }
}

/// A simulation that keeps one snapshot.
trait Rewind: Simulation {
    fn save(&mut self);

    /// Goes back to the snapshot, which stays, and is then ready to step.
    fn restore(&mut self);
}

type Start = fn(&Crowd) -> Box<dyn Simulation>;

pub(crate) fn through_each_other(size: usize) -> Outcome<Vec<Row>> {
    let ours: Start = |crowd| Box::new(crowd.world(false));
    let (row, [ours, theirs]) = ticks(A, size, [ours, |crowd| Box::new(Platformer::new(crowd))])?;
    ours.check_clear_of_terrain()?;
    theirs.check_like(&ours)?;
    Ok(vec![row])
}

pub(crate) fn blocking_each_other(size: usize) -> Outcome<Vec<Row>> {
    let ours: Start = |crowd| Box::new(crowd.world(true));
    let theirs: Start = |crowd| Box::new(Rapier::new(crowd, Drive::Dynamic));
    let (row, [ours, theirs]) = ticks(B, size, [ours, theirs])?;
    ours.check_clear_of_terrain()?;
    ours.check_no_overlaps()?;
    theirs.check_like(&ours)?;
    theirs.check_few_sunk()?;
    Ok(vec![row])
}

/// Godot is so much slower that it has only one pass.
pub(crate) fn against_godot(size: usize) -> Outcome<Vec<Row>> {
    if size > crate::godot::MAX_SIZE {
        return Ok(Vec::new());
    }
    let (mut row, [ours]) = ticks(KINEMATIC, size, [|crowd| Box::new(crowd.world(false))])?;
    let crowd = Crowd::new(size, SEED);
    let mut run = GodotRun::new(&crowd)?;
    row.peers.push((run.name(), nanoseconds(run.seconds, size)));
    let theirs = Gait::watch(&mut run, &crowd);
    eprintln!("  {theirs}");
    theirs.check_like(&ours)?;
    Ok(vec![row])
}

/// The cost of a walker-tick, if the timed ticks of `size` walkers took so many `seconds`.
fn nanoseconds(seconds: f64, size: usize) -> f64 {
    seconds * 1e9 / f64::from(TIMED_TICKS) / size as f64
}

/// Every pass begins anew, so that all of them time the same ticks. The last is then watched.
fn ticks<const N: usize>(
    workload: Workload,
    size: usize,
    starts: [Start; N],
) -> Outcome<(Row, [Gait; N])> {
    let crowd = Crowd::new(size, SEED);
    let mut contestants = starts.map(|start| (start, start(&crowd)));
    let times = take_turns(&mut contestants, |(start, simulation)| {
        *simulation = start(&crowd);
        simulation.play(WARM_TICKS);
        Ok([timed(|| simulation.play(TIMED_TICKS))])
    })?;
    let costs = times.into_iter().map(|[seconds]| nanoseconds(seconds, size));
    let names = contestants.iter().map(|(_, simulation)| simulation.name());
    let row = Row::new(workload, size, names.zip(costs));
    let gaits = contestants.map(|(_, mut simulation)| Gait::watch(&mut *simulation, &crowd));
    gaits.iter().for_each(|gait| eprintln!("  {gait}"));
    Ok((row, gaits))
}

/// Crowd B, saved and restored with a tick after each, as in rollback. Only the copying is timed.
pub(crate) fn snapshots(size: usize) -> Outcome<Vec<Row>> {
    let crowd = Crowd::new(size, SEED);
    let mut contestants: [Box<dyn Rewind>; 2] = [
        Box::new(ours::Rewinding::new(crowd.world(true))),
        // With no contacts to copy, this is rapier's quickest world to clone.
        Box::new(Rapier::new(&crowd, Drive::Kinematic)),
    ];
    contestants.iter_mut().for_each(|contestant| contestant.play(WARM_TICKS));
    let times = take_turns(&mut contestants, |contestant| {
        let saving = timed(|| contestant.save());
        contestant.step();
        let restoring = timed(|| contestant.restore());
        contestant.step();
        Ok([saving + restoring])
    })?;
    contestants.iter_mut().try_for_each(|contestant| check_rewinds(&mut **contestant, size))?;
    let costs = contestants.iter().zip(times).map(|(it, [seconds])| (it.name(), seconds * 1e6));
    Ok(vec![Row::new(SNAPSHOT, size, costs)])
}

/// After a restore, all `size` walkers must be where they were, and go on as they did.
fn check_rewinds(contestant: &mut dyn Rewind, size: usize) -> Outcome<()> {
    let film = |contestant: &mut dyn Rewind| {
        let before = contestant.walkers();
        contestant.play(3);
        [before, contestant.walkers()]
    };
    contestant.save();
    let first = film(contestant);
    contestant.restore();
    let name = contestant.name();
    require(first[0].len() == size && first[0] != first[1], format!("{name} has no live crowd"))?;
    require(film(contestant) == first, format!("{name} goes another way after a restore"))?;
    eprintln!("  {name}: replays the same ticks after a restore");
    Ok(())
}
