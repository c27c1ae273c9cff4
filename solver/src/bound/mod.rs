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
mod momentum;
mod terrain;
mod walls;

use std::collections::{BTreeSet, HashSet};

use gamma_engine::blocks::{Gate, Key, Projectile, Shooter, Switch};
use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Block, Entity, EntityRef, Fixed, Name, Value, Vector, folded};

use self::abilities::Abilities;
use self::flood::{Flood, Mover};
use self::map::Map;
use self::walls::Walls;
use crate::stock::unknown_rule;
use crate::survey::{Atlas, Survey, Thing, has_layers};

/// How many flights may be followed from cell to cell, in one proof, before gravity is left out of it.
const MOST_WORK: usize = 6_000_000;

/// What keeps the bound from saying anything of this game, in words.
pub(crate) fn obstacle(atlas: &Atlas) -> Option<String> {
    atlas.unknown_rule.clone().or_else(|| atlas.levels.iter().find_map(oddity).map(String::from))
}

/// A use of the stock blocks that the bound does not allow for.
fn oddity(survey: &Survey) -> Option<&'static str> {
    let character = survey.world.character();
    let entities = || survey.samples().map(|thing| survey.view(thing));
    let is_steered =
        ["jumping", "patrolling", "platformer", "rebound", "ladder", "climbing", "dashing"];
    let has_any = |it: EntityRef, tags: &[&str]| tags.iter().any(|tag| it.has_tag(tag));
    let shoots_oddly = |shooter: EntityRef| {
        let prefab = shooter.spec().get("shoots").and_then(Value::as_text);
        let mut world = survey.world.clone();
        let shot = world.spawn(prefab.unwrap_or(Projectile::STOCK_PREFAB), Vector::ZERO);
        shot.and_then(|shot| world.get(shot)).is_none_or(|shot| {
            shot.solidity() != Solidity::Open
                || has_any(shot, &["ladder", "weakhead", "door", "character"])
                || shot.tags().any(|tag| key_to(tag).is_some())
                || shot.spec().behaviours().ne([Some("projectile")])
                || unknown_rule(shot, false).is_some()
        })
    };
    let mut shooters = entities().chain([character]).filter(|it| it.block::<Shooter>().is_some());
    if survey.world.characters().len() > 1 || entities().any(|it| it.has_tag("character")) {
        Some("more than one character")
    } else if has_layers(character) {
        Some("a character on layers of its own")
    } else if has_any(character, &is_steered)
        || ["path", "travel", "velocity"].iter().any(|field| character.spec().get(field).is_some())
    {
        Some("a character that moves by itself")
    } else {
        shooters.any(shoots_oddly).then_some("shots that are more than projectiles")
    }
}

/// Those of `targets` that the character can certainly never touch.
pub(crate) fn rule_out(atlas: &Atlas, targets: &BTreeSet<Entity>) -> BTreeSet<Entity> {
    if obstacle(atlas).is_some() {
        return BTreeSet::new();
    }
    let mut proof = Proof::new(atlas, targets);
    while let Some(level) = proof.stale.pop_first().filter(|_| !proof.untouched.is_empty()) {
        proof.flood(level);
    }
    proof.untouched
}

/// What the character may have achieved so far. It only ever grows.
struct Proof<'a> {
    atlas: &'a Atlas,
    /// By level.
    abilities: Vec<Abilities>,
    /// By level: where the character's bottom-left corner may be put down.
    entries: Vec<Vec<Entry>>,
    /// The folded names of the gates that may have been opened, in any level.
    opened: BTreeSet<Name>,
    /// The doors and checkpoints that have been allowed for.
    used: HashSet<Entity>,
    /// The levels to flood again.
    stale: BTreeSet<usize>,
    untouched: BTreeSet<Entity>,
    work_left: usize,
}

struct Entry {
    area: Aabb,
    /// Whether it may arrive in flight.
    keeps_velocity: bool,
}

impl<'a> Proof<'a> {
    fn new(atlas: &'a Atlas, targets: &BTreeSet<Entity>) -> Self {
        let start = atlas.levels[atlas.first_level].world.character();
        let characters = atlas.levels.iter().map(|level| level.world.character());
        let mut opened = BTreeSet::new();
        for entity in characters.chain(atlas.entities()) {
            opened.extend(entity.tags().filter_map(key_to));
        }
        let mut proof = Self {
            atlas,
            abilities: atlas.levels.iter().map(Abilities::new).collect(),
            entries: atlas.levels.iter().map(|_| Vec::new()).collect(),
            opened,
            used: HashSet::new(),
            stale: BTreeSet::new(),
            untouched: targets.clone(),
            work_left: MOST_WORK,
        };
        proof.enter(atlas.first_level, point(start.bounds().position()), false);
        proof
    }

    fn enter(&mut self, level: usize, area: Aabb, keeps_velocity: bool) {
        self.entries[level].push(Entry { area, keeps_velocity });
        self.stale.insert(level);
    }

