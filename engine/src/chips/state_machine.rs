//! A chip that runs one named child at a time.

use serde::{Deserialize, Serialize};

use super::{Chip, Context, Message, Signal};
use crate::Name;

type Route = dyn Fn(&mut Context, &Signal) -> Name + Send + Sync;

/// Runs one of its [named](super::Compose::named) children at a time. Each begins with the signal
/// that ended the one before. Of two with one name, the later is the state.
///
/// The next state is the one in the table, or else the one that the signal names. Two names need no
/// child: `end` ends the machine with that signal, and `back` is the state before. The message `goto`,
/// addressed to the machine and carrying a name, forces a change.
///
/// ```
/// use gamma_engine::chips::*;
///
/// let boss = StateMachine::new("asleep")
///     .on("asleep", "entered", "angry")
///     .on("angry", "done", "asleep")
///     .with(WaitFor::new("entered").named("asleep"))
///     .with(Wait::seconds(5).named("angry"));
/// ```
pub struct StateMachine {
    first: Name,
    /// From a state, by a signal, to a state.
    table: Vec<[Name; 3]>,
    routes: Vec<(Name, Box<Route>)>,
}

/// The state of a [`StateMachine`], which its descendants can [get](Context::get).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct History {
    /// The name of the child that is running.
    pub current: Name,
    /// The name of the one before it.
    pub previous: Option<Name>,
}

impl StateMachine {
    /// One that begins in this state.
    pub fn new(first: &str) -> Self {
        Self { first: first.into(), table: Vec::new(), routes: Vec::new() }
    }

    /// Adds to the table: when `state` ends with `signal`, `next` begins.
    pub fn on(mut self, state: &str, signal: &str, next: &str) -> Self {
        self.table.push([state, signal, next].map(Name::from));
        self
    }

    /// Lets a closure name what follows `state`, for the signals that the table lacks.
    pub fn route<N: Into<Name>>(
        mut self,
        state: &str,
        next: impl Fn(&mut Context, &Signal) -> N + Send + Sync + 'static,
    ) -> Self {
        self.routes.push((state.into(), Box::new(move |cx, signal| next(cx, signal).into())));
        self
    }

    fn next(&self, cx: &mut Context, state: &str, signal: &Signal) -> Name {
        let row = self.table.iter().rfind(|[from, by, _]| from == state && *by == signal.name);
        match (row, self.routes.iter().rfind(|(from, _)| from == state)) {
            (Some([.., next]), _) => next.clone(),
            (None, Some((_, route))) => route(cx, signal),
            (None, None) => signal.name.clone(),
        }
    }
}

/// Leaves the state `from` for the one called `name`. If there is no such state, nothing changes.
fn enter(
    history: &mut History,
    cx: &mut Context,
    from: Option<usize>,
    name: &str,
    signal: &Signal,
) {
    let before = history.previous.as_ref().filter(|_| name == "back");
    match cx.child_named(name).or_else(|| cx.child_named(before?)) {
        Some(next) => {
            from.into_iter().for_each(|from| cx.stop_child(from, Signal::REMOVED));
            cx.start_child(next, signal);
            history.previous = from.and_then(|from| cx.child_label(from)).cloned();
            history.current = cx.child_label(next).cloned().unwrap_or_default();
        }
        None if name == "end" => cx.terminate(signal),
        None => {
            let (name, signal) = (name.escape_debug(), signal.name.escape_debug());
            match from.and_then(|from| cx.child_name(from)) {
                Some(from) => cx.fail(format_args!(
                    "it has no state `{name}`, to which the signal `{signal}` leads from `{from}`"
                )),
                None => cx.fail(format_args!("it has no state `{name}`")),
            }
        }
    }
}

impl Chip for StateMachine {
    const AFFECTS_MOTION: bool = false;
    const STARTS_CHILDREN: bool = false;
    type State = History;

    fn activate(&self, history: &mut History, cx: &mut Context, signal: &Signal) {
        let rows = self.table.iter().flat_map(|[from, _, next]| [from, next]);
        for name in rows.chain(self.routes.iter().map(|(from, _)| from)) {
            if cx.child_named(name).is_none() && name != "end" && name != "back" {
                cx.fail(format_args!("its table has the state `{name}`, but no child is named so"));
            }
        }
        match cx.child_named(&history.current).filter(|_| cx.is_restored()) {
            Some(saved) => cx.start_child(saved, signal),
            None => enter(history, cx, None, &self.first, signal),
        }
    }

    fn receive(&self, history: &mut History, cx: &mut Context, message: &Message) {
        if message.commands("goto") {
            let name = message.data.as_text().unwrap_or_default();
            enter(history, cx, cx.running_child(), name, &"goto".into());
        }
    }

    fn child_ended(&self, history: &mut History, cx: &mut Context, child: usize, signal: &Signal) {
        let next = self.next(cx, cx.child_name(child).unwrap_or_default(), signal);
        enter(history, cx, Some(child), &next, signal);
    }
}
