//! What crosses from one level to the next, and the ways in which one body moves another.

use gamma_engine::blocks::*;
use gamma_engine::prelude::*;
use gamma_solver::{Answer, Goal, Solver};

use crate::bound::{assert_allowed, is_proven, leap, leap_with};
use crate::drawing::*;

pub(crate) const JUMP_RIGHT: Input = Input(Input::JUMP.bits() | Input::RIGHT.bits());

/// Plays a tape, and gives the world after it.
pub(crate) fn played(game: &Game, tape: &[(u32, Input)]) -> World {
    let mut world = World::new(game);
    tape.iter().for_each(|&(ticks, input)| (0..ticks).for_each(|_| world.step(&[input])));
    world
}

/// A short floor, and a door at its end that leads to the second level.
fn porch(character: Spec) -> Level {
    let mut level = drawn("@..... ######");
    level.character(character).add(Spec::at(4, 1).size(1, 5).door().set("level", 1));
    level
}

/// A level that begins in mid-air, `across` from a ledge that is `up` above that point.
fn drop_in(across: f64, up: f64, character: Spec) -> Level {
    let mut level = Level::new("Drop");
    level.character(character).add(Spec::at(across, up - 1.0).size(6, 1).platform());
    level.add(Spec::at(across + 4.0, up).size(1, 0.5).door());
    level
}

#[test]
fn a_crate_rides_a_lift_on_the_characters_head() {
    let mut level = Level::new("Head");
    level.spawn("main", (2, 1)).character(Spec::new().set("height", 2));
    level.add(Spec::at(0, 0).size(30, 1)).add(Spec::at(6, 1).size(24, 6));
    level.add(Spec::at(2.5, 3).size(1, 1).pushable()).add(Spec::at(20, 13).size(1, 1).door());
    level.add(Spec::at(3, 0.5).size(3, 0.5).set("travel", [[0, 4]]).speed(1).set("wait", 2));
    let (game, none, right) = (game(level), Input::NONE, Input::RIGHT);
    let tape = [
        [(610, none), (15, right), (345, none), (30, right), (120, none), (8, Input::LEFT)],
        [(570, none), (12, JUMP_RIGHT), (30, right), (20, none), (240, right), (10, none)],
    ];
    let last = [(6, Input::JUMP), (7, right), (30, none), (30, Input::JUMP)];
    assert!(played(&game, &[tape.as_flattened(), &last].concat()).is_finished());
    assert!(!is_proven(&game, &Goal::End));
}

#[test]
fn invulnerability_crosses_a_door_only_to_a_character_with_health() {
    let hardy = || Spec::new().set("health", 2).set("invulnerability", 10);
    let game = |character| {
        let mut first = porch(hardy());
        first.add(Spec::at(2, 1).size(1, 5).death_platform().set("solid", false));
        let mut second = drawn("@..............D #^^^^^^^^^^^^^^#");
        second.character(character);
        Game::new([first, second]).unwrap()
    };
    let run = [(200, Input::RIGHT)];
    assert!(!played(&game(Spec::new()), &run).is_finished());
    assert!(is_proven(&game(Spec::new()), &Goal::End));
    let frail = game(Spec::new().set("health", 1));
    assert!(played(&frail, &run).is_finished() && !is_proven(&frail, &Goal::End));
}

#[test]
fn a_long_dash_goes_on_beyond_a_door() {
    let dasher = || Spec::new().with::<Dash>();
    let game = |seconds| {
        let first = porch(dasher().set("dash_time", seconds));
        Game::new([first, drop_in(50.0, 0.0, dasher())]).unwrap()
    };
    assert!(is_proven(&game(0.15), &Goal::End));
    assert!(played(&game(3.0), &[(200, Input::RIGHT | Input::DASH)]).is_finished());
    assert!(!is_proven(&game(3.0), &Goal::End));
}

