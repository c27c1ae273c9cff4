//! Starting, pausing and ending chips.
//!
//! A hook only queues commands, which are run once it has returned: depth first, and each hook's in
//! the order given. So no hook is ever re-entered, and a chain of instant steps takes no stack.

use super::runtime::{Command, Slot, Status};
use super::{ChipErrorKind, Context, Hook, Signal};

impl Context<'_> {
    /// Ticks the active chips, other than those activated since the count was `activations`.
    pub(super) fn tick_all(&mut self, activations: u64) {
        let mut node = 0;
        while let Some(&Slot { status, activated_at, .. }) = self.states.slots.get(node) {
            if status == Status::Active && activated_at <= activations {
                self.call(node, Hook::Tick);
                self.run_commands();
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
    pub(super) fn run_commands(&mut self) {
        if !self.queues.commands.is_empty() {
            self.run_all_commands();
        }
    }

    fn run_all_commands(&mut self) {
        self.queues.commands.reverse();
        while let Some(command) = self.queues.commands.pop() {
            let older = self.queues.commands.len();
            self.run_command(command);
            self.queues.commands[older..].reverse();
        }
    }

    fn run_command(&mut self, command: Command) {
        match command {
            Command::Start(node, signal) if self.can_start(node) => self.start(node, &signal),
            Command::StartDue(node, signal) if self.status(node) == Status::Due => {
                self.start(node, &signal);
            }

            Command::Add(first, signal) => self.start_any(first, &signal),
            Command::End(node, signal) if self.status(node) != Status::Inactive => {
                self.stop(node, &signal);
                self.queues.commands.push(Command::TellParent(node, signal));
            }

            Command::Stop(node, signal) => self.stop(node, &signal),
            Command::TellParent(node, signal) => self.tell_parent(node, &signal),
            Command::Pause(node) if self.may_change(node) => self.hold_branch(node, true),

            Command::Resume(node) => self.hold_branch(node, false),
            Command::Start(..) | Command::StartDue(..) | Command::End(..) | Command::Pause(_) => {}
        }
    }

    pub(super) fn status(&self, node: usize) -> Status {
        self.states.slots[node].status
    }

    fn parent_status(&self, node: usize) -> Status {
        self.tree.nodes[node].parent.map_or(Status::Active, |parent| self.status(parent))
    }

    /// What its status is to be while it runs.
    fn proper_status(&self, node: usize) -> Status {
        if self.states.slots[node].is_held { Status::Paused } else { self.parent_status(node) }
    }

    /// Changes a status, and the counts that follow from it.
    fn set_status(&mut self, node: usize, status: Status) {
        let old = std::mem::replace(&mut self.states.slots[node].status, status);
        let node = &self.tree.nodes[node];
        if let Some(parent) = node.parent {
            let running = &mut self.states.slots[parent].running;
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
        let Some(left) = self.queues.changes_left.checked_sub(1) else {
            self.report(ChipErrorKind::EndlessLoop(self.tree.nodes[node].label.clone()));
            return false;
        };
        self.queues.changes_left = left;
        true
    }

    fn can_start(&self, node: usize) -> bool {
        !self.status(node).is_running() && self.parent_status(node).is_running()
    }

    fn start_any(&mut self, first: usize, signal: &Signal) {
        let name = &self.tree.nodes[first].label;
        match self.tree.names[name].iter().find(|&&node| self.can_start(node)) {
            Some(&node) => self.start(node, signal),
            None => self.report(ChipErrorKind::NoneSpare(name.clone())),
        }
    }

    fn start(&mut self, node: usize, signal: &Signal) {
        if !self.may_change(node) {
            return self.set_status(node, Status::Inactive);
        }
        let nodes = &self.tree.nodes;
        let status = self.proper_status(node);
        self.set_status(node, status);
        self.states.activations += 1;
        self.states.slots[node].activated_at = self.states.activations;
        // They all count as running at once, or the first to end could seem to be the last.
        let children =
            if nodes[node].chip_type.starts_children { &*nodes[node].children } else { &[] };
        let due = children.iter().filter(|&&child| !nodes[child].options.is_spare);
        due.clone().for_each(|&child| self.set_status(child, Status::Due));
        self.call(node, Hook::Activate(signal));
        if status == Status::Paused {
            self.call(node, Hook::Pause);
        }
        self.queues.commands.extend(due.map(|&child| Command::StartDue(child, signal.clone())));
    }

    /// Ends a branch, from its last leaf back to its top.
    fn stop(&mut self, top: usize, signal: &Signal) {
        for node in (top..self.tree.nodes[top].end).rev() {
            if self.status(node).is_running() {
                self.call(node, Hook::Terminate(signal));
                self.states.columns[self.tree.nodes[node].column].reset(self.tree.nodes[node].row);
            }
            self.set_status(node, Status::Inactive);
            self.states.slots[node].is_held = false;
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
        self.states.slots[top].is_held = is_held;
        for node in top..self.tree.nodes[top].end {
            let status = self.proper_status(node);
            if self.status(node).is_running() && self.status(node) != status {
                self.set_status(node, status);
                self.call(node, if status == Status::Paused { Hook::Pause } else { Hook::Resume });
            }
        }
    }
}
