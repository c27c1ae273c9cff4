//! Looks for a way to the goal by playing the game. The algorithm is Go-Explore.
//!
//! The search keeps an [`Archive`] of the states that it has reached for each arrangement of gates,
//! keys and switches. It picks a state, best first by a [`Heuristic`], plays a short
//! [`Rollout`] from it, aimed or at random, and adds the states that are new. A [`Tree`] holds the inputs to each state.
//!
//! With a window, a rollout keeps only the moves that have it. [`fastest`] shortens a route once it is found.
//!
//! In a game with rules, [`Relevance`] says which values and entities tell archives apart too, and each
//! archive heads for its [`subgoals`] in turn.
//!
//! It works in rounds of parallel rollouts. The invariant is that what a round tries depends only on
//! the rounds before it, and that its outcomes are added in order. The result is therefore the same
//! on any number of threads.

mod archive;
mod fastest;
mod heuristic;
mod keys;
mod moves;
mod relevance;
mod report;
mod rollout;
mod steering;
mod subgoals;
mod tally;
mod tree;
mod visit;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use fastrand::Rng;
use gamma_engine::{Entity, Input, World};
use rayon::prelude::*;

use self::archive::{Archive, Strategy};
use self::heuristic::Heuristic;
use self::keys::{History, Keys, Sample};
use self::relevance::Relevance;
pub(crate) use self::relevance::amount;
use self::rollout::{Job, Outcome, Rollout};
use self::steering::{HeuristicKey, door_counts};
use self::tree::{NodeId, Tree};
pub(crate) use self::visit::{Digester, Visit};
use crate::goal::Targets;
use crate::info::GameInfo;
use crate::route::{Clocks, Recorder};

/// A round has more rollouts, within these limits, the longer the search has gained nothing.
const ROLLOUTS_PER_ROUND: (usize, usize) = (1, 256);
/// A search that roams gains nothing, and needs many rounds to get far.
const ROLLOUTS_PER_ROAMING_ROUND: (usize, usize) = (8, 16);
/// Fewer rollouts than this are not worth waking another thread for.
const ROLLOUTS_PER_THREAD: usize = 4;
/// After so many rollouts with no gain, every other one is chosen by [`Strategy::Exploring`].
const ROLLOUTS_BEFORE_EXPLORING: usize = 100;
/// The search lets the character die after so many rollouts with no gain for each bucket, and within
/// these limits.
const ROLLOUTS_BEFORE_DYING: (usize, usize, usize) = (40, 4000, 30_000);
/// It lets the character be hurt after so many rollouts with no gain.
const ROLLOUTS_BEFORE_HARM: usize = 300;
/// It has run dry after so many rollouts with no new bucket for each bucket, and at least the second number.
const ROLLOUTS_BEFORE_DRY: (usize, usize) = (40, 30_000);
/// Likewise after so many rollouts that got no nearer to a subgoal.
const FAILURES_BEFORE_EXPLORING: u32 = 24;

pub(crate) struct Search<'a> {
    game_info: &'a GameInfo,
    /// By level.
    keys: Vec<Keys<'a>>,
    relevance: Arc<Relevance<'a>>,
    /// What it is still looking for.
    pub(crate) targets: Targets,
    /// By level: the fewest doors from it to a level with a target.
    door_counts: Vec<u32>,
    heuristics: HashMap<HeuristicKey, Arc<Heuristic>>,
    /// By [`History::layout`] and subgoal: the most rollouts that have failed since it was last reached,
    /// and how often it has been.
    records: HashMap<(u64, Option<Entity>), (u32, u32)>,
    /// By [`History::family`]: indexes into `archives`.
    families: HashMap<u64, Vec<usize>>,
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
    /// How many there have been since it last made a bucket.
    barren_rollouts: usize,
    /// It takes only moves whose presses and releases have windows of so many ticks.
    pub(crate) window: u32,
    /// By level.
    clocks: Vec<Clocks>,
    /// How many ticks it has simulated.
    pub(crate) ticks: u64,
    /// The targets that it has reached and not yet dropped.
    met: Vec<Entity>,
    /// The inputs that first reached a target.
    pub(crate) found: Option<Vec<Input>>,
    /// Whether it has no goal but to get everywhere.
    is_roaming: bool,
    /// Whether the character may die however much the search is gaining.
    pub(crate) may_die: bool,
}

impl<'a> Search<'a> {
    pub(crate) fn new(game_info: &'a GameInfo, targets: Targets, memory: usize) -> Self {
        Self::starting_at(game_info, game_info.start(), targets, memory)
    }

