//! Shortens a route for as long as it is allowed to.
//!
//! The route is cut into [`Leg`]s at its doors. A [`Beam`] search looks for a quicker way through each, and
//! then does so again at a greater width. A quicker leg is kept if the rest of the route still works after it.

mod beam;
mod leg;

use fastrand::Rng;
use gamma_engine::{EventKind, Fixed, Input, World};

use self::beam::Beam;
use self::leg::Leg;
use super::Search;
use super::keys::History;
use super::tree::Tree;

/// How many states the beam of the first pass keeps, and by what each pass multiplies that.
const FIRST_WIDTH: f64 = 8.0;
const GROWTH: f64 = 1.5;
/// About how much memory a beam takes for each of its states at each tick, to remember the way there.
const BYTES_PER_LINK: usize = 8;

/// A state of play.
#[derive(Clone)]
struct State {
    world: World,
    history: History,
    /// How often its input has changed.
    changes: u32,
}

impl<'a> Search<'a> {
    /// Inputs that reach a target no later than `inputs`, which must do so. `goes_on` is told how many ticks
    /// have been simulated.
    pub(crate) fn shorten(
        &mut self,
        mut inputs: Vec<Input>,
        goes_on: impl Fn(u64) -> bool,
    ) -> Vec<Input> {
        for pass in 1.. {
            if !goes_on(self.ticks) {
                break;
            }
            // A search of its own for each pass has all the memory, and other luck.
            *self = Self {
                ticks: self.ticks,
                window: self.window,
                world_bytes: self.world_bytes,
                random: Rng::with_seed(pass),
                ..Self::new(self.game_info, self.targets.clone(), self.memory)
            };
            if self.window > 1 {
                // A beam's routes are all too tight, so it takes the best of many plain searches.
                while self.found.is_none() && goes_on(self.ticks) && self.bytes() < self.memory / 2
                {
                    self.advance();
                }
                inputs = self.found.take().filter(|it| it.len() < inputs.len()).unwrap_or(inputs);
            } else {
                self.shorten_legs(&mut inputs, pass, &goes_on);
            }
        }
        inputs
    }

    fn shorten_legs(&mut self, inputs: &mut Vec<Input>, pass: u64, goes_on: impl Fn(u64) -> bool) {
        let mut state = State {
            world: self.tree.world(Tree::ROOT),
            history: self.tree.history(Tree::ROOT),
            changes: 0,
        };
        let (mut first, width) = (0, (FIRST_WIDTH * GROWTH.powi(pass as i32 - 1)) as usize);
        while first < inputs.len() && goes_on(self.ticks) {
            let leg = Leg::new(self, state.clone(), &inputs[first..], pass);
            let bytes = 4 * self.world_bytes + BYTES_PER_LINK * leg.inputs.len();
            let (width, random) = (width.min(self.memory / 2 / bytes).max(1), self.random.fork());
            let mut beam = Beam::new(self, &leg, state.clone(), width, random);
            let mut quicker = None;
            while quicker.is_none() && beam.has_hope() && goes_on(self.ticks + beam.ticks) {
                quicker = beam.advance();
            }
            let (ticks, mut length) = (beam.ticks, leg.inputs.len());
            if let Some((whole, ticks_of_leg)) = quicker {
                inputs.truncate(first);
                inputs.extend(whole);
                length = ticks_of_leg;
            }
            self.ticks += ticks + length as u64;
            for &input in &inputs[first..first + length] {
                state.step(self, input);
            }
            first += length;
        }
    }
}

impl State {
    /// Plays one tick, and returns whether it reaches a target.
    fn step(&mut self, search: &Search, input: Input) -> bool {
        let character = self.world.character().handle();
        self.changes += u32::from(input != self.world.character().held());
        self.world.step(&[input]);
        search.keys[self.world.level()].follow(&self.world, &mut self.history);
        search.targets.met(&self.world, character).next().is_some()
    }

    /// Becomes a copy of `other`, reusing its own memory.
    fn restore(&mut self, other: &Self) {
        self.world.restore(&other.world);
        (self.history, self.changes) = (other.history, other.changes);
    }

    /// The height at which the character stands, if it does.
    fn floor(&self) -> Option<Fixed> {
        Some(self.world.character()).filter(|it| it.is_grounded()).map(|it| it.bounds().bottom)
    }

    /// Whether the latest tick went through a door.
    fn has_arrived(&self) -> bool {
        self.world.events().iter().any(|it| it.kind == EventKind::Arrived)
    }
}
