//! The quickest route.

use std::collections::HashSet;
use std::time::Duration;

use gamma_engine::prelude::*;
use gamma_solver::{Answer, Goal, Solution, Solver};

use crate::drawing::*;

fn fastest(solver: Solver, ticks: u64) -> Solution {
    match solver.time(Duration::MAX).search_only(ticks).fastest(true).solve(&Goal::End).unwrap() {
        Answer::Solved(solution) => solution,
        other => panic!("{other:?}"),
    }
}

/// The fewest ticks that finish a game, by a breadth-first search of all its states.
fn optimum(game: &Game) -> usize {
    let headings = [Input::NONE, Input::LEFT, Input::RIGHT];
    let (mut worlds, mut seen, mut next) =
        (vec![World::new(game)], HashSet::new(), World::new(game));
    loop {
        for world in std::mem::take(&mut worlds) {
            for input in headings.into_iter().flat_map(|it| [it, it | Input::JUMP]) {
                next.restore(&world);
                next.step(&[input]);
                if next.is_finished() {
                    return next.tick() as usize;
                }
                // Nothing else can differ in these rooms, and affect what follows.
                let me = next.character();
                let state = (me.bounds().position(), me.velocity().y, input.has(Input::JUMP));
                if me.is_alive() && seen.insert(state) {
                    worlds.push(next.clone());
                }
            }
        }
    }
}

#[test]
fn it_is_within_two_percent_of_the_optimum() {
    // With no inertia and no assists, a room has few enough states to try them all.
    let fields = [("acceleration", 9000), ("deceleration", 9000), ("air_control", 1)];
    let assists = ["coyote_time", "jump_buffer", "corner_correction"].map(|it| (it, 0));
    let character = fields
        .into_iter()
        .chain(assists)
        .fold(Spec::new(), |it, (name, value)| it.set(name, value));
    let rooms = [
        "############ #..........# #..........# #......#...# #@..#..#..D# #####^^#####",
        "######### #D......# ######..# #.......# #..###### #.......# #.....@.# #########",
        "########## #@.......# #######..# #........# #..####### #.......D# ##########",
    ];
    let mut gained = 0;
    for rows in rooms {
        let game = game_with(rows, |level| level.character(character.clone()));
        let (found, optimum) = (fastest(Solver::new(&game), 300_000).inputs.len(), optimum(&game));
        assert!(
            found >= optimum && found * 100 <= optimum * 102,
            "{found} for {optimum} in {rows}"
        );
        gained += solution(&game, &Goal::End).inputs.len() - found;
    }
    assert!(gained > 5, "the plain routes are only {gained} ticks slower");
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
