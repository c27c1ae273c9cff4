//! The narrow phase: a swept-AABB test that slides along what it hits, with no rounding.
//!
//! Each axis runs at its own constant speed until a solid stops it, so a bent path is fully described
//! by how far each axis gets. Times are fractions of the move, kept as numerators over the product of
//! the two distances, so they compare exactly. Each axis ends at its goal or exactly on an edge.

use std::hint::select_unpredictable;

use super::obstacle::{Obstacle, Solidity};
use crate::geometry::Axis;
use crate::{Aabb, Fixed, Side, Vector, WORLD_REACH};

type Time = i128;

/// The time of an overlap that was there before the move.
const ALREADY: Time = -1;

/// A longer move looks for obstacles a piece at a time, so that it costs its length, not its area.
const PIECE: i64 = 8 * Fixed::STEPS_PER_UNIT;

/// What happens when a corner meets a corner exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Corners {
    /// Both axes stop.
    Stop,
    /// A falling mover lands on top; a rising one slides past the side.
    Slip,
}

/// The instant at which a mover begins to overlap a box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    pub(crate) time: Time,
    /// The mover's face; at a corner, its top or bottom.
    pub(crate) side: Side,
    at_corner: bool,
}

impl Meeting {
    /// At the same instant, a face comes before a corner.
    #[inline(always)]
    fn order(&self) -> (Time, bool) {
        (self.time, self.at_corner)
    }
}

/// A move's progress along one axis, in steps.
#[derive(Clone, Copy, Debug)]
struct Leg {
    side: Side,
    /// The mover's leading and trailing edges at the start, counted towards `side`.
    front: i64,
    back: i64,
    wanted: i64,
    /// As much of `wanted` as solids leave.
    allowed: i64,
    time_per_step: i64,
    stopped_by_corner: bool,
}

impl Leg {
    #[inline]
    fn new(start: &Aabb, axis: Axis, amount: Fixed, other_amount: Fixed) -> Self {
        let (side, wanted) = (Side::leading(axis, amount), amount.0.abs());
        let (back, front) = span(start, axis, side);
        Self {
            side,
            front,
            back,
            wanted,
            allowed: wanted,
            time_per_step: other_amount.0.abs().max(1),
            stopped_by_corner: false,
        }
    }

    #[inline]
    fn time_to_cover(&self, steps: i64) -> Time {
        Time::from(steps) * Time::from(self.time_per_step)
    }

    /// How far the mover must go along `axis`, which is this leg's, to enter `other` and to leave it.
    #[inline(always)]
    fn distances(&self, axis: Axis, other: &Aabb) -> (i64, i64) {
        let (near, far) = span(other, axis, self.side);
        (near - self.front, far - self.back)
    }

    #[inline(always)]
    fn reaches(&self, (to_enter, to_leave): (i64, i64)) -> bool {
        (to_enter < self.allowed) & (to_leave > 0)
    }

    /// From when until when it overlaps something that it [`reaches`](Self::reaches).
    #[inline(always)]
    fn overlap(&self, (to_enter, to_leave): (i64, i64)) -> (Time, Time) {
        (
            select_unpredictable(to_enter < 0, ALREADY, self.time_to_cover(to_enter)),
            select_unpredictable(to_leave > self.allowed, Time::MAX, self.time_to_cover(to_leave)),
        )
    }

    fn travelled_by(&self, time: Time) -> Vector {
        // Dividing 128 bits takes several times as long.
        let steps = match i64::try_from(time) {
            Ok(time) => time / self.time_per_step,
            Err(_) => (time / Time::from(self.time_per_step)).min(self.allowed.into()) as i64,
        };
        self.side.by(Fixed(steps.clamp(0, self.allowed)))
    }
}

/// A box's two edges along `axis`, in the order met going towards `side`, and counted that way.
#[inline(always)]
fn span(bounds: &Aabb, axis: Axis, side: Side) -> (i64, i64) {
    let (low, high, forwards) = match axis {
        Axis::X => (bounds.left.0, bounds.right.0, Side::Right),
        Axis::Y => (bounds.bottom.0, bounds.top.0, Side::Top),
    };
    select_unpredictable(side == forwards, (low, high), (-high, -low))
}

