//! Starting, pausing and ending chips.
//!
//! A hook only leaves orders, which are obeyed once it has returned: depth first, and each hook's in
//! the order given. So no hook is ever re-entered, and a chain of instant steps takes no stack.

use super::board::{Slot, Status};
use super::chip::Hook;
use super::{Context, Fault, Signal};

/// A change to the node of this number.
pub(super) enum Order {
    Start(usize, Signal),
    /// Starts it if it is still due.
    StartDue(usize, Signal),
    /// Starts the first that can be started of those with its name.
    Add(usize, Signal),
    /// Ends it, and tells its parent.
    End(usize, Signal),
    /// Ends it for a parent that knows.
    Stop(usize, Signal),
    TellParent(usize, Signal),
    Pause(usize),
    Resume(usize),
}

impl Context<'_> {
    /// Ticks the chips that are active, and were before `births` grew further.
    pub(super) fn tick_all(&mut self, births: u64) {
        let mut node = 0;
        while let Some(&Slot { status, born, .. }) = self.live.slots.get(node) {
            if status == Status::Active && born <= births {
                self.call(node, Hook::Tick);
                self.obey();
                node += 1;
            } else {
                node = self.tree.nodes[node].end;
            }
        }
    }

    #[inline]
    pub(super) fn call(&mut self, node: usize, hook: Hook) {
        self.me = node;
        self.tree.nodes[node].script.run(hook, self);
    }

    #[inline]
    pub(super) fn obey(&mut self) {
        if !self.pending.orders.is_empty() {
            self.obey_all();
        }
    }

    fn obey_all(&mut self) {
        self.pending.orders.reverse();
        while let Some(order) = self.pending.orders.pop() {
            let older = self.pending.orders.len();
            self.carry_out(order);
            self.pending.orders[older..].reverse();
        }
    }

    fn carry_out(&mut self, order: Order) {
        match order {
            Order::Start(node, signal) if self.can_start(node) => self.start(node, &signal),
            Order::StartDue(node, signal) if self.status(node) == Status::Due => {
                self.start(node, &signal);
            }
            Order::Start(..) | Order::StartDue(..) => {}
            Order::Add(first, signal) => self.start_any(first, &signal),
            Order::End(node, signal) if self.status(node) != Status::Inactive => {
                self.stop(node, &signal);
                self.pending.orders.push(Order::TellParent(node, signal));
            }
            Order::End(..) => {}
            Order::Stop(node, signal) => self.stop(node, &signal),
            Order::TellParent(node, signal) => self.tell_parent(node, &signal),
            Order::Pause(node) if self.may_change(node) => self.hold_branch(node, true),
            Order::Pause(_) => {}
            Order::Resume(node) => self.hold_branch(node, false),
        }
    }

    pub(super) fn status(&self, node: usize) -> Status {
        self.live.slots[node].status
    }

    fn parent_status(&self, node: usize) -> Status {
        self.tree.nodes[node].parent.map_or(Status::Active, |parent| self.status(parent))
    }

    /// What its status is to be while it runs.
    fn proper_status(&self, node: usize) -> Status {
        if self.live.slots[node].is_held { Status::Paused } else { self.parent_status(node) }
    }

    /// Changes a status, and the counts that follow from it.
    fn set_status(&mut self, node: usize, status: Status) {
        let old = std::mem::replace(&mut self.live.slots[node].status, status);
        let node = &self.tree.nodes[node];
        if let Some(parent) = node.parent {
            let running = &mut self.live.slots[parent].running;
            *running += u32::from(status != Status::Inactive);
            *running -= u32::from(old != Status::Inactive);
        }
        if node.options.freezes {
            self.world.freezers += usize::from(status.is_running());
            self.world.freezers -= usize::from(old.is_running());
        }
    }

    /// Counts a change against the allowance, so that a tick always ends.
    fn may_change(&mut self, node: usize) -> bool {
        let Some(left) = self.pending.changes_left.checked_sub(1) else {
            self.report(Fault::EndlessLoop(self.tree.nodes[node].label.clone()));
            return false;
        };
        self.pending.changes_left = left;
        true
    }

    fn can_start(&self, node: usize) -> bool {
        !self.status(node).is_running() && self.parent_status(node).is_running()
    }

    fn start_any(&mut self, first: usize, signal: &Signal) {
        let name = &self.tree.nodes[first].label;
        match self.tree.names[name].iter().find(|&&node| self.can_start(node)) {
            Some(&node) => self.start(node, signal),
            None => self.report(Fault::NoneSpare(name.clone())),
        }
    }

    fn start(&mut self, node: usize, signal: &Signal) {
        if !self.may_change(node) {
            return self.set_status(node, Status::Inactive);
        }
        let nodes = &self.tree.nodes;
        let status = self.proper_status(node);
        self.set_status(node, status);
        self.live.births += 1;
        self.live.slots[node].born = self.live.births;
        // They all count as running at once, or the first to end could seem to be the last.
        let children =
            if nodes[node].script.starts_children() { &*nodes[node].children } else { &[] };
        let due = children.iter().filter(|&&child| !nodes[child].options.is_spare);
        due.clone().for_each(|&child| self.set_status(child, Status::Due));
        self.call(node, Hook::Activate(signal));
        if status == Status::Paused {
            self.call(node, Hook::Pause);
        }
        self.pending.orders.extend(due.map(|&child| Order::StartDue(child, signal.clone())));
    }

    /// Ends a branch, from its last leaf back to its top.
    fn stop(&mut self, top: usize, signal: &Signal) {
        for node in (top..self.tree.nodes[top].end).rev() {
            if self.status(node).is_running() {
                self.call(node, Hook::Terminate(signal));
                self.live.forget_state(&self.tree.nodes[node]);
            }
            self.set_status(node, Status::Inactive);
            self.live.slots[node].is_held = false;
        }
    }

    fn tell_parent(&mut self, child: usize, signal: &Signal) {
        let child = &self.tree.nodes[child];
        if let Some(parent) = child.parent.filter(|&parent| self.status(parent).is_running()) {
            self.call(parent, Hook::ChildEnded(child.number, signal));
        }
    }

    /// Pauses or resumes a branch, parents first.
    fn hold_branch(&mut self, top: usize, is_held: bool) {
        if self.status(top) == Status::Inactive {
            return;
        }
        self.live.slots[top].is_held = is_held;
        for node in top..self.tree.nodes[top].end {
            let status = self.proper_status(node);
            if self.status(node).is_running() && self.status(node) != status {
                self.set_status(node, status);
                self.call(node, if status == Status::Paused { Hook::Pause } else { Hook::Resume });
            }
        }
    }
}
