//! Plays on for a few seconds from one state, and samples the states that it passes through.

mod aiming;
mod fairness;
mod lifts;
mod policy;
mod reflexes;

use fastrand::Rng;
use gamma_engine::{Entity, EntityRef, EventKind, Input, World};

use self::reflexes::Reflexes;
use super::Search;
use super::archive::Archive;
use super::heuristic::Heuristic;
use super::keys::{History, Sample};
use super::moves::Moves;
use super::tree::NodeId;
use crate::stock::{self, is_supported};

/// The longest that a dead character is waited for, in ticks.
const LONGEST_DEATH: usize = 600;

/// A rollout that is to be played.
pub(super) struct Job {
    pub(super) node: NodeId,
    pub(super) seed: u64,
    /// In percent: how often it ignores the heuristic, waits, or does anything else that is not plain.
    pub(super) randomness: u32,
    /// How often its bucket has been tried before.
    pub(super) tries: u32,
    /// Whether it waits for a character that has died to respawn.
    pub(super) may_die: bool,
    /// Whether it goes on with a character that has been hurt.
    pub(super) may_be_hurt: bool,
}

/// What came of a [`Rollout`].
#[derive(Default)]
pub(super) struct Outcome {
    /// The world that it started from, if the tree had to replay that.
    pub(super) start: Option<World>,
    pub(super) inputs: Vec<Input>,
    /// The ticks that it played besides those, to measure windows.
    pub(super) other_ticks: u64,
    pub(super) samples: Vec<Sample>,
    /// The targets that it reached, each with the number of inputs that it took.
    pub(super) met: Vec<(Entity, usize)>,
    /// What it has collected, used, harmed or gone through, and any subgoal that it has got to.
    pub(super) visited: Vec<Entity>,
    pub(super) died: bool,
    /// The world at the last sample, unless the character is dead or the game has ended.
    pub(super) end: Option<World>,
}

/// A few seconds of play. It is over when the character dies or the state belongs in another archive.
pub(super) struct Rollout<'a> {
    search: &'a Search<'a>,
    archive: &'a Archive,
    heuristic: &'a Heuristic,
    moves: &'a Moves,
    job: &'a Job,
    random: Rng,
    world: World,
    history: History,
    outcome: Outcome,
    /// The cell of the latest sample, and whether the character was supported there.
    sampled_at: (usize, bool),
    /// For how many ticks the character has been supported.
    supported_for: u32,
    /// Its state belongs in another archive.
    has_left: bool,
    reflexes: Reflexes,
    is_over: bool,
    /// The character has been hurt, which the job does not allow.
    is_spoiled: bool,
}

impl<'a> Rollout<'a> {
    pub(super) fn run(search: &'a Search, archive: &'a Archive, job: &'a Job) -> Outcome {
        let (world, heuristic) = (search.tree.world(job.node), &*archive.guide);
        let start = (!search.tree.has_world(job.node)).then(|| world.clone());
        let mut rollout = Self {
            search,
            archive,
            heuristic,
            moves: &heuristic.moves,
            job,
            random: Rng::with_seed(job.seed),
            history: search.tree.history(job.node),
            outcome: Outcome { start, ..Outcome::default() },
            sampled_at: location(&world, heuristic),
            supported_for: 2 * u32::from(is_supported(world.character())),
            has_left: false,
            world,
            reflexes: Reflexes::default(),
            is_over: false,
            is_spoiled: false,
        };
        rollout.play();
        rollout.await_lists();
        rollout.settle();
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
            let input = self.with_reflexes(input);
            self.advance(input);
            self.read();
            if is_enough(self) {
                return;
            }
        }
    }

    /// Plays one tick unless the rollout is over, and samples its state if that is in a new place.
    fn advance(&mut self, input: Input) {
        if self.is_over {
            return;
        }
        let is_eventful = self.step(input);
        let own = self.character().handle();
        self.is_spoiled = !self.job.may_be_hurt
            && self.world.events().iter().any(|it| it.kind == EventKind::Hurt && it.entity == own);
        let location = location(&self.world, self.heuristic);
        self.supported_for = if location.1 { self.supported_for + 1 } else { 0 };
        self.has_left |= is_eventful && self.leaves_archive(&self.history);
        self.is_over = self.is_spoiled
            || !self.character().is_alive()
            || self.world.is_finished()
            || (self.has_left && self.may_stop());
        if !self.is_over && location != self.sampled_at && self.may_stop() {
            self.sample();
        }
    }

    fn finish(mut self) -> Outcome {
        self.outcome.died = !self.character().is_alive();
        let until = self.ticks() + LONGEST_DEATH;
        while self.job.may_die && !self.character().is_alive() && self.ticks() < until {
            self.step(Input::NONE);
        }
        let goes_on = self.character().is_alive() && !self.world.is_finished() && !self.is_spoiled;
        if goes_on {
            // A game's own code may change what lasts with no event.
            if self.moves.has_own_code {
                self.search.keys[self.world.level()].refresh(&self.world, &mut self.history);
            }
            if self.leaves_archive(&self.history) {
                (self.history.age, self.history.own_events) = (0, 0);
            }
            if self.may_stop() {
                self.outcome.samples.pop_if(|last| last.ticks == self.outcome.inputs.len());
                self.sample();
            }
        }
        if self.search.window > 1 {
            self.keep_to_window();
        }
        let has_end =
            goes_on && self.outcome.samples.last().is_some_and(|it| it.ticks == self.ticks());
        Outcome { end: has_end.then_some(self.world), ..self.outcome }
    }

    /// Plays one tick, and returns whether it may have changed what lasts.
    fn step(&mut self, input: Input) -> bool {
        let character = self.character().handle();
        self.world.step(&[input]);
        self.outcome.inputs.push(input);
        let (met, ticks) = (self.search.targets.met(&self.world, character), self.ticks());
        self.outcome.met.extend(met.map(|target| (target, ticks)));
        if self.archive.subgoals.current().is_some() {
            self.note_visits();
        }
        self.search.keys[self.world.level()].follow(&self.world, &mut self.history)
    }

    fn note_visits(&mut self) {
        use EventKind::*;
        let visited = self.world.events().iter().filter_map(|event| match event.kind {
            Collected | Used | Hurt | Died | Broke | Switched | Opened => Some(event.entity),
            Door => event.other,
            _ => None,
        });
        self.outcome.visited.extend(visited);
        // It is not enough to touch an enemy, or what waits for `up`.
        let own = self.world.character().bounds().grown(0.01);
        let aim = self.archive.subgoals.aim(&self.world).filter(|it| it.bounds().overlaps(&own));
        let aim = aim.filter(|&it| !stock::is_foe(it) && self.world.prompts().is_empty());
        self.outcome.visited.extend(aim.map(|it| it.handle()));
        self.outcome.visited.dedup();
    }

    fn sample(&mut self) {
        self.sampled_at = location(&self.world, self.heuristic);
        let keys = &self.search.keys[self.world.level()];
        self.outcome.samples.push(keys.sample(&self.world, self.history, self.ticks()));
    }

    fn leaves_archive(&self, history: &History) -> bool {
        history.archive() != self.search.tree.history(self.job.node).archive()
    }
}

/// The character's cell, and whether it is supported.
fn location(world: &World, heuristic: &Heuristic) -> (usize, bool) {
    (heuristic.cell_at(world.character().bounds().position()), is_supported(world.character()))
}
