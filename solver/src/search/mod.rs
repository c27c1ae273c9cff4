//! Looking for a way by playing the game.
//!
//! The search keeps a few moments for each place that the character has been. It goes back to one,
//! plays a few seconds on from there at random, and keeps whatever is new: the method of Go-Explore.
//! A rough map says which places are promising, and which way to lean.
//!
//! It works in rounds. What a round tries depends only on the rounds before, and its reports are
//! filed in order, so the result is the same on any number of threads.

mod attempt;
mod chapter;
mod guide;
mod player;
mod repertoire;
mod review;
mod situation;
mod tree;

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use fastrand::Rng;
use gamma_engine::{Entity, Game, Input, World};
use rayon::prelude::*;

use self::attempt::{Attempt, Report, Sighting};
use self::chapter::{Chapter, Mood};
use self::guide::Guide;
use self::player::Player;
use self::repertoire::Repertoire;
use self::situation::{History, Watchlist};
use self::tree::{NodeId, Tree};
use crate::goal::Targets;
use crate::survey::Atlas;

/// A round makes more attempts, up to the most, the longer there has been no gain.
const ATTEMPTS_PER_ROUND: (u32, u32) = (2, 256);
/// After so many attempts with no gain, every other one is made in a curious mood.
const ATTEMPTS_BEFORE_CURIOUS: u32 = 100;
/// Dying on purpose is worth a try after so many attempts with no gain for each place, within these limits.
const ATTEMPTS_BEFORE_DYING: (usize, RangeInclusive<usize>) = (40, 4000..=30_000);

pub(crate) struct Search<'a> {
    atlas: &'a Atlas,
    /// By level.
    repertoires: Vec<Repertoire>,
    watchlists: Vec<Watchlist>,
    targets: Targets,
    /// By level: the fewest doors from it to one with a target.
    journeys: Vec<u32>,
    /// By the digest of a layout.
    guides: HashMap<u64, Arc<Guide>>,
    /// How many attempts are left before the guides are redrawn for changed targets.
    redraw_in: Option<u32>,
    chapters: Vec<Chapter>,
    chapters_by_key: HashMap<u64, usize>,
    tree: Tree,
    random: Rng,
    /// In bytes. Worlds take up to a quarter of it, and drawing guides an eighth.
    memory: usize,
    /// About how much memory the largest world so far holds.
    world_bytes: usize,
    /// How much memory the guides hold, and how much they held when the round began.
    guide_bytes: (usize, usize),
    idle_attempts: u32,
    pub(crate) ticks: u64,
    /// The targets that were reached, and the inputs to the first.
    met: Vec<Entity>,
    found: Option<Vec<Input>>,
}

/// One attempt to be made.
struct Job {
    node: NodeId,
    seed: u64,
    whimsy: u32,
    patience: u32,
}

impl<'a> Search<'a> {
    pub(crate) fn new(game: &Game, atlas: &'a Atlas, targets: Targets, memory: usize) -> Self {
        let (start, is_strange) = (World::new(game), atlas.unknown_rule.is_some());
        let watchlists: Vec<_> =
            atlas.levels.iter().map(|it| Watchlist::new(it, is_strange)).collect();
        let mut history = History::default();
        watchlists[start.level()].refresh(&start, &mut history);
        let mut search = Self {
            atlas,
            repertoires: atlas.levels.iter().map(|it| Repertoire::new(it, is_strange)).collect(),
            watchlists,
            journeys: journeys(atlas, &targets.entities),
            targets,
            guides: HashMap::new(),
            redraw_in: None,
            chapters: Vec::new(),
            chapters_by_key: HashMap::new(),
            tree: Tree::new(start.clone(), history),
            random: Rng::with_seed(0),
            memory,
            world_bytes: 1,
            guide_bytes: (0, 0),
            idle_attempts: 0,
            ticks: 0,
            met: Vec::new(),
            found: None,
        };
        let sighting = Sighting::of(&start, history, &search.watchlists[start.level()], 0);
        search.open_chapter(history.chapter(), &start, Tree::ROOT, 0);
        search.chapters[0].offer(&sighting, 0, &mut search.random, || Tree::ROOT);
        search
    }

    /// The inputs that reached a target, if any have.
    pub(crate) fn found(&self) -> Option<&[Input]> {
        self.found.as_deref()
    }

    /// What it is still looking for.
    pub(crate) fn targets(&self) -> &BTreeSet<Entity> {
        &self.targets.entities
    }

    /// How many attempts there have been since it last got nearer.
    pub(crate) fn idle_attempts(&self) -> u32 {
        self.idle_attempts
    }

    /// About how much memory it holds and cannot give back.
    pub(crate) fn bytes(&self) -> usize {
        // While guides are redrawn, the old ones are still in use.
        let chapters: usize = self.chapters.iter().map(Chapter::bytes).sum();
        chapters + 2 * self.guide_bytes.0 + self.tree.bytes()
    }

