//! Proves that a target cannot be reached, by over-approximating where the character can be.
//!
//! The bound flood-fills a level with a character that can do all that the real one can, and more: it
//! is always at top speed, makes each move at its best, and finds each lift and enemy wherever that could
//! ever be. Each door and checkpoint that the fill touches adds to what is assumed, as do [`gates`],
//! [`breakables`] and [`rules`], and the levels concerned are filled again until nothing changes.
//!
//! The invariant is that the assumptions only grow, and cover all that any inputs can achieve. So a
//! target that no fill touches is unreachable. Where the bound is unsure it allows more, and it
//! abstains once it comes to something that [`model`] does not list.

mod abilities;
mod arrivals;
mod bodies;
mod breakables;
mod character_map;
mod fill;
mod flight;
mod flood;
mod gates;
mod map;
mod model;
mod mover;
mod places;
mod played;
mod rules;
mod slopes;
mod speeds;
mod suspects;
mod walls;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use gamma_engine::blocks::Switch;
use gamma_engine::{Entity, Fixed, Vector};

use self::abilities::{Abilities, Momentum};
use self::arrivals::Arrivals;
use self::fill::Fill;
use self::flood::Budget;
use self::gates::{Gates, Shortcuts};
use self::model::Gaps;
pub(crate) use self::model::unmodelled;
pub(crate) use self::played::is_lost;
use self::rules::Assumptions;
use self::suspects::Suspect;
use crate::goal::Targets;
use crate::info::{GameInfo, LevelInfo, Object};
use crate::{Leeway, Obstacle};

/// The maps of a game's levels may be finer than their movers need, within so many cells in all.
const FINE_CELLS: usize = 150_000;
/// After so many floods that each broke some blocks, all are taken to be broken.
const MOST_BREAKS: u32 = 8;

/// What the character can certainly never reach.
#[derive(Default)]
pub(crate) struct RuledOut {
    pub(crate) entities: BTreeSet<Entity>,
    /// Whether that is every target, and no rule that would do as well can fire.
    pub(crate) is_everything: bool,
    /// If so: the levels that it can never be in, and the things that are in its way.
    pub(crate) levels: BTreeSet<usize>,
    pub(crate) obstacles: Vec<Obstacle>,
    /// The most that had to be allowed.
    pub(crate) leeway: Leeway,
}

/// Rules out what it can of `targets`, or gives what keeps it from proving anything, in words. It uses
/// about `memory` bytes at most.
pub(crate) fn rule_out(
    game_info: &GameInfo,
    targets: &Targets,
    memory: usize,
) -> Result<RuledOut, String> {
    let budget = Budget::new(memory, FINE_CELLS / game_info.levels.len());
    let mut proof = Proof::new(game_info, targets, budget)?;
    proof.begin();
    proof.run()?;
    let (is_everything, leeway) = (proof.is_everything_ruled_out(), proof.leeway);
    let mut ruled_out = RuledOut { is_everything, leeway, ..RuledOut::default() };
    if is_everything {
        ruled_out.levels.extend((0..game_info.levels.len()).filter(|&it| !proof.is_entered(it)));
        ruled_out.obstacles = proof.obstacles();
    }
    Ok(RuledOut { entities: proof.untouched, ..ruled_out })
}

/// What the character may have achieved so far. It only ever grows.
struct Proof<'a> {
    game_info: &'a GameInfo,
    targets: &'a Targets,
    assumed: Assumptions<'a>,
    gates: Gates,
    /// The most that it may have in any level, and how many of the rules' landings it has been put at.
    peak: Momentum,
    landings: usize,
    /// By level.
    arrivals: Vec<Arrivals>,
    /// Whether the player may quit and continue.
    may_continue: bool,
    /// In a proof that begins in play: the levels and places to which the character goes back if it dies
    /// before it has landed, or does not fit at its checkpoint.
    last_resorts: Vec<(usize, Vector)>,
    /// The doors and checkpoints that have been allowed for, each checkpoint with a tick's travel.
    used: HashSet<(Entity, Fixed)>,
    /// How many floods have broken some blocks.
    breaks: u32,
    /// The levels to flood again.
    stale: BTreeSet<usize>,
    untouched: BTreeSet<Entity>,
    /// By level: what its last flood found may be to blame, should the goal be out of reach.
    suspects: BTreeMap<usize, Vec<Suspect>>,
    leeway: Leeway,
    budget: Budget,
}

impl<'a> Proof<'a> {
    /// A proof in which the character is nowhere yet, or what the bound does not model, in words.
    fn new(game_info: &'a GameInfo, targets: &'a Targets, budget: Budget) -> Result<Self, String> {
        game_info.unknown_rule.clone().map_or(Ok(()), Err)?;
        Ok(Self {
            game_info,
            targets,
            assumed: Assumptions::new(game_info),
            gates: Gates::new(game_info),
            peak: Momentum::default(),
            landings: 0,
            arrivals: game_info.levels.iter().map(|_| Arrivals::default()).collect(),
            may_continue: false,
            last_resorts: Vec::new(),
            used: HashSet::new(),
            breaks: 0,
            stale: BTreeSet::new(),
            untouched: targets.entities.clone(),
            suspects: BTreeMap::new(),
            leeway: Leeway::default(),
            budget,
        })
    }

