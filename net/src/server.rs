use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use gamma_engine::chips::{Message, Origin, Outgoing};

use crate::handshake::Listener;
use crate::link::{Errors, Link};
use crate::packet::{Packet, Refusal, Segment};
use crate::stream::Stream;
use crate::{JOINED, LEFT, Limits, NetError, NetErrorKind, Socket};

const MOST_CLIENTS: usize = 1024;

/// The end that clients connect to. It numbers them from 1, and never uses a number twice.
///
/// There are no accounts, and traffic is not secret.
pub struct Server {
    socket: Socket,
    listener: Listener,
    /// By token.
    connections: BTreeMap<u64, Connection>,
    limits: Limits,
    ever_joined: u32,
    errors: Errors,
}

struct Connection {
    token: u64,
    address: SocketAddr,
    link: Link,
}

impl Server {
    /// Listens on this machine alone, with the default limits. Port 0 is any free one.
    pub fn listen(port: u16) -> io::Result<Self> {
        Self::listen_on((Ipv4Addr::LOCALHOST, port).into(), Limits::default())
    }

    /// Listens on any address of this machine, with no code: whoever can reach it may join.
    pub fn listen_on(address: SocketAddr, limits: Limits) -> io::Result<Self> {
        Ok(Self::new(Socket::new(UdpSocket::bind(address)?)?, limits))
    }

    /// Listens on a socket. If that has a code, so must every client's.
    pub fn new(socket: Socket, limits: Limits) -> Self {
        let (listener, connections, errors) =
            (Listener::new(None), BTreeMap::new(), Errors::default());
        Self { socket, listener, connections, limits, ever_joined: 0, errors }
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.socket.address()
    }

    /// How many clients are connected.
    pub fn clients(&self) -> usize {
        self.connections.len()
    }

    /// The mail for the next tick. Each client's begins with [`JOINED`] and ends with [`LEFT`].
    pub fn receive(&mut self) -> Vec<Message> {
        let mut mail = Vec::new();
        for (packet, from) in self.socket.receive() {
            match packet {
                Packet::Hello(hello) => _ = self.listener.greet(&mut self.socket, hello, from),
                Packet::ToServer { token, segment } => {
                    if !self.connections.contains_key(&token) {
                        mail.extend(self.admit(token));
                    }
                    if let Some(connection) = self.connections.get_mut(&token) {
                        connection.link.stream.take(segment, self.socket.now());
                    }
                }
                _ => {}
            }
        }
        let Self { socket, connections, errors, .. } = self;
        connections.retain(|_, connection| {
            let link = &mut connection.link;
            link.collect(socket.now(), &mut mail, errors);
            let failure = link.failure(socket.now()).map(|kind| errors.report(&link.peer, kind));
            let stays = failure.is_none() && !link.stream.is_closed;
            mail.extend((!stays).then(|| link.notice(LEFT)));
            connection
                .transmit(socket, if stays { Stream::segments } else { Stream::last_segments });
            stays
        });
        mail
    }

    /// Sends a world's outbox.
    pub fn send(&mut self, outbox: impl IntoIterator<Item = Outgoing>) {
        outbox.into_iter().for_each(|outgoing| self.post(outgoing));
        for connection in self.connections.values_mut() {
            connection.transmit(&mut self.socket, Stream::segments);
        }
    }

    /// What has gone wrong since the last call.
    pub fn take_errors(&mut self) -> Vec<NetError> {
        std::mem::take(&mut self.errors.0)
    }

    /// Makes a connection for a caller that was given `token`, and gives its first message.
    fn admit(&mut self, token: u64) -> Option<Message> {
        let is_full = self.clients() >= self.limits.clients.min(MOST_CLIENTS);
        let address =
            self.listener.admit(&mut self.socket, token, is_full.then_some(Refusal::Full))?;
        self.ever_joined = self.ever_joined.wrapping_add(1);
        let link = Link::new(Origin::Client(self.ever_joined), self.limits, self.socket.now());
        let joined = link.notice(JOINED);
        self.connections.insert(token, Connection { token, address, link });
        Some(joined)
    }

    fn post(&mut self, Outgoing { client, message }: Outgoing) {
        let mut links = self.connections.values_mut().map(|connection| &mut connection.link);
        let Some(peer) = client.map(Origin::Client) else {
            return links.for_each(|link| link.send(&message, &mut self.errors));
        };
        match links.find(|link| link.peer == peer) {
            Some(link) => link.send(&message, &mut self.errors),
            None => self.errors.report(&peer, NetErrorKind::Absent(message.kind)),
        }
    }
}

/// Tells the clients, who would otherwise wait for their timeout.
impl Drop for Server {
    fn drop(&mut self) {
        for connection in self.connections.values_mut() {
            connection.transmit(&mut self.socket, Stream::last_segments);
        }
    }
}

impl Connection {
    fn transmit(&mut self, socket: &mut Socket, due: fn(&mut Stream, Duration) -> Vec<Segment>) {
        for segment in due(&mut self.link.stream, socket.now()) {
            socket.send(&Packet::ToClient { token: self.token, segment }, self.address);
        }
    }
}
