//! Telling apart the moments of a game that are worth telling apart.
//!
//! What lasts comes from the engine's own account of it, [`World::changes`], made coarse: coins and
//! timers are left out, the dead are only counted, and crates are placed to the nearest unit.

use std::hash::{DefaultHasher, Hash, Hasher};

use gamma_engine::blocks::{AirJump, Crumbling, Dash, Gate, Health, Key, Switch};
use gamma_engine::collision::Solidity;
use gamma_engine::{Block, Entity, EntityRef, Event, EventKind, Fixed, Value, Vector, World};

use crate::stock;
use crate::survey::{Motion, Survey};

/// Each count of tricks up to this one has its own places, so it multiplies the work.
const MOST_TRICKS: u8 = 3;

/// What has happened on the way to a moment. The digests are brought up to date after events.
#[derive(Clone, Copy, Default)]
pub(super) struct History {
    /// The ticks since the chapter began.
    pub(super) age: u32,
    pub(super) has_died: bool,
    /// The character's own events in this chapter, any of which may have used something up.
    pub(super) tricks: u8,
    /// A digest of the level, its gates and switches, and the character's keys.
    pub(super) layout: u64,
    /// The sum of a digest of each change that opens a way: in this level, and in all of them.
    here: u32,
    everywhere: u32,
    /// The same for this level's other changes, such as a broken block that might have been a step.
    minor: u32,
    /// A digest of the game's values.
    values: u32,
}

impl History {
    /// Moments that share this are explored together.
    pub(super) fn chapter(&self) -> u64 {
        digest((self.layout, self.everywhere, self.has_died))
    }
}

/// The entities of a level that have to be looked at, because they change with no event.
pub(super) struct Watchlist {
    crates: Vec<Entity>,
    /// Where the switches are that need a weight on them.
    plates: Vec<Vector>,
    /// Those that a game's own rules may put in the way or take out of it.
    barriers: Vec<Entity>,
    /// Those with a game's own rules.
    strangers: Vec<Entity>,
    is_strange: bool,
}

impl Watchlist {
    pub(super) fn new(survey: &Survey, is_strange: bool) -> Self {
        let mut list = Self {
            crates: vec![],
            plates: vec![],
            barriers: vec![],
            strangers: vec![],
            is_strange,
        };
        for thing in &survey.things {
            let (traits, entity) = (thing.traits, survey.view(thing));
            let is_fixture = traits.motion == Motion::Still && !entity.is_terrain();
            let may_bar = traits.is_door || traits.is_deadly || traits.solidity != Solidity::Open;
            if is_strange && is_fixture && may_bar && !is_fragile(entity) {
                list.barriers.push(thing.entity);
            }
            let is_plate = entity.spec().get("latches").and_then(Value::as_bool) == Some(false);
            list.plates.extend((traits.is_opener && is_plate).then(|| thing.bounds.center()));
            list.crates.extend(traits.is_crate.then_some(thing.entity));
            if is_strange && stock::unknown_rule(entity, false).is_some() {
                list.strangers.push(thing.entity);
            }
        }
        list
    }

