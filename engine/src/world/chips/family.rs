//! What a chip's hook can know of other chips: its ancestors, its children and the rest.

use std::any::TypeId;

use super::runtime::Command;
use super::states::Status;
use super::{Chip, ChipId, Context, Signal, Target};
use crate::{Name, State};

/// What its ancestors share with it.
impl Context<'_> {
    /// The state of the nearest ancestor whose state is a `T`. See [`Provide`](crate::chips::Provide).
    pub fn get<T: State>(&self) -> Option<&T> {
        let (column, row) = self.provider::<T>()?;
        self.states.columns[column].get(row)
    }

    /// As [`get`](Self::get), to change it.
    pub fn get_mut<T: State>(&mut self) -> Option<&mut T> {
        let (column, row) = self.provider::<T>()?;
        self.states.columns[column].get_mut(row)
    }

    fn provider<T: State>(&self) -> Option<(usize, usize)> {
        let layout = &self.states.layout;
        let provides = |&slot: &usize| layout.node(slot).chip_type.column == TypeId::of::<Vec<T>>();
        layout.lineage(self.me).skip(1).find(provides).map(|slot| layout.cell(slot))
    }
}

/// Handles, and the states of other chips.
impl Context<'_> {
    /// Its own handle.
    pub fn id(&self) -> ChipId {
        self.states.layout.id(self.me)
    }

    /// The chip of this world that sent the message being received, or that has ended or failed.
    pub fn sender(&self) -> Option<ChipId> {
        self.sender.map(|slot| self.states.layout.id(slot))
    }

    /// The state of a running `C`: the first of a name, or the one with a handle. Its own state is not
    /// found this way, since the hook has that.
    pub fn state<'t, C: Chip>(&self, chip: impl Into<Target<'t>>) -> Option<&C::State> {
        Some(self.states.chip::<C>(self.other::<C>(chip.into())?)?.1)
    }

    /// As [`state`](Self::state), to change it.
    pub fn state_mut<'t, C: Chip>(&mut self, chip: impl Into<Target<'t>>) -> Option<&mut C::State> {
        let (column, row) = self.states.layout.cell(self.other::<C>(chip.into())?);
        self.states.columns[column].get_mut(row)
    }

    /// The handle and the state of each of its running children that is a `C`, in order.
    pub fn child_states<C: Chip>(&self) -> impl Iterator<Item = (ChipId, &C::State)> {
        let states = &*self.states;
        let children = states.layout.children(self.me);
        children.filter_map(|slot| Some((states.layout.id(slot), states.chip::<C>(slot)?.1)))
    }

    fn other<C: Chip>(&self, chip: Target) -> Option<usize> {
        let mut found = self.states.layout.find(self.me, chip);
        found.find(|&slot| slot != self.me && self.states.chip::<C>(slot).is_some())
    }
}

/// Its children, by number: what a composite needs. They count from 0, and those that are made follow
/// on. A number is not used again while this chip runs.
impl<'a> Context<'a> {
    /// How many it has had.
    pub fn children(&self) -> usize {
        self.node().children.len().saturating_add(self.states.slots[self.me].made as usize)
    }

    /// A child's handle.
    pub fn child(&self, child: usize) -> Option<ChipId> {
        self.child_slot(child).map(|slot| self.states.layout.id(slot))
    }

    /// The first child that is not gone and has this number or a higher one.
    pub fn child_from(&self, child: usize) -> Option<usize> {
        let mut made = self.made_children().map(|slot| self.states.layout.number(slot));
        self.node().children.get(child).map(|_| child).or_else(|| made.find(|&it| it >= child))
    }

    /// Whether any is active or paused, or is about to be activated along with this chip.
    pub fn has_running_children(&self) -> bool {
        self.states.slots[self.me].running > 0
    }

    /// The first that is active or paused.
    pub fn running_child(&self) -> Option<usize> {
        let layout = &self.states.layout;
        let mut children = layout.children(self.me);
        children.find(|&it| self.states.status(it) != Status::Inactive).map(|it| layout.number(it))
    }

    /// A child's name or, failing that, its type's. For one that was made, it is its recipe's.
    pub fn child_name(&self, child: usize) -> Option<&'a str> {
        self.child_label(child).map(Name::as_str)
    }

    pub(crate) fn child_label(&self, child: usize) -> Option<&'a Name> {
        if let Some(&node) = self.node().children.get(child) {
            return Some(&self.plan.nodes[node].label);
        }
        let recipe = &self.states.layout.branch(self.child_slot(child)?).recipe;
        [self.plan, self.tree].iter().find_map(|it| Some(it.recipes.get_key_value(recipe)?.0))
    }

    /// The last child of this [name](Self::child_name).
    pub fn child_named(&self, name: &str) -> Option<usize> {
        let layout = &self.states.layout;
        let made = self.made_children().filter(|&slot| layout.branch(slot).recipe == name).last();
        let mut nodes = self.plan.named(name).iter().map(|&node| &self.plan.nodes[node]);
        let given = || Some(nodes.rfind(|node| node.parent == Some(self.me - self.first))?.number);
        made.map(|slot| layout.number(slot)).or_else(given)
    }

    /// Activates a child, unless it is running.
    pub fn start_child(&mut self, child: usize, signal: impl Into<Signal>) {
        self.command_child(child, |slot| Command::Start(slot, signal.into()));
    }

    /// Ends a child, without [`child_ended`](super::Chip::child_ended) being called.
    pub fn stop_child(&mut self, child: usize, signal: impl Into<Signal>) {
        self.command_child(child, |slot| Command::Stop(slot, signal.into()));
    }

    fn command_child(&mut self, child: usize, command: impl FnOnce(usize) -> Command) {
        match self.child_slot(child) {
            Some(slot) => self.queues.commands.push(command(slot)),
            None => self.fail(format_args!("it has no child {child}")),
        }
    }

    /// A made child that has just ended is still found, by the hook that is told of it.
    fn child_slot(&self, child: usize) -> Option<usize> {
        let layout = &self.states.layout;
        let ended = self.sender.filter(|&slot| layout.parent(slot) == Some(self.me));
        let mut made = ended.into_iter().chain(self.made_children());
        let given = self.node().children.get(child).map(|node| self.first + node);
        given.or_else(|| made.find(|&slot| layout.number(slot) == child))
    }

    fn made_children(&self) -> impl Iterator<Item = usize> {
        self.states.layout.made_children(self.me)
    }
}
