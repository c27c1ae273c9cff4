//! The one queue of messages, and who gets each.

use super::board::Slot;
use super::chip::Hook;
use super::{Context, Fault, Message};
use crate::{Name, did_you_mean};

impl Context<'_> {
    /// Delivers the world's events and the queue, until neither has more.
    pub(super) fn drain(&mut self) {
        loop {
            if let Some(&event) = self.world.events().get(self.pending.events_told) {
                self.pending.events_told += 1;
                let message = Message::of_event(event);
                if self.may_send(&message) {
                    self.deliver(&message);
                }
            } else if let Some(message) = self.pending.queue.pop_front() {
                self.deliver(&message);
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
        let (births, tree) = (self.live.births, self.tree);
        if message.to.is_empty() {
            let mut node = 0;
            while node < tree.nodes.len() && !self.pending.is_stopped {
                node =
                    if self.offer(node, message, births) { node + 1 } else { tree.nodes[node].end };
            }
            return;
        }
        self.find_recipients(message);
        for place in 0..self.pending.recipients.len() {
            if !self.pending.is_stopped {
                self.offer(self.pending.recipients[place], message, births);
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

    fn find_recipients(&mut self, message: &Message) {
        self.pending.recipients.clear();
        for name in &message.to {
            let namesakes = self.tree.names.get(name.as_str()).map_or(&[][..], Vec::as_slice);
            namesakes.iter().for_each(|&node| self.pending.recipients.push(node));
            if !namesakes.iter().any(|&node| self.may_hear(node, message)) {
                self.report_undelivered(message, name, !namesakes.is_empty());
            }
        }
        if message.to.len() > 1 {
            self.pending.recipients.sort_unstable();
            self.pending.recipients.dedup();
        }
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
