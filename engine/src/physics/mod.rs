//! How things move. Nothing here runs a user's code: it leaves contacts and events for the world.

pub(crate) mod bits;
mod body;
mod bustle;
mod convoy;
mod crates;
mod embedding;
mod footing;
mod glance;
mod leeway;
mod lone_platforms;
mod march;
mod motion;
mod obstacles;
mod platforms;
mod random;
mod riders;
mod search;
mod sidling;
mod sleep;
mod space;
mod state;
mod steering;
mod traffic;
mod turn;

pub(crate) use body::Body;
pub use body::jump_speed;
use convoy::Convoy;
use random::Random;
use search::Near;
pub(crate) use space::Space;
pub(crate) use state::LevelState;

use crate::collision::Obstacle;
use crate::level::{Blueprint, Flags, class};
use crate::{Aabb, Contact, Event, EventKind, Side, Vector};

/// A level in motion.
pub(crate) struct Physics<'a> {
    pub(crate) level: &'a Blueprint,
    pub(crate) state: &'a mut LevelState,
    pub(crate) scratch: &'a mut Scratch,
}

/// What a tick produces, and the buffers that it reuses. None of it is state.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) events: Vec<Event>,
    pub(crate) contacts: Vec<Contact>,
    /// The slots of spawned entities that died in this tick.
    pub(crate) departed: Vec<usize>,
    near: Vec<Obstacle<Near>>,
    /// When each of `near` was met, with its position in `near`.
    met: Vec<(i128, usize, Side)>,
    /// The platforms that move in this tick, and by how much.
    platforms: Vec<(usize, Vector)>,
    /// Those of them that take bodies along, and are in a convoy.
    drivers: Vec<(usize, Vector)>,
    slots: Vec<usize>,
    convoy: Convoy,
}

impl Physics<'_> {
    #[inline]
    pub(crate) fn space(&self) -> Space<'_> {
        Space { level: self.level, state: self.state }
    }

    /// Moves everything by one tick: platforms first, then bodies, and characters last.
    pub(crate) fn advance(&mut self) {
        self.begin_tick();
        self.move_platforms();
        let mut next = self.level.players;
        while let Some(slots) = self.state.sleep.next_awake(next) {
            next = slots.end;
            self.take_turns(slots);
        }
        self.state.sleep.next_turn = usize::MAX;
        self.take_turns(0..self.level.players);
    }

    /// Readies each body that is awake, and lists the platforms that move.
    fn begin_tick(&mut self) {
        let LevelState { bodies, traffic, sleep, .. } = self.state;
        self.scratch.platforms.clear();
        let minds_bustle = traffic.minds_bustle();
        (traffic.bustle, sleep.next_turn) = (sleep.bustle, 0);
        let mut next = 0;
        while let Some(slots) = sleep.next_awake(next) {
            next = slots.end;
            let (all_await_turns, all_are_faint) = begin_tick(&mut bodies[slots.clone()]);
            if all_await_turns && (all_are_faint || !minds_bustle) {
                continue;
            }
            for (slot, body) in slots.clone().zip(&mut bodies[slots]) {
                if minds_bustle {
                    traffic.bustle.mark(body);
                }
                if body.awaits_turn() {
                    continue;
                }
                if body.flags.contains(Flags::ALIVE) && body.velocity != Vector::ZERO {
                    self.scratch.platforms.push((slot, body.coast()));
                } else {
                    sleep.admit(slot, body);
                }
            }
        }
    }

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
            None => _ = self.state.uproot(self.level, index),
            Some(slot) => {
                self.state.change(slot, |body| body.flags -= Flags::ALIVE);
                self.state.bodies[slot].come_to_rest();
                self.scratch
                    .departed
                    .extend((index as usize >= self.level.placed.len()).then_some(slot));
            }
        }
        true
    }

    pub(crate) fn die(&mut self, index: u32, killer: Option<u32>) {
        if self.remove(index) {
            self.emit(EventKind::Died, index, killer);
        }
    }

    /// Records that the body in `slot` met `other` with its `side`.
    fn touch(&mut self, slot: usize, side: Side, other: &Obstacle<Near>) {
        let (space, body) = (self.space(), &self.state.bodies[slot]);
        let contact = Contact {
            entity: space.entity(body.index),
            side,
            other: space.entity(other.id.index),
            other_bounds: other.bounds,
            solid: other.solidity != crate::collision::Solidity::Open,
            began: true,
            impact: body.velocity,
        };
        self.scratch.contacts.push(contact);
    }

    /// Nothing lives outside the world, so no coordinate can grow without bound.
    #[inline]
    fn die_if_lost(&mut self, slot: usize) {
        let body = &self.state.bodies[slot];
        if !body.bounds.overlaps(&Aabb::WORLD) {
            self.die(body.index, None);
        }
    }
}

/// Readies bodies. Returns whether they are sure all to await their turns, as in most of a crowd, and
/// whether none is prominent.
#[inline(always)]
fn begin_tick(bodies: &mut [Body]) -> (bool, bool) {
    let (mut in_all, mut in_any) = (Flags::all(), Flags::empty());
    for body in bodies {
        body.begin_tick();
        (in_all, in_any) = (in_all & body.flags, in_any | body.flags);
    }
    let are_free = (in_all | (in_any & Flags::ON_PATH)).is_dynamic();
    (are_free && in_all.contains(Flags::ALIVE), in_any.class() != class::BLOCKER)
}
