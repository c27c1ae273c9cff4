//! The search, in games with rules, offers, swords and water.

use std::time::Duration;

use gamma_engine::prelude::*;
use gamma_levels::{Disk, Files, load};
use gamma_solver::{Answer, Goal, Solver};

use crate::drawing::written;

/// Plays the way that the search finds within so many ticks, and gives the world at its end.
#[track_caller]
fn play(game: &Game, goal: &Goal, ticks: u64) -> World {
    let solver = Solver::new(game).time(Duration::MAX).search_only(ticks);
    let solution = match solver.solve(goal).unwrap() {
        Answer::Solved(solution) => solution,
        Answer::Unreachable(it) | Answer::Undecided(it, _) => {
            panic!("not solved: {:?}, {:?}", it.nearest, it.nearest.character())
        }
    };
    let mut world = World::new(game);
    solution.inputs.iter().for_each(|&input| world.step(&[input]));
    world
}

#[track_caller]
fn finish(rows: &str, rest: &str) -> World {
    let world = play(&written(rows, rest), &Goal::End, 300_000);
    assert!(world.is_finished());
    world
}

const GATED: &str = "############ #.......G..# #.......G..# #v..@...G.D# ############";

#[test]
fn a_whole_adventure_is_finished() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/solver/keep");
    let game = load(&mut Files::new(&Disk), folder.as_ref(), &Blocks::new()).unwrap().game;
    let world = play(&game, &Goal::End, 1_000_000);
    assert!(world.is_finished());
    assert!(["melee", "air_jump", "swim"].iter().all(|it| world.character().has_tag(it)));
}

#[test]
fn it_tries_each_answer_of_each_question() {
    let rules = r#"[rules.riddle]
        on = "used"
        who = "villager"
        do = [{ say = ["One.", "Two."] }, { ask = "First?", choices = [{ text = "a" }, { text = "b" },
          { text = "c", do = { menu = "Second?", choices = [{ text = "d", stays = true },
            { text = "e", do = { open = "gate" } }, { text = "f" }] } }] }]"#;
    finish(GATED, rules);
}

#[test]
fn it_uses_a_thing_as_often_as_it_takes_whatever_else_is_counted() {
    let rules = r#"values = { turns = 0, clock = 0, jumps = 0 }
        rules.clock = { every = 0.02, do = { add = { clock = 1 } } }
        rules.late = { if = { values = { clock = { min = 1000000 } } }, do = { hurt = 1 } }
        rules.tally = { on = "jumped", do = { add = { jumps = 1 } } }
        rules.crank = { on = "used", who = "villager", do = { add = { turns = 1 } } }
        rules.open = { if = { values = { turns = { min = 40 } } }, do = { open = "gate" } }"#;
    finish(GATED, rules);
}

#[test]
fn it_waits_for_a_long_list_and_for_a_clock() {
    let list = r#"rules.slow = { on = "used", who = "villager", once = true, do = [{ wait = 40 }, { open = "gate" }] }"#;
    assert!(finish(GATED, list).tick() > 2400);
    let clock = r#"values = { seconds = 0 }
        rules.clock = { every = 1, do = { add = { seconds = 1 } } }
        rules.dawn = { if = { values = { seconds = { min = 30 } } }, do = { open = "gate" } }"#;
    assert!(finish(GATED, clock).tick() > 1800);
}

#[test]
fn it_saves_up_for_the_right_thing() {
    let shop = r#"entities = [
          { type = "collectable", left = 9, bottom = 1, width = 1, height = 1, prompt = "", costs = { score = 2 }, grants = "crouch" },
          { type = "collectable", left = 11, bottom = 1, width = 1, height = 1, prompt = "", costs = { score = 5 }, grants = "air_jump" },
        ]"#;
    let rows = "#................D #..............### #..............### #..............###
        #o.o.o.........### #o.o..@........### ##################";
    assert!(finish(rows, shop).character().has_tag("air_jump"));
}

#[test]
fn it_sees_the_tiles_that_a_rule_has_dug() {
    let rules = r#"rules.dig = { on = "used", who = "villager", do = [{ set_tile = false, at = [8, 1] }, { set_tile = false, at = [8, 2] }] }"#;
    finish(&GATED.replace('G', "#"), rules);
}

#[test]
fn it_clears_a_wave_of_spawned_enemies() {
    let rules = r#"character = { type = "melee" }
        values = { began = false }
        types.bat = { type = "flying_chaser", width = 0.6, height = 0.6, health = 2, chase_speed = 2 }
        rules.clear = { if = [{ values = { began = true } }, { tagged = "bat", alive = true, count = 0 }], do = { open = "gate" } }
        [rules.wave]
        on = "used"
        who = "villager"
        once = true
        do = [{ spawn = "bat", at = [5, 3] }, { spawn = "bat", at = [6, 2] }, { spawn = "bat", at = [7, 3] }, { set = { began = true } }]"#;
    finish(GATED, rules);
}

#[test]
fn it_grabs_ledges_and_bounces_over_spikes() {
    let cliff = "#........D #......### #......### #......### #.@....### ##########";
    finish(cliff, r#"character = { type = "ledge_grab" }"#);
    let spikes = "#@..................D ####^^^^^^^^^^^^^^###";
    finish(spikes, r#"character = { type = "melee" }"#);
}

#[test]
fn it_rides_a_wind_to_the_far_side_of_a_ledge_that_it_cannot_jump_to() {
    let rest = r#"entities = [{ type = "zone", wind = [0, 8], left = 20, bottom = 1, width = 2, height = 10 }]
        rules.end = { on = "used", who = "villager", do = { finish = true } }"#;
    let air = "#.....................# ".repeat(8);
    let rows = format!(
        "#.v...................# #.#################...# {air} #.@...................# {}",
        "#".repeat(23)
    );
    finish(&rows, rest);
}

#[test]
fn go_and_finish_are_exits() {
    let room = "####### #v..@.# #######";
    let finishing = r#"rules.end = { on = "used", who = "villager", do = { finish = true } }"#;
    for goal in [Goal::AnyDoor, Goal::End] {
        assert!(play(&written(room, finishing), &goal, 20_000).is_finished());
    }
    let going = r#"rules.ferry = { on = "used", who = "villager", do = { go = "beyond.toml" } }"#;
    for goal in [Goal::AnyDoor, Goal::Named("beyond".into()), Goal::End] {
        let world = play(&written(room, going), &goal, 20_000);
        assert_eq!((world.level_name(), world.is_finished()), ("beyond", goal == Goal::End));
    }
}
