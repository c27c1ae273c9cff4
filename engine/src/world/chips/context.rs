//! What a chip's hook can do.

use std::fmt::Display;

use super::plan::Node;
use super::runtime::Command;
use super::{ChipError, ChipErrorKind, Context, Message, Origin, Outgoing, Signal, Target, Typed};
use crate::{Event, Input};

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
            self.queues.queue.push_mut((message, self.me)).0.from = from;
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
        let content = message.is(T::KIND).then(|| message.data.read())?;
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

/// Itself, and chips by name or by handle. A name that no chip or recipe has is an error; a stale
/// handle means no chip.
impl<'a> Context<'a> {
    /// Ends this chip and its children, and gives its parent the signal: a name, or `()` for `done`.
    pub fn terminate(&mut self, signal: impl Into<Signal>) {
        let mut signal = signal.into();
        if let Some(name) = &self.node().options.signal {
            signal.name = name.clone();
        }
        // A second order would end its next life, if its parent started it again.
        let mut orders = self.queues.commands.iter().rev();
        let last = orders.find(|order| !matches!(order, Command::Fail(..)));
        if !matches!(last, Some(&Command::End(slot, _)) if slot == self.me) {
            self.queues.commands.push(Command::End(self.me, signal));
        }
    }

    /// Activates an inactive chip whose parent is running, such as a [spare](super::Compose::spare):
    /// the first of a name, or the one with a handle. Having none is an error.
    pub fn add<'t>(&mut self, chip: impl Into<Target<'t>>, signal: impl Into<Signal>) {
        let chip = chip.into();
        if self.for_each(chip, |_, _| ()) {
            self.queues.commands.push(Command::Add(self.me, chip.to_name(), signal.into()));
        }
    }

    /// Ends chips, with the signal `removed`.
    pub fn remove<'t>(&mut self, chips: impl Into<Target<'t>>) {
        self.command_each(chips.into(), |slot| Command::End(slot, Signal::REMOVED));
    }

    /// Stops chips, and their descendants, from ticking.
    pub fn pause<'t>(&mut self, chips: impl Into<Target<'t>>) {
        self.command_each(chips.into(), Command::Pause);
    }

    /// Undoes [`pause`](Self::pause). Descendants that were paused themselves stay paused.
    pub fn resume<'t>(&mut self, chips: impl Into<Target<'t>>) {
        self.command_each(chips.into(), Command::Resume);
    }

    /// Whether any such chip is active or paused.
    pub fn is_running<'t>(&self, chips: impl Into<Target<'t>>) -> bool {
        self.states.find_running(self.me, chips.into()).next().is_some()
    }

    /// Reports a failure to its [ancestors](super::Chip::descendant_failed). If none deals with it, it
    /// is among [`World::chip_errors`](crate::World::chip_errors). The game goes on.
    pub fn fail(&mut self, reason: impl Display) {
        self.queues.commands.push(Command::Fail(self.me, reason.to_string()));
    }

    /// As [`fail`](Self::fail), for one of the game's rules. `fault` follows its name in a sentence.
    pub(crate) fn fail_rule(&mut self, rule: &crate::Name, fault: impl Display) {
        self.report(ChipErrorKind::Rule { rule: rule.clone(), fault: fault.to_string() });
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

    fn command_each(&mut self, chips: Target, command: impl Fn(usize) -> Command) {
        self.for_each(chips, |cx, slot| cx.queues.commands.push(command(slot)));
    }

    /// Acts on the slot of each chip that is meant. Returns false, with an error, if the name is wrong.
    pub(super) fn for_each(
        &mut self,
        chips: Target,
        mut act: impl FnMut(&mut Self, usize),
    ) -> bool {
        let mut found = std::mem::take(&mut self.queues.found);
        found.extend(self.states.layout.find(self.me, chips));
        let is_known = !found.is_empty() || self.may_come(chips);
        if !is_known && self.has_room_for_errors() {
            let name = chips.to_name();
            self.report(ChipErrorKind::UnknownChip { suggestion: self.suggest(&name), name });
        }
        found.drain(..).for_each(|slot| act(self, slot));
        self.queues.found = found;
        is_known
    }

    #[inline]
    pub(super) fn node(&self) -> &'a Node {
        &self.plan.nodes[self.me - self.first]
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
        self.queues.changed.iter().any(|(pressed, _)| pressed.has(actions))
    }

    /// Whether any player held one of `actions` on the tick before, and does not now.
    pub fn is_released(&self, actions: Input) -> bool {
        self.queues.changed.iter().any(|(_, released)| released.has(actions))
    }

    /// From [`tick`](super::Chip::tick), makes a character act on `input` in this tick, whatever its
    /// player holds.
    pub fn steer(&mut self, player: usize, input: Input) {
        if let Some(player) = self.world.game_state.players.get_mut(player) {
            player.held = input;
        }
    }

    /// Puts every level, character and value back as at the start. The tick goes on, and so do the
    /// chips that are not [tied](Self::tie) to anything.
    pub fn restart_world(&mut self) {
        self.world.restart();
        self.states.saved.clear();
        self.end_tied();
    }
}
