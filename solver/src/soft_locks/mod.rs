//! Looks for states from which the goal is lost for good.
//!
//! It takes turns at two jobs. It plays at random from each [`situation`] that is known to be safe, and
//! keeps the new ones that it gets into as [`candidates`]. And it [`check`]s each of those: from where
//! Continue would put the character, the search has to join one of the known [`ways`] to the goal, or
//! else the bound has to prove that it cannot. Only a proof makes a soft-lock certain.

mod blame;
mod budget;
mod candidates;
mod check;
mod dead_ends;
mod explore;
mod replay;
mod report;
mod situation;
mod waiting;
mod ways;

use std::collections::BTreeSet;

use gamma_engine::{Entity, Input, Name, World, same_name};

pub(crate) use self::budget::Budget;
use self::candidates::{Candidate, Candidates};
use self::check::{Patience, Verdict};
pub use self::report::{Certainty, Effort, LevelSurvey, SoftLock, SoftLocks};
use self::situation::{Reader, Situation, Wear};
use self::ways::Ways;
use crate::goal::Targets;
use crate::info::GameInfo;
use crate::roam::THOROUGH;
use crate::{bound, stock};

/// A game whose route takes fewer ticks than this can afford to be more thorough.
const LONG_ROUTE: usize = 8000;

pub(crate) struct Analysis<'a> {
    game_info: &'a GameInfo,
    targets: Targets,
    budget: Budget<'a>,
    /// For each search, in bytes. The candidates take about half as much.
    memory: usize,
    /// A factor of the effort for a first look at a base, and for a first try of a candidate.
    thoroughness: usize,
    reader: Reader<'a>,
    ways: Ways,
    candidates: Candidates,
    /// The candidates that are due a second try, each as the size of its first search and its index. A
    /// small search that stalls is the likeliest to have been shut in.
    put_off: BTreeSet<(usize, usize)>,
    /// The indexes of the candidates from which a way on has been found.
    safe: Vec<usize>,
    /// Each with the entity that is to blame.
    found: Vec<(SoftLock, Entity)>,
    levels: Vec<LevelSurvey>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(
        game_info: &'a GameInfo,
        targets: Targets,
        budget: Budget<'a>,
        memory: usize,
    ) -> Self {
        let world_bytes = crate::search::world_bytes(game_info.start(), game_info.levels.len());
        Self {
            game_info,
            targets,
            budget,
            memory: memory / 3 * 2,
            thoroughness: 1,
            reader: Reader::new(game_info),
            ways: Ways::default(),
            candidates: Candidates::new(memory / 3 / world_bytes),
            put_off: BTreeSet::new(),
            safe: Vec::new(),
            found: Vec::new(),
            levels: vec![LevelSurvey::default(); game_info.levels.len()],
        }
    }

    /// `route` leads from the start of the game to the goal.
    pub(crate) fn run(mut self, route: &[Input]) -> SoftLocks {
        self.follow(route);
        self.thoroughness = (LONG_ROUTE / route.len()).clamp(1, THOROUGH);
        let mut has_run_dry = false;
        while !has_run_dry && !self.budget.is_spent() {
            // One soft-lock is answer enough to spare the long searches.
            let may_retry = self.found.is_empty() && !self.put_off.is_empty();
            if !self.candidates.unchecked.is_empty() {
                self.check_candidates();
            } else if !(may_retry && self.budget.is_half_spent())
                && let Some((index, is_first)) = self.candidates.next_to_explore()
            {
                self.explore(index, if is_first { self.thoroughness } else { 1 }, is_first);
            } else if may_retry && let Some((_, index)) = self.put_off.pop_first() {
                self.decide(index, Patience::second_try(route.len()), true);
            } else {
                has_run_dry = true;
            }
        }
        self.report(has_run_dry)
    }

    /// Takes the first known way, and the first candidates, from the route.
    fn follow(&mut self, route: &[Input]) {
        let (candidates, mut last) = (&mut self.candidates, (None, 0));
        let keep = |situation: &Situation, world: &World, tick: usize| {
            if let Some(novelty) = candidates.novelty(situation) {
                let way = (last.0, route[last.1..tick].to_vec());
                last = (Some(candidates.add((situation, novelty), world, way)), tick);
            }
        };
        self.ways.add(&self.reader, self.game_info.start(), (route, 0), keep);
    }

    /// Gives each new candidate its first try.
    fn check_candidates(&mut self) {
        while let Some(index) = self.candidates.unchecked.pop_if(|_| !self.budget.is_spent()) {
            self.decide(index, Patience::first_try(self.thoroughness), false);
        }
    }

    /// Checks a candidate, unless an earlier verdict covers it.
    fn decide(&mut self, index: usize, patience: Patience, is_last_try: bool) {
        let Candidate { situation, world, .. } = &self.candidates.all[index];
        if self.is_explained(situation) {
            return;
        }
        let mut safe = self.safe.iter().map(|&it| &self.candidates.all[it].situation);
        let verdict = match safe.any(|it| situation.is_no_worse_than(it)) {
            true => Verdict::Safe,
            false => self.check(&situation.clone(), &world.clone(), patience),
        };
        let suspicion = match verdict {
            Verdict::Safe => {
                self.safe.push(index);
                return self.candidates.mark_safe(index);
            }
            Verdict::Lost => None,
            Verdict::Stalled(_) if is_last_try => {
                Some(Certainty::Suspected(bound::unmodelled(self.game_info)))
            }
            Verdict::Stalled(size) => return self.put_off.extend([(size, index)]),
            Verdict::Unfinished => return self.candidates.unchecked.push(index),
        };
        let (soft_lock, culprit) = self.soft_lock(index, suspicion);
        if self.found.iter().all(|(_, known)| *known != culprit) {
            self.found.push((soft_lock, culprit));
        }
    }

    /// Whether a situation has a checkpoint or a piece of wear that is blamed for a soft-lock already.
    fn is_explained(&self, situation: &Situation) -> bool {
        let worn = situation.wear.iter().filter_map(|wear| match *wear {
            Wear::Gone(entity) | Wear::Moved(entity, ..) | Wear::Adrift(entity) => Some(entity),
            Wear::Cell(..) => None,
        });
        worn.chain(situation.base.checkpoint).any(|it| self.found.iter().any(|known| known.1 == it))
    }

    fn report(mut self, has_run_dry: bool) -> SoftLocks {
        for (survey, info) in self.levels.iter_mut().zip(&self.game_info.levels) {
            let worlds = self.candidates.all.iter().map(|it| &it.world);
            survey.needs = needs(&info.world, worlds.filter(|it| it.level() == info.world.level()));
        }
        let waiting = self.put_off.iter().map(|it| &it.1).chain(&self.candidates.unchecked);
        let effort = Effort {
            safe: self.safe.len(),
            undecided: waiting
                .filter(|&&it| !self.is_explained(&self.candidates.all[it].situation))
                .count(),
            ticks: self.budget.ticks,
            has_run_dry: has_run_dry && !self.candidates.is_full(),
        };
        let mut found: Vec<_> = self.found.into_iter().map(|it| it.0).collect();
        found.sort_by_key(|it| {
            (it.certainty != Certainty::Proven, it.needs_continue, it.inputs.len())
        });
        SoftLocks { found, effort, levels: self.levels }
    }
}

/// The abilities and keys that the character has in all of these `worlds`, and lacks when their level is
/// `fresh`. A type stands for the blocks that it is made of.
fn needs<'w>(fresh: &World, worlds: impl Iterator<Item = &'w World>) -> Option<Vec<Name>> {
    let is_gain = |tag: &&str| !fresh.character().has_tag(tag) && !stock::is_passing(tag);
    let gains = worlds.map(|it| it.character().tags().filter(is_gain).map(Name::from).collect());
    let common: BTreeSet<Name> = gains.reduce(|all, more| &all & &more)?;
    let is_part = |tag: &Name| {
        let mut held = fresh.types().filter(|it| common.iter().any(|own| same_name(own, it.0)));
        held.any(|(name, spec)| spec.has_tag(tag) && !same_name(name, tag))
    };
    Some(common.iter().filter(|tag| !is_part(tag)).cloned().collect())
}
