//! Proofs that begin in the middle of play. Each trap is proven, and its mended twin is not.

use gamma_engine::blocks::*;
use gamma_engine::prelude::*;
use gamma_solver::{Goal, Solver};

use crate::drawing::*;
use crate::seams::{hold_until, played};

fn is_lost(world: &World) -> bool {
    Solver::new(world.game()).is_lost(world, &Goal::End).unwrap()
}

/// Whether the game is lost after a tape and a second's wait. It must not be lost before.
#[track_caller]
fn is_lost_after(game: &Game, tape: &[(u32, Input)]) -> bool {
    assert!(!is_lost(&played(game, &[(1, Input::NONE)])));
    let world = played(game, &[tape, &[(60, Input::NONE)]].concat());
    assert!(world.character().is_grounded());
    is_lost(&world)
}

/// A pit with this floor, between the spawn and the door.
fn pit(floor: &str) -> Game {
    let walls = "####...#### ".repeat(4);
    game(drawn(&format!("#.........# #@.......D# {walls} ####{floor}#### ###########")))
}

#[test]
fn a_pit_is_a_trap_only_with_a_checkpoint_in_it() {
    let fall = [(50, Input::RIGHT)];
    assert!(is_lost_after(&pit("..C"), &fall));
    // Continue leads back to the spawn, and so does dying before landing.
    assert!(!is_lost_after(&pit("..."), &fall));
    assert!(!is_lost_after(&pit("^.C"), &fall));
    assert!(!is_lost_after(&pit("S.C"), &fall));
}

#[test]
fn nothing_is_proven_in_the_air() {
    let mut world = played(&pit("..C"), &[(120, Input::RIGHT)]);
    assert!(is_lost(&world));
    world.step(&[Input::JUMP]);
    assert!(!is_lost(&world));
}

#[test]
fn a_bridge_that_has_crumbled_for_good() {
    let bridge = |seconds| {
        let span = Spec::at(3, 0).size(10, 1).set("regrow_time", seconds).with::<Crumbling>();
        game_with("@.............D ###..........##", |level| level.add(span))
    };
    let there_and_back = [(28, Input::RIGHT), (24, Input::LEFT)];
    assert!(is_lost_after(&bridge(0), &there_and_back));
    assert!(!is_lost_after(&bridge(9), &there_and_back));
}

#[test]
fn a_crate_that_has_been_pushed_into_a_corner() {
    let rows =
        "################ #..........R...# #..........R...# #..c.@.p...R..D# ################";
    let game = game(drawn(rows));
    assert!(is_lost_after(&game, &[(90, Input::LEFT)]));
    assert!(!is_lost_after(&game, &[(20, Input::LEFT)]));
}

#[test]
fn a_crate_is_cornered_once_the_character_cannot_get_behind_it() {
    let is_lost_with = |gap: f64| {
        let rows = "############## #..........R.# #..........R.# #....@.p...RD# ##############";
        let near_wall = Spec::at(1.0 + gap, 1).size(1, 1).pushable();
        is_lost(&played(&game_with(rows, |level| level.add(near_wall)), &[(5, Input::NONE)]))
    };
    assert_eq!([0.0, 0.3, 0.74, 0.75, 1.0].map(is_lost_with), [true, true, true, false, false]);
}

#[test]
fn coins_that_have_been_spent_on_the_wrong_thing() {
    let shop = |rows| {
        let toll =
            "{ type = 'gate', costs = { score = 2 }, left = 9, bottom = 1, width = 1, height = 1 }";
        let hat = "{ type = 'collectable', costs = { score = 1 }, left = 1, bottom = 1, width = 1, height = 1 }";
        written(
            &format!("############ {rows} ############"),
            &format!("entities = [{toll}, {hat}]"),
        )
    };
    assert!(is_lost_after(&shop("#..oo@....D#"), &[(60, Input::LEFT)]));
    assert!(!is_lost_after(&shop("#..oo@..o.D#"), &[(60, Input::LEFT)]));
}

#[test]
fn a_one_way_door_that_has_been_passed_without_an_ability() {
    let mut first = drawn("...@.... ########");
    first.add(Spec::at(1, 1).size(1, 1).collectable().set("grants", "air_jump"));
    first.add(Spec::at(6, 1).size(1, 1).door().set("level", 1));
    let game = Game::new([first, crate::bound::leap(0.0, 5.0)]).unwrap();
    assert!(is_lost_after(&game, &[(30, Input::RIGHT)]));
    assert!(!is_lost_after(&game, &[(14, Input::LEFT), (60, Input::RIGHT)]));
}

#[test]
fn a_gate_that_is_open_or_whose_key_is_held_is_no_wall() {
    for opener in ['g', 't', 'r'] {
        let gate = if opener == 'g' { 'G' } else { 'R' };
        let rows = format!(
            "#@{opener}...#### ####..#### ####..#### ####..#### ####..#### ####CC{gate}.D# ##########"
        );
        let mut world = World::new(&game(drawn(&format!("########## {rows}"))));
        hold_until(&mut world, Input::RIGHT, |it| it.character().bounds().left > 4);
        hold_until(&mut world, Input::NONE, |it| it.character().bounds().bottom == 1);
        assert!(!is_lost(&world), "{opener}");
        (0..300).for_each(|_| world.step(&[]));
        assert_eq!(is_lost(&world), opener == 't');
    }
}

#[test]
fn a_checkpoint_in_a_level_that_has_been_left_still_counts() {
    let is_lost_with = |rows: &str| {
        // The way back leads into a cell, from which only a death leads out.
        let mut first = drawn(&format!("############ {rows} ############"));
        first.spawn("cell", (9, 1)).add(Spec::at(6, 1).size(1, 1).door().set("level", 1));
        let mut second = drawn("@..... ######");
        second.add(Spec::at(4, 1).size(1, 1).door().set("level", 0).set("spawn", "cell"));
        let mut world = World::new(&Game::new([first, second]).unwrap());
        hold_until(&mut world, Input::RIGHT, |it| it.level() == 1);
        hold_until(&mut world, Input::NONE, |it| it.character().is_grounded());
        is_lost(&world)
    };
    assert!(is_lost_with("#D.@....#..#"));
    assert!(!is_lost_with("#D.@C...#..#"));
}
