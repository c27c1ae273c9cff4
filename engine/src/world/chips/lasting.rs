//! What lasts of a game's chips: taking it for a save, and giving it back.
//!
//! A resumed game's chips start afresh, with the save's entries waiting beside them. An entry is used
//! up when its chip is next activated, which may be long after, as when the game resumes on its title.
//! The entry of a spare, or of a chip that was made, starts that chip once its parent is running. The
//! invariant is that an entry is in [`World::progress`] until it is used, so no save loses one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::layout::Branch;
use super::runtime::Command;
use super::saved_ties::TieFinder;
use super::states::Status;
use super::{ChipId, ChipStates, Context, Plan, Signal, TieProgress};
use crate::world::{Places, is_default, json_text};
use crate::{Json, Name, World};

/// What lasts of one [lasting](super::Compose::lasting) chip.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChipProgress {
    /// Its name or, failing that, its type's. For one that was made, its recipe's.
    pub name: Name,
    /// How many lasting chips of that name come before it in its branch.
    #[serde(skip_serializing_if = "is_default")]
    pub rank: u32,
    /// Whether it was made during play.
    #[serde(skip_serializing_if = "is_default")]
    pub made: bool,
    /// The settings with which it was made.
    #[serde(skip_serializing_if = "is_default", with = "json_text")]
    pub settings: Json,
    /// The name of its parent and how many chips before that have it, if it was made under any but the
    /// first chip that has its recipe.
    #[serde(skip_serializing_if = "is_default")]
    pub parent: Option<(Name, usize)>,
    /// How far it had got.
    #[serde(skip_serializing_if = "is_default")]
    pub stage: Stage,
    /// What it [saves](super::Chip::save).
    #[serde(skip_serializing_if = "is_default", with = "json_text")]
    pub state: Json,
    /// What it is tied to.
    #[serde(skip_serializing_if = "is_default")]
    pub tie: Option<TieProgress>,
    /// If it was made, its lasting descendants.
    #[serde(skip_serializing_if = "is_default")]
    pub chips: Vec<ChipProgress>,
}

/// How far a lasting chip had got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// It was made, and its parent had not started it yet.
    Waiting,
    /// It was active or paused.
    #[default]
    Running,
    /// It started along with its parent, and ended first.
    Ended,
}

impl ChipProgress {
    /// The node of `plan` that it is of or, if it was made, the node that is its parent.
    fn node(&self, plan: &Plan) -> Option<usize> {
        let is_named = |node: usize, name: &Name| plan.nodes[node].label == *name;
        if !self.made {
            let is_it = |it: &&(usize, u32)| it.1 == self.rank && is_named(it.0, &self.name);
            return Some(plan.lasting.iter().find(is_it)?.0);
        }
        let named = |(name, rank): &(Name, usize)| {
            (0..plan.nodes.len()).filter(|&node| is_named(node, name)).nth(*rank)
        };
        let with_recipe = || Some(plan.recipes_named(&self.name).first()?.0);
        self.parent.as_ref().and_then(named).or_else(with_recipe)
    }
}

/// Whether two settings are equal, but for any fields that a release has added or removed.
fn agree(one: &serde_json::Value, other: &serde_json::Value) -> bool {
    match one.as_object().zip(other.as_object()) {
        // Different variants of an enum have no key in common.
        Some((one, other)) if one.keys().any(|key| other.contains_key(key)) => {
            one.iter().all(|(key, value)| other.get(key).is_none_or(|it| agree(value, it)))
        }
        _ => one == other,
    }
}

/// Taking it.
impl ChipStates {
    pub(super) fn progress(&self, world: &World) -> Vec<ChipProgress> {
        let (branches, places) = (&self.layout.branches, &mut Places::default());
        // By branch, the entries of those made within it, newest first.
        let mut made = vec![Vec::new(); branches.len()];
        for (number, branch) in branches.iter().enumerate().skip(1).rev() {
            let within = std::mem::take(&mut made[number]);
            if let Some(parent) = branch.parent.filter(|_| !branch.is_gone) {
                let entry = self.progress_of_made(branch, parent, within, world, places);
                made[self.layout.links[parent].branch as usize].extend(entry);
            }
        }
        self.progress_within(&branches[0], made.swap_remove(0), world, places)
    }

