//! What a peer has to tell its player.

use std::fmt;
use std::net::SocketAddr;

use super::lobby::CALLING_TIME;
use crate::Refusal;

/// Why a game cannot begin, or cannot go on with everybody in it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RollbackError {
    /// Another peer's hash differs at this tick of the session. The game goes on without that peer.
    #[error("the two games differ at tick {0}: are both peers running the same one?")]
    OutOfSync(u64),
    /// The host turned this peer away.
    #[error(transparent)]
    Refused(Refusal),
    /// Nothing came from the host's address.
    #[error("no host has answered in {CALLING_TIME:?}")]
    NoAnswer,
    /// The host closed or fell silent while it was gathering players.
    #[error("the host left before the game began")]
    HostLeft,
    /// A host was asked for this many players.
    #[error("a game over the network has 2 to 4 players, not {0}")]
    Players(usize),
    /// An end of a [`Wire`](super::Wire) was given this player.
    #[error("the two ends of a wire are players 0 and 1, not {0}")]
    NoSuchPlayer(usize),
}

/// Something that has happened to another machine. Players count from 0, and are shown from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// This player has quit, vanished or been dropped, and holds nothing from now on.
    Left(usize),
    /// This host turned a machine away, as it has another game or version.
    Refused(SocketAddr, Refusal),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Left(player) => write!(f, "Player {} has left", player + 1),
            Self::Refused(address, why) => write!(f, "Turned away {address}: {why}"),
        }
    }
}

/// Why no tick is being played. Players count from 0, and are shown from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Waiting {
    /// The host has not answered yet.
    Host,
    /// The host is gathering players.
    Players {
        /// How many are there, with the host.
        present: usize,
        /// How many the game needs.
        players: usize,
    },
    /// This player has fallen silent, and may yet come back.
    Player(usize),
}

impl fmt::Display for Waiting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Host => f.write_str("Calling the host"),
            Self::Players { present, players } => write!(f, "{present} of {players} players"),
            Self::Player(player) => write!(f, "Waiting for player {}", player + 1),
        }
    }
}
