//! What a peer knows of every player, and how that spreads.
//!
//! On each tick a peer tells each other peer everything that it knows and that one has not
//! acknowledged, about every player. So a lost packet needs no repeat of its own, two guests who
//! cannot reach each other hear through the host, and in play the host is a peer like any other.

mod leaving;

use std::net::SocketAddr;
use std::time::Duration;

use gamma_engine::Input;

use super::input_log::InputLog;
use super::lobby::Start;
use super::prediction::Inputs;
use super::{INPUT_DELAY, MOST_GUESSES};
use crate::Socket;
use crate::packet::{Checksum, Packet, Report, Status};

/// With this many runs of the largest input, a packet still fits in the least MTU of IPv6.
const MOST_RUNS: usize = 32;
/// No honest player's log is further ahead of another's than this.
const LONGEST_LEAD: u64 = 2 * (MOST_GUESSES + INPUT_DELAY);
/// A peer is ahead of another if it sees a lead of this many ticks more than the other does.
const LEAD_TOLERANCE: u64 = 5;
/// For how long a player who was dropped is still told so.
const FAREWELL: Duration = Duration::from_secs(1);

pub(super) struct Roster {
    session: u64,
    pub(super) me: usize,
    players: Vec<Player>,
}

struct Player {
    address: SocketAddr,
    log: InputLog,
    /// The latest, by whatever route it came.
    status: Status,
    /// When the status was last new, or else when the player was dropped.
    heard_at: Duration,
}

impl Roster {
    pub(super) fn new(Start { session, player, addresses }: Start, now: Duration) -> Self {
        let (log, status) = (InputLog::default, Status::default());
        let players =
            addresses.iter().map(|&address| Player { address, log: log(), status, heard_at: now });
        Self { session, me: player, players: players.collect() }
    }

    pub(super) fn players(&self) -> usize {
        self.players.len()
    }

    /// The other players who are still in the game.
    pub(super) fn others(&self) -> impl Iterator<Item = usize> + use<> {
        let (me, dropped) = (self.me, self.dropped());
        (0..self.players()).filter(move |&player| player != me && dropped >> player & 1 == 0)
    }

    fn dropped(&self) -> u8 {
        self.players[self.me].status.dropped
    }

    pub(super) fn has_heard_all(&self) -> bool {
        self.others().all(|player| self.players[player].status.serial > 0)
    }

    pub(super) fn silence(&self, player: usize, now: Duration) -> Duration {
        now - self.players[player].heard_at
    }

    /// For how many ticks the inputs of all the other players are known.
    pub(super) fn known(&self) -> u64 {
        let logs = self.players.iter().enumerate().filter(|it| it.0 != self.me).map(|it| &it.1.log);
        logs.filter(|log| !log.is_final).map(InputLog::len).min().unwrap_or(u64::MAX)
    }

    /// The inputs for the step from `tick`, with guesses for those that are not known.
    pub(super) fn inputs_after(&self, tick: u64) -> Inputs {
        std::array::from_fn(|at| self.players.get(at).map_or(Input::NONE, |it| it.log.get(tick)))
    }

    pub(super) fn own_log(&mut self) -> &mut InputLog {
        &mut self.players[self.me].log
    }

    /// Whether it runs ahead of some other peer. Each of two sees itself in the lead by the delay
    /// between them, so only the difference between their leads tells.
    pub(super) fn is_ahead(&self) -> bool {
        let length = |player: usize| self.players[player].log.len();
        self.others().any(|other| {
            let theirs = self.players[other].status.inputs;
            let their_lead = i128::from(theirs[other]) - i128::from(theirs[self.me]);
            let own_lead = i128::from(length(self.me)) - i128::from(length(other));
            own_lead - their_lead >= LEAD_TOLERANCE.into()
        })
    }

    pub(super) fn hear(&mut self, session: u64, from: u8, reports: &[Report], now: Duration) {
        if session != self.session || !self.others().any(|other| other == usize::from(from)) {
            return;
        }
        let longest = self.own_log().len() + LONGEST_LEAD;
        for Report { player, status, first, runs } in reports {
            let number = usize::from(*player);
            let is_playing = self.others().any(|other| other == number);
            let Some(player) = self.players.get_mut(number).filter(|_| number != self.me) else {
                continue;
            };
            player.log.merge(*first, runs, longest);
            if is_playing && status.serial > player.status.serial {
                (player.status, player.heard_at) = (*status, now);
            }
        }
    }

    /// Forgets the inputs of confirmed ticks, once everybody has them.
    pub(super) fn forget(&mut self, confirmed: u64) {
        for player in 0..self.players() {
            let first_needed = confirmed.min(self.acknowledged(player));
            self.players[player].log.forget_before(first_needed);
        }
    }

    /// How many of a player's inputs all the others are known to have.
    pub(super) fn acknowledged(&self, player: usize) -> u64 {
        self.others().map(|it| self.players[it].status.inputs[player]).fold(u64::MAX, u64::min)
    }

    /// Makes a new status, and tells the others all that they may lack.
    pub(super) fn tell(&mut self, socket: &mut Socket, checksum: Option<Checksum>) {
        let inputs = std::array::from_fn(|at| self.players.get(at).map_or(0, |it| it.log.len()));
        let status = &mut self.players[self.me].status;
        *status = Status { serial: status.serial + 1, inputs, checksum, ..*status };
        for to in (0..self.players()).filter(|&to| to != self.me) {
            if self.others().any(|other| other == to) || self.silence(to, socket.now()) < FAREWELL {
                self.tell_one(socket, to);
            }
        }
    }

    fn tell_one(&self, socket: &mut Socket, to: usize) {
        let Player { address, status: theirs, .. } = &self.players[to];
        let mut send = |reports| {
            let (session, from) = (self.session, self.me as u8);
            socket.send(&Packet::Reports { session, from, reports }, *address);
        };
        let mut reports: Vec<Report> = Vec::new();
        for (number, player) in self.players.iter().enumerate().filter(|it| it.0 != to) {
            let (first, runs) = player.log.runs(theirs.inputs[number], MOST_RUNS);
            if reports.iter().map(|it| it.runs.len()).sum::<usize>() + runs.len() > MOST_RUNS {
                send(std::mem::take(&mut reports));
            }
            reports.push(Report { player: number as u8, status: player.status, first, runs });
        }
        send(reports);
    }
}
