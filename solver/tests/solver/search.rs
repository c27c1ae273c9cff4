//! Levels that can be finished, each in only one way.

use gamma_engine::blocks::*;
use gamma_engine::chips::{Compose, Flow, Run as RunChip, Sequence, Until};
use gamma_engine::prelude::*;
use gamma_solver::{Answer, Goal, Solver, Spent};

use crate::course::course;
use crate::drawing::*;
use crate::interiors::{maze, tower};

#[test]
fn generated_courses() {
    (0..8).for_each(|seed| assert_finishes(&course(seed)));
}

#[test]
fn generated_mazes_and_towers() {
    (0..6).flat_map(|seed| [maze(seed), tower(seed)]).for_each(|game| assert_finishes(&game));
}

#[test]
fn a_gap_that_needs_all_of_coyote_time() {
    let mut level = Level::new("Wide");
    level.spawn("main", (1, 1)).add(Spec::at(0, 0).size(8, 1).platform());
    level.add(Spec::at(15.1, 0).size(8, 1).platform()).add(Spec::at(22, 1).size(1, 1).door());
    assert_finishes(&game(level));
}

#[test]
fn low_jumps_between_spikes() {
    assert_finishes(&game(drawn(
        "###^^^^^^^^^^^^^^^^^^^^^^^^^^^###
         #...............................#
         #...............................#
         #@.............................D#
         ####^^^#^^^#^^#^^^#^^^#^^^#^^####",
    )));
}

#[test]
fn a_slow_lift_that_starts_far_away() {
    let lift = Spec::new().size(2, 0.5).path([(40, 0.5), (5, 0.5)]).speed(2).platform();
    let rows = "@...........................................D
                ####.......................................##";
    assert_finishes(&game_with(rows, |level| level.add(lift)));
}

#[test]
fn from_one_lift_to_another() {
    let lift =
        |ends: [(i32, i32); 2], speed| Spec::new().size(2, 0.5).path(ends).speed(speed).platform();
    assert_finishes(&game_with("@... ####", |level| {
        level.add(lift([(18, 0), (6, 0)], 3)).add(lift([(24, 16), (24, 0)], 2));
        level.add(lift([(10, 17), (20, 17)], 4)).add(Spec::at(4, 19).size(1, 1).door())
    }));
}

#[test]
fn away_from_the_goal_for_a_key_and_a_switch() {
    assert_finishes(&game(drawn(
        "############################################
         #r.G.......................................#
         #####..###.................................#
         #...........###......................#######
         #....................................R.....#
         #g......#.^^.....#.....e....#...@....R....D#
         ############################################",
    )));
}

#[test]
fn a_gate_that_shuts_again() {
    assert_finishes(&game(drawn(
        "###############################
         #.......................R.....#
         #.......................R.....#
         #t.......#.....#..@.....R....D#
         ############^^#################",
    )));
}

#[test]
fn a_crate_pushed_to_a_cliff() {
    assert_finishes(&game(drawn(
        "#..........................D
         #......................#####
         #......................#####
         #......................#####
         #...c...........@......#####
         ############################",
    )));
}

#[test]
fn a_crate_pushed_onto_a_plate() {
    assert_finishes(&game(drawn(
        "###########################
         #....................R....#
         #....................R....#
         #p.......c....@......R...D#
         ###########################",
    )));
}

#[test]
fn up_ladders_and_down_through_a_one_way_floor() {
    assert_finishes(&game(drawn(
        "#######################
         #.....................#
         #H###############---###
         #H.........#..........#
         #H.........#..........#
         #H.........#..........#
         #H.........#####H######
         #H.........#....H.....#
         #H.........#....H.....#
         #H........@#D...H.....#
         #######################",
    )));
}

#[test]
fn a_long_zigzag_up_a_tower() {
    let storeys = "#..............................# #..............................#
                   #############################..# #..............................#
                   #..............................# #..#############################";
    let rows = format!(
        "#D {} #@.............................# {}",
        format!("{storeys} ").repeat(10),
        "#".repeat(32)
    );
    assert_finishes(&game(drawn(&rows.replacen("#D", "#...............D..............#", 1))));
}

