//! Changing what a living entity is, spawning from specs, and the verbs that go with those.

use gamma_engine::GameError;
use gamma_engine::blocks::{AirJump, Crouch, Dash, Gate};
use serde::{Deserialize, Serialize};

use super::*;

/// How high the character gets with a second press of jump in the air.
fn double_jump(world: &mut World) -> Fixed {
    play(world, 90, Input::NONE);
    let inputs = [(23, Input::JUMP), (1, Input::NONE), (60, Input::JUMP)];
    let ticks = inputs.into_iter().flat_map(|(ticks, input)| std::iter::repeat_n(input, ticks));
    let mut height = |input| {
        world.step(&[input]);
        world.character().bounds().bottom
    };
    ticks.map(&mut height).max().unwrap()
}

fn resumed(world: &World) -> World {
    let mut resumed = World::new(world.game());
    resumed.resume(&world.progress());
    resumed
}

fn reloaded(world: &World) -> World {
    let mut loaded = World::new(world.game());
    loaded.load(&world.save()).unwrap();
    assert_eq!(loaded.hash(), world.hash());
    loaded
}

#[test]
fn an_ability_that_is_gained_goes_through_doors_snapshots_and_saves_until_it_is_taken_off() {
    let mut world = World::new(&Game::new([level_with([]), level_with([])]).unwrap());
    let before = world.snapshot();
    assert_eq!(double_jump(&mut world), 3.25);
    world.character_mut().apply("airJump").unwrap();
    assert!(double_jump(&mut world) > 5);
    world.load_level(1, "main").unwrap();
    for mut world in [world.clone(), reloaded(&world), resumed(&world)] {
        assert!(double_jump(&mut world) > 5);
        world.character_mut().take_off("air_jump").unwrap();
        world.load_level(0, "main").unwrap();
        assert_eq!(double_jump(&mut world), 3.25);
        assert_eq!(world.progress().players, before.progress().players);
    }
    world.restore(&before);
    assert_eq!(double_jump(&mut world), 3.25);
}

#[test]
fn a_block_fills_in_what_an_entity_lacks_and_a_type_has_its_way() {
    let mut level = level_with([Spec::at(3, 0).size(2, 1).id("belt").set("belt_speed", 7)]);
    level.define("slow", Spec::new().set("belt_speed", 1).size(9, 9));
    let mut world = world_of(level);
    let mut belt = world.find_mut("belt").unwrap();
    belt.apply("conveyor").unwrap();
    assert!(belt.has_tag("conveyor") && belt.surface_velocity().x == 7);
    belt.apply("slow").unwrap();
    assert_eq!((belt.surface_velocity().x, belt.bounds().size()), (1.into(), (2, 1).into()));
    belt.take_off("slow").unwrap();
    assert_eq!(belt.surface_velocity().x, 7);
    let mut tagged = Vec::new();
    world.each_named("conveyor", |it| tagged.push(it.id()));
    assert_eq!(tagged, ["belt"]);
}

#[test]
fn a_block_that_is_taken_off_takes_its_state_and_tags_and_leaves_the_others() {
    let mut level = level_with([]);
    level.character(Spec::new().set("health", 3).with::<Crouch>().with::<Dash>());
    let mut world = world_of(level);
    world.character_mut().set_tag("key:red", true);
    world.character_mut().hurt(1, None);
    play(&mut world, 2, Input::DOWN);
    assert!(world.character().has_tag("crouching"));
    let mut me = world.character_mut();
    me.take_off("crouch").unwrap();
    assert!(!me.has_tag("crouching") && !me.has_tag("crouch") && me.block::<Crouch>().is_none());
    assert!(me.has_tag("key:red") && me.has_tag("invulnerable") && me.block::<Dash>().is_some());
    assert_eq!((me.health(), me.bounds().size().y), (Some(2), Fixed::ONE));
    assert!(resumed(&world).character().block::<Crouch>().is_none());
    world.character_mut().apply("crouch").unwrap();
    assert_eq!(world.progress().players[0].change.form, Default::default());
}

