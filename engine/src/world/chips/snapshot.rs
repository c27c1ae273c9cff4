//! A world's chips as bytes. They depend only on the chips that are in play, and not on their slots.

use std::sync::Arc;

use super::layout::Branch;
use super::states::{Slot, Status};
use super::ties::Tie;
use super::{ChipId, ChipRuntime, ChipStates, Data};
use crate::storage::{put, take};
use crate::{Name, SnapshotError};

/// How a branch was made: its id, its parent's, its number among that one's children, and its recipe
/// and settings.
type Making = (u64, ChipId, usize, Name, Data);

impl ChipRuntime {
    pub(crate) fn save(&self, bytes: &mut Vec<u8>) {
        let states @ ChipStates { layout, held, next_id, saved, .. } = &self.states;
        let saved = saved.iter().filter(|(branch, _)| layout.slot_of(ChipId(*branch)).is_some());
        let saved =
            saved.map(|(branch, it)| (branch, serde_json::to_string(it).unwrap_or_default()));
        let made = || layout.living_branches().skip(1);
        put(&(held, next_id, Vec::from_iter(saved), made().count()), bytes);
        for Branch { id, parent, number, recipe, settings, .. } in made() {
            put(&(id, layout.id(parent.unwrap_or(0)), number, recipe, settings), bytes);
        }
        states.living_slots().for_each(|slot| states.save_slot(slot, bytes));
    }

    /// Fills a new runtime from the front of `bytes`. Returns how many chips hold the world still.
    pub(crate) fn load(&mut self, bytes: &mut &[u8]) -> Result<usize, SnapshotError> {
        let (players, states) = (self.states.held.len(), &mut self.states);
        let (next_id, saved, made): (u64, Vec<(u64, String)>, usize);
        (states.held, next_id, saved, made) = take(bytes)?;
        for _ in 0..made {
            states.remake(take(bytes)?, next_id).ok_or(SnapshotError::Damaged)?;
        }
        let saved = saved.iter().map(|(branch, text)| {
            let chip = serde_json::from_str(text).map_err(|_| SnapshotError::Damaged)?;
            Ok((*branch, Arc::new(chip)))
        });
        states.saved = saved.collect::<Result<_, _>>()?;
        if states.held.len() != players || !(states.next_id..u64::MAX / 2).contains(&next_id) {
            return Err(SnapshotError::Damaged);
        }
        states.next_id = next_id;
        (0..states.slots.len()).try_for_each(|slot| states.load_slot(slot, bytes))?;
        let running = (0..states.slots.len()).filter(|&slot| states.status(slot).is_running());
        Ok(running.filter(|&slot| states.layout.node(slot).options.freezes).count())
    }

    /// Names the first chip that differs on another runtime of the same game.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let [mut these, mut those] = [&self.states, &other.states].map(|states| {
            states.living_slots().map(move |slot| {
                let mut bytes = Vec::new();
                put(&(states.layout.id(slot), &states.layout.branch(slot).settings), &mut bytes);
                states.save_slot(slot, &mut bytes);
                (states.describe(slot), bytes)
            })
        });
        loop {
            match (these.next(), those.next()) {
                (None, None) => return None,
                (this, that) if this != that => return Some(this.or(that)?.0),
                _ => {}
            }
        }
    }
}

impl ChipStates {
    pub(super) fn living_slots(&self) -> impl Iterator<Item = usize> {
        self.layout.living_branches().flat_map(Branch::slots)
    }

    fn describe(&self, slot: usize) -> String {
        format!("the chip `{}`", self.layout.node(slot).label)
    }

    fn remake(&mut self, (id, parent, number, recipe, settings): Making, end: u64) -> Option<()> {
        let parent = self.layout.slot_of(parent)?;
        let recipe = self.recipe(parent, &recipe)?.clone();
        self.next_id = (self.next_id..end.min(u64::MAX / 2)).contains(&id).then_some(id)?;
        self.add(parent, &recipe, settings).ok()?;
        self.layout.branches.last_mut()?.number = number.min(usize::MAX - 1);
        Some(())
    }

    /// A state comes after its length, so that one which reads back wrongly is blamed on its own chip.
    fn save_slot(&self, slot: usize, bytes: &mut Vec<u8>) {
        put(&self.status(slot), bytes);
        if self.is_in_play(slot) {
            put(&(self.slots[slot], self.tie_of(slot)), bytes);
        }
        if self.status(slot).is_running() && self.layout.node(slot).chip_type.has_state {
            let ((column, row), start) = (self.layout.cell(slot), bytes.len());
            bytes.extend([0; 4]);
            self.columns[column].save_row(row, bytes);
            let length = (bytes.len() - start - 4) as u32;
            bytes[start..start + 4].copy_from_slice(&length.to_le_bytes());
        }
    }

    fn load_slot(&mut self, slot: usize, bytes: &mut &[u8]) -> Result<(), SnapshotError> {
        let status = take(bytes)?;
        self.slots[slot] = Slot { status, ..Slot::default() };
        if !self.is_in_play(slot) {
            return Ok(());
        }
        let (rest, tie) = take::<(Slot, Option<Tie>)>(bytes)?;
        self.slots[slot] = Slot { status, ..rest };
        tie.into_iter().for_each(|tie| self.tie(slot, tie));
        let parent = self.layout.parent(slot);
        if status == Status::Due || parent.is_some_and(|it| !self.status(it).is_running()) {
            return Err(SnapshotError::Damaged);
        }
        parent.into_iter().for_each(|it| self.slots[it].running += u32::from(status.is_running()));
        let chip_type = self.layout.node(slot).chip_type;
        if status.is_running() && chip_type.has_state {
            let (mut state, (column, row)) = ((chip_type.new_column)(), self.layout.cell(slot));
            state.load(bytes, 1).map_err(|_| SnapshotError::Unsupported(self.describe(slot)))?;
            self.columns[column].copy_row(row, &*state, 0);
        }
        Ok(())
    }
}
