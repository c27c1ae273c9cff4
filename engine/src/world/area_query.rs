//! Reading many entities at once, as drawing does. Nothing here can change a world.
//!
//! The plain way is to search the level's spatial indexes, and sort what they find by index. The
//! shortcut is to scan the whole level in order, which is quicker when much of it is in the area.
//! The scan assumes that the bodies with which a level began lie in the order of their entities.
//! A query chooses by the size of its last answer, and both ways give the same entities.

use std::slice;

use super::{EntityRef, EntityView, World};
use crate::level::{Blueprint, Filter, Placed};
use crate::physics::{Body, Space};
use crate::storage::{Flags, NONE, class};
use crate::{Aabb, Entity, Heading, Vector};

/// With more than one in this many entities in the area, scanning them all beats searching and sorting.
const CROWDED: usize = 16;

/// A living entity, with what is most often asked of it already looked up.
#[derive(Clone, Copy)]
pub struct EntityInfo<'a> {
    /// For whatever else there is to know.
    pub entity: EntityRef<'a>,
    /// As [`EntityRef::spec_number`].
    #[doc(hidden)]
    pub spec_number: usize,
    /// As [`EntityRef::bounds`].
    pub bounds: Aabb,
    /// As [`EntityRef::moved`].
    pub moved: Vector,
    /// As [`EntityRef::facing`].
    pub facing: Heading,
    pub(super) flags: Flags,
}

impl<'a> EntityInfo<'a> {
    /// As [`EntityRef::is_body`].
    #[inline]
    pub fn is_body(&self) -> bool {
        self.flags.is_dynamic()
    }

    /// As [`EntityRef::is_grounded`].
    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.flags.contains(Flags::GROUNDED)
    }

    /// Whether it has the tag `climbing`.
    #[inline]
    pub fn is_climbing(&self) -> bool {
        self.flags.contains(Flags::CLIMBING)
    }

    /// Whether it has the tag `hidden`.
    #[inline]
    pub fn is_hidden(&self) -> bool {
        self.flags.contains(Flags::HIDDEN)
    }

    /// `body` is the one in `slot`. `None` for the dead.
    #[inline(always)]
    pub(super) fn of_body(
        world: &'a World,
        level: &Blueprint,
        slot: usize,
        body: &Body,
    ) -> Option<Self> {
        let Body { index, facing, flags, .. } = *body;
        // With no bounds check to fail, this is not read unless it is used.
        let generation = world.state.records.as_slice().get(slot).map_or(0, |it| it.generation);
        let entity = Entity { level: level.id(), index, generation };
        flags.contains(Flags::ALIVE).then_some(Self {
            entity: EntityView { world, entity, known_slot: slot },
            spec_number: body.archetype as usize,
            bounds: body.bounds(),
            moved: body.moved(),
            facing,
            flags,
        })
    }

    /// `placed` is the static entity at `index`, which play has not changed.
    #[inline(always)]
    fn of_static(world: &'a World, level: &Blueprint, index: u32, placed: &Placed) -> Self {
        let archetype = level.archetype(placed.archetype);
        let entity = Entity { level: level.id(), index, generation: 0 };
        let faces_left = archetype.motion.heading == Some(Heading::Left);
        Self {
            entity: EntityView { world, entity, known_slot: usize::MAX },
            spec_number: placed.archetype as usize,
            bounds: placed.bounds(),
            moved: Vector::ZERO,
            facing: if faces_left { Heading::Left } else { Heading::Right },
            flags: archetype.flags,
        }
    }

    /// `index` is not that of terrain. `None` for the dead.
    #[inline(always)]
    pub(super) fn of(world: &'a World, space: Space, index: u32) -> Option<Self> {
        if let Some(placed) = unchanged_static(&space.level.placed, space, index as usize) {
            return Some(Self::of_static(world, space.level, index, placed));
        }
        let slot = space.slot(index)?;
        Self::of_body(world, space.level, slot, &space.state.bodies[slot])
    }
}

/// The entity at `index` among `placed`, if it has no body and play has not changed it.
#[inline(always)]
fn unchanged_static<'a>(placed: &'a [Placed], space: Space, index: usize) -> Option<&'a Placed> {
    placed.get(index).filter(|placed| placed.slot == NONE && !space.state.gone.contains(index))
}

/// Finds the entities in an area, in the level's order, at a cost that depends on how many there
/// are in it. Keep one for each question that is asked again and again, since it reuses its memory.
#[derive(Default)]
pub struct AreaQuery {
    found: Vec<u32>,
    last_count: usize,
    never_scans: bool,
}

impl AreaQuery {
    /// For tests: a query that takes its shortcut only if `scans` is set.
    #[doc(hidden)]
    pub fn with_scanning(scans: bool) -> Self {
        Self { never_scans: !scans, ..Self::default() }
    }

