//! The free-space cache: each body remembers a rectangle around it that is clear of terrain and of
//! static entities, and what it would stand on along the bottom of that. No part of it is near a slope,
//! so a move within it takes no step.
//!
//! It assumes that static entities only ever vanish: one that is changed becomes a body. A cache is
//! forgotten when its body leaves it or is [changed](LevelState::change), when a cell near it changes,
//! and when a static entity that may be its floor vanishes. With shortcuts off it is never filled, and
//! that turns the fast move and the fast carry off too.

use std::hint::select_unpredictable;

use crate::physics::body::{Body, FreeSpaceCache};
use crate::physics::query::Collider;
use crate::physics::{LevelState, Physics, Space};
use crate::storage::{Flags, NONE, class};
use crate::{Aabb, Fixed, Side, Vector};

/// A cache's `floor` when the body was in the air, and did not look for one.
const UNSEEN: u32 = NONE - 1;
/// A cache's `floor` when that depends on just where the body is.
const UNEVEN: u32 = NONE - 2;

/// How far a body looks along each axis, in units.
const RANGE: (i32, i32) = (12, 4);
/// How far it looks among many static entities.
const SHORT_RANGE: i32 = 2;

impl FreeSpaceCache {
    /// `None` unless `free` holds `path`.
    fn new(body: &Body, path: &Aabb, free: Aabb, floor: u32) -> Option<Self> {
        let spare = free.size() - body.bounds.size();
        free.contains(path).then(|| Self {
            corner: [free.left.0 as i32, free.bottom.0 as i32],
            positions: [spare.x.0 as u32 + 1, spare.y.0 as u32 + 1],
            floor,
        })
    }
}

impl Body {
    /// The cached rectangle. An empty cache gives one that is far outside the world.
    #[inline]
    pub(in crate::physics) fn known_free_space(&self) -> Aabb {
        let FreeSpaceCache { corner: [x, y], positions: [across, up], .. } = self.free_space;
        let spare = Vector::new(Fixed(i64::from(across) - 1), Fixed(i64::from(up) - 1));
        Aabb::at((Fixed(x.into()), Fixed(y.into())), self.bounds.size() + spare)
    }

    /// Whether the cached floor is sure to hold up some of `feet`.
    #[inline]
    pub(in crate::physics) fn knows_floor_under(&self, feet: &Aabb) -> bool {
        let (free, overhang) = (self.known_free_space(), self.bounds.size().x - Fixed::STEP);
        self.free_space.floor < UNEVEN
            && !self.flags.contains(Flags::DROPPING)
            && feet.bottom == free.bottom
            && feet.left.max(free.left + overhang) < feet.right.min(free.right - overhang)
    }

    pub(in crate::physics) fn forget_free_space(&mut self) {
        self.free_space = FreeSpaceCache::default();
    }

    #[inline]
    pub(in crate::physics) fn forget_free_space_if_left(&mut self, movement: Vector) {
        if !self.stays_in_free_space(movement) {
            self.forget_free_space();
        }
    }

    /// Where a move would leave it, from the corner of its free space.
    #[inline]
    fn offset_after(&self, movement: Vector) -> [u64; 2] {
        let (end, [x, y]) = (self.bounds.position() + movement, self.free_space.corner);
        [(end.x.0 - i64::from(x)) as u64, (end.y.0 - i64::from(y)) as u64]
    }

    #[inline]
    fn stays_in_free_space(&self, movement: Vector) -> bool {
        let ([x, y], [across, up]) = (self.offset_after(movement), self.free_space.positions);
        x < across.into() && y < up.into()
    }

    /// Whether a move ends along the bottom of its free space, where there may be a floor.
    #[inline]
    pub(super) fn ends_on_floor(&self, movement: Vector) -> bool {
        self.offset_after(movement)[1] == 0
    }

    /// If the cache shows that nothing fixed is in the way of a move, and what the body then stands on,
    /// gives the entity index of that, or `NONE` in the air.
    #[inline]
    pub(super) fn floor_after(&self, movement: Vector) -> Option<u32> {
        let floor = select_unpredictable(self.ends_on_floor(movement), self.free_space.floor, NONE);
        (self.stays_in_free_space(movement) && floor != UNSEEN && floor != UNEVEN).then_some(floor)
    }
}

impl Physics<'_> {
    /// As [`Body::floor_after`], once the cache has been filled again.
    #[inline(never)]
    pub(super) fn find_floor_after(&mut self, slot: usize, movement: Vector) -> Option<u32> {
        let body = &self.state.bodies[slot];
        let is_uneven = body.free_space.floor == UNEVEN && body.stays_in_free_space(movement);
        if is_uneven || !self.refill_free_space(slot, movement) {
            return None;
        }
        self.state.bodies[slot].floor_after(movement)
    }

    /// Whether nothing fixed is in the way of a move. It fills the cache again if need be.
    #[inline]
    pub(super) fn has_free_space_for(&mut self, slot: usize, movement: Vector) -> bool {
        self.state.bodies[slot].stays_in_free_space(movement)
            || self.refill_free_space(slot, movement)
    }

    /// Returns false, and keeps the old cache, if something fixed is in the way of the move.
    fn refill_free_space(&mut self, slot: usize, movement: Vector) -> bool {
        if self.state.shortcuts_are_off {
            return false;
        }
        let found = self.space().find_free_space(&self.state.bodies[slot], movement);
        found.map(|cache| self.state.bodies[slot].free_space = cache).is_some()
    }
}

