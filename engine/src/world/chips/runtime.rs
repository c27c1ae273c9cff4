//! The half of a game's chips that changes, as a world holds it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ChipError, Context, Message, Outgoing, Signal, Tree};
use crate::storage::{Column, put, take};
use crate::{Event, Input, SnapshotError, World};

pub(crate) struct ChipRuntime {
    pub(super) tree: Arc<Tree>,
    pub(super) states: ChipStates,
    queues: Queues,
}

/// What a snapshot holds.
pub(super) struct ChipStates {
    /// By node.
    pub(super) slots: Vec<Slot>,
    pub(super) columns: Vec<Box<dyn Column>>,
    /// By player, whatever a chip may have made the character do.
    pub(super) held: Vec<Input>,
    /// How many chips have been activated since the runtime was made or loaded.
    pub(super) activations: u64,
    pub(super) outbox: Vec<Outgoing>,
    pub(super) errors: Vec<ChipError>,
}

clone_in_place!(ChipStates { slots, columns, held, activations, outbox, errors });

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Slot {
    pub(super) status: Status,
    /// Whether it was paused by name, and so stays paused when an ancestor resumes.
    pub(super) is_held: bool,
    /// How many of its children are not inactive.
    #[serde(skip)]
    pub(super) running: u32,
    /// What `activations` was once it was activated. A chip takes no part in what began before it did.
    #[serde(skip)]
    pub(super) activated_at: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Status {
    #[default]
    Inactive,
    Active,
    Paused,
    /// Its parent is active, and its own turn is coming. This never lasts beyond a hook's commands.
    Due,
}

impl Status {
    pub(super) fn is_running(self) -> bool {
        matches!(self, Self::Active | Self::Paused)
    }
}

/// Work in progress, and buffers for it. Nothing in it matters between ticks.
#[derive(Default)]
pub(super) struct Queues {
    /// A stack: the last is next.
    pub(super) commands: Vec<Command>,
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

impl ChipStates {
    pub(super) fn is_running(&self, tree: &Tree, name: &str) -> bool {
        let mut nodes = tree.names.get(name).into_iter().flatten();
        nodes.any(|&node| self.slots[node].status != Status::Inactive)
    }
}

impl Clone for ChipRuntime {
    fn clone(&self) -> Self {
        Self { tree: self.tree.clone(), states: self.states.clone(), queues: Queues::default() }
    }

    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.tree, &source.tree) {
            self.tree = source.tree.clone();
        }
        self.states.clone_from(&source.states);
    }
}

impl ChipRuntime {
    /// A runtime in which nothing is active yet. One with no players still takes one input.
    pub(crate) fn new(tree: &Arc<Tree>, players: usize) -> Self {
        let states = ChipStates {
            slots: vec![Slot::default(); tree.nodes.len()],
            columns: tree.columns.iter().map(|(_, blank)| blank.clone()).collect(),
            held: vec![Input::NONE; players.max(1)],
            activations: 0,
            outbox: Vec::new(),
            errors: Vec::new(),
        };
        Self { tree: tree.clone(), states, queues: Queues::default() }
    }

    /// Runs some commands outside any tick, and delivers what they lead to.
    pub(super) fn command(
        &mut self,
        world: &mut World,
        commands: impl IntoIterator<Item = Command>,
    ) {
        self.queues.events_told = world.events().len();
        self.queues.pressed.clear();
        let mut cx = self.context(world, 0);
        cx.queues.commands.extend(commands);
        cx.run_commands();
        cx.drain();
    }

    /// Delivers the mail, ticks every active chip, and delivers what they sent.
    pub(crate) fn before_motion(&mut self, world: &mut World, inputs: &[Input], mail: &[Message]) {
        // What was sent on activation is still there after the first tick.
        if world.tick() > 1 {
            self.states.outbox.clear();
        }
        self.queues.events_told = 0;
        self.queues.pressed.clear();
        for (player, held) in self.states.held.iter_mut().enumerate() {
            let now = inputs.get(player).copied().unwrap_or_default();
            self.queues.pressed.push(now.pressed_since(std::mem::replace(held, now)));
        }
        let activations = self.states.activations;
        let mut cx = self.context(world, mail.len());
        mail.iter().for_each(|message| cx.deliver(message));
        cx.drain();
        cx.tick_all(activations);
        cx.drain();
    }

    /// Delivers the world's events, and whatever they lead to.
    pub(crate) fn after_motion(&mut self, world: &mut World) {
        let news = world.events().len().saturating_sub(self.queues.events_told);
        if news > 0 {
            self.context(world, news).drain();
        }
    }

    /// Begins a stretch of work, in which `causes` messages come from outside the chips.
    fn context<'a>(&'a mut self, world: &'a mut World, causes: usize) -> Context<'a> {
        // Far more than any game needs, and little enough that a cascade is cut off in a moment.
        let allowance = 50_000 + 16 * (self.tree.nodes.len() + causes);
        (self.queues.messages_left, self.queues.changes_left) = (allowance, allowance);
        let Self { tree, states, queues } = self;
        Context { world, tree, states, queues, me: 0 }
    }

    pub(crate) fn save(&self, bytes: &mut Vec<u8>) {
        put(&(&self.states.slots, &self.states.held), bytes);
        self.states.columns.iter().for_each(|column| column.save(bytes));
    }

    /// Fills a new runtime from the front of `bytes`. Returns how many chips hold the world still.
    pub(crate) fn load(&mut self, bytes: &mut &[u8]) -> Result<usize, SnapshotError> {
        let (players, Self { tree, states, .. }) = (self.states.held.len(), self);
        (states.slots, states.held) = take(bytes)?;
        if states.slots.len() != tree.nodes.len() || states.held.len() != players {
            return Err(SnapshotError::Damaged);
        }
        for (number, column) in states.columns.iter_mut().enumerate() {
            let unsupported = |row| SnapshotError::Unsupported(tree.describe(number, row));
            let rows = column.rows();
            column.load(bytes, rows).map_err(unsupported)?;
        }
        let mut freezers = 0;
        for (number, node) in tree.nodes.iter().enumerate() {
            match (states.slots[number].status, node.parent) {
                (Status::Inactive, _) | (Status::Active | Status::Paused, None) => {}
                (status, Some(parent))
                    if status.is_running() && states.slots[parent].status.is_running() =>
                {
                    states.slots[parent].running += 1;
                    freezers += usize::from(node.options.freezes);
                }
                _ => return Err(SnapshotError::Damaged),
            }
        }
        Ok(freezers)
    }

    /// Names the first chip whose state or status differs on another runtime of the same tree.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let columns = self.states.columns.iter().zip(&other.states.columns).enumerate();
        let states =
            columns.filter_map(|(column, (one, other))| Some((column, one.difference(&**other)?)));
        let slots = self.states.slots.iter().zip(&other.states.slots).zip(&self.tree.nodes);
        let statuses = slots.filter(|((one, other), _)| one.status != other.status);
        let (column, row) =
            states.chain(statuses.map(|(_, node)| (node.column, node.row))).next()?;
        Some(self.tree.describe(column, row))
    }
}

/// A change to the node of this number.
pub(super) enum Command {
    Start(usize, Signal),
    /// Starts it if it is still due.
    StartDue(usize, Signal),
    /// Starts the first that can be started of those with its name.
    Add(usize, Signal),
    /// Ends it, and tells its parent.
    End(usize, Signal),
    /// Ends it for a parent that knows.
    Stop(usize, Signal),
    TellParent(usize, Signal),
    Pause(usize),
    Resume(usize),
}
