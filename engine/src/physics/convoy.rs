//! Bodies that are moved together in one direction: pushed, carried, or both.
//!
//! The convoy is solved whole before anything moves, so the order of entities never matters. First
//! each member's demand *spreads* to whatever it pushes or carries. Then each is *held back* by what
//! lies ahead of it, allowing for how far that will go itself.

use std::cmp::Reverse;

use super::{Body, Space};
use crate::collision::{Corners, Solidity, Sweep};
use crate::geometry::Axis;
use crate::level::{Flags, NONE, class};
use crate::{Aabb, Fixed, Side, Vector};

#[derive(Default)]
pub(super) struct Convoy {
    members: Vec<Member>,
    /// By slot: its place in `members`.
    places: Vec<u32>,
    /// Places still to spread from; afterwards all of them, front first.
    queue: Vec<u32>,
}

/// How far a body is asked to go. Each is at most the one before.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Demand {
    /// If nothing is in the way.
    pub(super) carried: Fixed,
    /// Shoving other bodies aside.
    pub(super) pushed: Fixed,
    /// Or else be crushed.
    pub(super) forced: Fixed,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) slot: usize,
    pub(super) demand: Demand,
    /// How far it goes.
    pub(super) distance: Fixed,
    /// The slot of the platform that forces it.
    pub(super) press: usize,
    /// A platform's whole movement in this tick, on both axes.
    pub(super) course: Vector,
    /// The place of the member that it rides.
    carrier: u32,
}

impl Member {
    pub(super) fn is_shoved(&self) -> bool {
        self.demand.pushed > 0 && self.carrier == NONE
    }
}

impl Convoy {
    pub(super) fn clear(&mut self, slots: usize) {
        for member in self.members.drain(..) {
            self.places[member.slot] = NONE;
        }
        self.places.resize(slots.max(self.places.len()), NONE);
        self.queue.clear();
    }

    /// Asks a body to move; of several demands, it takes the greatest.
    pub(super) fn join(&mut self, slot: usize, demand: Demand, press: usize) -> &mut Member {
        if self.places[slot] == NONE {
            self.places[slot] = self.members.len() as u32;
            self.members.push(Member {
                slot,
                demand: Demand::default(),
                distance: Fixed::ZERO,
                press,
                course: Vector::ZERO,
                carrier: NONE,
            });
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
            member.press = press;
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
            (Reverse(side.outward(space.state.bodies[slot].bounds.edge(side))), slot)
        });
        while self.hold_back(space, side) {}
    }

    fn spread_from(&mut self, place: u32, space: Space, side: Side, pushable: Flags) {
        let Member { slot, demand, press, course, .. } = self.members[place as usize];
        let body = &space.state.bodies[slot];
        let ahead = body.bounds.beyond(side, demand.pushed);
        let is_slanting = course.x != 0 && course.y != 0;
        let path = if is_slanting {
            body.bounds.moved(-body.moved()).swept(course)
        } else {
            body.bounds.union(&ahead)
        };
        space.each_neighbour(
            slot,
            &path.swept((0, Fixed::STEP)),
            class::PHYSICAL,
            |near, other| {
                if !other.flags.is_dynamic() || other.flags.contains(Flags::EMBEDDED) {
                    return;
                }
                if other.rides(body, &body.bounds) {
                    self.join(
                        near.slot as usize,
                        Demand { carried: demand.carried, ..Demand::default() },
                        press,
                    )
                    .carrier = place;
                }
                let gap = body.bounds.gap(side, &other.bounds);
                if gap < 0 || !other.flags.contains(pushable) || !shoves(body, side, other) {
                    return;
                }
                let reach = if is_slanting {
                    slanting_reach(body, course, side, other)
                } else {
                    ahead.overlaps(&other.bounds).then_some(demand.pushed)
                };
                if let Some(reach) = reach.filter(|&reach| reach > gap) {
                    // A one-way platform or a ladder lets a body through rather than crush it.
                    let yields = body.flags.intersects(Flags::ONE_WAY | Flags::LADDER);
                    let forced = if yields {
                        Fixed::ZERO
                    } else {
                        (demand.forced.min(reach) - gap).max(Fixed::ZERO)
                    };
                    self.join(
                        near.slot as usize,
                        Demand { carried: reach - gap, pushed: reach - gap, forced },
                        press,
                    );
                }
            },
        );
    }

    /// One pass from front to back. Returns whether any distance shrank.
    fn hold_back(&mut self, space: Space, side: Side) -> bool {
        let mut changed = false;
        for &place in &self.queue {
            let member = self.members[place as usize];
            let body = &space.state.bodies[member.slot];
            if !body.flags.is_dynamic() || member.distance == 0 {
                continue;
            }
            let carrier = self.members.get(member.carrier as usize);
            let mut distance = carrier.map_or(member.distance, |carrier| {
                member.distance.min(carrier.distance.max(member.demand.pushed))
            });
            space.each_obstacle(
                member.slot,
                &body.bounds.beyond(side, member.distance),
                class::BLOCKER,
                |other| {
                    let gap = body.bounds.gap(side, &other.bounds);
                    if gap >= 0 && other.solidity.stops_at(side.opposite()) {
                        distance = distance.min(gap + self.distance_of(other.id.slot as usize));
                    }
                },
            );
            changed |= distance != member.distance;
            self.members[place as usize].distance = distance;
        }
        changed
    }

    /// How far the body in `slot` goes; zero if it is no member.
    pub(super) fn distance_of(&self, slot: usize) -> Fixed {
        let member = self.places.get(slot).and_then(|&place| self.members.get(place as usize));
        member.map_or(Fixed::ZERO, |member| member.distance)
    }

    /// The members, front first, once the convoy is solved.
    pub(super) fn members(&self) -> impl Iterator<Item = &Member> {
        self.queue.iter().map(|&place| &self.members[place as usize])
    }
}

