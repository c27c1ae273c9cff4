//! A network in memory, with a clock of its own, for tests and fuzzers. It is no part of the API.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use crate::packet::{self, NO_KEY};
use crate::udp::Transport;
use crate::{Socket, TICK};

type Route = dyn FnMut(&mut Datagram) -> Vec<Duration> + Send;

/// Sockets that are numbered from 0, and all that is on its way between them.
#[derive(Clone)]
pub struct Network(Arc<Mutex<State>>);

struct State {
    seed: u64,
    now: Duration,
    sockets: u16,
    /// Each with the time at which it arrives.
    under_way: Vec<(Duration, Datagram)>,
    route: Box<Route>,
}

/// Some bytes, between the sockets of these numbers.
#[derive(Clone)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Datagram {
    pub from: usize,
    pub to: usize,
    pub bytes: Vec<u8>,
}

impl Datagram {
    /// Changes the packet, and seals it again as a sender with no code would have.
    pub fn forge(&mut self, change: impl FnOnce(&mut Vec<u8>)) {
        let mut body = packet::body(&self.bytes).unwrap_or_default().to_vec();
        change(&mut body);
        self.bytes = packet::seal(&body, &NO_KEY);
    }
}

impl Network {
    /// One that delivers everything at once. The seed decides its sockets' random numbers.
    pub fn new(seed: u64) -> Self {
        let (now, route) = (Duration::ZERO, Box::new(|_: &mut Datagram| vec![Duration::ZERO]));
        Self(Arc::new(Mutex::new(State { seed, now, sockets: 0, under_way: Vec::new(), route })))
    }

    /// From now on, each datagram is shown to `route`, and arrives once after each delay that it gives.
    pub fn route(&self, route: impl FnMut(&mut Datagram) -> Vec<Duration> + Send + 'static) {
        self.state().route = Box::new(route);
    }

    /// The next socket.
    pub fn socket(&self) -> Socket {
        let mut state = self.state();
        let number = usize::from(state.sockets);
        state.sockets += 1;
        let seed = (u128::from(state.seed) << 64 | number as u128).to_le_bytes();
        let port = Port { network: self.clone(), number, last_lap: state.now };
        Socket::over(port, address(number), seed)
    }

    /// Puts a datagram at its socket at once.
    pub fn inject(&self, datagram: Datagram) {
        self.state().under_way.push((Duration::ZERO, datagram));
    }

    /// Moves the clock on by one tick.
    pub fn tick(&self) {
        self.state().now += TICK;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

fn address(number: usize) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, number as u16).into()
}

struct Port {
    network: Network,
    number: usize,
    last_lap: Duration,
}

impl Transport for Port {
    fn lap(&mut self) -> Duration {
        let now = self.network.state().now;
        now - std::mem::replace(&mut self.last_lap, now)
    }

    fn send(&mut self, bytes: &[u8], to: SocketAddr) {
        let state = &mut *self.network.state();
        let mut datagram =
            Datagram { from: self.number, to: to.port().into(), bytes: bytes.into() };
        for delay in (state.route)(&mut datagram) {
            state.under_way.push((state.now + delay, datagram.clone()));
        }
    }

    fn receive(&mut self, take: &mut dyn FnMut(&[u8], SocketAddr)) {
        let State { now, under_way, .. } = &mut *self.network.state();
        let arrived = under_way.extract_if(.., |(due, it)| due <= now && it.to == self.number);
        arrived.for_each(|(_, datagram)| take(&datagram.bytes, address(datagram.from)));
    }
}
