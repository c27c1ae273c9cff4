//! The half of a game's chips that changes, as a world holds it.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::lifecycle::Order;
use super::tree::Node;
use super::{Chip, ChipError, Context, Message, Outgoing, Signal, Tree};
use crate::world::{Column, put, take};
use crate::{Event, Input, SnapshotError, State, World};

pub(crate) struct Board {
    tree: Arc<Tree>,
    live: Live,
    pending: Pending,
}

/// What a snapshot holds.
pub(super) struct Live {
    /// By node.
    pub(super) slots: Vec<Slot>,
    columns: Vec<Box<dyn Column>>,
    /// By player, whatever a chip may have made the character do.
    pub(super) held: Vec<Input>,
    /// How many chips have been activated since the board was made or loaded.
    pub(super) births: u64,
    pub(super) outbox: Vec<Outgoing>,
    pub(super) errors: Vec<ChipError>,
}

clone_in_place!(Live { slots, columns, held, births, outbox, errors });

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Slot {
    pub(super) status: Status,
    /// Whether it was paused by name, and so stays paused when an ancestor resumes.
    pub(super) is_held: bool,
    /// How many of its children are not inactive.
    #[serde(skip)]
    pub(super) running: u32,
    /// What `births` was once it was activated. A chip takes no part in what began before it did.
    #[serde(skip)]
    pub(super) born: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Status {
    #[default]
    Inactive,
    Active,
    Paused,
    /// Its parent is active, and its own turn is coming. This never lasts beyond a hook's orders.
    Due,
}

impl Status {
    pub(super) fn is_running(self) -> bool {
        matches!(self, Self::Active | Self::Paused)
    }
}

/// Work in progress, and buffers for it. Nothing in it matters between ticks.
#[derive(Default)]
pub(super) struct Pending {
    /// A stack: the last is next.
    pub(super) orders: Vec<Order>,
    pub(super) queue: Vec<Message>,
    /// Takes turns with `queue`, so that messages are delivered from where they lie.
    pub(super) spare_queue: Vec<Message>,
    pub(super) event: Option<Event>,
    pub(super) recipients: Vec<usize>,
    pub(super) pressed: Vec<Input>,
    /// How many of the world's events have been delivered.
    pub(super) events_told: usize,
    pub(super) is_stopped: bool,
    pub(super) messages_left: usize,
    pub(super) changes_left: usize,
}

impl Live {
    #[inline]
    pub(super) fn state<S: State>(&self, node: &Node) -> Option<&S> {
        (&*self.columns[node.column] as &dyn Any).downcast_ref::<Vec<S>>()?.get(node.row)
    }

    #[inline]
    pub(super) fn state_mut<S: State>(&mut self, node: &Node) -> Option<&mut S> {
        (&mut *self.columns[node.column] as &mut dyn Any)
            .downcast_mut::<Vec<S>>()?
            .get_mut(node.row)
    }

    pub(super) fn forget_state(&mut self, node: &Node) {
        self.columns[node.column].reset(node.row);
    }

    pub(super) fn is_running(&self, tree: &Tree, name: &str) -> bool {
        let mut namesakes = tree.names.get(name).into_iter().flatten();
        namesakes.any(|&node| self.slots[node].status != Status::Inactive)
    }
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Self { tree: self.tree.clone(), live: self.live.clone(), pending: Pending::default() }
    }

    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.tree, &source.tree) {
            self.tree = source.tree.clone();
        }
        self.live.clone_from(&source.live);
    }
}

impl Board {
    /// A board on which nothing is active yet. One with no players still takes one input.
    pub(crate) fn new(tree: &Arc<Tree>, players: usize) -> Self {
        let live = Live {
            slots: vec![Slot::default(); tree.nodes.len()],
            columns: tree.columns.iter().map(|shelf| shelf.blank.clone()).collect(),
            held: vec![Input::NONE; players.max(1)],
            births: 0,
            outbox: Vec::new(),
            errors: Vec::new(),
        };
        Self { tree: tree.clone(), live, pending: Pending::default() }
    }

    pub(crate) fn activate(&mut self, world: &mut World) {
        self.between_ticks(world, |cx| cx.pending.orders.push(Order::Start(0, Signal::DONE)));
    }

    /// Ends the chips of this name, if there are any, as though they were done.
    pub(crate) fn conclude(&mut self, world: &mut World, name: &str) {
        self.between_ticks(world, |cx| {
            let nodes = cx.tree.names.get(name).into_iter().flatten();
            cx.pending.orders.extend(nodes.map(|&node| Order::End(node, Signal::DONE)));
        });
    }

