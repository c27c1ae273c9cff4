//! One player's inputs, as far as they are known.

use std::collections::VecDeque;

use gamma_engine::Input;

/// Input number `n` is for the step from tick `n` of the session. The log only grows, and has no gap,
/// so of any two peers' logs of one player, one begins with the other.
#[derive(Default)]
pub(super) struct InputLog {
    /// How many have been dropped from the front.
    forgotten: u64,
    inputs: VecDeque<Input>,
    latest: Input,
    /// Whether its player has left, and all who remain agree that it ends here.
    pub(super) is_final: bool,
}

impl InputLog {
    pub(super) fn len(&self) -> u64 {
        self.forgotten + self.inputs.len() as u64
    }

    pub(super) fn push(&mut self, input: Input) {
        self.inputs.push_back(input);
        self.latest = input;
    }

    /// An input that is not forgotten. Past the end, the guess is that the player holds on, and a
    /// player who has left holds nothing.
    pub(super) fn get(&self, number: u64) -> Input {
        let beyond = if self.is_final { Input::NONE } else { self.latest };
        self.inputs.get((number - self.forgotten) as usize).copied().unwrap_or(beyond)
    }

    pub(super) fn forget_before(&mut self, number: u64) {
        let count = number.min(self.len()).saturating_sub(self.forgotten);
        self.inputs.drain(..count as usize);
        self.forgotten += count;
    }

    /// At most `most_runs` of the inputs from `first` on, run-length encoded, and where they begin.
    pub(super) fn runs(&self, first: u64, most_runs: usize) -> (u64, Vec<(Input, u8)>) {
        let first = first.clamp(self.forgotten, self.len());
        let mut runs: Vec<(Input, u8)> = Vec::new();
        for &input in self.inputs.range((first - self.forgotten) as usize..) {
            if let Some((_, ticks)) =
                runs.last_mut().filter(|run| run.0 == input && run.1 < u8::MAX)
            {
                *ticks += 1;
            } else if runs.len() < most_runs {
                runs.push((input, 1));
            } else {
                break;
            }
        }
        (first, runs)
    }

    /// Adds what is new in another peer's [`runs`](Self::runs), up to a length of `longest`.
    pub(super) fn merge(&mut self, first: u64, runs: &[(Input, u8)], longest: u64) {
        let Some(known) = self.len().checked_sub(first).filter(|_| !self.is_final) else { return };
        let inputs =
            runs.iter().flat_map(|&(input, ticks)| std::iter::repeat_n(input, ticks.into()));
        let room = longest.saturating_sub(self.len());
        inputs.skip(known as usize).take(room as usize).for_each(|input| self.push(input));
    }
}