#[test]
fn a_way_round_that_is_far_longer_than_the_wall_is_thick() {
    let (wall, hall) = ("#".repeat(400), ".".repeat(396));
    let rows = format!("{wall}### #D{hall}...H# {wall}#H# #@{hall}...H# {wall}###");
    assert_finishes(&game(drawn(&rows)));
}

#[test]
fn a_wall_jump_shaft() {
    let rows = format!(".....D ..#...### {} ..@...# #######", "..#...# ".repeat(24));
    let jumper = Spec::new().with::<WallJump>().with::<WallSlide>();
    assert_finishes(&game_with(&rows.replacen(".....D", "........D", 1), |level| {
        level.character(jumper)
    }));
}

#[test]
fn gaps_that_need_a_dash_and_a_second_jump() {
    let rows = "@.....................................D
                ####..............###..............####";
    let acrobat = Spec::new().with::<AirJump>().with::<Dash>();
    assert_finishes(&game_with(rows, |level| level.character(acrobat)));
}

#[test]
fn a_crawl_and_a_shot_through_a_wall() {
    let rows = "####################
                #..........BB......#
                #@.........BB.....D#
                ####################";
    assert_finishes(&game_with(rows, |level| {
        level.add(Spec::at(4, 1.6).size(4, 1.4).platform());
        level.character(Spec::new().with::<Crouch>().with::<Shooter>())
    }));
}

#[test]
fn a_spring_crumbling_ledges_and_a_stomp() {
    assert_finishes(&game(drawn(
        "...............................D
         .............................###
         .............................###
         .............................###
         ......................#...e..###
         .......%%...%%...%%...##########
         ................................
         ................................
         ................................
         @..S............................
         ####............................",
    )));
}

/// Lifts its wearer while the game's own action is held.
struct Jetpack;

impl Block for Jetpack {
    const NAME: &str = "jetpack";
    type State = ();

    fn read(_: &mut Fields) -> Self {
        Self
    }

    fn update(&self, _: &mut (), me: &mut EntityMut) {
        let thrust = me.world().game().action("thrust").unwrap();
        if me.held().has(thrust) {
            me.set_velocity_y(6);
        }
    }
}

#[test]
fn a_users_block_and_action() {
    let flier = game_with("@... ####", |level| {
        level.character(Spec::new().with::<Jetpack>()).add(Spec::at(30, 25).size(1, 1).door())
    });
    assert_finishes(&flier.with_actions(["thrust"]).unwrap());
}

#[test]
fn a_chip_that_wants_every_coin() {
    let rows = "#.......o...............o........#
                #......###.....o.......###.......#
                #................................#
                #o.......@..........o...........D#
                ##################################";
    let open = RunChip::new(|cx| cx.world.each_named("bars", |bars| bars.remove()));
    let rule = Sequence::new().with(Until::new(|cx| cx.world.character().score() == 5)).with(open);
    let barred = game_with(rows, |level| level.add(Spec::at(30, 1).size(1, 30).id("bars")));
    assert_finishes(&barred.with_chip(rule));
}

#[test]
fn a_whole_game_with_a_title_and_a_key_in_another_level() {
    let door = |x, level: i32, spawn| {
        Spec::at(x, 1).size(1, 1).door().set("level", level).set("spawn", spawn)
    };
    let mut hall = drawn("############## #.......G....# #....@..G....# ##############");
    hall.spawn("back", (3, 1)).add(door(1, 1, "main")).add(door(12, 2, "main"));
    let mut cellar = drawn("#..@....^....g# ###############");
    cellar.add(door(1, 0, "back"));
    let flow = Flow { title: Some("Title".into()), ending: None };
    assert_finishes(&Game::new([hall, cellar, drawn("@....D ##..##")]).unwrap().with_flow(flow));
}

