//! The free-space cache: for each body, a rectangle that is clear of terrain and of static entities,
//! and what the body would stand on along the bottom of that. No part of it is near a slope, so a move
//! within it takes no step. `survey.rs` fills it.
//!
//! An entry is a fact about a place, and stays true wherever its body goes. So a snapshot need not copy
//! the cache, unless the two worlds differ in what the facts depend on.
//!
//! It assumes that a body stands on the widest box under it and, of equals, on the greater index, and that
//! static entities only ever vanish: one that is changed becomes a body. An entry is
//! forgotten when its body is [changed](LevelState::change), when a cell near it changes, and when a
//! static entity that may be its floor vanishes. With shortcuts off it is never filled, and that turns
//! the fast move and the fast carry off too.

use std::hint::select_unpredictable;

use crate::geometry::PackedAabb;
use crate::level::BoxGrid;
use crate::physics::LevelState;
use crate::physics::body::Body;
use crate::storage::{Flags, NONE, Revised, class};
use crate::{Aabb, Fixed, Vector};

/// A `floor` when the body was in the air, and did not look for one.
pub(super) const UNSEEN: u32 = NONE - 1;
/// A `floor` when that depends on just where the body is.
pub(super) const UNEVEN: u32 = NONE - 2;
/// A `floor` that is a run of the level's [`BoxGrid`] is this plus the number of its row's first cell.
pub(super) const BOXES: u32 = 1 << 30;

/// More changed areas than this are joined into fewer.
const MOST_CHANGES: usize = 8;

#[derive(Clone, Copy)]
pub(in crate::physics) struct FreeSpace {
    /// It lies within the world.
    bounds: PackedAabb,
    /// The entity index of what the body stands on anywhere along the bottom edge, if that is known.
    floor: u32,
}

impl FreeSpace {
    const UNKNOWN: Self = Self { bounds: PackedAabb::NOWHERE, floor: UNSEEN };

    /// `None` unless `free` holds `path`.
    #[inline]
    pub(super) fn new(path: &Aabb, free: Aabb, floor: u32) -> Option<Self> {
        free.contains(path).then(|| Self { bounds: PackedAabb::clipped(&free), floor })
    }

    #[inline]
    pub(in crate::physics) fn bounds(&self) -> Aabb {
        self.bounds.get()
    }

    #[inline]
    pub(super) fn has_floor(&self) -> bool {
        self.floor < UNEVEN
    }

    pub(super) fn is_uneven(&self) -> bool {
        self.floor == UNEVEN
    }

    /// Whether its floor is sure to hold up some of `feet`.
    #[inline]
    pub(in crate::physics) fn has_floor_under(&self, body: &Body, feet: &Aabb) -> bool {
        let (free, overhang) = (self.bounds(), body.bounds().size().x - Fixed::STEP);
        self.has_floor()
            && !body.flags.contains(Flags::DROPPING)
            && feet.bottom == free.bottom
            && feet.left.max(free.left + overhang) < feet.right.min(free.right - overhang)
    }

    /// How far a body is above its bottom.
    #[inline(always)]
    fn height_of(&self, body: &Body) -> Fixed {
        body.bounds().bottom - self.bounds().bottom
    }

    /// Whether all of a move lies within it.
    #[inline(always)]
    pub(super) fn holds(&self, body: &Body, movement: Vector) -> bool {
        PackedAabb::is_short(movement)
            && self.bounds.contains(&body.packed_bounds().swept(movement))
    }

    /// Whether a move ends along its bottom, where there may be a floor.
    #[inline(always)]
    pub(super) fn ends_on_floor(&self, body: &Body, movement: Vector) -> bool {
        self.height_of(body) + movement.y == 0
    }

    /// What is left of a move that ends at its bottom, if it would go through that from within.
    #[inline]
    pub(super) fn cut_short(&self, body: &Body, movement: Vector) -> Option<Vector> {
        let rest = Vector::new(movement.x, -self.height_of(body));
        (movement.y < rest.y && self.holds(body, rest)).then_some(rest)
    }

    /// If it shows that nothing fixed is in the way of a move, and what the body then stands on, gives
    /// its `floor`, or `NONE` in the air.
    #[inline(always)]
    pub(super) fn floor_after(&self, body: &Body, movement: Vector) -> Option<u32> {
        let floor = select_unpredictable(self.ends_on_floor(body, movement), self.floor, NONE);
        (self.holds(body, movement) && floor != UNSEEN && floor != UNEVEN).then_some(floor)
    }
}

