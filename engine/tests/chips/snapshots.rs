use gamma_engine::SnapshotError;

use super::*;

/// A game in which every stock chip is busy.
fn busy() -> Game {
    let slide = |x| Tween::position("coin", (x, 6)).seconds(0.3).ease(Ease::Out(Curve::Elastic));
    let count = On::new("jumped", |cx, _| {
        let jumps = cx.get_mut::<u32>().unwrap();
        *jumps += 1;
        let jumps = *jumps;
        cx.world.set_value("jumps", jumps);
        cx.world.show_caption("A caption that is too long to lie within a name", 0.2);
        cx.dispatch_local(Message::new("skip").to("slides"));
        cx.dispatch_remote(Message::new("jumps").carrying(Data::pack(&jumps)));
    });
    let machine = StateMachine::new("calm")
        .with(Race.with(WaitFor::new("landed").signal("stun")).with(Forever).named("calm"))
        .with(Wait::ticks(3).freezing().signal("back").named("stun"));
    game()
        .with_flow(Flow { title: Some("Busy".into()), ending: None })
        .with_chip(Sequence::new().looping().named("slides").with(slide(2)).with(slide(6)))
        .with_chip(Provide(0u32).with(count).with(machine))
}

#[test]
fn any_tick_replays_from_a_clone_and_from_bytes() {
    let (game, mut random, mut input) = (busy(), fastrand::Rng::with_seed(7), Input::NONE);
    let [mut world, mut cloned, mut loaded] = [(); 3].map(|()| World::new(&game));
    let mut screens = std::collections::BTreeSet::new();
    for _ in 0..6000 {
        if random.u8(..10) == 0 {
            input =
                Input(random.u32(..32) | (Input::PAUSE.bits() * u32::from(random.u8(..20) == 0)));
        }
        cloned.clone_from(&world);
        loaded.load(&world.save()).unwrap();
        for each in [&mut world, &mut cloned, &mut loaded] {
            each.step(&[input]);
            each.drain_outbox().for_each(drop);
        }
        assert_eq!([cloned.hash(), loaded.hash()], [world.hash(); 2]);
        screens.insert(world.screen().to_owned());
    }
    assert_eq!(Vec::from_iter(screens), ["death", "ending", "pause", "play", "title"]);
    assert_eq!(world.chip_errors(), []);
}

#[test]
fn a_chips_state_is_in_the_hash() {
    let mut world = world(Wait::ticks(9).freezing());
    let before = world.hash_without_tick();
    idle(&mut world, 1);
    assert_ne!(world.hash_without_tick(), before);
}

#[test]
fn a_rewind_takes_back_captions_and_values_even_with_no_chips() {
    let mut world = World::new(&game());
    let before = world.snapshot();
    world.set_value("Keys held", 2);
    world.show_caption("Found a key", 1);
    let after = world.save();
    world.restore(&before);
    assert_eq!((world.value("keys_held"), world.caption()), (None, None));
    world.load(&after).unwrap();
    assert_eq!((world.value("keys_held"), world.caption()), (Some(&2.into()), Some("Found a key")));
}

#[test]
fn a_snapshot_of_other_chips_is_refused() {
    let saved = world(Wait::ticks(5)).save();
    assert_eq!(world(Forever).load(&saved), Err(SnapshotError::OtherGame));
    assert_eq!(World::new(&game()).load(&saved), Err(SnapshotError::OtherGame));
}

#[test]
fn warm_ticks_and_restores_allocate_nothing() {
    let mut world = World::new(&busy());
    world.skip_title();
    let (start, mut spare) = (world.snapshot(), world.snapshot());
    let mut play = || {
        world.restore(&start);
        for tick in 0..300 {
            let pause = Input(Input::PAUSE.bits() * u32::from(tick == 100 || tick == 130));
            world.step(&[if tick % 30 < 5 { Input::JUMP } else { pause }]);
            world.drain_outbox().for_each(drop);
            spare.restore(&world);
        }
        assert!(world.value("jumps").and_then(Data::as_number).is_some_and(|jumps| jumps > 3));
    };
    // Twice, since the queue is two buffers that take turns.
    (0..2).for_each(|_| play());
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

#[test]
fn a_chip_sees_that_the_world_is_frozen() {
    let watch = Until::new(|cx| {
        cx.world.set_value("frozen", cx.world.is_frozen());
        false
    });
    let mut world = world(Forever.with(Wait::ticks(3).freezing()).with(watch));
    world.step(&[]);
    world.load(&world.save()).unwrap();
    world.step(&[]);
    assert_eq!(world.value("frozen"), Some(&true.into()));
    (0..3).for_each(|_| world.step(&[]));
    assert_eq!(world.value("frozen"), Some(&false.into()));
}

#[test]
fn a_chip_whose_state_differs_is_named() {
    let start = world(Wait::ticks(5).freezing().named("timer"));
    let mut later = start.clone();
    assert_eq!(later.differing_state(&start), None);
    later.step(&[]);
    assert_eq!(later.differing_state(&start).unwrap(), "the chip `timer`");
}

#[test]
fn a_chip_can_tell_which_spawned_pickup_was_collected() {
    let mut level = Level::new("drop");
    level.prefab("ruby", Spec::new().size(1, 1).collectable().tagged(["red"]));
    let note = On::new("collected", |cx, _| {
        let event = cx.event().unwrap();
        assert!(event.matches(cx.world, "collected", Some("red")));
        let was = cx.world.identity(event.entity).unwrap();
        let name = was.prefab().filter(|_| was.has_tag("cursed")).unwrap().to_owned();
        cx.world.set_value("found", name);
    });
    let mut world = World::new(&Game::new([level]).unwrap().with_chip(note));
    let ruby = world.spawn("ruby", (0, 0)).unwrap();
    world.get_mut(ruby).unwrap().set_tag("cursed", true);
    world.step(&[]);
    assert!(world.get(ruby).is_none() && world.value("found") == Some(&"ruby".into()));
}
