//! What a query gives for each entity that it finds.

use super::{EntityRef, EntityView, World};
use crate::geometry::PackedAabb;
use crate::level::{Blueprint, Placed, Terrain};
use crate::physics::{Body, Space};
use crate::storage::{Flags, NONE};
use crate::{Aabb, Entity, Heading, Vector};

/// A living entity or a cell of terrain. It answers what is most often asked without a look-up.
#[derive(Clone, Copy)]
pub struct EntityInfo<'a> {
    world: &'a World,
    pub(super) index: u32,
    archetype: u32,
    pub(super) flags: Flags,
    pub(super) bounds: PackedAabb,
    /// With its slot.
    body: Option<(&'a Body, usize)>,
}

impl<'a> EntityInfo<'a> {
    /// For whatever else there is to know.
    #[inline(always)]
    pub fn entity(&self) -> EntityRef<'a> {
        let Self { world, index, .. } = *self;
        let known_slot = self.body.map_or(usize::MAX, |(_, slot)| slot);
        let record = self.body.and_then(|_| world.state.records.as_slice().get(known_slot));
        let generation = record.map_or(0, |it| it.generation);
        let entity = Entity { level: world.blueprint().id(), index, generation };
        EntityView { world, entity, known_slot }
    }

    /// As [`EntityRef::spec_number`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn spec_number(&self) -> usize {
        self.archetype as usize
    }

    /// As [`EntityRef::bounds`], or else the box of the cell.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        self.bounds.get()
    }

    /// As [`EntityRef::velocity`].
    #[inline(always)]
    pub fn velocity(&self) -> Vector {
        self.body.map_or(Vector::ZERO, |(body, _)| body.velocity)
    }

    /// As [`EntityRef::moved`].
    #[inline(always)]
    pub fn moved(&self) -> Vector {
        self.body.map_or(Vector::ZERO, |(body, _)| body.moved())
    }

    /// Whether [`EntityRef::facing`] is left.
    #[inline(always)]
    pub fn faces_left(&self) -> bool {
        let heading = || self.world.blueprint().archetype(self.archetype).motion.heading;
        self.body.map_or_else(heading, |(body, _)| Some(body.facing)) == Some(Heading::Left)
    }

    /// As [`EntityRef::is_body`].
    #[inline(always)]
    pub fn is_body(&self) -> bool {
        self.flags.is_dynamic()
    }

    /// As [`EntityRef::is_grounded`].
    #[inline(always)]
    pub fn is_grounded(&self) -> bool {
        self.flags.contains(Flags::GROUNDED)
    }

    /// Whether it has the tag `climbing`.
    #[inline(always)]
    pub fn is_climbing(&self) -> bool {
        self.flags.contains(Flags::CLIMBING)
    }

    /// Whether it has the tag `hidden`.
    #[inline(always)]
    pub fn is_hidden(&self) -> bool {
        self.flags.contains(Flags::HIDDEN)
    }

    /// Whether play has left its tags alone, so that it has those of any other such entity of its spec.
    #[inline(always)]
    pub fn has_original_tags(&self) -> bool {
        self.flags.tags() == self.world.blueprint().archetype(self.archetype).flags.tags()
            && self.world.state.tag_edits.of(self.index).is_empty()
    }

    /// `body` is the one in `slot`. `None` for the dead.
    #[inline(always)]
    pub(super) fn of_body(world: &'a World, slot: usize, body: &'a Body) -> Option<Self> {
        let (Body { index, archetype, flags, .. }, bounds) = (*body, *body.packed_bounds());
        let info = Self { world, index, archetype, flags, bounds, body: Some((body, slot)) };
        flags.contains(Flags::ALIVE).then_some(info)
    }

    /// `placed` is the static entity at `index`, which play has not changed.
    #[inline(always)]
    pub(super) fn of_static(
        world: &'a World,
        level: &Blueprint,
        index: u32,
        placed: &Placed,
    ) -> Self {
        let Placed { bounds, archetype, .. } = *placed;
        Self {
            world,
            index,
            archetype,
            flags: level.archetype(archetype).flags,
            bounds,
            body: None,
        }
    }

    pub(super) fn of_cell(world: &'a World, terrain: &Terrain, bounds: &Aabb) -> Self {
        let Terrain { index, archetype, flags, .. } = *terrain;
        Self { world, index, archetype, flags, bounds: PackedAabb::new(bounds), body: None }
    }

    /// `index` is not that of terrain. `None` for the dead.
    #[inline(always)]
    pub(super) fn of(world: &'a World, index: u32) -> Option<Self> {
        let space = world.space();
        if let Some(placed) = unchanged_static(&space.level.placed, space, index as usize) {
            return Some(Self::of_static(world, space.level, index, placed));
        }
        let slot = space.slot(index)?;
        Self::of_body(world, slot, &space.state.bodies[slot])
    }
}

/// The entity at `index` among `placed`, if it has no body and play has not changed it.
#[inline(always)]
pub(super) fn unchanged_static<'a>(
    placed: &'a [Placed],
    space: Space,
    index: usize,
) -> Option<&'a Placed> {
    placed.get(index).filter(|placed| placed.slot == NONE && !space.state.gone.contains(index))
}
