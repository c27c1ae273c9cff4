use super::*;

fn family(log: &Log) -> World {
    let tree = log.spy("a").with(log.spy("b").with(log.spy("c"))).with(log.spy("d"));
    World::new(&game().with_chip(console()).with_chip(tree))
}

#[test]
fn parents_start_and_tick_first_and_end_last() {
    let log = Log::default();
    let mut world = family(&log);
    assert_eq!(log.take(), "a on, b on, c on, d on");
    idle(&mut world, 1);
    assert_eq!(log.take(), "a tick, b tick, c tick, d tick");
    command(&mut world, "remove", "a");
    assert_eq!(log.take(), "d off removed, c off removed, b off removed, a off removed");
    assert!(!world.is_running("c"));
}

#[test]
fn a_branch_is_removed_and_added_while_the_rest_runs() {
    let log = Log::default();
    let mut world = family(&log);
    log.take();
    command(&mut world, "remove", "b");
    assert_eq!(log.take(), "c off removed, b off removed, a tick, d tick");
    command(&mut world, "add", "b");
    assert_eq!(log.take(), "b on, c on, a tick, d tick");
    idle(&mut world, 1);
    assert_eq!(log.take(), "a tick, b tick, c tick, d tick");
}

#[test]
fn pauses_go_down_the_tree_and_nest() {
    let log = Log::default();
    let mut world = family(&log);
    log.take();
    command(&mut world, "pause", "b");
    assert_eq!(log.take(), "b pause, c pause, a tick, d tick");
    command(&mut world, "pause", "a");
    assert_eq!(log.take(), "a pause, d pause");
    post(&mut world, Message::new("news").to("c"));
    assert_eq!(log.take(), "c got news");
    command(&mut world, "resume", "a");
    assert_eq!(log.take(), "a resume, d resume, a tick, d tick");
    command(&mut world, "resume", "b");
    assert_eq!(log.take(), "b resume, c resume, a tick, b tick, c tick, d tick");
}

#[test]
fn the_child_of_a_paused_chip_starts_paused() {
    let log = Log::default();
    let mut world = world(console().with(Forever.named("den").with(log.spy("cub").spare())));
    command(&mut world, "pause", "den");
    command(&mut world, "add", "cub");
    idle(&mut world, 1);
    assert_eq!(log.take(), "cub on, cub pause");
}

#[test]
fn spares_of_one_name_are_a_pool() {
    let pool = (0..2).fold(console(), |all, _| all.with(Wait::ticks(5).named("shot").spare()));
    let mut world = world(pool);
    for running in [1, 2, 2] {
        command(&mut world, "add", "shot");
        assert_eq!(world.chip_states::<Wait>().count(), running);
    }
    assert_eq!(
        errors(&mut world),
        ["at tick 3, no chip named `shot` can be added: each is running, or its parent is not"]
    );
    idle(&mut world, 4);
    assert!(!world.is_running("shot"));
}

#[test]
fn an_unknown_name_is_an_error() {
    let mut world = family(&Log::default());
    command(&mut world, "pause", "consol");
    assert_eq!(
        errors(&mut world),
        ["at tick 1, there is no chip named `consol`; did you mean `console`?"]
    );
}

#[test]
fn a_context_is_extended_shadowed_and_shared() {
    let show = |name| {
        Run::new(move |cx| {
            let text = format!("{:?} {:?}", cx.get::<u32>(), cx.get::<char>());
            cx.world.set_value(name, text);
        })
    };
    let add_one = || Run::new(|cx| *cx.get_mut::<u32>().unwrap() += 1);
    let inner = Provide(10u32).with(Provide('x').with(add_one()).with(show("inner")));
    let tree = Provide(1u32).with(add_one()).with(inner).with(show("outer"));
    let world = world(Forever.with(tree).with(show("outside")));
    let shown = ["inner", "outer", "outside"].map(|name| world.value(name).unwrap().to_string());
    assert_eq!(shown, ["Some(11) Some('x')", "Some(2) None", "None None"]);
}

#[test]
fn a_freezing_chip_holds_the_world_still_until_it_ends() {
    let mut world = world(Wait::ticks(10).freezing().with(Wait::ticks(3).freezing()));
    hold(&mut world, 10, Input::RIGHT);
    assert_eq!((world.character().bounds().left, world.is_frozen()), (1.into(), false));
    hold(&mut world, 1, Input::RIGHT);
    assert!(world.character().bounds().left > 1);
}

#[test]
fn a_chip_steers_a_character_against_its_player() {
    let mut world = world(Until::new(|cx| {
        cx.steer(0, Input::RIGHT);
        !cx.is_held(Input::LEFT)
    }));
    hold(&mut world, 20, Input::LEFT);
    assert!(world.character().bounds().left > 2);
}

#[test]
fn a_loop_that_takes_no_time_is_an_error() {
    let mut world = world(Sequence::new().looping().with(Run::new(|_| ()).named("spin")));
    idle(&mut world, 2);
    let loop_error =
        "at tick 0, the chip `spin` was part of a loop in which no step takes any time";
    assert_eq!(errors(&mut world), [format!("{loop_error}, which was cut off")]);
}

#[test]
fn a_late_tick_sees_the_ticks_outcome_and_is_answered_within_it() {
    struct Surveyor;
    impl Chip for Surveyor {
        const LATE_TICK: bool = true;
        type State = ();

        fn late_tick(&self, (): &mut (), cx: &mut Context) {
            cx.dispatch_local(Message::new("at").carrying(cx.world.character().bounds().left));
        }
    }
    let mut world =
        world(Surveyor.with(On::new("at", |cx, it| cx.world.set_value("at", it.data.clone()))));
    hold(&mut world, 3, Input::RIGHT);
    assert_eq!(world.value("at"), Some(&world.character().bounds().left.into()));
}

#[test]
fn a_chip_that_wraps_one_with_no_tick_goes_on_ticking() {
    struct Wrapper;
    impl Chip for Wrapper {
        type State = u32;

        fn tick(&self, ticks: &mut u32, cx: &mut Context) {
            *ticks += 1;
            Forever.tick(&mut (), cx);
        }
    }
    let mut world = world(Wrapper);
    idle(&mut world, 3);
    assert!(world.chip_states::<Wrapper>().eq([&3]));
}
