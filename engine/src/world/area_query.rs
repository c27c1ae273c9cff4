//! Reading many entities at once, as drawing does. Nothing here can change a world.
//!
//! The plain way is to search the level's spatial indexes, and sort what they find by index. The
//! shortcut is to scan the whole level in order, which is quicker when much of it is in the area.
//! The scan assumes that the bodies with which a level began lie in the order of their entities.
//! A query chooses by the size of its last answer, and both ways give the same entities.

use super::World;
use super::entity_info::{EntityInfo, unchanged_static};
use crate::Aabb;
use crate::geometry::PackedAabb;
use crate::level::Filter;
use crate::physics::Space;
use crate::storage::{NONE, class};

/// With more than one in this many entities in the area, scanning them all beats searching and sorting.
const CROWDED: usize = 16;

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

    /// Visits each living entity that overlaps `area`. Terrain is left out.
    ///
    /// Runs of bodies and of static entities each have a loop, with its own copy of `visit` compiled
    /// for what is known of them.
    #[inline(always)]
    pub fn each_in<'a>(
        &mut self,
        world: &'a World,
        area: Aabb,
        mut visit: impl FnMut(EntityInfo<'a>),
    ) {
        let space @ Space { level, state } = world.space();
        let scans = !self.never_scans
            && level.listed + state.bodies.len() <= CROWDED * (self.last_count + 4);
        self.search(space, (!scans).then_some(&area));
        let (listed, bodies) = if scans { (level.listed, level.bodies_at_start) } else { (0, 0) };
        let (placed, bodies) = (&level.placed[..listed], &state.bodies[..bodies]);
        let (area, mut found) = (PackedAabb::clipped(&area), self.found.iter().copied());
        let (mut index, mut slot, mut count) = (0, 0, listed + found.len());
        let mut offer = {
            #[inline(always)]
            |info: Option<EntityInfo<'a>>| match info {
                Some(info) if info.bounds.overlaps(&area) => visit(info),
                _ => count -= 1,
            }
        };
        loop {
            while let Some(body) = bodies.get(slot).filter(|it| it.index as usize == index) {
                offer(EntityInfo::of_body(world, slot, body));
                (index, slot) = (index + 1, slot + 1);
            }
            while let Some(placed) = unchanged_static(placed, space, index) {
                offer(Some(EntityInfo::of_static(world, level, index as u32, placed)));
                index += 1;
            }
            let other = match placed.get(index) {
                Some(placed) if placed.slot != NONE => continue,
                // A static entity that play has changed.
                Some(_) => Some(index as u32).inspect(|_| index += 1),
                None => found.next(),
            };
            let Some(other) = other else { break };
            offer(EntityInfo::of(world, other));
        }
        self.last_count = count;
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