    /// Floods levels until nothing more is assumed, or nothing is left to rule out.
    /// An error names what ends the proof.
    fn run(&mut self) -> Result<(), String> {
        let (gaps, rules) = (Gaps::of_stock(), &self.targets.rules);
        while let Some(level) = self.stale.pop_first() {
            let amended = self.assumed.amend(&self.game_info.levels[level])?;
            let info = amended.info.as_ref().unwrap_or(&self.game_info.levels[level]);
            gaps.in_level(info).map_or(Ok(()), Err)?;
            self.flood(info, amended.flies);
            self.follow_rules(level)?;
            let is_open = !rules.is_empty() && self.assumed.fired.is_disjoint(rules);
            if self.untouched.is_empty() && !is_open {
                break;
            }
        }
        Ok(())
    }

    /// Whether it has run to its end, with no target touched and no rule fired that would do as well.
    fn is_everything_ruled_out(&self) -> bool {
        self.stale.is_empty()
            && self.untouched == self.targets.entities
            && self.assumed.fired.is_disjoint(&self.targets.rules)
    }

    fn is_entered(&self, level: usize) -> bool {
        !self.arrivals[level].areas.is_empty()
    }

    /// Floods these levels again, if the character may be in them.
    fn revisit(&mut self, levels: impl IntoIterator<Item = usize>) {
        let levels: Vec<_> = levels.into_iter().filter(|&it| self.is_entered(it)).collect();
        self.stale.extend(levels);
    }

    /// Allows for the rules that may fire now that a level has been flooded.
    fn follow_rules(&mut self, level: usize) -> Result<(), String> {
        if self.assumed.follow(level)? {
            self.revisit(0..self.arrivals.len());
        }
        // A rule may cut a jump from moving ground short, as a door beside it would.
        let mut peak = self.peak;
        peak.boost = if peak.boost > 0.0 { f64::INFINITY } else { 0.0 };
        for (number, (to, area)) in self.assumed.landings.clone().into_iter().enumerate() {
            self.bring(to, peak);
            if number == self.landings {
                (self.landings, self.arrivals[to].is_revisited) = (number + 1, true);
                self.enter(to, area, true);
            }
        }
        Ok(())
    }

    /// Floods one level, and allows for everything that the flood touches. If the character `flies`,
    /// only walls stop it.
    fn flood(&mut self, info: &LevelInfo, flies: Option<Leeway>) {
        let arrivals = &self.arrivals[info.world.level()];
        let mut abilities = Abilities::new(info, arrivals.momentum);
        if self.may_continue || !self.assumed.landings.is_empty() {
            abilities.respawn_delay = 0.0;
        }
        let fill = Fill::new(self.gates.walls(info), abilities, arrivals, flies, &mut self.budget);
        (self.peak, self.leeway) =
            (self.peak.max(fill.abilities.peak), self.leeway.max(fill.leeway));
        self.break_blocks(&fill);
        let mut suspects: Vec<_> = fill.barriers().map(Suspect::of_barrier).collect();
        for object in &info.objects {
            let (role, is_watched) = (object.role, self.assumed.watches(info, object));
            let matters = role.is_door || role.is_opener || role.is_checkpoint || is_watched;
            // What stops nothing is met only by overlapping it, but it can be used from beside it.
            let inset = if role.is_ground() || is_watched { Fixed::ZERO } else { Fixed::STEP };
            let is_touched = (matters || self.untouched.contains(&object.entity))
                && fill.touches(&fill.flood, object, inset);
            let is_taken = is_touched && self.touch(&fill, object);
            if role.is_opener {
                let levels = self.gates.press_from_afar(&fill, object);
                self.revisit(levels);
            }
            if role.is_opener || is_watched {
                suspects.extend(self.suspect(info, object, is_touched, is_taken));
            }
        }
        self.suspects.insert(info.world.level(), suspects);
        if !self.last_resorts.is_empty() && (self.assumed.may_kill || fill.may_die(&fill.flood)) {
            self.take_last_resorts();
        }
    }

    /// Takes away the blocks that the character's head may break.
    fn break_blocks(&mut self, fill: &Fill) {
        let (info, arrivals) = (fill.info, &self.arrivals[fill.info.world.level()]);
        let intact = info.objects.iter().filter(|it| it.role.is_breakable && it.role.is_permanent);
        let is_broken =
            |it: &&Object| self.breaks >= MOST_BREAKS || breakables::is_bumped(fill, it, arrivals);
        let broken: Vec<_> = intact.filter(is_broken).map(|it| it.entity).collect();
        if !broken.is_empty() {
            self.breaks += 1;
            self.assumed.gone.extend(broken);
            self.stale.insert(info.world.level());
        }
    }

    /// Allows for all that follows from touching an object. Returns whether the character can pay for it.
    fn touch(&mut self, fill: &Fill, object: &Object) -> bool {
        let (info, level) = (fill.info, fill.info.world.level());
        let is_edge = info.destination(object).is_some_and(|to| to.offset.is_some());
        let is_taken = self.assumed.touch(info, object);
        if is_taken || is_edge || self.targets.needs_only_a_touch() {
            self.untouched.remove(&object.entity);
        }
        let is_switch = info.view(object).block::<Switch>().is_some();
        if object.role.is_opener && (is_taken || is_switch) {
            let shortcuts = Shortcuts {
                may_respawn: self.may_continue || self.assumed.may_kill,
                may_be_sent: !self.assumed.landings.is_empty(),
                may_jam: self.assumed.gone.contains(&object.entity),
            };
            let (arrivals, work_left) = (&self.arrivals[level], &mut self.budget.work);
            let levels = self.gates.touch(fill, object, arrivals, shortcuts, work_left);
            self.revisit(levels);
        }
        if is_taken || is_edge || object.role.is_checkpoint {
            self.go_on_from(info, object, &fill.abilities);
        }
        is_taken
    }
}
