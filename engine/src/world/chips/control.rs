//! A world's chips: when they run, and what can be asked of them from outside.

use std::any::Any;

use super::runtime::Command;
use super::{Chip, ChipError, ChipRuntime, Message, Outgoing, Signal};
use crate::{EventKind, Input, World};

impl World {
    /// Whether a [freezing](crate::chips::Compose::freezing) chip holds the world still.
    pub fn is_frozen(&self) -> bool {
        self.freezers > 0
    }

    /// Whether a chip of this name is active or paused.
    pub fn is_running(&self, name: &str) -> bool {
        self.chips.as_ref().is_some_and(|chips| chips.states.is_running(&chips.tree, name))
    }

    /// The state of each running chip of this type, in the order of the tree.
    pub fn chip_states<C: Chip>(&self) -> impl Iterator<Item = &C::State> {
        self.chips.as_deref().into_iter().flat_map(|ChipRuntime { tree, states, .. }| {
            let running =
                tree.nodes.iter().zip(&states.slots).filter(|it| it.1.status.is_running());
            let of_type = running.filter(|(node, _)| (&*node.script as &dyn Any).is::<C>());
            of_type.filter_map(|(node, _)| states.columns[node.column].get(node.row))
        })
    }

    /// The first few distinct errors in the chips so far. A clone keeps them; they are no part of
    /// the [hash](Self::hash) or of what is [saved](Self::save).
    pub fn chip_errors(&self) -> &[ChipError] {
        self.chips.as_ref().map_or(&[], |chips| &chips.states.errors)
    }

    /// Removes the [errors](Self::chip_errors), making room for more.
    pub fn take_chip_errors(&mut self) -> Vec<ChipError> {
        self.chips
            .as_mut()
            .map(|chips| std::mem::take(&mut chips.states.errors))
            .unwrap_or_default()
    }

    /// Takes the messages that chips sent to other machines in the latest tick. The next tick drops
    /// any that are left.
    pub fn drain_outbox(&mut self) -> impl Iterator<Item = Outgoing> {
        self.chips.iter_mut().flat_map(|chips| chips.states.outbox.drain(..))
    }

    /// Ends the chip named `title`, if one is running, without taking a tick. A tape cannot do this:
    /// it presses jump instead.
    pub fn skip_title(&mut self) {
        if let Some(mut chips) = self.chips.take() {
            let titles = chips.tree.names.get("title").cloned().unwrap_or_default();
            chips.command(self, titles.into_iter().map(|node| Command::End(node, Signal::DONE)));
            self.chips = Some(chips);
        }
    }

    pub(crate) fn activate_chips(&mut self) {
        if let Some(mut chips) = self.game.blank_chips() {
            self.overlay.get_or_insert_default();
            chips.command(self, [Command::Start(0, Signal::DONE)]);
            self.chips = Some(chips);
        }
    }

    /// Plays a tick. Any chips are out of the world meanwhile, so that a chip can have all the rest.
    pub(crate) fn play_with_chips(&mut self, inputs: &[Input], mail: &[Message]) {
        let Some(mut chips) = self.chips.take() else { return self.play() };
        // The press that unfreezes the world is spent on that: it makes no character jump.
        let was_frozen = self.is_frozen();
        chips.before_motion(self, inputs, mail);
        if !was_frozen && !self.is_frozen() {
            self.play();
        }
        chips.after_motion(self);
        self.chips = Some(chips);
    }

    /// Whether every character is dead, and none comes back by itself.
    pub(crate) fn is_lost(&self) -> bool {
        self.characters().all(|it| !it.is_alive() && it.archetype().respawn_after.is_none())
    }

    pub(crate) fn restart(&mut self) {
        let mut fresh = Self::without_chips(&self.game);
        for (new, old) in fresh.game_state.players.iter_mut().zip(&self.game_state.players) {
            (new.held, new.held_before) = (old.held, old.held);
        }
        (self.game_state, self.idle) = (fresh.game_state, fresh.idle);
        (self.state, self.visit) = (fresh.state, fresh.visit);
        self.overlay.iter_mut().for_each(|overlay| overlay.clear(&self.game));
        self.scratch.contacts.clear();
        self.announce(EventKind::Arrived);
    }
}