    /// Adds the latest tick to `history`, and returns whether it may have begun a chapter.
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
                Collected if world.get(event.entity).is_some_and(|it| self.ignores(it)) => continue,
                Died if is_own(event) => history.has_died = true,
                Custom(_) if is_own(event) => history.tricks = MOST_TRICKS.min(history.tricks + 1),
                _ => {}
            }
            is_eventful = true;
        }
        if is_eventful && self.is_strange {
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

    /// Allows for what a game's own rules have changed with no event.
    pub(super) fn look_again(&self, world: &World, history: &mut History) {
        if self.is_strange {
            self.refresh(world, history);
        }
    }

    /// Takes the digests of what lasts in the level being played.
    pub(super) fn refresh(&self, world: &World, history: &mut History) {
        let (mut layout, mut here, mut minor) = (DefaultHasher::new(), 0u32, 0u32);
        world.level().hash(&mut layout);
        for (handle, mut change) in world.changes() {
            let Some(entity) = world.get(handle).filter(|&it| !self.ignores(it)) else { continue };
            let is_on = change.blocks.remove(Switch::NAME).is_some();
            change.blocks.remove(Crumbling::NAME);
            let lock = (is_on, change.blocks.remove(Gate::NAME), change.triggers);
            if handle == world.character().handle() {
                change.tags.hash(&mut layout);
            } else if lock != Default::default() || entity.block::<Key>().is_some() {
                (handle, change.alive, &lock).hash(&mut layout);
                here = here.wrapping_add(digest((handle, change.alive, lock)) as u32);
            } else if change.alive.is_some() && self.is_strange && !is_fragile(entity) {
                here = here.wrapping_add(1);
            } else if !entity.has_tag("checkpoint") {
                let rest = (change.alive, change.tags, change.blocks);
                minor = minor.wrapping_add(if rest == Default::default() {
                    0
                } else {
                    digest(rest) as u32
                });
            }
        }
        for entity in self.barriers.iter().filter_map(|&entity| world.get(entity)) {
            (entity.is_alive(), entity.solidity() == Solidity::Open).hash(&mut layout);
        }
        // A tag that one of the character's own blocks has set may end with a death, and so not last.
        let passing = ["climbing", "dashing", "crouching", "sliding", "invulnerable", "hidden"];
        let character = world.character();
        let tags = character.tags().filter(|tag| self.is_strange && !passing.contains(tag));
        tags.for_each(|tag| tag.hash(&mut layout));
        // A level that has just been entered is in the sum already, as it was left.
        if !world.events().iter().any(|event| event.kind == EventKind::Arrived) {
            history.everywhere = history.everywhere.wrapping_sub(history.here).wrapping_add(here);
        }
        (history.layout, history.here, history.minor) = (layout.finish(), here, minor);
    }

    /// Whether it is a coin, which under the stock rules opens no way.
    fn ignores(&self, entity: EntityRef) -> bool {
        !self.is_strange && stock::is_pickup(entity) && entity.block::<Key>().is_none()
    }

    /// The sum, in units, of how far each pressure plate is from its nearest crate.
    pub(super) fn haulage(&self, world: &World) -> u32 {
        let crates = || self.crates.iter().filter_map(|&entity| world.get(entity));
        let nearest =
            |&plate: &Vector| crates().map(|it| (it.bounds().center() - plate).length()).min();
        self.plates.iter().filter_map(nearest).map(|it| it.to_f64().min(1000.0) as u32).sum()
    }

    /// Within a chapter and a cell, moments that share this are taken to be much alike.
    pub(super) fn detail(&self, world: &World, history: &History) -> u64 {
        let mut hasher = DefaultHasher::new();
        let character = world.character();
        let in_air = (!character.is_grounded()).then(|| {
            let dashes = character.state::<Dash>().map(|state| state.used);
            (character.velocity().y > 0, dashes, character.state::<AirJump>().copied())
        });
        let after_death = history.has_died.then(|| character.respawn_point());
        let body = (Health::of(&character), character.gravity(), world.is_frozen());
        (in_air, after_death, body, history.minor, history.values, history.tricks)
            .hash(&mut hasher);
        let unit = |length: Fixed| length.steps().div_euclid(Fixed::STEPS_PER_UNIT);
        for entity in self.crates.iter().filter_map(|&entity| world.get(entity)) {
            let centre = entity.bounds().center();
            let is_lost = centre.y < world.level_bounds().bottom || !entity.is_alive();
            (!is_lost).then(|| (unit(centre.x), unit(centre.y))).hash(&mut hasher);
        }
        for entity in self.strangers.iter().filter_map(|&entity| world.get(entity)) {
            (entity.is_alive(), entity.tags().count(), Health::of(&entity)).hash(&mut hasher);
        }
        hasher.finish()
    }
}

fn is_fragile(entity: EntityRef) -> bool {
    entity.has_tag("crumbling") || entity.has_tag("breakable")
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