impl LevelState {
    /// Empties the cache of every body whose floor may be a static entity with these `bounds`.
    pub(in crate::physics) fn forget_floor(&mut self, bounds: &Aabb) {
        let above = bounds.beyond(Side::Top, SHORT_RANGE + 1);
        let forget = &mut |slot: usize| self.bodies[slot].forget_free_space();
        self.broad_phase.query(&above, class::PHYSICAL, None, forget);
    }
}

impl Space<'_> {
    /// Looks around a body that is about to move. `None` if anything fixed is in its way.
    fn find_free_space(self, body: &Body, movement: Vector) -> Option<FreeSpaceCache> {
        let (path, classes) = (body.bounds.swept(movement), body.flags.obstacle_classes());
        let range = path.swept(RANGE).swept(-Vector::from(RANGE)).intersection(&Aabb::WORLD);
        let mut free = self.level.tiles.free_space(&path, range, classes == class::BLOCKER)?;
        if !self.state.tile_edits.is_empty() {
            // The grid knows nothing of the cells that play has filled.
            self.each_cell(&{ free }, classes == class::BLOCKER, false, |_, bounds| {
                free = cut_off(free, &bounds, &path);
            });
        }
        if self.level.statics.is_dense_in(&free, classes) {
            free = free.intersection(&path.grown(SHORT_RANGE));
        }
        self.each_static(&{ free }, classes, self.filter(body), |_, bounds| {
            free = cut_off(free, bounds, &path);
        });
        if self.level.has_slopes {
            self.each_fixed_slope(body, &{ free }, |near| free = cut_off(free, &near, &path));
        }
        let in_air = FreeSpaceCache::new(body, &path, free, UNSEEN)?;
        let end = body.bounds.moved(movement);
        if end.bottom > free.bottom {
            return Some(in_air);
        }
        let even = self.find_even_floor(body, &end, free);
        even.and_then(|(free, floor)| FreeSpaceCache::new(body, &path, free, floor))
            .or_else(|| FreeSpaceCache::new(body, &path, free.intersection(&path.grown(1)), UNEVEN))
    }

    /// If a body at `feet` stands on one plain thing, gives the part of `free` in which it would stand
    /// on just that, and the thing's entity index.
    fn find_even_floor(self, body: &Body, feet: &Aabb, mut free: Aabb) -> Option<(Aabb, u32)> {
        let each_under = |area: &Aabb, visit: &mut dyn FnMut(Collider, &Aabb)| {
            let strip = area.beyond(Side::Bottom, Fixed::STEP);
            self.each_fixed_whole(&strip, class::BLOCKER, self.filter(body), true, visit);
        };
        let mut found = None;
        each_under(feet, &mut |floor, bounds| found = Some((floor, *bounds)));
        let (floor, mut span) = found.filter(|(floor, _)| {
            floor.flags.solidity().stops_at(Side::Top)
                && !floor.flags.contains(Flags::BELT)
                && !(floor.flags | body.flags).intersects(Flags::WANTS_CONTACTS)
        })?;
        // Cells of terrain come from left to right, so one pass finds the run that is under the feet.
        each_under(&{ free }, &mut |other, bounds| {
            if other.index != floor.index {
                free = cut_off(free, &bounds.swept((0, Fixed::STEP)), feet);
            } else if bounds.left == span.right {
                span.right = bounds.right;
            } else if bounds.left < feet.right {
                span = *bounds;
            }
        });
        let overhang = feet.size().x - Fixed::STEP;
        free.left = free.left.max(span.left - overhang);
        free.right = free.right.min(span.right + overhang);
        if !self.is_terrain(floor.index) {
            // A static entity can vanish, and `forget_floor` must then find every body that counts on it.
            free.top = free.top.min(feet.top + SHORT_RANGE);
        }
        Some((free, floor.index))
    }
}

/// What is left of `free` when `obstacle` is cut off it, on the side with the widest gap to `kept`.
/// The result holds all of `kept`, unless the obstacle overlaps it.
#[inline]
fn cut_off(mut free: Aabb, obstacle: &Aabb, kept: &Aabb) -> Aabb {
    if free.overlaps(obstacle) {
        // Of equal gaps the last is taken, so that a floor that ends just at the feet is still a floor.
        let sides = [Side::Left, Side::Right, Side::Top, Side::Bottom];
        let side = sides.into_iter().max_by_key(|&side| kept.gap(side, obstacle));
        match side.expect("there are four") {
            Side::Left => free.left = obstacle.right,
            Side::Right => free.right = obstacle.left,
            Side::Top => free.top = obstacle.bottom,
            Side::Bottom => free.bottom = obstacle.top,
        }
    }
    free
}
