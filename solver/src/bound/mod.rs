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
mod character_map;
mod flood;
mod map;
mod model;
mod rules;
mod slopes;
mod speeds;
mod walls;

use std::collections::{BTreeSet, HashMap, HashSet};

use gamma_engine::blocks::{Gate, Key, Switch};
use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Block, Entity, EntityRef, Fixed, Name, Value, Vector, folded};

use self::abilities::{Abilities, Momentum};
use self::arrivals::{Arrivals, may_be_blocked, point};
use self::flood::{Budget, Mover, TICK};
use self::model::Gaps;
pub(crate) use self::model::unmodelled;
use self::rules::Assumptions;
use self::walls::Walls;
use crate::goal::Targets;
use crate::info::{GameInfo, LevelInfo, Motion, Object};

/// What the character can certainly never reach.
#[derive(Default)]
pub(crate) struct RuledOut {
    pub(crate) entities: BTreeSet<Entity>,
    /// Whether that is every target, and no rule that would do as well can fire.
    pub(crate) is_everything: bool,
}

/// Rules out what it can of `targets`, or gives what keeps it from proving anything, in words. It uses
/// about `memory` bytes at most.
pub(crate) fn rule_out(
    game_info: &GameInfo,
    targets: &Targets,
    memory: usize,
) -> Result<RuledOut, String> {
    if let Some(unknown) = &game_info.unknown_rule {
        return Err(unknown.clone());
    }
    let (mut proof, gaps) =
        (Proof::new(game_info, &targets.entities, Budget::new(memory)), Gaps::of_stock());
    let is_open =
        |it: &Proof| !targets.rules.is_empty() && it.assumed.fired.is_disjoint(&targets.rules);
    while let Some(level) = proof.stale.pop_first() {
        let amended = proof.assumed.amend(&game_info.levels[level])?;
        let info = amended.info.as_ref().unwrap_or(&game_info.levels[level]);
        gaps.in_level(info).map_or(Ok(()), Err)?;
        proof.flood(info, amended.flies);
        proof.follow_rules(level)?;
        if proof.untouched.is_empty() && !is_open(&proof) {
            return Ok(RuledOut::default());
        }
    }
    let is_everything =
        proof.untouched == targets.entities && proof.assumed.fired.is_disjoint(&targets.rules);
    Ok(RuledOut { entities: proof.untouched, is_everything })
}

/// What the character may have achieved so far. It only ever grows.
struct Proof<'a> {
    game_info: &'a GameInfo,
    assumed: Assumptions<'a>,
    /// The most that it may have in any level, and how many of the rules' landings it has been put at.
    peak: Momentum,
    landings: usize,
    /// By level.
    arrivals: Vec<Arrivals>,
    /// The folded names of the gates that may have been opened, in any level.
    opened: BTreeSet<Name>,
    /// By folded name: the levels that have a gate with that id or tag.
    gate_levels: HashMap<Name, BTreeSet<usize>>,
    /// The doors and checkpoints that have been allowed for, each checkpoint with a tick's travel.
    used: HashSet<(Entity, Fixed)>,
    /// The levels to flood again.
    stale: BTreeSet<usize>,
    untouched: BTreeSet<Entity>,
    budget: Budget,
}

impl<'a> Proof<'a> {
    fn new(game_info: &'a GameInfo, targets: &BTreeSet<Entity>, budget: Budget) -> Self {
        let start = game_info.start();
        let characters = game_info.levels.iter().map(|level| level.world.character());
        let mut opened = BTreeSet::new();
        for entity in characters.chain(game_info.entities()) {
            opened.extend(entity.tags().filter_map(key_to));
        }
        let mut gate_levels = HashMap::<_, BTreeSet<_>>::new();
        for gate in game_info.entities().filter(|it| it.block::<Gate>().is_some()) {
            for name in names_of(gate) {
                gate_levels.entry(name).or_default().insert(gate.world_ref().level());
            }
        }
        let mut proof = Self {
            game_info,
            assumed: Assumptions::new(game_info),
            peak: Momentum::default(),
            landings: 0,
            gate_levels,
            arrivals: game_info.levels.iter().map(|_| Arrivals::default()).collect(),
            opened,
            used: HashSet::new(),
            stale: BTreeSet::new(),
            untouched: targets.clone(),
            budget,
        };
        proof.enter(start.level(), point(start.character().bounds().position()), false);
        proof
    }

    /// Allows for the character being put down in `area`. Returns whether a solid may be in the way.
    fn enter(&mut self, level: usize, area: Aabb, is_in_flight: bool) -> bool {
        let info = &self.game_info.levels[level];
        let is_blocked = may_be_blocked(info, area);
        let size = info.world.character().bounds().size();
        let area = if is_blocked { info.after_way_out(area, size) } else { area };
        self.arrivals[level].areas.push((area, is_in_flight));

        self.stale.insert(level);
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
        let info = &self.game_info.levels[level];
        let main = info.world.spawns().find(|(name, _)| folded(name) == "main");
        self.enter(level, point(main.expect("every level has a main spawn").1), false);
    }