    fn between_ticks(&mut self, world: &mut World, give_orders: impl FnOnce(&mut Context)) {
        self.pending.events_told = world.events().len();
        self.pending.pressed.clear();
        let mut cx = self.context(world, 0);
        give_orders(&mut cx);
        cx.obey();
        cx.drain();
    }

    /// Delivers the mail, ticks every active chip, and delivers what they sent.
    pub(crate) fn before_motion(&mut self, world: &mut World, inputs: &[Input], mail: &[Message]) {
        // What was sent on activation is still there after the first tick.
        if world.tick() > 1 {
            self.live.outbox.clear();
        }
        self.pending.events_told = 0;
        self.pending.pressed.clear();
        for (player, held) in self.live.held.iter_mut().enumerate() {
            let now = inputs.get(player).copied().unwrap_or_default();
            self.pending.pressed.push(now.without(std::mem::replace(held, now)));
        }
        let births = self.live.births;
        let mut cx = self.context(world, mail.len());
        mail.iter().for_each(|message| cx.deliver(message));
        cx.drain();
        cx.tick_all(births);
        cx.drain();
    }

    /// Delivers the world's events, and whatever they lead to.
    pub(crate) fn after_motion(&mut self, world: &mut World) {
        let news = world.events().len().saturating_sub(self.pending.events_told);
        if news > 0 {
            self.context(world, news).drain();
        }
    }

    /// Begins a stretch of work, in which `causes` messages come from outside the chips.
    fn context<'a>(&'a mut self, world: &'a mut World, causes: usize) -> Context<'a> {
        // Far more than any game needs, and little enough that a cascade is cut off in a moment.
        let allowance = 50_000 + 16 * (self.tree.nodes.len() + causes);
        (self.pending.messages_left, self.pending.changes_left) = (allowance, allowance);
        Context { world, tree: &self.tree, live: &mut self.live, pending: &mut self.pending, me: 0 }
    }

    pub(crate) fn is_running(&self, name: &str) -> bool {
        self.live.is_running(&self.tree, name)
    }

    pub(crate) fn states<C: Chip>(&self) -> impl Iterator<Item = &C::State> {
        let nodes = self.tree.nodes.iter().zip(&self.live.slots);
        nodes
            .filter(|(node, slot)| {
                slot.status.is_running() && (&*node.script as &dyn Any).is::<C>()
            })
            .filter_map(|(node, _)| self.live.state(node))
    }

    pub(crate) fn errors(&self) -> &[ChipError] {
        &self.live.errors
    }

    pub(crate) fn take_errors(&mut self) -> Vec<ChipError> {
        std::mem::take(&mut self.live.errors)
    }

    pub(crate) fn drain_outbox(&mut self) -> impl Iterator<Item = Outgoing> {
        self.live.outbox.drain(..)
    }

    pub(crate) fn save(&self, bytes: &mut Vec<u8>) {
        put(&(&self.live.slots, &self.live.held), bytes);
        self.live.columns.iter().for_each(|column| column.save(bytes));
    }

    /// Fills a new board from the front of `bytes`. Returns how many chips hold the world still.
    pub(crate) fn load(&mut self, bytes: &mut &[u8]) -> Result<usize, SnapshotError> {
        let (players, Self { tree, live, .. }) = (self.live.held.len(), self);
        (live.slots, live.held) = take(bytes)?;
        if live.slots.len() != tree.nodes.len() || live.held.len() != players {
            return Err(SnapshotError::Damaged);
        }
        for (number, column) in live.columns.iter_mut().enumerate() {
            let unsupported = |row| SnapshotError::Unsupported(tree.describe(number, row));
            let rows = column.rows();
            column.load(bytes, rows).map_err(unsupported)?;
        }
        let mut freezers = 0;
        for (number, node) in tree.nodes.iter().enumerate() {
            match (live.slots[number].status, node.parent) {
                (Status::Inactive, _) | (Status::Active | Status::Paused, None) => {}
                (status, Some(parent))
                    if status.is_running() && live.slots[parent].status.is_running() =>
                {
                    live.slots[parent].running += 1;
                    freezers += usize::from(node.options.freezes);
                }
                _ => return Err(SnapshotError::Damaged),
            }
        }
        Ok(freezers)
    }

    /// Names the first chip whose state or status differs on another board of the same tree.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let columns = self.live.columns.iter().zip(&other.live.columns).enumerate();
        let states =
            columns.filter_map(|(column, (one, other))| Some((column, one.difference(&**other)?)));
        let slots = self.live.slots.iter().zip(&other.live.slots).zip(&self.tree.nodes);
        let statuses = slots.filter(|((one, other), _)| one.status != other.status);
        let (column, row) =
            states.chain(statuses.map(|(_, node)| (node.column, node.row))).next()?;
        Some(self.tree.describe(column, row))
    }
}
