//! Servers, clients and peers, on real sockets within this machine.

mod connections;
mod recordings;
#[cfg(feature = "rollback")]
mod rollback;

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
