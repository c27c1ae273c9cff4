use serde::{Deserialize, Serialize};

use super::*;

/// Counts up by its own step, and tells whoever asks.
#[derive(Serialize, Deserialize)]
struct Counter {
    step: u32,
}

impl Chip for Counter {
    type State = u32;

    fn tick(&self, count: &mut u32, _: &mut Context) {
        *count = count.wrapping_add(self.step);
    }

    fn receive(&self, count: &mut u32, cx: &mut Context, message: &Message) {
        if let Some(asker) = cx.sender().filter(|_| message.is("ask")) {
            cx.dispatch_local(Message::new("answer").carrying(*count).to(asker));
        }
    }
}

fn counts(world: &World) -> Vec<u32> {
    world.chip_states::<Counter>().copied().collect()
}

/// Makes a chip for each message `make`, whose data is a recipe and settings.
fn maker() -> Part {
    On::new("make", |cx, message| {
        let (recipe, settings): (String, Data) = message.data.read().unwrap();
        cx.make(&recipe, settings);
    })
    .named("maker")
}

fn make(world: &mut World, recipe: &str, settings: serde_json::Value) {
    post(world, Message::new("make").carrying(json!([recipe, settings])).to("maker"));
}

#[test]
fn one_of_many_is_paused_asked_and_removed_by_its_handle() {
    let answers = On::new("answer", |cx, it| cx.world.set_value("answer", it.data.clone()));
    let asks = Run::new(|cx| cx.dispatch_local(Message::new("ask").to("counter")));
    let tree = console().with(maker()).with(answers.makes("ask", |()| Forever)).with(asks);
    let mut world = world(tree.makes("counter", |counter: Counter| counter));
    [1, 10, 100].into_iter().for_each(|step| make(&mut world, "counter", json!({ "step": step })));
    assert_eq!(counts(&world), [2, 10, 0]);
    let ids: Vec<_> = world.chips::<Counter>().map(|it| it.0).collect();
    command(&mut world, "pause", &ids[0].to_string());
    command(&mut world, "remove", &ids[1].to_string());
    assert_eq!(counts(&world), [2, 200]);
    assert!(world.is_running(ids[0]) && !world.is_running(ids[1]));
    post(&mut world, Message::new("late").to(ids[1]));
    command(&mut world, "remove", "counter");
    assert_eq!((counts(&world), errors(&mut world)), (vec![], vec![]));
}

#[test]
fn a_parent_reaches_its_childrens_state_and_is_answered() {
    struct Parent;
    impl Chip for Parent {
        type State = Vec<ChipId>;

        fn activate(&self, made: &mut Vec<ChipId>, cx: &mut Context, _: &Signal) {
            made.extend([1, 2].map(|step| cx.make("counter", &Counter { step })));
            *cx.state_mut::<Counter>(made[1]).unwrap() = 50;
        }

        fn tick(&self, made: &mut Vec<ChipId>, cx: &mut Context) {
            assert!(cx.state::<Parent>(cx.id()).is_none() && cx.state::<Wait>(made[0]).is_none());
            let total: u32 = cx.child_states::<Counter>().map(|(_, count)| count).sum();
            cx.world.set_value("total", total);
            cx.dispatch_local(Message::new("ask").to(made[0]));
        }

        fn receive(&self, made: &mut Vec<ChipId>, cx: &mut Context, message: &Message) {
            if message.is("answer") && cx.sender() == Some(made[0]) {
                cx.world.set_value("answer", message.data.clone());
            }
        }
    }
    let mut world = world(Parent.with(Counter { step: 1000 }).makes("counter", |it: Counter| it));
    idle(&mut world, 3);
    assert_eq!(
        [world.value("total"), world.value("answer")],
        [Some(&2056.into()), Some(&3.into())]
    );
}

#[test]
fn made_chips_take_their_place_in_the_tree() {
    let log = Log::default();
    let for_recipe = log.clone();
    let first = log
        .spy("a")
        .with(log.spy("b"))
        .makes("c", move |()| for_recipe.spy("c").with(for_recipe.spy("d")));
    let mut world = world(console().with(maker()).with(first).with(log.spy("e")));
    log.take();
    make(&mut world, "c", json!(null));
    assert_eq!(log.take(), "c on, d on, a tick, b tick, e tick");
    idle(&mut world, 1);
    assert_eq!(log.take(), "a tick, b tick, c tick, d tick, e tick");
    command(&mut world, "remove", "a");
    assert_eq!(log.take(), "d off removed, c off removed, b off removed, a off removed, e tick");
    command(&mut world, "add", "a");
    assert_eq!(log.take(), "a on, b on, e tick");
}

