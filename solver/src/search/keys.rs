//! Decides which archive and which bucket a state belongs in.
//!
//! What lasts comes from the engine's own account of it, [`World::changes`], made coarse: coins and
//! timers are left out, the dead are only counted, and crates are placed to the nearest unit. What
//! opens a way chooses the archive, and the rest chooses the bucket. Treating two states as alike can
//! hide a solution, but can never cause a wrong answer.

use std::hash::{DefaultHasher, Hash, Hasher};

use gamma_engine::blocks::{AirJump, Crumbling, Dash, Gate, Health, Key, Shooter, Switch};
use gamma_engine::collision::Solidity;
use gamma_engine::{Block, Entity, EntityRef, Event, EventKind, Fixed, Value, Vector, World};

use crate::info::{LevelInfo, Motion};
use crate::stock;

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
    /// The key of its archive.
    pub(super) fn archive(&self) -> u64 {
        digest((self.layout, self.everywhere, self.has_died))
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
    /// The sum, in units, of how far each pressure plate is from its nearest crate.
    pub(super) crate_distance: u32,
}

/// Makes the keys of the states in one level. It lists the entities that change with no event.
#[derive(Default)]
pub(super) struct Keys {
    crates: Vec<Entity>,
    /// Where the switches are that need a weight on them.
    plates: Vec<Vector>,
    /// The entities that a game's own rules may put in the way or take out of it.
    barriers: Vec<Entity>,
    /// The entities that have a game's own rules.
    with_own_rules: Vec<Entity>,
    has_own_rules: bool,
}

impl Keys {
    pub(super) fn new(info: &LevelInfo, has_own_rules: bool) -> Self {
        let mut list = Self { has_own_rules, ..Self::default() };
        for object in &info.objects {
            let (role, entity) = (object.role, info.view(object));
            let is_static = role.motion == Motion::Static && !entity.is_terrain();
            let may_bar = role.is_door || role.is_deadly || role.solidity != Solidity::Open;
            if has_own_rules && is_static && may_bar && !is_fragile(entity) {
                list.barriers.push(object.entity);
            }
            let is_plate = entity.spec().get("latches").and_then(Value::as_bool) == Some(false);
            list.plates.extend((role.is_opener && is_plate).then(|| object.bounds.center()));
            list.crates.extend(role.is_crate.then_some(object.entity));
            if has_own_rules && stock::unknown_rule(entity, false).is_some() {
                list.with_own_rules.push(object.entity);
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
                Collected if world.get(event.entity).is_some_and(|it| self.ignores(it)) => continue,
                Died if is_own(event) => history.has_died = true,
                Custom(_) if is_own(event) => {
                    history.own_events = MOST_OWN_EVENTS.min(history.own_events + 1)
                }
                _ => {}
            }
            is_eventful = true;
        }
        if is_eventful && self.has_own_rules {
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

    /// Takes the digests of what lasts in the level being played.
    pub(super) fn refresh(&self, world: &World, history: &mut History) {
        let (mut layout, mut here, mut minor) = (DefaultHasher::new(), 0u32, 0u32);
        world.level_id().hash(&mut layout);
        world.changed_cells().for_each(|cell| minor = minor.wrapping_add(digest(cell) as u32));
        for (handle, mut change) in world.changes() {
            let Some(entity) = world.get(handle).filter(|&it| !self.ignores(it)) else { continue };
            let is_on = change.blocks.remove(Switch::NAME).is_some();
            change
                .blocks
                .retain(|name, _| ![Crumbling::NAME, Shooter::NAME].contains(&name.as_str()));
            let lock = (is_on, change.blocks.remove(Gate::NAME), change.triggers);
            if handle == world.character().handle() {
                (change.tags, change.form).hash(&mut layout);
            } else if lock != Default::default() || entity.block::<Key>().is_some() {
                (handle, change.alive, &lock).hash(&mut layout);
                here = here.wrapping_add(digest((handle, change.alive, lock)) as u32);
            } else if change.alive.is_some() && self.has_own_rules && !is_fragile(entity) {
                here = here.wrapping_add(1);
            } else if !entity.has_tag("checkpoint") {
                let rest = (change.alive, change.tags, change.form, change.blocks);
                if rest != Default::default() {
                    minor = minor.wrapping_add(digest(rest) as u32);
                }
            }
        }
        for entity in self.barriers.iter().filter_map(|&entity| world.get(entity)) {
            (entity.is_alive(), entity.solidity() == Solidity::Open).hash(&mut layout);
        }
        // A tag that one of the character's own blocks has set may end with a death, and so not last.
        let passing = ["climbing", "dashing", "crouching", "sliding", "invulnerable", "hidden"];
        let character = world.character();
        let tags = character.tags().filter(|tag| self.has_own_rules && !passing.contains(tag));
        tags.for_each(|tag| tag.hash(&mut layout));
        // A level that has just been entered is in the sum already, as it was left.
        if !world.events().iter().any(|event| event.kind == EventKind::Arrived) {
            history.everywhere = history.everywhere.wrapping_sub(history.here).wrapping_add(here);
        }
        (history.layout, history.here, history.minor) = (layout.finish(), here, minor);
    }

    /// Whether it is a coin, which under the stock rules opens no way.
    fn ignores(&self, entity: EntityRef) -> bool {
        !self.has_own_rules && stock::is_pickup(entity) && entity.block::<Key>().is_none()
    }

    pub(super) fn sample(&self, world: &World, history: History, ticks: usize) -> Sample {
        let crates = || self.crates.iter().filter_map(|&entity| world.get(entity));
        let nearest =
            |&plate: &Vector| crates().map(|it| (it.bounds().center() - plate).length()).min();
        let distances = self.plates.iter().filter_map(nearest);
        Sample {
            ticks,
            history,
            position: world.character().bounds().position(),
            detail: self.detail(world, &history),
            is_supported: is_supported(world.character()),
            crate_distance: distances.map(|it| it.to_f64().min(1000.0) as u32).sum(),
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
        (in_air, after_death, body, history.minor, history.values, history.own_events)
            .hash(&mut hasher);
        let unit = |length: Fixed| length.steps().div_euclid(Fixed::STEPS_PER_UNIT);
        for entity in self.crates.iter().filter_map(|&entity| world.get(entity)) {
            let centre = entity.bounds().center();
            let is_lost = centre.y < world.level_bounds().bottom || !entity.is_alive();
            (!is_lost).then(|| (unit(centre.x), unit(centre.y))).hash(&mut hasher);
        }
        for entity in self.with_own_rules.iter().filter_map(|&entity| world.get(entity)) {
            (entity.is_alive(), entity.tags().count(), Health::of(&entity)).hash(&mut hasher);
        }
        hasher.finish()
    }
}

/// Whether the character stands on something or holds a ladder.
pub(super) fn is_supported(character: EntityRef) -> bool {
    character.is_grounded() || character.has_tag("climbing")
}

fn is_fragile(entity: EntityRef) -> bool {
    entity.has_tag("crumbling") || entity.has_tag("breakable")
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