    fn progress_within(
        &self,
        branch: &Branch,
        made: Vec<ChipProgress>,
        world: &World,
        places: &mut Places,
    ) -> Vec<ChipProgress> {
        let lasting = branch.plan.lasting.iter().filter(|&&(node, _)| node > 0);
        let given = lasting.filter_map(|&(node, rank)| {
            Some(ChipProgress { rank, ..self.progress_of(branch.first + node, world, places)? })
        });
        let unused = self.saved.iter().filter(|it| it.0 == branch.id).map(|it| (*it.1).clone());
        given.chain(made.into_iter().rev()).chain(unused).collect()
    }

    fn progress_of_made(
        &self,
        branch: &Branch,
        parent: usize,
        within: Vec<ChipProgress>,
        world: &World,
        places: &mut Places,
    ) -> Option<ChipProgress> {
        let top = branch.plan.nodes[0].options.lasts.then_some(branch.first)?;
        let mut chip = ChipProgress {
            name: branch.recipe.clone(),
            made: true,
            settings: branch.settings.to_json(),
            chips: self.progress_within(branch, within, world, places),
            ..self.progress_of(top, world, places)?
        };
        let outer = self.layout.branch(parent);
        if chip.node(&outer.plan) != Some(parent - outer.first) {
            let label = &self.layout.node(parent).label;
            let before = outer.plan.nodes[..parent - outer.first].iter();
            chip.parent = Some((label.clone(), before.filter(|it| it.label == *label).count()));
        }
        Some(chip)
    }

    /// `None` if there is nothing to say of it, or if what it is tied to is gone.
    fn progress_of(&self, slot: usize, world: &World, places: &mut Places) -> Option<ChipProgress> {
        let (node, parent) = (self.layout.node(slot), self.layout.parent(slot)?);
        let mut chip = ChipProgress { name: node.label.clone(), ..ChipProgress::default() };
        if let Some(tie) = self.tie_of(slot) {
            chip.tie = Some(TieProgress::of_tie(tie, world, places)?);
        }
        if self.status(slot).is_running() {
            let (column, row) = self.layout.cell(slot);
            chip.state = node.script.save(&self.columns[column], row, world);
        } else if self.is_in_play(slot) {
            chip.stage = Stage::Waiting;
        } else {
            let had_begun = self.layout.node(parent).chip_type.starts_children
                && self.status(parent).is_running()
                && !node.options.is_spare;
            chip.stage = had_begun.then_some(Stage::Ended)?;
        }
        Some(chip)
    }
}

/// Giving it back.
impl ChipStates {
    /// Keeps the entries that are of some chip in the branch that begins at `first`.
    pub(super) fn keep_saved(&mut self, first: usize, chips: &[ChipProgress]) {
        let branch = self.layout.branch(first);
        let known = chips.iter().filter(|chip| chip.node(&branch.plan).is_some());
        self.saved.extend(known.map(|chip| (branch.id, Arc::new(chip.clone()))));
    }

    /// The slot of an entry's chip or, if that was made, of its parent.
    fn slot_of_saved(&self, (branch, chip): &(u64, Arc<ChipProgress>)) -> Option<usize> {
        let branch = self.layout.branch(self.layout.slot_of(ChipId(*branch))?);
        Some(branch.first + chip.node(&branch.plan)?)
    }
}

