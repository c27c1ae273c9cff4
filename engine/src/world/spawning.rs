//! Entities that come and go in play.

use super::World;
use crate::physics::{Body, Space};
use crate::storage::{Flags, MAX_ENTITIES, NONE};
use crate::{Aabb, Entity, EventKind, GameError, Spec, Vector};

impl World {
    /// Adds an entity, with its bottom-left corner at `position`, from one of the level's
    /// [prefabs](crate::Level::prefab); in level files, each of `types` that has a size is one.
    ///
    /// Once a spawned entity dies it is forgotten, and its handle is stale.
    pub fn spawn(
        &mut self,
        prefab: &str,
        position: impl Into<Vector>,
    ) -> Result<Entity, GameError> {
        let entity = self.insert(prefab, position.into())?;
        let slot = entity.index as usize - self.blueprint().placed.len();
        self.physics().depenetrate(slot);
        self.tidy_up();
        Ok(entity)
    }

    /// As [`spawn`](Self::spawn), but it is left where it is even if that is inside a solid.
    pub(super) fn insert(&mut self, prefab: &str, position: Vector) -> Result<Entity, GameError> {
        let level = &self.game.levels[self.level()];
        let number = level.prefab(prefab).ok_or_else(|| GameError::UnknownPrefab(prefab.into()))?;
        let (prefab, state) = (&level.prefabs[number], &mut self.state);
        let (archetype, bounds) =
            (level.archetype(prefab.archetype), Aabb::at(position, prefab.size));
        if !bounds.overlaps(&Aabb::WORLD) {
            return Err(GameError::OutsideWorld);
        } else if state.bodies.len() - state.vacant.len() >= MAX_ENTITIES {
            return Err(GameError::LevelFull);
        }
        let slot = state.vacant.pop().map_or(state.bodies.len(), |slot| slot as usize);
        let index = (level.placed.len() + slot) as u32;
        let row = if archetype.behaviours.is_empty() {
            NONE
        } else {
            state.tables.add_row(archetype.table, index)
        };
        let mut body = Body::new(index, bounds, prefab.archetype, archetype, row);
        body.generation = state.bodies.get(slot).map_or(1, |last| last.generation.wrapping_add(1));
        body.prefab = number as u32;
        body.flags |= Flags::ALIVE;
        state.bodies.resize(state.bodies.len().max(slot + 1), body);
        state.change(slot, |vacant| *vacant = body);
        self.physics().emit(EventKind::Spawned, index, None);
        Ok(self.space().entity(index))
    }

    /// The size of what [`spawn`](Self::spawn) would add.
    pub fn prefab_size(&self, prefab: &str) -> Option<Vector> {
        Some(self.blueprint().prefabs[self.blueprint().prefab(prefab)?].size)
    }

    /// The level's prefabs, each with its name and size.
    pub fn prefabs(&self) -> impl Iterator<Item = (&str, &Spec, Vector)> {
        let level = self.blueprint();
        level.prefabs.iter().map(|it| (&*it.name, &level.archetype(it.archetype).spec, it.size))
    }

    /// Between ticks, does at once what would have waited for the end of one.
    #[inline]
    pub(super) fn tidy_up(&mut self) {
        if !self.pending.is_busy {
            self.with_level(|_, _| ());
        }
    }

    /// Frees the slots of the spawned entities that have died.
    pub(super) fn free_departed(&mut self) {
        for at in 0..self.scratch.departed.len() {
            let (level, slot) = (&self.game.levels[self.level()], self.scratch.departed[at]);
            let index = self.state.bodies[slot].index;
            self.tombstones.add(Space { level, state: &self.state }, index);
            let body = &mut self.state.bodies[slot];
            body.flags |= Flags::VACANT;
            self.state.vacant.push(slot as u32);
            if body.row != NONE {
                let row = std::mem::replace(&mut body.row, NONE);
                self.state.tables.free_row(level.archetype(body.archetype).table, row);
            }
            self.forget_tag_edits(index);
        }
        self.scratch.departed.clear();
    }
}
