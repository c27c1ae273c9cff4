//! What a chip's hook can do.

use std::any::TypeId;
use std::fmt::Display;

use super::runtime::{Command, Status};
use super::tree::Node;
use super::{ChipError, ChipErrorKind, Context, Message, Origin, Outgoing, Signal, Typed};
use crate::{Event, Input, State};

/// Further errors are dropped until these have been taken.
const MOST_ERRORS: usize = 16;

/// Messages.
impl Context<'_> {
    /// Queues a message for the chips of this world.
    #[inline]
    pub fn dispatch_local(&mut self, message: impl Into<Message>) {
        let message = message.into();
        if self.may_send(&message) {
            let from = self.signature();
            self.queues.queue.push_mut(message).from = from;
        }
    }

    /// Puts a message in the outbox: for the server on a client, and for every client on a server.
    pub fn dispatch_remote(&mut self, message: impl Into<Message>) {
        self.send_away(None, message.into());
    }

    /// On a server, puts a message in the outbox for one client.
    pub fn dispatch_to_client(&mut self, client: u32, message: impl Into<Message>) {
        self.send_away(Some(client), message.into());
    }

    /// Keeps the message being received from the chips that have not had it yet.
    pub fn stop_message(&mut self) {
        self.queues.is_stopped = true;
    }

    /// The world's event, while a message that tells of one is being received.
    pub fn event(&self) -> Option<Event> {
        self.queues.event
    }

    /// The content of a message of `T`'s kind. If that is not a `T` after all, this reports an error.
    #[inline]
    pub fn read<T: Typed>(&mut self, message: &Message) -> Option<T> {
        let content = message.is(T::KIND).then(|| message.data.unpack())?;
        if content.is_none() {
            let (kind, from) = (message.kind.clone(), message.from.clone());
            self.report(ChipErrorKind::Malformed { kind, from });
        }
        content
    }

    #[inline]
    fn signature(&self) -> Origin {
        Origin::Chip(self.node().label.clone())
    }

    fn send_away(&mut self, client: Option<u32>, message: Message) {
        if self.may_send(&message) {
            let message = Message { from: self.signature(), ..message };
            self.states.outbox.push(Outgoing { client, message });
        }
    }
}

/// Itself, and chips by name. A name that no chip has is an error.
impl<'a> Context<'a> {
    /// Ends this chip and its children, and gives its parent the signal: a name, or `()` for `done`.
    pub fn terminate(&mut self, signal: impl Into<Signal>) {
        let mut signal = signal.into();
        if let Some(name) = &self.node().options.signal {
            signal.name = name.clone();
        }
        // A second order would end its next life, if its parent started it again.
        if !matches!(self.queues.commands.last(), Some(&Command::End(node, _)) if node == self.me) {
            self.queues.commands.push(Command::End(self.me, signal));
        }
    }

    /// Activates the first inactive chip of this name whose parent is running. Having none is an error.
    pub fn add(&mut self, name: &str, signal: impl Into<Signal>) {
        if let Some(&first) = self.nodes_named(name).first() {
            self.queues.commands.push(Command::Add(first, signal.into()));
        }
    }

    /// Ends every chip of this name, with the signal `removed`.
    pub fn remove(&mut self, name: &str) {
        self.command_each(name, |node| Command::End(node, Signal::REMOVED));
    }

    /// Stops the chips of this name, and their descendants, from ticking.
    pub fn pause(&mut self, name: &str) {
        self.command_each(name, Command::Pause);
    }

    /// Undoes [`pause`](Self::pause). Descendants that were paused by their own names stay paused.
    pub fn resume(&mut self, name: &str) {
        self.command_each(name, Command::Resume);
    }

    /// Whether a chip of this name is active or paused.
    pub fn is_running(&self, name: &str) -> bool {
        self.states.is_running(self.tree, name)
    }

    /// Reports an error of this chip's own, among [`World::chip_errors`](crate::World::chip_errors). The game goes on.
    pub fn fail(&mut self, reason: impl Display) {
        let chip = self.node().label.clone();
        self.report(ChipErrorKind::Failed { chip, reason: reason.to_string() });
    }

    #[cold]
    pub(super) fn report(&mut self, kind: ChipErrorKind) {
        if self.has_room_for_errors() && self.states.errors.iter().all(|known| known.kind != kind) {
            self.states.errors.push(ChipError { tick: self.world.tick(), kind });
        }
    }

