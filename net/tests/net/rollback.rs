use std::net::UdpSocket;
use std::time::Duration;

use gamma_engine::chips::*;
use gamma_engine::prelude::*;
use gamma_net::rollback::{Rollback, RollbackError, Wire};

use crate::until;

fn arena(floor: i32) -> World {
    let mut level = Level::new("Arena");
    level.players(2).spawn("main", (0, 2)).add(Spec::at(-50, floor).size(100, 1).platform());
    let note = On::new("jumped", |cx, _| cx.world.set_value("last", cx.world.tick() as u32));
    World::new(&Game::new([level]).unwrap().with_chip(note))
}

fn peers(floors: [i32; 2], delay: u64, loss: f64) -> [Rollback; 2] {
    peers_on(&sockets(), floors, delay, loss)
}

fn sockets() -> [UdpSocket; 2] {
    [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap())
}

fn peers_on(sockets: &[UdpSocket; 2], floors: [i32; 2], delay: u64, loss: f64) -> [Rollback; 2] {
    [0, 1].map(|player| {
        let other = sockets[1 - player].local_addr().unwrap();
        let wire = Wire::new(sockets[player].try_clone().unwrap(), other).unwrap();
        let wire = wire.worsened(Duration::from_millis(delay), loss);
        Rollback::new(arena(floors[player]), player, wire).unwrap()
    })
}

/// What a player presses on a tick.
fn script(player: usize, tick: u64) -> Input {
    Input(fastrand::Rng::with_seed(tick / 7 * 2 + player as u64).u32(..32))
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
fn a_peer_plays_on_when_the_other_vanishes() {
    let [mut staying, mut leaving] = peers([0, 0], 0, 0.0);
    until(|| {
        staying.advance(Input::RIGHT).unwrap();
        if leaving.world().tick() < 20 {
            leaving.advance(Input::LEFT).unwrap();
        }
        staying.world().tick() > 100
    });
    assert!(staying.is_alone());
}

/// Has the second peer send inputs that ggrs would not, and gives what the first makes of them.
fn after_forging(inputs: &[u8]) -> Result<(), RollbackError> {
    let (sockets, mut packet) = (sockets(), [0; 1400]);
    let [mut honest, mut forger] = peers_on(&sockets, [0, 0], 0, 0.0);
    until(|| {
        honest.advance(Input::RIGHT).unwrap();
        forger.advance(Input::LEFT).unwrap();
        honest.world().tick() > 20 && sockets[0].recv(&mut packet).is_ok()
    });
    let session: u16 = postcard::from_bytes(&packet).unwrap();
    let ticks = [forger.world().tick() as i32 - 2, -1];
    let forged = (session, 2_u32, vec![(false, -1); 2], false, ticks, inputs);
    let to = sockets[0].local_addr().unwrap();
    sockets[1].send_to(&postcard::to_stdvec(&forged).unwrap(), to).unwrap();
    (0..10).try_for_each(|_| {
        std::thread::sleep(gamma_net::TICK);
        honest.advance(Input::RIGHT)
    })
}

#[test]
fn a_forged_packet_is_dropped_or_ends_the_session() {
    let (endless_run, cut_short) = ([0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f], [0x80]);
    assert!(after_forging(&endless_run).is_ok());
    assert!(after_forging(&cut_short).is_ok());
    let far_ahead = bitfield_rle::encode([4, 0, 0, 0, 0, 0].repeat(300));
    assert!(matches!(after_forging(&far_ahead), Err(RollbackError::Garbled)));
}
