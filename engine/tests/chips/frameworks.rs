//! What the documents of Polymatic, Booyah and Gotti show, written with chips.

use serde::{Deserialize, Serialize};

use super::*;

fn shown(world: &World, name: &str) -> String {
    world.value(name).map(Data::to_string).unwrap_or_default()
}

#[test]
fn polymatic_middlewares_share_a_context_and_emit_events() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Board {
        score: u32,
    }
    let rules = On::new("match", |cx, message| {
        cx.get_mut::<Board>().unwrap().score += message.data.read::<u32>().unwrap();
        cx.dispatch_local("redraw");
    });
    let view =
        On::new("redraw", |cx, _| cx.world.set_value("score", cx.get::<Board>().unwrap().score));
    let mut world = world(Provide(Board { score: 1 }).with(rules).with(view));
    post(&mut world, Message::new("match").carrying(3));
    assert_eq!(shown(&world, "score"), "4");
}

#[test]
fn polymatic_swaps_a_child_and_inspects_the_tree() {
    let main = On::new("open", |cx, message| {
        cx.remove("screen");
        cx.make("screen", message.data.clone());
    });
    let screen = |name: String| Screen::new(&name, "").with(Forever);
    let mut world = world(main.named("main").makes("screen", screen));
    ["home", "shop"].into_iter().for_each(|it| post(&mut world, Message::new("open").carrying(it)));
    assert_eq!(world.screen(), "shop");
    assert_eq!(world.describe_chips(), "game #1\n  main #2\n    screen #5\n      Forever #6\n");
}

#[test]
fn polymatic_failures_climb_until_they_are_claimed() {
    let log = Log::default();
    let fragile = || Forever.with(On::new("load", |cx, _| cx.fail("no such file")).named("loader"));
    let guarded = Sequence::new().with(Catch.with(fragile())).with(log.mark("then"));
    let mut world = world(Forever.with(guarded).with(fragile()));
    post(&mut world, "load");
    assert_eq!(log.take(), "then@1 failedno such file");
    assert_eq!(errors(&mut world), ["at tick 1, the chip `loader` failed: no such file"]);
}

#[test]
fn booyah_builds_a_step_from_the_signal_before_it() {
    let log = Log::default();
    let roll = Run::new(|_| Signal::new("rolled", 2));
    let wait = Factory::of(|ticks| Wait::ticks(ticks).signal("waited"));
    idle(&mut world(Sequence::new().with(roll).with(wait).with(log.mark("after"))), 5);
    assert_eq!(log.take(), "after@2 waited");
}

#[test]
fn booyah_appends_to_an_open_sequence() {
    let line =
        |text: String| Wait::ticks(2).with(Run::new(move |cx| cx.world.show_caption(&text, 0)));
    let queue = Sequence::new().staying_open().makes("line", line);
    let mut world =
        world(On::new("say", |cx, it| _ = cx.make("line", it.data.clone())).with(queue));
    let mut captions = String::new();
    for text in ["a", "b", "c", "", "", "", "", "", "", "d"] {
        post(&mut world, Message::new(if text.is_empty() { "hush" } else { "say" }).carrying(text));
        captions += world.caption().unwrap();
    }
    assert_eq!(captions, "aabbcccccd");
}

#[test]
fn booyah_adds_to_and_removes_from_a_running_parallel() {
    let log = Log::default();
    let recruit = Run::new(|cx| {
        let [_, slowest] = [5, 90].map(|ticks| cx.make("wait", ticks));
        cx.remove(slowest);
    });
    let all = Parallel.with(Wait::ticks(2)).with(recruit).makes("wait", Wait::ticks);
    idle(&mut world(Sequence::new().with(all).with(log.mark("after"))), 9);
    assert_eq!(log.take(), "after@5 done");
}

#[test]
fn booyah_state_machines_keep_their_history_and_route_by_any_name() {
    let machine = StateMachine::new("menu")
        .route("menu", |_, signal| format!("level{}", signal.data))
        .with(WaitFor::new("pick").named("menu"))
        .with(Forever.named("level2"));
    let mut world = world(machine);
    post(&mut world, Message::new("pick").carrying(2));
    let history = History { current: "level2".into(), previous: Some("menu".into()) };
    assert!(world.chip_states::<StateMachine>().eq([&history]));
}

#[test]
fn booyah_keys_are_held_pressed_and_released() {
    let mut world = world(Until::new(|cx| {
        let now = [Context::is_pressed, Context::is_held, Context::is_released];
        cx.world.set_value("key", &now.map(|test| u8::from(test(cx, Input::FIRE))));
        false
    }));
    let states = [Input::FIRE, Input::FIRE, Input::NONE, Input::NONE].map(|input| {
        hold(&mut world, 1, input);
        shown(&world, "key")
    });
    assert_eq!(states, ["[1,1,0]", "[0,1,0]", "[0,0,1]", "[0,0,0]"]);
}

#[test]
fn gotti_systems_address_each_other_by_names_that_come_as_data() {
    let log = Log::default();
    let router = On::new("route", |cx, message| {
        let order = message.data.to_json();
        let [kind, to] = ["type", "to"].map(|key| order[key].as_str().unwrap());
        cx.dispatch_local(Message::new(kind).carrying(&order["data"]).to(to));
    });
    let audit =
        On::new("move", |cx, it| cx.world.set_value("seen", format!("{} {}", it.from, it.data)));
    let systems = router.named("input").with(audit.overhearing("move")).with(log.spy("movement"));
    let mut world = world(systems);
    let order = json!({ "type": "move", "to": "movement", "data": { "x": 1, "run": true } });
    post(&mut world, Message::new("route").carrying(order).to("input"));
    assert_eq!(log.take(), "movement on, movement got move, movement tick");
    assert_eq!(shown(&world, "seen"), r#"`input` {"run":true,"x":1}"#);
}

#[test]
fn gotti_systems_keep_their_order_after_a_restart_and_change_each_other_at_once() {
    let log = Log::default();
    let bank = Provide(10_u32).with(Forever).named("bank");
    let shop = On::new("buy", |cx, _| *cx.state_mut::<Provide<u32>>("bank").unwrap() -= 3);
    let mut world =
        world(console().with(log.spy("first")).with(log.spy("second")).with(bank).with(shop));
    ["remove", "add"].into_iter().for_each(|order| command(&mut world, order, "first"));
    log.take();
    post(&mut world, "buy");
    assert!(log.take().ends_with("first tick, second tick"));
    assert!(world.chip_states::<Provide<u32>>().eq([&7]));
}

#[test]
fn gotti_keeps_a_component_for_as_long_as_its_entity() {
    let system = On::new("spawned", |cx, message| {
        let component = cx.make("component", ());
        cx.tie(component, message.data.as_entity().unwrap());
    });
    let spawner = On::new("call", |cx, _| _ = cx.world.spawn("imp", (9, 0)));
    let mut world =
        World::new(&two_levels().with_chip(system.with(spawner).makes("component", |()| Forever)));
    post(&mut world, "call");
    assert!(world.is_running("component"));
    world.each_named("moveable", |imp| imp.remove());
    idle(&mut world, 1);
    assert!(!world.is_running("component"));
}