    /// Stops looking for the targets that it has reached, and for `others`.
    pub(crate) fn strike_off(&mut self, others: impl IntoIterator<Item = Entity>) {
        for entity in self.met.drain(..).chain(others) {
            if self.targets.entities.remove(&entity) {
                // An attempt takes about as long as drawing a kilobyte of guide.
                self.redraw_in.get_or_insert((self.guide_bytes.0 >> 10) as u32);
            }
        }
    }

    /// Plays one round.
    pub(crate) fn advance(&mut self) {
        let count = (self.idle_attempts / 8).clamp(ATTEMPTS_PER_ROUND.0, ATTEMPTS_PER_ROUND.1);
        // Half of the worlds are for the tree. Each attempt holds two of the rest.
        let worlds = (self.memory / 4 / self.world_bytes).max(4);
        let count = count.min(u32::try_from(worlds / 4).unwrap_or(u32::MAX));
        self.redraw_in = self.redraw_in.map(|left| left.saturating_sub(count));
        if self.redraw_in.take_if(|left| *left == 0).is_some() {
            self.redraw();
        }
        let (chapter, (each, limits)) = (self.next_chapter(), ATTEMPTS_BEFORE_DYING);
        let places: usize = self.chapters.iter().map(|it| it.cells().len()).sum();
        let may_die =
            self.idle_attempts as usize >= (each * places).clamp(*limits.start(), *limits.end());
        let jobs: Vec<_> = (0..count).map(|number| self.plan(chapter, number)).collect();
        let outcomes: Vec<_> =
            jobs.par_iter().map(|job| self.attempt(chapter, job, may_die)).collect();
        self.idle_attempts = self.idle_attempts.saturating_add(count);
        self.guide_bytes.1 = self.guide_bytes.0;
        // A world grows as things are spawned in it.
        if let Some((Some(world), _)) = outcomes.get(16) {
            self.weigh(world, self.chapters[chapter].depth);
        }
        for (job, (start, report)) in jobs.iter().zip(outcomes) {
            self.tree.remember(job.node, start);
            self.file(chapter, job.node, report);
        }
        self.tree.remember(self.chapters[chapter].opening, None);
        self.tree.keep_worlds(worlds / 2);
    }

    /// The chapter that has had least of its share, which is larger the deeper and the wider it is.
    fn next_chapter(&self) -> usize {
        let deepest = self.chapters.iter().map(|chapter| chapter.depth).max().unwrap_or(0);
        let used = |&number: &usize| {
            let chapter = &self.chapters[number];
            chapter.wear().saturating_mul(u64::from(1 + deepest - chapter.depth).pow(2))
        };
        (0..self.chapters.len()).rev().min_by_key(used).unwrap_or(0)
    }

    fn plan(&mut self, chapter: usize, number: u32) -> Job {
        let is_curious = self.idle_attempts >= ATTEMPTS_BEFORE_CURIOUS && number % 2 == 1;
        let mood = if is_curious { Mood::Curious } else { Mood::Stubborn };
        let (node, tries) = self.chapters[chapter].pick(mood, &mut self.random);
        // The plain move comes first, so that easy stretches get tidy tapes.
        let whimsy = if is_curious { 100 } else { tries.saturating_mul(20).min(100) };
        Job { node, seed: self.random.u64(..), whimsy, patience: tries.min(150) * 16 }
    }

    /// Also returns the world that it started from, if that had to be replayed.
    fn attempt(&self, chapter: usize, job: &Job, may_die: bool) -> (Option<World>, Report) {
        let (chapter, world) = (&self.chapters[chapter], self.tree.world(job.node));
        let replayed = (!self.tree.has_world(job.node)).then(|| world.clone());
        let start = (world, self.tree.history(job.node));
        let mut attempt = Attempt::new(start, &chapter.guide, &self.watchlists, &self.targets);
        let (repertoire, random) = (&self.repertoires[chapter.level], Rng::with_seed(job.seed));
        Player {
            attempt: &mut attempt,
            repertoire,
            random,
            whimsy: job.whimsy,
            patience: job.patience,
        }
        .play();
        (replayed, attempt.finish(may_die))
    }

