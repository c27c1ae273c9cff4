use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use gamma_engine::chips::{Message, Origin, Outgoing};
use renetcode::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult};

use crate::link::{Errors, Link};
use crate::socket::{PROTOCOL, Socket, guarded, lap, time_of_day};
use crate::{JOINED, LEFT, Limits, NetError, NetErrorKind};

/// The most that the transport takes.
const MOST_CLIENTS: usize = 1024;

/// The end that clients connect to. It numbers them from 1, and never uses a number twice.
///
/// Whoever can reach its address may join: there are no accounts, and traffic is not secret.
pub struct Server {
    socket: Socket,
    address: SocketAddr,
    netcode: NetcodeServer,
    peers: Peers,
    last_update: Instant,
}

/// The clients, and what they have said since mail was last taken.
#[derive(Default)]
struct Peers {
    /// By the id that each client chose for the transport.
    links: BTreeMap<u64, Link>,
    limits: Limits,
    ever_joined: u32,
    mail: Vec<Message>,
    errors: Errors,
}

impl Server {
    /// Listens on this machine alone, with the default limits. Port 0 is any free one.
    pub fn listen(port: u16) -> io::Result<Self> {
        Self::listen_on((Ipv4Addr::LOCALHOST, port).into(), Limits::default())
    }

    /// Listens on any address of this machine.
    pub fn listen_on(address: SocketAddr, limits: Limits) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        let address = socket.local_addr()?;
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: time_of_day(),
            max_clients: limits.clients.min(MOST_CLIENTS),
            protocol_id: PROTOCOL,
            public_addresses: vec![address],
            authentication: ServerAuthentication::Unsecure,
        });
        let (socket, peers) = (Socket::new(socket)?, Peers { limits, ..Peers::default() });
        Ok(Self { socket, address, netcode, peers, last_update: Instant::now() })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// How many clients are connected.
    pub fn clients(&self) -> usize {
        self.peers.links.len()
    }

    /// The mail for the next tick. Each client's begins with [`JOINED`] and ends with [`LEFT`].
    pub fn receive(&mut self) -> Vec<Message> {
        let Self { socket, netcode, peers, .. } = self;
        let elapsed = lap(&mut self.last_update);
        netcode.update(elapsed);
        peers.links.values_mut().for_each(|link| link.advance(elapsed));
        socket.receive(|packet, from| {
            guarded(|| peers.handle(netcode.process_packet(from, packet), socket));
        });
        for id in netcode.clients_id() {
            let silence = netcode.time_since_last_received_packet(id).unwrap_or_default();
            let has_failed = peers.collect(id, silence);
            let outcome =
                if has_failed { netcode.disconnect(id) } else { netcode.update_client(id) };
            peers.handle(outcome, socket);
        }
        std::mem::take(&mut peers.mail)
    }

    /// Sends a world's outbox. Call it every tick, since it also repeats whatever was lost.
    pub fn send(&mut self, outbox: impl IntoIterator<Item = Outgoing>) {
        outbox.into_iter().for_each(|outgoing| self.peers.post(outgoing));
        for (&id, link) in &mut self.peers.links {
            for payload in link.packets() {
                if let Ok((to, packet)) = self.netcode.generate_payload_packet(id, &payload) {
                    self.socket.send(packet, to);
                }
            }
        }
    }

    /// What has gone wrong since the last call.
    pub fn take_errors(&mut self) -> Vec<NetError> {
        std::mem::take(&mut self.peers.errors.0)
    }
}

/// Tells the clients, who would otherwise wait for their timeout.
impl Drop for Server {
    fn drop(&mut self) {
        for id in self.netcode.clients_id() {
            self.peers.handle(self.netcode.disconnect(id), &self.socket);
        }
    }
}

impl Peers {
    fn handle(&mut self, outcome: ServerResult, socket: &Socket) {
        match outcome {
            ServerResult::None => {}
            ServerResult::PacketToSend { addr, payload } => socket.send(payload, addr),
            ServerResult::Payload { client_id, payload } => {
                self.links.entry(client_id).and_modify(|link| link.take_packet(payload));
            }
            ServerResult::ClientConnected { client_id, addr, payload, .. } => {
                self.ever_joined = self.ever_joined.wrapping_add(1);
                let link = Link::new(Origin::Client(self.ever_joined), self.limits);
                self.mail.push(link.notice(JOINED));
                self.links.insert(client_id, link);
                socket.send(payload, addr);
            }
            ServerResult::ClientDisconnected { client_id, addr, payload } => {
                if let Some(mut link) = self.links.remove(&client_id) {
                    link.collect(&mut self.mail, &mut self.errors);
                    self.mail.push(link.notice(LEFT));
                }
                payload.into_iter().for_each(|payload| socket.send(payload, addr));
            }
        }
    }

    /// Collects a client's mail, and returns whether its connection must end.
    fn collect(&mut self, id: u64, silence: Duration) -> bool {
        let Some(link) = self.links.get_mut(&id) else { return true };
        link.collect(&mut self.mail, &mut self.errors);
        link.failure(silence).map(|kind| self.errors.report(&link.peer, kind)).is_some()
    }

    fn post(&mut self, Outgoing { client, message }: Outgoing) {
        let mut links = self.links.values_mut();
        let Some(peer) = client.map(Origin::Client) else {
            return links.for_each(|link| link.send(&message, &mut self.errors));
        };
        match links.find(|link| link.peer == peer) {
            Some(link) => link.send(&message, &mut self.errors),
            None => self.errors.report(&peer, NetErrorKind::Absent(message.kind)),
        }
    }
}
