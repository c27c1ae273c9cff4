//! A player who presses keys at random.

use std::ops::RangeInclusive;

use gamma_engine::{Analog, Game, Input, World};

/// Inputs that depend only on a seed. Each is held for a while, as a person would hold it.
pub struct RandomInput {
    random: fastrand::Rng,
    /// Every action but `left`, `right` and `pause`.
    buttons: Vec<Input>,
    /// The sticks and the pointer that the game reads, and the positions that each may take.
    analog: Vec<(Analog, [RangeInclusive<i32>; 2])>,
    held: Vec<Input>,
}

impl RandomInput {
    /// A player changes what they hold once in this many ticks, on average.
    const MEAN_HOLD_TICKS: u32 = 12;

    /// A player for each of the game's characters.
    pub fn new(game: &Game, seed: u64) -> Self {
        let actions = game.actions().map(|(_, action)| action);
        Self {
            random: fastrand::Rng::with_seed(seed),
            buttons: actions
                .filter(|it| !it.has(Input::LEFT | Input::RIGHT | Input::PAUSE))
                .collect(),
            analog: game.analog().map(|which| (which, ranges(game, which))).collect(),
            held: vec![Input::NONE; game.players()],
        }
    }

    /// What each player holds on the next tick.
    pub fn next_tick(&mut self) -> &[Input] {
        for held in &mut self.held {
            if self.random.u32(..Self::MEAN_HOLD_TICKS) == 0 {
                let ways = [Input::NONE, Input::LEFT, Input::LEFT, Input::RIGHT, Input::RIGHT];
                *held = ways[self.random.u32(..5) as usize];
                for &button in &self.buttons {
                    let one_in = if button == Input::JUMP { 2 } else { 6 };
                    if self.random.u32(..one_in) == 0 {
                        *held |= button;
                    }
                }
                for (which, ranges) in &self.analog {
                    if self.random.bool() {
                        let position = ranges.clone().map(|range| self.random.i32(range));
                        *held = held.with_analog(*which, position);
                    }
                }
            }
        }
        &self.held
    }
}

/// A stick goes anywhere, and the pointer stays over the first level.
fn ranges(game: &Game, which: Analog) -> [RangeInclusive<i32>; 2] {
    if which != Analog::Pointer {
        return [-which.limit()..=which.limit(), -which.limit()..=which.limit()];
    }
    let level = World::new(game).level_bounds();
    [[level.left, level.right], [level.bottom, level.top]].map(|edges| {
        let [low, high] = edges.map(|edge| (edge * Analog::SCALE).to_f64() as i32);
        low..=high
    })
}
