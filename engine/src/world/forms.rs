//! Changing what a living entity is.
//!
//! Every such change edits the entity's [`Form`]. Its origin and its form then give it a new spec,
//! and so a new archetype, which is made at once so that a mistake can be reported. The entity moves
//! to that archetype when no block is running, and takes along the state of each block that it keeps.

use super::script::Hook;
use super::variants::key_of;
use super::{EntityMut, World};
use crate::level::{Blueprint, Form, Step, VariantKey};
use crate::storage::{Flags, NONE};
use crate::{Entity, GameError, Spec, same_name};

/// A change of archetype that waits until no block is running.
#[derive(Clone, Copy)]
pub(super) struct FormChange {
    entity: Entity,
    pub(super) archetype: u32,
    /// The healing that the entity has had no room for while it waited.
    spare_healing: u32,
}

impl EntityMut<'_> {
    /// Gives it a block, or all that a type has but its size, by name.
    ///
    /// A block fills in only what the entity lacks, and a type's fields replace the entity's. The
    /// blocks that it had keep their state. Like every change of form, this lasts: doors carry it,
    /// and saves keep it. Called by a block, it takes effect at the end of the tick.
    ///
    /// A level that has neither a type nor a block of the name takes the type from the nearest level
    /// before it that has one, or else from the nearest after.
    ///
    /// ```
    /// use gamma_engine::prelude::*;
    ///
    /// let mut world = World::new(&Game::new([Level::new("Shrine")])?);
    /// world.character_mut().apply("air_jump")?;
    /// assert!(world.character().has_tag("air_jump"));
    /// world.character_mut().take_off("air_jump")?;
    /// assert!(!world.character().has_tag("air_jump"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn apply(&mut self, name: &str) -> Result<(), GameError> {
        self.world.check_form_name(name)?;
        self.change_form(|world, key| {
            let was_taken_off = matches!(key.form.forget(name), Some(Step::TakeOff(_)));
            // One that it has here by its spec is noted too, as it may lack that in the next level.
            if !was_taken_off || world.is_changed_by(key, Step::Apply(name.into())) {
                key.form.steps.push(Step::Apply(name.into()));
            }
        })
    }

    /// As [`apply`](Self::apply), with a spec in place of a type. Its blocks must be
    /// [known to the game](crate::Game::with_blocks), and it may have no closure.
    pub fn apply_spec(&mut self, spec: Spec) -> Result<(), GameError> {
        let saved = self.world.save_spec(&spec)?;
        self.change_form(|_, VariantKey { form, .. }| {
            form.steps.retain(|step| !matches!(step, Step::ApplySpec(old) if saved.covers(old)));
            form.steps.push(Step::ApplySpec(saved));
        })
    }

    /// Takes away a block or a type, whether it was [applied](Self::apply) or the entity began with
    /// it. A block's state and the tags that it set end with it. A type takes along only what the
    /// entity has by no other means: its own blocks stay, and so do other types that were applied,
    /// even those that build on this one.
    pub fn take_off(&mut self, name: &str) -> Result<(), GameError> {
        self.world.check_form_name(name)?;
        self.change_form(|world, key| {
            let earlier = key.form.forget(name);
            // A block comes off all that the entity has, and a type only off what it began as.
            let is_block = world.game.compiler.has_block(&world.game, name);
            let is_type = world.game.level_with_type(&world.blueprint, name).is_some();
            let later = if is_block { Vec::new() } else { std::mem::take(&mut key.form.steps) };
            let is_needed = match earlier {
                Some(Step::TakeOff(_)) => true,
                Some(_) if is_type && !world.spec_for(key).has_tag(name) => false,
                _ => world.is_changed_by(key, Step::TakeOff(name.into())),
            };
            if is_needed {
                key.form.steps.push(Step::TakeOff(name.into()));
            }
            key.form.steps.extend(later);
        })
    }

    /// Makes it a type, or what a block makes of an empty spec, by name.
    ///
    /// It keeps its place, velocity, id, health and limits of patrol, what was [applied](Self::apply)
    /// to it, and the state of each block that the new type has too. If the type has a size, it
    /// takes that about the middle of its feet. A character stays one, and `"character"` turns it
    /// back into what it began as.
    pub fn turn_into(&mut self, name: &str) -> Result<(), GameError> {
        self.world.check_form_name(name)?;
        let is_player = (self.entity.index as usize) < self.world.blueprint.players;
        let turns_back = is_player && same_name(name, "character");
        self.change_form(|_, key| key.form.turned_into = (!turns_back).then(|| name.into()))
    }

    /// While a change of its form waits or is being made: the healing that it has had no room for,
    /// which a greater `health` may take.
    pub(crate) fn spare_healing(&mut self) -> Option<&mut u32> {
        let change = self.world.pending.forms.iter_mut().find(|it| it.entity == self.entity)?;
        Some(&mut change.spare_healing)
    }

    fn change_form(&mut self, edit: impl FnOnce(&World, &mut VariantKey)) -> Result<(), GameError> {
        if self.is_terrain() || self.flags().contains(Flags::VACANT) {
            return Ok(());
        }
        let (entity, waiting) = (self.entity, &self.world.pending.forms);
        let waiting = waiting.iter().rfind(|it| it.entity == entity).map(|it| it.archetype);
        let before = waiting.unwrap_or(self.archetype_and_row().0);
        let mut key = key_of(self.space(), entity.index, before);
        edit(self.world, &mut key);
        let archetype = self.world.archetype_for(key)?;
        if archetype != before {
            self.world.pending.forms.push(FormChange { entity, archetype, spare_healing: 0 });
            self.world.tidy_up();
        }
        Ok(())
    }
}

