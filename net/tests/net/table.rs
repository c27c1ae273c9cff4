//! Peers on a network in memory, where a seed decides every packet's fate.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use gamma_engine::prelude::*;
use gamma_net::rollback::{Notice, Rollback, RollbackError};
use gamma_net::simulated::{Datagram, Network};

/// A game for one character.
pub(crate) fn arena() -> Game {
    let mut level = Level::new("Arena");
    level.spawn("main", (0, 1)).add(Spec::at(-500, 0).size(1000, 1).platform());
    for left in -9..10 {
        level.add(Spec::at(left, 3).size(0.5, 0.5).score_collectable());
    }
    Game::new([level]).unwrap()
}

/// What a player presses on a tick.
pub(crate) fn script(player: usize, tick: u64) -> Input {
    Input(fastrand::Rng::with_seed(tick / 7 * 4 + player as u64).u32(..32))
}

/// About 100 ms each way, with packets lost, repeated and out of order.
pub(crate) fn bad_route(seed: u64, loss: f64) -> impl FnMut(&mut Datagram) -> Vec<Duration> {
    let mut random = fastrand::Rng::with_seed(seed);
    move |_| {
        let copies = if random.f64() < loss { 0 } else { 1 + usize::from(random.u8(..20) == 0) };
        (0..copies).map(|_| Duration::from_millis(random.u64(70..130))).collect()
    }
}

/// A peer, and all that it has told its program.
pub(crate) struct Seat {
    pub(crate) peer: Rollback,
    /// While this is set, the program is not running.
    pub(crate) is_frozen: bool,
    /// For each confirmed tick, the inputs and the hash.
    pub(crate) tape: Vec<(Vec<Input>, u64)>,
    pub(crate) notices: Vec<Notice>,
    pub(crate) errors: Vec<RollbackError>,
    /// The events that were shown, each with the tick that showed it.
    pub(crate) events: Vec<(u64, gamma_engine::Event)>,
}

/// Seats and sockets have the same numbers, and the first is the host's.
pub(crate) struct Table {
    pub(crate) network: Network,
    pub(crate) seats: Vec<Seat>,
    pub(crate) script: fn(usize, u64) -> Input,
    /// The pairs of sockets, from and to, between which nothing arrives.
    cuts: Arc<Mutex<Vec<(usize, usize)>>>,
}

impl Table {
    /// One with no seats yet, on a bad network.
    pub(crate) fn empty(seed: u64) -> Self {
        let (network, cuts) = (Network::new(seed), Arc::new(Mutex::new(Vec::new())));
        let (mut route, cut) = (bad_route(seed, 0.1), cuts.clone());
        network.route(move |it| match cut.lock().unwrap().contains(&(it.from, it.to)) {
            true => Vec::new(),
            false => route(it),
        });
        Self { network, seats: Vec::new(), script, cuts }
    }

    /// A game that has begun, in which each seat is the player of its number.
    pub(crate) fn playing(seed: u64, games: &[Game]) -> Self {
        let mut table = Self::empty(seed);
        table.add(Rollback::host(table.network.socket(), &games[0], 0, games.len()).unwrap());
        for game in &games[1..] {
            let before = table.seats[0].peer.waiting();
            table.join(game, 0);
            table.until(|table| table.seats[0].peer.waiting() != before);
        }
        table.until(|table| table.seats.iter().all(|seat| seat.peer.player().is_some()));
        table
    }

    pub(crate) fn add(&mut self, peer: Rollback) {
        let (tape, notices, errors, events) = Default::default();
        self.seats.push(Seat { peer, is_frozen: false, tape, notices, errors, events });
    }

    pub(crate) fn join(&mut self, game: &Game, files: u64) {
        self.add(Rollback::join(self.network.socket(), ([127, 0, 0, 1], 0).into(), game, files));
    }

    pub(crate) fn cut(&self, pairs: impl IntoIterator<Item = (usize, usize)>) {
        self.cuts.lock().unwrap().extend(pairs);
    }

    /// Lets so many sixtieths of a second pass.
    pub(crate) fn run(&mut self, calls: u64) {
        for _ in 0..calls {
            self.network.tick();
            let running = self.seats.iter_mut().filter(|seat| !seat.is_frozen);
            running.for_each(|seat| seat.advance(self.script));
        }
    }

    #[track_caller]
    pub(crate) fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let has_happened = (0..3000).any(|_| {
            self.run(1);
            is_done(self)
        });
        assert!(has_happened, "it never happened");
    }

    /// Checks that these seats play on together, with the same past, which one machine can replay.
    #[track_caller]
    pub(crate) fn check_together(&mut self, seats: &[usize]) {
        let ticks = self.seats.iter().map(|seat| seat.tape.len()).max().unwrap() + 60;
        self.until(|table| seats.iter().all(|&seat| table.seats[seat].tape.len() >= ticks));
        let Seat { peer, tape, .. } = &self.seats[seats[0]];
        let mut world = World::new(peer.world().game());
        tape[..ticks].iter().for_each(|(inputs, _)| world.step(inputs));
        assert_eq!(world.hash(), tape[ticks - 1].1);
        for &number in seats {
            let seat = &self.seats[number];
            assert!(seat.tape[..ticks] == tape[..ticks], "seat {number} has another tape");
            let is_own = |(tick, played): (u64, &(Vec<Input>, u64))| {
                played.0[number] == (self.script)(number, tick)
            };
            assert!((0..).zip(&seat.tape).all(is_own), "seat {number} lost some of its input");
        }
    }
}

impl Seat {
    fn advance(&mut self, input: impl FnMut(usize, u64) -> Input) {
        let Self { peer, tape, .. } = self;
        let before = peer.world().tick();
        self.errors.extend(peer.advance_with(input).err());
        self.notices.extend(peer.take_notices());
        let world = peer.world();
        let shown = world.events().iter().filter(|_| world.tick() > before);
        self.events.extend(shown.map(|event| (world.tick(), *event)));
        while let Some(world) = peer.confirmed(tape.len() as u64 + 1) {
            tape.push((peer.confirmed_inputs(world.tick()).unwrap().into(), world.hash()));
        }
    }
}
