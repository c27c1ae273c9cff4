use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use crate::Socket;
use crate::udp::canonical;

/// The connection between two peers who know each other's address, and so need no host and no code.
pub struct Wire {
    pub(super) socket: Socket,
    pub(super) peer: SocketAddr,
}

impl Wire {
    /// Talks to `peer` through `socket`, and ignores everyone else.
    pub fn new(socket: UdpSocket, peer: SocketAddr) -> io::Result<Self> {
        Ok(Self { socket: Socket::new(socket)?, peer: canonical(peer) })
    }

    /// As [`Socket::worsened`].
    pub fn worsened(self, delay: Duration, loss: f64) -> Self {
        Self { socket: self.socket.worsened(delay, loss), ..self }
    }
}