    fn file(&mut self, chapter: usize, parent: NodeId, mut report: Report) {
        self.ticks += report.inputs.len() as u64;
        if let (None, Some(&(_, ticks))) = (&self.found, report.met.first()) {
            self.found =
                Some([&self.tree.inputs(parent), &report.inputs[..ticks as usize]].concat());
        }
        self.met.extend(report.met.iter().map(|&(target, _)| target));
        let inputs: Arc<[Input]> = report.inputs.into();
        let end = report.end.zip(report.sightings.pop_if(|it| it.ticks as usize == inputs.len()));
        let is_acrobatic = self.repertoires[self.chapters[chapter].level].is_acrobatic();
        let in_air = if is_acrobatic { 2 } else { 5 } + 3 * u64::from(report.died);
        let handicap = |sighting: &Sighting| if sighting.has_footing { 0 } else { in_air };
        let mut has_gained = false;
        for sighting in &report.sightings {
            let keep = || self.tree.add(parent, &inputs, sighting.ticks, sighting.history);
            has_gained |=
                self.chapters[chapter].offer(sighting, handicap(sighting), &mut self.random, keep);
        }
        let is_vain = |(world, sighting): &(World, Sighting)| {
            let is_short = self.guide_bytes.0 > self.guide_bytes.1 + self.memory / 32;
            (report.died && self.was_reached_alive(world, sighting))
                || (is_short && !self.guides.contains_key(&sighting.history.layout))
        };
        if let Some((world, sighting)) = end.filter(|end| !is_vain(end)) {
            let key = sighting.history.chapter();
            let node = self.tree.add(parent, &inputs, sighting.ticks, sighting.history);
            let known = self.chapters_by_key.get(&key).copied();
            let depth = self.chapters[chapter].depth + u32::from(!sighting.history.has_died);
            let home = known.unwrap_or_else(|| self.open_chapter(key, &world, node, depth));
            let keep = || {
                self.tree.remember(node, Some(world));
                node
            };
            has_gained |=
                self.chapters[home].offer(&sighting, handicap(&sighting), &mut self.random, keep);
        }
        if has_gained {
            self.idle_attempts = 0;
        }
    }

    /// Whether a moment much like this one, which follows a death, has been reached without any.
    fn was_reached_alive(&self, world: &World, sighting: &Sighting) -> bool {
        let (watchlist, mut history) = (&self.watchlists[world.level()], sighting.history);
        history.has_died = false;
        let twin = self.chapters_by_key.get(&history.chapter());
        twin.is_some_and(|&twin| {
            self.chapters[twin].has(sighting.position, watchlist.detail(world, &history))
        })
    }

    fn open_chapter(&mut self, key: u64, world: &World, opening: NodeId, depth: u32) -> usize {
        self.weigh(world, depth);
        let guide = self.guide(world, opening);
        self.chapters.push(Chapter::new(world.level(), opening, depth, guide));
        self.chapters_by_key.insert(key, self.chapters.len() - 1);
        self.chapters.len() - 1
    }

    /// Allows for worlds as large as this one, which has been in at most `depth` other levels.
    fn weigh(&mut self, world: &World, depth: u32) {
        let levels = self.atlas.levels.len().min(depth as usize + 1);
        // Varints make a saved world about a fifth of the size of a live one.
        self.world_bytes = self.world_bytes.max(4096 * levels + 5 * world.save().len());
    }

    /// The guide for the `world` at `node`.
    fn guide(&mut self, world: &World, node: NodeId) -> Arc<Guide> {
        let level = world.level();
        let (survey, repertoire) = (&self.atlas.levels[level], &self.repertoires[level]);
        let draw = || {
            let (targets, memory) = (&self.targets.entities, self.memory / 8);
            let guide = Guide::new(survey, world, repertoire, targets, &self.journeys, memory);
            self.guide_bytes.0 += guide.bytes();
            guide.into()
        };
        self.guides.entry(self.tree.history(node).layout).or_insert_with(draw).clone()
    }

    fn redraw(&mut self) {
        self.journeys = journeys(self.atlas, &self.targets.entities);
        (self.guides, self.guide_bytes) = Default::default();
        for number in 0..self.chapters.len() {
            let opening = self.chapters[number].opening;
            let guide = self.guide(&self.tree.world(opening), opening);
            self.chapters[number].redirect(guide);
        }
        self.idle_attempts = 0;
    }
}

/// For each level, the fewest doors from it to one that has a target.
fn journeys(atlas: &Atlas, targets: &BTreeSet<Entity>) -> Vec<u32> {
    let mut journeys = vec![u32::MAX; atlas.levels.len()];
    let mut entrances = vec![Vec::new(); atlas.levels.len()];
    let mut queue = std::collections::VecDeque::new();
    for (level, survey) in atlas.levels.iter().enumerate() {
        let doors = survey.things.iter().filter(|thing| thing.traits.is_door);
        for to in doors.filter_map(|door| survey.view(door).destination()) {
            entrances[to.level].push(level);
        }
        queue.extend(
            survey.things.iter().any(|it| targets.contains(&it.entity)).then_some((level, 0)),
        );
    }
    while let Some((level, doors)) = queue.pop_front() {
        if doors < journeys[level] {
            journeys[level] = doors;
            queue.extend(entrances[level].iter().map(|&from| (from, doors + 1)));
        }
    }
    journeys
}
