//! Chips that run their children. Give them children with [`Compose::with`].

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Chip, Compose, Context, Data, Message, Part, Signal};
use crate::{Input, Json, Name, State};

/// Runs its children side by side, and ends with the signal of the last to end.
pub struct Parallel;

impl Chip for Parallel {
    const AFFECTS_MOTION: bool = false;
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
    const AFFECTS_MOTION: bool = false;
    type State = ();

    fn child_ended(&self, (): &mut (), cx: &mut Context, _: usize, signal: &Signal) {
        cx.terminate(signal);
    }
}

/// As [`Race`], and if a descendant [fails](Context::fail) it ends with the signal `failed`, which
/// carries the reason.
pub struct Catch;

impl Chip for Catch {
    const AFFECTS_MOTION: bool = false;
    type State = ();

    fn child_ended(&self, (): &mut (), cx: &mut Context, _: usize, signal: &Signal) {
        cx.terminate(signal);
    }

    fn descendant_failed(&self, (): &mut (), cx: &mut Context, reason: &str) -> bool {
        cx.terminate(Signal::new("failed", reason));
        true
    }
}

/// A step that is built when its turn comes, from the data of the signal that starts it. It ends with
/// the signal of what was built.
///
/// ```
/// use gamma_engine::chips::*;
///
/// let nap = Sequence::new().with(WaitFor::new("sleep")).with(Factory::of(Wait::ticks));
/// ```
pub struct Factory(());

impl Factory {
    const RECIPE: &str = "product";

    /// One that builds with this function, which is a [recipe](Compose::makes).
    pub fn of<S: DeserializeOwned + 'static, P: Into<Part>>(
        build: impl Fn(S) -> P + Send + Sync + 'static,
    ) -> Part {
        Self(()).makes(Self::RECIPE, build)
    }
}

impl Chip for Factory {
    /// What it built from, so that one which is lasting can do so again.
    type State = Data;

    fn activate(&self, data: &mut Data, cx: &mut Context, signal: &Signal) {
        if !cx.is_restored() {
            data.clone_from(&signal.data);
        }
        cx.make(Self::RECIPE, data.clone());
    }

    fn child_ended(&self, _: &mut Data, cx: &mut Context, _: usize, signal: &Signal) {
        cx.terminate(signal);
    }
}

/// As [`Parallel`], and shares a value with its descendants, who [get](Context::get) it by its type.
/// A nearer one of the same type shadows it.
pub struct Provide<T>(pub T);

impl<T: State> Chip for Provide<T> {
    const AFFECTS_MOTION: bool = false;
    type State = T;

    fn activate(&self, value: &mut T, cx: &mut Context, signal: &Signal) {
        if !cx.is_restored() {
            value.clone_from(&self.0);
        }
        end_if_idle(cx, signal);
    }

    fn child_ended(&self, _: &mut T, cx: &mut Context, _: usize, signal: &Signal) {
        end_if_idle(cx, signal);
    }

    fn restore(&self, saved: &Json) -> Option<T> {
        saved.read_over(&self.0)
    }
}

/// Runs its children one after another, each with the signal of the one before, and ends with the
/// last one's. It obeys the messages `skip` and `restart`, when they are addressed to it.
///
/// A child that is [made](Context::make) for it waits its turn, after the others.
#[derive(Default)]
pub struct Sequence {
    loops: bool,
    stays_open: bool,
    skip: Input,
    cancel: Option<Name>,
}

/// The number of a sequence's running child, or of the next one if it is waiting for more.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Position(usize);

impl Sequence {
    /// One that runs once.
    pub fn new() -> Self {
        Self::default()
    }

    /// Goes back to its first child after its last.
    pub fn looping(self) -> Self {
        Self { loops: true, ..self }
    }

    /// Waits after its last child for more to be made, and starts those from the next tick.
    pub fn staying_open(self) -> Self {
        Self { stays_open: true, ..self }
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

    fn go_to(&self, at: &mut Position, cx: &mut Context, child: usize, signal: &Signal) {
        let next = cx.child_from(child).or_else(|| cx.child_from(0).filter(|_| self.loops));
        at.0 = next.unwrap_or(child);
        match next {
            Some(next) => cx.start_child(next, signal),
            None if self.stays_open => {}
            None => cx.terminate(signal),
        }
    }

    fn skip(&self, at: &mut Position, cx: &mut Context) {
        if let Some(child) = cx.running_child() {
            cx.stop_child(child, Signal::SKIPPED);
            self.go_to(at, cx, child + 1, &Signal::DONE);
        }
    }
}

impl Chip for Sequence {
    const AFFECTS_MOTION: bool = false;
    const STARTS_CHILDREN: bool = false;
    type State = Position;

    fn activate(&self, at: &mut Position, cx: &mut Context, signal: &Signal) {
        self.go_to(at, cx, at.0.min(cx.children()), signal);
    }

    fn tick(&self, at: &mut Position, cx: &mut Context) {
        if self.stays_open && !cx.has_running_children() {
            self.go_to(at, cx, at.0, &Signal::DONE);
        } else if cx.is_pressed(self.skip) {
            self.skip(at, cx);
        }
    }

    fn receive(&self, at: &mut Position, cx: &mut Context, message: &Message) {
        if message.commands("skip") {
            self.skip(at, cx);
        } else if message.commands("restart") {
            cx.running_child().into_iter().for_each(|child| cx.stop_child(child, Signal::REMOVED));
            self.go_to(at, cx, 0, &Signal::DONE);
        }
    }

    fn child_ended(&self, at: &mut Position, cx: &mut Context, child: usize, signal: &Signal) {
        if self.cancel.as_ref() == Some(&signal.name) {
            cx.terminate(signal);
        } else {
            self.go_to(at, cx, child + 1, signal);
        }
    }
}
