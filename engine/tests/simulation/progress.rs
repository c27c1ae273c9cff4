//! What lasts and what does not, at a door, at a death and on resuming.

use gamma_engine::blocks::{Breakable, Checkpoint, Dash, Gate, Health, Key, Switch};
use gamma_engine::chips::{Compose, Forever, On, Run};
use gamma_engine::prelude::*;

use crate::{count, level_with, play, world_of, world_with};

pub(crate) fn small(x: impl Into<f64>, id: &str) -> Spec {
    Spec::at(x, 0).size(1, 1).id(id)
}

pub(crate) fn world(levels: impl IntoIterator<Item = Level>) -> World {
    World::new(&Game::new(levels).unwrap())
}

fn resumed_in(world: &World, game: &Game) -> World {
    let mut resumed = World::new(game);
    resumed.resume(&world.progress());
    resumed
}

pub(crate) fn resumed(world: &World) -> World {
    resumed_in(world, world.game())
}

pub(crate) fn die_and_return(world: &mut World) {
    world.character_mut().die();
    assert!((0..200).any(|_| count(&play(world, 1, Input::NONE), EventKind::Respawned) > 0));
}

pub(crate) fn position(world: &World) -> Vector {
    world.character().bounds().position()
}

pub(crate) fn is_open(world: &World, gate: &str) -> bool {
    !world.find(gate).unwrap().is_present()
}

/// Tags its character `winged` for good, and `glowing` until it dies.
struct Wings;

impl Block for Wings {
    const NAME: &str = "wings";
    type State = bool;

    fn read(_: &mut Fields) -> Self {
        Self
    }

    fn update(&self, is_glowing: &mut bool, me: &mut EntityMut) {
        if me.pressed().has(Input::FIRE) {
            *is_glowing = true;
            ["winged", "glowing"].into_iter().for_each(|tag| me.set_tag(tag, true));
        }
    }

    fn revived(&self, is_glowing: &mut bool, me: &mut EntityMut) {
        if std::mem::take(is_glowing) {
            me.set_tag("glowing", false);
        }
    }
}

pub(crate) fn with_character(spec: Spec, entities: impl IntoIterator<Item = Spec>) -> Level {
    let mut level = level_with(entities);
    level.character(spec);
    level
}

#[test]
fn a_blocks_tags_and_state_end_at_a_door_beyond_which_it_is_missing() {
    let able = || Spec::new().set("health", 3).with::<Dash>().with::<Wings>();
    let mut world = world([with_character(able(), []), with_character(able(), []), level_with([])]);
    world.character_mut().set_tag("blessed", true);
    world.character_mut().hurt(1, None);
    play(&mut world, 1, Input::DASH | Input::FIRE);
    let tags = |world: &World| {
        ["blessed", "invulnerable", "dashing", "winged"].map(|tag| world.character().has_tag(tag))
    };
    world.load_level(1, "main").unwrap();
    assert_eq!(tags(&world), [true; 4]);
    world.load_level(2, "main").unwrap();
    assert_eq!(tags(&world), [true, false, false, false]);
    world.load_level(1, "main").unwrap();
    play(&mut world, 1, Input::NONE);
    assert_eq!(tags(&world), [true, false, false, false], "the dash does not take up again");
    assert_eq!(Health::of(&world.character()), Some(3));
}

#[test]
fn a_momentary_tag_from_another_entity_ends_with_its_level() {
    let star = small(1, "star").collectable().collided(|me, contact| {
        me.other_mut(contact.other).unwrap().set_tag("invulnerable", true);
    });
    let mut world = world([level_with([star]), level_with([])]);
    play(&mut world, 20, Input::RIGHT);
    assert!(world.character().has_tag("invulnerable"));
    assert!(!resumed(&world).character().has_tag("invulnerable"));
    world.load_level(1, "main").unwrap();
    assert!(!world.character().has_tag("invulnerable"));
}

#[test]
fn a_chip_that_starts_afresh_leaves_no_character_invulnerable() {
    let mut level = Level::new("");
    level.add(Spec::at(-9, -1).size(18, 1).platform());
    let mut world = crate::world_of(level);
    world.each_named("character", |it| {
        ["invulnerable", "blessed"].iter().for_each(|tag| it.set_tag(tag, true))
    });
    let kept = ["invulnerable", "blessed"].map(|tag| resumed(&world).character().has_tag(tag));
    assert_eq!(kept, [false, true]);
}

#[test]
fn a_characters_own_tags_are_saved_if_they_outlast_a_death() {
    let mut world = world_of(with_character(Spec::new().with::<Wings>(), []));
    play(&mut world, 1, Input::FIRE);
    let resumed = resumed(&world);
    assert_eq!(["winged", "glowing"].map(|tag| resumed.character().has_tag(tag)), [true, false]);
}

