//! The one queue of messages, and who gets each.

use super::runtime::Slot;
use super::{ChipErrorKind, Context, Hook, Message};
use crate::{Name, did_you_mean};

impl<'a> Context<'a> {
    /// Delivers the world's events and the queue, until neither has more.
    pub(super) fn drain(&mut self) {
        loop {
            if let Some(&event) = self.world.events().get(self.queues.events_told) {
                self.queues.events_told += 1;
                let message = Message::of_event(event);
                if self.may_send(&message) {
                    self.queues.event = Some(event);
                    self.deliver(&message);
                    self.queues.event = None;
                }
            } else if !self.queues.queue.is_empty() {
                let mut batch = std::mem::take(&mut self.queues.spare_queue);
                std::mem::swap(&mut batch, &mut self.queues.queue);
                batch.iter().for_each(|message| self.deliver(message));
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

    pub(super) fn deliver(&mut self, message: &Message) {
        self.queues.is_stopped = false;
        let (activations, nodes) = (self.states.activations, &self.tree.nodes);
        match message.to.as_slice() {
            [] => {
                let mut node = 0;
                while node < nodes.len() && !self.queues.is_stopped {
                    node = if self.offer(node, message, activations) {
                        node + 1
                    } else {
                        nodes[node].end
                    };
                }
            }
            [name] => {
                let recipients = self.recipients(message, name);
                self.offer_each(recipients, message, activations);
            }
            names => {
                let mut recipients = std::mem::take(&mut self.queues.recipients);
                names.iter().for_each(|name| recipients.extend(self.recipients(message, name)));
                recipients.sort_unstable();
                recipients.dedup();
                self.offer_each(&recipients, message, activations);
                recipients.clear();
                self.queues.recipients = recipients;
            }
        }
    }

    #[inline]
    fn offer_each(&mut self, nodes: &[usize], message: &Message, activations: u64) {
        for &node in nodes {
            if !self.queues.is_stopped {
                self.offer(node, message, activations);
            }
        }
    }

    /// Offers a message to a chip that has been running since the count was `activations`. Returns
    /// whether it has been: if not, neither has any of its descendants.
    #[inline]
    fn offer(&mut self, node: usize, message: &Message, activations: u64) -> bool {
        let Slot { status, activated_at, .. } = self.states.slots[node];
        let is_listening = status.is_running() && activated_at <= activations;
        if is_listening && self.may_hear(node, message) {
            self.call(node, Hook::Receive(message));
            self.run_commands();
        }
        is_listening
    }

    fn may_hear(&self, node: usize, message: &Message) -> bool {
        !message.from.is_remote() || self.tree.nodes[node].options.is_networked
    }

    #[inline]
    fn recipients(&mut self, message: &Message, name: &Name) -> &'a [usize] {
        let nodes = self.tree.names.get(name.as_str()).map_or(&[][..], Vec::as_slice);
        if !nodes.iter().any(|&node| self.may_hear(node, message)) && self.has_room_for_errors() {
            self.report_undelivered(message, name, !nodes.is_empty());
        }
        nodes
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

    pub(super) fn suggest(&self, name: &str) -> Option<Name> {
        let known = self.tree.nodes.iter().filter_map(|node| node.options.name.as_deref());
        did_you_mean(name, known).map(Name::from)
    }
}
