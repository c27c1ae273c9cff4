use std::net::UdpSocket;
use std::time::Duration;

use gamma_engine::chips::{Message, Origin, Outgoing};
use gamma_net::simulated::Network;
use gamma_net::{Client, Code, Limits, Server, Socket};

use crate::table::bad_route;
use crate::until;

/// A server and its clients, and what each has heard.
struct Room {
    server: Server,
    clients: Vec<(Client, Vec<String>)>,
    heard: Vec<String>,
    errors: Vec<String>,
}

fn lines(mail: Vec<Message>) -> impl Iterator<Item = String> {
    mail.into_iter().map(|it| format!("{}: {}{}", it.from, it.kind, it.data))
}

fn to(client: Option<u32>, message: impl Into<Message>) -> Outgoing {
    Outgoing { client, message: message.into() }
}

impl Room {
    fn new(limits: Limits, clients: usize) -> Self {
        let server = Server::listen_on(([127, 0, 0, 1], 0).into(), limits).unwrap();
        let mut room = Self { server, clients: Vec::new(), heard: Vec::new(), errors: Vec::new() };
        (0..clients).for_each(|_| assert_eq!(room.join(), "the server: joined"));
        room.heard.clear();
        room
    }

    /// Adds a client, and gives the first thing that it hears.
    fn join(&mut self) -> String {
        self.clients.push((Client::connect(self.server.address()).unwrap(), Vec::new()));
        self.until(|room| !room.clients.last().unwrap().1.is_empty());
        self.clients.last_mut().unwrap().1.remove(0)
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        until(|| {
            for (client, heard) in &mut self.clients {
                heard.extend(lines(client.receive()));
                client.send([]);
            }
            self.heard.extend(lines(self.server.receive()));
            self.server.send([]);
            self.errors.extend(self.server.take_errors().iter().map(ToString::to_string));
            is_done(self)
        });
    }

    /// Has the first client say something, and waits until the server has heard it.
    #[track_caller]
    fn check_first_client(&mut self) {
        self.clients[0].0.send([to(None, "still here")]);
        self.until(|room| room.heard.last().is_some_and(|last| last == "client 1: still here"));
    }
}

#[test]
fn a_server_listens_on_loopback_by_default() {
    assert!(Server::listen(0).unwrap().address().ip().is_loopback());
}

#[test]
fn messages_go_both_ways_in_order() {
    let mut room = Room::new(Limits::default(), 2);
    let numbered = |client| (0..200).map(move |n| to(client, Message::new("n").carrying(n)));
    let expected = |from| Vec::from_iter((0..200).map(|n| format!("{from}: n{n}")));
    room.clients[1].0.send(numbered(None));
    room.server.send(numbered(None).chain([to(Some(1), "private"), to(None, "last")]));
    room.until(|room| room.heard.len() == 200 && room.clients.iter().all(|it| it.1.len() > 200));
    assert_eq!(room.heard, expected("client 2"));
    assert_eq!(room.clients[0].1[..200], expected("the server"));
    assert_eq!(
        [&room.clients[0].1[200], &room.clients[1].1[200]],
        ["the server: private", "the server: last"]
    );
}

#[test]
fn the_server_says_who_a_message_is_from() {
    let mut room = Room::new(Limits::default(), 2);
    let claims = [Origin::Client(1), Origin::World].map(|claim| {
        let mut message = Message::new("hi");
        message.from = claim;
        to(None, message)
    });
    room.clients[1].0.send([to(None, "left")].into_iter().chain(claims));
    room.until(|room| room.heard.len() == 2);
    assert_eq!(room.heard, ["client 2: hi"; 2]);
    let refusal = "sent a message of the kind `left`, which only the connection itself may send";
    assert_eq!(room.errors, [format!("client 2 {refusal}")]);
}

#[test]
fn what_is_too_large_or_for_nobody_is_dropped_with_an_error() {
    let mut room = Room::new(Limits { message_bytes: 100, ..Limits::default() }, 1);
    let essay = || to(None, Message::new("essay").carrying("x".repeat(2000)));
    room.clients[0].0.send([essay()]);
    room.server.send([essay(), to(Some(9), "hello")]);
    room.check_first_client();
    let expected = [
        "client 1 was not sent the message `essay`: its 2011 bytes are over the limit of 100",
        "client 9 was not sent the message `hello`: it is not connected",
        "client 1 sent a message of 2011 bytes, over the limit of 100",
    ];
    assert_eq!((room.errors, room.heard.len()), (expected.map(String::from).into(), 1));
}

