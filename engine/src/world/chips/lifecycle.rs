//! Starting, pausing and ending chips.
//!
//! A hook only queues commands, which are run once it has returned: depth first, and each hook's in
//! the order given. So no hook is ever re-entered, and a chain of instant steps takes no stack.

use super::runtime::Command;
use super::states::{Slot, Status};
use super::{ChipErrorKind, Context, Hook, Signal, Target};
use crate::Name;

impl Context<'_> {
    /// Ticks the active chips, other than those activated since the count was `activations`.
    pub(super) fn tick_all(&mut self, activations: u32) {
        let mut next = Some(0);
        while let Some(slot) = next {
            let Slot { status, activated_at, lacks_tick, .. } = self.states.slots[slot];
            let ticks = status == Status::Active && activated_at <= activations;
            if ticks && !lacks_tick {
                self.call(slot, Hook::Tick);
                self.run_commands();
            }
            next = self.states.layout.next(slot, ticks, 0);
        }
    }

    /// Runs the late tick of each chip that has one and is active by now, oldest branch first.
    pub(super) fn late_tick_all(&mut self) {
        let activations = self.states.activations;
        for branch in 0..self.states.layout.branches.len() {
            for late in 0..self.states.layout.branches[branch].plan.late.len() {
                let branch = &self.states.layout.branches[branch];
                let slot = branch.first + branch.plan.late[late];
                let Slot { status, activated_at, .. } = self.states.slots[slot];
                if status == Status::Active && activated_at <= activations {
                    self.call(slot, Hook::LateTick);
                    self.run_commands();
                }
            }
        }
    }

    #[inline]
    fn call(&mut self, slot: usize, hook: Hook) {
        self.call_from(None, slot, hook);
    }

    #[inline]
    pub(super) fn call_from(&mut self, sender: Option<usize>, me: usize, hook: Hook) {
        if let Some(node) = self.tree.nodes.get(me) {
            (self.me, self.sender) = (me, sender);
            return node.script.run(hook, self);
        }
        self.call_made(sender, me, &hook);
    }

    /// The hook may add to the layout, so it cannot borrow its plan from there.
    #[inline(never)]
    fn call_made(&mut self, sender: Option<usize>, me: usize, hook: &Hook) {
        let branch = self.states.layout.branch(me);
        let (plan, first) = (&*branch.plan.clone(), branch.first);
        let Context { world, tree, states, queues, .. } = self;
        let mut cx = Context { world, tree, plan, first, states, queues, me, sender };
        plan.nodes[me - first].script.run(*hook, &mut cx);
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
            Command::Start(slot, signal) if self.can_start(slot) => self.start(slot, &signal),
            Command::StartDue(slot, signal) if self.states.status(slot) == Status::Due => {
                self.start(slot, &signal);
            }
            Command::Adopt(slot) => self.adopt(slot),
            Command::Add(from, name, signal) => self.start_any(from, name, &signal),
            Command::End(slot, signal) => {
                let had_begun = self.states.status(slot) != Status::Inactive;
                self.stop(slot, &signal);
                self.queues.commands.extend(had_begun.then_some(Command::TellParent(slot, signal)));
            }
            Command::Stop(slot, signal) => self.stop(slot, &signal),
            Command::TellParent(slot, signal) => self.tell_parent(slot, &signal),
            Command::Fail(slot, reason) => self.tell_of_failure(slot, reason),
            Command::Pause(slot) if self.may_change(slot) => self.hold(slot, true),
            Command::Resume(slot) => self.hold(slot, false),
            Command::Start(..) | Command::StartDue(..) | Command::Pause(_) => {}
        }
    }

    fn parent_status(&self, slot: usize) -> Status {
        self.states.layout.parent(slot).map_or(Status::Active, |it| self.states.status(it))
    }

    /// What its status is to be while it runs.
    fn proper_status(&self, slot: usize) -> Status {
        let Slot { is_held, is_away, .. } = self.states.slots[slot];
        if is_held || is_away { Status::Paused } else { self.parent_status(slot) }
    }

    /// Changes a status, and the counts that follow from it.
    pub(super) fn set_status(&mut self, slot: usize, status: Status) {
        let old = std::mem::replace(&mut self.states.slots[slot].status, status);
        if let Some(parent) = self.states.layout.parent(slot) {
            let running = &mut self.states.slots[parent].running;
            *running += u32::from(status != Status::Inactive);
            *running -= u32::from(old != Status::Inactive);
        }
        if self.states.layout.node(slot).options.freezes {
            self.world.freezers += usize::from(status.is_running());
            self.world.freezers -= usize::from(old.is_running());
        }
    }

    /// Counts a change against the allowance, so that a tick always ends.
    fn may_change(&mut self, slot: usize) -> bool {
        let Some(left) = self.queues.changes_left.checked_sub(1) else {
            self.report(ChipErrorKind::EndlessLoop(self.states.layout.node(slot).label.clone()));
            return false;
        };
        self.queues.changes_left = left;
        true
    }

    pub(super) fn can_start(&self, slot: usize) -> bool {
        !self.states.status(slot).is_running()
            && self.parent_status(slot).is_running()
            && !self.states.layout.branch(slot).is_gone
    }

    fn start_any(&mut self, from: usize, name: Name, signal: &Signal) {
        let spare =
            self.states.layout.find(from, Target::Name(&name)).find(|&it| self.can_start(it));
        match spare {
            Some(slot) => self.start(slot, signal),
            None => self.report(ChipErrorKind::NoneSpare(name)),
        }
    }

    /// A chip whose parent is due is started by that parent.
    fn adopt(&mut self, slot: usize) {
        let data = self.states.layout.branch(slot).settings.clone();
        match (self.parent_status(slot), self.states.status(slot)) {
            (Status::Inactive, _) => self.stop(slot, &Signal::REMOVED),
            (Status::Active | Status::Paused, Status::Due) => {
                self.start(slot, &Signal { data, ..Signal::DONE });
            }
            _ => {}
        }
    }

    fn start(&mut self, slot: usize, signal: &Signal) {
        if !self.may_change(slot) {
            return self.stop(slot, &Signal::REMOVED);
        }
        let Some(is_restored) = self.restore_state(slot) else {
            self.stop(slot, &Signal::DONE);
            return self.queues.commands.push(Command::TellParent(slot, Signal::DONE));
        };
        let status = self.proper_status(slot);
        self.set_status(slot, status);
        self.states.activations += 1;
        self.states.slots[slot].activated_at = self.states.activations;
        // They all count as running at once, or the first to end could seem to be the last.
        let mut due = std::mem::take(&mut self.queues.slots);
        let layout = &self.states.layout;
        due.clear();
        if layout.node(slot).chip_type.starts_children {
            let is_due =
                |&it: &usize| layout.made_at(it).is_some() || !layout.node(it).options.is_spare;
            due.extend(layout.children(slot).filter(is_due));
        }
        due.iter().for_each(|&child| self.set_status(child, Status::Due));
        self.queues.is_restored = is_restored;
        self.call(slot, Hook::Activate(signal));
        self.queues.is_restored = false;
        if status == Status::Paused {
            self.call(slot, Hook::Pause);
        }
        let start = |&child: &usize| match self.states.layout.made_at(child) {
            Some(_) => Command::Adopt(child),
            None => Command::StartDue(child, signal.clone()),
        };
        self.queues.commands.extend(due.iter().map(start));
        self.queues.slots = due;
    }

    /// Ends a branch, from its last leaf back to its top.
    fn stop(&mut self, top: usize, signal: &Signal) {
        let (mut ending, mut next) = (std::mem::take(&mut self.queues.slots), Some(top));
        ending.clear();
        while let Some(slot) = next {
            ending.extend(self.states.is_in_play(slot).then_some(slot));
            next = self.states.layout.next(slot, self.states.status(slot) != Status::Inactive, top);
        }
        for &slot in ending.iter().rev() {
            if self.states.status(slot).is_running() {
                self.call(slot, Hook::Terminate(signal));
            }
            self.set_status(slot, Status::Inactive);
            let (column, row) = self.states.layout.cell(slot);
            self.states.columns[column].reset(row);
            let running = self.states.slots[slot].running;
            self.states.slots[slot] = Slot { running, ..Slot::default() };
            self.states.untie(slot);
            self.states.layout.discard(slot);
        }
        self.queues.slots = ending;
    }

    fn tell_parent(&mut self, child: usize, signal: &Signal) {
        let layout = &self.states.layout;
        if let Some(parent) = layout.parent(child).filter(|&it| self.states.status(it).is_running())
        {
            self.call_from(Some(child), parent, Hook::ChildEnded(layout.number(child), signal));
        }
    }

    fn tell_of_failure(&mut self, failed: usize, reason: String) {
        let (mut slot, may_tell) = (failed, self.may_change(failed));
        while let Some(ancestor) = self.states.layout.parent(slot).filter(|_| may_tell) {
            slot = ancestor;
            if self.states.status(slot).is_running() {
                self.call_from(Some(failed), slot, Hook::Failed(&reason));
                if self.queues.is_caught {
                    return;
                }
            }
        }
        let chip = self.states.layout.node(failed).label.clone();
        self.report(ChipErrorKind::Failed { chip, reason });
    }

    fn hold(&mut self, slot: usize, is_held: bool) {
        if self.states.status(slot) != Status::Inactive {
            self.states.slots[slot].is_held = is_held;
            self.update_pauses(slot);
        }
    }

    /// Pauses or resumes whatever in a branch should be, parents first.
    pub(super) fn update_pauses(&mut self, top: usize) {
        let mut next = Some(top);
        while let Some(slot) = next {
            let (old, new) = (self.states.status(slot), self.proper_status(slot));
            if old.is_running() && old != new {
                self.set_status(slot, new);
                self.call(slot, if new == Status::Paused { Hook::Pause } else { Hook::Resume });
            }
            next = self.states.layout.next(slot, old.is_running(), top);
        }
    }
}
