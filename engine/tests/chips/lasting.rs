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
