//! The two kinds of [`Network`]: a peer in a game with rollback, and the client of a server.

use std::collections::VecDeque;
use std::net::SocketAddr;

use gamma_engine::chips::ChipError;
use gamma_engine::{EntityRef, Input, World};
use gamma_levels::{AppError, Tape};
use gamma_net::rollback::{Notice, Rollback, RollbackError, Waiting};
use gamma_net::{Client, LEFT, Limits, NetErrorKind, Socket};
use gamma_scene::{Drawing, Painters};

use crate::{GameRevision, Network};

/// The height of a player's number over their character, in units.
const NUMBER_SIZE: f64 = 0.6;

type News = VecDeque<Result<String, AppError>>;

/// One of the players of a game with rollback.
pub struct Peer {
    rollback: Rollback,
    /// Where the host is.
    address: SocketAddr,
    /// What the waiting screen tells the host to pass on.
    invitation: String,
    /// Why the host last turned someone away.
    refusal: String,
    /// A world keeps its errors through every tick, and each is told once.
    told: Vec<ChipError>,
    /// The inputs of confirmed ticks that follow the tape's last.
    unrecorded: Vec<Vec<Input>>,
    news: News,
}

impl Peer {
    /// Waits on `socket` until there are so many players.
    pub fn host(socket: Socket, revision: &GameRevision, players: usize) -> Result<Self, AppError> {
        let (address, invitation) = (socket.address(), format!("--join {}", socket.directions()));
        let rollback = Rollback::host(socket, &revision.loaded.game, revision.contents, players);
        let mut peer = Self::new(rollback.map_err(AppError::other)?, address);
        peer.invitation = invitation;
        Ok(peer)
    }

    /// Calls the host at `address`.
    pub fn join(socket: Socket, revision: &GameRevision, address: SocketAddr) -> Self {
        Self::new(
            Rollback::join(socket, address, &revision.loaded.game, revision.contents),
            address,
        )
    }

    fn new(rollback: Rollback, address: SocketAddr) -> Self {
        let (invitation, refusal, told, unrecorded, news) = Default::default();
        Self { rollback, address, invitation, refusal, told, unrecorded, news }
    }

    /// A tick goes on the tape once the others have it too, so that of any two players' tapes one
    /// begins with the other, however either's game ends.
    fn record(&mut self, tape: &mut Tape) {
        let Self { rollback, unrecorded, .. } = self;
        while let Some(inputs) =
            rollback.confirmed_inputs(tape.ticks() + unrecorded.len() as u64 + 1)
        {
            unrecorded.push(inputs.into());
        }
        let due = rollback.acknowledged_tick().saturating_sub(tape.ticks());
        unrecorded.drain(..due as usize).for_each(|inputs| tape.push(&inputs));
    }
}

impl Network for Peer {
    fn step(
        &mut self,
        world: &mut World,
        tape: Option<&mut Tape>,
        input: &mut dyn FnMut(usize, u64) -> Input,
    ) -> Result<bool, AppError> {
        let had_begun = self.rollback.player().is_some();
        match self.rollback.advance_with(input) {
            Ok(()) => {}
            Err(error @ RollbackError::OutOfSync(_)) => {
                self.news.push_back(Err(AppError::other(error)))
            }
            Err(error) => return Err(format!("cannot join {}: {error}", self.address).into()),
        }
        if let Some(player) = self.rollback.player().filter(|_| !had_begun) {
            self.news.push_back(Ok(format!("You are player {}", player + 1)));
        }
        for notice in self.rollback.take_notices() {
            if let Notice::Refused(..) = notice {
                self.refusal = notice.to_string();
            }
            self.news.push_back(Ok(notice.to_string()));
        }
        if self.rollback.world().tick() == world.tick() {
            return Ok(false);
        }
        world.restore(self.rollback.world());
        world.adopt_events(self.rollback.world(), |_| true);
        for error in world.take_chip_errors() {
            if !self.told.iter().any(|told| told.kind == error.kind) {
                self.told.push(error.clone());
                self.news.push_back(Err(AppError::other(error)));
            }
        }
        tape.into_iter().for_each(|tape| self.record(tape));
        Ok(true)
    }

    fn player(&self) -> Option<usize> {
        self.rollback.player()
    }

    fn add_painters(&self, painters: &mut Painters) {
        painters.add(|| number_characters);
    }

    fn waiting(&self) -> Option<String> {
        let Self { address, invitation, refusal, .. } = self;
        Some(match self.rollback.waiting()? {
            waiting @ Waiting::Host => format!("{waiting}\n{address}"),
            waiting @ Waiting::Players { .. } => {
                format!("Waiting for players\n{waiting}\n{invitation}\n{refusal}")
            }
            waiting => waiting.to_string(),
        })
    }

    fn poll(&mut self) -> Option<Result<String, AppError>> {
        self.news.pop_front()
    }
}

/// Writes each player's number over their character, since the characters may all look alike.
fn number_characters(world: &World, drawing: &mut Drawing) {
    let players = world.game().players();
    let shown = |it: &(usize, EntityRef)| players > 1 && it.1.is_alive() && !it.1.has_tag("hidden");
    for (player, character) in world.characters().enumerate().filter(shown) {
        // The numbers of characters who stand in one place are side by side.
        let aside = NUMBER_SIZE * (player as f64 - (players - 1) as f64 / 2.0) / 2.0;
        let bounds = drawing.bounds(character);
        let at = (bounds.center().x.to_f64() + aside, bounds.top.to_f64() + NUMBER_SIZE);
        drawing.text(player + 1, at).size(NUMBER_SIZE);
    }
}

/// A client's world is its own, and only its chips' messages go to and from the server.
pub struct Connection {
    client: Client,
    address: SocketAddr,
    news: News,
}

impl Connection {
    /// Calls the server at `address`.
    pub fn new(socket: Socket, address: SocketAddr) -> Self {
        Self { client: Client::new(socket, address, Limits::default()), address, news: News::new() }
    }
}

impl Network for Connection {
    fn step(
        &mut self,
        world: &mut World,
        tape: Option<&mut Tape>,
        input: &mut dyn FnMut(usize, u64) -> Input,
    ) -> Result<bool, AppError> {
        let mail = self.client.receive();
        if self.client.has_joined() {
            let inputs = [input(0, world.tick())];
            tape.into_iter().for_each(|tape| tape.push(&inputs));
            world.step_with_mail(&inputs, &mail);
            self.client.send(world.drain_outbox());
        }
        for error in self.client.take_errors() {
            if let (NetErrorKind::CutOff(why), false) = (&error.kind, self.client.has_joined()) {
                return Err(format!("cannot connect to {}: {why}", self.address).into());
            }
            self.news.push_back(Err(AppError::other(error)));
        }
        if mail.iter().any(|message| message.is(LEFT)) {
            self.news.push_back(Ok("The server has gone".into()));
        }
        Ok(self.client.has_joined())
    }

    fn player(&self) -> Option<usize> {
        None
    }

    fn waiting(&self) -> Option<String> {
        (!self.client.has_joined()).then(|| format!("Calling the server\n{}", self.address))
    }

    fn poll(&mut self) -> Option<Result<String, AppError>> {
        self.news.pop_front()
    }
}
