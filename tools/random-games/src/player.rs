//! A player who presses keys at random, but keeps to one direction for long enough to get somewhere.

use fastrand::Rng;
use gamma_engine::{Input, Layers, Side, World};

/// Chooses each tick's input from its seed and from what is just ahead of the character.
#[derive(Clone, Debug)]
pub struct Player {
    random: Rng,
    side: Side,
    held: Input,
    /// The ticks until it chooses `side` again.
    side_for: u32,
    /// The ticks until it chooses `held` again.
    held_for: u32,
}

impl Player {
    /// The player of this seed.
    pub fn new(seed: u64) -> Self {
        let random = Rng::with_seed(seed);
        Self { random, side: Side::Right, held: Input::NONE, side_for: 0, held_for: 0 }
    }

    /// What to hold in the next tick. It never presses `pause`.
    pub fn input(&mut self, world: &World) -> Input {
        if self.side_for == 0 {
            let goes_back = self.random.u32(..5) == 0;
            self.side = if goes_back { Side::Left } else { Side::Right };
            self.side_for = self.random.u32(30..if goes_back { 120 } else { 300 });
        }
        let must_jump = world.character().is_grounded() && self.sees_obstacle(world);
        let run = if self.side == Side::Left { Input::LEFT } else { Input::RIGHT };
        if must_jump && self.random.bool() {
            // A jump needs a fresh press.
            (self.held, self.held_for) = match self.held.has(Input::JUMP) {
                true => (run, 1),
                false => (run | Input::JUMP, self.random.u32(25..50)),
            };
        } else if self.held_for == 0 {
            let percents = [
                (run, 92),
                (Input::JUMP, 20),
                (Input::UP, 30),
                (Input::DOWN, 15),
                (Input::DASH, 15),
                (Input::FIRE, 30),
            ];
            let chosen = percents.into_iter().filter(|it| self.random.u32(..100) < it.1);
            self.held = chosen.fold(Input::NONE, |held, (action, _)| held | action);
            self.held_for = self.random.u32(2..25);
        }
        self.side_for -= 1;
        self.held_for -= 1;
        self.held
    }

    /// Whether a wall, a drop or something deadly is just ahead.
    fn sees_obstacle(&self, world: &World) -> bool {
        let character = world.character();
        let next_step = character.bounds().beyond(self.side, 0.5).moved((0, -0.25));
        let mut is_deadly = false;
        world.each_overlapping(next_step, Layers::ALL, |other, _| {
            is_deadly |= other.has_tag("deathtouch")
        });
        is_deadly
            || (character.room(self.side, 0.5) < 0.5 && character.slope_ahead(self.side, 0.5) == 0)
            || character.solids_in(next_step).is_none()
    }
}
