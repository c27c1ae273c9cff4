//! A world's chips: when they run, and what can be asked of them from outside.

use super::{Chip, ChipError, ChipRuntime, Message, Outgoing};
use crate::{EventKind, Input, World};

impl World {
    /// Whether a [freezing](crate::chips::Compose::freezing) chip holds the world still.
    pub fn is_frozen(&self) -> bool {
        self.freezers > 0
    }

    /// Whether a chip of this name is active or paused.
    pub fn is_running(&self, name: &str) -> bool {
        self.chips.as_ref().is_some_and(|chips| chips.is_running(name))
    }

    /// The state of each running chip of this type, in the order of the tree.
    pub fn chip_states<C: Chip>(&self) -> impl Iterator<Item = &C::State> {
        self.chips.iter().flat_map(|chips| chips.states::<C>())
    }

    /// The first few distinct errors in the chips so far. A clone keeps them; they are no part of
    /// the [hash](Self::hash) or of what is [saved](Self::save).
    pub fn chip_errors(&self) -> &[ChipError] {
        self.chips.as_ref().map_or(&[], |chips| chips.errors())
    }

    /// Removes the [errors](Self::chip_errors), making room for more.
    pub fn take_chip_errors(&mut self) -> Vec<ChipError> {
        self.chips.as_mut().map(|chips| chips.take_errors()).unwrap_or_default()
    }

    /// Takes the messages that chips sent to other machines in the latest tick. The next tick drops
    /// any that are left.
    pub fn drain_outbox(&mut self) -> impl Iterator<Item = Outgoing> {
        self.chips.iter_mut().flat_map(|chips| chips.drain_outbox())
    }

    /// Ends the chip named `title`, if one is running, without taking a tick. A tape cannot do this:
    /// it presses jump instead.
    pub fn skip_title(&mut self) {
        if let Some(mut chips) = self.chips.take() {
            chips.conclude(self, "title");
            self.chips = Some(chips);
        }
    }

    pub(crate) fn activate_chips(&mut self) {
        if let Some(mut chips) = self.game.blank_chips() {
            self.overlay.get_or_insert_default();
            chips.activate(self);
            self.chips = Some(chips);
        }
    }

    /// The chips are out of the world meanwhile, so that a chip can have all the rest.
    pub(crate) fn play_with_chips(
        &mut self,
        chips: &mut ChipRuntime,
        inputs: &[Input],
        mail: &[Message],
    ) {
        // The press that thaws the world is spent on that: it makes no character jump.
        let was_frozen = self.is_frozen();
        chips.before_motion(self, inputs, mail);
        if !was_frozen && !self.is_frozen() {
            self.play();
        }
        chips.after_motion(self);
    }

    pub(crate) fn steer(&mut self, player: usize, input: Input) {
        if let Some(player) = self.game_state.players.get_mut(player) {
            player.held = input;
        }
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
        self.overlay.iter_mut().for_each(|overlay| overlay.clear());
        self.scratch.contacts.clear();
        self.announce(EventKind::Arrived);
    }
}
