//! Levels that only just cannot be finished are proven so, and their twins that only just can are solved.

use std::time::Duration;

use gamma_engine::blocks::*;
use gamma_engine::prelude::*;
use gamma_solver::{Answer, Goal, Leeway, Solver, Spent};

use crate::bound::{assert_allowed, is_proven, leap_with};
use crate::drawing::*;

/// The level is proven impossible with the first parameter, and is solved with the second.
#[track_caller]
fn assert_decided<T>(impossible: T, possible: T, make: impl Fn(T) -> Game) {
    assert!(is_proven(&make(impossible), &Goal::End));
    assert_allowed(&make(possible));
}

/// Two ledges with a gap between them. `start` is the five cells over the first.
fn gap(start: &str, width: usize) -> String {
    format!("{start}{0}....D #####{0}#####", ".".repeat(width))
}

#[test]
fn a_gap_a_tile_too_wide() {
    assert_decided(8, 7, |width| game(drawn(&gap("@....", width))));
}

#[test]
fn a_gap_too_wide_for_a_dash() {
    let character = || celeste(Spec::new());
    assert_decided(24, 17, |width| game_with(&gap("@....", width), |it| it.character(character())));
}

#[test]
fn a_gap_too_wide_even_from_a_falling_crate() {
    assert_decided(14, 8, |width| game(drawn(&gap("@.c..", width))));
}

#[test]
fn a_cliff_too_high_for_an_air_jump() {
    assert_decided(6.0, 5.5, |height| {
        leap_with(0.0, height, |it| it.character(Spec::new().with::<AirJump>()))
    });
}

#[test]
fn a_spring_that_falls_short() {
    let spring = || Spec::at(-2, 0).size(1, 0.5).with::<Spring>();
    assert_decided(7.0, 6.25, |height| leap_with(0.0, height, |it| it.add(spring())));
}

#[test]
fn a_gap_under_a_low_roof() {
    for (headroom, impossible, possible) in [(0, 3, 1), (1, 5, 4)] {
        assert_decided(impossible, possible, |width| {
            let (roof, air) = ("#".repeat(width + 10), format!("#{} ", ".".repeat(width + 9)));
            game(drawn(&format!("{roof} {}{}", air.repeat(headroom), gap("#@...", width))))
        });
    }
}

/// With no wall at its left end, the character can get onto the roof. It drops off the other end, and its
/// corner meets that of the floor to the very step.
#[test]
fn a_low_roof_can_be_gone_over() {
    let game = game(drawn(&format!("############### {}", gap("@....", 5))));
    let tape = "12 left;10 jump;30 jump right;82 right;30;9 left;4 right;1 left;25 right;3;1 jump;\
        1 left jump;1 right jump;1 left jump;1 right;3 left;1 right;1 left;2 right;1 left;2 right;1;\
        4 right;3;2 left;1 right;1 left;1 right;2 left;1 right;14 left";
    let mut world = World::new(&game);
    for (ticks, actions) in tape.split(';').map(|it| it.split_once(' ').unwrap_or((it, ""))) {
        let actions = actions.split_whitespace().map(|name| game.action(name).unwrap());
        let input = actions.fold(Input::NONE, |all, one| all | one);
        (0..ticks.parse().unwrap()).for_each(|_: u32| world.step(&[input]));
    }
    assert!(world.is_finished() && !is_proven(&game, &Goal::End));
}

#[test]
fn a_wall_with_nothing_to_break_it() {
    let corridor =
        |character| game_with("######### #@..B..D# #########", |it| it.character(character));
    assert_decided(Spec::new(), Spec::new().with::<Dash>(), corridor);
    assert_allowed(&corridor(Spec::new().with::<Shooter>()));
    let with_roof = |roof: &str| game(drawn(&format!("#..D..# {roof} #.....# #@.B..# #######")));
    assert_decided("#######", "#B#####", with_roof);
    assert!(is_proven(&game(drawn("#@..# #B### #..D# #####")), &Goal::End));
}

