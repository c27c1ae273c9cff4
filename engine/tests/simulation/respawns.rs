//! Where a character is put down.

use gamma_engine::blocks::{Checkpoint, Crouch, Crumbling, Gate, Key, Switch};
use gamma_engine::prelude::*;

use crate::progress::{die_and_return, position, resumed, small, with_character, world};
use crate::{count, level_with, play, world_of, world_with};

#[test]
fn each_level_remembers_its_checkpoint_and_only_that_is_lit() {
    let flags = [small(2, "one").with::<Checkpoint>(), small(4, "two").with::<Checkpoint>()];
    let mut world = world([level_with(flags), level_with([])]);
    for _ in 0..60 {
        play(&mut world, 1, Input::RIGHT);
        assert!(world.entities().filter(|it| it.has_tag("active")).count() <= 1);
    }
    world.load_level(1, "main").unwrap();
    assert_eq!(world.character().respawn_point(), Some(Vector::ZERO));
    world.load_level(0, "main").unwrap();
    die_and_return(&mut world);
    assert!(position(&world).x == 4.125 && world.find("two").unwrap().has_tag("active"));
    world.respawn("main").unwrap();
    play(&mut world, 1, Input::NONE);
    assert!(!world.find("two").unwrap().has_tag("active"));
}

#[test]
fn a_checkpoint_in_a_wall_or_under_a_gate_leaves_the_character_free() {
    let flag = Spec::at(2, 0).size(8, 1).with::<Checkpoint>();
    let mut world = world_with([flag, Spec::at(4, 0).size(5, 9).platform()]);
    play(&mut world, 60, Input::RIGHT);
    die_and_return(&mut world);
    assert!(position(&world).x > 1 && position(&world).x < 2, "where it touched the flag");

    let gate = Spec::at(1.5, 0).size(4, 9).set("starts_open", true).with::<Gate>();
    let mut world = world_with([
        small(3, "flag").with::<Checkpoint>(),
        gate,
        small(8, "switch").with::<Switch>(),
    ]);
    play(&mut world, 90, Input::RIGHT);
    assert_eq!(position(&resumed(&world)), Vector::ZERO);
    die_and_return(&mut world);
    assert_eq!(position(&world), Vector::ZERO, "where it came in");
}

fn edge(level: i32) -> Spec {
    Spec::at(5, -9).size(10, 30).set("level", level).set("offset", [20, 0]).door()
}

#[test]
fn an_open_edge_into_a_wall_is_a_wall_and_into_a_crawlspace_is_a_crouch() {
    let tall = || Spec::new().size(0.75, 1.8).with::<Crouch>();
    let beyond = |bottom| with_character(tall(), [Spec::at(24, bottom).size(9, 9).platform()]);
    let mut blocked = world([with_character(tall(), [edge(1)]), beyond(0)]);
    assert_eq!(count(&play(&mut blocked, 120, Input::RIGHT), EventKind::Door), 0);
    assert!(blocked.character().bounds().center().x <= 5 && blocked.progress().levels.len() == 1);
    play(&mut blocked, 20, Input::LEFT);
    assert!(position(&blocked).x < 4);

    let mut low = world([with_character(tall(), [edge(1)]), beyond(1)]);
    assert_eq!(count(&play(&mut low, 90, Input::RIGHT), EventKind::Embedded), 0);
    assert!(low.level() == 1 && position(&low).x > 26 && low.character().has_tag("crouching"));
}

#[test]
fn a_character_that_cannot_land_beyond_an_open_edge_goes_back() {
    let mut pit = Level::new("pit");
    pit.spawn("main", (0, 9)).add(Spec::at(-50, -9).size(100, 1).death_platform());
    let mut world = world([level_with([edge(1)]), pit]);
    assert!((0..200).any(|_| count(&play(&mut world, 1, Input::RIGHT), EventKind::Respawned) > 0));
    assert!(world.level() == 1 && position(&world).x > 24, "first, where it came in");
    for mut world in [resumed(&world), world] {
        play(&mut world, 200, Input::NONE);
        assert!(world.level() == 0 && world.character().is_alive() && position(&world).x > 4);
    }
}

#[test]
fn a_gate_just_beyond_an_open_edge_lets_through_whoever_it_opens_for() {
    let gate = || Spec::at(24, 0).size(2, 9).id("bars").with::<Gate>();
    let crosses = |opener: Option<Spec>, gate: Spec| {
        let opener = opener.map(|it| it.set("opens", "bars"));
        let mut world =
            world([level_with(opener.into_iter().chain([edge(1)])), level_with([gate])]);
        assert_eq!(count(&play(&mut world, 90, Input::RIGHT), EventKind::Embedded), 0);
        assert!(!world.character().has_tag("key:bars"));
        world.level() == 1 && position(&world).x > 27
    };
    assert!(!crosses(None, gate()));
    assert!(crosses(None, gate().set("starts_open", true)));
    assert!(crosses(Some(small(2, "switch").with::<Switch>()), gate()));
    assert!(crosses(Some(small(2, "key").with::<Key>()), gate()));
}

#[test]
fn an_open_edge_needs_room_for_every_player() {
    let mut levels = [level_with([edge(1)]), level_with([Spec::at(24, 1).size(9, 9).platform()])];
    for level in &mut levels {
        level.character(Spec::new()).character(Spec::new().size(0.75, 3));
    }
    assert_eq!(count(&play(&mut world(levels), 90, Input::RIGHT), EventKind::Door), 0);
}

#[test]
fn a_spawn_under_a_platform_puts_the_character_beside_that() {
    let press = Spec::at(19, 5).size(4, 3).set("travel", [[0, -5]]).set("wait", 99).platform();
    let mut level = level_with([press, Spec::at(10, 0).size(1, 30).platform()]);
    level.spawn("in", (20, 0));
    let mut world = world_of(level);
    play(&mut world, 200, Input::NONE);
    world.load_level(0, "in").unwrap();
    assert_eq!(position(&world), Vector::new(18.25, 0));
    die_and_return(&mut world);
    assert_eq!(position(&world), Vector::new(18.25, 0));
}

#[test]
fn a_checkpoint_takes_nobody_through_a_wall() {
    let flag = Spec::at(2, 0).size(8, 1).with::<Checkpoint>();
    let mut world = world_with([flag, Spec::at(4, 0).size(1, 9).platform()]);
    play(&mut world, 60, Input::RIGHT);
    die_and_return(&mut world);
    assert!(position(&world).x < 4);
}

#[test]
fn a_checkpoint_that_has_lost_its_floor_does_not_kill_for_ever() {
    let floor = Spec::at(50, -1).size(4, 1).set("regrow_time", 0).with::<Crumbling>();
    let mut level = level_with([floor, small(51, "flag").with::<Checkpoint>()]);
    level.spawn("main", (48, 0));
    let mut world = world_of(level);
    play(&mut world, 28, Input::RIGHT);
    assert_eq!(count(&play(&mut world, 600, Input::NONE), EventKind::Died), 2);
    assert_eq!(position(&world), Vector::new(48, 0));
}

#[test]
fn a_checkpoint_on_the_entrance_counts() {
    let door = small(4, "door").set("spawn", "far").door();
    let mut level = level_with([Spec::at(0, 0).size(0.75, 1).with::<Checkpoint>(), door]);
    level.spawn("far", (20, 0));
    let mut world = world_of(level);
    play(&mut world, 60, Input::RIGHT);
    die_and_return(&mut world);
    assert_eq!(position(&world), Vector::ZERO);
}
