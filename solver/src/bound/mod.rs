//! Proves that a target cannot be reached, by over-approximating where the character can be.
//!
//! The bound flood-fills a level with a character that can do all that the real one can, and more: it
//! is always at top speed, finds each lift and enemy wherever that could ever be, and may sink or turn
//! at no cost. Each door, checkpoint, key and switch that the fill touches adds to what is assumed, as
//! do [`rules`], and the levels concerned are filled again until nothing changes.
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
mod played;
mod rules;
mod slopes;
mod speeds;
mod walls;

use std::collections::{BTreeSet, HashSet};

use gamma_engine::blocks::Switch;
use gamma_engine::{Aabb, Entity, Fixed, Vector, folded};

use self::abilities::{Abilities, Momentum};
use self::arrivals::{Arrivals, may_be_blocked, point};
use self::fill::Fill;
use self::flood::Budget;
use self::gates::{Gates, Shortcuts};
use self::model::Gaps;
pub(crate) use self::model::unmodelled;
use self::mover::TICK;
pub(crate) use self::played::is_lost;
use self::rules::Assumptions;
use crate::Leeway;
use crate::goal::Targets;
use crate::info::{GameInfo, LevelInfo, Object};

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
    let (mut proof, start) = (Proof::new(game_info, targets, budget)?, game_info.start());
    proof.enter(start.level(), point(start.character().bounds().position()), false);
    proof.run()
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
            leeway: Leeway::default(),
            budget,
        })
    }

    /// Floods levels until nothing more is assumed, or nothing is left to rule out.
    fn run(mut self) -> Result<RuledOut, String> {
        let (gaps, Targets { entities, rules, .. }) = (Gaps::of_stock(), self.targets);
        while let Some(level) = self.stale.pop_first() {
            let amended = self.assumed.amend(&self.game_info.levels[level])?;
            let info = amended.info.as_ref().unwrap_or(&self.game_info.levels[level]);
            gaps.in_level(info).map_or(Ok(()), Err)?;
            self.flood(info, amended.flies);
            self.follow_rules(level)?;
            let is_open = !rules.is_empty() && self.assumed.fired.is_disjoint(rules);
            if self.untouched.is_empty() && !is_open {
                return Ok(RuledOut { leeway: self.leeway, ..RuledOut::default() });
            }
        }
        let is_everything = self.untouched == *entities && self.assumed.fired.is_disjoint(rules);
        Ok(RuledOut { entities: self.untouched, is_everything, leeway: self.leeway })
    }

    fn is_entered(&self, level: usize) -> bool {
        !self.arrivals[level].areas.is_empty()
    }

    /// Floods these levels again, if the character may be in them.
    fn revisit(&mut self, levels: impl IntoIterator<Item = usize>) {
        let levels: Vec<_> = levels.into_iter().filter(|&it| self.is_entered(it)).collect();
        self.stale.extend(levels);
    }

    /// Allows for the character being put down in `area`. Returns whether a solid may be in the way.
    fn enter(&mut self, level: usize, area: Aabb, is_in_flight: bool) -> bool {
        let info = &self.game_info.levels[level];
        let is_blocked = may_be_blocked(info, area);
        let size = info.world.character().bounds().size();
        let area = if is_blocked { info.after_way_out(area, size) } else { area };
        self.arrivals[level].areas.push((area, is_in_flight));
        self.stale.insert(level);
        if let Some(checkpoint) = self.arrivals[level].checkpoint.take() {
            self.enter(level, point(checkpoint), false);
        }
        if is_blocked {
            self.fall_back(level);
        }
        is_blocked
    }

    /// Allows for the character being put down at `main`.
    fn fall_back(&mut self, level: usize) {
        if std::mem::replace(&mut self.arrivals[level].falls_back, true) {
            return;
        }
        self.take_last_resorts();
        let info = &self.game_info.levels[level];
        let main = info.world.spawns().find(|(name, _)| folded(name) == "main");
        self.enter(level, point(main.expect("every level has a main spawn").1), false);
    }

    fn take_last_resorts(&mut self) {
        for (level, place) in std::mem::take(&mut self.last_resorts) {
            self.arrivals[level].is_revisited |= level != self.game_info.start().level();
            self.enter(level, point(place), false);
        }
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

    /// Allows for the character coming into a level with this momentum.
    fn bring(&mut self, level: usize, more: Momentum) {
        let momentum = &mut self.arrivals[level].momentum;
        if std::mem::replace(momentum, momentum.max(more)) != *momentum {
            self.stale.insert(level);
        }
    }

    /// Floods one level, and allows for everything that the flood touches. If the character `flies`,
    /// only walls stop it.
    fn flood(&mut self, info: &LevelInfo, flies: Option<Leeway>) {
        let (level, may_be_sent) = (info.world.level(), !self.assumed.landings.is_empty());
        let arrivals = &self.arrivals[level];
        let mut abilities = Abilities::new(info, arrivals.momentum);
        if self.may_continue || may_be_sent {
            abilities.respawn_delay = 0.0;
        }
        let fill = Fill::new(self.gates.walls(info), abilities, arrivals, flies, &mut self.budget);
        (self.peak, self.leeway) =
            (self.peak.max(fill.abilities.peak), self.leeway.max(fill.leeway));
        self.break_blocks(&fill);
        let may_respawn = self.may_continue || self.assumed.may_kill;
        for object in &info.objects {
            let (role, is_watched) = (object.role, self.assumed.watches(info, object));
            let matters = role.is_door || role.is_opener || role.is_checkpoint || is_watched;
            // What stops nothing is met only by overlapping it, but it can be used from beside it.
            let inset = if role.is_ground() || is_watched { Fixed::ZERO } else { Fixed::STEP };
            if (matters || self.untouched.contains(&object.entity))
                && fill.touches(&fill.flood, object, inset)
            {
                self.touch(&fill, object, Shortcuts { may_respawn, may_be_sent });
            }
            if role.is_opener {
                let levels = self.gates.press_from_afar(&fill, object);
                self.revisit(levels);
            }
        }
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

    /// Allows for all that follows from touching an object.
    fn touch(&mut self, fill: &Fill, object: &Object, shortcuts: Shortcuts) {
        let (info, level) = (fill.info, fill.info.world.level());
        let is_edge = info.destination(object).is_some_and(|to| to.offset.is_some());
        let is_taken = self.assumed.touch(info, object);
        if is_taken || is_edge || self.targets.needs_only_a_touch() {
            self.untouched.remove(&object.entity);
        }
        let is_switch = info.view(object).block::<Switch>().is_some();
        if object.role.is_opener && (is_taken || is_switch) {
            let (arrivals, work_left) = (&self.arrivals[level], &mut self.budget.work);
            let levels = self.gates.touch(fill, object, arrivals, shortcuts, work_left);
            self.revisit(levels);
        }
        if is_taken || is_edge || object.role.is_checkpoint {
            self.go_on_from(info, object, &fill.abilities);
        }
    }

    /// Allows for the character being put down by a checkpoint, or beyond a door.
    fn go_on_from(&mut self, info: &LevelInfo, object: &Object, abilities: &Abilities) {
        let (level, size, zones) = (info.world.level(), abilities.most, info.zones(object));
        let destination = info.destination(object);
        if let Some(to) = destination {
            self.bring(to.level, abilities.peak);
        }
        let Momentum { rise, run, boost, .. } = abilities.peak;
        let stride = TICK * (rise + run + boost + abilities.mover.fall.fastest);
        let stride = Fixed::from(if object.role.is_checkpoint { stride } else { 0.0 });
        let is_new = self.used.insert((object.entity, stride));
        for &zone in zones.iter().filter(|_| is_new && object.role.is_checkpoint) {
            let spare = Vector::new(object.bounds.size().x - size.x, 0) * 0.5;
            let corners = point(zone.position()).swept(zone.size() - object.bounds.size());
            // If a wall covers its middle or cuts that off, it takes the place where the tick of the touch ended.
            let spread = zone.size() - info.world.character().bounds().size();
            let inside = point(zone.position())
                .swept((spread.x.max(Fixed::ZERO), spread.y.max(Fixed::ZERO)));
            if self.enter(level, corners.moved(spare), false) || may_be_blocked(info, inside) {
                self.enter(level, zone.swept(-size).grown(stride), false);
            }
        }
        let Some(to) = destination.filter(|_| is_new) else { return };
        self.arrivals[to.level].is_revisited = true;
        let Some(offset) = to.offset else {
            self.enter(to.level, point(to.spawn), true);
            return;
        };
        for zone in zones {
            self.enter(to.level, zone.swept(-size).moved(offset), true);
        }
        self.enter(to.level, point(to.spawn), false);
        // Two deaths beyond an open edge bring it back to where it last stood.
        let here = &mut self.arrivals[level];
        (here.is_revisited, here.is_retreated_to) = (true, true);
        self.stale.insert(level);
        self.fall_back(level);
    }
}
