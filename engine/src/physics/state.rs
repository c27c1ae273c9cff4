//! Making and changing a level's bodies, while keeping the broad phase and the caches true.

use fixedbitset::FixedBitSet;

use super::body::Body;
use super::broad_phase::BroadPhase;
use super::shortcuts::{FreeSpaces, Sleep};
use super::{LevelState, Physics, Record, Scratch, Space};
use crate::level::Blueprint;
use crate::storage::{Flags, NONE};

impl LevelState {
    /// The level as it is before play.
    pub(crate) fn new(level: &Blueprint) -> Self {
        let mut state = Self {
            gone: FixedBitSet::with_capacity(level.placed.len()),
            tables: level.empty_tables(),
            ..Self::default()
        };
        state.bodies.reserve_exact(level.bodies_at_start);
        for (placed, index) in level.placed.iter().zip(0..) {
            let archetype = level.archetype(placed.archetype);
            if placed.row != NONE {
                state.tables.add_row(archetype.table, index);
            }
            if placed.slot != NONE {
                state.push_placed(level, index);
            } else if !archetype.flags.contains(Flags::ALIVE) {
                state.gone.insert(index as usize);
            }
        }
        state.index_bodies();
        Physics { level, state: &mut state, scratch: &mut Scratch::default() }.spread_large_piles();
        for slot in 0..state.bodies.len() {
            state.update_ground(level, slot);
        }
        state
    }

    /// Builds the broad phase and the caches afresh, and wakes every body.
    pub(crate) fn index_bodies(&mut self) {
        self.broad_phase = BroadPhase::new(self.shortcuts_are_off);
        self.sleep = Sleep::new(self.bodies.len());
        self.free_spaces = FreeSpaces::new(self);
        (0..self.bodies.len()).for_each(|slot| self.index_body(slot));
    }

    /// Turns every shortcut off, and makes every body a candidate for every query.
    pub(crate) fn disable_shortcuts(&mut self) {
        self.shortcuts_are_off = true;
        self.index_bodies();
    }

    /// Call this before `clone_from`, if `source` is the state of another level.
    pub(crate) fn forget_level(&mut self, source: &Self) {
        self.free_spaces.differ_from(&source.free_spaces);
    }

    /// Changes a body in any way, including its box and its class.
    pub(crate) fn change(&mut self, slot: usize, edit: impl FnOnce(&mut Body)) {
        self.wake(slot);
        self.broad_phase.remove(slot);
        self.wake_around(&self.bodies[slot].bounds(), self.bodies[slot].flags);
        edit(&mut self.bodies[slot]);
        self.index_body(slot);
    }

    fn index_body(&mut self, slot: usize) {
        let body = &mut self.bodies[slot];
        body.flags -= Flags::PILED.only_if(!body.flags.is_dynamic());
        self.free_spaces.note_body(slot, body);
        let (bounds, flags) = (body.bounds(), body.flags);
        if flags.contains(Flags::ALIVE) {
            self.broad_phase.insert(&self.bodies, slot);
            self.wake_around(&bounds, flags);
        }
    }

    /// Takes a static entity out of the level's index. Returns whether it was there.
    pub(super) fn remove_static(&mut self, level: &Blueprint, index: u32) -> bool {
        let was_there = !self.gone.put(index as usize);
        let placed = &level.placed[index as usize];
        let flags = level.archetype(placed.archetype).flags;
        if was_there {
            self.free_spaces.note_gone(index, &placed.bounds(), flags);
            self.wake_around(&placed.bounds(), flags);
        }
        was_there
    }

    /// Looks again at what a body stands on.
    pub(crate) fn update_ground(&mut self, level: &Blueprint, slot: usize) {
        self.wake(slot);
        let ground = Space { level, state: self }.ground_of(slot);
        self.bodies[slot].stand_on(ground);
    }

    /// The slot of an entity's body, which a static entity is given now. Terrain cannot have one.
    #[inline]
    pub(crate) fn promote(&mut self, level: &Blueprint, index: u32) -> Option<usize> {
        let space = Space { level, state: self };
        match space.slot(index) {
            None if !space.is_terrain(index) => Some(self.give_body(level, index)),
            slot => slot,
        }
    }

    fn give_body(&mut self, level: &Blueprint, index: u32) -> usize {
        let slot = self.push_placed(level, index);
        let alive = self.remove_static(level, index);
        self.change(slot, |body| body.flags.set(Flags::ALIVE, alive));
        let at = self.promoted.partition_point(|&(other, _)| other < index);
        self.promoted.insert(at, (index, slot as u32));
        slot
    }

    /// Adds a body for an entity as the level placed it, and gives its slot.
    fn push_placed(&mut self, level: &Blueprint, index: u32) -> usize {
        let (placed, slot) = (&level.placed[index as usize], self.bodies.len());
        let archetype = level.archetype(placed.archetype);
        self.bodies.push(Body::new(index, placed.bounds(), placed.archetype, archetype));
        self.records.set(slot, Record::placed(placed.row));
        slot
    }
}
