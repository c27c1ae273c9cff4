//! Two to four players who each run the whole game, and send each other only their inputs.
//!
//! Each guesses what the others hold, and goes back to play it again when a guess was wrong.
//!
//! ```no_run
//! # use gamma_engine::prelude::*;
//! # use gamma_net::{Socket, rollback::Rollback};
//! # let game = Game::new([Level::new("Arena")])?;
//! let socket = Socket::listen("127.0.0.1:7777".parse()?)?;
//! let mut peer = Rollback::host(socket, &game, 0, 2)?;
//! loop {
//!     peer.advance(Input::RIGHT)?;
//!     println!("{:?}", peer.world().events());
//!     std::thread::sleep(gamma_net::TICK);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod events;
mod input_log;
mod lobby;
mod outcomes;
mod prediction;
mod queries;
mod roster;
mod wire;

use std::net::SocketAddr;
use std::time::Duration;

use gamma_engine::{Game, Input, World};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::lobby::{Guest, Host, Start};
pub use self::outcomes::{Notice, RollbackError, Waiting};
use self::prediction::Prediction;
use self::roster::Roster;
pub use self::wire::Wire;
use crate::Socket;
pub use crate::packet::MOST_PLAYERS;
use crate::packet::Packet;
use crate::socket::GOODBYES;

/// How many ticks a peer may guess before it waits: enough for 200 ms each way.
const MOST_GUESSES: u64 = 12;
/// How many ticks late a player's own input acts, which makes for fewer wrong guesses.
const INPUT_DELAY: u64 = 2;
/// A player who is silent for this long is dropped, as is one who holds the game up for twice as long.
const TIMEOUT: Duration = Duration::from_secs(5);
/// A peer that is ahead sits out one call after each tick whose number is a multiple of this.
const YIELD_PERIOD: u64 = 8;
/// Further notices are dropped until these have been taken.
const MOST_NOTICES: usize = 64;

/// One peer. Players count from 0, and the host is the first.
pub struct Rollback {
    socket: Socket,
    role: Role,
    /// `None` until the game begins.
    roster: Option<Roster>,
    prediction: Prediction,
    /// When it last played a tick or dropped a player.
    progressed_at: Duration,
    has_yielded: bool,
    notices: Vec<Notice>,
}

enum Role {
    Host(Host),
    Guest(Guest),
    /// One end of a [`Wire`], with the other's address.
    Wired(SocketAddr),
}

impl Rollback {
    /// Waits for others to [join](Self::join), until there are so many `players`: 2 to 4. The game
    /// is then given [a character for each](Game::with_players).
    ///
    /// A guest is turned away unless it has the same game and the same `files`: a digest of whatever
    /// else must be the same, or 0.
    pub fn host(
        socket: Socket,
        game: &Game,
        files: u64,
        players: usize,
    ) -> Result<Self, RollbackError> {
        if !(2..=MOST_PLAYERS).contains(&players) {
            return Err(RollbackError::Players(players));
        }
        let world = World::new(game);
        Ok(Self::waiting_as(Role::Host(Host::new(digest(&world, files), players)), socket, world))
    }

    /// Begins to call a [host](Self::host), which says how many play and which of them this is.
    pub fn join(mut socket: Socket, host: SocketAddr, game: &Game, files: u64) -> Self {
        let world = World::new(game);
        let guest = Guest::new(&mut socket, host, digest(&world, files));
        Self::waiting_as(Role::Guest(guest), socket, world)
    }

    /// Begins to look for one other peer, who starts from the same world as the other `player`: 0 or 1.
    pub fn new(world: World, player: usize, wire: Wire) -> Result<Self, RollbackError> {
        if player > 1 {
            return Err(RollbackError::NoSuchPlayer(player));
        }
        let mut peer = Self::waiting_as(Role::Wired(wire.peer), wire.socket, world.clone());
        peer.begin(world, Start { session: 0, player, addresses: vec![wire.peer; 2] });
        Ok(peer)
    }

    fn waiting_as(role: Role, socket: Socket, world: World) -> Self {
        let (prediction, progressed_at) = (Prediction::new(world, 0), socket.now());
        Self {
            socket,
            role,
            roster: None,
            prediction,
            progressed_at,
            has_yielded: false,
            notices: Vec::new(),
        }
    }

    fn begin(&mut self, world: World, start: Start) {
        (self.prediction, self.progressed_at) =
            (Prediction::new(world, start.player), self.socket.now());
        self.roster = Some(Roster::new(start, self.socket.now()));
    }

