//! A game that cannot be finished is blamed on the right thing.

use std::time::Duration;

use gamma_engine::blocks::*;
use gamma_engine::prelude::*;
use gamma_solver::{Answer, Exploration, Goal, Reach, Solver};

use crate::drawing::*;

fn exploration(game: &Game) -> Box<Exploration> {
    let Answer::Unreachable(exploration) = ask(game, &Goal::End) else { panic!("not proven") };
    exploration
}

fn findings(exploration: &Exploration) -> Vec<String> {
    exploration.findings(|at| format!("[{}, {}]", at.x, at.y))
}

/// A room 16 wide and 9 high, with these doors: each has its place, and the level that it leads to.
fn room(name: &str, doors: &[(i32, i32, Option<i32>)]) -> Level {
    let mut level = Level::new(name);
    level.spawn("main", (4, 0)).add(Spec::at(0, -1).size(16, 1));
    level.add(Spec::at(-1, -1).size(1, 10)).add(Spec::at(16, -1).size(1, 10));
    for &(x, y, to) in doors {
        let door = Spec::at(x, y).size(1, 1).door();
        level.add(if let Some(to) = to { door.set("level", to) } else { door });
    }
    level
}

#[test]
fn the_last_room_is_blamed_before_a_door_that_is_meant_to_be_out_of_reach() {
    let game = Game::new([
        room("hub", &[(1, 5, Some(3)), (8, 0, Some(1))]),
        room("shrine", &[(1, 0, Some(0)), (14, 7, Some(2)), (8, 8, Some(4))]),
        room("cave", &[(1, 0, Some(1)), (8, 0, Some(3))]),
        room("end", &[(8, 0, None)]),
        room("attic", &[(1, 0, Some(1))]),
    ]);
    let game = game.unwrap();
    let Answer::Undecided(unproven, _) =
        Solver::new(&game).search_only(40_000).solve(&Goal::End).unwrap()
    else {
        panic!()
    };
    for (it, verdict) in [(exploration(&game), Reach::Unreachable), (unproven, Reach::Undecided)] {
        let expected = [
            "rooms reached: `hub`, `shrine`",
            "rooms not reached: `cave`, `end`, `attic`",
            "obstacle: the way to `cave` at [14, 7] in `shrine` was not reached",
            "or else: the way to `end` at [1, 5] in `hub` was not reached",
        ];
        assert_eq!(findings(&it), expected);
        assert_eq!((it.nearest.level_name(), it.levels[2]), ("shrine", verdict));
        assert!(it.nearest.character().bounds().left > 12);
    }
}

#[test]
fn a_locked_gate_is_blamed_on_the_key_that_is_out_of_reach_in_another_room() {
    let (mut hub, mut shrine) =
        (room("hub", &[(1, 0, Some(1)), (14, 0, None)]), room("shrine", &[(1, 0, Some(0))]));
    hub.add(Spec::at(10, 0).size(1, 9).with::<Gate>().id("red"));
    shrine.add(Spec::at(12, 0).size(1, 9).with::<Gate>().id("blue"));
    shrine.add(Spec::at(6, 7).size(1, 1).set("opens", "blue").with::<Key>());
    shrine.add(Spec::at(9, 7).size(1, 1).set("opens", "red").with::<Key>());
    let it = exploration(&Game::new([hub, shrine]).unwrap());
    assert_eq!(findings(&it)[1..], ["obstacle: the key at [9, 7] in `shrine` was not reached"]);
    assert_eq!(
        (it.nearest.level_name(), &it.goals[..]),
        ("shrine", &[Aabb::at((9, 7), (1, 1))][..])
    );
}

fn said(game: Game) -> String {
    match Solver::new(&game).time(Duration::ZERO).solve(&Goal::End) {
        Ok(Answer::Unreachable(exploration)) => findings(&exploration).join("; "),
        _ => panic!("not proven"),
    }
}

#[test]
fn a_gate_with_no_key_and_a_wall_with_nothing_to_break_it_are_named() {
    assert_eq!(
        said(game(drawn("###### #..G.# #@.GD# ######"))),
        "obstacle: the gate at [3, 1] in `Drawn` is opened by nothing that the character can do"
    );
    let thick = "######### #...BB..# #B.@BB.D# #########";
    assert_eq!(
        said(game(drawn(thick))),
        "obstacle: the block at [4, 1] in `Drawn` is broken by nothing that the character can do"
    );
    assert_eq!(said(game(drawn("####### #@B.#D# #######"))), "", "breaking it would not help");
}

#[test]
fn what_is_reached_but_of_no_use_is_named() {
    let plate = game(drawn("########## #@p...R.D# ##########"));
    assert_eq!(
        said(plate),
        "obstacle: the switch at [2, 1] in `Drawn` is a pressure plate that nothing can hold down"
    );
    let (wall, way) = ("#".repeat(36), ".".repeat(30));
    assert_eq!(
        said(game(drawn(&format!("{wall} #@t{way}RD# {wall}")))),
        "obstacle: the switch at [2, 1] in `Drawn` does not keep its gate open for long enough"
    );
    let pit = game(drawn(&format!("####### #@..GD# {} ##g#### #######", "##.#### ".repeat(4))));
    assert_eq!(said(pit), "obstacle: the key at [2, 1] in `Drawn` has no way from it to its gate");
    let toll = "entities = [{ id = 'toll', type = 'gate', costs = { score = 2 }, left = 3, bottom = 1, width = 1, height = 1 }]";
    let dear = said(written("####### #o@..D# #######", toll));
    assert!(
        dear.starts_with("obstacle: `toll` at [3, 1]") && dear.contains("costs more"),
        "{dear}"
    );
    assert_eq!(said(game(drawn("##### #@#D# #####"))), "");
}
