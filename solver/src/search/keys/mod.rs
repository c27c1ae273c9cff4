//! Decides which archive and which bucket a state belongs in.
//!
//! What lasts comes from the engine's own account of it, made coarse: coins and timers are left out,
//! the dead are only counted, and crates are placed to the nearest unit. What opens a way chooses the
//! archive, and the rest chooses the bucket. Treating two states as alike can hide a solution, but can
//! never cause a wrong answer.

mod lasting;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use gamma_engine::blocks::{AirJump, Dash, Health, Zone};
use gamma_engine::collision::Solidity;
use gamma_engine::{Entity, EntityRef, Event, EventKind, Fixed, Layers, Value, Vector, World};

use super::relevance::Relevance;
use super::tally::{Tally, digest};
use crate::info::{GameInfo, LevelInfo, Motion};
use crate::stock;

/// A rule's list that has waited for this many ticks more is in another bucket.
const TICKS_OF_A_WAIT: u32 = 120;
/// With relevant rules, a state counts as so many units further away for each point of health lost.
const UNITS_PER_WOUND: u32 = 2;

/// Each count of the character's own events up to this one has its own buckets, so it multiplies the work.
const MOST_OWN_EVENTS: u8 = 3;

/// What has happened on the way to a state. The digests are brought up to date after events.
#[derive(Clone, Copy, Default)]
pub(super) struct History {
    /// The ticks since the way entered this archive.
    pub(super) age: u32,
    pub(super) has_died: bool,
    /// The character's own events in this archive, any of which may have used something up.
    pub(super) own_events: u8,
    /// A digest of the steps that rules' lists are at, which shows when they have done something.
    lists: u16,
    /// A digest of the level, its gates, switches and walls, and the character's keys and abilities.
    pub(super) layout: u64,
    /// The changes that open a way: those of this level, those that doors carry, and all of them.
    pub(super) here: Tally,
    pub(super) carried: Tally,
    pub(super) everywhere: Tally,
    /// The score and the numbers among the values, which are in none of those.
    pub(super) amounts: Tally,
    /// A digest of this level's other changes, such as a broken block that might have been a step.
    pub(super) minor: u32,
    /// A digest of the game's values, if it has code of its own that may read any of them.
    values: u32,
}

impl History {
    /// The key of its archive.
    pub(super) fn archive(&self) -> u64 {
        digest((self.family(), self.amounts.digest))
    }

    /// The key of all the archives that differ from its own only in amounts.
    pub(super) fn family(&self) -> u64 {
        digest((self.layout, self.everywhere.digest, self.has_died))
    }
}

/// A state that a rollout passed through.
pub(super) struct Sample {
    /// How many of the rollout's inputs lead to it.
    pub(super) ticks: usize,
    pub(super) history: History,
    pub(super) position: Vector,
    /// Within an archive and a cell, states that share this share a bucket.
    pub(super) detail: u64,
    pub(super) is_supported: bool,
    /// How many answers there are, if a question is showing.
    pub(super) answers: u8,
    /// In units: how far each pressure plate is from its nearest crate, and a length for each wound.
    pub(super) extra_distance: u32,
}

/// Makes the keys of the states in one level. It lists the entities that change with no event.
#[derive(Default)]
pub(super) struct Keys<'a> {
    relevance: Arc<Relevance<'a>>,
    crates: Vec<Entity>,
    /// Where the switches are that need a weight on them.
    plates: Vec<Vector>,
    /// The entities that a game's own code may put in the way or take out of it.
    barriers: Vec<Entity>,
    /// The entities that have a game's own code.
    with_own_code: Vec<Entity>,
    has_own_code: bool,
    has_zones: bool,
    /// Whether states that differ only in minor changes share a bucket.
    pub(super) ignores_minor: bool,
}

impl<'a> Keys<'a> {
    pub(super) fn by_level(game_info: &GameInfo, relevance: &Arc<Relevance<'a>>) -> Vec<Self> {
        let keys_of = |level| Self::new(level, game_info.has_own_code, relevance.clone());
        game_info.levels.iter().map(keys_of).collect()
    }

    fn new(info: &LevelInfo, has_own_code: bool, relevance: Arc<Relevance<'a>>) -> Self {
        let mut list = Self { has_own_code, relevance, ..Self::default() };
        for object in &info.objects {
            let (role, entity) = (object.role, info.view(object));
            let is_static = role.motion == Motion::Static && !entity.is_terrain();
            let may_bar = role.is_door || role.is_deadly || role.solidity != Solidity::Open;
            if has_own_code && is_static && may_bar && !is_fragile(entity) {
                list.barriers.push(object.entity);
            }
            let is_plate = entity.spec().get("latches").and_then(Value::as_bool) == Some(false);
            list.plates.extend((role.is_opener && is_plate).then(|| object.bounds.center()));
            list.has_zones |= entity.block::<Zone>().is_some();
            list.crates.extend(role.is_crate.then_some(object.entity));
            if has_own_code && stock::has_own_code(entity) {
                list.with_own_code.push(object.entity);
            }
        }
        list
    }

