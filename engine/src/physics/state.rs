use std::ops::Range;

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use super::leeway::Leeway;
use super::sleep::Sleep;
use super::traffic::Traffic;
use super::{Body, Random, Space, bits};
use crate::collision::BodyGrid;
use crate::level::{Blueprint, Flags, NONE, class};
use crate::world::{Pair, Tables};
use crate::{Name, Vector};

/// All that play has changed in one level.
///
/// An entity that has never changed is a *fixture*: it lies in the level's index, and costs one bit
/// here. The first change other than death *lifts* it into a body.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LevelState {
    /// By slot. The characters come first.
    pub(crate) bodies: Vec<Body>,
    /// Slots for the next entities to be spawned.
    pub(crate) vacant: Vec<u32>,
    /// By entity index: the fixtures that are dead or lifted.
    #[serde(with = "bits")]
    pub(crate) gone: FixedBitSet,
    /// The entity index and the slot of each lifted fixture, in order.
    pub(crate) promoted: Vec<(u32, u32)>,
    /// Tags with no flag that were added or removed in play, in order of entity index and then of name.
    pub(crate) tag_edits: Vec<(u32, Name, bool)>,
    /// The contacts that lasted to the end of the latest tick, in order.
    pub(crate) touching: Vec<Pair>,
    pub(crate) random: Random,
    /// Serialised apart, because only the level knows its types.
    #[serde(skip)]
    pub(crate) tables: Tables,
    #[serde(skip)]
    pub(super) traffic: Traffic,
    #[serde(skip)]
    pub(super) sleep: Sleep,
}

clone_in_place!(LevelState {
    bodies,
    vacant,
    gone,
    promoted,
    tag_edits,
    touching,
    random,
    tables,
    traffic,
    sleep
});

impl LevelState {
    /// The level as it is before play.
    pub(crate) fn new(level: &Blueprint) -> Self {
        let mut state = Self {
            gone: FixedBitSet::with_capacity(level.placed.len()),
            tables: Tables::new(level),
            ..Self::default()
        };
        state.bodies.reserve_exact(level.bodies_at_start);
        for (placed, index) in level.placed.iter().zip(0..) {
            let archetype = level.archetype(placed.archetype);
            if placed.row != NONE {
                state.tables.add_row(archetype.table, index);
            }
            if placed.slot != NONE {
                state.bodies.push(Body::new(
                    index,
                    placed.bounds(),
                    placed.archetype,
                    archetype,
                    placed.row,
                ));
            } else if !archetype.flags.contains(Flags::ALIVE) {
                state.gone.insert(index as usize);
            }
        }
        state.index_bodies();
        for slot in 0..state.bodies.len() {
            state.update_ground(level, slot);
        }
        state
    }

    pub(crate) fn index_bodies(&mut self) {
        (self.traffic.grid, self.sleep) =
            (BodyGrid::new(self.bodies.len()), Sleep::new(self.bodies.len()));
        (0..self.bodies.len()).for_each(|slot| self.file(slot));
    }

    /// Changes a body in any way, and keeps the grid true.
    pub(crate) fn change(&mut self, slot: usize, edit: impl FnOnce(&mut Body)) {
        self.wake(slot);
        self.traffic.grid.remove(slot);
        let body = &mut self.bodies[slot];
        let (bounds, flags) = (body.bounds, body.flags);
        edit(body);
        body.leeway = Leeway::default();
        self.disturb(&bounds, flags);
        self.file(slot);
    }

    fn file(&mut self, slot: usize) {
        let body = &self.bodies[slot];
        if body.flags.contains(Flags::ALIVE) {
            self.traffic.file(slot, body);
            self.disturb(&{ body.bounds }, body.flags);
        }
    }

    /// Moves a living body, with no thought for what is in the way.
    #[inline]
    pub(super) fn translate(&mut self, slot: usize, movement: Vector) {
        if movement == Vector::ZERO {
            return;
        }
        self.wake(slot);
        let body = &mut self.bodies[slot];
        if !body.has_room_for(movement) {
            body.leeway = Leeway::default();
        }
        self.slide(slot, movement);
    }

    /// As [`translate`](Self::translate), for a body that is awake and stays within its leeway.
    #[inline(always)]
    pub(super) fn slide(&mut self, slot: usize, movement: Vector) {
        if self.sleep.has_light_sleepers() {
            let body = &self.bodies[slot];
            self.disturb(&body.bounds.swept(movement), body.flags);
        }
        self.traffic.glide(slot, &mut self.bodies[slot], movement);
    }

    /// Takes a fixture out of the level's index. Returns whether it was there.
    pub(super) fn uproot(&mut self, level: &Blueprint, index: u32) -> bool {
        let was_there = !self.gone.put(index as usize);
        let placed = &level.placed[index as usize];
        let flags = level.archetype(placed.archetype).flags;
        if was_there && flags.class() == class::BLOCKER {
            self.forget_floor(&placed.bounds());
            self.disturb(&placed.bounds(), flags);
        }
        was_there
    }

    /// Where an entity's own lie among `tag_edits`.
    pub(crate) fn tag_edits_of(&self, index: u32) -> Range<usize> {
        let first = self.tag_edits.partition_point(|edit| edit.0 < index);
        first..first + self.tag_edits[first..].partition_point(|edit| edit.0 == index)
    }

    /// Looks again at what a body stands on.
    pub(crate) fn update_ground(&mut self, level: &Blueprint, slot: usize) {
        self.wake(slot);
        let footing = Space { level, state: self }.footing_of(slot);
        self.bodies[slot].stand_on(footing.ground(), footing.is_belt());
    }

    /// The slot of an entity's body, which a fixture is given now. Terrain cannot have one.
    #[inline]
    pub(crate) fn promote(&mut self, level: &Blueprint, index: u32) -> Option<usize> {
        let space = Space { level, state: self };
        match space.slot(index) {
            None if !space.is_terrain(index) => Some(self.give_body(level, index)),
            slot => slot,
        }
    }

    fn give_body(&mut self, level: &Blueprint, index: u32) -> usize {
        let (placed, slot) = (&level.placed[index as usize], self.bodies.len());
        self.bodies.push(Body::new(
            index,
            placed.bounds(),
            placed.archetype,
            level.archetype(placed.archetype),
            placed.row,
        ));
        let alive = self.uproot(level, index);
        self.change(slot, |body| body.flags.set(Flags::ALIVE, alive));
        let at = self.promoted.partition_point(|&(other, _)| other < index);
        self.promoted.insert(at, (index, slot as u32));
        slot
    }
}
