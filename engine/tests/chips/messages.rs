use serde::{Deserialize, Serialize};

use super::*;

#[derive(Serialize, Deserialize)]
struct Hit {
    damage: i32,
    critical: bool,
}

impl Typed for Hit {
    const KIND: &str = "hit";
}

/// Paused, so that only messages are noted.
fn listeners(log: &Log, more: impl Into<Part>) -> World {
    let spies = log.spy("a").with(log.spy("b").networked()).with(log.spy("c"));
    let world = world(Forever.with(spies).with(more).with(Pausing::new("a")));
    log.take();
    world
}

fn from_client(message: impl Into<Message>) -> Message {
    let mut message = message.into();
    message.from = Origin::Client(4);
    message
}

#[test]
fn messages_arrive_in_the_same_tick_in_order_parents_first() {
    let log = Log::default();
    let sender = Until::new(|cx| {
        cx.dispatch_local("one");
        cx.dispatch_local(Message::new("two").to("c").to("a").to("c"));
        true
    });
    idle(&mut listeners(&log, sender), 1);
    assert_eq!(log.take(), "a got one, b got one, c got one, a got two, c got two");
}

#[test]
fn a_message_can_be_stopped() {
    let log = Log::default();
    let mail = [Message::new("halt").carrying("b"), Message::new("next").to("c")];
    listeners(&log, Forever).step_with_mail(&[], &mail);
    assert_eq!(log.take(), "a got halt, b got halt, c got next");
}

#[test]
fn an_inactive_chip_hears_nothing() {
    let log = Log::default();
    let mut world = listeners(&log, Forever);
    post(&mut world, "end");
    assert_eq!(log.take(), "a got end, c off done, b off done, a off done");
    post(&mut world, Message::new("news").to("b"));
    assert_eq!((log.take(), errors(&mut world)), (String::new(), vec![]));
}

#[test]
fn local_and_remote_messages_reach_one_handler_with_their_sender() {
    let armour = On::new("hit", |cx, message| {
        if let Some(Hit { damage, critical }) = cx.read(message) {
            cx.world.show_caption(&format!("{damage} {critical} from {}", message.from), 0);
        }
    });
    let sword = Run::new(|cx| cx.dispatch_local(Hit { damage: -3, critical: true }.to("armour")));
    let mut world = world(armour.named("armour").networked().with(sword.named("sword")));
    assert_eq!(world.caption(), Some("-3 true from `sword`"));
    post(&mut world, from_client(Hit { damage: 9, critical: false }));
    assert_eq!(world.caption(), Some("9 false from client 4"));

    post(&mut world, from_client(Message::new("hit").carrying(Data::pack(&(1, 2, 3)))));
    let malformed = "the message `hit` from client 4 is malformed: its data is not of that type";
    assert_eq!(errors(&mut world), [format!("at tick 2, {malformed}")]);
}

#[test]
fn only_networked_chips_hear_other_machines() {
    let log = Log::default();
    let mut world = listeners(&log, Forever);
    post(&mut world, from_client("hello"));
    post(&mut world, from_client(Message::new("end").to("c")));
    assert_eq!(log.take(), "b got hello");
    assert_eq!(
        errors(&mut world),
        ["at tick 2, the message `end` from client 4 is for `c`, which is not networked"]
    );
}

#[test]
fn an_unknown_recipient_is_an_error_reported_once() {
    let mut world = world(Forever.named("scores"));
    post(&mut world, Message::new("add").to("score"));
    post(&mut world, Message::new("add").to("score"));
    let error = "the message `add` from the program is for an unknown recipient, `score`";
    assert_eq!(errors(&mut world), [format!("at tick 1, {error}; did you mean `scores`?")]);
}

#[test]
fn an_endless_cascade_is_named_and_the_game_goes_on() {
    let echo = On::new("ping", |cx, _| (0..2).for_each(|_| cx.dispatch_local("ping")));
    let mut world =
        world(echo.with(On::new("collected", |cx, _| cx.world.set_value("rich", true))));
    post(&mut world, "ping");
    hold(&mut world, 40, Input::RIGHT);
    assert_eq!(world.value("rich"), Some(&true.into()));
    assert_eq!(
        errors(&mut world),
        ["at tick 1, the message `ping` was part of an endless cascade, which was cut off"]
    );
}

