//! The chips that a world holds, and the order of their work in a tick.

use std::sync::Arc;

use super::states::ChipStates;
use super::{ChipErrorKind, Context, Message, Plan, Signal, TieProgress, Tree};
use crate::{Event, Input, Name, World};

pub(crate) struct ChipRuntime {
    pub(super) tree: Arc<Plan>,
    pub(super) states: ChipStates,
    pub(super) queues: Queues,
}

/// Work in progress, and buffers for it. Nothing in it matters between ticks.
#[derive(Default)]
pub(super) struct Queues {
    /// A stack: the last is next.
    pub(super) commands: Vec<Command>,
    /// Each message with the slot of its sender.
    pub(super) queue: Vec<(Message, usize)>,
    /// Takes turns with `queue`, so that messages are delivered from where they lie.
    pub(super) spare_queue: Vec<(Message, usize)>,
    pub(super) event: Option<Event>,
    pub(super) recipients: Vec<usize>,
    /// The slots on which a hook is acting.
    pub(super) found: Vec<usize>,
    /// The slots that are being started, ended or moved.
    pub(super) slots: Vec<usize>,
    rows: Vec<Option<usize>>,
    /// By player: the actions that were pressed in this tick, and those that were released.
    pub(super) changed: Vec<(Input, Input)>,
    /// The saved ties of chips that have been restored, to be made once the world has been.
    pub(super) saved_ties: Vec<(usize, TieProgress)>,
    /// How many of the world's events have been delivered.
    pub(super) events_told: usize,
    pub(super) is_stopped: bool,
    /// Whether the chip that was last told of a failure dealt with it.
    pub(super) is_caught: bool,
    /// Whether the chip that is being activated has its state from a save.
    pub(super) is_restored: bool,
    /// Whether the world is yet to be given what a save holds.
    pub(super) is_resuming: bool,
    pub(super) messages_left: usize,
    pub(super) deliveries_left: usize,
    pub(super) changes_left: usize,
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
    /// A runtime in which nothing is active yet.
    pub(crate) fn new(tree: &Tree, players: usize) -> Self {
        let states = ChipStates::new(&tree.plan, players);
        Self { tree: tree.plan.clone(), states, queues: Queues::default() }
    }

    /// Runs some commands outside any tick, and delivers what they lead to.
    pub(super) fn command(
        &mut self,
        world: &mut World,
        commands: impl IntoIterator<Item = Command>,
    ) {
        self.queues.events_told = world.events().len();
        self.queues.changed.clear();
        world.pending.mail.clear();
        let mut cx = self.context(world, 0);
        cx.queues.commands.extend(commands);
        cx.run_commands();
        cx.drain();
        cx.restore_saved();
    }

    /// Delivers the mail, ticks every active chip, and delivers what they sent.
    pub(crate) fn before_motion(&mut self, world: &mut World, inputs: &[Input], mail: &[Message]) {
        let Self { states, queues, .. } = self;
        states.tidy(&mut queues.slots, &mut queues.rows);
        queues.events_told = 0;
        queues.changed.clear();
        world.pending.mail.clear();
        for (player, held) in states.held.iter_mut().enumerate() {
            let now = inputs.get(player).copied().unwrap_or_default();
            let before = std::mem::replace(held, now);
            queues.changed.push((now.without(before), before.without(now)));
        }
        let activations = states.activations;
        let mut cx = self.context(world, mail.len());
        // What was sent on activation is still there after the first tick.
        if cx.world.tick() > 1 && !cx.states.outbox.is_empty() {
            let Message { kind, from, .. } = cx.states.outbox.swap_remove(0).message;
            cx.states.outbox.clear();
            cx.report(ChipErrorKind::Unsent { kind, from });
        }
        mail.iter().for_each(|message| cx.deliver(message, None));
        cx.drain();
        cx.tick_all(activations);
        cx.drain();
    }

    /// Delivers the world's events and the blocks' messages, runs the late ticks, and ends the chips
    /// whose ties have ended.
    pub(crate) fn after_motion(&mut self, world: &mut World) {
        let events = world.events().len().saturating_sub(self.queues.events_told);
        let (news, states) = (events + world.pending.mail.len(), &self.states);
        let has_more = !self.tree.late.is_empty() || states.layout.living > 0;
        let has_saved = !states.saved.is_empty() || !self.queues.saved_ties.is_empty();
        if news > 0 || has_more || has_saved || !states.ties.is_empty() {
            let mut cx = self.context(world, news);
            cx.drain();
            cx.late_tick_all();
            cx.drain();
            cx.check_ties();
            cx.drain();
            cx.restore_saved();
        }
    }

    /// Begins a stretch of work, in which `causes` messages come from outside the chips.
    fn context<'a>(&'a mut self, world: &'a mut World, causes: usize) -> Context<'a> {
        let Self { tree, states, queues } = self;
        // Far more than any game needs, and little enough that a cascade is cut off in a moment.
        let chips = tree.nodes.len() + states.layout.living + states.saved.len();
        let allowance = 50_000 + 16 * (chips + causes);
        (queues.messages_left, queues.changes_left) = (allowance, allowance);
        queues.deliveries_left = 10_000_000 + allowance;
        Context { world, tree, plan: tree, first: 0, states, queues, me: 0, sender: None }
    }
}

/// A change to the chip in this slot.
pub(super) enum Command {
    Start(usize, Signal),
    /// Starts it if it is still due.
    StartDue(usize, Signal),
    /// Starts a chip that has just been made, if that is for now, or drops it if its parent has ended.
    Adopt(usize),
    /// Starts the first that can be started of those that it means by this name.
    Add(usize, Name, Signal),
    /// Ends it, and tells its parent.
    End(usize, Signal),
    /// Ends it for a parent that knows.
    Stop(usize, Signal),
    TellParent(usize, Signal),
    /// Tells its ancestors that it has failed, and why.
    Fail(usize, String),
    Pause(usize),
    Resume(usize),
}
