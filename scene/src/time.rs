use gamma_engine::TICKS_PER_SECOND;

/// The length of a tick in seconds.
pub(crate) const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;

/// An instant between two ticks. It is the only clock that presentation has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    /// The tick that the world has reached.
    pub tick: u64,
    /// 0 at the tick before, and 1 at that tick.
    pub alpha: f64,
}

impl Moment {
    pub(crate) fn seconds_since(self, tick: u64) -> f64 {
        ((self.tick.saturating_sub(tick) as f64 + self.alpha - 1.0) * TICK).max(0.0)
    }

    /// Counted in whole ticks, so that an animation's frames change with the world.
    pub(crate) fn milliseconds_since(self, tick: u64) -> u64 {
        self.tick.saturating_sub(tick) * 1000 / TICKS_PER_SECOND as u64
    }
}
