//! One machine's end of the network: sealed packets, a clock and random numbers.

use std::collections::VecDeque;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use crate::code::{Code, random_key};
use crate::packet::{Key, NO_KEY, Packet, Refusal, mac};
use crate::udp::{Transport, Udp, canonical};

/// A longer gap between two calls counts as this much, so that a program that was suspended does
/// not blame the others for the silence.
const LONGEST_LAP: Duration = Duration::from_secs(1);
/// Nobody is left to send a goodbye again, so it goes this many times at once.
pub(crate) const GOODBYES: usize = 3;

/// A UDP socket for a [`Server`](crate::Server), a [`Client`](crate::Client) or a
/// [`Rollback`](crate::rollback::Rollback). It heeds only those who have the same [`Code`], or none.
pub struct Socket {
    transport: Box<dyn Transport>,
    address: SocketAddr,
    code: Option<Code>,
    /// The time since it was made. It never reads the time of day.
    now: Duration,
    /// Its random numbers are the MACs of a count, under this key.
    seed: Key,
    drawn: u64,
    delay: Duration,
    loss: f64,
    /// Datagrams that are being held back, and until when.
    delayed: VecDeque<(Duration, Vec<u8>, SocketAddr)>,
}

impl Socket {
    /// One to host or serve on. On any address but loopback it has a new [code](Self::code).
    pub fn listen(address: SocketAddr) -> io::Result<Self> {
        let code = needs_code(address).then(Code::random).transpose()?;
        Ok(Self::new(UdpSocket::bind(address)?)?.with_code(code))
    }

    /// One on a free port, from which `other` can be reached. It is on loopback if that is.
    pub fn toward(other: SocketAddr) -> io::Result<Self> {
        let own: IpAddr = match canonical(other).ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Self::new(UdpSocket::bind((own, 0))?)
    }

    pub(crate) fn new(socket: UdpSocket) -> io::Result<Self> {
        let address = socket.local_addr()?;
        Ok(Self::over(Udp::new(socket)?, address, random_key()?))
    }

    pub(crate) fn over(
        transport: impl Transport + 'static,
        address: SocketAddr,
        seed: Key,
    ) -> Self {
        Self {
            transport: Box::new(transport),
            address,
            code: None,
            now: Duration::ZERO,
            seed,
            drawn: 0,
            delay: Duration::ZERO,
            loss: 0.0,
            delayed: VecDeque::new(),
        }
    }

    /// Gives it this code, if there is one, in place of any that it has.
    pub fn with_code(mut self, code: impl Into<Option<Code>>) -> Self {
        self.code = code.into().or(self.code);
        self
    }

    /// Holds back each packet that it sends for `delay`, and loses this share of them, from 0 to 1.
    pub fn worsened(mut self, delay: Duration, loss: f64) -> Self {
        (self.delay, self.loss) = (delay, loss);
        self
    }

    /// Where it is.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// What the other machines need, if anything.
    pub fn code(&self) -> Option<Code> {
        self.code
    }

    /// What to pass on to the other machines, as `gamma` takes it: the address, and any `--code`.
    /// A socket on all of this machine's addresses cannot know which they reach, and says `HOST`.
    pub fn directions(&self) -> String {
        let code = self.code.map(|code| format!(" --code {code}")).unwrap_or_default();
        match canonical(self.address) {
            address if address.ip().is_unspecified() => format!("HOST:{}{code}", address.port()),
            address => format!("{address}{code}"),
        }
    }

    /// The time of the latest [`receive`](Self::receive).
    pub(crate) fn now(&self) -> Duration {
        self.now
    }

    /// A number that nobody can guess.
    pub(crate) fn random(&mut self) -> u64 {
        self.drawn += 1;
        mac(&self.drawn.to_le_bytes(), &self.seed) as u64
    }

    pub(crate) fn send(&mut self, packet: &Packet, to: SocketAddr) {
        self.send_sealed(packet.seal(&self.key()), to);
    }

    /// Moves the clock on, and gives the packets that have arrived.
    ///
    /// Of packets with the wrong MAC, a hello is refused here, and that refusal is passed on at the
    /// other end. All others are dropped.
    pub(crate) fn receive(&mut self) -> Vec<(Packet, SocketAddr)> {
        self.now += self.transport.lap().min(LONGEST_LAP);
        self.release(self.now);
        let (key, mut packets, mut strangers) = (self.key(), Vec::new(), Vec::new());
        self.transport.receive(&mut |datagram, from| match Packet::open(datagram, &key) {
            Some(
                (packet, true) | (packet @ Packet::Refused { why: Refusal::WrongCode, .. }, _),
            ) => {
                packets.push((packet, from));
            }
            Some((Packet::Hello(hello), false)) => strangers.push((hello.nonce, from)),
            _ => {}
        });
        for (nonce, to) in strangers {
            self.send_sealed(Packet::Refused { nonce, why: Refusal::WrongCode }.seal(&NO_KEY), to);
        }
        packets
    }

    fn key(&self) -> Key {
        self.code.map_or(NO_KEY, Code::key)
    }

    fn send_sealed(&mut self, datagram: Vec<u8>, to: SocketAddr) {
        if self.random() as f64 >= self.loss * u64::MAX as f64 {
            self.delayed.push_back((self.now.saturating_add(self.delay), datagram, to));
        }
        self.release(self.now);
    }

    fn release(&mut self, until: Duration) {
        while let Some((_, datagram, to)) = self.delayed.pop_front_if(|it| it.0 <= until) {
            self.transport.send(&datagram, to);
        }
    }
}

/// A real network would still deliver what is on its way.
impl Drop for Socket {
    fn drop(&mut self) {
        self.release(Duration::MAX);
    }
}

fn needs_code(address: SocketAddr) -> bool {
    !canonical(address).ip().is_loopback()
}

#[test]
fn every_address_but_loopback_needs_a_code() {
    let needs = |address: &str| needs_code(address.parse().unwrap());
    assert_eq!(["127.0.0.1:1", "[::1]:1", "[::ffff:127.0.0.1]:1"].map(needs), [false; 3]);
    assert_eq!(["0.0.0.0:1", "[::]:1", "192.0.2.1:1", "[::ffff:0.0.0.0]:1"].map(needs), [true; 4]);
}
