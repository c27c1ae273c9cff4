//! A windowless server, and clients in windows. Each client plays the level alone, and sees a ghost
//! wherever another's character is. One program is both ends:
//!
//!     cargo run --example ghosts -- serve
//!     cargo run --example ghosts -- play --connect 127.0.0.1:7777      # as many as you like

use std::collections::{BTreeMap, BTreeSet};

use gamma::chips::*;
use gamma::prelude::*;
use serde::{Deserialize, Serialize};

/// Where a client's character is, or `None` once that client has left.
#[derive(Serialize, Deserialize)]
struct Seen {
    client: u32,
    at: Option<Vector>,
}

impl Typed for Seen {
    const KIND: &str = "seen";
}

/// The server's system passes each client's place on to the others.
struct Relay;

impl Chip for Relay {
    /// The clients.
    type State = BTreeSet<u32>;

    fn receive(&self, clients: &mut Self::State, cx: &mut Context, message: &Message) {
        // The server knows who spoke, whatever the client claims.
        let Origin::Client(client) = message.from else { return };
        let at = cx.read(message).and_then(|seen: Seen| seen.at);
        for &other in clients.iter().filter(|&&other| other != client) {
            cx.dispatch_to_client(other, Seen { client, at }.to("ghosts"));
        }
        _ = if message.is("left") { clients.remove(&client) } else { clients.insert(client) };
    }
}

/// A client's system keeps a ghost for each of the others.
struct Ghosts;

impl Chip for Ghosts {
    type State = BTreeMap<u32, Entity>;

    fn receive(&self, ghosts: &mut Self::State, cx: &mut Context, message: &Message) {
        match (&message.from, cx.read(message)) {
            (Origin::Server, Some(Seen { client, at })) => {
                ghosts
                    .remove(&client)
                    .and_then(|old| cx.world.get_mut(old))
                    .iter_mut()
                    .for_each(|it| it.remove());
                ghosts.extend(at.and_then(|at| Some((client, cx.world.spawn("ghost", at).ok()?))));
            }
            (Origin::Server, _) if message.is("joined") => cx.add("reporter", ()),
            (Origin::Server, _) if message.is("left") => cx.remove("reporter"),
            _ => {}
        }
    }
}

fn game() -> App {
    let mut level = Level::new("Ghosts");
    level.spawn("main", (1, 1)).add(Spec::at(0, 0).size(24, 1).platform());
    level.prefab("ghost", Spec::new().size(0.75, 1).set("solid", false).set("color", "#ffffff"));
    let report = Run::new(|cx| {
        let at = Some(cx.world.character().bounds().position());
        cx.dispatch_remote(Seen { client: 0, at }.to("relay"));
    });
    let reporter = Sequence::new().looping().with(report).with(Wait::ticks(2));
    App::from(level)
        .chip(Relay.named("relay").networked())
        .chip(Ghosts.named("ghosts").networked().with(reporter.named("reporter").spare()))
}

fn main() -> ExitCode {
    gamma::main(game())
}
