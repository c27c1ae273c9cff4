//! Looking around a body, to fill its entry in the free-space cache.

use super::free_space::{BOXES, FreeSpace, UNEVEN, UNSEEN};
use crate::level::BoxGrid;
use crate::physics::body::Body;
use crate::physics::query::Collider;
use crate::physics::{Physics, Space};
use crate::storage::{Flags, class};
use crate::{Aabb, Fixed, Side, Vector};

/// How far a body looks along each axis, in units.
const RANGE: (i32, i32) = (12, 5);
/// How far it looks among many static entities.
const SHORT_RANGE: i32 = 2;

impl Physics<'_> {
    /// Whether nothing fixed is in the way of a move. It fills the cache again if need be.
    #[inline]
    pub(super) fn has_free_space_for(&mut self, slot: usize, movement: Vector) -> bool {
        self.state.free_spaces.get(slot).holds(&self.state.bodies[slot], movement)
            || self.survey(slot, movement)
    }

    /// Returns false, and keeps the old entry, if something fixed is in the way of the move.
    #[inline(never)]
    pub(super) fn survey(&mut self, slot: usize, movement: Vector) -> bool {
        if self.state.shortcuts_are_off || self.state.free_spaces.all().is_empty() {
            return false;
        }
        let found = self.space().find_free_space(&self.state.bodies[slot], movement);
        found.map(|free| self.state.free_spaces.set(slot, free)).is_some()
    }

    /// Looks only for a floor, where a move that the entry holds ends along its bottom. Returns whether
    /// there is an even one.
    pub(super) fn survey_floor(&mut self, slot: usize, movement: Vector) -> bool {
        let free = self.state.free_spaces.get(slot).bounds();
        let found = self.space().find_floor(&self.state.bodies[slot], movement, free);
        found.map(|free| self.state.free_spaces.set(slot, free)).is_some()
    }
}

