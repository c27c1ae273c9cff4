//! A world's chips: when they run, and what can be asked of them from outside.

use super::runtime::Command;
use super::states::{ChipStates, Status};
use super::{Chip, ChipError, ChipId, ChipProgress, Message, Origin, Outgoing, Signal, Target};
use crate::{Entity, EntityMut, EventKind, Input, World};

impl EntityMut<'_> {
    /// Sends a message to the game's chips, which get it later in this tick, in order among the
    /// world's events. Outside a tick, give it to [`World::step_with_mail`] instead.
    pub fn dispatch_local(&mut self, message: impl Into<Message>) {
        if self.world.game.has_own_chips() {
            let message = Message { from: Origin::Entity(self.entity), ..message.into() };
            self.world.pending.mail.push_back((self.world.events().len(), message));
        }
    }
}

impl World {
    /// Whether a [freezing](crate::chips::Compose::freezing) chip holds the world still.
    pub fn is_frozen(&self) -> bool {
        self.freezers > 0
    }

    /// Whether a chip of a name, or the one with a handle, is active or paused.
    pub fn is_running<'t>(&self, chips: impl Into<Target<'t>>) -> bool {
        let states = self.chips.as_ref().map(|it| &it.states);
        states.is_some_and(|it| it.find_running(0, chips.into()).next().is_some())
    }

    /// The handle, the settings and the state of each running chip of this type: those of the game's
    /// own tree in its order, and then the others in the order in which they were made.
    pub fn chips<C: Chip>(&self) -> impl Iterator<Item = (ChipId, &C, &C::State)> {
        self.chips.iter().map(|chips| &chips.states).flat_map(|states| {
            states.living_slots().filter_map(|slot| {
                states.chip::<C>(slot).map(|(chip, state)| (states.layout.id(slot), chip, state))
            })
        })
    }

    /// The states of those [chips](Self::chips).
    pub fn chip_states<C: Chip>(&self) -> impl Iterator<Item = &C::State> {
        self.chips::<C>().map(|(_, _, state)| state)
    }

    /// The entity to which a chip is [tied](super::Context::tie), or else its nearest ancestor that is.
    pub fn chip_entity(&self, chip: ChipId) -> Option<Entity> {
        let states = &self.chips.as_ref()?.states;
        states.entity_of(states.layout.slot_of(chip)?, self)
    }

    /// The chips that are running, one to a line, with each one's handle and each child indented.
    pub fn describe_chips(&self) -> String {
        let Some(ChipStates { layout, slots, .. }) = self.chips.as_ref().map(|it| &it.states)
        else {
            return String::new();
        };
        let all = std::iter::successors(layout.next(0, true, 0), |&it| layout.next(it, true, 0));
        let lines = all.filter(|&slot| slots[slot].status.is_running()).map(|slot| {
            let indent = "  ".repeat(layout.lineage(slot).count() - 2);
            let note = if slots[slot].status == Status::Paused { " (paused)" } else { "" };
            format!("{indent}{} {}{note}\n", layout.node(slot).label, layout.id(slot))
        });
        lines.collect()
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
    /// any that are left, with an error.
    pub fn drain_outbox(&mut self) -> impl Iterator<Item = Outgoing> {
        self.chips.iter_mut().flat_map(|chips| chips.states.outbox.drain(..))
    }

    /// Ends the chip named `title`, if one is running, without taking a tick. A tape cannot do this:
    /// it presses jump instead.
    pub fn skip_title(&mut self) {
        if let Some(mut chips) = self.chips.take() {
            let titles = chips.tree.named("title").to_vec();
            chips.command(self, titles.into_iter().map(|slot| Command::End(slot, Signal::DONE)));
            self.chips = Some(chips);
        }
    }

    /// Starts the chips. If a game is being resumed, `saved` is what lasted of them, and
    /// [`resume_chips`](Self::resume_chips) must follow.
    pub(crate) fn activate_chips(&mut self, saved: Option<&[ChipProgress]>) {
        if let Some(mut chips) = self.game.blank_chips() {
            self.overlay.get_or_insert_default();
            chips.states.keep_saved(0, saved.unwrap_or_default());
            chips.queues.is_resuming = saved.is_some();
            chips.command(self, [Command::Start(0, Signal::DONE)]);
            self.chips = Some(chips);
        }
    }

    /// Brings back the lasting chips that need the rest of the world to have been resumed.
    pub(crate) fn resume_chips(&mut self) {
        if let Some(mut chips) = self.chips.take() {
            chips.queues.is_resuming = false;
            chips.command(self, []);
            self.chips = Some(chips);
        }
    }

    pub(crate) fn chip_progress(&self) -> Vec<ChipProgress> {
        self.chips.as_ref().map(|chips| chips.states.progress(self)).unwrap_or_default()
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
        (self.blueprint, self.state, self.visit) = (fresh.blueprint, fresh.state, fresh.visit);
        self.overlay.iter_mut().for_each(|overlay| overlay.clear(&self.game));
        self.scratch.contacts.clear();
        self.announce(EventKind::Arrived);
    }
}