#[test]
fn a_block_that_a_field_implies_can_be_taken_off() {
    use gamma_engine::blocks::Offer;

    let mut world = world_of(Level::new("Shop"));
    let potion = Spec::at(5, 0).size(1, 1).set("heals", 1).set("health", 2).collectable();
    let potion = world.spawn_spec(potion).unwrap();
    let mut potion = world.get_mut(potion).unwrap();
    assert!(potion.block::<Offer>().is_some() && potion.health().is_some());
    ["offer", "health"].into_iter().for_each(|name| potion.take_off(name).unwrap());
    assert!(potion.block::<Offer>().is_none() && potion.health().is_none());
}

#[test]
fn an_open_gate_stays_open_when_it_loses_another_block() {
    let gate = Spec::at(3, 0).size(1, 3).id("gate").set("starts_open", true).set("health", 2);
    let mut world = world_with([gate.with::<Gate>()]);
    play(&mut world, 2, Input::NONE);
    let mut gate = world.find_mut("gate").unwrap();
    gate.take_off("health").unwrap();
    assert!(gate.health().is_none() && !gate.is_present());
}

fn throne_room() -> World {
    let limits = Spec::at(10, 0).set("limit_left", 5).set("limit_right", 15);
    let mut level = level_with([limits.size(1, 1).id("king").set("health", 8).patrol_enemy()]);
    level.prefab("angry", Spec::new().size(2, 3).speed(6).set("health", 20).patrol_enemy());
    level.define("statue", Spec::new().color("#808080"));
    world_of(level)
}

#[test]
fn a_change_of_type_keeps_place_heading_id_health_and_limits() {
    let mut world = throne_room();
    play(&mut world, 150, Input::NONE);
    let mut king = world.find_mut("king").unwrap();
    king.hurt(3, None);
    let (before, handle) = (king.bounds(), king.handle());
    king.turn_into("angry").unwrap();
    assert_eq!((king.bounds().center().x, king.bounds().bottom), (before.center().x, 0.into()));
    assert_eq!((king.bounds().size(), king.heading()), ((2, 3).into(), Heading::Right));
    assert_eq!((king.health(), king.max_health()), (Some(5), Some(20)));
    assert!(king.has_tag("invulnerable") && king.identity().type_name() == Some("angry"));
    for mut world in [reloaded(&world), resumed(&world), world] {
        let king = world.get(handle).unwrap();
        assert_eq!((king.health(), king.bounds().center().x), (Some(5), before.center().x));
        for _ in 0..300 {
            world.step(&[]);
            let king = world.find("king").unwrap();
            assert!((5.0..=15.0).contains(&king.bounds().center().x.to_f64()));
        }
        assert_eq!(world.find("king").unwrap().velocity().x.abs(), 6);
    }
}

#[test]
fn a_walker_that_is_turned_to_stone_stays_where_it_was_for_good() {
    let mut world = throne_room();
    play(&mut world, 40, Input::NONE);
    world.find_mut("king").unwrap().turn_into("statue").unwrap();
    for mut world in [resumed(&world), world] {
        play(&mut world, 300, Input::RIGHT);
        assert_eq!(world.find("king").unwrap().bounds(), Aabb::new(8, 0, 9, 1));
        assert!(world.character().is_alive() && world.character().bounds().right == 8);
    }
}

#[test]
fn a_walker_that_loses_its_walk_stops() {
    let mut world = throne_room();
    play(&mut world, 20, Input::NONE);
    world.find_mut("king").unwrap().take_off("patrol_enemy").unwrap();
    play(&mut world, 20, Input::NONE);
    let king = world.find("king").unwrap();
    assert!(king.is_body() && king.bounds().left == 9 && !king.has_tag("deathtouch"));
}

