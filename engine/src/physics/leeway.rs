//! What a body remembers of its surroundings, so that it need not look at them on every tick.

use std::hint::select_unpredictable;

use super::{Body, LevelState, Near, Physics, Space};
use crate::level::{Flags, NONE, class};
use crate::{Aabb, Fixed, Side, Vector};

/// A rectangle around a body with no terrain or fixture in it that matters to the body. It follows
/// from the level, and is no part of the state: with it or without, a body moves just the same.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leeway {
    /// Its bottom-left corner, in steps. It lies within the world.
    corner: [i32; 2],
    /// How many places along each axis the body can be in.
    play: [u32; 2],
    /// The entity index of the plain ground that the body stands on anywhere along the bottom edge;
    /// or else `UNSEEN` or `UNEVEN`.
    floor: u32,
}

/// The body was in the air, and did not look.
const UNSEEN: u32 = NONE - 1;
/// It depends on just where the body is.
const UNEVEN: u32 = NONE - 2;

/// How far a body looks, in units: as a rule, and among many fixtures.
const SIGHT: (i32, i32) = (12, 4);
const SHORT_SIGHT: i32 = 2;

impl Default for Leeway {
    fn default() -> Self {
        Self { corner: [i32::MAX; 2], play: [0; 2], floor: UNSEEN }
    }
}

impl Leeway {
    /// `None` unless `room` holds `path`.
    fn new(body: &Body, path: &Aabb, room: Aabb, floor: u32) -> Option<Self> {
        let spare = room.size() - body.bounds.size();
        room.contains(path).then(|| Self {
            corner: [room.left.0 as i32, room.bottom.0 as i32],
            play: [spare.x.0 as u32 + 1, spare.y.0 as u32 + 1],
            floor,
        })
    }
}

impl Body {
    /// The rectangle of its leeway.
    #[inline(always)]
    pub(super) fn room(&self) -> Aabb {
        let Leeway { corner: [x, y], play: [across, up], .. } = self.leeway;
        let spare = Vector::new(Fixed(i64::from(across) - 1), Fixed(i64::from(up) - 1));
        Aabb::at((Fixed(x.into()), Fixed(y.into())), self.bounds.size() + spare)
    }

    /// Where a move would leave it, from the corner of its leeway.
    #[inline(always)]
    fn offset_after(&self, movement: Vector) -> [u64; 2] {
        let (end, [x, y]) = (self.bounds.position() + movement, self.leeway.corner);
        [(end.x.0 - i64::from(x)) as u64, (end.y.0 - i64::from(y)) as u64]
    }

    /// Whether a move stays within its leeway.
    #[inline(always)]
    pub(super) fn has_room_for(&self, movement: Vector) -> bool {
        let ([x, y], [across, up]) = (self.offset_after(movement), self.leeway.play);
        x < across.into() && y < up.into()
    }

    /// Whether a move ends along the bottom of its leeway, where there may be a floor.
    #[inline(always)]
    pub(super) fn bottoms_out(&self, movement: Vector) -> bool {
        self.offset_after(movement)[1] == 0
    }

    /// If its leeway shows that no terrain or fixture is in the way of a move, and what it then stands
    /// on: the entity index of that, or `NONE` in the air.
    #[inline(always)]
    pub(super) fn floor_after(&self, movement: Vector) -> Option<u32> {
        let floor = select_unpredictable(self.bottoms_out(movement), self.leeway.floor, NONE);
        (self.has_room_for(movement) && floor != UNSEEN && floor != UNEVEN).then_some(floor)
    }

    /// Whether its leeway's floor is sure to hold up some of `feet`.
    pub(super) fn is_sure_of_floor(&self, feet: &Aabb) -> bool {
        let (room, overhang) = (self.room(), self.bounds.size().x - Fixed::STEP);
        self.leeway.floor < UNEVEN
            && !self.flags.contains(Flags::DROPPING)
            && feet.bottom == room.bottom
            && feet.left.max(room.left + overhang) < feet.right.min(room.right - overhang)
    }
}

impl Physics<'_> {
    /// Has a body look around afresh. Returns whether it then knows its floor after `movement`.
    #[inline(never)]
    pub(super) fn renew_leeway(&mut self, slot: usize, movement: Vector) -> bool {
        let body = &self.state.bodies[slot];
        if body.leeway.floor == UNEVEN && body.has_room_for(movement) {
            return false;
        }
        let Some(leeway) = self.space().survey(body, &body.bounds.moved(movement)) else {
            return false;
        };
        self.state.bodies[slot].leeway = leeway;
        self.state.bodies[slot].floor_after(movement).is_some()
    }
}

impl LevelState {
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
        let mut room = self.level.tiles.clearing(&path, sight, classes == class::BLOCKER)?;
        let sprawl = self.level.sprawl(classes);
        if sprawl.is_dense && sprawl.hull.overlaps(&room) {
            room = room.intersection(&path.grown(SHORT_SIGHT));
        }
        self.each_static(&{ room }, classes, self.filter(body), |_, bounds| {
            room = keep_clear(room, bounds, &path);
        });
        let open = Leeway::new(body, &path, room, UNSEEN)?;
        if end.bottom > room.bottom {
            return Some(open);
        }
        let even = self.survey_floor(body, end, room);
        even.and_then(|(room, floor)| Leeway::new(body, &path, room, floor))
            .or_else(|| Leeway::new(body, &path, room.intersection(&path.grown(1)), UNEVEN))
    }

    /// Narrows `room` to where a body would stand on just what it does at `feet`, if that is one plain thing.
    fn survey_floor(self, body: &Body, feet: &Aabb, mut room: Aabb) -> Option<(Aabb, u32)> {
        let each_under = |area: &Aabb, visit: &mut dyn FnMut(Near, &Aabb)| {
            let strip = area.beyond(Side::Bottom, Fixed::STEP);
            self.each_fixed_strip(&strip, class::BLOCKER, self.filter(body), true, visit);
        };
        let mut found = None;
        each_under(feet, &mut |near, bounds| found = Some((near, *bounds)));
        let (floor, mut span) = found.filter(|(floor, _)| {
            is_plain_ground(floor.flags) && !body.flags.intersects(Flags::WANTS_CONTACTS)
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
        Some((room, floor.index))
    }
}

/// Whether it holds a body up, and does no more.
fn is_plain_ground(flags: Flags) -> bool {
    flags.solidity().stops_at(Side::Top) && !flags.intersects(Flags::WANTS_CONTACTS | Flags::BELT)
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
