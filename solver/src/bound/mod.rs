//! Proving that something cannot be reached.
//!
//! The bound floods a level with a character who can do all that the real one can, and more: it is
//! always at top speed, finds each lift and enemy wherever it could ever be, and may sink or turn at
//! no cost. What that flood never touches, no inputs ever will. Whenever it is unsure it allows more.

mod abilities;
mod bodies;
mod flood;
mod footings;
mod map;
mod model;
mod momentum;
mod terrain;
mod walls;

use std::collections::{BTreeSet, HashSet};

use gamma_engine::blocks::{Gate, Key, Shooter, Switch};
use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Block, Entity, EntityRef, Fixed, Name, Value, Vector, folded};

use self::abilities::{Abilities, Momentum};
use self::flood::{Budget, Flood, Mover, TICK};
use self::map::Map;
pub(crate) use self::model::unmodelled;
use self::walls::Walls;
use crate::survey::{Atlas, Motion, Survey, Thing};

/// Those of `targets` that the character can certainly never touch. It uses about `memory` bytes at most.
pub(crate) fn rule_out(
    atlas: &Atlas,
    targets: &BTreeSet<Entity>,
    memory: usize,
) -> BTreeSet<Entity> {
    if unmodelled(atlas).is_some() {
        return BTreeSet::new();
    }
    let mut proof = Proof::new(atlas, targets, Budget::new(memory));
    while let Some(level) = proof.stale.pop_first().filter(|_| !proof.untouched.is_empty()) {
        proof.flood(level);
    }
    proof.untouched
}

/// What the character may have achieved so far. It only ever grows.
struct Proof<'a> {
    atlas: &'a Atlas,
    /// By level.
    arrivals: Vec<Arrivals>,
    /// The folded names of the gates that may have been opened, in any level.
    opened: BTreeSet<Name>,
    /// The doors and checkpoints that have been allowed for, each checkpoint with a tick's travel.
    used: HashSet<(Entity, Fixed)>,
    /// The levels to flood again.
    stale: BTreeSet<usize>,
    untouched: BTreeSet<Entity>,
    budget: Budget,
}

/// The ways in which the character may be put down in a level.
#[derive(Default)]
struct Arrivals {
    /// Where its bottom-left corner may be, and whether it may be in flight there.
    areas: Vec<(Aabb, bool)>,
    momentum: Momentum,
    /// Whether it may come in after the game has begun, which revives what reincarnates.
    is_revisited: bool,
    /// Whether it may be put down at `main`, because it does not fit somewhere else.
    falls_back: bool,
}

impl<'a> Proof<'a> {
    fn new(atlas: &'a Atlas, targets: &BTreeSet<Entity>, budget: Budget) -> Self {
        let start = atlas.levels[atlas.first_level].world.character();
        let characters = atlas.levels.iter().map(|level| level.world.character());
        let mut opened = BTreeSet::new();
        for entity in characters.chain(atlas.entities()) {
            opened.extend(entity.tags().filter_map(key_to));
        }
        let mut proof = Self {
            atlas,
            arrivals: atlas.levels.iter().map(|_| Arrivals::default()).collect(),
            opened,
            used: HashSet::new(),
            stale: BTreeSet::new(),
            untouched: targets.clone(),
            budget,
        };
        proof.enter(atlas.first_level, point(start.bounds().position()), false);
        proof
    }

    /// Allows for the character being put down in `area`. Returns whether a solid may be in the way.
    fn enter(&mut self, level: usize, area: Aabb, is_in_flight: bool) -> bool {
        let survey = &self.atlas.levels[level];
        let is_blocked = top_of_solids(survey, area).is_some();
        // It is moved out of a solid by up to half its size.
        let size = survey.world.character().bounds().size();
        let leeway = if is_blocked { size * 0.5 } else { Vector::ZERO };
        self.arrivals[level].areas.push((area.swept(leeway).swept(-leeway), is_in_flight));
        self.stale.insert(level);
        if is_blocked {
            self.fall_back(level);
        }
        is_blocked
    }

    /// Allows for the character being put down at `main`, or on top of whatever covers that.
    fn fall_back(&mut self, level: usize) {
        if std::mem::replace(&mut self.arrivals[level].falls_back, true) {
            return;
        }
        let survey = &self.atlas.levels[level];
        let main = survey.world.spawns().find(|(name, _)| folded(name) == "main");
        let mut area = point(main.expect("every level has a main spawn").1);
        while let Some(top) = top_of_solids(survey, area).filter(|&top| top > area.top) {
            area.top = top;
        }
        self.enter(level, area, false);
    }

