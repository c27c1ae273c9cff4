//! One firing of a rule: whom it is for, and how far its list has got.

use serde::{Deserialize, Serialize};

use super::{Scope, Step, Subject};
use crate::{Aabb, Entity, Event, Vector, World};

/// An entity that a rule concerns. A character's handle changes from level to level, and this does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Actor {
    Player(u32),
    Entity(Entity),
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Run {
    pub(super) rule: u32,
    /// The number of the step that it is at, in the order of [`Rule::all_steps`](super::Rule::all_steps).
    pub(super) step: u32,
    /// How many ticks that step has waited for.
    pub(super) waited: u32,
    /// The index of the level that it belongs to.
    pub(super) level: usize,
    pub(super) who: Option<Actor>,
    pub(super) other: Option<Actor>,
    /// The player that `character` means; with `None`, it means them all.
    pub(super) player: Option<u32>,
    /// Where `who` was last seen.
    pub(super) place: Aabb,
}

impl Actor {
    #[inline]
    pub(super) fn of(entity: Entity, world: &World) -> Self {
        let is_character = (entity.index as usize) < world.characters().len();
        if is_character { Self::Player(entity.index) } else { Self::Entity(entity) }
    }

    #[inline]
    pub(super) fn handle(self, world: &World) -> Option<Entity> {
        match self {
            Self::Player(player) => world.characters().nth(player as usize).map(|it| it.handle()),
            Self::Entity(entity) => Some(entity),
        }
    }

    pub(super) fn player(self) -> Option<u32> {
        if let Self::Player(player) = self { Some(player) } else { None }
    }

    /// Whether it is of the level being played.
    #[inline]
    pub(super) fn is_here(self, world: &World) -> bool {
        !matches!(self, Self::Entity(entity) if usize::from(entity.level_number()) != world.level())
    }
}

impl Run {
    /// A firing for `who` in the level being played, or with `None` for the first character.
    pub(super) fn new(rule: u32, who: Option<Actor>, world: &World) -> Self {
        let first = (world.characters().len() > 0).then_some(Actor::Player(0));
        let (player, level) = (who.and_then(Actor::player), world.level());
        let mut run = Self { rule, level, who: who.or(first), player, ..Self::default() };
        run.follow(world);
        run
    }

    /// A firing for one of the entities of an event.
    pub(super) fn at_event(
        rule: u32,
        (who, other): (Entity, Option<Entity>),
        event: &Event,
        world: &World,
    ) -> Self {
        // A spawned entity may have gone already, and then the event says where it was.
        let prefab = world.identity(who).and_then(|it| it.prefab());
        let size = prefab.and_then(|it| world.prefab_size(it)).unwrap_or_default();
        let place = Aabb::at(event.at - Vector::new(size.x / 2, size.y / 2), size);
        let [who, other] = [Some(who), other].map(|it| it.map(|it| Actor::of(it, world)));
        let player = [who, other].into_iter().flatten().find_map(Actor::player);
        let level = event.entity.level_number().into();
        let mut run = Self { rule, level, who, other, player, place, ..Self::default() };
        run.follow(world);
        run
    }

    #[inline]
    pub(super) fn scope<'a>(&self, world: &'a World) -> Scope<'a> {
        let actors = [self.who, self.other, self.player.map(Actor::Player)];
        let [who, other, character] = actors.map(|it| it?.handle(world));
        Scope { world, who, other, character }
    }

    /// Notes where `who` is, unless it has gone.
    pub(super) fn follow(&mut self, world: &World) {
        let who = self.who.and_then(|who| world.get(who.handle(world)?));
        if let Some(who) = who.filter(|who| !who.is_terrain()) {
            self.place = who.bounds();
        }
    }

    /// Whether a step must wait until the characters are back in the level that this belongs to.
    pub(super) fn is_away(&self, step: &Step, world: &World) -> bool {
        let is_of_level = |subject: &Subject| match subject {
            Subject::Character => false,
            Subject::Who => self.who.and_then(Actor::player).is_none(),
            Subject::Other => self.other.and_then(Actor::player).is_none(),
            Subject::Named(name) => !name.names_only_characters(world, self.level),
            _ => true,
        };
        self.level != world.level()
            && (step.target().is_some_and(is_of_level) || step.location().is_some())
    }
}
