//! What is proven unreachable, and what must not be.

use std::time::Duration;

use gamma_engine::blocks::*;
use gamma_engine::chips::{Flow, Run};
use gamma_engine::prelude::*;
use gamma_solver::{Answer, Goal, Reach, Solver};

use crate::drawing::*;

/// With no time to search, any verdict is the bound's.
pub(crate) fn is_proven(game: &Game, goal: &Goal) -> bool {
    let answer = Solver::new(game).time(Duration::ZERO).solve(goal).unwrap();
    matches!(answer, Answer::Unreachable(_))
}

/// The bound allows it, and rightly so.
#[track_caller]
pub(crate) fn assert_allowed(game: &Game) {
    assert!(!is_proven(game, &Goal::End));
    solution(game, &Goal::End);
}

/// Ground from x = -40 to 0 with its top at y = 0, and a door on a ledge `across` and `up` from its end.
pub(crate) fn leap(across: f64, up: f64) -> Level {
    let mut level = Level::new("Leap");
    level.spawn("main", (-6, 0)).add(Spec::at(-40, -3).size(40, 3).platform());
    level.add(Spec::at(across, -3).size(6, up + 3.0).platform());
    level.add(Spec::at(across + 4.0, up).size(1, 2).door());
    level
}

pub(crate) fn leap_with(
    across: f64,
    up: f64,
    change: impl FnOnce(&mut Level) -> &mut Level,
) -> Game {
    let mut level = leap(across, up);
    change(&mut level);
    game(level)
}

/// Enemies of each kind, coins, two lifts, a belt and a spring, all away from the leap.
fn furnish(level: &mut Level) -> &mut Level {
    let patrol = Spec::at(-14, 0).size(1, 1).set("limit_left", -16).set("limit_right", -10);
    level.add(patrol.patrol_enemy()).add(Spec::at(-20, 0).size(1, 1).jumping_enemy());
    level
        .add(Spec::at(-30, 3).size(5, 1).platform())
        .add(Spec::at(-29, 4).size(1, 1).platform_enemy());
    level.add(Spec::new().size(3, 0.5).path([(-54, 0), (-48, 0)]).platform());
    level.add(Spec::new().size(2, 0.5).path([(-38, 0), (-38, 4)]).platform());
    level.add(Spec::at(-34, 0).size(1, 0.5).with::<Spring>());
    level.add(Spec::at(-3, 1).size(0.5, 0.5).score_collectable())
}

#[test]
fn a_walled_in_door_whatever_the_character() {
    let rows = "..........#####
                .@.e..c...#.D.#
                ###############";
    for character in [Spec::new(), celeste(Spec::new()), mario(Spec::new()), gamma(Spec::new())] {
        assert!(is_proven(&game_with(rows, |level| level.character(character)), &Goal::AnyDoor));
    }
}

#[test]
fn walls_need_no_corners() {
    let rows = "......#...
                .....#D#..
                ......#...
                .@........
                ##########";
    assert!(is_proven(&game(drawn(rows)), &Goal::AnyDoor));
}

#[test]
fn a_slit_that_only_a_crouch_fits() {
    let slit = |character| {
        game_with("######## #@....D# ########", |level| {
            level.add(Spec::at(3, 1.5).size(2, 0.5).platform()).character(character)
        })
    };
    assert!(is_proven(&slit(Spec::new()), &Goal::AnyDoor));
    assert_allowed(&slit(Spec::new().with::<Crouch>()));
}

#[test]
fn twice_the_reach_among_enemies_and_lifts() {
    // Twice a plain jump, before coyote time and the character's width.
    assert!(is_proven(&leap_with(11.5, 0.0, furnish), &Goal::AnyDoor));
    assert!(is_proven(&leap_with(0.0, 6.5, furnish), &Goal::AnyDoor));
}

#[test]
fn half_as_much_again_as_the_reach_on_bare_ground() {
    assert!(is_proven(&game(leap(9.5, 0.0)), &Goal::AnyDoor));
    assert!(is_proven(&game(leap(0.0, 4.25)), &Goal::AnyDoor));
    assert_allowed(&game(leap(7.0, 0.0)));
    assert_allowed(&game(leap(0.0, 3.25)));
}

