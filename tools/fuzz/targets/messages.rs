//! Whatever packets a client sends, the server's world plays on and can be restored from a snapshot.
//!
//! The input is changes to a real client's packets.

#![no_main]

use std::sync::LazyLock;

use gamma_engine::chips::*;
use gamma_engine::prelude::*;
use gamma_fuzz::packets::{UNCHANGED, lying_network};
use gamma_fuzz::sow;
use gamma_net::{Client, Limits, Server};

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

fn messages() -> Vec<Message> {
    let order = |data: Data| Message::new("do").carrying(data);
    vec![
        order(Vector::new(1, 2).into()),
        order(Vector::new(1, 2).into()).to("servant"),
        order(9.into()),
        order(World::new(&GAME).character().handle().into()),
        order("b".into()),
        order(Data::pack(&vec!["slices"; 300])),
        Message::new("goto").carrying("b").to("machine").to("flow"),
        Message::new("skip").to("a"),
    ]
}

libfuzzer_sys::fuzz_target!(
    init: sow("messages", [UNCHANGED]),
    |changes: &[u8]| {
        let (network, mut world) = (lying_network(1, changes), World::new(&GAME));
        let mut server = Server::new(network.socket(), Limits::default());
        let mut client = Client::new(network.socket(), server.address(), Limits::default());
        let mut messages = messages().into_iter();
        for tick in 0..20 {
            network.tick();
            client.receive();
            let next = messages.by_ref().take(usize::from(tick > 1));
            client.send(next.map(|message| Outgoing { client: None, message }));
            let mail = server.receive();
            world.step_with_mail(&[if tick % 2 == 0 { Input::RIGHT } else { Input::JUMP }], &mail);
            server.send(mail.into_iter().map(|message| Outgoing { client: None, message }));
            world.take_chip_errors().iter().for_each(|error| drop(error.to_string()));
        }
        world.load(&world.save()).unwrap();
    }
);
