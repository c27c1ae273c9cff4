//! Playing at random in search of faults.

mod fault;
mod shrink;

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::time::{Duration, Instant};

use gamma_engine::{Game, Input, World};
use gamma_levels::Tape;
use gamma_solver::{Answer, Goal, Solver};
use rayon::prelude::*;

pub(crate) use self::fault::{Fault, Kind};
use crate::inspect::SyncTest;
use crate::random_input::RandomInput;
use crate::scenario::panic_text;

/// Playing each tick twice is slow, so only one run in so many does it.
const RUNS_PER_SYNC_TEST: u64 = 4;
const MOST_FINDINGS: usize = 5;
/// What the solver may spend on a route. Memory runs out first, and at the same point on any machine.
const ROUTE_MEGABYTES: usize = 16;

/// How much to play.
pub(crate) struct Plan {
    pub(crate) seed: u64,
    pub(crate) runs: u64,
    /// Of random play, in each run.
    pub(crate) ticks: u64,
    /// No run begins after this long.
    pub(crate) time: Duration,
}

/// A fault, and inputs whose last tick shows it.
pub(crate) struct Finding {
    pub(crate) fault: Fault,
    pub(crate) tape: Tape,
}

pub(crate) struct Outcome {
    pub(crate) runs: u64,
    pub(crate) ticks: u64,
    /// Each unlike the others, and shrunk.
    pub(crate) findings: Vec<Finding>,
    /// What the game said, if it panicked while the solver was playing it.
    pub(crate) panic_on_route: Option<String>,
}

/// Chance alone gets nowhere in a level, so most runs first follow part of the solver's way through it.
pub(crate) fn fuzz(game: &Game, plan: &Plan) -> Outcome {
    let (began, route) = (Instant::now(), quietly(|| route(game, plan.time / 2)));
    let mut outcome =
        Outcome { runs: 0, ticks: 0, findings: vec![], panic_on_route: route.clone().err() };
    let route = route.unwrap_or_default();
    let batch = 4 * rayon::current_num_threads() as u64;
    while outcome.runs < plan.runs && (outcome.runs == 0 || began.elapsed() < plan.time) {
        let numbers = outcome.runs..plan.runs.min(outcome.runs + batch);
        outcome.runs = numbers.end;
        let runs: Vec<_> =
            numbers.into_par_iter().map(|number| run(game, plan, &route, number)).collect();
        for (ticks, finding) in runs {
            outcome.ticks += ticks;
            let is_new =
                |new: &Finding| outcome.findings.iter().all(|old| !old.fault.is_like(&new.fault));
            let finding = finding.filter(|it| outcome.findings.len() < MOST_FINDINGS && is_new(it));
            outcome.findings.extend(finding);
        }
    }
    outcome.findings =
        outcome.findings.into_par_iter().map(|it| shrink::shrink(game, it)).collect();
    outcome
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

/// Returns how many ticks were played, too.
fn run(game: &Game, plan: &Plan, route: &[Input], number: u64) -> (u64, Option<Finding>) {
    let mut random = fastrand::Rng::with_seed(plan.seed.rotate_left(32) ^ number);
    // The first run follows all of the route, and the second none of it.
    let followed = [route.len() as u64, 0].get(number as usize).copied();
    let followed = followed.unwrap_or_else(|| random.u64(..=route.len() as u64));
    let (mut player, mut tape) = (RandomInput::new(game, random.u64(..)), Tape::default());
    let fault =
        play(game, number.is_multiple_of(RUNS_PER_SYNC_TEST), &mut tape, |tick, tape| match tick {
            _ if tick < followed => tape.push(&[route[tick as usize]]),
            _ if tick - followed < plan.ticks => tape.push(player.next()),
            _ => {}
        });
    (tape.ticks(), fault.map(|fault| Finding { fault, tape }))
}

/// Plays a tape, which `extend` may add to before each tick, and cuts it short at the first fault.
fn play(
    game: &Game,
    checks_sync: bool,
    tape: &mut Tape,
    mut extend: impl FnMut(u64, &mut Tape),
) -> Option<Fault> {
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
            let inputs = tape.after(ticks - 1);
            match sync_test.as_mut().map(|test| test.step(&mut world, inputs)) {
                Some(Err(difference)) => return Some(Fault::mismatch(&difference)),
                Some(Ok(())) => {}
                None => world.step(inputs),
            }
            if let Some(fault) = Fault::in_world(&world) {
                return Some(fault);
            }
        }
        None
    });
    tape.truncate(ticks);
    played.unwrap_or_else(|message| Some(Fault::panic(ticks, &message)))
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
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(was_quiet);
    result.map_err(|panic| panic_text(&*panic).into())
}
