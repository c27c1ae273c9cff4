//! Cuts a rollout short before the first press or release that has to be timed too exactly.

use super::Rollout;
use crate::route::{LONGEST_MOVE, Windows};

/// The share, in percent, of the rollouts with nothing new that are tested all the same. They give the
/// buckets other states.
const SHARE_OF_REPEATS: u32 = 4;

impl Rollout<'_> {
    /// Drops all that the outcome holds from its first moment with less than the search's window.
    pub(super) fn keep_to_window(&mut self) {
        let is_new = !self.outcome.met.is_empty()
            || self.outcome.samples.last().is_some_and(|it| self.leaves_archive(&it.history))
            || self.outcome.samples.iter().any(|it| !self.archive.has(it));
        let is_tested = is_new || self.chance(SHARE_OF_REPEATS);
        let Some(ticks) = (if is_tested { self.first_tight_tick() } else { Some(0) }) else {
            return;
        };
        self.outcome.samples.retain(|it| it.ticks <= ticks);
        self.outcome.met.retain(|it| it.1 <= ticks);
        self.outcome.visited.clear();
    }

    /// Moves that began before the rollout and end in it are tested too.
    fn first_tight_tick(&mut self) -> Option<usize> {
        let (window, recorder) = (self.search.window, self.search.recorder());
        let (world, mut inputs) =
            self.search.tree.lead_up(self.job.node, LONGEST_MOVE + window as usize);
        let before = inputs.len();
        inputs.extend(&self.outcome.inputs);
        let trace = recorder.trace(world, &inputs);
        let mut windows = Windows::new(&recorder, &trace);
        let tick = windows.first_tighter_than(window, before);
        self.outcome.other_ticks += trace.inputs.len() as u64 + windows.ticks;
        tick.map(|it| it.saturating_sub(before))
    }
}
