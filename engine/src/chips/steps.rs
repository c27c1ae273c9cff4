//! Small chips: waits, and closures.

use serde::{Deserialize, Serialize};

use super::{Chip, Context, Message, Signal};
use crate::{Fixed, Input, Name};

type Action = dyn Fn(&mut Context, &Signal) -> Signal + Send + Sync;
type Test = dyn Fn(&mut Context) -> bool + Send + Sync;
type Filter = dyn Fn(&Context, &Message) -> bool + Send + Sync;
type Handler = dyn Fn(&mut Context, &Message) + Send + Sync;

/// Ends after a time. Its children run for as long.
pub struct Wait {
    ticks: u32,
}

/// How many ticks a chip has had.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Elapsed(u32);

impl Wait {
    /// Waits to the nearest tick.
    pub fn seconds(seconds: impl Into<Fixed>) -> Self {
        Self::ticks(seconds.into().ticks())
    }

    /// Waits so many ticks; with none, it ends at once.
    pub fn ticks(ticks: u32) -> Self {
        Self { ticks }
    }
}

impl Chip for Wait {
    const AFFECTS_MOTION: bool = false;
    type State = Elapsed;

    fn activate(&self, _: &mut Elapsed, cx: &mut Context, _: &Signal) {
        if self.ticks == 0 {
            cx.terminate(());
        }
    }

    fn tick(&self, Elapsed(ticks): &mut Elapsed, cx: &mut Context) {
        *ticks = ticks.saturating_add(1);
        if *ticks >= self.ticks {
            cx.terminate(());
        }
    }
}

/// Ends on a message of some kind, with a signal of that name and the message's data.
pub struct WaitFor {
    kind: Name,
    filter: Box<Filter>,
}

impl WaitFor {
    /// Waits for any message of this kind.
    pub fn new(kind: &str) -> Self {
        Self::matching(kind, |_, _| true)
    }

    /// Waits for a message of this kind that `filter` accepts.
    pub fn matching(
        kind: &str,
        filter: impl Fn(&Context, &Message) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { kind: kind.into(), filter: Box::new(filter) }
    }
}

impl Chip for WaitFor {
    const AFFECTS_MOTION: bool = false;
    type State = ();

    fn receive(&self, (): &mut (), cx: &mut Context, message: &Message) {
        if message.is(&self.kind) && (self.filter)(cx, message) {
            cx.terminate(Signal { name: self.kind.clone(), data: message.data.clone() });
        }
    }
}

/// Calls a closure once, and ends at once with what that returns: a [`Signal`], a name or nothing.
pub struct Run(Box<Action>);

impl Run {
    /// Calls `action` on being activated.
    pub fn new<S: Into<Signal>>(
        action: impl Fn(&mut Context) -> S + Send + Sync + 'static,
    ) -> Self {
        Self::given(move |cx, _| action(cx))
    }

    /// As [`new`](Self::new), and passes `action` the signal with which it was activated.
    pub fn given<S: Into<Signal>>(
        action: impl Fn(&mut Context, &Signal) -> S + Send + Sync + 'static,
    ) -> Self {
        Self(Box::new(move |cx, signal| action(cx, signal).into()))
    }
}

impl Chip for Run {
    type State = ();

    fn activate(&self, (): &mut (), cx: &mut Context, signal: &Signal) {
        let outcome = self.0(cx, signal);
        cx.terminate(outcome);
    }
}

/// Calls a closure every tick, and ends when that returns true.
pub struct Until(Box<Test>);

impl Until {
    /// Calls `is_done`, which may also act, until it returns true.
    pub fn new(is_done: impl Fn(&mut Context) -> bool + Send + Sync + 'static) -> Self {
        Self(Box::new(is_done))
    }

    /// Ends when any player presses one of `actions`.
    pub fn pressed(actions: Input) -> Self {
        Self::new(move |cx| cx.is_pressed(actions))
    }
}

impl Chip for Until {
    type State = ();

    fn tick(&self, (): &mut (), cx: &mut Context) {
        if self.0(cx) {
            cx.terminate(());
        }
    }
}

/// Calls a closure for each message of some kind, and never ends unless that terminates it.
pub struct On {
    kind: Name,
    handler: Box<Handler>,
}

impl On {
    /// Calls `handler` for each message of this kind.
    pub fn new(
        kind: &str,
        handler: impl Fn(&mut Context, &Message) + Send + Sync + 'static,
    ) -> Self {
        Self { kind: kind.into(), handler: Box::new(handler) }
    }
}

impl Chip for On {
    type State = ();

    fn receive(&self, (): &mut (), cx: &mut Context, message: &Message) {
        if message.is(&self.kind) {
            (self.handler)(cx, message);
        }
    }
}