    /// A search with no goal. It shows each death but plays on from none, and does not tell states apart by
    /// minor changes.
    pub(crate) fn roaming(game_info: &'a GameInfo, start: &World, memory: usize) -> Self {
        let mut search = Self::starting_at(game_info, start, Targets::none(), memory);
        search.keys.iter_mut().for_each(|keys| keys.ignores_minor = true);
        Self { is_roaming: true, may_die: true, ..search }
    }

    /// A search from any state of play.
    pub(crate) fn starting_at(
        game_info: &'a GameInfo,
        start: &World,
        targets: Targets,
        memory: usize,
    ) -> Self {
        let relevance = Arc::new(Relevance::new(game_info));
        let keys = Keys::by_level(game_info, &relevance);
        let has_rules = game_info.has_own_code || !relevance.is_empty();
        let clocks = game_info.levels.iter().map(|it| Clocks::new(it, has_rules)).collect();
        let mut history = History::default();
        keys[start.level()].refresh(start, &mut history);
        let sample = keys[start.level()].sample(start, history, 0);
        let mut search = Self {
            game_info,
            keys,
            relevance,
            door_counts: door_counts(game_info, &targets),
            targets,
            heuristics: HashMap::new(),
            records: HashMap::new(),
            families: HashMap::new(),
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
            barren_rollouts: 0,
            window: 1,
            clocks,
            ticks: 0,
            met: Vec::new(),
            found: None,
            is_roaming: false,
            may_die: false,
        };
        search.archive_of(start, Tree::ROOT, None);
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

    /// Whether it has long found nothing new, even by dying, so that going on is unlikely to help.
    pub(crate) fn is_dry(&self) -> bool {
        let (each, fewest) = ROLLOUTS_BEFORE_DRY;
        self.barren_rollouts.min(self.idle_rollouts) >= (each * self.buckets).max(fewest)
    }

    /// Traces routes to its targets, within its memory.
    pub(crate) fn recorder(&self) -> Recorder<'_> {
        Recorder::new(&self.targets, &self.clocks, self.memory / 64 / self.world_bytes)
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
        self.advance_watching(|_| true);
    }

    /// Plays one round, and returns how many rollouts that had. `goes_on` sees the end of each, and says
    /// whether to play on from there.
    pub(crate) fn advance_watching(&mut self, mut goes_on: impl FnMut(&Visit) -> bool) -> usize {
        // The tree keeps half of the worlds that fit in memory, and each rollout holds two of the rest.
        let worlds = (self.memory / 4 / self.world_bytes).max(4);
        let (fewest, most) =
            if self.is_roaming { ROLLOUTS_PER_ROAMING_ROUND } else { ROLLOUTS_PER_ROUND };
        let count = (self.idle_rollouts / 8).clamp(fewest, most).min(worlds / 4);
        self.rebuild_in = self.rebuild_in.map(|left| left.saturating_sub(count));
        if self.rebuild_in.take_if(|left| *left == 0).is_some() {
            self.rebuild_heuristics();
        }
        let (archive, (each, fewest, most)) = (self.next_archive(), ROLLOUTS_BEFORE_DYING);
        self.steer(archive);
        let may_die =
            self.may_die || self.idle_rollouts >= (each * self.buckets).clamp(fewest, most);
        let jobs: Vec<_> = (0..count).map(|number| self.plan(archive, number, may_die)).collect();
        let run = |job| Rollout::run(self, &self.archives[archive], job);
        let outcomes: Vec<_> = jobs.par_iter().with_min_len(ROLLOUTS_PER_THREAD).map(run).collect();
        let buckets = self.buckets;
        self.idle_rollouts = self.idle_rollouts.saturating_add(count);
        // A world grows as things are spawned in it, so each large round measures one.
        if let Some(world) = outcomes.get(16).and_then(|outcome| outcome.start.as_ref()) {
            self.measure(world, self.archives[archive].depth);
        }
        let heuristic_limit = self.heuristic_bytes + self.memory / 32;
        let visited: BTreeSet<_> = outcomes.iter().flat_map(|it| &it.visited).copied().collect();
        for (job, mut outcome) in jobs.iter().zip(outcomes) {
            if Visit::of(&outcome, job.node, &self.tree).is_some_and(|it| !goes_on(&it)) {
                (outcome.samples, outcome.end) = Default::default();
            } else if self.is_roaming && outcome.died && outcome.end.take().is_some() {
                outcome.samples.pop();
            }
            self.record(archive, job.node, outcome, heuristic_limit);
        }
        self.barren_rollouts =
            if self.buckets > buckets { 0 } else { self.barren_rollouts + count };
        self.review(archive, count, &visited);
        self.tree.remember(self.archives[archive].first, None);
        self.tree.keep_worlds(worlds / 2);
        count
    }

