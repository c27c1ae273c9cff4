//! A user's blocks and rules, and the stock ones through the Rust API.

use approx::assert_relative_eq;
use gamma_engine::blocks::*;
use gamma_engine::prelude::*;

use crate::{count, level_with, play, world_of, world_with};

fn playing(character: Spec) -> World {
    let mut level = level_with([]);
    level.character(character);
    world_of(level)
}

fn apex(world: &mut World, held_ticks: u32) -> f64 {
    let heights = (0..240).map(|tick| {
        world.step(&[if tick < held_ticks { Input::JUMP } else { Input::NONE }]);
        world.character().bounds().bottom
    });
    heights.max().unwrap().to_f64()
}

#[test]
fn a_platform_keeps_a_velocity_that_is_no_whole_number_of_steps_a_tick() {
    let mut world =
        world_with([Spec::at(9, 1).size(1, 1).id("it").set("velocity", [0.0, 1.001]).platform()]);
    play(&mut world, 60, Input::NONE);
    assert_eq!(world.find("it").unwrap().bounds().bottom, 2.001);
}

#[test]
fn walking_at_another_speed_lasts_one_move_and_still_heeds_limits() {
    let guard = Spec::at(10, 0).size(1, 1).id("guard").speed(6).set("limit_left", 9).patrol_enemy();
    let mut world = world_with([guard]);
    let mut left_after = |speed: Option<i32>| {
        speed.into_iter().for_each(|speed| world.find_mut("guard").unwrap().walk_at(speed));
        world.step(&[]);
        world.find("guard").unwrap().bounds().left.to_f64()
    };
    assert_eq!([Some(30), Some(0), None, Some(600)].map(&mut left_after), [9.5, 9.5, 9.4, 8.5]);
}

#[test]
fn a_held_jump_reaches_its_height_and_a_tap_much_less() {
    for (height, gravity) in [0.1, 0.5, 1.0, 3.25, 7.3, 16.0]
        .into_iter()
        .flat_map(|height| [12.0, 50.0, 112.5, 400.0].map(|gravity| (height, gravity)))
    {
        let reached =
            apex(&mut playing(Spec::new().set("jump_height", height).set("gravity", gravity)), 240);
        assert!(reached >= height, "{reached} would miss a ledge at {height}");
        assert_relative_eq!(reached, height, max_relative = 0.001);
    }
    assert!((0.3..1.2).contains(&apex(&mut playing(Spec::new()), 1)));
}

#[test]
fn each_preset_jumps_its_own_height() {
    for (preset, height) in
        [(celeste(Spec::new()), 3.375), (mario(Spec::new()), 4.25), (gamma(Spec::new()), 16.0)]
    {
        assert_relative_eq!(apex(&mut playing(preset), 240), height, max_relative = 0.001);
    }
    let mut world = playing(gamma(Spec::new()));
    play(&mut world, 60, Input::RIGHT);
    assert_eq!(world.character().bounds().left, 10);
}

#[test]
fn any_speed_with_three_decimals_is_exact() {
    for speed in [0.001, 0.333, 10.0, -7.777] {
        let mut world =
            world_with([Spec::at(20, 0).size(1, 1).id("it").velocity(speed, 0).moveable()]);
        play(&mut world, 60, Input::NONE);
        assert_eq!(world.find("it").unwrap().bounds().left, Fixed::from(20) + speed);
    }
}

/// Counts the contacts that begin, up to a `patience` of its own.
struct Counter {
    patience: u32,
}

impl Block for Counter {
    const NAME: &str = "counter";
    type State = u32;

    fn read(fields: &mut Fields) -> Self {
        Self { patience: fields.count("patience", 2, "How many touches it counts.") }
    }

    fn collided(&self, touches: &mut u32, _: &mut EntityMut, contact: &Contact) {
        *touches = self.patience.min(*touches + u32::from(contact.began));
    }
}