    /// Adds the latest tick to `history`, and returns whether it may have changed what lasts.
    pub(super) fn follow(&self, world: &World, history: &mut History) -> bool {
        use EventKind::*;
        history.age += 1;
        let is_own = |event: &Event| event.entity == world.character().handle();
        let mut is_eventful = false;
        for event in world.events() {
            match event.kind {
                Touched | Entered | Exited | Landed | Jumped | Dashed | Sprang | Shot | Spawned => {
                    continue;
                }
                Collected
                    if self.relevance.is_empty()
                        && world.get(event.entity).is_some_and(|it| self.ignores(it)) =>
                {
                    continue;
                }
                Custom(name) if stock::is_passing_event(name) => continue,
                Died if is_own(event) => history.has_died = true,
                Custom(_) if is_own(event) => {
                    history.own_events = MOST_OWN_EVENTS.min(history.own_events + 1)
                }
                _ => {}
            }
            is_eventful = true;
        }
        // Much of what rules do makes no event.
        if !self.relevance.is_empty() {
            let mut fired = world.fired_rules().rev().take_while(|it| it.0 == world.tick());
            is_eventful |= fired.any(|it| self.relevance.has_rule(it.1));
            let steps = world.running_rules().map(|(rule, step, _)| rule as u32 * 64 + step + 1);
            let lists = steps.fold(0, u32::wrapping_add) as u16;
            is_eventful |= std::mem::replace(&mut history.lists, lists) != lists;
        }
        if is_eventful && self.has_own_code {
            // A number may be a timer, so only its order of magnitude counts.
            let coarse = |value: Value| value.as_number().map(|it| it.to_bits() >> 52).ok_or(value);
            let values = world.progress().values.into_iter().map(|(name, it)| (name, coarse(it)));
            history.values = digest(values.collect::<Vec<_>>()) as u32;
        }
        if is_eventful {
            self.refresh(world, history);
        }
        is_eventful
    }

    pub(super) fn sample(&self, world: &World, history: History, ticks: usize) -> Sample {
        let crates = || self.crates.iter().filter_map(|&entity| world.get(entity));
        let nearest =
            |&plate: &Vector| crates().map(|it| (it.bounds().center() - plate).length()).min();
        let distances = self.plates.iter().filter_map(nearest);
        let character = world.character();
        let health = character.max_health().zip(character.health());
        let wounds = health.filter(|_| !self.relevance.is_empty()).map_or(0, |it| it.0 - it.1);
        let answers =
            world.dialogue().map(|it| it.choices().len() + usize::from(it.is_cancellable));
        let distance = distances.map(|it| it.to_f64().min(1000.0) as u32).sum::<u32>();
        Sample {
            ticks,
            history,
            position: world.character().bounds().position(),
            detail: self.detail(world, &history),
            is_supported: stock::is_supported(character)
                || (self.has_zones && is_in_zone(character)),
            answers: answers.unwrap_or(0).min(100) as u8,
            extra_distance: distance + wounds.min(10) * UNITS_PER_WOUND,
        }
    }

    fn detail(&self, world: &World, history: &History) -> u64 {
        let mut hasher = DefaultHasher::new();
        let character = world.character();
        let in_air = (!character.is_grounded()).then(|| {
            let dashes = character.state::<Dash>().map(|state| state.used);
            (character.velocity().y > 0, dashes, character.state::<AirJump>().copied())
        });
        let after_death = history.has_died.then(|| character.respawn_point());
        let body = (Health::of(&character), character.gravity(), world.is_frozen());
        let minor = if self.ignores_minor { 0 } else { history.minor };
        (in_air, after_death, body, minor, history.values, history.own_events).hash(&mut hasher);
        if let Some(shown) = world.dialogue() {
            shown.text.hash(&mut hasher);
            shown.choices().iter().for_each(|it| (&it.text, it.is_enabled).hash(&mut hasher));
        }
        for (rule, step, waited) in self.relevance.awaited_lists(world).take(4) {
            (rule, step, waited / TICKS_OF_A_WAIT).hash(&mut hasher);
        }
        let unit = |length: Fixed| length.steps().div_euclid(Fixed::STEPS_PER_UNIT);
        for entity in self.crates.iter().filter_map(|&entity| world.get(entity)) {
            let centre = entity.bounds().center();
            let is_lost = centre.y < world.level_bounds().bottom || !entity.is_alive();
            (!is_lost).then(|| (unit(centre.x), unit(centre.y))).hash(&mut hasher);
        }
        for entity in self.with_own_code.iter().filter_map(|&entity| world.get(entity)) {
            (entity.is_alive(), entity.tags().count(), Health::of(&entity)).hash(&mut hasher);
        }
        hasher.finish()
    }
}

/// A wind or water may hold it up as ground does.
fn is_in_zone(character: EntityRef) -> bool {
    let mut is_inside = false;
    character.world_ref().each_overlapping(character.bounds(), Layers::ALL, |other, _| {
        is_inside |= other.block::<Zone>().is_some();
    });
    is_inside
}

fn is_fragile(entity: EntityRef) -> bool {
    entity.has_tag("crumbling") || entity.has_tag("breakable")
}
