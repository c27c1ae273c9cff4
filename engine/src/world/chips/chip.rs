//! The trait for a piece of a game's logic.

use std::any::{Any, TypeId};

use super::{Context, Hook, Message, Script, Signal};
use crate::storage::Column;
use crate::{Json, State, World};

/// A piece of a game's logic, which is activated, ticks, receives messages, and may terminate.
///
/// As with a [`Block`](crate::Block), the implementing type holds the settings, and whatever changes
/// goes in [`State`](Self::State). Every hook is optional.
///
/// ```
/// use gamma_engine::chips::*;
///
/// /// Ends when so many things have been picked up.
/// struct Quota(u32);
///
/// impl Chip for Quota {
///     type State = u32;
///
///     fn receive(&self, found: &mut u32, cx: &mut Context, message: &Message) {
///         *found += u32::from(message.is("collected"));
///         if *found == self.0 {
///             cx.terminate("rich");
///         }
///     }
/// }
///
/// let challenge = Race.with(Quota(10)).with(Wait::seconds(30).signal("late"));
/// ```
#[expect(unused_variables, reason = "the names document the hooks")]
pub trait Chip: Send + Sync + 'static {
    /// Whether its children are activated along with it. If not, it [starts](Context::start_child) them.
    const STARTS_CHILDREN: bool = true;

    /// Whether it has a [`late_tick`](Self::late_tick).
    const LATE_TICK: bool = false;

    /// Whether it may affect where anything can get to. The solver proves nothing of a game with such
    /// a chip, and trusts one that says `false`. That one may freeze the world, show things, set values
    /// and scores, and emit custom events. It must not otherwise change an entity or a tile, steer a
    /// player, load a level or end the game. Its children speak for themselves.
    const AFFECTS_MOTION: bool = true;

    /// What it remembers, afresh each time that it is activated; `()` for nothing. Its descendants
    /// find this as their [context](Context::get).
    type State: State;

    /// Runs when it starts, before its children do. `signal` ended whatever came before it.
    fn activate(&self, state: &mut Self::State, cx: &mut Context, signal: &Signal) {}

    /// Runs before the world moves, from the tick after it was activated, unless it is paused.
    fn tick(&self, state: &mut Self::State, cx: &mut Context) {
        // The type is checked because another chip may have called this from a tick of its own.
        cx.states.slots[cx.me].lacks_tick =
            (&*cx.node().script as &dyn Any).type_id() == TypeId::of::<Self>();
    }

    /// With [`LATE_TICK`](Self::LATE_TICK), runs after the world has moved and its events have been
    /// delivered, unless it is paused.
    fn late_tick(&self, state: &mut Self::State, cx: &mut Context) {}

    /// Runs for each message that is for it or for everyone, even while it is paused.
    fn receive(&self, state: &mut Self::State, cx: &mut Context, message: &Message) {}

    /// Runs when it, or an ancestor, is paused.
    fn pause(&self, state: &mut Self::State, cx: &mut Context) {}

    /// Runs when it is paused no longer.
    fn resume(&self, state: &mut Self::State, cx: &mut Context) {}

    /// Runs when its child of this number has ended, unless it [stopped](Context::stop_child) that itself.
    fn child_ended(
        &self,
        state: &mut Self::State,
        cx: &mut Context,
        child: usize,
        signal: &Signal,
    ) {
    }

    /// Runs when a descendant [fails](Context::fail), unless a nearer ancestor has dealt with that.
    /// Returns whether this one has, in which case it is no error.
    fn descendant_failed(&self, state: &mut Self::State, cx: &mut Context, reason: &str) -> bool {
        false
    }

    /// Runs when it ends, for whatever reason, after its children have.
    fn terminate(&self, state: &mut Self::State, cx: &mut Context, signal: &Signal) {}

    /// What a save keeps of its state, if it is [lasting](super::Compose::lasting); by default, all of
    /// it. Handles on entities and on chips mean nothing in a save.
    fn save(&self, state: &Self::State, world: &World) -> Json {
        Json::of(state)
    }

    /// The state with which it is activated when a game is resumed, from what [`save`](Self::save)
    /// gave, perhaps in an older release. With `None` it starts afresh. By default, a field that the
    /// save lacks has its default.
    fn restore(&self, saved: &Json) -> Option<Self::State> {
        saved.read_over(&Self::State::default())
    }
}

impl<C: Chip> Script for C {
    fn run(&self, hook: Hook, cx: &mut Context) {
        // The state leaves its column for the call, so that the hook can have both.
        let (column, row) = cx.states.layout.cell(cx.me);
        let has_state = size_of::<C::State>() > 0;
        let mut state = C::State::default();
        if has_state {
            let Some(home) = cx.states.columns[column].get_mut(row) else { return };
            std::mem::swap(&mut state, home);
        }
        match hook {
            Hook::Activate(signal) => self.activate(&mut state, cx, signal),
            Hook::Tick => self.tick(&mut state, cx),
            Hook::LateTick => self.late_tick(&mut state, cx),
            Hook::Receive(message) => self.receive(&mut state, cx, message),
            Hook::Pause => self.pause(&mut state, cx),
            Hook::Resume => self.resume(&mut state, cx),
            Hook::ChildEnded(child, signal) => self.child_ended(&mut state, cx, child, signal),
            Hook::Failed(reason) => {
                cx.queues.is_caught = self.descendant_failed(&mut state, cx, reason);
            }
            Hook::Terminate(signal) => self.terminate(&mut state, cx, signal),
        }
        if has_state && let Some(home) = cx.states.columns[column].get_mut(row) {
            *home = state;
        }
    }

    fn save(&self, states: &dyn Column, row: usize, world: &World) -> Json {
        states.get(row).map(|state| Chip::save(self, state, world)).unwrap_or_default()
    }

    fn restore(&self, states: &mut dyn Column, row: usize, saved: &Json) -> bool {
        let both = states.get_mut(row).zip(Chip::restore(self, saved));
        both.map(|(state, restored)| *state = restored).is_some()
    }
}

/// Runs its children side by side, and never ends.
pub struct Forever;

impl Chip for Forever {
    const AFFECTS_MOTION: bool = false;
    type State = ();
}
