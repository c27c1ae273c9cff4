//! Push groups: bodies that are moved together in one direction, by being pushed, carried or both.
//!
//! A group is solved whole before anything moves, so the order of entities does not matter, and a crush
//! means that there really was no room. It takes three steps:
//!
//! 1. Each member's demand *spreads* to the bodies that ride it or lie in its way, which join the group.
//!    Demands only grow, so this ends.
//! 2. Each member is *held back* by what lies ahead of it, allowing for how far that will go itself, and
//!    a rider goes no further than its carrier. Distances only shrink, so this ends too.
//! 3. The result is *applied*, front first, so that no member ever overlaps another.

use std::cmp::Reverse;

use super::body::Body;
use super::query::Collider;
use super::{Physics, Space};
use crate::collision::{Corners, Obstacle, Solidity, Sweep};
use crate::geometry::Axis;
use crate::storage::{Flags, NONE, class};
use crate::{Fixed, Side, Vector};

#[derive(Default)]
pub(super) struct PushGroup {
    members: Vec<Member>,
    /// By slot: its place in `members`.
    places: Vec<u32>,
    /// The places still to spread from. Once the group is solved, all of them, front first.
    queue: Vec<u32>,
}

/// How far a body is asked to go. Each field is at most the one before.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Demand {
    /// It goes this far if nothing is in the way.
    pub(super) carried: Fixed,
    /// It pushes other bodies in order to go this far.
    pushed: Fixed,
    /// It is crushed if it cannot go this far.
    pub(super) forced: Fixed,
}

impl Demand {
    pub(super) fn carry(distance: Fixed) -> Self {
        Self { carried: distance, ..Self::default() }
    }

