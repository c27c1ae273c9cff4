//! The quickest route.

use std::time::Duration;

use gamma_solver::{Answer, Goal, Solution, Solver};

use crate::drawing::*;

fn fastest(solver: Solver, ticks: u64) -> Solution {
    match solver.time(Duration::MAX).search_only(ticks).fastest(true).solve(&Goal::End).unwrap() {
        Answer::Solved(solution) => solution,
        other => panic!("{other:?}"),
    }
}

#[test]
fn it_keeps_to_a_window_and_is_the_same_on_any_number_of_threads() {
    let game = game(drawn("#g...#...@..G...D# #####.####^^######"));
    let on = |threads, window| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fastest(Solver::new(&game).window(window), 150_000))
    };
    assert_eq!(on(1, 1), on(3, 1));
    assert!(on(1, 6).tightest.is_none_or(|it| it.window >= 6));
}
