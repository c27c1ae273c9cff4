//! Chips that run their children. Give them children with [`Compose::with`](super::Compose::with).

use super::{Chip, Context, Message, Signal};
use crate::{Input, Name, State};

/// Runs its children side by side, and ends with the signal of the last to end.
pub struct Parallel;

impl Chip for Parallel {
    type State = ();

    fn activate(&self, (): &mut (), cx: &mut Context, signal: &Signal) {
        end_if_idle(cx, signal);
    }

    fn child_ended(&self, (): &mut (), cx: &mut Context, _: usize, signal: &Signal) {
        end_if_idle(cx, signal);
    }
}

fn end_if_idle(cx: &mut Context, signal: &Signal) {
    if !cx.has_running_children() {
        cx.terminate(signal);
    }
}

/// Runs its children side by side, and ends with the signal of the first to end.
pub struct Race;

impl Chip for Race {
    type State = ();

    fn child_ended(&self, (): &mut (), cx: &mut Context, _: usize, signal: &Signal) {
        cx.terminate(signal);
    }
}

/// As [`Parallel`], and shares a value with its descendants, who [get](Context::get) it by its type.
/// A nearer one of the same type shadows it.
pub struct Provide<T>(pub T);

impl<T: State> Chip for Provide<T> {
    type State = T;

    fn activate(&self, value: &mut T, cx: &mut Context, signal: &Signal) {
        value.clone_from(&self.0);
        end_if_idle(cx, signal);
    }

    fn child_ended(&self, _: &mut T, cx: &mut Context, _: usize, signal: &Signal) {
        end_if_idle(cx, signal);
    }
}

/// Runs its children one after another, each with the signal of the one before, and ends with the
/// last one's. It obeys the messages `skip` and `restart`, when they are addressed to it.
#[derive(Default)]
pub struct Sequence {
    loops: bool,
    skip: Input,
    cancel: Option<Name>,
}

impl Sequence {
    /// One that runs once.
    pub fn new() -> Self {
        Self::default()
    }

    /// Goes back to its first child after its last.
    pub fn looping(self) -> Self {
        Self { loops: true, ..self }
    }

    /// Skips the running child whenever one of `actions` is pressed. What follows goes on as
    /// though that child were done.
    pub fn skippable(self, actions: Input) -> Self {
        Self { skip: actions, ..self }
    }

    /// Ends as soon as a child ends with this signal.
    pub fn cancelled_by(self, signal: &str) -> Self {
        Self { cancel: Some(signal.into()), ..self }
    }

    fn go_to(&self, cx: &mut Context, child: usize, signal: &Signal) {
        let child = if self.loops && child == cx.children() { 0 } else { child };
        if child < cx.children() { cx.start_child(child, signal) } else { cx.terminate(signal) }
    }

    fn skip(&self, cx: &mut Context) {
        if let Some(child) = cx.running_child() {
            cx.stop_child(child, Signal::SKIPPED);
            self.go_to(cx, child + 1, &Signal::DONE);
        }
    }
}

impl Chip for Sequence {
    const STARTS_CHILDREN: bool = false;
    type State = ();

    fn activate(&self, (): &mut (), cx: &mut Context, signal: &Signal) {
        self.go_to(cx, 0, signal);
    }

    fn tick(&self, (): &mut (), cx: &mut Context) {
        if cx.is_pressed(self.skip) {
            self.skip(cx);
        }
    }

    fn receive(&self, (): &mut (), cx: &mut Context, message: &Message) {
        if message.commands("skip") {
            self.skip(cx);
        } else if message.commands("restart") {
            cx.running_child().into_iter().for_each(|child| cx.stop_child(child, Signal::REMOVED));
            self.go_to(cx, 0, &Signal::DONE);
        }
    }

    fn child_ended(&self, (): &mut (), cx: &mut Context, child: usize, signal: &Signal) {
        if self.cancel.as_ref() == Some(&signal.name) {
            cx.terminate(signal);
        } else {
            self.go_to(cx, child + 1, signal);
        }
    }
}