#[test]
fn a_name_within_a_made_chip_means_its_own() {
    let fuse = |ticks: u32| {
        let snuff =
            Sequence::new().with(Wait::ticks(ticks)).with(Run::new(|cx| cx.remove("flame")));
        Forever.with(Counter { step: ticks }.named("flame")).with(snuff)
    };
    let mut world = world(maker().makes("fuse", fuse));
    [9, 2].into_iter().for_each(|ticks| make(&mut world, "fuse", json!(ticks)));
    idle(&mut world, 3);
    assert_eq!(counts(&world), [36]);
}

#[test]
fn a_chip_is_made_under_another_and_ends_with_it() {
    let adopt = On::new("adopt", |cx, _| _ = cx.make_under("den", "cub", &Counter { step: 1 }));
    let mut world = world(adopt.makes("cub", |it: Counter| it).with(Wait::ticks(4).named("den")));
    post(&mut world, "adopt");
    idle(&mut world, 2);
    assert_eq!(counts(&world), [2]);
    idle(&mut world, 1);
    post(&mut world, "adopt");
    assert_eq!(counts(&world), [0; 0]);
    assert_eq!(
        errors(&mut world),
        ["at tick 5, the chip `cub` cannot be made: its parent is not running"]
    );
}

#[test]
fn mistakes_in_making_are_named() {
    let mut world = world(maker().makes("counter", |it: Counter| it));
    make(&mut world, "countr", json!(null));
    make(&mut world, "counter", json!("three"));
    assert_eq!(
        errors(&mut world),
        [
            "at tick 1, there is no recipe named `countr`; did you mean `counter`?",
            "at tick 2, the chip `counter` cannot be made: its settings are not of the recipe's type"
        ]
    );
}

#[test]
fn a_tree_that_multiplies_without_end_is_stopped() {
    let split = |cx: &mut Context| (0..2).for_each(|_| _ = cx.make("amoeba", ()));
    let error = |amoeba: Part, ticks| {
        let mut world =
            world(Forever.with(Run::new(split)).makes("amoeba", move |()| amoeba.clone()));
        idle(&mut world, ticks);
        errors(&mut world).remove(0)
    };
    let at_once = error(Forever.with(Run::new(split).named("amoeba")), 0);
    assert!(at_once.contains("`amoeba` was part of a loop"), "{at_once}");
    let each_tick = Until::new(move |cx| {
        (0..200).for_each(|_| split(cx));
        cx.pause(cx.id());
        false
    });
    assert!(error(each_tick.into(), 2).contains("`amoeba`"));

    fn doll() -> Part {
        Forever.with(Run::new(|cx| _ = cx.make("doll", ()))).makes("doll", |()| doll())
    }
    assert!(errors(&mut world(doll()))[0].contains("at most 24 deep"));
}

#[test]
fn there_is_a_limit_to_what_is_made() {
    let crowd = |()| (0..999).fold(Part::from(Forever), |all, _| all.with(Forever.spare()));
    let mut world = world(maker().makes("crowd", crowd));
    (0..=MAX_MADE_CHIPS / 1000).for_each(|_| make(&mut world, "crowd", json!(null)));
    let limit = "the game is at its limit of 100,000 chips made in play";
    assert_eq!(
        errors(&mut world),
        [format!("at tick 101, the chip `crowd` cannot be made: {limit}")]
    );
}

/// Chips that come and go at random, within each other, with ties and messages.
fn teeming() -> Game {
    fn swarm(depth: u32) -> Part {
        let act = Until::new(move |cx| {
            let other = format!("#{}", cx.world.random_below(300));
            match cx.world.random_below(24) {
                0 | 1 if depth < 3 => _ = cx.make("swarm", depth + 1),
                2 => _ = cx.make("counter", &Counter { step: depth }),
                3 => _ = cx.make("line", depth + 2),
                4 => cx.dispatch_local(Message::new("ask").to("counter").to(&other)),
                5 if depth > 0 => cx.pause("line"),
                6 => cx.resume("line"),
                7 => cx.tie("counter", cx.world.character().handle()),
                8 => cx.dispatch_local(Message::new("skip").to("queue")),
                9 if cx.state::<Counter>(&other).is_some() => cx.remove(&other),
                _ => {}
            }
            false
        });
        let queue = Sequence::new().staying_open().named("queue").makes("line", Wait::ticks);
        let life = Wait::ticks(if depth == 0 { u32::MAX } else { 25 }).with(act).with(queue);
        life.makes("swarm", swarm).makes("counter", |counter: Counter| counter)
    }
    game().with_chip(swarm(0))
}

