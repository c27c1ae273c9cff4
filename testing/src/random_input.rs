//! A player who presses keys at random.

use gamma_engine::{Game, Input};

/// Inputs that depend only on a seed. Each is held for a while, as a person would hold it.
pub struct RandomInput {
    random: fastrand::Rng,
    /// Every action but `left`, `right` and `pause`.
    buttons: Vec<Input>,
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
            }
        }
        &self.held
    }
}