impl Form {
    /// Takes out the step that has this name.
    fn forget(&mut self, name: &str) -> Option<Step> {
        let is_it = |step: &Step| matches!(step, Step::Apply(it) | Step::TakeOff(it) if same_name(it, name));
        Some(self.steps.remove(self.steps.iter().position(is_it)?))
    }
}

impl World {
    fn is_changed_by(&self, key: &VariantKey, step: Step) -> bool {
        let mut longer = key.clone();
        longer.form.steps.push(step);
        self.spec_for(key) != self.spec_for(&longer)
    }

    fn spec_for(&self, key: &VariantKey) -> Spec {
        self.game.compiler.spec(&self.game, &self.blueprint, key)
    }

    /// Makes the changes that are waiting. Any that those lead to are left to wait.
    pub(super) fn change_forms(&mut self, level: &Blueprint) {
        let count = self.pending.forms.len();
        for at in 0..count {
            let FormChange { entity, archetype, .. } = self.pending.forms[at];
            if self.space().holds(entity) {
                self.change_archetype(level, entity.index, archetype);
            }
        }
        self.pending.forms.drain(..count);
    }

    fn change_archetype(&mut self, level: &Blueprint, index: u32, archetype: u32) {
        let (extended, before) = (self.blueprint.clone(), self.space().archetype_and_row(index).0);
        let (old, new) = (extended.archetype(before), extended.archetype(archetype));
        let loses_block = old.behaviours.iter().any(|it| new.column_of(it.script_type).is_none());
        let (tags, old_size) =
            (self.edited_tags(index, !loses_block), self.space().full_size(index));
        let Some(slot) = self.move_to_archetype(index, archetype) else { return };
        // A block that is gone cannot undo what it did to a character's size, as by crouching.
        let size = self.space().full_size(index);
        let is_resized = size != old_size || loses_block && slot < level.players;
        let type_of = |it| extended.variant(it).and_then(|it| it.key.form.turned_into.as_ref());
        self.state.change(slot, |body| {
            body.adopt(old, new, loses_block);
            if type_of(before) == type_of(archetype) {
                body.stop_walking(old, new);
            }
            if is_resized {
                body.set_bounds(body.bounds().resized(size));
            }
            body.flags |= Flags::RELOCATED;
        });
        self.forget_tag_edits(index);
        self.view_mut(index).restore_edited_tags(tags);
        self.run(level, index, &mut Hook::Changed(old));
        self.physics().depenetrate(slot);
    }

    /// Gives an entity a form that it had in another level or in a save, and moves it to that
    /// archetype. Gives its slot if that changed anything. The rest of its body is the caller's to set.
    pub(super) fn restore_form(&mut self, index: u32, form: &Form) -> Option<usize> {
        let before = self.space().archetype_and_row(index).0;
        if !self.blueprint.is_extended() && *form == Form::default() {
            return None;
        }
        let origin = key_of(self.space(), index, before).origin;
        let plain = VariantKey { origin, form: Form::default() };
        // An edit to the game may have made the form a mistake.
        let archetype = self.archetype_for(VariantKey { form: form.clone(), ..plain.clone() });
        let archetype = archetype.or_else(|_| self.archetype_for(plain)).ok()?;
        (archetype != before).then(|| self.move_to_archetype(index, archetype))?
    }

    /// Moves an entity's row of state to another archetype's table. Gives the slot of its body.
    fn move_to_archetype(&mut self, index: u32, archetype: u32) -> Option<usize> {
        let (level, state) = (&*self.blueprint, &mut self.state);
        let slot = state.promote(level, index)?;
        let (body, tables) = (&mut state.bodies[slot], &mut state.tables);
        let (old, new) = (level.archetype(body.archetype), level.archetype(archetype));
        let row = if new.behaviours.is_empty() { NONE } else { tables.add_row(new.table, index) };
        let old_row = state.records.replace_row(slot, row);
        for (column, behaviour) in new.behaviours.iter().enumerate() {
            if let Some(source) = old.column_of(behaviour.script_type) {
                tables.copy(old.cell(source, old_row), new.cell(column, row));
            }
        }
        if old_row != NONE {
            tables.free_row(old.table, old_row);
        }
        state.variant_uses.count(level, body.archetype, -1);
        state.variant_uses.count(level, archetype, 1);
        body.archetype = archetype;
        Some(slot)
    }
}
