//! Two peers on a wire, on real sockets.

use std::net::UdpSocket;
use std::time::Duration;

use gamma_engine::chips::*;
use gamma_engine::prelude::*;
use gamma_net::rollback::{Rollback, RollbackError, Wire};

use crate::table::script;
use crate::until;

fn arena(floor: i32) -> World {
    let mut level = Level::new("Arena");
    level.players(2).spawn("main", (0, 2)).add(Spec::at(-50, floor).size(100, 1).platform());
    let note = On::new("jumped", |cx, _| cx.world.set_value("last", cx.world.tick() as u32));
    World::new(&Game::new([level]).unwrap().with_chip(note))
}

fn peers(floors: [i32; 2], delay: u64, loss: f64) -> [Rollback; 2] {
    let sockets = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    [0, 1].map(|player| {
        let other = sockets[1 - player].local_addr().unwrap();
        let wire = Wire::new(sockets[player].try_clone().unwrap(), other).unwrap();
        let wire = wire.worsened(Duration::from_millis(delay), loss);
        Rollback::new(arena(floors[player]), player, wire).unwrap()
    })
}

#[test]
fn both_peers_end_as_one_machine_would_under_delay_and_loss() {
    const LAST: u64 = 300;
    let (mut peers, mut hashes) = (peers([0, 0], 100, 0.1), [None; 2]);
    until(|| {
        for (player, peer) in peers.iter_mut().enumerate() {
            peer.advance(script(player, peer.world().tick())).unwrap();
            hashes[player] = hashes[player].or(peer.confirmed(LAST).map(World::hash));
        }
        hashes.iter().all(Option::is_some)
    });
    let mut alone = arena(0);
    (0..2).for_each(|_| alone.step(&[]));
    (0..LAST - 2).for_each(|tick| alone.step(&[script(0, tick), script(1, tick)]));
    assert_eq!(hashes, [Some(alone.hash()); 2]);
    assert!(peers.iter().all(|peer| peer.rollbacks() > 10 && !peer.is_alone()));
}

#[test]
fn peers_with_different_games_are_told() {
    let mut peers = peers([0, 1], 0, 0.0);
    until(|| {
        let mut outcomes = peers.iter_mut().map(|peer| peer.advance(Input::NONE));
        outcomes.any(|outcome| matches!(outcome, Err(RollbackError::OutOfSync(_))))
    });
}

#[test]
fn a_peer_plays_on_when_the_other_quits() {
    let [mut staying, leaving] = peers([0, 0], 0, 0.0);
    let mut leaving = Some(leaving);
    until(|| {
        staying.advance(Input::RIGHT).unwrap();
        leaving.iter_mut().for_each(|it| it.advance(Input::LEFT).unwrap());
        leaving.take_if(|it| it.world().tick() > 20);
        staying.world().tick() > 100
    });
    assert!(staying.is_alone());
}

#[test]
fn a_dual_stack_socket_hears_an_ipv4_peer() {
    let Some(dual) = crate::dual_stack(UdpSocket::bind) else { return };
    let plain = UdpSocket::bind("127.0.0.1:0").unwrap();
    let [to_dual, to_plain] =
        [&dual, &plain].map(|it| ([127, 0, 0, 1], it.local_addr().unwrap().port()));
    let mut peers = [(0, dual, to_plain), (1, plain, to_dual)].map(|(player, socket, other)| {
        Rollback::new(arena(0), player, Wire::new(socket, other.into()).unwrap()).unwrap()
    });
    until(|| {
        peers.iter_mut().for_each(|peer| peer.advance(Input::NONE).unwrap());
        peers.iter().all(|peer| peer.world().tick() > 20)
    });
    assert!(!peers.iter().any(Rollback::is_alone));
}
