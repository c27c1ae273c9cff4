//! The memory budget holds for the whole run. This is a program of its own, with one test, because
//! it counts every allocation of the process.

use std::time::Duration;

use gamma_engine::prelude::*;
use gamma_solver::{Answer, Goal, Solver, Spent};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The answer, and the most megabytes that finding it took.
fn solve(game: &Game, megabytes: usize) -> (Answer, f32) {
    let (solver, before) = (Solver::new(game).megabytes(megabytes), HEAP.current_usage_as_mb());
    HEAP.reset_peak_usage();
    let answer = solver.time(Duration::MAX).solve(&Goal::End).unwrap();
    (answer, HEAP.peak_usage_as_mb() - before)
}

fn corridor(levels: u32) -> Game {
    let levels = (1..=levels).map(|number| {
        let (mut level, door) = (Level::new("Room"), Spec::at(2, 0).size(1, 1).door());
        level.add(Spec::at(0, -1).size(4, 1));
        level.add(if number < levels { door.set("level", number) } else { door });
        level
    });
    Game::new(levels).unwrap()
}

#[test]
fn memory_keeps_to_the_budget_and_grows_with_the_number_of_levels() {
    let [few, many] = [60, 240].map(|levels| solve(&corridor(levels), 1024));
    assert!(matches!(many.0, Answer::Solved(_)));
    assert!(many.1 < 5.0 * few.1, "{} MB, then {} MB", few.1, many.1);

    // At full detail, the maps of this level take many times the budget.
    let mut vast = Level::new("Vast");
    vast.add(Spec::at(-700, -1).size(1400, 1)).add(Spec::at(0, 700).size(1, 1).door());
    vast.add(Spec::at(5, 0).size(1, 1).set("velocity", [0, 1]).pushable());
    let (answer, megabytes) = solve(&Game::new([vast]).unwrap(), 2);
    assert!(matches!(answer, Answer::Undecided(_, doubt) if doubt.spent == Spent::Memory));
    assert!(megabytes < 2.0, "{megabytes} MB");
}
