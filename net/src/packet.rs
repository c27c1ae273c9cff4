//! Everything that crosses the network.
//!
//! A datagram is a signature, a [`Packet`] in postcard's encoding, and a MAC of both: SipHash-2-4 with
//! a 128-bit tag, keyed by the [`Code`](crate::Code). Without a code the key is zero, and the tag is
//! only a checksum.
//!
//! Whoever reads a packet trusts none of its numbers: none is used as an index or a size, or added
//! to, before it is checked. A packet that arrives twice, late or never does no harm.

use std::net::SocketAddr;

use gamma_engine::Input;
use serde::{Deserialize, Serialize};
use siphasher::sip128::SipHasher24;

const SIGNATURE: &[u8] = b"gmma";

/// The engine's version, and then a number that changes whenever a packet's layout does.
pub(crate) const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/2");

/// The most players in a game with rollback.
pub const MOST_PLAYERS: usize = 4;

/// The key of a MAC.
pub(crate) type Key = [u8; 16];
pub(crate) const NO_KEY: Key = [0; 16];

/// `Hello` and `Refused` keep their layout in every version, so that any two can tell each other apart.
///
/// A `nonce` is a random number that a caller chose. A `token` is one that the listener chose for
/// that caller, and names their connection from then on. So an address never has to be compared, and
/// packets that were recorded from an earlier connection mean nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Packet {
    Hello(Hello),
    Refused {
        nonce: u64,
        why: Refusal,
    },
    Welcome {
        nonce: u64,
        token: u64,
    },
    ToServer {
        token: u64,
        segment: Segment,
    },
    ToClient {
        token: u64,
        segment: Segment,
    },
    /// A guest is waiting for a game with rollback to begin.
    Waiting {
        token: u64,
        is_leaving: bool,
    },
    /// The host's answer to that.
    Lobby {
        token: u64,
        news: LobbyNews,
    },
    /// What the player `from` knows of the players in a game that has begun.
    Reports {
        session: u64,
        from: u8,
        reports: Vec<Report>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) nonce: u64,
    pub(crate) version: String,
    /// A digest of the game to be played with rollback. A server's client has none.
    pub(crate) game: Option<u64>,
}

/// Why a host or a server turns a machine away.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum Refusal {
    #[error("the code is wrong or missing")]
    WrongCode,
    #[error("one machine runs version {} of Gamma, and the other {}", .0.escape_debug(), .1.escape_debug())]
    OtherVersion(String, String),
    #[error("the two machines have different files, or start in different levels")]
    OtherFiles,
    #[error("there is no room for another player")]
    Full,
    #[error("the game has already begun")]
    Begun,
    #[error("that is a server, and not the host of a game with rollback")]
    IsServer,
    #[error("that is the host of a game with rollback, and not a server")]
    IsHost,
}

/// One end's part in a reliable stream.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Segment {
    /// Grows with each that is sent.
    pub(crate) serial: u64,
    /// How many chunks have arrived with no gap.
    pub(crate) received: u64,
    /// A bit for each chunk from there on, which is set if it has arrived.
    pub(crate) received_early: u64,
    /// A chunk's number, and its bytes.
    pub(crate) chunk: Option<(u64, Vec<u8>)>,
    pub(crate) is_closing: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum LobbyNews {
    Gathering {
        present: u8,
        players: u8,
    },
    /// `guests` has the address of each player but the first, as the host sees it.
    Begun {
        session: u64,
        player: u8,
        guests: Vec<SocketAddr>,
    },
    Closed,
}

/// One player's latest status and some of their inputs, from that player or passed on by another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) player: u8,
    pub(crate) status: Status,
    /// The number of the first input in `runs`.
    pub(crate) first: u64,
    /// Each is an input, and for how many ticks it is held.
    pub(crate) runs: Vec<(Input, u8)>,
}

/// What a player says of themselves.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Status {
    /// Grows with each that is made. It is zero for a player who has not been heard.
    pub(crate) serial: u64,
    /// How many inputs they have of each player.
    pub(crate) inputs: [u64; MOST_PLAYERS],
    /// A bit for each player that they play on without.
    pub(crate) dropped: u8,
    /// Their latest.
    pub(crate) checksum: Option<Checksum>,
    /// Their own, at the tick where they last found that someone's differed.
    pub(crate) dispute: Option<Checksum>,
}

/// The hash of the world at a confirmed tick of the session.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Checksum {
    pub(crate) tick: u64,
    pub(crate) hash: u64,
}

impl Packet {
    pub(crate) fn seal(&self, key: &Key) -> Vec<u8> {
        seal(&postcard::to_stdvec(self).expect("a packet is plain data"), key)
    }

    /// The packet in a datagram, and whether it was sealed with `key`.
    pub(crate) fn open(datagram: &[u8], key: &Key) -> Option<(Self, bool)> {
        let (sealed, given) = datagram.split_last_chunk()?;
        let (packet, []) = postcard::take_from_bytes(body(datagram)?).ok()? else { return None };
        // Two integers are compared in constant time, as two slices would not be.
        Some((packet, u128::from_le_bytes(*given) == mac(sealed, key)))
    }
}

pub(crate) fn seal(body: &[u8], key: &Key) -> Vec<u8> {
    let mut datagram = [SIGNATURE, body].concat();
    datagram.extend(mac(&datagram, key).to_le_bytes());
    datagram
}

/// What lies between a datagram's signature and its tag.
pub(crate) fn body(datagram: &[u8]) -> Option<&[u8]> {
    datagram.split_last_chunk::<{ size_of::<u128>() }>()?.0.strip_prefix(SIGNATURE)
}

pub(crate) fn mac(bytes: &[u8], key: &Key) -> u128 {
    SipHasher24::new_with_key(key).hash(bytes).as_u128()
}