#[test]
fn coyote_time_and_the_speed_of_a_lift_go_on_beyond_a_door() {
    let game = |speed| {
        let mut first = Level::new("Lift");
        first.character(Spec::new().set("jump_height", 0));
        first.add(Spec::at(-1, -1).size(3, 1).set("travel", [[0, 9]]).speed(speed));
        first.add(Spec::at(-1, 6).size(3, 1).door().set("level", 1));
        Game::new([first, drop_in(-4.0, 12.0, Spec::new())]).unwrap()
    };
    let highest = |speed| {
        let mut world = World::new(&game(speed));
        while world.level() == 0 {
            world.step(&[]);
        }
        let heights = (0..60).map(|_| {
            world.step(&[Input::JUMP]);
            world.character().bounds().bottom
        });
        heights.max().unwrap()
    };
    // The ledge is overhead, so the jump ends against it.
    assert!(highest(1) < 5 && highest(20) == 10);
    assert!(is_proven(&game(1), &Goal::End));
    assert_allowed(&game(20));
}

#[test]
fn an_open_edge_with_no_room_beyond_holds_the_character_up() {
    let mut first = leap(30.0, -2.0);
    first.add(Spec::at(0, -2).size(30, 1.5).door().set("level", 1).set("offset", [0, 0]));
    let mut rock = Level::new("Rock");
    rock.add(Spec::at(-10, -10).size(60, 20));
    let game = Game::new([first, rock]).unwrap();
    assert!(played(&game, &[(400, Input::RIGHT)]).is_finished());
    assert!(!is_proven(&game, &Goal::End));
}

#[test]
fn a_character_whose_spawn_is_covered_is_put_down_at_main() {
    let game = |is_parked: bool| {
        let mut second = drawn("########### #@D#......# ###########");
        second.spawn("side", (8, 1));
        second.add(Spec::at(4, 1).size(3, 1).set("travel", [[if is_parked { 0 } else { 3 }, 0]]));
        second.add(Spec::at(8.9, 1).size(1, 1).set("solid", false).door().set("spawn", "side"));
        let mut first = drawn("@..... ######");
        first.add(Spec::at(4, 1).size(1, 1).door().set("level", 1).set("spawn", "side"));
        Game::new([first, second]).unwrap()
    };
    assert!(is_proven(&game(true), &Goal::End));
    assert!(!is_proven(&game(false), &Goal::End));
}

#[test]
fn a_spring_throws_a_walker_past_its_limits_to_where_it_is_a_step() {
    let with_push = |push| {
        leap_with(0.0, 5.0, |level| {
            let limits = Spec::at(-29, 0).set("limit_left", -31).set("limit_right", -28);
            level.add(limits.size(1, 2).patrol_enemy().id("walker"));
            let spring = Spec::at(-31, 0).size(1, 0.5).set("spring_height", 1);
            level.add(spring.set("spring_push", push).with::<Spring>())
        })
    };
    assert!(is_proven(&with_push(0), &Goal::End));
    let game = with_push(100);
    assert!((20..60).any(|ticks| {
        played(&game, &[(ticks, Input::NONE)]).find("walker").unwrap().bounds().left > -8
    }));
    assert!(!is_proven(&game, &Goal::End));
}

#[test]
fn a_switch_two_levels_away_is_fetched() {
    let door = |x, level: i32, spawn| {
        Spec::at(x, 1).size(1, 1).door().set("level", level).set("spawn", spawn)
    };
    let game = |last_room| {
        let mut hall = drawn("########### #...@..R.D# ###########");
        hall.spawn("back", (3, 1)).add(door(1, 1, "main"));
        let mut passage = drawn("########## #..@.....# ##########");
        passage.spawn("back", (6, 1)).add(door(1, 0, "back")).add(door(8, 2, "main"));
        let mut cellar = drawn(last_room);
        cellar.add(door(1, 1, "back"));
        Game::new([hall, passage, cellar]).unwrap()
    };
    assert!(is_proven(&game("######### #..@..#r# #########"), &Goal::End));
    assert_allowed(&game("######### #..@...r# #########"));
}

#[test]
fn levels_that_alone_exceed_the_memory_leave_it_undecided() {
    let game = Game::new((0..200).map(|_| drawn("@.D ###"))).unwrap();
    let answer = Solver::new(&game).megabytes(1).solve(&Goal::AnyDoor).unwrap();
    assert!(matches!(answer, Answer::Undecided(_, it) if it.spent == gamma_solver::Spent::Memory));
}

