//! A network on which one machine lies.
//!
//! A machine heeds only packets with a random number that was agreed on, so a target's input is not
//! packets but changes to real ones: for each, a place, a count, and so many bytes to write from that
//! place on. The packet is then given the right MAC.

use std::time::Duration;

use gamma_net::simulated::Network;

/// An input that changes nothing.
pub const UNCHANGED: [u8; 200] = [0; 200];

/// A network that makes `changes` to the packets from the socket numbered `liar`.
pub fn lying_network(liar: usize, changes: &[u8]) -> Network {
    let (network, mut changes) = (Network::new(0), Vec::from(changes).into_iter());
    network.route(move |datagram| {
        if datagram.from == liar
            && let (Some(place), Some(count @ 1..)) = (changes.next(), changes.next())
        {
            datagram.forge(|packet| {
                let start = usize::from(place).min(packet.len());
                let end = packet.len().min(start + usize::from(count));
                packet.splice(start..end, changes.by_ref().take(count.into()));
            });
        }
        vec![Duration::ZERO]
    });
    network
}
