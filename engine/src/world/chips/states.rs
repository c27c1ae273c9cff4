//! All that changes in a game's chips, as a snapshot holds it.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::lasting::ChipProgress;
use super::layout::{Branch, Layout, Link};
use super::ties::Tie;
use super::{Chip, ChipError, ChipId, Data, Outgoing, Plan, Target};
use crate::storage::Column;
use crate::{Input, Name};

#[derive(Default)]
pub(super) struct ChipStates {
    pub(super) layout: Layout,
    pub(super) slots: Vec<Slot>,
    pub(super) columns: Columns,
    /// In the order of their slots. `None` is a tie that has ended.
    pub(super) ties: Vec<(usize, Option<Tie>)>,
    /// What a save held for chips that have not started since, each with the id of its branch.
    pub(super) saved: VecDeque<(u64, Arc<ChipProgress>)>,
    /// The id of the next chip to be made.
    pub(super) next_id: u64,
    /// By player, whatever a chip may have made the character do.
    pub(super) held: Vec<Input>,
    /// A count of the chips that have been activated. Only its order within a tick matters.
    pub(super) activations: u32,
    pub(super) outbox: Vec<Outgoing>,
    pub(super) errors: Vec<ChipError>,
}

clone_in_place!(ChipStates {
    layout, slots, columns, next_id, held, activations; ties, saved, outbox, errors
});

/// One column for each type of state. A column's rows are in the order of their slots.
#[derive(Default)]
pub(super) struct Columns(Vec<Box<dyn Column>>);

impl std::ops::Index<usize> for Columns {
    type Output = dyn Column;

    #[inline]
    fn index(&self, column: usize) -> &Self::Output {
        &*self.0[column]
    }
}

impl std::ops::IndexMut<usize> for Columns {
    #[inline]
    fn index_mut(&mut self, column: usize) -> &mut Self::Output {
        &mut *self.0[column]
    }
}