    pub(super) fn has_room_for_errors(&self) -> bool {
        self.states.errors.len() < MOST_ERRORS
    }

    fn command_each(&mut self, name: &str, command: impl Fn(usize) -> Command) {
        let nodes = self.nodes_named(name);
        self.queues.commands.extend(nodes.iter().copied().map(command));
    }

    fn nodes_named(&mut self, name: &str) -> &'a [usize] {
        self.tree.names.get(name).map(Vec::as_slice).unwrap_or_else(|| {
            let suggestion = self.suggest(name);
            self.report(ChipErrorKind::UnknownChip { name: name.into(), suggestion });
            &[]
        })
    }

    #[inline]
    fn node(&self) -> &'a Node {
        &self.tree.nodes[self.me]
    }
}

/// What its ancestors share with it.
impl<'a> Context<'a> {
    /// The state of the nearest ancestor whose state is a `T`. See [`Provide`](crate::chips::Provide).
    pub fn get<T: State>(&self) -> Option<&T> {
        let node = self.provider(TypeId::of::<T>())?;
        self.states.columns[node.column].get(node.row)
    }

    /// As [`get`](Self::get), to change it.
    pub fn get_mut<T: State>(&mut self) -> Option<&mut T> {
        let node = self.provider(TypeId::of::<T>())?;
        self.states.columns[node.column].get_mut(node.row)
    }

    fn provider(&self, state_type: TypeId) -> Option<&'a Node> {
        let tree = self.tree;
        let parent = |node: &Node| node.parent.map(|parent| &tree.nodes[parent]);
        std::iter::successors(parent(self.node()), |node| parent(node))
            .find(|node| node.chip_type.state == state_type)
    }
}

/// Players, who count from 0, and the world.
impl Context<'_> {
    /// Whether any player holds one of `actions`.
    pub fn is_held(&self, actions: Input) -> bool {
        self.states.held.iter().any(|held| held.has(actions))
    }

    /// Whether any player holds one of `actions`, and did not on the tick before.
    pub fn is_pressed(&self, actions: Input) -> bool {
        self.queues.pressed.iter().any(|pressed| pressed.has(actions))
    }

    /// From [`tick`](super::Chip::tick), makes a character act on `input` in this tick, whatever its
    /// player holds.
    pub fn steer(&mut self, player: usize, input: Input) {
        if let Some(player) = self.world.game_state.players.get_mut(player) {
            player.held = input;
        }
    }

    /// Puts every level, character and value back as at the start. The tick and the chips go on.
    pub fn restart_world(&mut self) {
        self.world.restart();
    }
}

/// Its children, which count from 0: what a composite needs.
impl<'a> Context<'a> {
    /// How many it has.
    pub fn children(&self) -> usize {
        self.node().children.len()
    }

    /// Whether any is active or paused, or is about to be activated along with this chip.
    pub fn has_running_children(&self) -> bool {
        self.states.slots[self.me].running > 0
    }

    /// The first that is active or paused.
    pub fn running_child(&self) -> Option<usize> {
        self.node().children.iter().position(|&child| self.status(child) != Status::Inactive)
    }

    /// A child's name or, failing that, its type's.
    pub fn child_name(&self, child: usize) -> Option<&'a str> {
        Some(&self.tree.nodes[*self.node().children.get(child)?].label)
    }

    /// The last child of this name.
    pub fn child_named(&self, name: &str) -> Option<usize> {
        let mut nodes = self.tree.names.get(name)?.iter().map(|&node| &self.tree.nodes[node]);
        Some(nodes.rfind(|node| node.parent == Some(self.me))?.number)
    }

    /// Activates a child, unless it is running.
    pub fn start_child(&mut self, child: usize, signal: impl Into<Signal>) {
        self.command_child(child, |node| Command::Start(node, signal.into()));
    }

    /// Ends a child, without [`child_ended`](super::Chip::child_ended) being called.
    pub fn stop_child(&mut self, child: usize, signal: impl Into<Signal>) {
        self.command_child(child, |node| Command::Stop(node, signal.into()));
    }

    fn command_child(&mut self, child: usize, command: impl FnOnce(usize) -> Command) {
        match self.node().children.get(child) {
            Some(&node) => self.queues.commands.push(command(node)),
            None => self.fail(format_args!("it has no child {child}")),
        }
    }
}