/// The path of one move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    start: Aabb,
    legs: [Leg; 2],
    corners: Corners,
}

impl Sweep {
    /// A move with nothing in its way.
    #[inline]
    pub(crate) fn new(start: Aabb, movement: Vector, corners: Corners) -> Self {
        let Vector { x, y } = movement.within(4 * WORLD_REACH);
        Self {
            start,
            legs: [Leg::new(&start, Axis::X, x, y), Leg::new(&start, Axis::Y, y, x)],
            corners,
        }
    }

    /// Cuts a new move short where solids stop it. `gather` adds the obstacles in an area to `found`,
    /// which ends up with all that lie within a step of the path, some of them perhaps twice.
    #[inline]
    pub(crate) fn trace<Id: Copy>(
        &mut self,
        found: &mut Vec<Obstacle<Id>>,
        mut gather: impl FnMut(Aabb, &mut Vec<Obstacle<Id>>),
    ) {
        found.clear();
        if self.legs.iter().all(|leg| leg.wanted <= PIECE) {
            gather(self.reach().grown(Fixed::STEP), found);
            self.stop_at(found, Time::MAX);
        } else {
            self.trace_in_pieces(found, &mut gather);
        }
    }

    /// The box around the path, as it stands.
    #[inline(always)]
    fn reach(&self) -> Aabb {
        self.start.swept(self.travelled())
    }

    #[cold]
    fn trace_in_pieces<Id: Copy>(
        &mut self,
        found: &mut Vec<Obstacle<Id>>,
        gather: &mut dyn FnMut(Aabb, &mut Vec<Obstacle<Id>>),
    ) {
        let longer = *self.legs.iter().max_by_key(|leg| leg.wanted).expect("there are two");
        let mut from = 0;
        while self.legs.iter().any(|leg| leg.allowed > 0 && leg.time_to_cover(leg.allowed) >= from)
        {
            let until = from + longer.time_to_cover(PIECE);
            let [first, last] = [from, until].map(|time| self.start.moved(self.travelled_by(time)));
            let known = found.len();
            // One step covers the rounding of the piece's ends, the other reaches what it touches.
            gather(first.union(&last).grown(Fixed(2)), found);
            self.stop_at(&found[known..], until);
            from = until;
        }
    }

    /// Cuts the path short at each solid that it meets by `until`.
    #[inline]
    fn stop_at<Id: Copy>(&mut self, obstacles: &[Obstacle<Id>], until: Time) {
        // Each round stops at least one more axis.
        for _ in 0..2 {
            let mut first: Option<(Meeting, &Obstacle<Id>)> = None;
            let (reach, mut within_reach) = (self.reach(), 0);
            for obstacle in obstacles.iter().filter(|obstacle| obstacle.bounds.overlaps(&reach)) {
                within_reach += 1;
                if let Some(hit) = self.hit(obstacle)
                    && first.is_none_or(|(first, _)| hit.order() < first.order())
                {
                    first = Some((hit, obstacle));
                }
            }
            let Some((meeting, obstacle)) = first.filter(|(meeting, _)| meeting.time <= until)
            else {
                return;
            };
            let both = meeting.at_corner && self.corners == Corners::Stop;
            for (leg, axis) in self.legs.iter_mut().zip([Axis::X, Axis::Y]) {
                if leg.side == meeting.side || (both && obstacle.solidity == Solidity::Solid) {
                    leg.allowed = leg.distances(axis, &obstacle.bounds).0.max(0);
                    leg.stopped_by_corner = meeting.at_corner;
                }
            }
            if within_reach == 1 {
                return;
            }
        }
    }

