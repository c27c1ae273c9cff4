//! What a body remembers of its surroundings, so that it need not look at them on every tick.

use std::hint::select_unpredictable;

use super::{Body, Near, Physics, Space, Stage};
use crate::geometry::PackedAabb;
use crate::level::{Flags, class};
use crate::{Aabb, Fixed, Side, Vector};

/// A rectangle around a body with no terrain or fixture in it that matters to the body. It follows
/// from the level, and is no part of the state: with it or without, a body moves just the same.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leeway {
    /// It lies within the world.
    room: PackedAabb,
    /// The entity index of the plain ground that the body stands on anywhere along the bottom edge;
    /// or else `UNSEEN` or `UNEVEN`.
    floor: u32,
}

/// The body was in the air, and did not look.
const UNSEEN: u32 = u32::MAX;
/// It depends on just where the body is.
const UNEVEN: u32 = u32::MAX - 1;

/// How far a body looks, in units: as a rule, and among many fixtures.
const SIGHT: (i32, i32) = (12, 4);
const SHORT_SIGHT: i32 = 2;

impl Default for Leeway {
    fn default() -> Self {
        Self { room: PackedAabb::NOWHERE, floor: UNSEEN }
    }
}

impl Leeway {
    fn new(room: Aabb, floor: u32) -> Self {
        Self { room: PackedAabb::new(&room), floor }
    }

    #[inline(always)]
    pub(super) fn room(&self) -> Aabb {
        self.room.get()
    }

    /// Whether it tells all that a body would meet, bodies apart, on a move to `end`.
    #[inline(always)]
    pub(super) fn covers(&self, end: &Aabb) -> bool {
        let mut room = self.room();
        room.bottom += Fixed((self.floor >= UNEVEN).into());
        room.contains(end)
    }

    /// What a body stands on after a move that this [`covers`](Self::covers).
    #[inline(always)]
    pub(super) fn ground_under(&self, end: &Aabb, velocity: Vector) -> Option<(u32, Flags)> {
        let stands = (end.bottom == self.room().bottom) & (velocity.y <= 0);
        select_unpredictable(stands, Some((self.floor, Flags::empty())), None)
    }
}

impl Body {
    /// Whether its leeway's floor is sure to hold up some of `feet`.
    pub(super) fn is_sure_of_floor(&self, feet: &Aabb) -> bool {
        let (room, overhang) = (self.leeway.room(), self.bounds.size().x - Fixed::STEP);
        self.leeway.floor < UNEVEN
            && !self.flags.contains(Flags::DROPPING)
            && feet.bottom == room.bottom
            && feet.left.max(room.left + overhang) < feet.right.min(room.right - overhang)
    }
}

impl Physics<'_> {
    /// Has a body look around afresh. Returns whether its leeway then covers `movement`.
    #[inline(never)]
    pub(super) fn renew_leeway(&mut self, slot: usize, movement: Vector) -> bool {
        let body = &self.stage.bodies[slot];
        let end = body.bounds.moved(movement);
        if body.leeway.floor == UNEVEN && body.leeway.room().contains(&end) {
            return false;
        }
        let Some(leeway) = self.space().survey(body, &end) else { return false };
        self.stage.bodies[slot].leeway = leeway;
        leeway.covers(&end)
    }
}

impl Stage {
    /// Clears the leeway of every body that may have counted on a fixture with these `bounds`.
    pub(super) fn forget_floor(&mut self, bounds: &Aabb) {
        let above = bounds.beyond(Side::Top, SHORT_SIGHT + 1);
        self.traffic.grid.each_near(&above, class::PHYSICAL, None, |slot| {
            self.bodies[slot].leeway = Leeway::default();
        });
    }
}

impl Space<'_> {
    /// Looks around a body that is about to move to `end`. `None` if anything is in its way.
    fn survey(self, body: &Body, end: &Aabb) -> Option<Leeway> {
        let (path, classes) = (body.bounds.union(end), body.flags.interests());
        let sight = path.swept(SIGHT).swept(-Vector::from(SIGHT)).intersection(&Aabb::WORLD);
        let mut room = self.level.tiles.clearing(&path, sight, classes == class::PROMINENT)?;
        let sprawl = self.level.sprawl(classes);
        if sprawl.is_dense && sprawl.hull.overlaps(&room) {
            room = room.intersection(&path.grown(SHORT_SIGHT));
        }
        self.each_fixture(&{ room }, classes, self.filter(body), |_, bounds| {
            room = keep_clear(room, bounds, &path);
        });
        if !room.contains(&path) {
            None
        } else if end.bottom > room.bottom {
            Some(Leeway::new(room, UNSEEN))
        } else {
            let uneven = || Leeway::new(room.intersection(&path.grown(1)), UNEVEN);
            let even = self.survey_floor(body, end, room).filter(|it| it.room().contains(&path));
            Some(even.unwrap_or_else(uneven))
        }
    }

    /// Narrows `room` to where a body would stand on just what it does at `feet`, if that is one plain thing.
    fn survey_floor(self, body: &Body, feet: &Aabb, mut room: Aabb) -> Option<Leeway> {
        let each_under = |area: &Aabb, visit: &mut dyn FnMut(Near, &Aabb)| {
            let strip = area.beyond(Side::Bottom, Fixed::STEP);
            self.each_fixed(&strip, class::PROMINENT, self.filter(body), visit);
        };
        let mut found = None;
        each_under(feet, &mut |near, bounds| found = Some((near, *bounds)));
        let (floor, mut span) = found.filter(|(floor, _)| {
            is_plain_ground(floor.flags) && !body.flags.intersects(Flags::CARES)
        })?;
        // Cells of terrain come from left to right, so one pass finds the run that is under the feet.
        each_under(&{ room }, &mut |near, bounds| {
            if near.index != floor.index {
                room = keep_clear(room, &bounds.swept((0, Fixed::STEP)), feet);
            } else if bounds.left == span.right {
                span.right = bounds.right;
            } else if bounds.left < feet.right {
                span = *bounds;
            }
        });
        let overhang = feet.size().x - Fixed::STEP;
        (room.left, room.right) =
            (room.left.max(span.left - overhang), room.right.min(span.right + overhang));
        if !self.is_terrain(floor.index) {
            // A fixture can vanish, and then all that count on it must be within reach.
            room.top = room.top.min(feet.top + SHORT_SIGHT);
        }
        Some(Leeway::new(room, floor.index))
    }
}

/// Whether it holds a body up, and does no more.
fn is_plain_ground(flags: Flags) -> bool {
    flags.solidity().stops_at(Side::Top) && !flags.intersects(Flags::CARES | Flags::BELT)
}

/// What is left of `room` when `obstacle` is cut off it, on the side that is furthest from `kept`.
/// That holds all of `kept`, unless the obstacle overlaps it.
#[inline]
fn keep_clear(mut room: Aabb, obstacle: &Aabb, kept: &Aabb) -> Aabb {
    if room.overlaps(obstacle) {
        // Of equals, the last: a floor that ends just at the feet is still a floor.
        let sides = [Side::Left, Side::Right, Side::Top, Side::Bottom];
        let side = sides.into_iter().max_by_key(|&side| kept.gap(side, obstacle));
        match side.expect("there are four") {
            Side::Left => room.left = obstacle.right,
            Side::Right => room.right = obstacle.left,
            Side::Top => room.top = obstacle.bottom,
            Side::Bottom => room.bottom = obstacle.top,
        }
    }
    room
}
