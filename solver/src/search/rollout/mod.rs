//! Plays on for a few seconds from one state, and samples the states that it passes through.

mod policy;

use fastrand::Rng;
use gamma_engine::{Entity, EntityRef, Input, World};

use super::Search;
use super::heuristic::Heuristic;
use super::keys::{History, Sample, is_supported};
use super::moves::Moves;
use super::tree::NodeId;

/// The longest that a dead character is waited for, in ticks.
const LONGEST_DEATH: usize = 600;

/// A rollout that is to be played.
pub(super) struct Job {
    pub(super) node: NodeId,
    pub(super) seed: u64,
    /// In percent: how often it ignores the heuristic, waits, or does anything else that is not plain.
    pub(super) randomness: u32,
    /// The most ticks that it waits for a lift or an enemy to come by.
    pub(super) patience: u32,
    /// Whether it waits for a character that has died to respawn.
    pub(super) may_die: bool,
}

/// What came of a [`Rollout`].
#[derive(Default)]
pub(super) struct Outcome {
    /// The world that it started from, if the tree had to replay that.
    pub(super) start: Option<World>,
    pub(super) inputs: Vec<Input>,
    pub(super) samples: Vec<Sample>,
    /// The targets that it reached, each with the number of inputs that it took.
    pub(super) met: Vec<(Entity, usize)>,
    pub(super) died: bool,
    /// The world at the last sample, unless the character is dead or the game has ended.
    pub(super) end: Option<World>,
}

/// A few seconds of play. It is over when the character dies or the state belongs in another archive.
pub(super) struct Rollout<'a> {
    search: &'a Search<'a>,
    heuristic: &'a Heuristic,
    moves: &'a Moves,
    job: &'a Job,
    random: Rng,
    world: World,
    history: History,
    outcome: Outcome,
    /// The cell of the latest sample, and whether the character was supported there.
    sampled_at: (usize, bool),
    is_over: bool,
}

impl<'a> Rollout<'a> {
    pub(super) fn run(search: &'a Search, heuristic: &'a Heuristic, job: &'a Job) -> Outcome {
        let world = search.tree.world(job.node);
        let start = (!search.tree.has_world(job.node)).then(|| world.clone());
        let mut rollout = Self {
            search,
            heuristic,
            moves: &search.moves[world.level()],
            job,
            random: Rng::with_seed(job.seed),
            history: search.tree.history(job.node),
            outcome: Outcome { start, ..Outcome::default() },
            sampled_at: location(&world, heuristic),
            world,
            is_over: false,
        };
        rollout.play();
        rollout.finish()
    }

    fn character(&self) -> EntityRef<'_> {
        self.world.character()
    }

    fn is_supported(&self) -> bool {
        is_supported(self.character())
    }

    fn ticks(&self) -> usize {
        self.outcome.inputs.len()
    }

    /// Holds `input` for at most `ticks`, stopping early after a tick that leaves `is_enough` true.
    fn hold(&mut self, input: Input, ticks: u32, is_enough: impl Fn(&Self) -> bool) {
        for _ in 0..ticks {
            if self.is_over {
                return;
            }
            let is_eventful = self.step(input);
            self.is_over = !self.character().is_alive()
                || self.world.is_finished()
                || (is_eventful && self.has_left_archive());
            if !self.is_over && location(&self.world, self.heuristic) != self.sampled_at {
                self.sample();
            }
            if is_enough(self) {
                return;
            }
        }
    }

    fn finish(mut self) -> Outcome {
        self.outcome.died = !self.character().is_alive();
        let until = self.ticks() + LONGEST_DEATH;
        while self.job.may_die && !self.character().is_alive() && self.ticks() < until {
            self.step(Input::NONE);
        }
        if self.character().is_alive() && !self.world.is_finished() {
            // A game's own rules may change what lasts with no event.
            if self.moves.has_own_rules {
                self.search.keys[self.world.level()].refresh(&self.world, &mut self.history);
            }
            if self.has_left_archive() {
                (self.history.age, self.history.own_events) = (0, 0);
            }
            self.outcome.samples.pop_if(|last| last.ticks == self.outcome.inputs.len());
            self.sample();
            self.outcome.end = Some(self.world);
        }
        self.outcome
    }

    /// Plays one tick, and returns whether it may have changed what lasts.
    fn step(&mut self, input: Input) -> bool {
        let character = self.character().handle();
        self.world.step(&[input]);
        self.outcome.inputs.push(input);
        let (met, ticks) = (self.search.targets.met(&self.world, character), self.ticks());
        self.outcome.met.extend(met.map(|target| (target, ticks)));
        self.search.keys[self.world.level()].follow(&self.world, &mut self.history)
    }

    fn sample(&mut self) {
        self.sampled_at = location(&self.world, self.heuristic);
        let keys = &self.search.keys[self.world.level()];
        self.outcome.samples.push(keys.sample(&self.world, self.history, self.ticks()));
    }

    fn has_left_archive(&self) -> bool {
        self.history.archive() != self.search.tree.history(self.job.node).archive()
    }
}

/// The character's cell, and whether it is supported.
fn location(world: &World, heuristic: &Heuristic) -> (usize, bool) {
    (heuristic.cell_at(world.character().bounds().position()), is_supported(world.character()))
}
