//! One system that runs on a windowless server and on its clients. Each client counts aloud, and the
//! server tells everyone who said what. The server stops when its last client has gone.
//!
//!     cargo run --example client_server -- server 7777 session.rec
//!     cargo run --example client_server -- client 127.0.0.1:7777 50
//!     cargo run --example client_server -- replay session.rec

use std::error::Error;
use std::io::{Write, stderr, stdout};
use std::thread::sleep;

use gamma::chips::*;
use gamma::net::{Client, NetError, Recording, Server, TICK};
use gamma::prelude::*;
use serde::{Deserialize, Serialize};

const USAGE: &str = "usage: server PORT [RECORDING] | client ADDRESS COUNT | replay RECORDING";

type Outcome = Result<(), Box<dyn Error>>;

#[derive(Serialize, Deserialize)]
struct Said {
    client: u32,
    number: u32,
}

impl Typed for Said {
    const KIND: &str = "said";
}

/// The same at both ends, with one handler for local and remote messages.
struct Chat;

impl Chip for Chat {
    /// The last number said here.
    type State = u32;

    fn receive(&self, last: &mut u32, cx: &mut Context, message: &Message) {
        match (&message.from, cx.read(message)) {
            (Origin::Chip(_), _) if message.is("speak") => {
                *last += 1;
                cx.dispatch_remote(Said { client: 0, number: *last }.to("chat"));
            }
            // The server knows who spoke, whatever the client claims.
            (&Origin::Client(client), Some(said)) => {
                cx.world.set_value("latest", client);
                cx.dispatch_remote(Said { client, ..said }.to("chat"));
            }
            _ => {}
        }
    }
}

fn game() -> Result<Game, Box<dyn Error>> {
    let mut room = Level::new("Room");
    room.players(0);
    Ok(Game::new([room])?.with_chip(Chat.named("chat").networked()))
}

fn serve(port: u16, recording_path: Option<&str>) -> Outcome {
    let (mut world, mut recording) = (World::new(&game()?), Recording::default());
    let (mut server, mut has_had_clients) = (Server::listen(port)?, false);
    writeln!(stdout(), "listening on {}", server.address())?;
    while server.clients() > 0 || !has_had_clients {
        let mail = server.receive();
        recording.step(&mut world, &[], &mail);
        server.send(world.drain_outbox());
        report(&mail, server.take_errors(), &mut world)?;
        has_had_clients |= !mail.is_empty();
        sleep(TICK);
    }
    if let Some(path) = recording_path {
        let unfinished = format!("{path}.part");
        std::fs::write(&unfinished, recording.save(&world))?;
        std::fs::rename(unfinished, path)?;
    }
    conclude(&world)
}

/// Counts up to `count`, ten numbers a second, and listens for a second more.
fn join(mut client: Client, count: u32) -> Outcome {
    let speak = Run::new(|cx| cx.dispatch_local(Message::new("speak").to("chat")));
    let speaking = Sequence::new().looping().with(Wait::seconds(0.1)).with(speak);
    let talk = Wait::seconds(0.1 * f64::from(count) + 0.05).with(speaking);
    let visit = Sequence::new().with(talk).with(Wait::seconds(1)).named("visit");
    let mut world = World::new(&game()?.with_chip(visit));
    while world.is_running("visit") && !client.has_left() {
        let mail = client.receive();
        world.step_with_mail(&[], &mail);
        client.send(world.drain_outbox());
        report(&mail, client.take_errors(), &mut world)?;
        sleep(TICK);
    }
    if client.has_left() { Err("the server is not there".into()) } else { Ok(()) }
}

fn report(mail: &[Message], errors: Vec<NetError>, world: &mut World) -> std::io::Result<()> {
    for Message { from, kind, data, .. } in mail {
        match (from, data.unpack()) {
            (Origin::Server, Some(Said { client, number })) => {
                writeln!(stdout(), "client {client} said {number}")
            }
            (_, Some(Said { number, .. })) => writeln!(stdout(), "{from} said {number}"),
            (_, None) => writeln!(stdout(), "{from} {}", kind.escape_debug()),
        }?;
    }
    errors.iter().try_for_each(|error| writeln!(stderr(), "{error}"))?;
    world.take_chip_errors().iter().try_for_each(|error| writeln!(stderr(), "{error}"))
}

fn conclude(world: &World) -> Outcome {
    Ok(writeln!(stdout(), "tick {}, hash {:016x}", world.tick(), world.hash())?)
}

pub(crate) fn run(arguments: &[&str]) -> Outcome {
    match arguments {
        ["server", port] => serve(port.parse()?, None),
        ["server", port, path] => serve(port.parse()?, Some(path)),
        ["client", address, count] => join(Client::connect(address.parse()?)?, count.parse()?),
        ["replay", path] => conclude(&Recording::replay(&std::fs::read(path)?, &game()?, |_| ())?),
        _ => Err(USAGE.into()),
    }
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let Err(error) = run(&Vec::from_iter(arguments.iter().map(String::as_str))) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::from(2)
}
