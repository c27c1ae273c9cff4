//! Soft-locks, dead ends, and what can be reached from a state of play.

use std::time::Duration;

use gamma_engine::prelude::*;
use gamma_solver::{Certainty, Goal, GoalError, SoftLocks, Solver};

use crate::drawing::{drawn, game, game_with, solution, written};
use crate::planted::Plant;

const PIT: &str = "
    #.@.......D.#
    #####...#####
    #####...#####
    #####...#####
    #####...#####
    #####...#####
    #####..C#####
    #############";

/// The time is only there to end a test that fails.
fn analyse(game: &Game, goal: &Goal, most_ticks: Option<u64>) -> SoftLocks {
    let solver = Solver::new(game).time(Duration::from_secs(300));
    solver.soft_locks(goal, &solution(game, goal).inputs, most_ticks).unwrap()
}

fn played(game: &Game, inputs: &[Input]) -> World {
    let mut world = World::new(game);
    inputs.iter().for_each(|&input| world.step(&[input]));
    world
}

#[test]
fn a_checkpoint_in_a_pit_is_a_soft_lock_and_its_tape_leads_there() {
    let game = game(drawn(PIT));
    let [it] = &analyse(&game, &Goal::End, None).found[..] else { panic!("not one soft-lock") };
    assert_eq!((&it.certainty, it.needs_continue), (&Certainty::Proven, false));
    assert!(it.describe(&game).ends_with("after reaching the checkpoint at [7, 1] in `Drawn`"));
    let end = played(&game, &it.inputs);
    assert!(end.character().bounds().bottom == 1 && end.character().checkpoint().is_some());
}

#[test]
fn a_pit_that_continue_gets_out_of_is_only_a_dead_end() {
    let found = analyse(&game(drawn(&PIT.replace('C', "."))), &Goal::End, None);
    assert!(found.found.is_empty() && found.effort.has_run_dry);
    assert!(matches!(found.levels[0].dead_ends[..], [place] if place.bottom == 1));

    let spiked = analyse(&game(drawn(&PIT.replace('C', "^"))), &Goal::End, None);
    assert_eq!(spiked.levels[0].dead_ends, []);
}

#[test]
fn nothing_is_lost_once_the_goal_has_been_reached() {
    let prize = Spec::at(4, 7).size(1, 9).id("prize").collectable();
    let game = game_with(PIT, |level| level.add(prize));
    assert_eq!(analyse(&game, &Goal::Named("prize".into()), None).found, []);
}

#[test]
fn an_answer_that_wastes_what_a_gate_costs_is_a_soft_lock() {
    let rest = "entities = [{ type = 'gate', left = 8, bottom = 1, width = 1, height = 9, costs.score = 2 }]
        [rules.beggar]
        on = 'used'
        who = 'hermit'
        do = { ask = 'Alms?', choices = [{ text = 'No' }, { text = 'Yes', do = { add = { score = -1 } } }] }";
    let game = written("#@.oo.h...D# ############", rest);
    let found = analyse(&game, &Goal::End, None).found;
    assert_eq!((&*found[0].cause, &found[0].certainty), ("using the thing", &Certainty::Proven));
    assert!(played(&game, &found[0].inputs).character().score() < 2);
}

#[test]
fn a_goal_can_be_lost_by_waiting() {
    let raft = "entities = [{ id = 'raft', type = 'platform', left = 3, bottom = 1, width = 4, height = 1, velocity = [2, 0] }]";
    let back = "rules.back = { on = 'died', do = [{ move_to = [3, 1], entity = 'raft' }, { launch = [2, 0], entity = 'raft' }] }";
    let flood = "entities = [{ type = 'death_platform', left = 0, top = -2, width = 20, height = 900, velocity = [0, 0.5] }]";
    let timer =
        "rules.late = { every = 45, once = true, do = { set_tile = 'platform', at = [6, 1] } }";
    let (lake, hall) =
        ("#@...............D# ###^^^^^^^^^^^^####", "########### #@.......D# ###########");
    let cause = |rows, rest: &str| {
        let found = analyse(&written(rows, rest), &Goal::End, None).found;
        Vec::from_iter(found.into_iter().map(|it| it.cause))
    };
    assert_eq!(cause(lake, raft), ["missing the platform `raft`"]);
    assert_eq!(cause(hall, flood), ["being overtaken by the hazard"]);
    assert_eq!(cause(hall, timer), ["waiting for 50 seconds"]);
    assert_eq!(cause(lake, &format!("{raft}\n{back}")), [""; 0]);
    assert_eq!(cause(hall, raft), [""; 0]);

    // In a large level, a search is slow to try dying.
    let shore = "{ left = -150, right = 0, top = 2, height = 1 }, { left = -151, right = -150, top = 99, bottom = 0 }]";
    let shore = format!("{}, {shore}\n{back}", raft.trim_end_matches(']'));
    assert_eq!(cause(lake, &shore), [""; 0]);
}

#[test]
fn a_limit_on_ticks_gives_the_same_answer_each_time_and_says_that_more_is_left() {
    let game = Plant::Crate.game(1, true);
    let found = analyse(&game, &Goal::End, Some(20_000));
    assert!(!found.effort.has_run_dry && found.effort.ticks < 40_000, "{:?}", found.effort);
    assert_eq!(found, analyse(&game, &Goal::End, Some(20_000)));
}

#[test]
fn it_needs_a_route_that_reaches_the_goal() {
    let refusal = Solver::new(&game(drawn(PIT))).soft_locks(&Goal::End, &[Input::LEFT], None);
    assert_eq!(refusal, Err(GoalError::NotARoute));
}

#[test]
fn what_can_be_reached_depends_on_where_the_character_stands() {
    let game = game(drawn(PIT));
    let highest = |world: &World| {
        let mut squares = Vec::new();
        let show = |reached| {
            squares = reached;
            true
        };
        Solver::new(&game).reach(world, show).unwrap();
        squares.iter().map(|it| it.bottom).max().unwrap()
    };
    let mut world = World::new(&game);
    assert!(highest(&world) >= 9);
    world.character_mut().set_position((6, 1));
    assert_eq!(highest(&world), 4);
}

/// `GAMMA_PLANTED=100` measures the rate over more pairs, and explores each game to the end.
#[test]
fn planted_soft_locks_are_proven_and_none_is_invented_in_their_twins() {
    let pairs = std::env::var("GAMMA_PLANTED").map_or(Plant::ALL.len(), |it| it.parse().unwrap());
    let most_ticks = (pairs == Plant::ALL.len()).then_some(200_000);
    let mut missed = Vec::new();
    for (seed, plant) in (0..).zip(Plant::ALL.into_iter().cycle().take(pairs)) {
        let [planted, mended] = [false, true]
            .map(|is_mended| analyse(&plant.game(seed, is_mended), &Goal::End, most_ticks));
        assert_eq!(mended.found, [], "invented in {plant:?} {seed}");
        let mut proven = planted.found.iter().filter(|it| it.certainty == Certainty::Proven);
        if !proven.any(|it| it.cause == plant.cause()) {
            let found = planted.found.into_iter().map(|it| (it.cause, it.certainty));
            missed.push((plant, seed, Vec::from_iter(found)));
        }
    }
    println!("proven in {} of {pairs}; missed {missed:?}", pairs - missed.len());
    assert!(missed.len() * 20 <= pairs);
}
