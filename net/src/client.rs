use std::io;
use std::net::SocketAddr;

use gamma_engine::chips::{Message, Origin, Outgoing};

use crate::handshake::Caller;
use crate::link::{Errors, Link};
use crate::packet::{Packet, Segment};
use crate::{JOINED, LEFT, Limits, NetError, NetErrorKind, Socket};

/// The end that connects to a [`Server`](crate::Server). What it sends before it has joined waits.
pub struct Client {
    socket: Socket,
    caller: Caller,
    link: Link,
    errors: Errors,
    has_joined: bool,
    has_left: bool,
}

impl Client {
    /// Begins to connect, with the default limits.
    pub fn connect(server: SocketAddr) -> io::Result<Self> {
        Self::connect_with(server, Limits::default())
    }

    /// Begins to connect. Mail brings the outcome: [`JOINED`], or else [`LEFT`].
    pub fn connect_with(server: SocketAddr, limits: Limits) -> io::Result<Self> {
        Ok(Self::new(Socket::toward(server)?, server, limits))
    }

    /// As [`connect_with`](Self::connect_with), from a socket that may have the server's code.
    pub fn new(mut socket: Socket, server: SocketAddr, limits: Limits) -> Self {
        // One server speaks for all the other clients, so only the backlog limits it.
        let limits = Limits { messages_per_second: u32::MAX, ..limits };
        Self {
            caller: Caller::new(&mut socket, server, None),
            link: Link::new(Origin::Server, limits, socket.now()),
            socket,
            errors: Errors::default(),
            has_joined: false,
            has_left: false,
        }
    }

    /// Whether the server has let it in, whatever has happened since.
    pub fn has_joined(&self) -> bool {
        self.has_joined
    }

    /// Whether the connection has ended, or could not be made.
    pub fn has_left(&self) -> bool {
        self.has_left
    }

    /// The mail for the next tick.
    pub fn receive(&mut self) -> Vec<Message> {
        let (mut mail, mut refusal) = (Vec::new(), None);
        if self.has_left {
            return mail;
        }
        for (packet, _) in self.socket.receive() {
            match packet {
                Packet::ToClient { token, segment } if Some(token) == self.caller.token => {
                    if !std::mem::replace(&mut self.has_joined, true) {
                        mail.push(self.link.notice(JOINED));
                    }
                    self.link.stream.take(segment, self.socket.now());
                }
                _ if self.has_joined => {}
                answer => refusal = refusal.or(self.caller.hear(answer).err()),
            }
        }
        let now = self.socket.now();
        self.link.collect(now, &mut mail, &mut self.errors);
        let denial = refusal.map(|why| NetErrorKind::CutOff(format!("it denied entry, as {why}")));
        let failure = denial.or_else(|| self.link.failure(now));
        if failure.is_some() || self.link.stream.is_closed {
            failure.into_iter().for_each(|kind| self.errors.report(&Origin::Server, kind));
            self.leave();
            mail.push(self.link.notice(LEFT));
        }
        self.flush();
        mail
    }

    /// Sends a world's outbox.
    pub fn send(&mut self, outbox: impl IntoIterator<Item = Outgoing>) {
        for Outgoing { client, message } in outbox {
            if client.is_none() && !self.has_left {
                self.link.send(&message, &mut self.errors);
            } else {
                let peer = client.map_or(Origin::Server, Origin::Client);
                self.errors.report(&peer, NetErrorKind::Absent(message.kind));
            }
        }
        self.flush();
    }

    /// What has gone wrong since the last call.
    pub fn take_errors(&mut self) -> Vec<NetError> {
        std::mem::take(&mut self.errors.0)
    }

    fn flush(&mut self) {
        match self.caller.token {
            _ if self.has_left => {}
            None => self.caller.call(&mut self.socket),
            Some(_) => {
                let segments = self.link.stream.segments(self.socket.now());
                self.transmit(segments);
            }
        }
    }

    fn leave(&mut self) {
        if !std::mem::replace(&mut self.has_left, true) {
            let segments = self.link.stream.last_segments(self.socket.now());
            self.transmit(segments);
        }
    }

    fn transmit(&mut self, segments: Vec<Segment>) {
        let Some(token) = self.caller.token else { return };
        for segment in segments {
            self.socket.send(&Packet::ToServer { token, segment }, self.caller.to);
        }
    }
}

/// Tells the server, which would otherwise wait for its timeout.
impl Drop for Client {
    fn drop(&mut self) {
        self.leave();
    }
}
