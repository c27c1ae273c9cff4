//! Running entities' blocks.

use super::script::Hook;
use super::{EntityMut, EntityRef, World};
use crate::level::{Archetype, Blueprint};
use crate::storage::bits::next_run;
use crate::storage::{Flags, NONE};
use crate::{Input, Phase};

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
                    let blocks = match me.flags() & (Flags::ALIVE | Flags::SUSPENDED) {
                        Flags::ALIVE => me.run(level, &mut Hook::Update, is_due),
                        flags if flags.contains(Flags::ALIVE) => {
                            me.update_unsteered(level, &is_due)
                        }
                        _ => 0,
                    };
                    // It rests only if all its blocks ask to at once, so never with one in a later phase.
                    if blocks <= self.pending.rests {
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
                    self.pending.hurt_by = cause;
                    self.run(level, victim, &mut Hook::Hurt(&mut damage));
                    self.pending.hurt_by = None;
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
    /// In a block's [`hurt`](crate::Block::hurt), what is doing the harm, if anything is.
    pub fn hurt_by(&self) -> Option<EntityRef<'_>> {
        self.world.pending.hurt_by.map(|index| self.world.view(index))
    }

    /// Returns how many blocks it has.
    #[inline(always)]
    fn run(&mut self, level: &Blueprint, hook: &mut Hook, is_due: impl Fn(Phase) -> bool) -> usize {
        let (archetype, row) = self.archetype_and_row();
        match level.archetypes.get(archetype as usize) {
            Some(archetype) => self.run_blocks(archetype, row, hook, is_due),
            None => self.run_variant(hook, &is_due),
        }
    }

    #[inline(always)]
    fn run_blocks(
        &mut self,
        archetype: &Archetype,
        row: u32,
        hook: &mut Hook,
        is_due: impl Fn(Phase) -> bool,
    ) -> usize {
        let is_contact = matches!(hook, Hook::Collided(_) | Hook::Parted(_) | Hook::Offered(..));
        for (column, behaviour) in archetype.behaviours.iter().enumerate() {
            if is_due(behaviour.phase) && (behaviour.feels_contacts || !is_contact) {
                let cell = archetype.cell(column, row);
                let outer = self.world.pending.running.replace((self.entity.index, column as u32));
                behaviour.script().run(hook, self, cell);
                self.world.pending.running = outer;
            }
        }
        archetype.behaviours.len()
    }

    /// As [`run`](Self::run), for an archetype that the lent level lacks.
    #[cold]
    #[inline(never)]
    fn run_variant(&mut self, hook: &mut Hook, is_due: &dyn Fn(Phase) -> bool) -> usize {
        let (archetype, row) = self.archetype_and_row();
        self.run_blocks(
            &self.world.blueprint.archetypes[archetype as usize].clone(),
            row,
            hook,
            is_due,
        )
    }

    /// Updates a body whose steering is suspended. The blocks that steer still run, so that their
    /// timers do, but they see no input, and what they do to its motion is undone.
    #[cold]
    fn update_unsteered(&mut self, level: &Blueprint, is_due: &dyn Fn(Phase) -> bool) -> usize {
        let (player, before) = (self.archetype().player, self.world.state.bodies[self.known_slot]);
        let swap_input = |world: &mut World, input| {
            world
                .game_state
                .players
                .get_mut(player)
                .map(|it| std::mem::replace(&mut it.held, input))
        };
        let held = swap_input(self.world, Input::NONE);
        self.run(level, &mut Hook::Update, |phase| phase == Phase::Control && is_due(phase));
        swap_input(self.world, held.unwrap_or_default());
        let body = &mut self.world.state.bodies[self.known_slot];
        if body.flags.contains(Flags::SUSPENDED) {
            (body.velocity, body.heading, body.facing) =
                (before.velocity, before.heading, before.facing);
        }
        self.run(level, &mut Hook::Update, |phase| phase != Phase::Control && is_due(phase))
    }
}