#[test]
fn twice_the_reach_of_other_characters() {
    let characters = [
        (mario(Spec::new()), 18.0, Some(8.5)),
        (gamma(Spec::new()), 33.0, Some(32.0)),
        (celeste(Spec::new()), 40.0, None),
        (Spec::new().with::<AirJump>(), 24.0, Some(11.5)),
        (Spec::new().with::<Dash>(), 30.0, Some(15.0)),
    ];
    for (character, gap, cliff) in characters {
        for (across, up) in [(gap, 0.0)].into_iter().chain(cliff.map(|up| (0.0, up))) {
            let game = leap_with(across, up, |level| level.character(character.clone()));
            assert!(is_proven(&game, &Goal::AnyDoor), "{across}, {up}: {character:?}");
        }
    }
}

#[test]
fn a_pit_floored_with_spikes_is_a_gap_unless_they_can_be_survived() {
    let spikes = || Spec::at(0, -3).size(14, 3).death_platform();
    assert!(is_proven(&leap_with(14.0, 0.0, |level| level.add(spikes())), &Goal::AnyDoor));
    let hardy = Spec::new().set("health", 3);
    assert_allowed(&leap_with(14.0, 0.0, |level| level.add(spikes()).character(hardy)));
}

#[test]
fn each_aid_up_a_cliff_is_allowed_for() {
    let aids = [
        Spec::at(-2, 0).size(1, 0.5).with::<Spring>(),
        Spec::at(-1, 0).size(1, 5).ladder(),
        Spec::at(-20, 0).size(1, 2).pushable(),
        Spec::at(-2, 0).size(1, 1).jumping_enemy(),
        Spec::at(-12, 0).size(1, 2).platform_enemy(),
        Spec::at(-2, 2).size(2, 0.25).one_way(),
        Spec::at(-2, 2).size(1, 1).with::<Crumbling>(),
        Spec::new().size(2, 0.5).path([(-3, -1), (-3, 1)]).speed(10).platform(),
        Spec::at(-3, -8).size(2, 0.5).velocity(0, 2).platform(),
    ];
    assert!(is_proven(&game(leap(0.0, 5.0)), &Goal::AnyDoor));
    for aid in aids {
        assert_allowed(&leap_with(0.0, 5.0, |level| level.add(aid)));
    }
}

#[test]
fn each_aid_over_a_gap_is_allowed_for() {
    let aids = [
        Spec::at(-3, 0).size(3, 0.25).conveyor().set("belt_speed", 8),
        Spec::at(-1, 0)
            .size(1, 0.5)
            .set("spring_push", 30)
            .set("spring_height", 4)
            .with::<Spring>(),
        Spec::new().size(2, 0.5).path([(-12, 0), (-2, 0)]).speed(6).platform(),
        Spec::at(5, 0).size(1, 1).set("gravity", 0).patrol_enemy().speed(0),
        Spec::at(-30, 12).size(40, 1).platform().set("solid", false).ladder().set("bottom", 2),
    ];
    assert!(is_proven(&game(leap(10.0, 0.0)), &Goal::AnyDoor));
    for aid in aids {
        assert_allowed(&leap_with(10.0, 0.0, |level| level.add(aid)));
    }
}

#[test]
fn a_gate_is_a_wall_until_its_key_or_switch_can_be_reached() {
    let behind = |opener| game(drawn(&format!("######## #@.GR{opener}D# ########")));
    assert!(is_proven(&behind('g'), &Goal::AnyDoor));
    assert!(is_proven(&game(drawn("######## #@gGRrD# ########")), &Goal::AnyDoor));
    assert_allowed(&game(drawn("######## #@gGrRD# ########")));
}

#[test]
fn doors_lead_past_walls_and_checkpoints_past_hazards() {
    let rows = "########## #@...#..D# ##########";
    let hatch = Spec::at(3, 1).size(1, 1).door().set("spawn", "beyond");
    assert!(is_proven(&game(drawn(rows)), &Goal::End));
    assert_allowed(&game_with(rows, |level| level.spawn("beyond", (6, 1)).add(hatch)));
    // The character returns to the middle of a checkpoint, however wide.
    let checkpoint = Spec::at(3, 1).size(7, 1).with::<Checkpoint>();
    let spikes = Spec::at(4.5, 1).size(0.5, 1).set("solid", false).death_platform();
    assert_allowed(&game_with("########## #@......D# ##########", |level| {
        level.add(checkpoint).add(spikes)
    }));
}

