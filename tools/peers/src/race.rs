//! How contestants are timed, and what comes of it.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// An error is a check that failed, or a library that would not start.
pub(crate) type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const FEWEST_ROUNDS: usize = 3;
/// Short races go on for this long.
const PATIENCE: Duration = Duration::from_secs(2);

/// What is measured, and how many times as fast as the fastest peer Gamma should be at it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Workload {
    pub(crate) name: &'static str,
    pub(crate) unit: &'static str,
    pub(crate) at_least: f64,
    /// Below this size there is no minimum.
    pub(crate) from_size: usize,
    pub(crate) aim: f64,
}

/// One workload at one size.
pub(crate) struct Row {
    pub(crate) workload: Workload,
    pub(crate) size: usize,
    pub(crate) ours: f64,
    /// From the fastest to the slowest.
    pub(crate) peers: Vec<(&'static str, f64)>,
}

impl Row {
    /// `costs` are in the workload's unit. Gamma's comes first, and at least one peer's follows.
    pub(crate) fn new(
        workload: Workload,
        size: usize,
        costs: impl Iterator<Item = (&'static str, f64)>,
    ) -> Self {
        let mut peers: Vec<_> = costs.collect();
        let (_, ours) = peers.remove(0);
        peers.sort_by(|one, other| one.1.total_cmp(&other.1));
        Self { workload, size, ours, peers }
    }

    /// How many times as fast as the fastest peer Gamma is.
    pub(crate) fn ratio(&self) -> f64 {
        self.peers[0].1 / self.ours
    }

    /// The least ratio that is wanted at this size.
    pub(crate) fn minimum(&self) -> Option<f64> {
        (self.size >= self.workload.from_size).then_some(self.workload.at_least)
    }

    pub(crate) fn is_short(&self) -> bool {
        self.minimum().is_some_and(|minimum| self.ratio() < minimum)
    }
}

/// The seconds of CPU time that `work` takes on this thread.
pub(crate) fn timed(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The lesser of each pair of times.
pub(crate) fn least<const N: usize>(one: [f64; N], other: [f64; N]) -> [f64; N] {
    std::array::from_fn(|time| one[time].min(other[time]))
}

/// Has the contestants take turns at `pass`, so that a slow spell of the machine falls on them all.
/// Gives each one's least times.
pub(crate) fn take_turns<T, const N: usize>(
    contestants: &mut [T],
    mut pass: impl FnMut(&mut T) -> Outcome<[f64; N]>,
) -> Outcome<Vec<[f64; N]>> {
    let mut best = vec![[f64::MAX; N]; contestants.len()];
    let (start, mut rounds) = (Instant::now(), 0);
    while rounds < FEWEST_ROUNDS || start.elapsed() < PATIENCE {
        for (best, contestant) in best.iter_mut().zip(&mut *contestants) {
            *best = least(*best, pass(contestant)?);
        }
        rounds += 1;
    }
    Ok(best)
}

/// Fails with `fault` unless the check `holds`.
pub(crate) fn require(holds: bool, fault: impl Into<String>) -> Outcome<()> {
    if holds { Ok(()) } else { Err(fault.into().into()) }
}
