//! Datagrams and the time, from the operating system.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

/// Larger than any datagram that is sent.
const MOST_BYTES: usize = 2048;
/// A flood is read no further in one call, so that ticks go on.
const MOST_DATAGRAMS: usize = 4096;

/// What a [`Socket`](crate::Socket) runs on. No call waits, and a failure is just a lost datagram.
pub(crate) trait Transport: Send + Sync {
    /// The time since the last call.
    fn lap(&mut self) -> Duration;

    fn send(&mut self, datagram: &[u8], to: SocketAddr);

    /// Passes on each datagram that has arrived.
    fn receive(&mut self, take: &mut dyn FnMut(&[u8], SocketAddr));
}

/// An IPv4 address is always given and taken as such, although a dual-stack socket knows it as IPv6.
pub(crate) struct Udp {
    socket: UdpSocket,
    is_ipv6: bool,
    last_lap: Instant,
}

impl Udp {
    pub(crate) fn new(socket: UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self { is_ipv6: socket.local_addr()?.is_ipv6(), socket, last_lap: Instant::now() })
    }
}

impl Transport for Udp {
    fn lap(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.last_lap, Instant::now());
        self.last_lap - before
    }

    fn send(&mut self, datagram: &[u8], to: SocketAddr) {
        let to = match canonical(to) {
            SocketAddr::V4(to) if self.is_ipv6 => (to.ip().to_ipv6_mapped(), to.port()).into(),
            to => to,
        };
        _ = self.socket.send_to(datagram, to);
    }

    fn receive(&mut self, take: &mut dyn FnMut(&[u8], SocketAddr)) {
        let mut buffer = [0; MOST_BYTES];
        for _ in 0..MOST_DATAGRAMS {
            match self.socket.recv_from(&mut buffer) {
                Ok((length, from)) => take(&buffer[..length], canonical(from)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                Err(_) => {}
            }
        }
    }
}

/// The same address, as IPv4 if it is one that was mapped into IPv6.
pub(crate) fn canonical(mut address: SocketAddr) -> SocketAddr {
    address.set_ip(address.ip().to_canonical());
    address
}
