//! The one queue of messages, and who gets each.

use super::board::Slot;
use super::chip::Hook;
use super::{Context, Fault, Message};
use crate::{Name, did_you_mean};

impl<'a> Context<'a> {
    /// Delivers the world's events and the queue, until neither has more.
    pub(super) fn drain(&mut self) {
        loop {
            if let Some(&event) = self.world.events().get(self.pending.events_told) {
                self.pending.events_told += 1;
                let message = Message::of_event(event);
                if self.may_send(&message) {
                    self.pending.event = Some(event);
                    self.deliver(&message);
                    self.pending.event = None;
                }
            } else if !self.pending.queue.is_empty() {
                let mut batch = std::mem::take(&mut self.pending.spare_queue);
                std::mem::swap(&mut batch, &mut self.pending.queue);
                batch.iter().for_each(|message| self.deliver(message));
                batch.clear();
                self.pending.spare_queue = batch;
            } else {
                return;
            }
        }
    }

    /// Counts a message against the allowance, so that a tick always ends.
    #[inline]
    pub(super) fn may_send(&mut self, message: &Message) -> bool {
        let Some(left) = self.pending.messages_left.checked_sub(1) else {
            self.report(Fault::EndlessCascade(message.kind.clone()));
            return false;
        };
        self.pending.messages_left = left;
        true
    }

    pub(super) fn deliver(&mut self, message: &Message) {
        self.pending.is_stopped = false;
        let (births, nodes) = (self.live.births, &self.tree.nodes);
        match message.to.as_slice() {
            [] => {
                let mut node = 0;
                while node < nodes.len() && !self.pending.is_stopped {
                    node =
                        if self.offer(node, message, births) { node + 1 } else { nodes[node].end };
                }
            }
            [name] => {
                let recipients = self.recipients(message, name);
                self.offer_each(recipients, message, births);
            }
            names => {
                let mut recipients = std::mem::take(&mut self.pending.recipients);
                names.iter().for_each(|name| recipients.extend(self.recipients(message, name)));
                recipients.sort_unstable();
                recipients.dedup();
                self.offer_each(&recipients, message, births);
                recipients.clear();
                self.pending.recipients = recipients;
            }
        }
    }

    #[inline]
    fn offer_each(&mut self, nodes: &[usize], message: &Message, births: u64) {
        for &node in nodes {
            if !self.pending.is_stopped {
                self.offer(node, message, births);
            }
        }
    }

    /// Returns whether the chip has run since before `births` grew further, as its descendants may have.
    #[inline]
    fn offer(&mut self, node: usize, message: &Message, births: u64) -> bool {
        let Slot { status, born, .. } = self.live.slots[node];
        let is_listening = status.is_running() && born <= births;
        if is_listening && self.may_hear(node, message) {
            self.call(node, Hook::Receive(message));
            self.obey();
        }
        is_listening
    }

    fn may_hear(&self, node: usize, message: &Message) -> bool {
        !message.from.is_remote() || self.tree.nodes[node].options.is_networked
    }

    #[inline]
    fn recipients(&mut self, message: &Message, name: &Name) -> &'a [usize] {
        let namesakes = self.tree.names.get(name.as_str()).map_or(&[][..], Vec::as_slice);
        if !namesakes.iter().any(|&node| self.may_hear(node, message)) && self.has_room_for_errors()
        {
            self.report_undelivered(message, name, !namesakes.is_empty());
        }
        namesakes
    }

    #[cold]
    fn report_undelivered(&mut self, message: &Message, to: &Name, exists: bool) {
        let (kind, to, from) = (message.kind.clone(), to.clone(), message.from.clone());
        self.report(if exists {
            Fault::NotNetworked { kind, to, from }
        } else {
            Fault::UnknownRecipient { suggestion: self.suggest(&to), kind, to, from }
        });
    }

    pub(super) fn suggest(&self, name: &str) -> Option<Name> {
        let known = self.tree.nodes.iter().filter_map(|node| node.options.name.as_deref());
        did_you_mean(name, known).map(Name::from)
    }
}