    /// Floods one level, and allows for everything that the flood touches.
    fn flood(&mut self, level: usize) {
        let (survey, arrivals) = (&self.atlas.levels[level], &self.arrivals[level]);
        let walls = Walls::new(survey, |gate| !self.may_be_open(survey.view(gate)));
        let (mut abilities, budget) = (Abilities::new(survey, arrivals.momentum), &mut self.budget);
        let mut map = footings::chart(&walls, &abilities, budget.cells);
        let boxes: Vec<_> = arrivals.areas.iter().map(|(area, _)| area.swept(map.most)).collect();
        let bodies =
            bodies::add_to(&mut map, &walls, &mut abilities, &boxes, arrivals.is_revisited, budget);
        let is_carrier = |it: &Thing| it.traits.motion == Motion::Free && it.traits.is_ground();
        if bodies.is_none() && survey.samples().any(is_carrier) {
            abilities.add_ground(f64::INFINITY, f64::INFINITY);
        }
        let throw = abilities.highest_throw();
        let with_gravity =
            bodies.and_then(|()| arrivals.spread(&map, &abilities.mover, throw, &mut budget.work));
        let reached = with_gravity.unwrap_or_else(|| {
            map.forget_hazards();
            arrivals
                .spread(&map, &Mover::GHOST, throw, &mut { usize::MAX })
                .expect("work is unlimited")
        });
        let has_tools = survey.world.character().block::<Shooter>().is_some()
            || survey.samples().any(|thing| {
                let entity = survey.view(thing);
                thing.traits.is_crate
                    || entity.has_tag("projectile")
                    || entity.block::<Shooter>().is_some()
            });
        for thing in &survey.things {
            let traits = thing.traits;
            let matters = traits.is_door || traits.is_opener || traits.is_checkpoint;
            if !matters && !self.untouched.contains(&thing.entity) {
                continue;
            }
            let zones = survey.zones(thing);
            // What stops nothing is met only by overlapping it.
            let inset = if traits.is_ground() { Fixed::ZERO } else { -Fixed::STEP };
            if zones.iter().any(|&it| map.may_be_in(map.meeting(it).grown(inset), &reached, &walls))
            {
                self.touch(survey, thing, &zones, &abilities);
            } else if has_tools && survey.view(thing).block::<Switch>().is_some() {
                self.open(survey.view(thing));
            }
        }
    }

    fn touch(&mut self, survey: &Survey, thing: &Thing, zones: &[Aabb], abilities: &Abilities) {
        let (entity, level, size) = (survey.view(thing), survey.world.level(), abilities.most);
        self.untouched.remove(&thing.entity);
        if thing.traits.is_opener {
            self.open(entity);
        }
        let destination = entity.destination().filter(|_| thing.traits.is_door);
        if let Some(to) = destination {
            let momentum = &mut self.arrivals[to.level].momentum;
            if std::mem::replace(momentum, momentum.max(abilities.peak)) != *momentum {
                self.stale.insert(to.level);
            }
        }
        let Momentum { rise, run, boost, .. } = abilities.peak;
        let stride = TICK * (rise + run + boost + abilities.mover.fall.fastest);
        let stride = Fixed::from(if thing.traits.is_checkpoint { stride } else { 0.0 });
        let is_new = self.used.insert((thing.entity, stride));
        for &zone in zones.iter().filter(|_| is_new && thing.traits.is_checkpoint) {
            let spare = Vector::new(thing.bounds.size().x - size.x, 0) * 0.5;
            let corners = point(zone.position()).swept(zone.size() - thing.bounds.size());
            // If its middle has no room, it takes the place where the tick of the touch ended.
            if self.enter(level, corners.moved(spare), false) {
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
        // Two deaths beyond an open edge bring it back to where it last stood, which may be covered by then.
        self.arrivals[level].is_revisited = true;
        self.stale.insert(level);
        self.fall_back(level);
    }

    fn open(&mut self, opener: EntityRef) {
        let name = opener.spec().get("opens").and_then(Value::as_text);
        if self.opened.insert(folded(name.unwrap_or(Gate::NAME))) {
            let has_gate =
                |level: usize| self.atlas.levels[level].things.iter().any(|it| it.traits.is_gate);
            let entered =
                (0..self.arrivals.len()).filter(|&it| !self.arrivals[it].areas.is_empty());
            self.stale.extend(entered.filter(|&level| has_gate(level)));
        }
    }

    fn may_be_open(&self, gate: EntityRef) -> bool {
        let is_named = |name: &str| self.opened.contains(&folded(name));
        gate.spec().get("starts_open").and_then(Value::as_bool) == Some(true)
            || is_named(&gate.id())
            || gate.tags().any(is_named)
    }
}

impl Arrivals {
    /// By cell: whether `mover` gets there. One that arrives in flight may rise by `throw`.
    fn spread(
        &self,
        map: &Map,
        mover: &Mover,
        throw: f64,
        work_left: &mut usize,
    ) -> Option<Vec<bool>> {
        let seeds = self.areas.iter().flat_map(|&(area, is_in_flight)| {
            let throw = if is_in_flight { throw } else { 0.0 };
            // One that is put down in harm's way is given half its size in which to get clear.
            let is_caught = map.grid.touching(area).any(|cell| map.cells[cell].is_fatal);
            let leeway = if is_caught { map.most * 0.5 } else { Vector::ZERO };
            map.grid
                .touching(area.swept(leeway).swept(-leeway))
                .map(move |cell| mover.thrown_from(map, cell, throw, true))
        });
        let mut reached = vec![false; map.grid.len()];
        let cells = Flood::new(map).run(map, mover, seeds, work_left)?;
        cells.into_iter().for_each(|cell| reached[cell] = true);
        Some(reached)
    }
}

/// The highest top of the solids, bodies apart, that may ever be in the way of a character whose
/// bottom-left corner is in `area`.
fn top_of_solids(survey: &Survey, area: Aabb) -> Option<Fixed> {
    let area = area.swept(survey.world.character().bounds().size());
    let may_block = |it: &&Thing| match it.traits.motion {
        _ if it.traits.solidity != Solidity::Solid => false,
        Motion::Still => it.bounds.overlaps(&area),
        motion => motion != Motion::Free,
    };
    let zones = survey.things.iter().filter(may_block).flat_map(|thing| survey.zones(thing));
    zones.filter(|zone| zone.overlaps(&area)).map(|zone| zone.top).max()
}

/// The folded name of the gates that the bearer of this tag opens.
fn key_to(tag: &str) -> Option<Name> {
    tag.strip_prefix(Key::tag("").as_str()).map(folded)
}

fn point(position: Vector) -> Aabb {
    Aabb::at(position, Vector::ZERO)
}
