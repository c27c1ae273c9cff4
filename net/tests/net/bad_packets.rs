//! Seeded changes to real packets, which then have the right MAC and so reach every reader.

use std::time::Duration;

use gamma_engine::chips::{Message, Outgoing};
use gamma_net::rollback::Rollback;
use gamma_net::simulated::{Datagram, Network};
use gamma_net::{Client, Limits, Server};

use crate::table::{Table, arena};

const LARGEST_NUMBER: [u8; 10] = [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1];

fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let at = random.usize(..bytes.len());
    match random.u8(..6) {
        0 => bytes[at] ^= 1 << random.u8(..8),
        1 => bytes[at] = random.u8(..),
        2 => bytes[at] = random.u8(..5),
        3 => drop(bytes.splice(at..=at, LARGEST_NUMBER)),
        4 => bytes.insert(at, random.u8(..)),
        _ => bytes.truncate(at),
    }
}

/// Changes one in `rarity` of the packets from the socket `liar`.
fn lie(network: &Network, seed: u64, liar: usize, rarity: u32, is_sealed_again: bool) {
    let mut random = fastrand::Rng::with_seed(seed);
    network.route(move |datagram: &mut Datagram| {
        match datagram.from == liar && random.u32(..rarity) == 0 {
            true if is_sealed_again => datagram.forge(|body| mutate(body, &mut random)),
            true => mutate(&mut datagram.bytes, &mut random),
            false => {}
        }
        vec![Duration::ZERO]
    });
}

#[test]
fn damage_on_the_way_changes_nothing() {
    let mut table = Table::playing(0, &[arena(), arena(), arena()]);
    lie(&table.network, 0, 1, 2, false);
    table.run(300);
    table.check_together(&[0, 1, 2]);
    assert!(table.seats.iter().all(|seat| seat.notices.is_empty() && seat.errors.is_empty()));
}

#[test]
fn whatever_a_player_sends_the_others_play_on() {
    let mut dropped = 0;
    for seed in 0..18 {
        let (mut table, liar) =
            (Table::playing(seed, &[arena(), arena(), arena()]), seed as usize % 3);
        lie(&table.network, seed, liar, 1 + seed as u32 % 4, true);
        table.until(|table| (0..3).all(|seat| seat == liar || table.seats[seat].tape.len() > 120));
        dropped += table.seats.iter().filter(|seat| !seat.notices.is_empty()).count();
    }
    assert!(dropped > 0, "no lie was ever heard");
}

#[test]
fn whatever_is_sent_before_play_nobody_panics() {
    let mut begun = 0;
    for seed in 0..120 {
        let mut table = Table::empty(seed);
        lie(&table.network, seed, seed as usize % 2, 2, true);
        table.add(Rollback::host(table.network.socket(), &arena(), 0, 3).unwrap());
        (0..2).for_each(|_| table.join(&arena(), 0));
        table.run(12);
        begun += usize::from(table.seats[1].peer.player().is_some());
    }
    assert!((30..120).contains(&begun), "{begun}");
}

#[test]
fn whatever_a_client_or_a_server_sends_costs_only_that_connection() {
    let mut errors = 0;
    for seed in 0..32 {
        let (network, limits) = (Network::new(seed), Limits::default());
        let mut server = Server::new(network.socket(), limits);
        let mut clients = [(); 2].map(|()| Client::new(network.socket(), server.address(), limits));
        let (liar, mut echoes) = (usize::from(seed % 4 > 0), 0);
        lie(&network, seed, liar, 3, true);
        for tick in 0..70 {
            network.tick();
            echoes += clients[1].receive().iter().filter(|it| it.is("n")).count();
            clients[0].receive();
            let message = Message::new("n").carrying("x".repeat(tick % 7)).to("someone");
            for client in clients.iter_mut().filter(|_| tick < 60) {
                client.send([Outgoing { client: None, message: message.clone() }]);
            }
            let replies = server.receive().into_iter().filter_map(|message| match message.from {
                gamma_engine::chips::Origin::Client(number) if message.is("n") => {
                    Some(Outgoing { client: Some(number), message })
                }
                _ => None,
            });
            server.send(replies);
        }
        errors += server.take_errors().len();
        assert!(liar == 0 || echoes == 60, "seed {seed}");
    }
    assert!(errors > 0, "no lie was ever heard");
}