    /// When the path, as it stands, begins to overlap `other`.
    #[inline(always)]
    pub(crate) fn meeting(&self, other: &Aabb) -> Option<Meeting> {
        let [x, y] = &self.legs;
        let (along_x, along_y) = (x.distances(Axis::X, other), y.distances(Axis::Y, other));
        if !(x.reaches(along_x) & y.reaches(along_y)) {
            return None;
        }
        let ((x_from, x_until), (y_from, y_until)) = (x.overlap(along_x), y.overlap(along_y));
        let time = x_from.max(y_from);
        if time == ALREADY {
            return Some(Meeting { time, side: self.shallowest_side(other), at_corner: false });
        }
        let side = select_unpredictable(x_from > y_from, x.side, y.side);
        (time < x_until.min(y_until)).then_some(Meeting { time, side, at_corner: x_from == y_from })
    }

    /// The mover's face that has sunk least far into `other`; of equals, one that is not sinking further.
    #[inline(never)]
    fn shallowest_side(&self, other: &Aabb) -> Side {
        let ranked = |side: Side| {
            let leg = self.leg(side);
            ((-self.start.gap(side, other), (leg.side == side) & (leg.wanted > 0)), side)
        };
        let mut best = ranked(Side::Bottom);
        for next in [ranked(Side::Top), ranked(Side::Left), ranked(Side::Right)] {
            if next.0 < best.0 {
                best = next;
            }
        }
        best.1
    }

    /// The meeting with `obstacle`, if it stops the path as it stands.
    #[inline(always)]
    fn hit<Id>(&self, obstacle: &Obstacle<Id>) -> Option<Meeting> {
        let mut meeting = self.meeting(&obstacle.bounds)?;
        let stops = |side: Side| obstacle.solidity.stops_at(side.opposite());
        if meeting.time == ALREADY {
            let leg = self.leg(meeting.side);
            let goes_deeper = leg.side == meeting.side && leg.allowed > 0;
            return (goes_deeper && obstacle.solidity == Solidity::Solid).then_some(meeting);
        }
        let sideways = self.legs[0].side;
        let slips_past = self.corners == Corners::Slip && meeting.side == Side::Top;
        if meeting.at_corner && stops(sideways) && (slips_past || !stops(meeting.side)) {
            meeting.side = sideways;
        }
        stops(meeting.side).then_some(meeting)
    }

    /// How the finished path met `obstacle`: by being stopped by it, or by passing through an open one.
    pub(crate) fn contact<Id>(&self, obstacle: &Obstacle<Id>) -> Option<Meeting> {
        if obstacle.solidity == Solidity::Open {
            return self.meeting(&obstacle.bounds);
        }
        if self.legs.iter().all(|leg| leg.allowed == leg.wanted) {
            return None;
        }
        // The obstacle stopped an axis if it is hit again when that axis is allowed its whole distance.
        let is_stopped_here = |leg: &Leg| {
            let gap = if self.start.overlaps(&obstacle.bounds) {
                0
            } else {
                self.start.gap(leg.side, &obstacle.bounds).0
            };
            leg.allowed < leg.wanted && gap == leg.allowed
        };
        let mut free = *self;
        free.legs
            .iter_mut()
            .filter(|leg| is_stopped_here(leg))
            .for_each(|leg| leg.allowed = leg.wanted);
        free.hit(obstacle).filter(|meeting| {
            let leg = self.leg(meeting.side);
            is_stopped_here(leg) && meeting.at_corner == leg.stopped_by_corner
        })
    }

    #[inline]
    fn leg(&self, side: Side) -> &Leg {
        &self.legs[side.axis() as usize]
    }

    /// The mover's face along `axis` that a solid stopped.
    #[inline]
    pub(crate) fn stopped_side(&self, axis: Axis) -> Option<Side> {
        let leg = &self.legs[axis as usize];
        (leg.allowed < leg.wanted).then_some(leg.side)
    }

    /// The movement that is left.
    #[inline]
    pub(crate) fn travelled(&self) -> Vector {
        let [x, y] = &self.legs;
        Vector { x: x.side.outward(Fixed(x.allowed)), y: y.side.outward(Fixed(y.allowed)) }
    }

    /// How far the mover has come at `time`, rounded towards its start.
    pub(crate) fn travelled_by(&self, time: Time) -> Vector {
        self.legs[0].travelled_by(time) + self.legs[1].travelled_by(time)
    }
}
