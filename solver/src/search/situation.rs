//! Telling apart the moments of a game that are worth telling apart.

use std::hash::{DefaultHasher, Hash, Hasher};

use gamma_engine::blocks::{AirJump, Breakable, Crumbling, Dash, Health, Key};
use gamma_engine::collision::Solidity;
use gamma_engine::{Entity, EventKind, Fixed, Value, Vector, World};

use crate::stock;
use crate::survey::{Motion, Survey};

/// Each count of tricks up to this one has its own places, so it multiplies the work.
const MOST_TRICKS: u32 = 3;

/// What has happened on the way to a moment, which the moment itself may not show.
#[derive(Clone, Copy, Default)]
pub(super) struct History {
    pub(super) ticks: u32,
    /// The ticks since the chapter began.
    pub(super) age: u32,
    pub(super) has_died: bool,
    /// Keys found; with a game's own rules, also coins found and enemies killed.
    feats: u32,
    /// Blocks broken and enemies stomped, any of which might have been needed as a step.
    destroyed: u32,
    /// The character's own events in this chapter, any of which may have used something up.
    pub(super) tricks: u32,
}

/// The entities of a level whose state changes what can be done there.
pub(super) struct Watchlist {
    /// Those that open and close ways.
    layout: Vec<Entity>,
    crates: Vec<Entity>,
    /// Where the switches are that need a weight on them.
    plates: Vec<Vector>,
    /// Those with a game's own rules.
    strangers: Vec<Entity>,
    is_strange: bool,
}

impl Watchlist {
    pub(super) fn new(survey: &Survey, is_strange: bool) -> Self {
        let mut list =
            Self { layout: vec![], crates: vec![], plates: vec![], strangers: vec![], is_strange };
        for thing in &survey.things {
            let (traits, entity) = (thing.traits, survey.view(thing));
            let is_fragile =
                entity.block::<Crumbling>().is_some() || entity.block::<Breakable>().is_some();
            let is_fixture = traits.motion == Motion::Still && !entity.is_terrain() && !is_fragile;
            let may_bar = traits.is_door || traits.is_deadly || traits.solidity != Solidity::Open;
            if traits.is_gate || traits.is_opener || (is_strange && is_fixture && may_bar) {
                list.layout.push(thing.entity);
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
        history.ticks += 1;
        history.age += 1;
        let mut is_eventful = false;
        for event in world.events() {
            let is_key = || world.get(event.entity).is_some_and(|it| it.block::<Key>().is_some());
            match event.kind {
                EventKind::Died if event.entity == world.character().handle() => {
                    history.has_died = true
                }
                EventKind::Collected | EventKind::Stomped if self.is_strange || is_key() => {
                    history.feats += 1
                }
                EventKind::Broke | EventKind::Stomped => history.destroyed += 1,
                EventKind::Custom(_) if event.entity == world.character().handle() => {
                    history.tricks = MOST_TRICKS.min(history.tricks + 1)
                }
                EventKind::Switched
                | EventKind::Opened
                | EventKind::Closed
                | EventKind::Arrived
                | EventKind::Custom(_) => {}
                _ => continue,
            }
            is_eventful = true;
        }
        is_eventful
    }

    /// A digest of what a [`Guide`](super::guide::Guide) depends on.
    pub(super) fn layout(&self, world: &World) -> u64 {
        let mut hasher = DefaultHasher::new();
        world.level().hash(&mut hasher);
        for entity in self.layout.iter().filter_map(|&entity| world.get(entity)) {
            let is_open = entity.solidity() == Solidity::Open;
            (entity.is_alive(), is_open, entity.has_tag("active")).hash(&mut hasher);
        }
        let passing = ["climbing", "dashing", "crouching", "sliding", "invulnerable", "hidden"];
        let character = world.character();
        character.tags().filter(|tag| !passing.contains(tag)).for_each(|it| it.hash(&mut hasher));
        hasher.finish()
    }

    /// Moments that share this are explored together.
    pub(super) fn chapter(&self, world: &World, history: &History) -> u64 {
        digest((self.layout(world), history.feats, history.has_died))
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
        (in_air, after_death, body, history.destroyed, history.tricks).hash(&mut hasher);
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

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