/// How far a platform on a slanting `course` goes towards `side` while that side is against `other`.
///
/// The axes move one after the other, but it is the straight line that says which face, if any, meets a body.
fn slanting_reach(platform: &Body, course: Vector, side: Side, other: &Body) -> Option<Fixed> {
    let (start, its_start) =
        (platform.bounds.moved(-platform.moved()), other.bounds.moved(-other.moved()));
    let (relative, distance) = (course - other.moved(), side.part_of(course));
    let ends_on_it = start.moved(course).overlaps(&other.bounds);
    let meeting = Sweep::new(start, relative, Corners::Slip).meeting(&its_start);
    if meeting.is_none_or(|meeting| meeting.side != side) {
        // The last axis must clear whatever is left, since other platforms may have moved it into the way.
        return (side.axis() == Axis::Y && ends_on_it).then_some(distance);
    }
    let across = if side.axis() == Axis::X {
        Side::leading(Axis::Y, relative.y)
    } else {
        Side::leading(Axis::X, relative.x)
    };
    let (to_slide_off, slides) =
        (-start.gap(across.opposite(), &its_start), across.part_of(relative));
    Some(if to_slide_off < slides {
        side.part_of(course.fraction(to_slide_off.steps(), slides.steps()))
    } else {
        distance
    })
}

/// Whether `body`, going towards `side`, cannot pass through `other`.
fn shoves(body: &Body, side: Side, other: &Body) -> bool {
    let holds_up = side == Side::Top && !other.flags.contains(Flags::DROPPING);
    let stops_it = match body.flags.solidity() {
        Solidity::Solid => true,
        Solidity::OneWay(face) => face == side && (side != Side::Top || holds_up),
        Solidity::Open => holds_up && body.flags.contains(Flags::LADDER),
    };
    stops_it || (body.flags.is_dynamic() && other.flags.solidity() == Solidity::Solid)
}

impl Body {
    /// Whether a move of its own takes its riders along.
    #[inline]
    pub(super) fn carries(&self, movement: Vector) -> bool {
        self.flags.contains(Flags::SOLID) && movement != Vector::ZERO
    }

    /// Whether it is carried by `carrier`, when that is at `bounds`. A character carries nothing deadly.
    #[inline]
    pub(super) fn rides(&self, carrier: &Self, bounds: &Aabb) -> bool {
        let is_fatal =
            self.flags.contains(Flags::DEATHTOUCH) && carrier.flags.contains(Flags::CHARACTER);
        let stands = self.ground == carrier.index
            && self.velocity.y <= 0
            && self.bounds.abuts(Side::Bottom, bounds);
        let climbs = self.flags.contains(Flags::CLIMBING)
            && carrier.flags.contains(Flags::LADDER)
            && self.bounds.overlaps(&bounds.swept((0, Fixed::STEP)));
        !is_fatal && (stands || climbs)
    }
}
