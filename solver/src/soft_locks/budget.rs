//! How long an analysis may go on.

use std::time::{Duration, Instant};

use gamma_engine::World;

use crate::Progress;

/// A limit on the clock and one on simulated ticks. Only the latter is the same on every machine.
pub(crate) struct Budget<'a> {
    began: Instant,
    time: Duration,
    most_ticks: u64,
    pub(super) ticks: u64,
    observer: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Budget<'a> {
    pub(crate) fn new(
        time: Duration,
        most_ticks: u64,
        observer: &'a (dyn Fn(Progress) + Sync),
    ) -> Self {
        Self { began: Instant::now(), time, most_ticks, ticks: 0, observer }
    }

    /// Counts ticks that were played from `start`.
    pub(super) fn spend(&mut self, ticks: u64, start: &World) {
        self.ticks += ticks;
        let (level, nearest) = (start.level(), start.character().bounds().position());
        (self.observer)(Progress {
            elapsed: self.began.elapsed(),
            ticks: self.ticks,
            level,
            nearest,
        });
    }

    pub(super) fn is_spent(&self) -> bool {
        self.began.elapsed() >= self.time || self.ticks >= self.most_ticks
    }

    pub(super) fn is_half_spent(&self) -> bool {
        self.began.elapsed() >= self.time / 2 || self.ticks >= self.most_ticks / 2
    }
}