#[test]
fn a_cascade_through_the_world_is_cut_off_too() {
    let echo =
        On::new("echo", |cx, _| cx.world.character_mut().emit(EventKind::Custom("echo"), None));
    let mut world = world(echo);
    post(&mut world, "echo");
    assert_eq!(world.chip_errors()[0].kind, ChipErrorKind::EndlessCascade("echo".into()));
}

#[test]
fn the_worlds_events_arrive_in_their_own_tick() {
    let pickup = WaitFor::matching("collected", |cx, _| {
        cx.event().unwrap().other == Some(cx.world.character().handle())
    });
    let note = Run::given(|cx, signal| cx.world.set_value("what", signal.data.clone()));
    let mut world = world(Sequence::new().with(pickup).with(note));
    while world.character().score() == 0 {
        assert_eq!(world.value("what"), None);
        hold(&mut world, 1, Input::RIGHT);
    }
    assert_eq!(world.value("what"), Some(&world.find("coin").unwrap().handle().into()));
}

#[test]
fn the_outbox_holds_one_ticks_messages() {
    let talker = Until::new(|cx| {
        cx.dispatch_to_client(2, Message::new("tick").carrying(cx.world.tick() as u32));
        false
    });
    let mut world = world(talker.with(Run::new(|cx| cx.dispatch_remote("hello"))));
    let sent = |world: &mut World| -> Vec<_> {
        world.drain_outbox().map(|it| (it.client, it.message.data.to_string())).collect()
    };
    idle(&mut world, 1);
    assert_eq!(sent(&mut world), [(None, String::new()), (Some(2), "1".into())]);
    idle(&mut world, 5);
    assert_eq!(sent(&mut world), [(Some(2), "6".into())]);
    assert_eq!(sent(&mut world), []);
    let unsent =
        "the message `tick` from `Until` has nowhere to go: the game has no server or client";
    assert_eq!(errors(&mut world), [format!("at tick 3, {unsent}")]);
}

#[test]
fn a_value_of_any_size_is_packed() {
    for text in ["short".to_owned(), "long".repeat(99)] {
        assert_eq!(Data::pack(&text).unpack(), Some(text));
    }
}

#[test]
fn a_remote_message_that_nobody_hears_is_an_error() {
    let mut world = world(Forever.with(Forever.named("shop").networked().spare()));
    for message in ["joined".into(), "hello".into(), Message::new("buy").to("shop")] {
        post(&mut world, from_client(message));
    }
    let nowhere = "from client 4 has nowhere to go: no networked chip for it is running";
    assert_eq!(
        errors(&mut world),
        [
            format!("at tick 2, the message `hello` {nowhere}"),
            format!("at tick 3, the message `buy` {nowhere}")
        ]
    );
}

#[test]
fn a_typed_message_is_also_read_from_json() {
    let armour = On::new("hit", |cx, message| {
        let damage = cx.read(message).map(|Hit { damage, .. }| damage);
        cx.world.set_value("damage", damage.unwrap());
    });
    let mut world = world(armour);
    post(&mut world, Message::new("hit").carrying(json!({ "damage": 4, "critical": true })));
    assert_eq!(world.value("damage"), Some(&4.into()));
}

#[test]
fn a_block_sends_data_in_order_among_the_events() {
    struct Bell;
    impl Block for Bell {
        const NAME: &str = "bell";
        type State = ();

        fn read(_: &mut Fields) -> Self {
            Self
        }

        fn update(&self, (): &mut (), me: &mut EntityMut) {
            me.emit("before", None);
            me.dispatch_local(Message::new("rang").carrying(json!({ "notes": [1, 2, 3] })));
            me.emit("after", None);
            me.rest();
        }
    }
    let (log, mut level) = (Log::default(), level());
    level.add(Spec::at(7, 5).size(1, 1).id("bell").with::<Bell>());
    let note = |kind| {
        let log = log.clone();
        On::new(kind, move |cx, Message { kind, data, from, .. }| {
            let is_from_bell = *from == Origin::Entity(cx.world.find("bell").unwrap().handle());
            log.push(format!("{kind} {is_from_bell}{data}"));
        })
    };
    let ears = note("after").with(note("rang")).with(note("before"));
    idle(&mut World::new(&Game::new([level]).unwrap().with_chip(ears)), 1);
    assert_eq!(log.take(), r#"before false, rang true{"notes":[1,2,3]}, after false"#);
}
