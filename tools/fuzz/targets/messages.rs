//! Whatever packets a client sends, the server's world plays on and can be restored from a snapshot.
//!
//! The input is packets as they are after decryption, with `SEPARATOR` between them.

#![no_main]

use std::sync::LazyLock;

use gamma_engine::chips::*;
use gamma_engine::prelude::*;
use gamma_fuzz::{allow_caught_panics, sow};
use gamma_net::fuzzing::{mail, packets};

const SEPARATOR: u8 = 0xfe;

/// A game that does as it is told, with each kind of data.
static GAME: LazyLock<Game> = LazyLock::new(|| {
    let mut level = Level::new("Lobby");
    level.add(Spec::at(-9, -1).size(18, 1).platform()).add(Spec::at(3, 0).size(1, 1).moveable());
    let obey = On::new("do", |cx, message| match &message.data {
        Data::Vector(place) if message.to.is_empty() => {
            cx.world.character_mut().set_position(*place)
        }
        Data::Vector(velocity) => cx.world.character_mut().launch(*velocity),
        Data::Number(gravity) => cx.world.character_mut().set_gravity(*gravity),
        Data::Entity(entity) => cx.world.get_mut(*entity).iter_mut().for_each(|it| it.die()),
        Data::Text(name) => cx.add(name, ()),
        Data::Packed(_) => drop(message.data.unpack::<(Vec<String>, Entity, Vector)>()),
        other => cx.world.set_value("last", other.clone()),
    });
    let steps = Sequence::new().looping().with(Wait::ticks(2)).with(WaitFor::new("go").networked());
    let machine = StateMachine::new("a").with(steps.networked().named("a"));
    let machine = machine.with(Tween::position("#2", (5, 5)).signal("back").named("b"));
    let game = Game::new([level]).unwrap().with_chip(obey.networked().named("servant"));
    game.with_chip(machine.networked().named("machine")).with_flow(Flow::default())
});

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let order = |data: Data| Message::new("do").carrying(data);
    let messages = [
        order(Vector::new(1, 2).into()),
        order(Vector::new(1, 2).into()).to("servant"),
        order(9.into()),
        order(World::new(&GAME).character().handle().into()),
        order("b".into()),
        order(Data::pack(&vec!["slices"; 300])),
        Message::new("goto").carrying("b").to("machine").to("flow"),
        Message::new("skip").to("a"),
    ];
    let alone: Vec<_> = messages.chunks(1).map(packets).collect();
    alone.into_iter().chain([packets(&messages)]).map(|packets| packets.join(&SEPARATOR))
}

libfuzzer_sys::fuzz_target!(
    init: {
        sow("messages", seeds());
        allow_caught_panics();
    },
    |bytes: &[u8]| {
        let mut world = World::new(&GAME);
        for mail in mail(bytes.split(|&byte| byte == SEPARATOR)).chunks(2) {
            world.step_with_mail(&[Input::RIGHT], mail);
            world.step(&[Input::JUMP]);
            world.take_chip_errors().iter().for_each(|error| drop(error.to_string()));
        }
        world.load(&world.save()).unwrap();
    }
);
