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
pub(crate) struct Stage {
    /// By slot. The characters come first.
    pub(crate) bodies: Vec<Body>,
    /// Slots for the next entities to be spawned.
    pub(crate) vacant: Vec<u32>,
    /// By entity index: the fixtures that are dead or lifted.
    #[serde(with = "bits")]
    pub(crate) gone: FixedBitSet,
    /// The entity index and the slot of each lifted fixture, in order.
    pub(crate) lifted: Vec<(u32, u32)>,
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

clone_in_place!(Stage {
    bodies,
    vacant,
    gone,
    lifted,
    tag_edits,
    touching,
    random,
    tables,
    traffic,
    sleep
});

impl Stage {
    /// The level as it is before play.
    pub(crate) fn new(level: &Blueprint) -> Self {
        let mut stage = Self {
            gone: FixedBitSet::with_capacity(level.placed.len()),
            tables: Tables::new(level),
            ..Self::default()
        };
        stage.bodies.reserve_exact(level.bodies_at_start);
        for (placed, index) in level.placed.iter().zip(0..) {
            let kind = level.kind(placed.kind);
            if placed.row != NONE {
                stage.tables.add_row(kind.table, index);
            }
            if placed.slot != NONE {
                stage.bodies.push(Body::new(index, placed.bounds(), placed.kind, kind, placed.row));
            } else if !kind.flags.contains(Flags::ALIVE) {
                stage.gone.insert(index as usize);
            }
        }
        stage.index_bodies();
        for slot in 0..stage.bodies.len() {
            stage.find_footing(level, slot);
        }
        stage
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
        let flags = level.kind(placed.kind).flags;
        if was_there && flags.class() == class::PROMINENT {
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
    pub(crate) fn find_footing(&mut self, level: &Blueprint, slot: usize) {
        self.wake(slot);
        let footing = Space { level, stage: self }.footing_of(slot);
        self.bodies[slot].stand_on(footing.ground(), footing.is_belt());
    }

    /// The slot of an entity's body, which a fixture is given now. Terrain cannot have one.
    #[inline]
    pub(crate) fn lift(&mut self, level: &Blueprint, index: u32) -> Option<usize> {
        let space = Space { level, stage: self };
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
            placed.kind,
            level.kind(placed.kind),
            placed.row,
        ));
        let alive = self.uproot(level, index);
        self.change(slot, |body| body.flags.set(Flags::ALIVE, alive));
        let at = self.lifted.partition_point(|&(other, _)| other < index);
        self.lifted.insert(at, (index, slot as u32));
        slot
    }
}
