//! Looking an entity up by its index, whether or not it has a body.

use super::LevelState;
use super::body::Body;
use crate::level::{Archetype, Blueprint, Filter};
use crate::storage::{Flags, NONE};
use crate::{Aabb, Entity};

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
            None => Some(index as usize - self.level.placed.len()),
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

    #[inline]
    pub(crate) fn entity(self, index: u32) -> Entity {
        let spawned = (index as usize).checked_sub(self.level.placed.len());
        Entity {
            level: self.level.number,
            index,
            generation: spawned.map_or(0, |slot| self.state.bodies[slot].generation),
        }
    }

    /// Whether the handle is of something in this level, dead or alive.
    #[inline]
    pub(crate) fn holds(self, entity: Entity) -> bool {
        let is_it = |body: &Body| {
            body.generation == entity.generation
                && body.index == entity.index
                && !body.flags.contains(Flags::VACANT)
        };
        entity.level == self.level.number
            && (entity.index as usize)
                .checked_sub(self.level.placed.len())
                .is_none_or(|slot| self.state.bodies.get(slot).is_some_and(is_it))
    }

    /// An entity's archetype and its row of state.
    #[inline]
    pub(crate) fn archetype_and_row(self, index: u32) -> (u32, u32) {
        match self.level.placed.get(index as usize) {
            Some(placed) => (placed.archetype, placed.row),
            None => {
                let body = &self.state.bodies[index as usize - self.level.placed.len()];
                (body.archetype, body.row)
            }
        }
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
    }

    #[inline]
    pub(crate) fn bounds(self, index: u32) -> Aabb {
        self.body(index)
            .map_or_else(|| self.level.placed[index as usize].bounds(), |body| body.bounds)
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