/// Where a body has landed on a `floor` that is a run of `boxes`, makes its ground the box that is under
/// it. This must be done before the rule sees the body, and is quickest for many at once.
#[inline(always)]
pub(super) fn choose_boxes(bodies: &mut [Body], boxes: Option<&BoxGrid>) {
    let Some(boxes) = boxes else { return };
    for body in bodies {
        let is_run = body.ground / BOXES == 1;
        let first = select_unpredictable(is_run, body.ground % BOXES, 0) as usize;
        let under = boxes.widest_under(&body.bounds(), first);
        body.ground = select_unpredictable(is_run, under, body.ground);
    }
}

#[derive(Default)]
pub(in crate::physics) struct FreeSpaces {
    /// Its revision follows all that an entry depends on, apart from the level itself.
    cache: Revised<Cache>,
}

#[derive(Default)]
struct Cache {
    by_slot: Vec<FreeSpace>,
    /// Where entries may have become false since the latest tick began. Until the next, none is used.
    changed: Vec<Aabb>,
    /// False only if no static blocker has vanished.
    may_have_lost_floors: bool,
}

clone_in_place!(FreeSpaces { cache });
clone_in_place!(Cache { by_slot, may_have_lost_floors; changed });

impl FreeSpaces {
    /// An empty cache. Each of the state's bodies must then be [noted](Self::note_body).
    pub(in crate::physics) fn new(state: &LevelState) -> Self {
        let mut cache = Revised::<Cache>::default();
        cache.revise([state.shortcuts_are_off.into()]).by_slot.reserve_exact(state.bodies.len());
        state
            .gone
            .ones()
            .for_each(|index| cache.revise([index as u64]).may_have_lost_floors = true);
        for (column, row, value) in state.tile_edits.iter() {
            cache.revise([column as u64, row as u64, value.into()]);
        }
        Self { cache }
    }

    #[inline]
    pub(in crate::physics) fn get(&self, slot: usize) -> &FreeSpace {
        self.all().get(slot).unwrap_or(&FreeSpace::UNKNOWN)
    }

    /// By slot. There are none while some may be false.
    #[inline]
    pub(super) fn all(&self) -> &[FreeSpace] {
        if self.cache.changed.is_empty() { &self.cache.by_slot } else { &[] }
    }

    pub(super) fn may_have_lost_floors(&self) -> bool {
        self.cache.may_have_lost_floors
    }

    #[inline]
    pub(super) fn set(&mut self, slot: usize, free: FreeSpace) {
        self.cache.refine().by_slot[slot] = free;
    }

    /// Notes that a body is new, or may have another size, class or archetype.
    pub(in crate::physics) fn note_body(&mut self, slot: usize, body: &Body) {
        let (Vector { x, y }, flags) = (body.bounds().size(), body.flags & Flags::WANTS_CONTACTS);
        let change = [slot as u64, body.archetype.into(), x.0 as u64, y.0 as u64, flags.bits()];
        let by_slot = &mut self.cache.revise(change).by_slot;
        by_slot.resize(by_slot.len().max(slot + 1), FreeSpace::UNKNOWN);
        by_slot[slot] = FreeSpace::UNKNOWN;
    }

    /// Notes that the static entity at `index`, which had these `bounds` and `flags`, has vanished.
    pub(in crate::physics) fn note_gone(&mut self, index: u32, bounds: &Aabb, flags: Flags) {
        let cache = self.cache.revise([index.into()]);
        if flags.class() == class::BLOCKER {
            cache.note_change(bounds.grown(Fixed::STEP));
            cache.may_have_lost_floors = true;
        }
    }

    /// Notes that the cell with these `bounds` has a new `value`.
    pub(in crate::physics) fn note_cell(&mut self, bounds: &Aabb, value: u16) {
        let change = [bounds.left.0 as u64, bounds.bottom.0 as u64, value.into(), 0];
        // Free space keeps less than this far from a slope.
        self.cache.revise(change).note_change(bounds.grown(3));
    }

    /// Forgets the entries that changes may have made false. Doing so once a tick keeps many changes
    /// from costing many times the number of bodies.
    #[inline]
    pub(in crate::physics) fn catch_up(&mut self) {
        let Cache { by_slot, changed, .. } = self.cache.refine();
        while let Some(area) = changed.pop() {
            let near = by_slot.iter_mut().filter(|it| it.bounds().overlaps(&area));
            near.for_each(|free| *free = FreeSpace::UNKNOWN);
        }
    }

    /// Makes the next `clone_from` copy `source`.
    pub(in crate::physics) fn differ_from(&mut self, source: &Self) {
        self.cache.differ_from(&source.cache);
    }
}

impl Cache {
    fn note_change(&mut self, area: Aabb) {
        match self.changed.get_mut(MOST_CHANGES - 1) {
            Some(last) => *last = last.union(&area),
            None => self.changed.push(area),
        }
    }
}