#[test]
fn resuming_keeps_the_game_as_it_was_left() {
    let hall = level_with([
        small(1, "key").set("opens", "lock").with::<Key>(),
        small(2, "coin").score_collectable(),
        small(3, "switch").set("opens", "bars").with::<Switch>(),
        small(4, "lock").with::<Gate>(),
        small(5, "bars").with::<Gate>(),
        small(6, "flag").with::<Checkpoint>(),
        small(8, "crate").pushable(),
        small(-5, "wall").set("health", 3).with::<Breakable>(),
        small(-7, "brick").with::<Breakable>(),
        small(-9, "guard").platform_enemy().speed(0),
        small(-11, "shut").with::<Gate>(),
    ]);
    let mut world = world([hall, level_with([])]);
    play(&mut world, 120, Input::RIGHT);
    ["wall", "brick", "guard"].into_iter().for_each(|id| world.find_mut(id).unwrap().hurt(1, None));
    world.set_value("arrows", 3);
    let left = world.find("crate").unwrap().bounds();
    assert!(left.left > 9);
    world.load_level(1, "main").unwrap();

    let mut world = resumed(&world);
    assert_eq!((world.level(), world.ticks_in_play(), world.character().score()), (1, 120, 1));
    assert_eq!(world.value("arrows"), Some(&3.into()));
    world.load_level(0, "main").unwrap();
    play(&mut world, 5, Input::NONE);
    assert_eq!(["lock", "bars", "shut"].map(|id| is_open(&world, id)), [true, true, false]);
    assert!(["key", "coin", "brick", "guard"].iter().all(|id| !world.find(id).unwrap().is_alive()));
    assert!(["switch", "flag"].iter().all(|id| world.find(id).unwrap().has_tag("active")));
    assert_eq!(world.find("crate").unwrap().bounds(), left);
    assert_eq!(Health::of(&world.find("wall").unwrap()), Some(2));
    assert!(!world.character().has_tag("key:lock"));
    assert_eq!(world.character().respawn_point(), Some(Vector::new(6.125, 0)));
}

#[test]
fn a_crate_stays_on_its_lift() {
    let lift = Spec::at(5, 3).size(3, 1).set("travel", [[20, 0]]).platform();
    let mut world = world_with([lift, Spec::at(6, 6).size(1, 1).id("crate").pushable()]);
    play(&mut world, 200, Input::NONE);
    let places = [resumed(&world), world].map(|mut world| {
        play(&mut world, 60, Input::NONE);
        world.find("crate").unwrap().bounds().position()
    });
    assert_eq!(places, [Vector::new(places[1].x, 4); 2]);
}

#[test]
fn what_was_spawned_lasts_once_and_what_a_chip_opened_stays_open() {
    let mut level =
        level_with([small(2, "coin").score_collectable(), small(9, "exit").with::<Gate>()]);
    level.prefab("gem", Spec::new().size(1, 1).collectable());
    let start = Run::new(|cx| _ = cx.world.spawn("gem", (-5, 0)));
    let reward = On::new("collected", |cx, _| {
        Gate::hold_open(cx.world, "exit", true);
        _ = cx.world.spawn("gem", (20, 0));
    });
    let game = Game::new([level]).unwrap().with_chip(Forever.with(start).with(reward));
    let mut world = World::new(&game);
    play(&mut world, 30, Input::RIGHT);
    let mut world = resumed(&resumed(&world));
    play(&mut world, 2, Input::NONE);
    let gems = world.entities().filter(|it| it.home().is_none());
    assert_eq!(gems.map(|it| it.bounds().left.to_f64()).collect::<Vec<_>>(), [-5.0, 20.0]);
    assert!(is_open(&world, "exit"));
}

#[test]
fn nothing_scores_twice_after_an_edit() {
    let game = |places: &[(i32, i32)]| {
        let coins = places.iter().map(|&(x, y)| Spec::at(x, y).size(1, 1).score_collectable());
        Game::new([level_with(coins)]).unwrap()
    };
    let mut world = World::new(&game(&[(2, 0), (4, 0), (4, 5), (30, 0)]));
    play(&mut world, 40, Input::RIGHT);
    let left = |places: &[(i32, i32)]| {
        let world = resumed_in(&world, &game(places));
        assert_eq!(world.character().score(), 2);
        let coins = world.entities().filter(|it| it.is_alive() && it.has_tag("collectable"));
        coins.map(|it| it.bounds().left.to_f64() as i32).collect::<Vec<_>>()
    };
    assert_eq!(left(&[(30, 0), (4, 5), (4, 0), (2, 0)]), [30, 4], "reordered");
    assert_eq!(left(&[(4, 1), (6, 1), (6, 7), (32, 1)]), [6, 32], "new rows and columns");
    assert_eq!(left(&[(2, 0), (3, 0), (4, 0), (4, 5), (30, 0)]), [3, 4, 30], "one added");
    assert_eq!(left(&[(4, 0), (4, 5), (30, 0)]), [4, 30], "one removed");
    assert_eq!(left(&[(2, 1), (4, 1), (4, 6), (30, 1), (40, 1)]), [4, 30, 40], "both");
}

#[test]
fn a_level_is_known_by_its_path_then_its_name_then_its_layout() {
    let level = |name: &str, path: &str, x: i32| {
        let mut level = Level::new(name);
        level.path(path).add(Spec::at(x, -1).size(9, 1).platform());
        level
    };
    let mut world = world([level("1", "forest/1", 0), level("1", "cave/1", -1)]);
    world.load_level(1, "main").unwrap();
    let resumes_in = |levels: [Level; 2]| resumed_in(&world, &Game::new(levels).unwrap()).level();
    assert_eq!(resumes_in([level("1", "cave/1", -2), level("1", "forest/1", 0)]), 0);
    assert_eq!(resumes_in([level("a", "forest/1", 0), level("1", "pit", -2)]), 1);
    assert_eq!(resumes_in([level("a", "forest/1", 0), level("b", "pit", -1)]), 1);
    assert_eq!(resumes_in([level("a", "forest/1", 0), level("b", "pit", -2)]), 0);
}

#[test]
fn a_walker_goes_on_unless_it_has_been_edited() {
    let mut world = world_with([small(9, "guard").set("heading", "right").enemy()]);
    play(&mut world, 60, Input::NONE);
    assert_eq!(world.changes(), []);
    let faster = world_with([small(9, "guard").set("heading", "right").speed(5).enemy()]);
    let left = |world: World| world.find("guard").unwrap().bounds().left;
    assert!(left(resumed(&world)) == 12 && left(resumed_in(&world, faster.game())) == 9);
}
