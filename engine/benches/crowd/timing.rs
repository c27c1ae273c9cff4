//! Measuring CPU time.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// The least time of at least three passes, and of as many as fit in half a second.
pub(crate) fn best_of(mut pass: impl FnMut() -> Duration) -> Duration {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || (times.len() < 30 && start.elapsed().as_millis() < 500) {
        times.push(pass());
    }
    times.into_iter().min().unwrap_or_default()
}

pub(crate) fn timed(work: impl FnOnce()) -> Duration {
    let start = ThreadTime::now();
    work();
    start.elapsed()
}