    fn plan(&mut self, archive: usize, number: usize, may_die: bool) -> Job {
        let subgoal = self.archives[archive].subgoals.current();
        let is_stuck = self.idle_rollouts >= ROLLOUTS_BEFORE_EXPLORING
            || subgoal.is_some_and(|it| it.failures >= FAILURES_BEFORE_EXPLORING);
        let explores = is_stuck && (self.idle_rollouts + number) % 2 == 1;
        let strategy = if explores { Strategy::Exploring } else { Strategy::Greedy };
        let (node, tries) = self.archives[archive].pick(strategy, &mut self.random);
        // The plain move comes first, so that easy stretches get tidy tapes.
        let is_random = explores || self.is_roaming;
        let randomness = if is_random { 100 } else { tries.saturating_mul(20).min(100) };
        let may_be_hurt = self.is_roaming || self.idle_rollouts >= ROLLOUTS_BEFORE_HARM;
        Job { node, seed: self.random.u64(..), randomness, tries, may_die, may_be_hurt }
    }

    /// Adds what a rollout from `parent` found. Its last state is dropped if that needs a new
    /// heuristic, and those hold more than `limit` bytes.
    fn record(&mut self, archive: usize, parent: NodeId, mut outcome: Outcome, limit: usize) {
        self.tree.remember(parent, outcome.start);
        self.ticks += outcome.inputs.len() as u64 + outcome.other_ticks;
        if let (None, Some(&(_, ticks))) = (&self.found, outcome.met.first()) {
            self.found = Some([&self.tree.inputs(parent), &outcome.inputs[..ticks]].concat());
        }
        self.met.extend(outcome.met.iter().map(|&(target, _)| target));
        let inputs: Arc<[Input]> = outcome.inputs.into();
        let mut end = outcome.end.zip(outcome.samples.pop_if(|it| it.ticks == inputs.len()));
        if let Some((world, sample)) = &mut end {
            sample.history =
                self.carried_over(&self.archives[archive], world.level(), sample.history);
        }
        let has_air_moves = self.archives[archive].heuristic.moves.has_air_moves();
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
                || self.heuristics.contains_key(&(sample.history.layout, None)))
        {
            let node = self.tree.add(parent, &inputs, &sample);
            let home = self.archive_of(&world, node, Some(archive));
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

    /// The history of a state that has come from an archive into `level`. Rules may have changed that as it
    /// was entered, so its share of the sum is replaced.
    fn carried_over(&self, from: &Archive, level: usize, mut history: History) -> History {
        if !self.relevance.is_empty() {
            let [old, new] =
                [from.level, level].map(|it| self.as_left(from, it).unwrap_or_default());
            history.everywhere += old - new;
        }
        history
    }

    /// Whether it has a bucket for a state that has come from an archive into `level`.
    fn has_reached(&self, from: &Archive, level: usize, sample: &Sample) -> bool {
        let key = self.carried_over(from, level, sample.history).archive();
        self.archives_by_key.get(&key).is_some_and(|&it| self.archives[it].has(sample))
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

    /// The index of the archive for the `world` at `node`. A new one has this `parent`.
    fn archive_of(&mut self, world: &World, node: NodeId, parent: Option<usize>) -> usize {
        let history = self.tree.history(node);
        let number = *self.archives_by_key.entry(history.archive()).or_insert(self.archives.len());
        if number == self.archives.len() {
            let depth = parent.map_or(0, |it| self.depth_after(it, world.level(), &history));
            // Measuring takes time for every level of the game, so a small level of a long game seldom does it.
            let levels = &self.game_info.levels;
            if number.is_power_of_two()
                || 16 * (levels[world.level()].objects.len() + 1) >= levels.len()
            {
                self.measure(world, depth);
            }
            let heuristic = self.heuristic(world, node, &[]);
            let mut archive = Archive::new(world.level(), node, depth, heuristic);
            (archive.parent, archive.subgoals) = (parent, self.no_subgoals_yet());
            self.archives.push(archive);
            if !self.relevance.counters.is_empty() {
                self.join_family(&history);
            }
        }
        number
    }

    /// Allows for worlds as large as this one, which has been in at most `depth` other levels.
    fn measure(&mut self, world: &World, depth: u32) {
        let levels = self.game_info.levels.len().min(depth as usize + 1);
        self.world_bytes = self.world_bytes.max(world_bytes(world, levels));
    }
}

/// About how much memory a world holds that has been in so many levels.
pub(crate) fn world_bytes(world: &World, levels: usize) -> usize {
    // Varints make a saved world about a fifth of the size of a live one.
    4096 * levels + 5 * world.save().len()
}
