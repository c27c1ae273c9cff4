use gamma_engine::Progress;
use serde::{Deserialize, Serialize};

use super::*;

fn through_text(world: &World) -> Progress {
    let progress =
        serde_json::from_str(&serde_json::to_string(&world.progress()).unwrap()).unwrap();
    assert_eq!(world.progress().chips, Progress::clone(&progress).chips);
    progress
}

fn resumed(world: &World) -> World {
    let mut resumed = world.clone();
    resumed.resume(&through_text(world));
    assert_eq!(
        (resumed.progress().chips, resumed.chip_errors()),
        (world.progress().chips, &[][..])
    );
    resumed
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Bag {
    gold: u32,
}

fn earn() -> On {
    On::new("earn", |cx, _| cx.get_mut::<Bag>().unwrap().gold += 1)
}

#[test]
fn only_a_lasting_state_lasts_and_it_survives_a_new_field() {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct NewBag {
        gold: u32,
        arrows: u32,
    }
    let bag = || Provide(Bag { gold: 5 }).with(earn());
    let mut old = world(Forever.with(bag()).with(bag().named("bag").lasting()));
    let before = old.progress();
    post(&mut old, "earn");
    assert!(old.progress().differs_from(&before));
    let again = resumed(&old);
    assert!(again.chip_states::<Provide<Bag>>().map(|it| it.gold).eq([5, 6]));

    let mut new =
        world(Provide(NewBag { gold: 0, arrows: 3 }).with(Forever).named("bag").lasting());
    new.resume(&through_text(&old));
    assert!(new.chip_states::<Provide<NewBag>>().eq([&NewBag { gold: 6, arrows: 3 }]));
}

#[test]
fn a_save_waits_behind_the_title_and_a_new_game_forgets_it() {
    let flow = Flow { title: Some("Gold".into()), ending: None };
    let game = game().with_flow(flow).with_chip(Provide(Bag::default()).with(earn()).lasting());
    let mut played = World::new(&game);
    played.skip_title();
    post(&mut played, "earn");
    let mut world = World::new(&game);
    world.resume(&through_text(&played));
    world.load(&world.save()).unwrap();
    assert_eq!((world.screen(), world.progress().chips), ("title", played.progress().chips));
    let mut restarted = world.clone();
    hold(&mut world, 1, Input::JUMP);
    assert!(world.chip_states::<Provide<Bag>>().eq([&Bag { gold: 1 }]));
    post(&mut restarted, Message::new("goto").carrying("restart").to("flow"));
    assert_eq!(restarted.progress().chips, []);
}

#[test]
fn a_story_goes_on_from_where_it_was() {
    let log = Log::default();
    let chapter = |name| Sequence::new().with(log.mark(name)).with(WaitFor::new("next"));
    let second = Sequence::new().with(chapter("b1")).with(chapter("b2")).named("b").lasting();
    let story =
        StateMachine::new("a").on("a", "next", "b").with(chapter("a1").named("a")).with(second);
    let curse = Wait::ticks(100).named("curse").spare().lasting();
    let mut world =
        world(console().with(log.mark("intro").lasting()).with(story.lasting()).with(curse));
    (0..2).for_each(|_| post(&mut world, "next"));
    command(&mut world, "add", "curse");
    idle(&mut world, 60);
    log.take();
    let mut world = resumed(&resumed(&world));
    assert_eq!(log.take(), "b2@0 done, b2@0 done");
    idle(&mut world, 39);
    assert!(world.is_running("curse"));
    idle(&mut world, 1);
    assert!(!world.is_running("curse"));
}

/// Spawns its own imp, and counts ticks.
struct Keeper(i32);

impl Chip for Keeper {
    type State = i32;

    fn activate(&self, _: &mut i32, cx: &mut Context, _: &Signal) {
        if !cx.is_restored() {
            let imp = cx.world.spawn("imp", (self.0, 0)).unwrap();
            cx.tie(cx.id(), imp);
        }
    }

    fn tick(&self, ticks: &mut i32, _: &mut Context) {
        *ticks += 1;
    }
}

#[test]
fn lasting_chips_are_made_again_with_their_settings_and_ties() {
    let summon = On::new("summon", |cx, message| {
        cx.make("keeper", message.data.clone());
        cx.make("spark", ());
    });
    let pet = Run::new(|cx| _ = cx.make("keeper", -3));
    let keeper = |at| Keeper(at).lasting().with(Wait::seconds(9).lasting());
    let tree = summon.with(pet).makes("keeper", keeper).makes("spark", |()| Forever);
    let mut world = World::new(&two_levels().with_chip(tree));
    [12, 8].into_iter().for_each(|at| post(&mut world, Message::new("summon").carrying(at)));
    let keepers = |world: &World| -> Vec<_> {
        let place = |id| world.get(world.chip_entity(id).unwrap()).unwrap().bounds().left;
        world.chips::<Keeper>().map(|(id, it, &ticks)| (it.0, place(id), ticks)).collect()
    };
    let again = resumed(&resumed(&world));
    assert_eq!(keepers(&again), [(-3, (-3).into(), 2), (12, 12.into(), 1), (8, 8.into(), 0)]);
    assert_eq!(
        (again.entities().count(), again.is_running("spark")),
        (world.entities().count(), false)
    );

    world.load_level(1, "main").unwrap();
    idle(&mut world, 5);
    let mut again = resumed(&world);
    idle(&mut again, 5);
    for each in [&mut world, &mut again] {
        each.load_level(0, "main").unwrap();
        idle(each, 3);
    }
    assert_eq!(keepers(&again), keepers(&world));
}

/// Makes a lasting chip for each entity, which has that one's health as its settings.
fn attach(cx: &mut Context, entity: Entity) {
    let chip = cx.make("aura", cx.world.get(entity).unwrap().health().unwrap());
    cx.tie(chip, entity);
}

struct Aura(u32);

impl Chip for Aura {
    type State = ();
}

/// The settings of each aura, and the health of what it is tied to.
fn auras(world: &World) -> Vec<(u32, u32)> {
    let health = |id| world.get(world.chip_entity(id)?)?.health();
    world.chips::<Aura>().map(|(id, aura, ())| (aura.0, health(id).unwrap_or(0))).collect()
}

fn ghost(health: u32) -> Spec {
    Spec::at(3, 4).size(1, 1).set("solid", false).set("health", health).rectangle()
}

/// A world in which these have been spawned, each with an aura.
fn haunted(specs: Vec<Spec>) -> World {
    let summon = On::new("summon", move |cx, _| {
        for spec in &specs {
            let entity = cx.world.spawn_spec(spec.clone()).unwrap();
            attach(cx, entity);
        }
    });
    let mut world = world(summon.makes("aura", |health| Aura(health).lasting()));
    post(&mut world, "summon");
    world
}

#[test]
fn entities_in_one_place_each_get_their_own_chip_back() {
    let world = haunted((2..10).map(ghost).collect());
    assert_eq!(auras(&resumed(&resumed(&world))), auras(&world));
}

#[test]
fn a_chip_that_is_tied_to_a_shot_goes_to_no_other_entity() {
    let world = haunted(vec![ghost(2).tagged(["projectile"]), ghost(3)]);
    assert_eq!(auras(&resumed(&world)), [(3, 3)]);
}

#[test]
fn a_chip_that_is_made_on_starting_takes_the_place_only_of_one_with_its_settings() {
    let swap = On::new("swap", |cx, _| {
        cx.remove("aura");
        cx.make("aura", 2);
    });
    let start = Run::new(|cx| _ = cx.make("aura", 1));
    let mut world = world(swap.with(start).makes("aura", |it| Aura(it).lasting()));
    post(&mut world, "swap");
    for _ in 0..2 {
        world.resume(&world.progress());
        assert_eq!(auras(&world), [(1, 0), (2, 0)]);
    }
}

#[test]
fn a_lasting_factory_builds_from_the_same_data_again() {
    let nap = Sequence::new().with(WaitFor::new("sleep")).with(Factory::of(Wait::ticks).lasting());
    let mut world = world(nap.named("nap").lasting());
    post(&mut world, Message::new("sleep").carrying(5));
    let mut world = resumed(&world);
    idle(&mut world, 4);
    assert!(world.is_running("nap"));
    idle(&mut world, 1);
    assert!(!world.is_running("nap"));
}

#[test]
fn a_tie_to_a_level_does_not_pass_to_the_one_that_is_generated_in_its_place() {
    let curse = On::new("curse", |cx, _| {
        let aura = cx.make("aura", 1);
        cx.tie_to_level(aura);
    });
    let game = game().with_generator("Yard", |()| level()).unwrap();
    let mut world = World::new(&game.with_chip(curse.makes("aura", |it| Aura(it).lasting())));
    post(&mut world, "curse");
    world.generate_level("Yard", (), "main").unwrap();
    assert_eq!(auras(&resumed(&world)), []);
}

#[test]
fn every_kind_of_value_comes_back_as_it_was() {
    let json = json!([null, [], [7], [1, 2], [[1, 2]], {}, "", 0.1234567, u64::MAX, [0.5, -0.0]]);
    let mut all: Vec<Data> = json.as_array().unwrap().iter().map(Data::from).collect();
    all.extend([u32::MAX.into(), Data::pack(&()), Data::pack(&(1_u8, 2_u8))]);
    for data in all {
        let mut world = World::new(&game().with_value("weapon", "stick"));
        world.set_value("weapon", data.clone());
        assert_eq!(resumed(&world).value("weapon"), Some(&data));
    }
    assert_eq!(Data::from(u32::MAX).read(), Some(u32::MAX));
}