impl Context<'_> {
    /// In [`activate`](super::Chip::activate), whether the state is from a save rather than fresh.
    pub fn is_restored(&self) -> bool {
        self.queues.is_restored
    }

    /// Uses up the entry of a chip that is about to be activated. Returns whether that gave it a state,
    /// or `None` if the chip had ended.
    pub(super) fn restore_state(&mut self, slot: usize) -> Option<bool> {
        let states = &mut *self.states;
        if states.saved.is_empty() || !states.layout.node(slot).options.lasts {
            return Some(false);
        }
        let id = states.layout.branch(slot).id;
        let is_its = |it: &(u64, Arc<ChipProgress>)| {
            it.0 == id && !it.1.made && states.slot_of_saved(it) == Some(slot)
        };
        let at = states.saved.iter().rposition(is_its);
        let Some((_, chip)) = at.and_then(|at| states.saved.remove(at)) else { return Some(false) };
        if chip.stage == Stage::Ended {
            return None;
        }
        self.queues.saved_ties.extend(chip.tie.clone().map(|tie| (slot, tie)));
        let (script, (column, row)) = (&states.layout.node(slot).script, states.layout.cell(slot));
        Some(script.restore(&mut states.columns[column], row, &chip.state))
    }

    /// Gives a chip that has just been made the entry of one with its recipe and its settings, if
    /// one is waiting. What a game makes on starting is thus not doubled each time that it is resumed.
    pub(super) fn stand_in_for_saved(&mut self, slot: usize) {
        let (states, branch) = (&*self.states, self.states.layout.branch(slot));
        let is_alike = |it: &(u64, Arc<ChipProgress>)| {
            it.1.made
                && it.1.name == branch.recipe
                && states.slot_of_saved(it) == branch.parent
                && agree(&it.1.settings, &branch.settings.to_json())
        };
        let at = states.saved.iter().position(is_alike);
        if let Some((_, chip)) = at.and_then(|at| self.states.saved.remove(at)) {
            self.pass_on(slot, &chip, chip.tie.clone());
        }
    }

    /// Leaves the entry of a made chip, and those within it, for the branch that begins at `slot`.
    fn pass_on(&mut self, slot: usize, chip: &ChipProgress, tie: Option<TieProgress>) {
        self.states.keep_saved(slot, &chip.chips);
        if chip.stage == Stage::Running {
            let (name, state) = (self.states.layout.node(slot).label.clone(), chip.state.clone());
            self.states
                .keep_saved(slot, &[ChipProgress { name, state, tie, ..Default::default() }]);
        }
    }

    /// Starts the spares, makes the chips and makes the ties that were saved, as far as their parents
    /// are running.
    pub(super) fn restore_saved(&mut self) {
        while !self.queues.is_resuming
            && (self.next_saved().is_some() || !self.queues.saved_ties.is_empty())
        {
            self.restore_ready();
        }
    }

    fn restore_ready(&mut self) {
        let mut finder = TieFinder::default();
        while let Some((at, slot)) = self.next_saved() {
            if !self.states.saved[at].1.made {
                self.queues.commands.push(Command::Start(slot, Signal::DONE));
            } else if let Some((_, chip)) = self.states.saved.remove(at) {
                let tie = chip.tie.as_ref().map(|tie| finder.find(tie, self.world));
                if tie != Some(None)
                    && let Some(slot) =
                        self.make_slot(Some(slot), &chip.name, chip.settings.clone().into())
                {
                    self.pass_on(slot, &chip, None);
                    tie.flatten().into_iter().for_each(|tie| self.states.tie(slot, tie));
                }
            }
            self.run_commands();
        }
        for (slot, tie) in std::mem::take(&mut self.queues.saved_ties) {
            match finder.find(&tie, self.world) {
                Some(tie) => self.states.tie(slot, tie),
                None => self.queues.commands.push(Command::End(slot, Signal::REMOVED)),
            }
            self.run_commands();
        }
        self.check_ties();
        self.drain();
    }

    /// The first entry that can start a chip now, and the slot of that chip or of its parent.
    fn next_saved(&self) -> Option<(usize, usize)> {
        let states = &*self.states;
        let mut entries = states.saved.iter().enumerate();
        let found = entries.find_map(|(at, entry)| {
            let slot = states.slot_of_saved(entry)?;
            let is_ready = match entry.1.made {
                true => states.status(slot) != Status::Inactive,
                false => states.layout.node(slot).options.is_spare && self.can_start(slot),
            };
            is_ready.then_some((at, slot))
        });
        found.filter(|_| self.queues.changes_left > 0)
    }
}
