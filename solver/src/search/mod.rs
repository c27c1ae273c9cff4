//! Looks for a way to the goal by playing the game. The algorithm is Go-Explore.
//!
//! The search keeps an [`Archive`] of the states that it has reached for each arrangement of gates,
//! keys and switches. It picks a state, best first by a [`Heuristic`], plays a short random
//! [`Rollout`] from it, and adds the states that are new. A [`Tree`] holds the inputs to each state.
//!
//! It works in rounds of parallel rollouts. The invariant is that what a round tries depends only on
//! the rounds before it, and that its outcomes are added in order. The result is therefore the same
//! on any number of threads.

mod archive;
mod heuristic;
mod keys;
mod moves;
mod report;
mod rollout;
mod tree;

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use fastrand::Rng;
use gamma_engine::{Entity, Input, World};
use rayon::prelude::*;

use self::archive::{Archive, Strategy};
use self::heuristic::Heuristic;
use self::keys::{History, Keys, Sample};
use self::moves::Moves;
use self::rollout::{Job, Outcome, Rollout};
use self::tree::{NodeId, Tree};
use crate::goal::Targets;
use crate::info::GameInfo;

/// A round has more rollouts, within these limits, the longer the search has gained nothing.
const ROLLOUTS_PER_ROUND: (usize, usize) = (2, 256);
/// After so many rollouts with no gain, every other one is chosen by [`Strategy::Exploring`].
const ROLLOUTS_BEFORE_EXPLORING: usize = 100;
/// The search lets the character die after so many rollouts with no gain for each bucket, and within
/// these limits.
const ROLLOUTS_BEFORE_DYING: (usize, usize, usize) = (40, 4000, 30_000);

/// A round compares about this many archives on average, however many there are.
const ARCHIVES_COMPARED: usize = 256;

