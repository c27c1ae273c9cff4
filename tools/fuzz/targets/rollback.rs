//! Whatever one peer's packets are changed to, the other plays on or gives an error.
//!
//! A peer heeds only packets with a random number that was agreed on, so the input is not packets but
//! changes to a real peer's: for each, a place, a count, and so many bytes to write from that place on.

#![no_main]

use std::sync::LazyLock;
use std::sync::mpsc::channel;

use gamma_engine::prelude::*;
use gamma_fuzz::{allow_caught_panics, sow};
use gamma_net::fuzzing::peer;

static WORLD: LazyLock<World> = LazyLock::new(|| {
    let mut level = Level::new("Arena");
    level.players(2).add(Spec::at(-9, -1).size(18, 1).platform());
    World::new(&Game::new([level]).unwrap())
});

fn change(packet: &mut Vec<u8>, script: &mut impl Iterator<Item = u8>) {
    let (Some(place), Some(count @ 1..)) = (script.next(), script.next()) else { return };
    let start = usize::from(place).min(packet.len());
    let end = packet.len().min(start + usize::from(count));
    packet.splice(start..end, script.take(count.into()));
}

libfuzzer_sys::fuzz_target!(
    init: {
        sow("rollback", [[0; 100]]);
        allow_caught_panics();
    },
    |bytes: &[u8]| {
        let [(to_us, inbox), (to_them, their_inbox), (to_meddler, sent)] = [(); 3].map(|()| channel());
        let mut us = peer(WORLD.clone(), 0, to_them, inbox);
        let mut them = peer(WORLD.clone(), 1, to_meddler, their_inbox);
        let mut script = bytes.iter().copied();
        for tick in 0..50 {
            _ = them.advance(Input(tick / 3));
            for mut packet in sent.try_iter() {
                // The first few are the handshake, which a change would only put off.
                if tick > 6 {
                    change(&mut packet, &mut script);
                }
                to_us.send(packet).unwrap();
            }
            _ = us.advance(Input::RIGHT);
            us.confirmed(us.world().tick().saturating_sub(4));
        }
    }
);