#[test]
fn a_character_keeps_its_type_and_size_through_death_and_can_turn_back() {
    let mut level = level_with([]);
    level.prefab("giant", Spec::new().size(2, 4).speed(2));
    let mut world = world_of(level);
    let mut me = world.character_mut();
    me.turn_into("giant").unwrap();
    me.die();
    me.revive();
    assert_eq!(me.bounds(), Aabb::new(0, 0, 2, 4));
    play(&mut world, 30, Input::RIGHT);
    assert_eq!(world.character().velocity().x, 2);
    world.character_mut().turn_into("character").unwrap();
    assert_eq!(world.character().bounds().size(), (0.75, 1).into());
}

#[test]
fn a_change_from_a_block_waits_for_the_end_of_the_tick_and_runs_no_block_twice() {
    let wings = Spec::at(0, 0).size(1, 1).collectable().collided(|me, contact| {
        let mut finder = me.other_mut(contact.other).unwrap();
        ["air_jump", "dash"].into_iter().for_each(|name| finder.apply(name).unwrap());
        assert!(finder.block::<AirJump>().is_none());
        me.world().spawn_spec(Spec::at(5, 0).size(1, 1).id("puff").with::<Gate>()).unwrap();
    });
    let mut world = world_with([wings]);
    world.step(&[]);
    assert!(world.character().has_tag("air_jump") && world.character().has_tag("dash"));
    assert!(reloaded(&world).find("puff").is_some());
}

#[test]
fn a_spawned_spec_has_its_id_and_lasts() {
    let mut world = world_with([]);
    let spec = Spec::at(4, 0).size(1, 0.5).id("bat").set("health", 3).set("heading", "right");
    let bat = world.spawn_spec(spec.clone().speed(0.1).enemy()).unwrap();
    assert_eq!(world.spawn_spec(spec).unwrap_err().to_string(), "the id `bat` is already in use");
    world.get_mut(bat).unwrap().hurt(1, None);
    play(&mut world, 60, Input::NONE);
    for world in [&world, &reloaded(&world), &resumed(&world)] {
        let bat = world.find("bat").unwrap();
        assert_eq!((bat.bounds(), bat.health()), (Aabb::new(4.1, 0, 5.1, 0.5), Some(2)));
    }
    world.get_mut(bat).unwrap().die();
    let died = world.events().last().unwrap();
    assert!(died.matches(&world, "died", Some("bat")) && world.find("bat").is_none());
}

#[test]
fn a_spawned_door_leads_where_it_says() {
    let mut world = World::new(&Game::new([level_with([]), Level::new("Cellar")]).unwrap());
    world.spawn_spec(Spec::at(2, 0).size(1, 2).set("level", "cellar").door()).unwrap();
    play(&mut world, 20, Input::RIGHT);
    assert_eq!(world.level_name(), "Cellar");
}

