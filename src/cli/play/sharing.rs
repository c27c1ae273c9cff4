//! The options with which `gamma play` shares a game with other machines.

use std::net::SocketAddr;

use clap::ArgGroup;

use crate::cli::network::{LOOPBACK, SocketOptions, address};

#[derive(clap::Args)]
#[command(next_help_heading = "Network")]
#[command(group = ArgGroup::new("socket").args(["code", "delay", "loss"]).multiple(true).requires("address"))]
pub(super) struct Sharing {
    /// Waits for others to join, and plays with them. Anywhere but on loopback, which is the default,
    /// they need the code that is printed
    #[arg(long, group = "address", value_name = "ADDRESS", value_parser = address)]
    #[arg(num_args = 0..=1, default_missing_value = LOOPBACK)]
    host: Option<SocketAddr>,
    /// Joins a host that has the same game
    #[arg(long, group = "address", value_name = "ADDRESS", value_parser = address)]
    #[arg(conflicts_with = "players")]
    join: Option<SocketAddr>,
    /// Plays as a client of `serve`
    #[arg(long, group = "address", value_name = "ADDRESS", value_parser = address)]
    #[arg(conflicts_with_all = ["players", "record"])]
    connect: Option<SocketAddr>,
    #[command(flatten)]
    socket: SocketOptions,
}

#[cfg(feature = "window")]
impl Sharing {
    /// What links the game to other machines, if that was asked for.
    pub(super) fn connect(
        &self,
        players: Option<u8>,
    ) -> Option<Box<gamma_player::desktop::Connect<'_>>> {
        use gamma_net::rollback::MOST_PLAYERS;
        use gamma_player::network::{Connection, Peer};

        use crate::cli::network::require_chips;

        let address = self.host.or(self.join).or(self.connect)?;
        Some(Box::new(move |revision| {
            if self.connect.is_some() {
                require_chips(&revision.loaded.game)?;
                return Ok(Box::new(Connection::new(self.socket.toward(address)?, address)));
            }
            if self.join.is_some() {
                return Ok(Box::new(Peer::join(self.socket.toward(address)?, revision, address)));
            }
            let own = revision.loaded.game.players().clamp(2, MOST_PLAYERS);
            let (players, socket) =
                (players.map_or(own, usize::from), self.socket.listen(address)?);
            let directions = socket.directions();
            let host = Peer::host(socket, revision, players)?;
            crate::output::outln!(
                "Hosting for {players} players. The others play with: --join {directions}"
            )?;
            Ok(Box::new(host))
        }))
    }
}
