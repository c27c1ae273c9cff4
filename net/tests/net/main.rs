//! Servers, clients and peers, on loopback and on a network in memory.

mod bad_packets;
mod connections;
mod events;
mod groups;
mod lobbies;
mod players;
mod recordings;
mod rollback;
mod table;

use std::io::Write;
use std::time::{Duration, Instant};

/// Calls `is_done` every few milliseconds until it says so.
#[track_caller]
fn until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(4));
    }
}

/// An IPv6 socket on IPv4's loopback. It sees IPv4 peers as one on `[::]` does.
fn dual_stack<T>(bind: fn(std::net::SocketAddr) -> std::io::Result<T>) -> Option<T> {
    let bound = bind("[::ffff:127.0.0.1]:0".parse().unwrap());
    bound.inspect_err(|_| writeln!(std::io::stderr(), "skipped: needs IPv6").unwrap()).ok()
}
