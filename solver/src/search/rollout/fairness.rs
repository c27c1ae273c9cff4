//! Keeps a rollout to moves that have the search's window.
//!
//! A flight can be tested only once it has ended, so the search then keeps no states in mid-air.

use gamma_engine::EventKind;

use super::Rollout;
use crate::route::Windows;

/// The share, in percent, of the rollouts with nothing new that are tested all the same. They give the
/// buckets other states.
const SHARE_OF_REPEATS: u32 = 4;
/// How long it waits for the character to land, in ticks.
const LONGEST_FALL: u32 = 200;

impl Rollout<'_> {
    /// Whether the search may keep this state. With a window, no flight may be under way.
    pub(super) fn may_stop(&self) -> bool {
        self.search.window <= 1
            || self.supported_for >= 2
            || self.world.is_frozen()
            || self.world.events().iter().any(|it| it.kind == EventKind::Arrived)
    }

    /// Goes on as it is until it may stop.
    pub(super) fn settle(&mut self) {
        if !self.may_stop() {
            self.hold(self.character().held(), LONGEST_FALL, Self::may_stop);
        }
    }

    /// Drops all that the outcome holds from its first moment with less than the search's window.
    pub(super) fn keep_to_window(&mut self) {
        let is_new = !self.outcome.met.is_empty()
            || self.outcome.samples.iter().any(|it| match self.leaves_archive(&it.history) {
                true => !self.search.has_reached(self.archive, self.world.level(), it),
                false => !self.archive.has(it),
            });
        let is_tested =
            is_new || (!self.outcome.samples.is_empty() && self.chance(SHARE_OF_REPEATS));
        let Some(ticks) = (if is_tested { self.first_tight_tick() } else { Some(0) }) else {
            return;
        };
        self.outcome.samples.retain(|it| it.ticks <= ticks);
        self.outcome.met.retain(|it| it.1 <= ticks);
        if is_tested {
            self.outcome.visited.clear();
        }
    }

    /// Moves that began before the rollout and end in it are tested too.
    fn first_tight_tick(&mut self) -> Option<usize> {
        let (window, recorder) = (self.search.window, self.search.recorder());
        let (tree, node) = (&self.search.tree, self.job.node);
        let lead = recorder.longest_open_move(self.archive.level);
        let (world, mut inputs) = tree.lead_up(node, lead + window as usize);
        let before = inputs.len();
        let last = self
            .outcome
            .samples
            .iter()
            .map(|it| it.ticks)
            .chain(self.outcome.met.iter().map(|it| it.1));
        inputs.extend(&self.outcome.inputs[..last.max().unwrap_or(0)]);
        let trace = recorder.trace(world, &inputs);
        let mut windows = Windows::new(&recorder, &trace);
        let tick = windows.first_tighter_than(window, before);
        self.outcome.other_ticks += trace.inputs.len() as u64 + windows.ticks;
        tick.map(|it| it.saturating_sub(before))
    }
}
