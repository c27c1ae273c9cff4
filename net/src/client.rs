use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Instant;

use gamma_engine::chips::{Message, Origin, Outgoing};
use renetcode::{ClientAuthentication, DisconnectReason, NetcodeClient};

use crate::link::{Errors, Link};
use crate::socket::{PROTOCOL, Socket, guarded, lap, time_of_day};
use crate::{JOINED, LEFT, Limits, NetError, NetErrorKind};

/// The end that connects to a [`Server`](crate::Server). What it sends before it has joined waits.
pub struct Client {
    socket: Socket,
    netcode: NetcodeClient,
    link: Link,
    errors: Errors,
    last_update: Instant,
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
        let own: IpAddr = match server.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let authentication = ClientAuthentication::Unsecure {
            server_addr: server,
            protocol_id: PROTOCOL,
            client_id: u64::from_le_bytes(renetcode::generate_random_bytes()),
            user_data: None,
        };
        Ok(Self {
            socket: Socket::new(UdpSocket::bind((own, 0))?)?,
            netcode: NetcodeClient::new(time_of_day(), authentication).map_err(io::Error::other)?,
            // One server speaks for all the other clients, so only the backlog limits it.
            link: Link::new(Origin::Server, Limits { messages_per_second: u32::MAX, ..limits }),
            errors: Errors::default(),
            last_update: Instant::now(),
            has_joined: false,
            has_left: false,
        })
    }

    /// Whether the connection has ended, or could not be made.
    pub fn has_left(&self) -> bool {
        self.has_left
    }

    /// The mail for the next tick.
    pub fn receive(&mut self) -> Vec<Message> {
        let mut mail = Vec::new();
        if self.has_left {
            return mail;
        }
        let elapsed = lap(&mut self.last_update);
        self.link.advance(elapsed);
        if let Some((packet, to)) = self.netcode.update(elapsed) {
            self.socket.send(packet, to);
        }
        let Self { socket, netcode, link, has_joined, .. } = self;
        socket.receive(|packet, from| {
            if from == netcode.server_addr() {
                guarded(|| netcode.process_packet(packet).map(|payload| link.take_packet(payload)));
            }
            if netcode.is_connected() && !std::mem::replace(has_joined, true) {
                mail.push(link.notice(JOINED));
            }
        });
        self.link.collect(&mut mail, &mut self.errors);
        let ending = self.netcode.disconnect_reason();
        let failure = match ending {
            None => self.link.failure(self.netcode.time_since_last_received_packet()),
            Some(DisconnectReason::DisconnectedByServer) => None,
            Some(reason) => Some(NetErrorKind::CutOff(reason.to_string())),
        };
        if ending.is_some() || failure.is_some() {
            failure.into_iter().for_each(|kind| self.errors.report(&Origin::Server, kind));
            self.leave();
            mail.push(self.link.notice(LEFT));
        }
        mail
    }

    /// Sends a world's outbox. Call it every tick, since it also repeats whatever was lost.
    pub fn send(&mut self, outbox: impl IntoIterator<Item = Outgoing>) {
        for Outgoing { client, message } in outbox {
            if client.is_none() && !self.has_left {
                self.link.send(&message, &mut self.errors);
            } else {
                let peer = client.map_or(Origin::Server, Origin::Client);
                self.errors.report(&peer, NetErrorKind::Absent(message.kind));
            }
        }
        if self.netcode.is_connected() {
            for payload in self.link.packets() {
                if let Ok((to, packet)) = self.netcode.generate_payload_packet(&payload) {
                    self.socket.send(packet, to);
                }
            }
        }
    }

    /// What has gone wrong since the last call.
    pub fn take_errors(&mut self) -> Vec<NetError> {
        std::mem::take(&mut self.errors.0)
    }

    fn leave(&mut self) {
        if self.netcode.is_connected()
            && let Ok((to, packet)) = self.netcode.disconnect()
        {
            self.socket.send(packet, to);
        }
        self.has_left = true;
    }
}

/// Tells the server, which would otherwise wait for its timeout.
impl Drop for Client {
    fn drop(&mut self) {
        self.leave();
    }
}
