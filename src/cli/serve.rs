//! `gamma serve`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Instant;

use gamma_engine::World;
use gamma_net::{JOINED, LEFT, Limits, Server, TICK};

use super::Status;
use super::network::{LOOPBACK, SocketOptions, address, require_chips};
use crate::output::{outln, remark};
use crate::{App, AppError};

/// Runs a game's chips with no window, for clients that `play --connect`, until it is stopped
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A level or a game's folder
    path: Option<PathBuf>,
    /// Starts in this level of the game
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Where to listen. Anywhere but on loopback, clients need the code that is printed
    #[arg(long, value_name = "ADDRESS", value_parser = address, default_value = LOOPBACK)]
    listen: SocketAddr,
    #[command(flatten)]
    socket: SocketOptions,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        let game = app.starting_in(&self.level).open(self.path.as_deref())?.game;
        require_chips(&game)?;
        let socket = self.socket.listen(self.listen)?;
        outln!("Serving. Clients play with: --connect {}", socket.directions())?;
        let (mut server, mut world) = (Server::new(socket, Limits::default()), World::new(&game));
        world.skip_title();
        let mut due = Instant::now();
        loop {
            let mail = server.receive();
            world.step_with_mail(&[], &mail);
            server.send(world.drain_outbox());
            for news in mail.iter().filter(|message| message.is(JOINED) || message.is(LEFT)) {
                outln!("{} {}", news.from, news.kind)?;
            }
            server.take_errors().iter().for_each(|error| remark(format_args!("error: {error}")));
            world
                .take_chip_errors()
                .iter()
                .for_each(|error| remark(format_args!("error: {error}")));
            // Ticks that were missed are not made up for.
            due = Instant::now().max(due + TICK);
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
    }
}