    pub(super) fn push(distance: Fixed, forced: Fixed) -> Self {
        Self { carried: distance, pushed: distance, forced }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Member {
    pub(super) slot: usize,
    pub(super) demand: Demand,
    /// How far it goes.
    pub(super) distance: Fixed,
    /// The slot of the platform that forces it.
    pub(super) crusher: usize,
    /// A platform's whole movement in this tick, on both axes.
    pub(super) course: Vector,
    /// The place of the member that it rides.
    carrier: Option<u32>,
}

impl PushGroup {
    /// Empties the group, for a level with so many slots.
    pub(super) fn clear(&mut self, slots: usize) {
        for member in self.members.drain(..) {
            self.places[member.slot] = NONE;
        }
        self.places.resize(slots.max(self.places.len()), NONE);
        self.queue.clear();
    }

    /// Asks a body to move, on behalf of the platform in slot `crusher`. The greatest demand counts.
    pub(super) fn join(&mut self, slot: usize, demand: Demand, crusher: usize) -> &mut Member {
        if self.places[slot] == NONE {
            self.places[slot] = self.members.len() as u32;
            self.members.push(Member { slot, crusher, ..Member::default() });
        }
        let member = &mut self.members[self.places[slot] as usize];
        let old = member.demand;
        member.demand = Demand {
            carried: old.carried.max(demand.carried),
            pushed: old.pushed.max(demand.pushed),
            forced: old.forced.max(demand.forced),
        };
        member.distance = member.demand.carried;
        if demand.forced > old.forced {
            member.crusher = crusher;
        }
        if member.demand != old {
            self.queue.push(self.places[slot]);
        }
        member
    }

    /// Works out how far each goes towards `side`. Only bodies that have all of `pushable` are pushed.
    pub(super) fn solve(&mut self, space: Space, side: Side, pushable: Flags) {
        let mut next = 0;
        while let Some(&place) = self.queue.get(next) {
            self.spread_from(place, space, side, pushable);
            next += 1;
        }
        self.queue.clear();
        self.queue.extend(0..self.members.len() as u32);
        self.queue.sort_unstable_by_key(|&place| {
            let slot = self.members[place as usize].slot;
            (Reverse(side.outward(space.state.bodies[slot].bounds().edge(side))), slot)
        });
        while self.hold_back(space, side) {}
    }

    /// Readies a solved group to be solved again, with the same demands, after members have changed level.
    pub(super) fn reopen(&mut self) {
        self.members.iter_mut().for_each(|member| member.distance = member.demand.carried);
    }

    /// Passes one member's demand on to its riders, and to the bodies in its way.
    fn spread_from(&mut self, place: u32, space: Space, side: Side, pushable: Flags) {
        let Member { slot, demand, crusher, course, .. } = self.members[place as usize];
        let body = &space.state.bodies[slot];
        let ahead = body.bounds().beyond(side, demand.pushed);
        let is_diagonal = course.x != 0 && course.y != 0;
        let path = if is_diagonal {
            body.bounds().moved(-body.moved()).swept(course)
        } else {
            body.bounds().union(&ahead)
        };
        space.each_neighbour(slot, &path.swept((0, Fixed::STEP)), class::PHYSICAL, |id, other| {
            if !other.flags.is_dynamic() || other.flags.contains(Flags::EMBEDDED) {
                return;
            }
            if other.rides(body, &body.bounds()) {
                let rider = self.join(id.slot as usize, Demand::carry(demand.carried), crusher);
                rider.carrier = Some(place);
            }
            let gap = body.bounds().gap(side, &other.bounds());
            if gap < 0 || !other.flags.contains(pushable) || !pushes(body, side, other) {
                return;
            }
            let reach = if is_diagonal {
                diagonal_reach(body, course, side, other)
            } else {
                ahead.overlaps(&other.bounds()).then_some(demand.pushed)
            };
            if let Some(reach) = reach.filter(|&reach| reach > gap) {
                // A one-way platform or a ladder lets a body through rather than crush it.
                let yields = body.flags.intersects(Flags::ONE_WAY | Flags::LADDER);
                let forced = if yields { Fixed::ZERO } else { demand.forced.min(reach) - gap };
                let demand = Demand::push(reach - gap, forced.max(Fixed::ZERO));
                self.join(id.slot as usize, demand, crusher);
            }
        });
        space.each_skirt(slot, &ahead, |skirt| {
            let gap = body.bounds().gap(side, &skirt.bounds);
            if skirt.id.flags.contains(pushable) && skirt.solidity.stops_at(side.opposite()) {
                let forced = (demand.forced - gap).max(Fixed::ZERO);
                self.join(
                    skirt.id.slot as usize,
                    Demand::push(demand.pushed - gap, forced),
                    crusher,
                );
            }
        });
    }

    /// One pass from front to back. Returns whether any distance shrank.
    fn hold_back(&mut self, space: Space, side: Side) -> bool {
        let mut changed = false;
        for &place in &self.queue {
            let Member { slot, demand, distance: before, carrier, .. } =
                self.members[place as usize];
            let body = &space.state.bodies[slot];
            if !body.flags.is_dynamic() || before == 0 {
                continue;
            }
            let carried = carrier.map_or(before, |place| self.members[place as usize].distance);
            let mut distance = before.min(carried.max(demand.pushed));
            space.each_obstacle(
                slot,
                &body.bounds().beyond(side, before),
                class::BLOCKER,
                |other| {
                    let gap = body.bounds().gap(side, &other.bounds);
                    if gap >= 0 && other.solidity.stops_at(side.opposite()) {
                        distance = distance.min(gap + self.distance_of(other.id.slot as usize));
                    }
                },
            );
            changed |= distance != before;
            self.members[place as usize].distance = distance;
        }
        changed
    }

    /// How far the body in `slot` goes; zero if it is no member.
    pub(super) fn distance_of(&self, slot: usize) -> Fixed {
        let member = self.places.get(slot).and_then(|&place| self.members.get(place as usize));
        member.map_or(Fixed::ZERO, |member| member.distance)
    }

    /// The members, front first, once the group is solved.
    pub(super) fn members(&self) -> impl Iterator<Item = &Member> {
        self.queue.iter().map(|&place| &self.members[place as usize])
    }
}

impl Physics<'_> {
    /// Lends out an empty group, which reuses the memory of the last.
    pub(super) fn with_push_group<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut PushGroup) -> T,
    ) -> T {
        let mut group = std::mem::take(&mut self.scratch.push_group);
        group.clear(self.state.bodies.len());
        let result = work(self, &mut group);
        self.scratch.push_group = group;
        result
    }

    /// Moves a solved group. Each member touches what it passes through, and what it ends up against.
    pub(super) fn apply(&mut self, group: &PushGroup, side: Side) {
        for &Member { slot, distance, demand, carrier, .. } in group.members() {
            let start = self.state.bodies[slot].bounds();
            self.find_touched(group, slot, side, distance);
            self.state.translate(slot, side.by(distance));
            if demand.pushed > 0 && carrier.is_none() {
                self.state.wake(slot);
                self.state.bodies[slot].note_push(side, distance);
            }
            self.record_contacts(slot, |it| Some((start.gap(side, &it.bounds).0.into(), side)));
        }
    }

    /// Leaves in `scratch.obstacles` what a member that is about to move will touch.
    fn find_touched(&mut self, group: &PushGroup, slot: usize, side: Side, distance: Fixed) {
        let space = Space { level: self.level, state: self.state };
        let (body, touched) = (&space.state.bodies[slot], &mut self.scratch.obstacles);
        let end = body.bounds().moved(side.by(distance));
        let path = body.bounds().union(&end);
        touched.clear();
        let mut note = |other: Obstacle<Collider>| {
            let is_open = other.solidity == Solidity::Open;
            let is_met =
                if is_open { path.overlaps(&other.bounds) } else { other.stops(&end, side) };
            // Only relative motion counts: a body that is about to leave as fast is not touched.
            let escapes = |ahead: &Body| {
                side.part_of(ahead.expected_movement())
                    >= group.distance_of(other.id.slot as usize).max(Fixed::STEP)
            };
            if is_met && !space.state.bodies.get(other.id.slot as usize).is_some_and(escapes) {
                touched.push(other);
            }
        };
        let (area, classes) = (path.swept(side.by(Fixed::STEP)), body.flags.obstacle_classes());
        if body.flags.is_dynamic() {
            space.each_obstacle(slot, &area, classes, note);
        } else if body.flags.solidity().stops_at(side) {
            // A platform touches only dynamic bodies, and only with a solid face.
            space.each_body_obstacle(slot, &area, classes, &mut |other| {
                if other.id.flags.is_dynamic() {
                    note(other)
                }
            });
        }
    }
}

