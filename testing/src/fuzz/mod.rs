//! Playing at random in search of what should never happen.
//!
//! Each run follows part of the solver's route and then presses keys at random, checking the world after
//! every tick. The tape of each distinct violation is then shrunk. A seed always gives the same runs.

mod shrink;
mod violation;

use std::cell::Cell;
use std::panic;
use std::sync::Once;
use std::time::{Duration, Instant};

use gamma_engine::{Game, Input, World};
use gamma_levels::Tape;
use gamma_solver::{Answer, Goal, Solver};
use rayon::prelude::*;

pub use self::violation::{Violation, ViolationKind};
use crate::inspect::{SyncTest, catch_panic, step};
use crate::random_input::RandomInput;

/// Playing each tick twice is slow, so only one run in so many does it.
const RUNS_PER_SYNC_TEST: u64 = 4;
const MOST_FINDINGS: usize = 5;
/// What the solver may spend on a route. Memory runs out first, and at the same point on any machine.
const ROUTE_MEGABYTES: usize = 16;

/// How much to play.
pub struct FuzzOptions {
    /// Chooses the runs.
    pub seed: u64,
    /// How many times to play.
    pub runs: u64,
    /// How many ticks of each run are random.
    pub ticks: u64,
    /// No run begins after this long.
    pub time: Duration,
}

/// A violation, and inputs whose last tick shows it.
pub struct Finding {
    /// What went wrong.
    pub violation: Violation,
    /// The inputs that lead to it.
    pub tape: Tape,
}

/// What fuzzing did and found.
pub struct FuzzReport {
    /// How many runs were played.
    pub runs: u64,
    /// How many ticks they had in all.
    pub ticks: u64,
    /// One for each distinct violation, with its tape shrunk.
    pub findings: Vec<Finding>,
    /// What the game said, if it panicked while the solver was playing it.
    pub panic_on_route: Option<String>,
}

/// Fuzzes a game. Chance alone gets nowhere in a level, so most runs first follow part of the solver's way through it.
pub fn fuzz(game: &Game, options: &FuzzOptions) -> FuzzReport {
    let (began, route) = (Instant::now(), quietly(|| route(game, options.time / 2)));
    let mut report =
        FuzzReport { runs: 0, ticks: 0, findings: vec![], panic_on_route: route.clone().err() };
    let route = route.unwrap_or_default();
    let batch = 4 * rayon::current_num_threads() as u64;
    while report.runs < options.runs && (report.runs == 0 || began.elapsed() < options.time) {
        let numbers = report.runs..options.runs.min(report.runs + batch);
        report.runs = numbers.end;
        let runs: Vec<_> =
            numbers.into_par_iter().map(|number| run(game, options, &route, number)).collect();
        for (ticks, finding) in runs {
            report.ticks += ticks;
            let is_new = |new: &Finding| {
                report.findings.iter().all(|old| !old.violation.is_like(&new.violation))
            };
            let finding = finding.filter(|it| report.findings.len() < MOST_FINDINGS && is_new(it));
            report.findings.extend(finding);
        }
    }
    report.findings = report.findings.into_par_iter().map(|it| shrink::shrink(game, it)).collect();
    report
}

/// The inputs to the end of the game, or as near as the solver gets.
fn route(game: &Game, time: Duration) -> Vec<Input> {
    let solver = Solver::new(game).megabytes(ROUTE_MEGABYTES).time(time);
    match solver.solve(&Goal::End).or_else(|_| solver.solve(&Goal::AnyDoor)) {
        Ok(Answer::Solved(solution)) => solution.inputs,
        Ok(Answer::Unreachable(furthest) | Answer::Undecided(furthest, _)) => furthest.inputs,
        Err(_) => Vec::new(),
    }
}

/// Plays one run, and gives its length in ticks and what it found.
fn run(game: &Game, options: &FuzzOptions, route: &[Input], number: u64) -> (u64, Option<Finding>) {
    let mut random = fastrand::Rng::with_seed(options.seed.rotate_left(32) ^ number);
    // The first run follows all of the route, and the second none of it.
    let followed = [route.len() as u64, 0].get(number as usize).copied();
    let followed = followed.unwrap_or_else(|| random.u64(..=route.len() as u64));
    let (mut player, mut tape) = (RandomInput::new(game, random.u64(..)), Tape::default());
    let violation =
        play(game, number.is_multiple_of(RUNS_PER_SYNC_TEST), &mut tape, |tick, tape| match tick {
            _ if tick < followed => tape.push(&[route[tick as usize]]),
            _ if tick - followed < options.ticks => tape.push(player.next_tick()),
            _ => {}
        });
    (tape.ticks(), violation.map(|violation| Finding { violation, tape }))
}

/// Plays a tape, which `extend` may add to before each tick, and cuts it short at the first violation.
fn play(
    game: &Game,
    checks_sync: bool,
    tape: &mut Tape,
    mut extend: impl FnMut(u64, &mut Tape),
) -> Option<Violation> {
    let mut ticks = 0;
    let played = quietly(|| {
        let mut world = World::new(game);
        let mut sync_test = checks_sync.then(|| SyncTest::new(&world));
        while !world.is_finished() {
            extend(ticks, tape);
            if ticks == tape.ticks() {
                break;
            }
            ticks += 1;
            let desync = step(&mut world, tape.after(ticks - 1), &mut sync_test).err();
            if let Some(violation) =
                desync.map(Violation::desync).or_else(|| Violation::in_world(&world))
            {
                return Some(violation);
            }
        }
        None
    });
    tape.truncate(ticks);
    played.unwrap_or_else(|message| Some(Violation::panic(ticks, &message)))
}

/// Catches a panic without printing it: shrinking one sets it off hundreds of times.
fn quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_QUIET.get() {
                usual(panic);
            }
        }));
    });
    let was_quiet = IS_QUIET.replace(true);
    let result = catch_panic(work);
    IS_QUIET.set(was_quiet);
    result
}
