//! From real time to ticks, and to the moments at which frames are due.

use std::time::Duration;

use gamma_engine::TICKS_PER_SECOND;

/// Time is counted in nanoseconds times the tick rate, which makes a tick a whole number.
const TICK: u128 = 1_000_000_000;
/// The most ticks owed at once. Time beyond them is dropped, so that catching up cannot cause another stall.
pub const LONGEST_CATCH_UP: u32 = 8;

/// Counts out ticks at a fixed rate.
#[derive(Default)]
pub(crate) struct Clock {
    now: Duration,
    /// Less than one [`TICK`].
    spare: u128,
}

impl Clock {
    /// Moves on to `now`, and gives the number of ticks that fell due.
    pub(crate) fn advance(&mut self, now: Duration) -> u32 {
        let owed = self.spare + now.saturating_sub(self.now).as_nanos() * TICKS_PER_SECOND as u128;
        (self.now, self.spare) = (now, owed % TICK);
        (owed / TICK).min(LONGEST_CATCH_UP.into()) as u32
    }

    /// The time it was last advanced to.
    pub(crate) fn now(&self) -> Duration {
        self.now
    }

    /// How much of the time until the next tick has passed, from 0 to 1.
    pub(crate) fn fraction(&self) -> f32 {
        self.spare as f32 / TICK as f32
    }
}

/// Spaces frames evenly. A window cannot be relied on to: not all wait for the display.
#[derive(Default)]
pub struct Pacer {
    next: Duration,
}

impl Pacer {
    /// When the next frame is due.
    pub fn next(&self) -> Duration {
        self.next
    }

    /// Whether to draw a frame now. Frames that were missed are not made up for.
    pub fn take_frame(&mut self, now: Duration, period: Duration) -> bool {
        let is_due = now >= self.next;
        if is_due {
            self.next = if now < self.next + period { self.next + period } else { now + period };
        }
        is_due
    }
}