    /// Each living entity that overlaps `area`. Terrain is left out.
    #[inline(always)]
    pub fn within<'s, 'a>(&'s mut self, world: &'a World, area: Aabb) -> AreaCursor<'s, 'a> {
        let space = world.space();
        let level = space.level;
        let is_crowded = !self.never_scans
            && level.listed + space.state.bodies.len() <= CROWDED * (self.last_count + 4);
        let (listed, bodies) =
            if is_crowded { (level.listed, level.bodies_at_start) } else { (0, 0) };
        self.search(space, (!is_crowded).then_some(&area));
        AreaCursor {
            world,
            space,
            area,
            placed: &level.placed[..listed],
            bodies: &space.state.bodies[..bodies],
            index: 0,
            found: self.found.iter(),
            count: listed + self.found.len(),
            last_count: &mut self.last_count,
        }
    }

    /// Visits each entity [`within`](Self::within) `area`.
    #[inline(always)]
    pub fn each_in<'a>(
        &mut self,
        world: &'a World,
        area: Aabb,
        mut visit: impl FnMut(EntityInfo<'a>),
    ) {
        self.within(world, area).find(
            #[inline(always)]
            |info| {
                visit(*info);
                false
            },
        );
    }

    /// Lists those in `area` or, without one, those that were spawned.
    fn search(&mut self, space: Space, area: Option<&Aabb>) {
        let (found, Space { level, state }) = (&mut self.found, space);
        found.clear();
        if let Some(area) = area {
            let all = Filter::query(u64::MAX);
            space.each_static(area, class::ANY, all, |collider, _| found.push(collider.index));
            space.each_body(None, area, class::ANY, all, |collider, _| found.push(collider.index));
            found.sort_unstable();
        } else {
            let later = state.bodies[level.bodies_at_start..].iter();
            found.extend(
                later.map(|body| body.index).filter(|&index| index as usize >= level.listed),
            );
        }
    }
}

/// The entities that an [`AreaQuery`] finds.
pub struct AreaCursor<'s, 'a> {
    world: &'a World,
    space: Space<'a>,
    area: Aabb,
    /// The entities to scan, and the index of the next.
    placed: &'a [Placed],
    index: usize,
    /// The bodies that began with those yet to be scanned, which lie in the same order.
    bodies: &'a [Body],
    /// The indexes of the entities that come after the scan.
    found: slice::Iter<'s, u32>,
    /// All that it has to look at, less those that it has found dead or outside the area.
    count: usize,
    /// The query's `last_count`, which is set to `count` at the end.
    last_count: &'s mut usize,
}

impl<'a> AreaCursor<'_, 'a> {
    /// Whether an entity is alive, in the area, and wanted.
    #[inline(always)]
    fn offer(
        &mut self,
        info: Option<EntityInfo<'a>>,
        is_wanted: &mut impl FnMut(&EntityInfo<'a>) -> bool,
    ) -> bool {
        let Some(info) = info.filter(|info| info.bounds.overlaps(&self.area)) else {
            self.count -= 1;
            return false;
        };
        is_wanted(&info)
    }

    /// The index of the first entity that is wanted.
    ///
    /// Runs of bodies and of static entities each have a loop, with its own copy of `is_wanted` compiled
    /// for what is known of them.
    #[inline(always)]
    fn seek(&mut self, mut is_wanted: impl FnMut(&EntityInfo<'a>) -> bool) -> Option<u32> {
        let Self { world, space, .. } = *self;
        loop {
            while let [body, rest @ ..] = self.bodies
                && body.index as usize == self.index
            {
                let slot = space.level.bodies_at_start - self.bodies.len();
                let info = EntityInfo::of_body(world, space.level, slot, body);
                (self.index, self.bodies) = (self.index + 1, rest);
                if self.offer(info, &mut is_wanted) {
                    return Some(body.index);
                }
            }
            while let Some(placed) = unchanged_static(self.placed, space, self.index) {
                let info = EntityInfo::of_static(world, space.level, self.index as u32, placed);
                self.index += 1;
                if self.offer(Some(info), &mut is_wanted) {
                    return Some(self.index as u32 - 1);
                }
            }
            let index = match self.placed.get(self.index) {
                Some(placed) if placed.slot != NONE => continue,
                // A static entity that play has changed.
                Some(_) => {
                    self.index += 1;
                    self.index as u32 - 1
                }
                None => *self.found.next()?,
            };
            if self.offer(EntityInfo::of(world, space, index), &mut is_wanted) {
                return Some(index);
            }
        }
    }
}

impl<'a> Iterator for AreaCursor<'_, 'a> {
    type Item = EntityInfo<'a>;

    #[inline]
    fn next(&mut self) -> Option<EntityInfo<'a>> {
        self.find(|_| true)
    }

    #[inline(always)]
    fn find<P: FnMut(&EntityInfo<'a>) -> bool>(&mut self, is_wanted: P) -> Option<EntityInfo<'a>> {
        let Some(index) = self.seek(is_wanted) else {
            *self.last_count = self.count;
            return None;
        };
        // Looking it up again spares the loops from keeping what `is_wanted` does not read.
        EntityInfo::of(self.world, self.space, index)
    }
}