pub(crate) struct Search<'a> {
    game_info: &'a GameInfo,
    /// By level.
    moves: Vec<Moves>,
    keys: Vec<Keys>,
    /// What it is still looking for.
    pub(crate) targets: Targets,
    /// By level: the fewest doors from it to a level with a target.
    door_counts: Vec<u32>,
    /// By [`History::layout`].
    heuristics: HashMap<u64, Arc<Heuristic>>,
    /// How many rollouts are left before the heuristics are rebuilt for changed targets.
    rebuild_in: Option<usize>,
    archives: Vec<Archive>,
    /// How many buckets they have in all.
    buckets: usize,
    /// The archive of the latest round, and how many rounds are left before all are compared again.
    chosen: (usize, usize),
    /// By [`History::archive`]: an index into `archives`.
    archives_by_key: HashMap<u64, usize>,
    tree: Tree,
    random: Rng,
    /// The budget, in bytes. Worlds take up to a quarter of it, and building a heuristic an eighth.
    memory: usize,
    /// About how much memory the largest world so far holds.
    world_bytes: usize,
    heuristic_bytes: usize,
    /// How many rollouts there have been since it last got nearer to a target.
    pub(crate) idle_rollouts: usize,
    /// How many ticks it has simulated.
    pub(crate) ticks: u64,
    /// The targets that it has reached and not yet dropped.
    met: Vec<Entity>,
    /// The inputs that first reached a target.
    pub(crate) found: Option<Vec<Input>>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(game_info: &'a GameInfo, targets: Targets, memory: usize) -> Self {
        let (start, has_own_rules) = (game_info.start(), game_info.unknown_rule.is_some());
        let levels = || game_info.levels.iter();
        let keys: Vec<_> = levels().map(|it| Keys::new(it, has_own_rules)).collect();
        let mut history = History::default();
        keys[start.level()].refresh(start, &mut history);
        let sample = keys[start.level()].sample(start, history, 0);
        let mut search = Self {
            game_info,
            moves: levels().map(|it| Moves::new(it, has_own_rules)).collect(),
            keys,
            door_counts: door_counts(game_info, &targets.entities),
            targets,
            heuristics: HashMap::new(),
            rebuild_in: None,
            archives: Vec::new(),
            buckets: 1,
            chosen: (0, 0),
            archives_by_key: HashMap::new(),
            tree: Tree::new(start.clone(), history),
            random: Rng::with_seed(0),
            memory,
            world_bytes: 1,
            heuristic_bytes: 0,
            idle_rollouts: 0,
            ticks: 0,
            met: Vec::new(),
            found: None,
        };
        search.archive_of(start, Tree::ROOT, 0);
        search.archives[0].offer(&sample, 0, &mut search.random, || Tree::ROOT);
        search
    }

    /// About how much memory it holds and cannot give back.
    pub(crate) fn bytes(&self) -> usize {
        // While the heuristics are rebuilt, the old ones are still in use.
        Archive::bytes(self.archives.len(), self.buckets)
            + 2 * self.heuristic_bytes
            + self.tree.bytes()
    }

    /// Stops looking for the targets that it has reached, and for `others`.
    pub(crate) fn drop_targets(&mut self, others: impl IntoIterator<Item = Entity>) {
        for entity in self.met.drain(..).chain(others) {
            if self.targets.entities.remove(&entity) {
                // A rollout takes about as long as building a kilobyte of heuristic.
                self.rebuild_in.get_or_insert(self.heuristic_bytes >> 10);
            }
        }
    }

    /// Plays one round.
    pub(crate) fn advance(&mut self) {
        // The tree keeps half of the worlds that fit in memory, and each rollout holds two of the rest.
        let worlds = (self.memory / 4 / self.world_bytes).max(4);
        let (fewest, most) = ROLLOUTS_PER_ROUND;
        let count = (self.idle_rollouts / 8).clamp(fewest, most).min(worlds / 4);
        self.rebuild_in = self.rebuild_in.map(|left| left.saturating_sub(count));
        if self.rebuild_in.take_if(|left| *left == 0).is_some() {
            self.rebuild_heuristics();
        }
        let (archive, (each, fewest, most)) = (self.next_archive(), ROLLOUTS_BEFORE_DYING);

        let may_die = self.idle_rollouts >= (each * self.buckets).clamp(fewest, most);
        let jobs: Vec<_> = (0..count).map(|number| self.plan(archive, number, may_die)).collect();
        let heuristic = &self.archives[archive].heuristic;
        let outcomes: Vec<_> =
            jobs.par_iter().map(|job| Rollout::run(self, heuristic, job)).collect();
        self.idle_rollouts = self.idle_rollouts.saturating_add(count);
        // A world grows as things are spawned in it, so each large round measures one.
        if let Some(world) = outcomes.get(16).and_then(|outcome| outcome.start.as_ref()) {
            self.measure(world, self.archives[archive].depth);
        }
        let heuristic_limit = self.heuristic_bytes + self.memory / 32;
        for (job, outcome) in jobs.iter().zip(outcomes) {
            self.record(archive, job.node, outcome, heuristic_limit);
        }
        self.tree.remember(self.archives[archive].first, None);
        self.tree.keep_worlds(worlds / 2);
    }

    /// The archive that has had least of its share, which is larger the deeper and the wider it is.
    /// Among very many, most rounds compare only the newest and the one that was chosen last.
    fn next_archive(&mut self) -> usize {
        let (count, (last, rounds_left)) = (self.archives.len(), self.chosen);
        let first = if rounds_left == 0 { 0 } else { count - ARCHIVES_COMPARED };
        let candidates = || (first..count).rev().chain([last]).map(|it| (it, &self.archives[it]));
        let deepest = candidates().map(|(_, archive)| archive.depth).max().unwrap_or(0);
        let used =
            |it: &Archive| it.effort().saturating_mul(u64::from(1 + deepest - it.depth).pow(2));
        let next = candidates().min_by_key(|(_, archive)| used(archive)).map_or(0, |it| it.0);
        self.chosen = (next, rounds_left.checked_sub(1).unwrap_or(count / ARCHIVES_COMPARED));
        next
    }

    fn plan(&mut self, archive: usize, number: usize, may_die: bool) -> Job {
        let explores = self.idle_rollouts >= ROLLOUTS_BEFORE_EXPLORING && number % 2 == 1;
        let strategy = if explores { Strategy::Exploring } else { Strategy::Greedy };
        let (node, tries) = self.archives[archive].pick(strategy, &mut self.random);
        // The plain move comes first, so that easy stretches get tidy tapes.
        let randomness = if explores { 100 } else { tries.saturating_mul(20).min(100) };
        Job { node, seed: self.random.u64(..), randomness, patience: tries.min(150) * 16, may_die }
    }

    /// Adds what a rollout from `parent` found. Its last state is dropped if that needs a new
    /// heuristic, and those hold more than `limit` bytes.
    fn record(&mut self, archive: usize, parent: NodeId, mut outcome: Outcome, limit: usize) {
        self.tree.remember(parent, outcome.start);
        self.ticks += outcome.inputs.len() as u64;
        if let (None, Some(&(_, ticks))) = (&self.found, outcome.met.first()) {
            self.found = Some([&self.tree.inputs(parent), &outcome.inputs[..ticks]].concat());
        }
        self.met.extend(outcome.met.iter().map(|&(target, _)| target));
        let inputs: Arc<[Input]> = outcome.inputs.into();
        let end = outcome.end.zip(outcome.samples.pop_if(|it| it.ticks == inputs.len()));
        let has_air_moves = self.moves[self.archives[archive].level].has_air_moves();
        let in_air = if has_air_moves { 2 } else { 5 } + 3 * u64::from(outcome.died);
        let (mut has_gained, known) = (false, self.archives[archive].cells().len());
        for sample in &outcome.samples {
            let keep = || self.tree.add(parent, &inputs, sample);
            has_gained |= self.archives[archive].offer(sample, in_air, &mut self.random, keep);
        }
        self.buckets += self.archives[archive].cells().len() - known;
        if let Some((world, sample)) = end
            && !(outcome.died && self.was_reached_alive(&world, &sample))
            && (self.heuristic_bytes <= limit
                || self.heuristics.contains_key(&sample.history.layout))
        {
            let node = self.tree.add(parent, &inputs, &sample);
            let depth = self.archives[archive].depth + u32::from(!sample.history.has_died);
            let home = self.archive_of(&world, node, depth);
            self.buckets += usize::from(!self.archives[home].has(&sample));
            let keep = || {
                self.tree.remember(node, Some(world));
                node
            };
            has_gained |= self.archives[home].offer(&sample, in_air, &mut self.random, keep);
        }
        if has_gained {
            self.idle_rollouts = 0;
        }
    }

    /// Whether a state much like this one, which follows a death, has been reached without any.
    fn was_reached_alive(&self, world: &World, sample: &Sample) -> bool {
        let mut history = sample.history;
        history.has_died = false;
        let alive = self.keys[world.level()].sample(world, history, 0);
        self.archives_by_key
            .get(&history.archive())
            .is_some_and(|&it| self.archives[it].has(&alive))
    }

    /// The index of the archive for the `world` at `node`. A new one has this `depth`.
    fn archive_of(&mut self, world: &World, node: NodeId, depth: u32) -> usize {
        let key = self.tree.history(node).archive();
        let number = *self.archives_by_key.entry(key).or_insert(self.archives.len());
        if number == self.archives.len() {
            // Measuring takes time for every level of the game, so a small level of a long game seldom does it.
            let levels = &self.game_info.levels;
            if number.is_power_of_two()
                || 16 * (levels[world.level()].objects.len() + 1) >= levels.len()
            {
                self.measure(world, depth);
            }
            let heuristic = self.heuristic(world, node);
            self.archives.push(Archive::new(world.level(), node, depth, heuristic));
        }
        number
    }

    /// Allows for worlds as large as this one, which has been in at most `depth` other levels.
    fn measure(&mut self, world: &World, depth: u32) {
        let levels = self.game_info.levels.len().min(depth as usize + 1);
        // Varints make a saved world about a fifth of the size of a live one.
        self.world_bytes = self.world_bytes.max(4096 * levels + 5 * world.save().len());
    }

    /// The heuristic for the `world` at `node`.
    fn heuristic(&mut self, world: &World, node: NodeId) -> Arc<Heuristic> {
        let layout = self.tree.history(node).layout;
        if !self.heuristics.contains_key(&layout) {
            let heuristic = Heuristic::new(self, world);
            self.heuristic_bytes += heuristic.bytes();
            self.heuristics.insert(layout, heuristic.into());
        }
        self.heuristics[&layout].clone()
    }

    fn rebuild_heuristics(&mut self) {
        self.door_counts = door_counts(self.game_info, &self.targets.entities);
        (self.heuristics, self.heuristic_bytes, self.idle_rollouts) = Default::default();
        for number in 0..self.archives.len() {
            let first = self.archives[number].first;
            let heuristic = self.heuristic(&self.tree.world(first), first);
            self.archives[number].set_heuristic(heuristic);
        }
    }
}

/// For each level, the fewest doors from it to one that has a target: a breadth-first search backwards.
fn door_counts(game_info: &GameInfo, targets: &BTreeSet<Entity>) -> Vec<u32> {
    let mut counts = vec![u32::MAX; game_info.levels.len()];
    let (mut entrances, mut queue) = (vec![Vec::new(); counts.len()], VecDeque::new());
    for (level, info) in game_info.levels.iter().enumerate() {
        for to in info.objects.iter().filter_map(|object| info.destination(object)) {
            entrances[to.level].push(level);
        }
        let has_target = info.objects.iter().any(|it| targets.contains(&it.entity));
        queue.extend(has_target.then_some((level, 0)));
    }
    while let Some((level, doors)) = queue.pop_front() {
        if doors < counts[level] {
            counts[level] = doors;
            queue.extend(entrances[level].iter().map(|&from| (from, doors + 1)));
        }
    }
    counts
}