#[test]
fn a_client_that_floods_is_cut_off_alone() {
    let limits = Limits { messages_per_second: 10, backlog_bytes: 2000, ..Limits::default() };
    let mut room = Room::new(limits, 2);
    room.clients[1].0.send((0..1000).map(|_| to(None, "spam")));
    room.until(|room| room.clients[1].0.has_left());
    assert!(room.errors[0].starts_with("client 2 is cut off"), "{:?}", room.errors);
    assert_eq!(room.clients[1].1, ["the server: left"]);
    room.check_first_client();
}

#[test]
fn stray_packets_change_nothing() {
    let (mut room, mut random) = (Room::new(Limits::default(), 1), fastrand::Rng::with_seed(3));
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    for first in 0..=255 {
        let mut packet = vec![first; random.usize(1..2000)];
        random.fill(&mut packet[1..]);
        stranger.send_to(&packet, room.server.address()).unwrap();
        room.heard.extend(lines(room.server.receive()));
    }
    room.check_first_client();
    assert_eq!((room.heard.len(), room.errors.len()), (1, 0));
}

#[test]
fn a_client_that_leaves_or_vanishes_is_reported() {
    let mut room = Room::new(Limits { timeout: Duration::from_secs(2), ..Limits::default() }, 3);
    room.clients.pop().unwrap().0.send([to(None, "goodbye")]);
    let _silent = room.clients.pop();
    room.until(|room| room.server.clients() == 1);
    assert_eq!(room.heard, ["client 3: goodbye", "client 3: left", "client 2: left"]);
    assert_eq!(room.errors, ["client 2 is cut off: nothing has been heard from it for 2s"]);
    room.check_first_client();
}

#[test]
fn a_full_server_turns_a_client_away() {
    let mut room = Room::new(Limits { clients: 1, ..Limits::default() }, 1);
    assert_eq!(room.join(), "the server: left");
    assert!(room.clients[1].0.take_errors()[0].to_string().contains("denied"));
}

#[test]
fn a_client_gives_up_on_a_server_that_never_answers() {
    let mute = UdpSocket::bind("127.0.0.1:0").unwrap();
    let limits = Limits { timeout: Duration::from_millis(50), ..Limits::default() };
    let mut client = Client::connect_with(mute.local_addr().unwrap(), limits).unwrap();
    until(|| lines(client.receive()).eq(["the server: left"]));
    let silence = "the server is cut off: nothing has been heard from it for 50ms";
    assert_eq!(client.take_errors()[0].to_string(), silence);
}

#[test]
fn a_dual_stack_server_takes_an_ipv4_client() {
    let Some(socket) = crate::dual_stack(Socket::listen) else { return };
    let mut client = Client::connect(([127, 0, 0, 1], socket.address().port()).into()).unwrap();
    let mut server = Server::new(socket, Limits::default());
    until(|| {
        server.receive();
        lines(client.receive()).eq(["the server: joined"])
    });
}

#[test]
fn messages_arrive_once_and_in_order_however_packets_do() {
    for seed in 0..2 {
        let network = Network::new(seed);
        network.route(bad_route(seed, 0.3));
        let mut server = Server::new(network.socket(), Limits::default());
        let mut client = Client::new(network.socket(), server.address(), Limits::default());
        let essay = |n: usize| Message::new("n").carrying(n.to_string().repeat(n * 7 % 1000));
        let mut echoes = Vec::new();
        for tick in 0..600 {
            network.tick();
            echoes.extend(client.receive().into_iter().filter(|it| it.is("n")).map(|it| it.data));
            client.send((tick < 200).then(|| to(None, essay(tick))));
            let mail = server.receive().into_iter().filter(|it| it.is("n"));
            server.send(mail.map(|it| to(Some(1), it)));
        }
        assert!(echoes.into_iter().eq((0..200).map(|n| essay(n).data)), "seed {seed}");
        assert_eq!([client.take_errors(), server.take_errors()], [[], []]);
    }
}

#[test]
fn a_server_with_a_code_takes_only_clients_who_have_it() {
    let (network, code) = (Network::new(0), Code::random().unwrap());
    let mut server = Server::new(network.socket().with_code(code), Limits::default());
    let mut clients = [Some(code), None, Code::random().ok()].map(|code| {
        Client::new(network.socket().with_code(code), server.address(), Limits::default())
    });
    for _ in 0..5 {
        clients.iter_mut().for_each(|client| drop(client.receive()));
        server.receive();
    }
    assert_eq!((server.clients(), clients[0].has_joined()), (1, true));
    for client in &mut clients[1..] {
        assert!(client.take_errors()[0].to_string().ends_with("the code is wrong or missing"));
    }
}