#[test]
fn made_chips_replay_from_a_clone_and_from_bytes() {
    let game = teeming();
    let [mut world, mut cloned] = [(); 2].map(|()| World::new(&game));
    let mut most = 0;
    for tick in 0..600 {
        // A loaded world has none of the slots that are gone, so its layout differs.
        let mut loaded = World::new(&teeming());
        loaded.load(&world.save()).unwrap();
        cloned.clone_from(&world);
        for each in [&mut world, &mut cloned, &mut loaded] {
            each.step(&[if tick % 200 < 100 { Input::LEFT } else { Input::NONE }]);
        }
        assert_eq!([cloned.hash(), loaded.hash()], [world.hash(); 2]);
        most = most.max(world.chips::<Until>().count());
    }
    assert!(most > 8, "{most}");
    assert_eq!(world.chip_errors(), []);
}

#[test]
fn an_altered_snapshot_is_refused_or_plays_on() {
    let (mut world, mut random) = (World::new(&teeming()), fastrand::Rng::with_seed(3));
    let plain = World::new(&game()).save().len();
    idle(&mut world, 120);
    let (saved, mut refused) = (world.save(), 0);
    for _ in 0..1500 {
        let mut bytes = saved[..saved.len() - 8].to_vec();
        let at = random.usize(plain..bytes.len());
        bytes[at] = if random.bool() { random.u8(..) } else { random.u8(..4) };
        bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
        match world.load(&bytes) {
            Ok(()) => idle(&mut world, 3),
            Err(_) => refused += 1,
        }
        world.load(&world.save()).unwrap();
    }
    assert!((100..1400).contains(&refused), "{refused}");
}

#[test]
fn settings_are_in_the_hash_and_a_chip_that_differs_is_named() {
    let [one, other] = [1, 2].map(|step| {
        let mut world = world(maker().makes("counter", |it: Counter| it));
        make(&mut world, "counter", json!({ "step": step }));
        world
    });
    assert_ne!(one.hash(), other.hash());
    assert_eq!(one.differing_state(&other).unwrap(), "the chip `counter`");
}

#[test]
fn a_recipe_without_settings_is_made_with_no_allocation() {
    let fire = Until::new(|cx| {
        let hero = cx.world.character().handle();
        let shot = cx.make("shot", hero);
        cx.tie(shot, hero);
        false
    });
    let land = || Run::new(|cx| assert_eq!(cx.settings().as_entity(), cx.entity()));
    let shot =
        move |()| Sequence::new().with(Tween::number(0, 1, |_, _| ()).seconds(0.1)).with(land());
    let mut world = world(fire.makes("shot", shot));
    let (start, mut spare) = (world.snapshot(), world.snapshot());
    let mut play = || {
        world.restore(&start);
        for _ in 0..50 {
            world.step(&[]);
            spare.restore(&world);
        }
        assert_eq!(world.chips::<Sequence>().count(), 6);
    };
    (0..2).for_each(|_| play());
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

#[test]
fn a_made_chip_goes_on_overhearing_when_those_before_it_have_gone() {
    let log = Log::default();
    let (for_recipe, own) = (log.clone(), log.spy("own").overhearing("psst"));
    let start = Run::new(|cx| {
        let all = [(); 5].map(|()| cx.make("ear", ()));
        all[..4].iter().for_each(|&ear| cx.remove(ear));
    });
    let tree = Forever.with(own).with(start).with(Forever.named("wall"));
    let mut world = world(tree.makes("ear", move |()| for_recipe.spy("ear").overhearing("psst")));
    idle(&mut world, 1);
    log.take();
    post(&mut world, Message::new("psst").to("wall"));
    assert_eq!(log.take(), "own got psst, ear got psst, own tick, ear tick");
}