#[test]
fn a_users_block_has_fields_and_state_that_snapshots_hold() {
    let blocks = Blocks::new().with::<Counter>();
    assert_eq!(blocks.get("COUNTER").unwrap().fields[0].name, "patience");

    let mut world =
        world_with([Spec::at(0, 3).size(1, 1).id("it").set("patience", 3).with::<Counter>()]);
    let touches = |world: &World| *world.find("it").unwrap().state::<Counter>().unwrap();
    let jump = |world: &mut World| _ = [play(world, 30, Input::JUMP), play(world, 30, Input::NONE)];
    jump(&mut world);
    let saved = world.save();
    (0..5).for_each(|_| jump(&mut world));
    assert_eq!(touches(&world), 3);
    world.load(&saved).unwrap();
    assert_eq!(touches(&world), 1);
}

#[test]
fn handlers_chain_in_the_order_they_were_added() {
    let append = |digit: u32| {
        move |me: &mut EntityMut, contact: &Contact| {
            let mut character = me.other_mut(contact.other).unwrap();
            character.set_score(character.score() * 10 + digit);
        }
    };
    let mut world = world_with([Spec::at(2, 0)
        .size(1, 1)
        .collided(append(1))
        .collectable()
        .collided(append(2))]);
    play(&mut world, 60, Input::RIGHT);
    assert_eq!(world.character().score(), 12);
}

#[test]
fn a_movement_or_death_rule_on_the_spec_stays() {
    let backwards = Spec::at(10, 0).size(1, 1).id("it").moves_by(|me| me.set_velocity_x(6));
    let mut world = world_with([backwards.patrol_enemy().moves_by(|me| me.set_velocity_x(-1))]);
    play(&mut world, 60, Input::NONE);
    assert_eq!(world.find("it").unwrap().bounds().left, 16);

    let mut world = playing(
        Spec::new().dies_by(|me| me.set_tag("ghost", true)).moves_by(|_| ()).dies_by(|me| me.die()),
    );
    world.character_mut().hurt(1, None);
    play(&mut world, 30, Input::RIGHT);
    let character = world.character();
    assert!(character.is_alive() && character.has_tag("ghost") && character.bounds().left == 0);
}

#[test]
fn tags_drive_behaviour_on_anything_and_change_in_play() {
    let mut world = world_with([
        Spec::at(2, 0).size(1, 1).id("wall").rectangle(),
        Spec::at(9, 5).size(1, 1).id("rock").platform(),
    ]);
    play(&mut world, 60, Input::RIGHT);
    assert!(world.character().is_alive());
    world.find_mut("wall").unwrap().set_tag("deathtouch", true);
    world.find_mut("rock").unwrap().set_tag("moveable", true);
    assert_eq!(count(&play(&mut world, 40, Input::RIGHT), EventKind::Died), 1);
    assert_eq!(world.find("rock").unwrap().bounds().bottom, 0);
}

#[test]
fn a_platform_given_a_velocity_carries_its_rider() {
    let mut world = world_with([]);
    world.find_mut("floor").unwrap().set_velocity((2, 1));
    play(&mut world, 60, Input::NONE);
    assert_eq!(world.character().bounds().position(), Vector::new(2, 1));
}

#[test]
fn a_handle_goes_stale_when_its_slot_is_reused() {
    let mut level = level_with([]);
    level.prefab("crate", Spec::new().size(1, 1).with::<Counter>().pushable());
    let mut world = world_of(level);
    let first = world.spawn("crate", (5, 0)).unwrap();
    play(&mut world, 1, Input::NONE);
    assert_eq!(world.get(first).unwrap().state::<Counter>(), Some(&1));
    world.get_mut(first).unwrap().remove();
    let second = world.spawn("crate", (7, 3)).unwrap();
    assert!(world.get(first).is_none());
    let mut refusal = |name, x| world.spawn(name, (x, 0)).unwrap_err().to_string();
    assert!(
        refusal("barrel", 0).contains("no type `barrel`")
            && refusal("crate", 60_000).contains("outside")
    );
    assert_eq!(world.get(second).unwrap().state::<Counter>(), Some(&0));
    assert_eq!(world.entities().count(), 3);
}

