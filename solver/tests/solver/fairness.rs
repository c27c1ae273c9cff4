//! Windows, and tidy tapes.

use std::time::Duration;

use gamma_engine::prelude::*;
use gamma_solver::{Answer, Goal, Solution, Solver};

use crate::course::course;
use crate::drawing::*;
use crate::interiors::{maze, tower};

/// The way that the search finds with a window, within a fixed number of ticks.
fn with_window(game: &Game, window: u32) -> Option<Solution> {
    let solver = Solver::new(game).time(Duration::MAX).search_only(300_000).window(window);
    match solver.solve(&Goal::End).unwrap() {
        Answer::Solved(solution) => Some(solution),
        _ => None,
    }
}

/// A floor that ends at 8, and after a gap another that is so much higher and has the door.
fn gap(width: f64, rise: f64, character: Spec) -> Level {
    let mut level = Level::new("Gap");
    level.character(character).spawn("main", (1, 1)).add(Spec::at(0, 0).size(8, 1).platform());
    level.add(Spec::at(8.0 + width, rise - 4.0).size(14, 5).platform());
    level.add(Spec::at(20.0 + width, rise + 1.0).size(1, 6).door());
    level
}

/// On how many ticks a player who holds right can begin to hold jump, and finish.
fn brute_force(game: &Game) -> u32 {
    let finishes = |&press: &u64| {
        let mut world = World::new(game);
        while world.tick() < 300 && world.character().is_alive() {
            let jump = if world.tick() >= press { Input::JUMP } else { Input::NONE };
            world.step(&[Input::RIGHT | jump]);
        }
        world.is_finished()
    };
    (0..120).filter(finishes).count() as u32
}

#[test]
fn the_window_of_a_single_jump_is_what_brute_force_counts() {
    let characters = [Spec::new(), Spec::new().set("coyote_time", 0), Spec::new().speed(10)];
    let mut windows = Vec::new();
    for character in characters {
        for (width, rise) in
            (6..=16).flat_map(|it| [-2.0, 0.0, 2.0].map(|up| (f64::from(it) / 2.0, up)))
        {
            let game = game(gap(width, rise, character.clone()));
            let counted = brute_force(&game);
            if (1..50).contains(&counted) {
                let tightest = solution(&game, &Goal::End).tightest.unwrap();
                assert_eq!(tightest.window, counted, "{width} across, {rise} up: {tightest:?}");
                assert!(tightest.is_press && tightest.action == Input::JUMP, "{tightest:?}");
                windows.push(counted);
            }
        }
    }
    assert!(windows.len() > 60 && windows.contains(&1) && windows.contains(&25), "{windows:?}");
}

#[test]
fn a_window_can_be_demanded_up_to_what_the_jump_allows() {
    let game = game(gap(6.5, 0.0, Spec::new()));
    let counted = brute_force(&game);
    assert_eq!(with_window(&game, counted).unwrap().tightest.unwrap().window, counted);
    assert_eq!(with_window(&game, counted + 1), None);
}

#[test]
fn a_window_leads_the_long_way_round_a_tight_jump() {
    let mut level = gap(7.0, 0.0, Spec::new());
    level
        .add(Spec::at(-6, 3).size(4, 0.5).platform())
        .add(Spec::at(-1, 6).size(14, 0.5).platform());
    let game = game(level);
    let solution = with_window(&game, 8).unwrap();
    assert!(solution.tightest.is_none_or(|it| it.window >= 8), "{:?}", solution.tightest);
    assert!(solution.inputs.contains(&Input::LEFT));
}

#[test]
fn a_gate_that_only_just_stays_open_is_tight() {
    let window = |seconds: f64| {
        let switch = Spec::at(1, 1).size(1, 1).set("opens", "red").set("open_time", seconds);
        let rows = "###################### #.................R..# #.................R..# #.................R..#
            ##########..#.....R..# #.......@...#.....R.D# ######################";
        let mut level = drawn(rows);
        level.add(switch.set("left", 4).with::<gamma_engine::blocks::Switch>());
        with_window(&game(level), 1).unwrap().tightest.map_or(60, |it| it.window)
    };
    // The roof rules out an early jump over the wall, and a late one loses time.
    let [tight, easy] = [1.7, 4.0].map(window);
    assert!(tight < 16 && easy > 24, "{tight} and {easy}");
}

