//! Reporting contacts and events, and taking entities out of play.

use super::query::Collider;
use super::{Physics, Scratch, Space};
use crate::collision::{Obstacle, Solidity, Sweep};
use crate::storage::Flags;
use crate::{Aabb, Contact, Event, EventKind, Side};

impl Physics<'_> {
    pub(crate) fn emit(&mut self, kind: EventKind, index: u32, other: Option<u32>) {
        let space = self.space();
        let (entity, other) = (space.entity(index), other.map(|other| space.entity(other)));
        let at = space.bounds(index).center();
        self.scratch.events.push(Event { kind, entity, other, at });
    }

    /// Takes an entity out of play, with no event. Returns whether it was in play.
    pub(crate) fn remove(&mut self, index: u32) -> bool {
        let space = self.space();
        if !space.flags(index).contains(Flags::ALIVE) || space.is_terrain(index) {
            return false;
        }
        match space.slot(index) {
            None => _ = self.state.remove_static(self.level, index),
            Some(slot) => {
                self.state.change(slot, |body| body.flags -= Flags::ALIVE | Flags::SUSPENDED);
                self.state.bodies[slot].come_to_rest();
                if index as usize >= self.level.placed.len() {
                    self.scratch.departed.push(slot);
                }
            }
        }
        true
    }

    pub(crate) fn die(&mut self, index: u32, killer: Option<u32>) {
        if self.remove(index) {
            self.emit(EventKind::Died, index, killer);
        }
    }

    /// Kills a body that has left the world, so that no coordinate can grow without bound.
    #[inline]
    pub(super) fn die_if_lost(&mut self, slot: usize) {
        let body = &self.state.bodies[slot];
        if !body.bounds().overlaps(&Aabb::WORLD) {
            self.die(body.index, None);
        }
    }

    /// Moves a body along a finished `sweep`, and records its contacts with `scratch.obstacles`.
    pub(super) fn travel(&mut self, slot: usize, sweep: &Sweep) {
        self.state.translate(slot, sweep.travelled());
        self.record_contacts(slot, |other| sweep.contact(other).map(|it| (it.time, it.side)));
    }

    /// Records a body's contacts with `scratch.obstacles`, where either of the pair wants them.
    ///
    /// `meeting` says whether the body met an obstacle, when, and with which side. Contacts are
    /// recorded in order of that time, and then of entity.
    pub(super) fn record_contacts(
        &mut self,
        slot: usize,
        meeting: impl Fn(&Obstacle<Collider>) -> Option<(i128, Side)>,
    ) {
        let flags = self.state.bodies[slot].flags;
        for (at, other) in self.scratch.obstacles.iter().enumerate() {
            if (flags | other.id.flags).intersects(Flags::WANTS_CONTACTS)
                && let Some((time, side)) = meeting(other)
            {
                self.scratch.meetings.push((time, at, side));
            }
        }
        if !self.scratch.meetings.is_empty() {
            self.record_meetings(slot);
        }
    }

    /// Turns `scratch.meetings` into contacts.
    fn record_meetings(&mut self, slot: usize) {
        let space = Space { level: self.level, state: self.state };
        let Scratch { meetings, obstacles, contacts, .. } = self.scratch;
        let body = &space.state.bodies[slot];
        meetings.sort_unstable_by_key(|&(time, at, _)| (time, obstacles[at].order()));
        contacts.extend(meetings.drain(..).map(|(_, at, side)| Contact {
            entity: space.entity(body.index),
            side,
            other: space.entity(obstacles[at].id.index),
            other_bounds: obstacles[at].bounds,
            solid: obstacles[at].solidity != Solidity::Open,
            began: true,
            impact: body.velocity,
        }));
    }
}
