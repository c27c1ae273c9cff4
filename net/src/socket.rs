//! What both ends need of a socket and a clock.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant, SystemTime};

use renetcode::NETCODE_MAX_PACKET_BYTES;

/// Tells Gamma's packets, in this version of the format, from those of other programs.
pub(crate) const PROTOCOL: u64 = u64::from_be_bytes(*b"gamma  1");

/// A flood is read no further in one call, so that ticks go on.
const MOST_PACKETS: usize = 4096;

/// A UDP socket that never waits, and on which a failure is just a lost packet.
pub(crate) struct Socket(UdpSocket);

impl Socket {
    pub(crate) fn new(socket: UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self(socket))
    }

    pub(crate) fn send(&self, packet: &[u8], to: SocketAddr) {
        let _ = self.0.send_to(packet, to);
    }

    /// Passes on each packet that has arrived.
    pub(crate) fn receive(&self, mut take: impl FnMut(&mut [u8], SocketAddr)) {
        let mut buffer = [0; NETCODE_MAX_PACKET_BYTES];
        for _ in 0..MOST_PACKETS {
            match self.0.recv_from(&mut buffer) {
                Ok((length, from)) => take(&mut buffer[..length], from),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                Err(_) => {}
            }
        }
    }
}

/// Runs a decoder on a stranger's bytes; `None` if it panics.
///
/// renet and renetcode both index by numbers in a packet (a slice's place, a sequence's length) without
/// checking them. That is why their ready-made transport is not used: there a panic has no known sender.
/// ggrs trusts its peer too.
pub(crate) fn guarded<T>(decode: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(decode)).ok()
}

/// The time of day, by which a request to connect expires.
pub(crate) fn time_of_day() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Gives the time since `last`, and makes that now.
pub(crate) fn lap(last: &mut Instant) -> Duration {
    let before = std::mem::replace(last, Instant::now());
    *last - before
}