    /// Plays a tick, unless it must wait for the others. Call it 60 times a second.
    pub fn advance(&mut self, input: Input) -> Result<(), RollbackError> {
        self.advance_with(|_, tick| if tick < INPUT_DELAY { Input::NONE } else { input })
    }

    /// As [`advance`](Self::advance), but it asks for input only when it needs some, so that none is
    /// lost while it waits. It asks with its player, once for each tick of the session from 0.
    pub fn advance_with(
        &mut self,
        input: impl FnMut(usize, u64) -> Input,
    ) -> Result<(), RollbackError> {
        self.receive();
        if let Some(start) = self.poll_lobby()? {
            let game = self.world().game().clone().with_players(start.addresses.len());
            self.begin(World::new(&game), start);
        }
        let dispute = self.review();
        self.play(input);
        self.tell();
        dispute.map_or(Ok(()), |tick| Err(RollbackError::OutOfSync(tick)))
    }

    fn receive(&mut self) {
        for (packet, from) in self.socket.receive() {
            let now = self.socket.now();
            match (packet, &mut self.role, &mut self.roster) {
                (_, Role::Wired(peer), _) if from != *peer => {}
                (Packet::Reports { session, from, reports }, _, Some(roster)) => {
                    roster.hear(session, from, &reports, now);
                }
                (packet, Role::Host(host), _) => {
                    let notice = host.hear(&mut self.socket, packet, from);
                    self.notices.extend(notice.filter(|_| self.notices.len() < MOST_NOTICES));
                }
                (packet, Role::Guest(guest), None) => guest.hear(packet, now),
                _ => {}
            }
        }
    }

    fn poll_lobby(&mut self) -> Result<Option<Start>, RollbackError> {
        match (&mut self.role, &self.roster) {
            (Role::Host(host), None) => Ok(host.poll(&mut self.socket)),
            (Role::Guest(guest), None) => guest.poll(&mut self.socket),
            _ => Ok(None),
        }
    }

    /// Drops whoever must be dropped, and gives the tick at which a hash differed, if one did.
    fn review(&mut self) -> Option<u64> {
        let now = self.socket.now();
        if !self.has_begun() {
            self.progressed_at = now;
            return None;
        }
        let roster = self.roster.as_mut()?;
        let before = roster.others();
        let dispute = roster.compare(&self.prediction.checksums, now);
        if now - self.progressed_at > 2 * TIMEOUT {
            roster.drop_laggards(now);
        }
        roster.review(self.prediction.confirmed, now);
        for player in before.filter(|&player| roster.others().all(|other| other != player)) {
            self.notices.push(Notice::Left(player));
            self.progressed_at = now;
        }
        dispute
    }

    fn play(&mut self, mut input: impl FnMut(usize, u64) -> Input) {
        let (tick, has_begun) = (self.prediction.tick, self.has_begun());
        let Some(roster) = self.roster.as_mut().filter(|_| has_begun) else { return };
        self.has_yielded =
            !self.has_yielded && tick.is_multiple_of(YIELD_PERIOD) && roster.is_ahead();
        if self.has_yielded || tick.saturating_sub(roster.known()) >= MOST_GUESSES {
            return;
        }
        let (player, log) = (roster.me, roster.own_log());
        (log.len()..=tick + INPUT_DELAY).for_each(|number| log.push(input(player, number)));
        self.prediction.advance(|tick| roster.inputs_after(tick), roster.known());
        roster.forget(self.prediction.confirmed);
        self.progressed_at = self.socket.now();
    }

    fn tell(&mut self) {
        if let Some(roster) = &mut self.roster {
            roster.tell(&mut self.socket, self.prediction.checksums.back().copied());
        }
    }

    /// A wire has no lobby, so its ends wait for each other's first packet, however long.
    fn has_begun(&self) -> bool {
        let is_wired = matches!(self.role, Role::Wired(_));
        self.roster.as_ref().is_some_and(|roster| !is_wired || roster.has_heard_all())
    }
}

/// Tells the others, who would otherwise wait for their timeout.
impl Drop for Rollback {
    fn drop(&mut self) {
        match (&mut self.roster, &self.role) {
            (Some(roster), _) => roster.drop_players(u8::MAX, self.socket.now()),
            (_, Role::Host(host)) => host.leave(&mut self.socket),
            (_, Role::Guest(guest)) => guest.leave(&mut self.socket),
            (_, Role::Wired(_)) => {}
        }
        (0..GOODBYES).for_each(|_| self.tell());
    }
}

/// A snapshot holds the version of its own layout, and a digest of the levels, actions and chips.
fn digest(world: &World, files: u64) -> u64 {
    xxh3_64_with_seed(&world.save(), files)
}