impl Clone for Columns {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// Columns that the source has not needed yet are emptied, and keep their memory.
    fn clone_from(&mut self, source: &Self) {
        let shared = self.0.len().min(source.0.len());
        self.0[..shared].clone_from_slice(&source.0[..shared]);
        self.0[shared..].iter_mut().for_each(|column| column.keep_rows(0));
        source.0[shared..].iter().for_each(|column| self.0.push(column.clone()));
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Slot {
    #[serde(skip)]
    pub(super) status: Status,
    /// Whether it was paused by name or by handle, and so stays paused when an ancestor resumes.
    pub(super) is_held: bool,
    /// Whether it is paused because it is tied to an entity of another level.
    pub(super) is_away: bool,
    /// Whether it has been found to have no `tick` of its own, which then need not be called.
    #[serde(skip)]
    pub(super) lacks_tick: bool,
    /// How many children have been made for it since it was activated.
    pub(super) made: u32,
    /// How many of its children are not inactive.
    #[serde(skip)]
    pub(super) running: u32,
    /// What `activations` was once it was activated. A chip takes no part in what began before it did.
    #[serde(skip)]
    pub(super) activated_at: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Status {
    #[default]
    Inactive,
    Active,
    Paused,
    /// Its turn to be activated is coming. This never lasts beyond a hook's commands.
    Due,
}

impl Status {
    pub(super) fn is_running(self) -> bool {
        matches!(self, Self::Active | Self::Paused)
    }
}

impl ChipStates {
    /// The game's own tree, with nothing active. With no players there is still one input.
    pub(super) fn new(tree: &Arc<Plan>, players: usize) -> Self {
        let mut states = Self { held: vec![Input::NONE; players.max(1)], ..Self::default() };
        states.append(tree.clone(), None, Name::default(), Data::None);
        states
    }

    /// Adds an inactive branch as the last child of `parent`, and gives its first slot.
    pub(super) fn append(
        &mut self,
        plan: Arc<Plan>,
        parent: Option<usize>,
        recipe: Name,
        settings: Data,
    ) -> usize {
        let Self { layout, slots, columns: Columns(columns), next_id, .. } = self;
        let (first, branch, size) = (slots.len(), layout.branches.len(), plan.nodes.len());
        for chip_type in plan.nodes.iter().map(|node| node.chip_type) {
            let is_it = |column: &dyn Any| column.type_id() == chip_type.column;
            let column = columns.iter().take_while(|&it| !is_it(&**it as &dyn Any)).count();
            if column == columns.len() {
                columns.push((chip_type.new_column)());
            }
            let row = columns[column].rows();
            columns[column].reset(row);
            layout.links.push(Link::new(branch, column, row));
        }
        slots.resize(first + size, Slot::default());
        let (mut number, mut depth) = (0, 0);
        if let Some(parent) = parent {
            number = layout.node(parent).children.len().saturating_add(slots[parent].made as usize);
            depth = layout.branch(parent).depth + 1;
            slots[parent].made = slots[parent].made.saturating_add(1);
            layout.living += size;
        }
        let (id, is_gone) = (std::mem::replace(next_id, *next_id + size as u64), false);
        let made = Branch { plan, recipe, settings, id, first, parent, number, depth, is_gone };
        layout.branches.push(made);
        layout.link(branch);
        first
    }

    /// Between ticks, drops the branches that are gone, if they are at least half of what was made, and
    /// keeps the count of activations from overflowing. `moved` and `rows` are buffers.
    #[inline]
    pub(super) fn tidy(&mut self, moved: &mut Vec<usize>, rows: &mut Vec<Option<usize>>) {
        if self.activations > u32::MAX / 2 {
            self.activations = 0;
            self.slots.iter_mut().for_each(|slot| slot.activated_at = 0);
        }
        if let Some(made) = self.layout.branches.get(1)
            && self.slots.len() - made.first >= 2 * self.layout.living
        {
            self.compact(moved, rows);
        }
    }

    fn compact(&mut self, moved: &mut Vec<usize>, rows: &mut Vec<Option<usize>>) {
        let Self { layout, slots, columns, ties, saved, .. } = self;
        saved.retain(|&(branch, _)| layout.slot_of(ChipId(branch)).is_some());
        layout.unlink_made();
        let own = layout.branches[1].first;
        // `moved` has each made slot's new place, and `rows` each column's next free row.
        let new_place =
            |moved: &[usize], slot: usize| slot.checked_sub(own).map_or(slot, |it| moved[it]);
        let (mut to, mut kept) = (own, 1);
        moved.clear();
        rows.clear();
        rows.resize(columns.0.len(), None);
        for branch in 1..layout.branches.len() {
            let (first, is_kept) = (to, !layout.branches[branch].is_gone);
            for from in layout.branches[branch].slots() {
                let (column, row) = layout.cell(from);
                let free = rows[column].get_or_insert(row);
                moved.push(to);
                if is_kept {
                    columns[column].swap_rows(row, *free);
                    (slots[to], layout.links[to]) = (slots[from], Link::new(kept, column, *free));
                    (*free, to) = (*free + 1, to + 1);
                }
            }
            if is_kept {
                layout.branches.swap(kept, branch);
                let branch = &mut layout.branches[kept];
                (branch.first, branch.parent) =
                    (first, branch.parent.map(|it| new_place(moved, it)));
                layout.link(kept);
                kept += 1;
            }
        }
        slots.truncate(to);
        layout.links.truncate(to);
        layout.branches.truncate(kept);
        let used = columns.0.iter_mut().zip(&*rows).filter_map(|(it, rows)| Some((it, (*rows)?)));
        used.for_each(|(column, rows)| column.keep_rows(rows));
        ties.retain(|(_, tie)| tie.is_some());
        ties.iter_mut().for_each(|(slot, _)| *slot = new_place(moved, *slot));
    }

    #[inline]
    pub(super) fn status(&self, slot: usize) -> Status {
        self.slots[slot].status
    }

    /// Whether it is running or about to be, or was made and is waiting for its parent to start it.
    pub(super) fn is_in_play(&self, slot: usize) -> bool {
        self.status(slot) != Status::Inactive
            || self.layout.made_at(slot).is_some_and(|branch| !branch.is_gone)
    }

    /// Those that the chip in the slot `from` means by `target`, if they are running or about to be.
    pub(super) fn find_running(&self, from: usize, target: Target) -> impl Iterator<Item = usize> {
        self.layout.find(from, target).filter(|&slot| self.status(slot) != Status::Inactive)
    }

    /// The settings and the state of a chip, if it is a `C` and is running or about to be.
    pub(super) fn chip<C: Chip>(&self, slot: usize) -> Option<(&C, &C::State)> {
        let script = &*self.layout.node(slot).script as &dyn Any;
        let chip = script.downcast_ref().filter(|_| self.status(slot) != Status::Inactive)?;
        let (column, row) = self.layout.cell(slot);
        Some((chip, self.columns[column].get(row)?))
    }
}