impl Space<'_> {
    /// Looks around a body that is about to move. `None` if anything fixed is in its way.
    #[inline]
    fn find_free_space(self, body: &Body, movement: Vector) -> Option<FreeSpace> {
        let (path, classes) = (body.bounds().swept(movement), body.flags.obstacle_classes());
        let range = path.swept(RANGE).swept(-Vector::from(RANGE)).intersection(&Aabb::WORLD);
        let mut free = self.clear_of_cells(&path, range, classes == class::BLOCKER)?;
        if let Some(grid) = self.box_grid(classes, self.filter(body)) {
            free = grid.bits.free_space(&path, free, |_| ())?;
        }
        if self.level.statics.is_dense_in(&free, classes) {
            free = free.intersection(&path.grown(SHORT_RANGE));
        }
        self.each_loose_static(&{ free }, classes, self.filter(body), |_, bounds| {
            free = cut_off(free, bounds, &path);
        });
        if self.level.has_slopes {
            self.each_fixed_slope(body, &{ free }, |near| free = cut_off(free, &near, &path));
        }
        let in_air = FreeSpace::new(&path, free, UNSEEN)?;
        let is_in_air = body.bounds().bottom + movement.y > free.bottom;
        if is_in_air {
            Some(in_air)
        } else {
            let uneven = || FreeSpace::new(&path, free.intersection(&path.grown(1)), UNEVEN);
            self.find_floor(body, movement, free).or_else(uneven)
        }
    }

    /// The entry for a move that ends along the bottom of `free`, if there is an even floor there.
    fn find_floor(self, body: &Body, movement: Vector, free: Aabb) -> Option<FreeSpace> {
        let (path, end) = (body.bounds().swept(movement), body.bounds().moved(movement));
        let entry = |(free, floor)| FreeSpace::new(&path, free, floor);
        (self.find_run_of_boxes(body, &end, free).and_then(entry))
            .or_else(|| self.find_even_floor(body, &end, free).and_then(entry))
    }

    /// If a body at `feet` stands on one plain thing, gives the part of `free` in which it would stand
    /// on just that, and the thing's entity index.
    fn find_even_floor(self, body: &Body, feet: &Aabb, mut free: Aabb) -> Option<(Aabb, u32)> {
        if self.level.box_grid.is_some() {
            // Each box is a floor of its own, and there would be many to look at.
            free = free.intersection(&feet.swept((1, RANGE.1)).swept((-1, 0)));
        }
        let (strip, mut found) = (free.beyond(Side::Bottom, Fixed::STEP), None);
        let mut place = |other: Collider, span: Aabb| {
            if found.is_none() && span.left < feet.right && feet.left < span.right {
                found = Some((other, span));
            } else {
                free = cut_off(free, &span.swept((0, Fixed::STEP)), feet);
            }
        };
        // Cells of terrain come from left to right, and each run of them is placed once it has ended.
        let mut run = None::<(Collider, Aabb)>;
        self.each_fixed_whole(&strip, class::BLOCKER, self.filter(body), true, |other, bounds| {
            match &mut run {
                Some((last, span)) if *last == other && span.right == bounds.left => {
                    span.right = bounds.right
                }
                _ => run.replace((other, *bounds)).into_iter().for_each(|it| place(it.0, it.1)),
            }
        });
        run.into_iter().for_each(|it| place(it.0, it.1));
        let (floor, span) = found.filter(|(floor, _)| {
            floor.flags.solidity().stops_at(Side::Top)
                && !floor.flags.contains(Flags::BELT)
                && !(floor.flags | body.flags).intersects(Flags::WANTS_CONTACTS)
        })?;
        Some((above(free, &span, feet.size().x - Fixed::STEP), floor.index))
    }

    /// As [`find_even_floor`](Self::find_even_floor), for a run of the level's grid of boxes.
    fn find_run_of_boxes(self, body: &Body, feet: &Aabb, mut free: Aabb) -> Option<(Aabb, u32)> {
        let (filter, overhang) = (self.filter(body), BoxGrid::most_overhang(feet.size().x)?);
        let grid = self.box_grid(class::BLOCKER, filter)?;
        if body.flags.intersects(Flags::WANTS_CONTACTS) {
            return None;
        }
        let strip = free.beyond(Side::Bottom, Fixed::STEP);
        let gone = self.state.free_spaces.may_have_lost_floors().then_some(&self.state.gone);
        let (run, first) = grid.run_under(feet, &strip, gone)?;
        let mut avoid =
            |_, bounds: &Aabb| free = cut_off(free, &bounds.swept((0, Fixed::STEP)), feet);
        self.each_terrain(&strip, class::BLOCKER, filter, true, &mut avoid);
        self.each_loose_static(&strip, class::BLOCKER, filter, avoid);
        Some((above(free, &run, overhang), BOXES + first as u32))
    }
}

/// The part of `free` that reaches at most `overhang` past either end of `floor`.
fn above(free: Aabb, floor: &Aabb, overhang: Fixed) -> Aabb {
    let (left, right) = (floor.left - overhang, floor.right + overhang);
    free.intersection(&Aabb { left, right, ..free })
}

/// What is left of `free` when `obstacle` is cut off it, on the side with the widest gap to `kept`.
/// The result holds all of `kept`, unless the obstacle overlaps it.
#[inline]
fn cut_off(mut free: Aabb, obstacle: &Aabb, kept: &Aabb) -> Aabb {
    if free.overlaps(obstacle) {
        let (left, right) = (kept.gap(Side::Left, obstacle), kept.gap(Side::Right, obstacle));
        let (top, bottom) = (kept.gap(Side::Top, obstacle), kept.gap(Side::Bottom, obstacle));
        // The bottom wins a tie, so that a floor that ends just at the feet is still a floor.
        match left.max(right).max(top).max(bottom) {
            widest if widest == bottom => free.bottom = obstacle.top,
            widest if widest == top => free.top = obstacle.bottom,
            widest if widest == right => free.right = obstacle.left,
            _ => free.left = obstacle.right,
        }
    }
    free
}