#[test]
fn generated_levels_keep_to_the_window_that_is_demanded() {
    for game in [course(0), maze(0), tower(0)] {
        let solution = with_window(&game, 4).unwrap();
        let moments = Solver::new(&game).tight_moments(&Goal::End, &solution.inputs, 4);
        assert_eq!(moments.unwrap(), []);
    }
}

#[test]
fn the_tightest_of_several_jumps_is_reported_with_its_place() {
    let game = game(drawn(
        "@....................................D #####...######......######....########",
    ));
    let solution = solution(&game, &Goal::End);
    let moments = Solver::new(&game).tight_moments(&Goal::End, &solution.inputs, 60).unwrap();
    let tightest = solution.tightest.unwrap();
    assert!(moments.len() >= 3 && moments.contains(&tightest), "{tightest:?} in {moments:?}");
    assert!(moments.iter().all(|it| it.window >= tightest.window), "{moments:?}");
    assert!((12.0..15.0).contains(&tightest.position.x.to_f64()), "{tightest:?}");
}

/// The inputs of a solution, each once for as long as it is held.
fn lines(game: &Game) -> Vec<Input> {
    let mut inputs = solution(game, &Goal::End).inputs;
    inputs.dedup();
    inputs
}

#[test]
fn a_walk_is_one_line_and_a_jump_two_more() {
    let walk = game(drawn("@......o.............D ######################"));
    assert_eq!((lines(&walk), solution(&walk, &Goal::End).tightest), (vec![Input::RIGHT], None));
    let jump = [Input::RIGHT, Input::RIGHT | Input::JUMP, Input::RIGHT];
    assert_eq!(lines(&game(gap(4.0, 0.0, Spec::new()))), jump);
    // Only the random policy can jump this far.
    assert_eq!(lines(&game(gap(7.0, 0.0, Spec::new()))), jump);
}

#[test]
fn harm_is_taken_only_where_there_is_no_other_way() {
    let health_left = |rows| {
        let game = game_with(rows, |level| level.character(Spec::new().set("health", 5)));
        let mut world = World::new(&game);
        solution(&game, &Goal::End).inputs.iter().for_each(|&input| world.step(&[input]));
        world.character().health()
    };
    assert_eq!(health_left("@.......e.......e....D ####^^^####^^^^#######"), Some(5));
    assert_eq!(health_left("############ #@........D# #####^^#####"), Some(4));
}

/// The presses, each as its action and its first tick, without which the inputs finish the game all the same.
fn needless_presses(game: &Game, inputs: &[Input]) -> Vec<(Input, usize)> {
    let is_needless = |&(action, from): &(Input, usize)| {
        let is_press = inputs[from].has(action) && (from == 0 || !inputs[from - 1].has(action));
        let (mut world, mut is_held) = (World::new(game), true);
        for (tick, &input) in inputs.iter().enumerate().filter(|_| is_press) {
            is_held &= tick < from || input.has(action);
            world.step(&[if is_held && tick >= from { input.without(action) } else { input }]);
        }
        world.is_finished()
    };
    let actions = game.actions().map(|it| it.1);
    let presses = actions.flat_map(|action| (0..inputs.len()).map(move |tick| (action, tick)));
    presses.filter(is_needless).collect()
}

#[test]
fn a_tape_has_no_press_that_it_can_do_without() {
    let rule = "rules.a = { on = 'used', who = 'pool', do.open = 'gate' }
        entities = [{ id = 'pool', type = 'water', left = 4, bottom = 1, width = 1, height = 1 }]";
    let pool = written("############# #......G....# #.@....G..D.# #############", rule);
    let way = solution(&pool, &Goal::End);
    assert_eq!(way.inputs.chunk_by(|a, b| a.has(Input::UP) == b.has(Input::UP)).count(), 3);
    assert!(way.tightest.is_none_or(|it| it.window > 1), "{:?}", way.tightest);

    let steps = game(drawn("...........D ........#### @...#...#### ############"));
    let ladder = game(drawn("......D ...H### ...H### @..H### #######"));
    for game in [pool, steps, ladder] {
        assert_eq!(needless_presses(&game, &solution(&game, &Goal::End).inputs), []);
    }
}