#[test]
fn a_plate_with_no_crate_that_can_get_to_it() {
    let room =
        |rows: &str| game(drawn(&format!("############## #........R...# {rows} ##############")));
    let near = "#........R...# #........R...# #@.c..p..R..D#";
    assert_decided("#........R...# #@....p..R..D#", near, room);
    assert_decided("#.....p..R...# #.....#..R...# #@.c..#..R..D#", near, room);
    assert_decided("#........R...# #c@...p..R..D#", "#........R...# #@......pR..D#", room);
}

#[test]
fn a_timed_gate_too_far_away() {
    let corridor = |before: &str, length| {
        let row = format!("#{before}{}RD#", ".".repeat(length));
        game(drawn(&format!("{0} {row} {0}", "#".repeat(row.len()))))
    };
    assert_decided(26, 24, |length| corridor("@t", length));
    // A death is a quicker way back to the gate, and an enemy can keep it from closing.
    let back = format!("{}@.", ".".repeat(30));
    assert_decided("..t", "^.t", |end| corridor(&format!("{end}{back}"), 0));
    assert!(!is_proven(&corridor("@t.w", 26), &Goal::End));
}

#[test]
fn a_timed_gate_that_is_near_only_as_the_crow_flies() {
    assert_decided(13, 10, |length| {
        let (floor, air) = ("#".repeat(length), ".".repeat(length));
        game(drawn(&format!("###{floor}## #@t{air}.# ###{floor}.# #DR{air}.# ###{floor}##")))
    });
}

#[test]
fn a_key_in_a_pit() {
    let pit = |(depth, floor): (usize, &str)| {
        let shaft = "###.###### ".repeat(depth - 1);
        game(drawn(&format!("########## #......G.# #@.....GD# {shaft} ###g{floor}#### ##########")))
    };
    assert_decided((4, "##"), (3, "##"), pit);
    // The key outlasts a death.
    assert_decided((7, ".#"), (7, ".^"), pit);
}

#[test]
fn a_price_that_all_the_coins_do_not_meet() {
    assert_decided(3, 2, |price| {
        let place = "left = 6, bottom = 1, width = 1, height = 1";
        let toll =
            format!("entities = [{{ type = 'gate', costs = {{ score = {price} }}, {place} }}]");
        written("########## #o@o...oD# ##########", &toll)
    });
}

#[test]
fn what_kept_the_proof_from_deciding_is_named() {
    let leeway =
        |game: Game| match Solver::new(&game).time(Duration::ZERO).solve(&Goal::End).unwrap() {
            Answer::Undecided(_, doubt) => doubt.leeway.unwrap(),
            _ => panic!("decided"),
        };
    let with = |spec: Spec| {
        leap_with(9.0, 0.0, |it| it.add(spec.set("left", -2).set("bottom", 0).size(1, 1)))
    };
    assert_eq!(leeway(leap_with(7.2, 0.0, |it| it)), Leeway::Margin);
    assert_eq!(leeway(with(Spec::new().pushable())), Leeway::Timing);
    assert_eq!(leeway(with(Spec::new().conveyor().set("belt_speed", 30))), Leeway::Speed);
    assert_eq!(leeway(with(Spec::new().pushable().velocity(0, 9))), Leeway::Bodies);
    assert_eq!(leeway(with(Spec::new().with::<Zone>())), Leeway::Block("zone"));
}

#[test]
fn a_search_that_has_run_dry_ends_before_its_time() {
    let game = game(drawn("##### #@#D# #####"));
    let solver = Solver::new(&game).time(Duration::MAX).search_only(20_000_000);
    let answer = solver.solve(&Goal::End).unwrap();
    assert!(matches!(answer, Answer::Undecided(_, doubt) if doubt.spent == Spent::NewStates));
}
