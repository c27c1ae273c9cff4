//! The worlds of the last few ticks, played again whenever a guess turns out wrong.
//!
//! A tick is *confirmed* once every input up to it is known. The frames from the latest confirmed
//! tick on are always in the ring, so there is always a right one to go back to.

use std::collections::VecDeque;

use gamma_engine::{Input, TICKS_PER_SECOND, World};

use super::events::EventFilter;
use super::{MOST_GUESSES, MOST_PLAYERS};
use crate::packet::Checksum;

/// Enough that a tick is still there after the call that confirms it.
const FRAMES: u64 = MOST_GUESSES + 4;
/// The peers compare their hashes every so many ticks.
const CHECKSUM_PERIOD: u64 = TICKS_PER_SECOND as u64 / 2;
const MOST_CHECKSUMS: usize = 16;

pub(super) type Inputs = [Input; MOST_PLAYERS];

/// A world, with the inputs and the events of its latest tick.
#[derive(Clone)]
pub(super) struct Frame {
    pub(super) world: World,
    pub(super) inputs: Inputs,
}

/// Ticks here count from the start of the session.
pub(super) struct Prediction {
    /// A copy of the latest world, whose events are those that are due to be shown.
    pub(super) shown: World,
    pub(super) tick: u64,
    pub(super) confirmed: u64,
    pub(super) rollbacks: u64,
    /// Of recent confirmed ticks, oldest first.
    pub(super) checksums: VecDeque<Checksum>,
    /// A ring, by tick.
    frames: Vec<Frame>,
    filter: EventFilter,
}

impl Prediction {
    pub(super) fn new(world: World, player: usize) -> Self {
        let frame = Frame { world: world.clone(), inputs: Inputs::default() };
        Self {
            checksums: [Checksum { tick: 0, hash: world.hash() }].into(),
            shown: world,
            tick: 0,
            confirmed: 0,
            rollbacks: 0,
            frames: vec![frame; FRAMES as usize],
            filter: EventFilter::new(player),
        }
    }

    /// The frame in which the world's own count of ticks is this, if it is recent and confirmed.
    pub(super) fn confirmed_frame(&self, world_tick: u64) -> Option<&Frame> {
        let age = self.shown.tick().checked_sub(world_tick).filter(|&age| age < FRAMES)?;
        let tick = self.tick.checked_sub(age).filter(|&tick| tick <= self.confirmed)?;
        Some(&self.frames[place(tick)])
    }

    /// Plays one more tick, after going back to the first whose inputs have changed. `inputs_after`
    /// gives those for the step from a tick, and the first `known` of them are no guesses.
    pub(super) fn advance(&mut self, inputs_after: impl Fn(u64) -> Inputs, known: u64) {
        let is_wrong = |&tick: &u64| inputs_after(tick) != self.frames[place(tick + 1)].inputs;
        let last_right = (self.confirmed..self.tick).find(is_wrong).unwrap_or(self.tick);
        self.rollbacks += u64::from(last_right < self.tick);
        for tick in last_right..=self.tick {
            let pair = self.frames.get_disjoint_mut([place(tick), place(tick + 1)]);
            let [before, after] = pair.expect("the ring has more than one frame");
            after.world.restore(&before.world);
            after.inputs = inputs_after(tick);
            after.world.step(&after.inputs);
        }
        self.tick += 1;
        let was_confirmed = std::mem::replace(&mut self.confirmed, known.min(self.tick));
        self.shown.restore(&self.frames[place(self.tick)].world);
        self.filter.go_back(last_right, was_confirmed, self.tick);
        for tick in was_confirmed + 1..=self.tick {
            let (world, is_confirmed) = (&self.frames[place(tick)].world, tick <= self.confirmed);
            self.shown.adopt_events(world, |event| match self.filter.must_wait(event, world) {
                true => is_confirmed,
                false => tick > last_right && self.filter.is_new(event, tick),
            });
            if is_confirmed && tick.is_multiple_of(CHECKSUM_PERIOD) {
                self.checksums.drain(..(self.checksums.len() + 1).saturating_sub(MOST_CHECKSUMS));
                self.checksums.push_back(Checksum { tick, hash: world.hash() });
            }
        }
    }
}

fn place(tick: u64) -> usize {
    (tick % FRAMES) as usize
}
