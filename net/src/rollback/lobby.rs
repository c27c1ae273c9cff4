//! Before play: the host gathers its guests, and then tells each which player it is and where the
//! others are. A guest asks on every tick and the host only answers, so nothing lost is missed.

use std::net::SocketAddr;
use std::time::Duration;

use super::{MOST_PLAYERS, Notice, RollbackError, TIMEOUT};
use crate::Socket;
use crate::handshake::{Caller, Listener};
use crate::packet::{LobbyNews, Packet, Refusal};
use crate::socket::GOODBYES;

/// How long a guest calls a host that has never answered, which may be about to start.
pub(super) const CALLING_TIME: Duration = Duration::from_secs(15);

/// What a peer needs to begin.
pub(super) struct Start {
    /// Tells this game's packets from those of any other.
    pub(super) session: u64,
    pub(super) player: usize,
    /// By player.
    pub(super) addresses: Vec<SocketAddr>,
}

pub(super) struct Host {
    listener: Listener,
    players: usize,
    /// In the order of their players, from the second.
    guests: Vec<Seat>,
    /// Set when the game begins. The guests never change after that.
    session: Option<u64>,
}

struct Seat {
    token: u64,
    address: SocketAddr,
    heard_at: Duration,
}

impl Host {
    pub(super) fn new(game: u64, players: usize) -> Self {
        Self { listener: Listener::new(Some(game)), players, guests: Vec::new(), session: None }
    }

    /// How many players are there, and how many the game needs.
    pub(super) fn attendance(&self) -> (usize, usize) {
        (self.guests.len() + 1, self.players)
    }

    /// It goes on answering in play, for guests who missed the start and for latecomers.
    pub(super) fn hear(
        &mut self,
        socket: &mut Socket,
        packet: Packet,
        from: SocketAddr,
    ) -> Option<Notice> {
        match packet {
            Packet::Hello(hello) => {
                return self
                    .listener
                    .greet(socket, hello, from)
                    .map(|why| Notice::Refused(from, why));
            }
            Packet::Waiting { token, is_leaving: true } if self.session.is_none() => {
                self.guests.retain(|guest| guest.token != token);
            }
            Packet::Waiting { token, is_leaving: false } => _ = self.answer(socket, token),
            _ => {}
        }
        None
    }

    fn answer(&mut self, socket: &mut Socket, token: u64) -> Option<()> {
        let (present, players) = self.attendance();
        let known = self.guests.iter().position(|guest| guest.token == token);
        if known.is_none() {
            let obstacle = (present == players).then_some(Refusal::Begun);
            let address = self.listener.admit(socket, token, obstacle)?;
            self.guests.push(Seat { token, address, heard_at: socket.now() });
        }
        let seat = known.unwrap_or(self.guests.len() - 1);
        self.guests[seat].heard_at = socket.now();
        let news = match self.session {
            None => {
                LobbyNews::Gathering { present: self.attendance().0 as u8, players: players as u8 }
            }
            Some(session) => LobbyNews::Begun {
                session,
                player: seat as u8 + 1,
                guests: self.addresses().collect(),
            },
        };
        socket.send(&Packet::Lobby { token, news }, self.guests[seat].address);
        Some(())
    }

    /// Frees the seats of guests who have gone silent, and begins once all are taken.
    pub(super) fn poll(&mut self, socket: &mut Socket) -> Option<Start> {
        self.guests.retain(|guest| socket.now() - guest.heard_at <= TIMEOUT);
        (self.attendance().0 == self.players).then(|| Start {
            session: *self.session.insert(socket.random()),
            player: 0,
            addresses: [socket.address()].into_iter().chain(self.addresses()).collect(),
        })
    }

    pub(super) fn leave(&self, socket: &mut Socket) {
        for &Seat { token, address, .. } in (0..GOODBYES).flat_map(|_| &self.guests) {
            socket.send(&Packet::Lobby { token, news: LobbyNews::Closed }, address);
        }
    }

    fn addresses(&self) -> impl Iterator<Item = SocketAddr> {
        self.guests.iter().map(|guest| guest.address)
    }
}

pub(super) struct Guest {
    caller: Caller,
    /// As [`Host::attendance`], once the host has said.
    pub(super) attendance: Option<(usize, usize)>,
    heard_at: Duration,
    outcome: Result<Option<Start>, RollbackError>,
}

impl Guest {
    pub(super) fn new(socket: &mut Socket, host: SocketAddr, game: u64) -> Self {
        let caller = Caller::new(socket, host, Some(game));
        Self { caller, attendance: None, heard_at: socket.now(), outcome: Ok(None) }
    }

    pub(super) fn hear(&mut self, packet: Packet, now: Duration) {
        self.outcome = match packet {
            _ if !matches!(self.outcome, Ok(None)) => return,
            Packet::Lobby { token, news } if Some(token) == self.caller.token => {
                self.heard_at = now;
                self.read(news)
            }
            answer => self.caller.hear(answer).map(|()| None).map_err(RollbackError::Refused),
        };
    }

    fn read(&mut self, news: LobbyNews) -> Result<Option<Start>, RollbackError> {
        match news {
            LobbyNews::Closed => Err(RollbackError::HostLeft),
            LobbyNews::Gathering { present, players } => {
                self.attendance = Some((present.into(), players.into()));
                Ok(None)
            }
            LobbyNews::Begun { session, player, mut guests } => {
                let (host, player) = (self.caller.to, usize::from(player));
                // A guest that the host sees on loopback is on the host's machine.
                for guest in guests.iter_mut().filter(|guest| guest.ip().is_loopback()) {
                    guest.set_ip(host.ip());
                }
                let is_valid = guests.len() < MOST_PLAYERS && (1..=guests.len()).contains(&player);
                let addresses = [host].into_iter().chain(guests).collect();
                Ok(is_valid.then_some(Start { session, player, addresses }))
            }
        }
    }

    /// Asks the host again, unless the game has begun or never will.
    pub(super) fn poll(&mut self, socket: &mut Socket) -> Result<Option<Start>, RollbackError> {
        let silence = socket.now() - self.heard_at;
        match (&mut self.outcome, self.attendance) {
            (Err(error), _) => return Err(error.clone()),
            (Ok(start @ Some(_)), _) => return Ok(start.take()),
            (_, Some(_)) if silence > TIMEOUT => return Err(RollbackError::HostLeft),
            (_, None) if silence > CALLING_TIME => return Err(RollbackError::NoAnswer),
            _ => {}
        }
        self.caller.call(socket);
        self.tell(socket, false);
        Ok(None)
    }

    pub(super) fn leave(&self, socket: &mut Socket) {
        (0..GOODBYES).for_each(|_| self.tell(socket, true));
    }

    fn tell(&self, socket: &mut Socket, is_leaving: bool) {
        if let Some(token) = self.caller.token {
            socket.send(&Packet::Waiting { token, is_leaving }, self.caller.to);
        }
    }
}
