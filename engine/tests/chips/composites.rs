use super::*;

#[test]
fn instant_steps_chain_within_a_tick_and_waits_add_up() {
    let log = Log::default();
    let steps = Sequence::new()
        .with(Run::new(|_| Signal::new("gift", 7)))
        .with(log.mark("a"))
        .with(log.mark("b"))
        .with(Wait::seconds(0.5))
        .with(Wait::ticks(0))
        .with(Wait::ticks(30).signal("late"));
    idle(&mut world(Sequence::new().with(steps).with(log.mark("c"))), 100);
    assert_eq!(log.take(), "a@0 gift7, b@0 gift7, c@60 late");
}

#[test]
fn a_long_chain_of_instant_steps_takes_no_stack() {
    let log = Log::default();
    let steps = (0..100_000).fold(Part::from(Sequence::new()), |all, _| all.with(Wait::ticks(0)));
    assert_eq!(world(steps.with(log.mark("end"))).chip_errors(), []);
    assert_eq!(log.take(), "end@0 done");
}

#[test]
fn a_sequence_loops_until_it_is_cancelled() {
    let log = Log::default();
    let lap = Race.with(Wait::ticks(3)).with(WaitFor::new("stop"));
    let laps = Sequence::new().looping().cancelled_by("stop").with(lap).with(log.mark("lap"));
    let mut world = world(Sequence::new().with(laps).with(log.mark("after")));
    idle(&mut world, 7);
    post(&mut world, "stop");
    idle(&mut world, 7);
    assert_eq!(log.take(), "lap@3 done, lap@6 done, after@8 stop");
}

#[test]
fn a_sequence_is_skipped_and_restarted() {
    let log = Log::default();
    let steps = Sequence::new().skippable(Input::JUMP).named("show");
    let mut world = world(
        steps.with(Forever).with(log.mark("a")).with(Forever).with(log.mark("b")).with(Forever),
    );
    hold(&mut world, 3, Input::JUMP);
    post(&mut world, "skip");
    post(&mut world, Message::new("skip").to("show"));
    post(&mut world, Message::new("restart").to("show"));
    hold(&mut world, 1, Input::JUMP);
    assert_eq!(log.take(), "a@1 done, b@5 done, a@7 done");
}

#[test]
fn one_message_or_press_ends_one_step() {
    let log = Log::default();
    let key = || Until::pressed(Input::FIRE);
    let steps = Sequence::new().with(WaitFor::new("go")).with(WaitFor::new("go"));
    let mut world = world(steps.with(log.mark("a")).with(key()).with(key()).with(log.mark("b")));
    post(&mut world, "go");
    post(&mut world, Message::new("go").carrying(2));
    for input in [Input::FIRE, Input::FIRE, Input::NONE, Input::FIRE] {
        hold(&mut world, 1, input);
    }
    assert_eq!(log.take(), "a@2 go2, b@6 done");
}

#[test]
fn a_parallel_ends_with_its_last_child() {
    let log = Log::default();
    let all =
        Parallel.with(Wait::ticks(0)).with(Wait::ticks(5).signal("slow")).with(Wait::ticks(2));
    idle(&mut world(Sequence::new().with(Parallel).with(all).with(log.mark("after"))), 9);
    assert_eq!(log.take(), "after@5 slow");
}

#[test]
fn a_race_stops_the_losers() {
    let log = Log::default();
    let race = Race.with(Wait::ticks(2).signal("timeout")).with(log.spy("loser"));
    idle(&mut world(Sequence::new().with(race).with(log.mark("after"))), 5);
    assert_eq!(log.take(), "loser on, loser tick, loser off timeout, after@2 timeout");
}

#[test]
fn an_instant_winner_keeps_the_rest_from_starting() {
    let log = Log::default();
    idle(&mut world(Race.with(log.mark("first")).with(log.spy("late"))), 1);
    assert_eq!(log.take(), "first@0 done");
}

fn machine(log: &Log) -> World {
    let state = |name, exit: &str| {
        Sequence::new().with(log.mark(name)).with(WaitFor::new("next").signal(exit)).named(name)
    };
    let machine = StateMachine::new("one")
        .on("one", "left", "two")
        .route("three", |_, signal| if signal.data == 3.into() { "end" } else { "back" })
        .with(state("one", "left"))
        .with(state("two", "three"))
        .with(state("three", "out"))
        .with(state("stray", "nowhere"));
    world(Sequence::new().with(machine.named("machine")).with(log.mark("after")))
}

#[test]
fn a_machine_goes_by_table_signal_and_route_and_passes_data_on() {
    let log = Log::default();
    let mut world = machine(&log);
    for data in [5, 6, 7, 8, 3] {
        post(&mut world, Message::new("next").carrying(data));
    }
    let path = "one@0 done, two@1 left5, three@2 three6, two@3 out7, three@4 three8, after@5 out3";
    assert_eq!((log.take().as_str(), world.chip_errors()), (path, &[][..]));
}

#[test]
fn a_machine_is_forced_and_names_a_state_that_it_lacks() {
    let mut world = machine(&Log::default());
    post(&mut world, Message::new("goto").carrying("stray").to("machine"));
    assert!(world.is_running("stray") && !world.is_running("one"));
    post(&mut world, "next");
    let reason = "it has no state `nowhere`, to which the signal `nowhere` leads from `stray`";
    assert_eq!(errors(&mut world), [format!("at tick 2, the chip `machine` failed: {reason}")]);
}

#[test]
fn a_slip_in_the_table_shows_at_once() {
    let mut world = world(StateMachine::new("a").on("a", "done", "bb").with(Forever.named("a")));
    let reason = "its table has the state `bb`, but no child is named so";
    assert_eq!(
        errors(&mut world),
        [format!("at tick 0, the chip `StateMachine` failed: {reason}")]
    );
}
