//! A world just after a tick, as a scenario's expectations see it.

use gamma_engine::{Entity, Name, World};
use gamma_levels::Place;

use super::mismatch::Mismatch;
use super::variant::Transform;
use crate::inspect::EntityState;

/// In a variant, the entities' states are transformed back to those of the original.
pub(super) struct View<'a> {
    pub(super) world: &'a World,
    /// An earlier world in the level of the latest events, for the states of entities that have gone.
    pub(super) before: &'a World,
    pub(super) transform: Transform,
    pub(super) is_last: bool,
}

impl View<'_> {
    pub(super) fn tick(&self) -> u64 {
        self.world.tick()
    }

    /// A mismatch on this tick.
    pub(super) fn mismatch(&self, place: &Place, message: String) -> Mismatch {
        Mismatch::at(self.tick(), place, message)
    }

    /// The mismatch of a claim or a trajectory whose entity is not in this level.
    pub(super) fn lacks(&self, place: &Place, what: impl std::fmt::Display) -> Mismatch {
        let level = self.world.level_name();
        self.mismatch(place, format!("the level `{level}` does not have {what}"))
    }

    pub(super) fn find(&self, id: &str) -> Option<EntityState<'_>> {
        self.world.find(id).map(|entity| self.transform.state(entity))
    }

    /// The state of an event's entity. One that has gone is seen as it was a tick before.
    pub(super) fn get(&self, entity: Entity) -> Option<EntityState<'_>> {
        let earlier = || {
            let before = self.before;
            let state = self.transform.state(before.get(entity)?);
            let has_only_been_left =
                before.level() != self.world.level() && state.entity.home().is_some();
            Some(EntityState { is_alive: state.is_alive && has_only_been_left, ..state })
        };
        self.world.get(entity).map(|entity| self.transform.state(entity)).or_else(earlier)
    }

    /// The id of an event's entity, even if it has gone; `tiles` for terrain.
    pub(super) fn name(&self, entity: Entity) -> Option<Name> {
        let is_terrain = self.get(entity).is_some_and(|state| state.entity.is_terrain());
        if is_terrain { Some("tiles".into()) } else { Some(self.world.identity(entity)?.id()) }
    }
}
