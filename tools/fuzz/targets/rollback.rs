//! Whatever the packets of a host or a guest are changed to, none of three peers panics.
//!
//! The input's first byte chooses the peer, and the rest is changes to its packets.

#![no_main]

use std::sync::LazyLock;

use gamma_engine::prelude::*;
use gamma_fuzz::packets::{UNCHANGED, lying_network};
use gamma_fuzz::sow;
use gamma_net::rollback::Rollback;

static GAME: LazyLock<Game> = LazyLock::new(|| {
    let mut level = Level::new("Arena");
    level.add(Spec::at(-9, -1).size(18, 1).platform());
    Game::new([level]).unwrap()
});

libfuzzer_sys::fuzz_target!(
    init: sow("rollback", [UNCHANGED]),
    |bytes: &[u8]| {
        let Some((liar, changes)) = bytes.split_first() else { return };
        let network = lying_network(usize::from(liar % 2), changes);
        let socket = network.socket();
        let address = socket.address();
        let guest = || Rollback::join(network.socket(), address, &GAME, 0);
        let mut peers = [Rollback::host(socket, &GAME, 0, 3).unwrap(), guest(), guest()];
        for tick in 0..50 {
            network.tick();
            for peer in &mut peers {
                _ = peer.advance(Input(tick / 3));
                peer.confirmed_inputs(peer.world().tick().saturating_sub(4));
                peer.waiting();
            }
        }
    }
);