#[test]
fn a_body_deep_in_a_solid_stays_put_however_gravity_flips() {
    let mut world = world_with([
        Spec::at(10, 0).size(8, 8).platform(),
        Spec::at(13.5, 3.25).size(1, 1.5).id("it").moveable(),
    ]);
    let mut events = Vec::new();
    for tick in 0..60 {
        world.find_mut("it").unwrap().set_gravity(if tick % 2 == 0 { 50 } else { -50 });
        events.extend(play(&mut world, 1, Input::NONE));
        assert_eq!(world.find("it").unwrap().bounds().position(), Vector::new(13.5, 3.25));
    }
    assert_eq!(count(&events, EventKind::Embedded), 1);
}

#[test]
fn travel_is_a_path_from_wherever_it_was_placed_or_spawned() {
    let lift = |spec: Spec| spec.size(2, 1).speed(3.7).set("wait", 0.1).platform();
    let travelling = |spec| lift(spec).set("travel", vec![Vector::new(0, 3), Vector::new(-4, 7)]);
    let mut level = level_with([
        lift(Spec::at(10, 2)).id("path").path([(10, 5), (6, 9)]),
        travelling(Spec::at(20, 2)).id("travel"),
    ]);
    level.prefab("lift", travelling(Spec::new()));
    let mut world = world_of(level);
    let spawned = world.spawn("lift", (30, 2)).unwrap();
    let mut highest = Fixed::ZERO;
    for _ in 0..700 {
        world.step(&[]);
        let model = world.find("path").unwrap().bounds();
        assert_eq!(world.find("travel").unwrap().bounds(), model.moved((10, 0)));
        assert_eq!(world.get(spawned).unwrap().bounds(), model.moved((20, 0)));
        highest = highest.max(model.bottom);
    }
    assert_eq!(highest, 9);
    assert_eq!(world_with([travelling(Spec::at(20, 2))]).level_bounds().top, 10);

    let both = Game::new([level_with([travelling(Spec::at(0, 5)).path([(1, 5)])])]).unwrap_err();
    assert!(both.to_string().contains("`path` or `travel`, not both"));
}

/// Calls out on an action of the game's own.
struct Whistle;

impl Block for Whistle {
    const NAME: &str = "whistle";
    const EVENTS: &[&str] = &["whistled"];
    type State = ();

    fn read(_: &mut Fields) -> Self {
        Self
    }

    fn update(&self, _: &mut (), me: &mut EntityMut) {
        if me.pressed().has(me.action("whistle")) {
            me.emit("whistled", None);
        }
    }
}

#[test]
fn a_block_names_its_own_actions_and_events() {
    let mut level = level_with([]);
    level.character(Spec::new().with::<Whistle>());
    let game = Game::new([level]).unwrap();
    let whistles = |game: &Game| {
        let events = play(&mut World::new(game), 5, Input(u32::MAX).without(Input::PAUSE));
        count(&events, EventKind::Custom("whistled"))
    };
    assert_eq!(whistles(&game), 0);
    assert_eq!(whistles(&game.with_actions(["Whistle"]).unwrap()), 1);
    assert_eq!(EventKind::from("jumped"), EventKind::Jumped);

    let (stock, own) = (Blocks::new(), Blocks::new().with::<Whistle>());
    assert_eq!((stock.is_stock(), own.is_stock()), (true, false));
    assert_eq!(own.events(), [stock.events(), &["whistled"]].concat());
}

#[test]
fn a_vector_takes_another_length() {
    assert_eq!(Vector::new(-3, 4).with_length(10), Vector::new(-6, 8));
    assert_eq!(Vector::ZERO.with_length(10), Vector::ZERO);
}