#[test]
fn a_death_that_cannot_be_avoided() {
    let trap = game(drawn(
        "###########
         #D.R.@....#
         #######..##
         #######..##
         #######..##
         #######..##
         #######..##
         ####^r...##
         ###########",
    ));
    assert_eq!(solution(&trap, &Goal::AnyDoor).deaths, 1);
}

#[test]
fn the_tape_is_the_same_on_any_number_of_threads() {
    let solve_on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| solution(&course(3), &Goal::AnyDoor))
    };
    assert_eq!(solve_on(1), solve_on(5));
}

#[test]
fn a_way_that_depends_on_hidden_state_is_not_reported() {
    use std::sync::atomic::{AtomicBool, Ordering};
    static HAS_RUN: AtomicBool = AtomicBool::new(false);
    let works_once = |me: &mut EntityMut, _: &Contact| {
        if !HAS_RUN.swap(true, Ordering::Relaxed) {
            me.remove();
        }
    };
    let wall = Spec::at(2, 1).size(1, 1).collided(works_once);
    let fickle = game_with("###### #@..D# ######", |level| level.add(wall));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let answer = pool.install(|| ask(&fickle, &Goal::AnyDoor));
    assert!(matches!(answer, Answer::Undecided(_, doubt) if doubt.spent == Spent::Trust));
}

#[test]
fn each_budget_ends_a_search() {
    let sealed = game_with("####### #@.#.D# #######", |level| {
        level.add(Spec::at(1, 1).size(1, 1).region().collided(|_, _| ()))
    });
    let spent = |solver: Solver| match solver.solve(&Goal::AnyDoor).unwrap() {
        Answer::Undecided(_, doubt) => (doubt.spent, doubt.unknown_rule.unwrap()),
        other => panic!("{other:?}"),
    };
    assert_eq!(
        spent(Solver::new(&sealed).time(Default::default())),
        (Spent::Time, "a closure".into())
    );
    assert_eq!(spent(Solver::new(&sealed).megabytes(1)).0, Spent::Memory);
}

/// Passes through a thin wall, twice in a game.
struct Blink;

impl Block for Blink {
    const NAME: &str = "blink";
    type State = u32;

    fn read(_: &mut Fields) -> Self {
        Self
    }

    fn update(&self, used: &mut u32, me: &mut EntityMut) {
        let beyond = me.bounds().moved((me.facing().times(Fixed::from(3)), 0));
        if me.pressed().has(Input::FIRE) && *used < 2 && me.solids_in(beyond).is_none() {
            me.set_position(beyond.position());
            me.emit(EventKind::Custom("blinked"), None);
            *used += 1;
        }
    }
}

#[test]
fn charges_are_kept_for_where_they_are_needed() {
    let rows = "##################################
                #..........#..............#......#
                #@.........#..............#.....D#
                ##################################";
    assert_finishes(&game_with(rows, |level| level.character(Spec::new().with::<Blink>())));
}

/// The bound, which knows only the level as it starts, would rule out both.
#[test]
fn a_way_that_is_opened_by_a_new_ability_or_by_digging() {
    let shrine = |act: fn(&mut World)| {
        Spec::at(3, 1).size(1, 1).collectable().collided(move |me, _| act(me.world()))
    };
    let wings = shrine(|world| world.character_mut().apply("air_jump").unwrap());
    let ledge = "......D
                 ......#
                 ......#
                 ......#
                 ......#
                 @.....#
                 #######";
    assert_finishes(&game_with(ledge, |level| level.add(wings)));
    let mut tiles = Tiles::new((6, 1), 1, 30).unwrap();
    let rock = tiles.define(Spec::new().platform()).unwrap();
    (0..30).for_each(|row| tiles.set(0, row, rock));
    let mut level = Level::new("Wall");
    level.spawn("main", (0, 1)).tiles(tiles).add(Spec::at(0, 0).size(9, 1).platform());
    level.add(shrine(|world| world.set_tile((6, 1), None).unwrap()));
    level.add(Spec::at(8, 1).size(1, 1).door());
    assert_finishes(&game(level));
}
