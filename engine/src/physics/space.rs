//! Looking an entity up by its index, whether or not it has a body.

use super::LevelState;
use super::body::Body;
use crate::level::{Archetype, Blueprint, Filter, Trait, VARIANT_TERRAIN, name_key};
use crate::storage::{Flags, NONE};
use crate::{Aabb, Entity, Vector};

/// A level and its state, to ask where things are.
#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub(crate) level: &'a Blueprint,
    pub(crate) state: &'a LevelState,
}

impl<'a> Space<'a> {
    /// The slot of an entity's body, if it has one. A spawned entity's index is its slot plus the number
    /// of placed entities.
    #[inline]
    pub(crate) fn slot(self, index: u32) -> Option<usize> {
        match self.level.placed.get(index as usize) {
            None => (index < VARIANT_TERRAIN).then(|| index as usize - self.level.placed.len()),
            Some(placed) if placed.slot != NONE => Some(placed.slot as usize),
            Some(_) if !self.state.gone.contains(index as usize) => None,
            Some(_) => {
                let at =
                    self.state.promoted.binary_search_by_key(&index, |&(index, _)| index).ok()?;
                Some(self.state.promoted[at].1 as usize)
            }
        }
    }

    #[inline]
    pub(crate) fn body(self, index: u32) -> Option<&'a Body> {
        self.slot(index).map(|slot| &self.state.bodies[slot])
    }

    /// The number of the prefab that an entity was spawned from, or `NONE`.
    #[inline]
    pub(crate) fn prefab(self, index: u32) -> u32 {
        self.slot(index).map_or(NONE, |slot| self.state.records[slot].prefab)
    }

    #[inline]
    pub(crate) fn entity(self, index: u32) -> Entity {
        let spawned = (index as usize).checked_sub(self.level.placed.len());
        let record = spawned.and_then(|slot| self.state.records.as_slice().get(slot));
        Entity { level: self.level.id(), index, generation: record.map_or(0, |it| it.generation) }
    }

    /// Whether the handle is of something in this level, dead or alive.
    #[inline]
    pub(crate) fn holds(self, entity: Entity) -> bool {
        let is_it = |slot: usize, body: &Body| {
            self.state.records[slot].generation == entity.generation
                && body.index == entity.index
                && !body.flags.contains(Flags::VACANT)
        };
        let is_terrain = || self.level.variant_terrain(entity.index).is_some();
        entity.level == self.level.id()
            && (entity.index as usize).checked_sub(self.level.placed.len()).is_none_or(|slot| {
                self.state.bodies.get(slot).map_or_else(is_terrain, |body| is_it(slot, body))
            })
    }

    /// An entity's archetype and its row of state.
    #[inline]
    pub(crate) fn archetype_and_row(self, index: u32) -> (u32, u32) {
        match self.level.placed.get(index as usize) {
            _ if self.level.is_extended() => self.archetype_and_row_among_variants(index),
            Some(placed) => (placed.archetype, placed.row),
            None => self.archetype_and_row_in(index as usize - self.level.placed.len()),
        }
    }

    /// The same, for the body in a slot.
    #[inline(always)]
    pub(crate) fn archetype_and_row_in(self, slot: usize) -> (u32, u32) {
        (self.state.bodies[slot].archetype, self.state.records[slot].row)
    }

    #[cold]
    fn archetype_and_row_among_variants(self, index: u32) -> (u32, u32) {
        match (self.slot(index), self.level.placed.get(index as usize)) {
            (Some(slot), _) => self.archetype_and_row_in(slot),
            (None, Some(placed)) => (placed.archetype, placed.row),
            (None, None) => {
                (self.level.terrain[(index - VARIANT_TERRAIN) as usize].archetype, NONE)
            }
        }
    }

    /// The size of an entity's type, or else the one that it was placed with.
    pub(crate) fn full_size(self, index: u32) -> Vector {
        let of_variant = self.level.variant(self.archetype_and_row(index).0).and_then(|it| it.size);
        let of_prefab = || Some(self.level.prefabs.get(self.prefab(index) as usize)?.size);
        let placed = || self.level.placed.get(index as usize).map(|it| it.bounds().size());
        of_variant.or_else(placed).or_else(of_prefab).unwrap_or_else(|| self.bounds(index).size())
    }

    /// Where an entity was placed, at its [full size](Self::full_size). A spawned one has no home.
    #[inline]
    pub(crate) fn home(self, index: u32) -> Option<Aabb> {
        let home = self.level.placed.get(index as usize)?.bounds();
        Some(if self.level.is_extended() { home.resized(self.full_size(index)) } else { home })
    }

    /// The entity index of whatever has this id.
    pub(crate) fn index_of(self, id: &str) -> Option<u32> {
        let spawned = || self.spawned_with_id(self.level.is_extended().then(|| name_key(id))?);
        self.level.index_of(id).or_else(spawned)
    }

    /// The entity index of whatever was spawned from a spec with the id that has this [key](name_key).
    #[inline]
    pub(crate) fn spawned_with_id(self, key: u64) -> Option<u32> {
        let is_it = |body: &&Body| {
            self.level.variant(body.archetype).is_some_and(|it| it.id_key == Some(key))
                && body.flags.contains(Flags::ALIVE)
        };
        let bodies = self.level.variants.has(Trait::Id(key)).then_some(&self.state.bodies)?;
        Some(bodies.iter().find(is_it)?.index)
    }

    #[inline]
    pub(crate) fn archetype(self, index: u32) -> &'a Archetype {
        self.level.archetype(self.archetype_and_row(index).0)
    }

    #[inline]
    pub(crate) fn filter(self, body: &Body) -> Filter {
        self.level.archetype(body.archetype).filter
    }

    #[inline]
    pub(crate) fn is_terrain(self, index: u32) -> bool {
        (self.level.listed..self.level.placed.len()).contains(&(index as usize))
            || index >= VARIANT_TERRAIN
    }

    #[inline]
    pub(crate) fn bounds(self, index: u32) -> Aabb {
        match (self.body(index), self.level.placed.get(index as usize)) {
            (Some(body), _) => body.bounds(),
            (None, Some(placed)) => placed.bounds(),
            (None, None) => {
                let (origin, columns, rows) = self.level.tiles.shape();
                Aabb::at(origin, (columns as i32, rows as i32))
            }
        }
    }

    #[inline]
    pub(crate) fn flags(self, index: u32) -> Flags {
        match self.body(index) {
            Some(body) => body.flags,
            None if self.state.gone.contains(index as usize) => {
                self.archetype(index).flags - Flags::ALIVE
            }
            None => self.archetype(index).flags,
        }
    }
}
