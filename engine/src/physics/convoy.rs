//! Bodies that are moved together in one direction: pushed, carried, or both.
//!
//! The convoy is solved whole before anything moves, so the order of entities never matters. First
//! each member's demand *spreads* to whatever it pushes or carries. Then each is *held back* by what
//! lies ahead of it, allowing for how far that will go itself.

use std::cmp::Reverse;

use super::{Body, Space};
use crate::collision::Solidity;
use crate::level::{Flags, NONE, class};
use crate::{Fixed, Side};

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
            (Reverse(side.outward(space.stage.bodies[slot].bounds.edge(side))), slot)
        });
        while self.hold_back(space, side) {}
    }

    fn spread_from(&mut self, place: u32, space: Space, side: Side, pushable: Flags) {
        let Member { slot, demand, press, .. } = self.members[place as usize];
        let body = &space.stage.bodies[slot];
        let ahead = body.bounds.beyond(side, demand.pushed);
        let area = ahead.union(&body.bounds.beyond(Side::Top, Fixed::STEP));
        space.each_body(&area, class::ANY, body.filter, |near, other| {
            if near.index == body.index
                || !other.flags.is_free()
                || other.flags.contains(Flags::EMBEDDED)
            {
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
            if gap >= 0
                && gap < demand.pushed
                && ahead.overlaps(&other.bounds)
                && other.flags.contains(pushable)
                && shoves(body, side, other)
            {
                // A one-way platform lets a body through rather than crush it.
                let yields = body.flags.contains(Flags::ONE_WAY);
                let forced =
                    if yields { Fixed::ZERO } else { (demand.forced - gap).max(Fixed::ZERO) };
                self.join(
                    near.slot as usize,
                    Demand { carried: demand.pushed - gap, pushed: demand.pushed - gap, forced },
                    press,
                );
            }
        });
    }

    /// One pass from front to back. Returns whether any distance shrank.
    fn hold_back(&mut self, space: Space, side: Side) -> bool {
        let mut changed = false;
        for &place in &self.queue {
            let member = self.members[place as usize];
            let body = &space.stage.bodies[member.slot];
            if !body.flags.is_free() || member.distance == 0 {
                continue;
            }
            let carrier = self.members.get(member.carrier as usize);
            let mut distance = carrier.map_or(member.distance, |carrier| {
                member.distance.min(carrier.distance.max(member.demand.pushed))
            });
            space.each_obstacle(
                body,
                &body.bounds.beyond(side, member.distance),
                class::PROMINENT,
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

/// Whether `body`, going towards `side`, cannot pass through `other`.
fn shoves(body: &Body, side: Side, other: &Body) -> bool {
    let drops_through = side == Side::Top
        && other.flags.contains(Flags::DROPPING)
        && body.flags.contains(Flags::ONE_WAY);
    let is_stopped_by_it = body.flags.is_free() && other.flags.solidity() == Solidity::Solid;
    (body.flags.solidity().stops_at(side) && !drops_through) || is_stopped_by_it
}

impl Body {
    /// Whether it is carried by `carrier`, when that is at `bounds`. A character carries nothing deadly.
    #[inline]
    pub(super) fn rides(&self, carrier: &Self, bounds: &crate::Aabb) -> bool {
        let is_fatal =
            self.flags.contains(Flags::DEATHTOUCH) && carrier.flags.contains(Flags::CHARACTER);
        !is_fatal
            && self.ground == carrier.index
            && self.velocity.y <= 0
            && self.bounds.abuts(Side::Bottom, bounds)
    }
}