#[test]
fn endless_different_specs_take_bounded_memory() {
    let (mut world, mut sizes) = (world_with([]), Vec::new());
    for speed in 0..600 {
        let spec = Spec::at(9, 0).size(1, 1).speed(speed).set("health", 2).enemy();
        let spawned = world.spawn_spec(spec).unwrap();
        world.character_mut().apply_spec(Spec::new().speed(speed)).unwrap();
        world.get_mut(spawned).unwrap().die();
        assert_eq!(world.identity(spawned).unwrap().spec().get("speed"), Some(&speed.into()));
        world.step(&[]);
        sizes.extend((speed % 200 == 199).then(|| reloaded(&world).save().len()));
    }
    assert!(sizes[2] < sizes[0] + 100, "{sizes:?}");
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Bag<Extra> {
    arrows: u32,
    charm: Option<u64>,
    #[serde(rename = "new")]
    extra: Extra,
}

/// Two releases of one block.
struct Inventory<const NEW: bool>;

impl Block for Inventory<false> {
    const NAME: &str = "inventory";
    const LASTS: bool = true;
    type State = Bag<()>;

    fn read(_: &mut Fields) -> Self {
        Self
    }
}

impl Block for Inventory<true> {
    const NAME: &str = "inventory";
    const LASTS: bool = true;
    type State = Bag<Vec<Name>>;

    fn read(_: &mut Fields) -> Self {
        Self
    }
}

#[test]
fn a_lasting_state_outlives_a_respawn_and_a_changed_field() {
    let game = Game::new([level_with([])]).unwrap();
    let mut old = World::new(&game.clone().with_blocks(Blocks::new().with::<Inventory<false>>()));
    let mut me = old.character_mut();
    me.apply("inventory").unwrap();
    *me.state_mut::<Inventory<false>>().unwrap() =
        Bag { arrows: 7, charm: Some(u64::MAX), extra: () };
    me.die();
    me.revive();
    let mut new = World::new(&game.with_blocks(Blocks::new().with::<Inventory<true>>()));
    new.resume(&old.progress());
    let character = new.character();
    let bag = character.state::<Inventory<true>>().unwrap();
    assert_eq!((bag.arrows, bag.charm, bag.extra.len()), (7, Some(u64::MAX), 0));
}

#[test]
fn a_mistake_is_an_error_that_changes_nothing() {
    let mut world = world_with([]);
    let (hash, a_box) = (world.hash(), Spec::at(0, 5).size(1, 1));
    let mut error = |spec| world.spawn_spec(spec).unwrap_err().to_string();
    assert_eq!(error(a_box.clone().set("sped", 1)), "unknown field `sped`; did you mean `speed`?");
    assert_eq!(error(a_box.clone().speed(-1)), "`speed` must be zero or more");
    assert_eq!(error(a_box.clone().speed(f64::NAN)), "every number in a spec must be finite");
    assert_eq!(error(a_box.clone().set("level", "nowhere").door()), "unknown level `nowhere`");
    assert!(error(Spec::at(0, 5)).contains("width"));
    assert!(error(a_box.clone().with::<Inventory<true>>()).contains("App::block"));
    assert_eq!(world.spawn_spec(a_box.collided(|_, _| ())), Err(GameError::Closure));
    let mut me = world.character_mut();
    for result in [me.apply("wings"), me.take_off("wings"), me.turn_into("wings")] {
        assert_eq!(result, Err(GameError::UnknownType("wings".into())));
    }
    assert_eq!(world.hash(), hash);
}

#[test]
fn only_move_to_makes_the_place_of_a_static_entity_last() {
    let coin = |id| Spec::at(5, 5).size(1, 1).id(id).collectable();
    let mut world = world_with([coin("kept"), coin("other")]);
    world.find_mut("kept").unwrap().move_to((7, 7));
    world.find_mut("other").unwrap().set_position((7, 7));
    let twice = resumed(&resumed(&world));
    assert_eq!(["kept", "other"].map(|id| twice.find(id).unwrap().bounds().left), [7, 5]);
}

#[test]
fn healing_stops_at_full_health_and_does_not_raise_the_dead() {
    let mut world = throne_room();
    assert_eq!((world.character().health(), world.character_mut().heal(1)), (None, 0));
    let mut king = world.find_mut("king").unwrap();
    king.hurt(5, None);
    assert_eq!([king.heal(2), king.heal(u32::MAX), king.heal(1)], [2, 3, 0]);
    king.die();
    assert_eq!((king.heal(1), king.health()), (0, Some(0)));
}

#[test]
fn a_knock_back_overrides_the_player_and_a_walker_for_its_time() {
    let mut world = throne_room();
    play(&mut world, 1, Input::NONE);
    world.character_mut().knock_back((3, 0), (6, 0), 10);
    world.find_mut("king").unwrap().knock_back((3, 0), (6, 0), 10);
    let mut twin = reloaded(&world);
    let left =
        |world: &World| ["character", "king"].map(|id| world.find(id).unwrap().bounds().left);
    let [character, king] = left(&world);
    for world in [&mut world, &mut twin] {
        assert_eq!(count(&play(world, 10, Input::RIGHT | Input::JUMP), EventKind::Jumped), 0);
        assert_eq!(left(world), [character - 1, king + 1]);
        play(world, 20, Input::RIGHT);
        assert!(world.character().velocity().x == 8 && !world.character().is_steering_suspended());
        assert_eq!(world.find("king").unwrap().velocity().x, -3);
    }
    world.character_mut().suspend_steering(600);
    world.character_mut().die();
    world.character_mut().revive();
    assert!(!world.character().is_steering_suspended());
}

#[test]
fn taking_off_a_type_that_was_applied_leaves_the_entitys_own_blocks() {
    let mut level = level_with([]);
    level.character(Spec::new().with::<Dash>());
    level.define("boots", Spec::new().with::<Dash>().with::<Crouch>());
    let mut world = world_of(level);
    let mut me = world.character_mut();
    me.apply("boots").unwrap();
    me.take_off("boots").unwrap();
    assert!(me.block::<Dash>().is_some() && me.block::<Crouch>().is_none());
}

fn level_defining(name: &str, spec: Spec) -> Level {
    let mut level = level_with([]);
    level.define(name, spec);
    level
}

#[test]
fn a_type_of_one_level_lasts_in_the_others_until_it_is_taken_off() {
    let mut first = level_defining("heart", Spec::new().set("health", 5).with::<Dash>());
    first.prefab("giant", Spec::new().size(2, 3));
    let mut world = World::new(&Game::new([first, level_with([])]).unwrap());
    world.character_mut().apply("heart").unwrap();
    world.character_mut().turn_into("giant").unwrap();
    world.load_level(1, "main").unwrap();
    for mut world in [world.clone(), reloaded(&world), resumed(&world)] {
        let character = world.character();
        assert_eq!((world.level(), character.health()), (1, Some(5)));
        assert_eq!(character.bounds().size(), (2, 3).into());
        assert!(character.has_tag("dash"));
        world.character_mut().take_off("heart").unwrap();
        assert!(!world.character().has_tag("dash"));
        world.load_level(0, "main").unwrap();
        assert!(!world.character().has_tag("dash"));
    }
}

#[test]
fn a_type_is_the_levels_own_or_else_the_nearest_before_or_else_the_nearest_after() {
    let boots = |speed| level_defining("boots", Spec::new().speed(speed));
    let levels = [level_with([]), boots(11), level_with([]), boots(13), level_with([])];
    let mut world = World::new(&Game::new(levels).unwrap().starting_at(1).unwrap());
    world.character_mut().apply("boots").unwrap();
    for (level, speed) in [(2, 11), (3, 13), (4, 13), (0, 11)] {
        world.load_level(level, "main").unwrap();
        assert_eq!(world.character().spec().get("speed"), Some(&speed.into()), "{level}");
    }
}

#[test]
fn another_levels_type_hides_no_block() {
    let levels = [level_with([]), level_defining("dash", Spec::new().speed(1))];
    let mut world = World::new(&Game::new(levels).unwrap());
    world.character_mut().apply("dash").unwrap();
    assert!(world.character().has_tag("dash"));
}

#[test]
fn a_weapon_of_one_level_fires_that_levels_shots_in_another() {
    use gamma_engine::blocks::{Projectile, Shooter};

    let mut first = level_defining("wand", Spec::new().set("shoots", "spark").with::<Shooter>());
    first.prefab("spark", Spec::new().size(0.5, 0.5).tagged(["spark"]).with::<Projectile>());
    let mut world = World::new(&Game::new([first, level_with([])]).unwrap());
    world.character_mut().apply("wand").unwrap();
    world.load_level(1, "main").unwrap();
    play(&mut world, 2, Input::FIRE);
    for world in [reloaded(&world), world] {
        let sparks = world.entities().filter(|it| it.has_tag("spark"));
        assert_eq!(Vec::from_iter(sparks.map(|it| it.bounds().size())), [(0.5, 0.5).into()]);
    }
}