#[test]
fn a_later_level_that_cannot_be_finished() {
    let mut first = drawn("@... ####");
    first.add(Spec::at(3, 1).size(1, 1).door().set("level", 1));
    let game = Game::new([first, leap(0.0, 6.5)]).unwrap();
    assert!(!is_proven(&game, &Goal::AnyDoor));
    let Answer::Unreachable(exploration) = ask(&game, &Goal::End) else { panic!() };
    assert_eq!(exploration.nearest.level(), 1);
}

/// Takes the name of a stock block, and does nothing.
struct Impostor;

impl Block for Impostor {
    const NAME: &str = "spring";
    type State = ();

    fn read(_: &mut Fields) -> Self {
        Self
    }
}

#[test]
fn any_rule_of_the_games_own_voids_the_proof() {
    let with = |spec: Spec| {
        leap_with(30.0, 0.0, |level| level.add(spec.set("left", -30).set("bottom", 0).size(1, 1)))
    };
    let plain = with(Spec::new());
    assert!(is_proven(&plain, &Goal::AnyDoor));
    assert!(is_proven(&plain.clone().with_flow(Flow::default()), &Goal::AnyDoor));
    for strange in [
        with(Spec::new().with::<Impostor>()),
        with(Spec::new().collided(|_, _| ())),
        with(Spec::new().moves_by(|_| ())),
        with(Spec::new().dies_by(|_| ())),
        with(Spec::new().with::<Dash>()),
        leap_with(30.0, 0.0, |level| level.players(2)),
        plain.with_chip(Run::new(|_| ())),
    ] {
        assert!(!is_proven(&strange, &Goal::AnyDoor));
    }
}

#[test]
fn collectables_are_sorted_by_reach() {
    let game = game(drawn(
        "...o.......
         ...........
         ...........
         ...........
         ...........
         ...........
         ...o....###
         o..@....#o#
         ###########",
    ));
    let found: Vec<_> =
        Solver::new(&game).collectables().unwrap().iter().map(|it| it.reach).collect();
    assert_eq!(found, [Reach::Reached, Reach::Unreachable, Reach::Reached, Reach::Unreachable]);
}

/// The bound counts on this: otherwise an enemy could be dragged anywhere, a little with each death.
#[test]
fn a_character_does_not_carry_what_kills_it() {
    let enemy = Spec::at(-5.9, 1.5).size(1, 1).enemy().tagged(["deathtouch"]).id("enemy");
    let mut world = World::new(&leap_with(9.0, 0.0, |level| level.add(enemy)));
    while world.character().is_alive() {
        assert!(world.tick() < 30);
        world.step(&[if world.tick() < 3 { Input::NONE } else { Input::RIGHT }]);
    }
    assert_eq!(world.find("enemy").unwrap().bounds().left, -5.9);
}

#[test]
fn what_is_not_modelled_is_named_as_the_reason_for_no_proof() {
    let reason = |character: Spec, other: Spec| {
        let other = other.set("left", -30).set("bottom", 0).size(1, 1);
        let game = leap_with(30.0, 0.0, |level| {
            level.keep_unknown_fields().character(character).add(other)
        });
        match Solver::new(&game).time(Duration::ZERO).solve(&Goal::AnyDoor).unwrap() {
            Answer::Undecided(_, doubt) => doubt.unknown_rule.unwrap(),
            _ => "none".into(),
        }
    };
    let plain = Spec::new;
    assert_eq!(reason(plain().set("notes", "mine"), plain().tagged(["mossy"])), "none");
    assert_eq!(reason(plain().tagged(["one_way"]), plain()), "the tag `one_way` on the character");
    assert_eq!(reason(plain().set("belt_speed", 3), plain()), "`belt_speed` on the character");
    assert_eq!(reason(plain().set("jump_cut", 2), plain()), "a `jump_cut` of more than 1");
    assert_eq!(reason(plain(), plain().tagged(["climbing"])), "the tag `climbing`");
    assert_eq!(reason(plain(), plain().with::<Dash>()), "the block `dash`");
    let drifter = plain().path([(-30, 0)]).velocity(1, 0);
    assert_eq!(reason(plain(), drifter), "a `path` and a `velocity` on one entity");
}
