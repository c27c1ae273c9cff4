//! Levels, doors, deaths and players.

use gamma_engine::GameError;
use gamma_engine::blocks::{Health, Key};
use gamma_engine::prelude::*;

use crate::{count, level_with, play, world_of, world_with};

fn small(x: i32, id: &str) -> Spec {
    Spec::at(x, 0).size(1, 1).id(id)
}

/// A hall with two coins and a key before its door, and a cellar whose spawn is in the door back.
fn two_levels() -> World {
    let coins = [
        small(2, "coin").score_collectable(),
        small(3, "again").score_collectable().tagged(["reincarnate"]),
    ];
    let key = small(4, "key").set("opens", "back").with::<Key>();
    let mut hall = level_with(
        coins
            .into_iter()
            .chain([key, small(6, "down").set("level", 1).set("spawn", "stairs").door()]),
    );
    let mut cellar =
        level_with([small(10, "back").set("level", 0).door(), small(20, "end").door()]);
    cellar.spawn("stairs", (10, 0));
    for level in [&mut hall, &mut cellar] {
        level.character(Spec::new().set("health", 3));
    }
    World::new(&Game::new([hall, cellar]).unwrap())
}

fn walk_to_door(world: &mut World, input: Input) {
    let went = (0..300).any(|_| count(&play(world, 1, input), EventKind::Door) == 1);
    assert!(went, "no door was reached");
}

#[test]
fn a_door_puts_the_character_exactly_on_the_spawn_with_all_that_it_had() {
    let mut world = two_levels();
    let coin = world.find("coin").unwrap().handle();
    world.character_mut().hurt(1, None);
    walk_to_door(&mut world, Input::RIGHT);
    let character = world.character();
    assert_eq!(
        (world.level(), character.bounds().position(), character.score()),
        (1, Vector::new(10, 0), 2)
    );
    assert!(
        character.has_tag("key:back")
            && Health::of(&character) == Some(2)
            && world.get(coin).is_none()
    );
}

#[test]
fn levels_remember_and_only_the_tagged_reincarnate() {
    let mut world = two_levels();
    walk_to_door(&mut world, Input::RIGHT);
    play(&mut world, 30, Input::RIGHT);
    assert_eq!(world.level(), 1, "a door that it arrived in waits until it has left");
    walk_to_door(&mut world, Input::LEFT);
    assert_eq!(["coin", "again"].map(|id| world.find(id).unwrap().is_alive()), [false, true]);
}

#[test]
fn a_door_to_nowhere_ends_the_game() {
    let mut world = two_levels();
    world.load_level(1, "stairs").unwrap();
    walk_to_door(&mut world, Input::RIGHT);
    let bounds = world.character().bounds();
    play(&mut world, 10, Input::LEFT);
    assert!(world.is_finished() && world.character().bounds() == bounds);
    assert_eq!(world.load_level(2, "main"), Err(GameError::UnknownLevel(2)));
    assert_eq!(world.respawn("attic"), Err(GameError::UnknownSpawn("attic".into())));
}

#[test]
fn an_open_edge_keeps_place_and_speed_both_ways() {
    let edge = |x: i32, level: i32, offset: i32| {
        Spec::at(x, 0).size(10, 10).set("level", level).set("offset", [offset, 0]).door()
    };
    let mut world = World::new(
        &Game::new([level_with([edge(5, 1, -25)]), level_with([edge(-30, 0, 25)])]).unwrap(),
    );
    walk_to_door(&mut world, Input::RIGHT);
    let character = world.character();
    assert!((character.bounds().center().x + 20).abs() < 0.2 && character.velocity().x == 8);
    walk_to_door(&mut world, Input::LEFT);
    assert_eq!(world.level(), 0);
}

#[test]
fn a_long_fall_kills_and_the_character_returns_at_rest() {
    let mut world = world_with([]);
    world.character_mut().set_position((60, 0));
    assert_eq!(count(&play(&mut world, 90, Input::NONE), EventKind::Died), 1);
    assert!(!world.character().is_alive());
    assert!((0..60).any(|_| count(&play(&mut world, 1, Input::RIGHT), EventKind::Respawned) == 1));
    let character = world.character();
    assert_eq!(
        (character.bounds().position(), character.velocity(), character.is_grounded()),
        (Vector::ZERO, Vector::ZERO, true)
    );
}

#[test]
fn a_game_can_keep_respawning_for_itself() {
    let mut level = level_with([small(2, "lava").death_platform()]);
    level.character(Spec::new().set("respawns", false)).spawn("far", (9, 0));
    let mut world = world_of(level);
    play(&mut world, 300, Input::RIGHT);
    assert!(!world.character().is_alive());
    world.respawn("far").unwrap();
    assert!(world.character().is_alive() && world.character().bounds().left == 9);
}

#[test]
fn each_player_has_its_own_input_and_score() {
    let mut level = level_with([small(-3, "coin").score_collectable()]);
    level.players(2);
    let mut world = world_of(level);
    (0..40).for_each(|_| world.step(&[Input::RIGHT, Input::LEFT]));
    let [one, two] = ["character", "character2"].map(|id| world.find(id).unwrap());
    assert_eq!((one.bounds().left, one.score(), two.score()), (-two.bounds().left, 0, 1));
}
