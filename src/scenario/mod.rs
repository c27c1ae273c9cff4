//! Scenario files: a level, a tape, and what must come of it.

/// The most ticks that a file may ask for: nearly three weeks of play.
pub(crate) const MAX_TICKS: u64 = 100_000_000;
