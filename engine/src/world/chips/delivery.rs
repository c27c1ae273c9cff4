//! The one queue of messages, and who gets each.

use super::states::Slot;
use super::{ChipErrorKind, Context, Hook, Message, Target};
use crate::{Name, did_you_mean};

/// What a connection says of itself, which no chip need listen to.
const NOTICES: [&str; 2] = ["joined", "left"];

impl Context<'_> {
    /// Delivers the world's events, the blocks' messages and the queue, until none has more.
    pub(super) fn drain(&mut self) {
        loop {
            let told = self.queues.events_told;
            if let Some((_, message)) = self.world.pending.mail.pop_front_if(|it| it.0 <= told) {
                if self.may_send(&message) {
                    self.deliver(&message, None);
                }
            } else if let Some(&event) = self.world.events().get(told) {
                self.queues.events_told += 1;
                let message = Message::of_event(event);
                if self.may_send(&message) {
                    self.queues.event = Some(event);
                    self.deliver(&message, None);
                    self.queues.event = None;
                }
            } else if !self.queues.queue.is_empty() {
                let mut batch = std::mem::take(&mut self.queues.spare_queue);
                std::mem::swap(&mut batch, &mut self.queues.queue);
                batch.iter().for_each(|(message, sender)| self.deliver(message, Some(*sender)));
                batch.clear();
                self.queues.spare_queue = batch;
            } else {
                return;
            }
        }
    }

    /// Counts a message against the allowance, so that a tick always ends.
    #[inline]
    pub(super) fn may_send(&mut self, message: &Message) -> bool {
        let Some(left) = self.queues.messages_left.checked_sub(1) else {
            self.report(ChipErrorKind::EndlessCascade(message.kind.clone()));
            return false;
        };
        self.queues.messages_left = left;
        true
    }

    pub(super) fn deliver(&mut self, message: &Message, sender: Option<usize>) {
        if self.queues.deliveries_left == 0 {
            return self.report(ChipErrorKind::EndlessCascade(message.kind.clone()));
        }
        self.queues.is_stopped = false;
        let activations = self.states.activations;
        let mut delivery = Delivery { message, sender, activations, heard: 0 };
        let mut is_well_addressed = true;
        if message.to.is_empty() {
            let mut next = Some(0);
            while let Some(slot) = next.filter(|_| !self.queues.is_stopped) {
                let is_listening = self.offer(slot, &mut delivery);
                next = self.states.layout.next(slot, is_listening, 0);
            }
        } else {
            let mut recipients = std::mem::take(&mut self.queues.recipients);
            for name in &message.to {
                is_well_addressed &= self.find_recipients(&delivery, name, &mut recipients);
            }
            let layout = &self.states.layout;
            if message.to.len() > 1 || !layout.overhearers.is_empty() {
                recipients.extend(layout.overhearing(&message.kind));
                recipients.sort_unstable();
                recipients.dedup();
            }
            for &slot in &recipients {
                if !self.queues.is_stopped {
                    self.offer(slot, &mut delivery);
                }
            }
            recipients.clear();
            self.queues.recipients = recipients;
        }
        self.queues.deliveries_left = self.queues.deliveries_left.saturating_sub(delivery.heard);
        let is_lost = delivery.heard == 0 && is_well_addressed && message.from.is_remote();
        if is_lost && !NOTICES.contains(&message.kind.as_str()) {
            let (kind, from) = (message.kind.clone(), message.from.clone());
            self.report(ChipErrorKind::Unheard { kind, from });
        }
    }

    /// Offers a message to a chip that has been running since before its delivery began. Returns
    /// whether it has been: if not, neither has any of its descendants.
    #[inline]
    fn offer(&mut self, slot: usize, delivery: &mut Delivery) -> bool {
        let Slot { status, activated_at, .. } = self.states.slots[slot];
        let is_listening = status.is_running() && activated_at <= delivery.activations;
        if is_listening && self.may_hear(slot, delivery.message) {
            delivery.heard += 1;
            self.call_from(delivery.sender, slot, Hook::Receive(delivery.message));
            self.run_commands();
        }
        is_listening
    }

    #[inline]
    fn may_hear(&self, slot: usize, message: &Message) -> bool {
        !message.from.is_remote() || self.states.layout.node(slot).options.is_networked
    }

    /// Adds the chips of one name to `found`. Returns whether that is a name for this message.
    #[inline]
    fn find_recipients(&mut self, delivery: &Delivery, to: &Name, found: &mut Vec<usize>) -> bool {
        let (message, before) = (delivery.message, found.len());
        let named = self.states.layout.find(delivery.sender.unwrap_or(0), Target::Name(to));
        named.for_each(|slot| found.push(slot));
        let is_right = match &found[before..] {
            [] => self.may_come(Target::Name(to)),
            named => named.iter().any(|&slot| self.may_hear(slot, message)),
        };
        if !is_right && self.has_room_for_errors() {
            self.report_undelivered(message, to, found.len() > before);
        }
        is_right
    }

    #[cold]
    fn report_undelivered(&mut self, message: &Message, to: &Name, exists: bool) {
        let (kind, to, from) = (message.kind.clone(), to.clone(), message.from.clone());
        self.report(if exists {
            ChipErrorKind::NotNetworked { kind, to, from }
        } else {
            ChipErrorKind::UnknownRecipient { suggestion: self.suggest(&to), kind, to, from }
        });
    }

    /// Whether it is no mistake to name chips of which there are none now: they come and go.
    pub(super) fn may_come(&self, target: Target) -> bool {
        let is_recipe =
            |name| [self.tree, self.plan].iter().any(|it| it.recipes.contains_key(name));
        target.id().is_some() || matches!(target, Target::Name(name) if is_recipe(name))
    }

    pub(super) fn suggest(&self, name: &str) -> Option<Name> {
        let known = self.tree.names.keys().chain(self.tree.recipes.keys());
        did_you_mean(name, known.map(Name::as_str)).map(Name::from)
    }
}

/// A message on its way.
struct Delivery<'m> {
    message: &'m Message,
    sender: Option<usize>,
    /// The count of activations when it set out.
    activations: u32,
    /// How many chips have had it.
    heard: usize,
}