/// Holds `input` until `is_done`, which must come within twenty seconds.
#[track_caller]
pub(crate) fn hold_until(world: &mut World, input: Input, is_done: impl Fn(&World) -> bool) {
    let limit = world.tick() + 1200;
    while !is_done(world) {
        assert!(world.tick() < limit, "{:?}", world.character());
        world.step(&[input]);
    }
}

#[test]
fn a_gate_shuts_on_the_ground_that_the_character_came_back_to_and_puts_it_on_top() {
    let game = |has_edge: bool| {
        let mut first = Level::new("Gate");
        first.spawn("main", (-13, 0)).add(Spec::at(-15, -1).size(30, 1));
        first.add(Spec::at(-13, 0).size(1, 1).set("open_time", 1).with::<Switch>());
        first.add(Spec::at(-10, 0).size(20, 8).with::<Gate>());
        first.add(Spec::at(5, 8).size(1, 1).door());
        if has_edge {
            first.add(Spec::at(1, 0).size(1, 1).door().set("level", 1).set("offset", [0, 0]));
        }
        Game::new([first, Level::new("Void")]).unwrap()
    };
    assert!(is_proven(&game(false), &Goal::End));
    let mut world = World::new(&game(true));
    hold_until(&mut world, Input::RIGHT, |it| it.level() == 1);
    hold_until(&mut world, Input::NONE, |it| it.level() == 0);
    hold_until(&mut world, Input::LEFT, |it| !it.character().is_alive());
    hold_until(&mut world, Input::RIGHT, World::is_finished);
    assert!(!is_proven(&game(true), &Goal::End));
}

#[test]
fn a_platform_that_drifts_over_the_spawn_puts_nobody_through_a_wall() {
    let drifter = Spec::at(3, 1).size(1, 1).velocity(-1, 0);
    let game = game_with("......### .@....#D# #########", |level| level.add(drifter));
    assert!(is_proven(&game, &Goal::End));
}

/// The bound counts on this: it looks only inside a checkpoint for walls that cut off its middle.
#[test]
fn the_ground_under_a_checkpoint_does_not_cut_off_one_that_falls_past() {
    for height in 10..16 {
        let game = leap_with(30.0, 0.0, |level| {
            level.character(Spec::new().set("gravity", 2000).set("max_fall", 200));
            level.spawn("main", (0.1, height));
            level.add(Spec::at(-2, 0).size(2.5, 0.1).with::<Checkpoint>())
        });
        let point = played(&game, &[(10, Input::NONE)]).character().respawn_point();
        assert_eq!(point, Some(Vector::new(-1.125, 0)), "from {height}");
    }
}

#[test]
fn a_solid_that_is_touched_on_arrival_finds_the_character_where_it_arrives() {
    let mut first = drawn("@..... ######");
    first.add(Spec::at(4, 1).size(1, 1).door().set("level", 1).set("offset", [10, 0]));
    let mut second = drawn("@................. ##################");
    second.add(Spec::at(12, 1).size(2, 3).set("solid", true).with::<Checkpoint>());
    let mut world = World::new(&Game::new([first, second]).unwrap());
    hold_until(&mut world, Input::RIGHT, |it| it.level() == 1);
    assert!(world.character().checkpoint().is_some());
    assert!(world.character().respawn_point().unwrap().x > 13);
}

/// There are more archives than a round compares, and several groups of idle levels.
#[test]
fn a_game_of_hundreds_of_levels_is_solved_and_each_level_remembers() {
    let level = |number: i32| {
        let (mut level, door) = (drawn("@o.. ####"), Spec::at(3, 1).size(1, 1).door());
        level.add(if number < 299 { door.set("level", number + 1) } else { door });
        level
    };
    let game = Game::new((0..300).map(level)).unwrap();
    assert_finishes(&game);
    let mut world = World::new(&game);
    while world.level() < 200 {
        world.step(&[Input::RIGHT]);
    }
    let mut copy = World::new(&game);
    copy.load(&world.save()).unwrap();
    assert_eq!(copy.hash(), world.hash());
    for (level, coins) in [(0, 0), (63, 0), (64, 0), (199, 0), (250, 1)] {
        copy.load_level(level, "main").unwrap();
        let is_coin = |it: &EntityRef| it.has_tag("collectable") && it.is_alive();
        assert_eq!(copy.entities().filter(is_coin).count(), coins, "level {level}");
    }
}
