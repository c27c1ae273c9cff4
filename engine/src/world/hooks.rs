//! Running entities' blocks.

use super::script::Hook;
use super::{EntityMut, World};
use crate::level::Blueprint;

use crate::Phase;
use crate::storage::bits::next_run;
use crate::storage::{Flags, NONE, StateCell};

/// Harm that waits until no block is running.
#[derive(Clone, Copy)]
pub(super) struct Harm {
    pub(super) victim: u32,
    pub(super) damage: u32,
    pub(super) cause: Option<u32>,
}

/// Harm that only breeds more harm is dropped after so many rounds, so that a tick always ends.
const MOST_ROUNDS_OF_HARM: usize = 1024;

impl World {
    /// Updates, in the phases that `is_due` accepts, every living entity that is not resting.
    pub(super) fn update_blocks(
        &mut self,
        level: &Blueprint,
        is_due: impl Fn(Phase) -> bool + Copy,
    ) {
        for table in 0..self.state.tables.all.len() {
            let mut next = 0;
            while let Some(rows) = next_run(&self.state.tables.all[table].awake, next) {
                next = rows.end;
                for row in rows {
                    self.pending.rests = 0;
                    let mut me = self.view_mut(self.state.tables.all[table].owners[row]);
                    // It rests only if all its blocks ask to at once, so never with one in a later phase.
                    if !me.is_alive()
                        || me.run(level, &mut Hook::Update, is_due) <= self.pending.rests
                    {
                        self.state.tables.all[table].awake.remove(row);
                    }
                    self.resolve_hits(level);
                    self.deal_harm(level);
                }
            }
        }
    }

    /// Runs a hook on each of an entity's blocks, and wakes it.
    pub(super) fn run(&mut self, level: &Blueprint, index: u32, hook: &mut Hook) {
        if self.view_mut(index).run(level, hook, |_| true) > 0 {
            self.wake(index);
        }
    }

    pub(super) fn wake(&mut self, index: u32) {
        let (archetype, row) = self.space().archetype_and_row(index);
        if row != NONE {
            let table = self.blueprint().archetype(archetype).table;
            self.state.tables.all[table].awake.insert(row as usize);
        }
    }

    #[inline]
    pub(super) fn deal_harm(&mut self, level: &Blueprint) {
        if !self.pending.harms.is_empty() {
            self.deal_pending_harm(level);
        }
    }

    fn deal_pending_harm(&mut self, level: &Blueprint) {
        for _ in 0..MOST_ROUNDS_OF_HARM {
            let count = self.pending.harms.len();
            if count == 0 {
                return;
            }
            for at in 0..count {
                let Harm { victim, mut damage, cause } = self.pending.harms[at];
                if self.space().flags(victim) & (Flags::ALIVE | Flags::INVULNERABLE) == Flags::ALIVE
                    && damage > 0
                {
                    self.run(level, victim, &mut Hook::Hurt(&mut damage));
                    if damage > 0 {
                        self.physics().die(victim, cause);
                    }
                }
            }
            self.pending.harms.drain(..count);
        }
        self.pending.harms.clear();
    }
}

impl EntityMut<'_> {
    /// Returns how many blocks it has.
    #[inline(always)]
    fn run(&mut self, level: &Blueprint, hook: &mut Hook, is_due: impl Fn(Phase) -> bool) -> usize {
        let (archetype, row) = self.archetype_and_row();
        let archetype = level.archetype(archetype);
        let is_contact = matches!(hook, Hook::Collided(_) | Hook::Parted(_));
        for (column, behaviour) in archetype.behaviours.iter().enumerate() {
            if is_due(behaviour.phase) && (behaviour.feels_contacts || !is_contact) {
                let cell = StateCell { table: archetype.table, column, row: row as usize };
                let outer = self.world.pending.running.replace((self.entity.index, column as u32));
                behaviour.script().run(hook, self, cell);
                self.world.pending.running = outer;
            }
        }
        archetype.behaviours.len()
    }
}