/// How far a platform on a diagonal `course` goes towards `side` while that side is against `other`.
///
/// The axes move one after the other, but the straight line decides which face, if any, meets a body.
fn diagonal_reach(platform: &Body, course: Vector, side: Side, other: &Body) -> Option<Fixed> {
    let (start, its_start) =
        (platform.bounds().moved(-platform.moved()), other.bounds().moved(-other.moved()));
    let (relative, distance) = (course - other.moved(), side.part_of(course));
    let ends_on_it = start.moved(course).overlaps(&other.bounds());
    let meeting = Sweep::new(start, relative, Corners::Slip).meeting(&its_start);
    if meeting.is_none_or(|meeting| meeting.side != side) {
        // Y moves last, so it must push any body that the platform would end inside. Another platform
        // may have moved one there.
        return (side.axis() == Axis::Y && ends_on_it).then_some(distance);
    }
    let other_axis = if side.axis() == Axis::X { Axis::Y } else { Axis::X };
    let across = Side::leading(other_axis, relative[other_axis]);
    let (to_slide_off, slides) =
        (-start.gap(across.opposite(), &its_start), across.part_of(relative));
    Some(if to_slide_off < slides {
        side.part_of(course.fraction(to_slide_off.steps(), slides.steps()))
    } else {
        distance
    })
}

/// Whether `body`, going towards `side`, pushes `other` rather than passing through it.
fn pushes(body: &Body, side: Side, other: &Body) -> bool {
    let holds_up = side == Side::Top && !other.flags.contains(Flags::DROPPING);
    let stops_it = match body.flags.solidity() {
        Solidity::Solid => true,
        Solidity::OneWay(face) => face == side && (side != Side::Top || holds_up),
        Solidity::Open => holds_up && body.flags.contains(Flags::LADDER),
    };
    stops_it || (body.flags.is_dynamic() && other.flags.solidity() == Solidity::Solid)
}