    /// Allows for the rules that may fire now that a level has been flooded.
    fn follow_rules(&mut self, level: usize) -> Result<(), String> {
        if self.assumed.follow(level)? {
            self.stale
                .extend((0..self.arrivals.len()).filter(|&it| !self.arrivals[it].areas.is_empty()));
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
    fn flood(&mut self, info: &LevelInfo, flies: bool) {
        let arrivals = &self.arrivals[info.world.level()];
        let walls = Walls::new(info, |gate| !self.may_be_open(info.view(gate)));
        let (mut abilities, budget) = (Abilities::new(info, arrivals.momentum), &mut self.budget);
        let mut map = character_map::build(&walls, &abilities, budget.cells);
        let boxes: Vec<_> = arrivals.areas.iter().map(|(area, _)| area.swept(map.most)).collect();
        // A character is put beside a gate or a crumbling block that has closed over its place, perhaps on
        // top. So it may cross any of those as it does the zone of a lift.
        for solid in info.with_motion(Motion::Static).filter(|it| !walls.has(it)) {
            let is_over_place =
                arrivals.is_retreated_to || boxes.iter().any(|it| it.overlaps(&solid.bounds));
            if solid.role.solidity == Solidity::Solid && is_over_place {
                character_map::mark_zone(&mut map, &abilities, solid, solid.bounds, 0.0);
            }
        }
        let bodies = if flies {
            abilities.add_ground(f64::INFINITY, f64::INFINITY);
            None
        } else {
            bodies::add_to(&mut map, &walls, &mut abilities, &boxes, arrivals.is_revisited, budget)
        };
        // Bodies that could not be followed may lend the character any speed sideways. One that jumps
        // off a lift is carried by it in that tick too.
        if bodies.is_none() && info.with_motion(Motion::Dynamic).any(|it| it.role.is_ground()) {
            abilities.add_ground(f64::INFINITY, bodies::top_rise(info) + info.top_lift_speed());
        }
        let throw = abilities.height_for(abilities.peak.rise);
        slopes::mark_steps(&mut map, info, throw, Vector::ZERO);
        let with_gravity =
            bodies.and_then(|()| arrivals.spread(&map, &abilities.mover, throw, &mut budget.work));
        let reached = with_gravity.unwrap_or_else(|| {
            map.forget_hazards();
            let reached = arrivals.spread(&map, &Mover::flying(), throw, &mut { usize::MAX });
            reached.expect("work is unlimited")
        });
        self.peak = self.peak.max(abilities.peak);
        // A crate or a shot may press a switch that the character cannot reach.
        let presses =
            |it: EntityRef| ["pushable", "projectile", "shooter"].iter().any(|tag| it.has_tag(tag));
        let others = info.one_per_spec().map(|object| info.view(object));
        let can_press_from_afar = others.chain(info.world.characters()).any(presses);
        for object in &info.objects {
            let role = object.role;
            let is_watched = self.assumed.watches(info, object);
            let matters = role.is_door || role.is_opener || role.is_checkpoint || is_watched;
            if !matters && !self.untouched.contains(&object.entity) {
                continue;
            }
            let zones = info.zones(object);
            // What stops nothing is met only by overlapping it, but it can be used from beside it.
            let inset = if role.is_ground() || is_watched { Fixed::ZERO } else { -Fixed::STEP };
            if zones.iter().any(|&it| map.may_be_in(map.meeting(it).grown(inset), &reached, &walls))
            {
                self.touch(info, object, &zones, &abilities);
            } else if can_press_from_afar && info.view(object).block::<Switch>().is_some() {
                self.open(info.view(object));
            }
        }
    }

    /// Allows for all that follows from touching an object.
    fn touch(&mut self, info: &LevelInfo, object: &Object, zones: &[Aabb], abilities: &Abilities) {
        let (entity, level, size) = (info.view(object), info.world.level(), abilities.most);
        self.untouched.remove(&object.entity);
        self.assumed.touch(info, object);
        if object.role.is_opener {
            self.open(entity);
        }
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

    fn open(&mut self, opener: EntityRef) {
        let name = opener.spec().get("opens").and_then(Value::as_text);
        let name = folded(name.unwrap_or(Gate::NAME));
        let levels = self.gate_levels.remove(&name).into_iter().flatten();
        self.stale.extend(levels.filter(|&level| !self.arrivals[level].areas.is_empty()));
        self.opened.insert(name);
    }

    fn may_be_open(&self, gate: EntityRef) -> bool {
        gate.spec().get("starts_open").and_then(Value::as_bool) == Some(true)
            || names_of(gate).iter().any(|name| self.opened.contains(name))
    }
}

/// The folded name of the gates that the bearer of this tag opens.
fn key_to(tag: &str) -> Option<Name> {
    tag.strip_prefix(Key::tag("").as_str()).map(folded)
}

/// The id and the tags of a gate, folded.
fn names_of(gate: EntityRef) -> Vec<Name> {
    gate.tags().map(folded).chain([folded(&gate.id())]).collect()
}