    /// Floods one level, and allows for everything that the flood touches.
    fn flood(&mut self, level: usize) {
        let survey = &self.atlas.levels[level];
        let walls = Walls::new(survey, |gate| !self.may_be_open(survey.view(gate)));
        let mut map = footings::chart(&walls, &self.abilities[level]);
        let mut work_left = self.work_left;
        let is_revisited = self.entries[level].iter().any(|entry| entry.keeps_velocity);
        let with_gravity =
            bodies::add_to(&mut map, &walls, &self.abilities[level], is_revisited, &mut work_left)
                .and_then(|()| {
                    self.spread(level, &map, &self.abilities[level].mover, &mut work_left)
                });
        self.work_left = work_left;
        let reached = with_gravity.unwrap_or_else(|| {
            map.forget_hazards();
            self.spread(level, &map, &Mover::GHOST, &mut { usize::MAX }).expect("work is unlimited")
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
            let is_open = traits.solidity == Solidity::Open && !traits.is_ladder && !traits.is_gate;
            let inset = if is_open { -Fixed::STEP } else { Fixed::ZERO };
            if zones.iter().any(|&it| map.may_be_in(map.meeting(it).grown(inset), &reached, &walls))
            {
                self.touch(survey, thing, &zones, &map);
            } else if has_tools && survey.view(thing).block::<Switch>().is_some() {
                self.open(survey.view(thing));
            }
        }
    }

    /// By cell: whether `mover` gets there from the level's entries.
    fn spread(
        &self,
        level: usize,
        map: &Map,
        mover: &Mover,
        work_left: &mut usize,
    ) -> Option<Vec<bool>> {
        let (mut flood, mut reached) = (Flood::new(map), vec![false; map.grid.len()]);
        let (character, mut seeds) = (self.atlas.levels[level].world.character(), Vec::new());
        for entry in &self.entries[level] {
            let throw =
                if entry.keeps_velocity { self.abilities[level].highest_throw() } else { 0.0 };
            // One that is put down in a wall, or in harm's way, can still get half its size away.
            let is_caught = character.solids_in(entry.area.swept(map.most)).is_some()
                || map.grid.touching(entry.area).any(|cell| map.cells[cell].is_fatal);
            let leeway = if is_caught { map.most * 0.5 } else { Vector::ZERO };
            let cells = map.grid.touching(entry.area.swept(leeway).swept(-leeway));
            seeds.extend(
                cells.map(|cell| mover.thrown_from(map, cell, throw, entry.keeps_velocity)),
            );
        }
        flood.run(map, mover, seeds, work_left)?.into_iter().for_each(|cell| reached[cell] = true);
        Some(reached)
    }

    fn touch(&mut self, survey: &Survey, thing: &Thing, zones: &[Aabb], map: &Map) {
        let entity = survey.view(thing);
        self.untouched.remove(&thing.entity);
        if thing.traits.is_opener {
            self.open(entity);
        }
        let destination = entity.destination().filter(|_| thing.traits.is_door);
        if let Some(to) = destination {
            let here = self.abilities[survey.world.level()].clone();
            self.stale.extend(self.abilities[to.level].inherit(&here).then_some(to.level));
        }
        if !self.used.insert(thing.entity) {
            return;
        }
        for &zone in zones.iter().filter(|_| thing.traits.is_checkpoint) {
            let spare = Vector::new(thing.bounds.size().x - map.most.x, 0) * 0.5;
            let corners = point(zone.position()).swept(zone.size() - thing.bounds.size());
            self.enter(survey.world.level(), corners.moved(spare), false);
        }
        let Some(to) = destination else { return };
        self.enter(to.level, point(to.spawn), to.offset.is_none());
        if let Some(offset) = to.offset {
            zones
                .iter()
                .for_each(|&zone| self.enter(to.level, map.meeting(zone).moved(offset), true));
            for (_, spawn) in self.atlas.levels[to.level].world.spawns() {
                self.enter(to.level, point(spawn), false);
            }
        }
    }

    fn open(&mut self, opener: EntityRef) {
        let name = opener.spec().get("opens").and_then(Value::as_text);
        if self.opened.insert(folded(name.unwrap_or(Gate::NAME))) {
            self.stale.extend((0..self.entries.len()).filter(|&it| !self.entries[it].is_empty()));
        }
    }

    fn may_be_open(&self, gate: EntityRef) -> bool {
        let is_named = |name: &str| self.opened.contains(&folded(name));
        gate.spec().get("starts_open").and_then(Value::as_bool) == Some(true)
            || is_named(&gate.id())
            || gate.tags().any(is_named)
    }
}

/// The folded name of the gates that the bearer of this tag opens.
fn key_to(tag: &str) -> Option<Name> {
    tag.strip_prefix(Key::tag("").as_str()).map(folded)
}

fn point(position: Vector) -> Aabb {
    Aabb::at(position, Vector::ZERO)
}
