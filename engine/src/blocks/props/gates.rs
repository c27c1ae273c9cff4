//! Gates, and the keys that open them.

use serde::{Deserialize, Serialize};
use smol_str::format_smolstr;

use super::set_present;
use crate::prelude::*;
use crate::same_name;

/// A solid that is out of the way while a [`Switch`](super::Switch) holds it open, or once a [`Key`] has been used on it.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    starts_open: bool,
}

/// What [`Gate`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct GateState {
    /// How many switches of its level are on. Saves leave this out, since each switch counts itself again.
    switches: u32,
    /// How many keys and other things act on it.
    holds: u32,
    is_open: bool,
}

impl Gate {
    /// Whether it is a gate that is closed, and that [`set_open`](Self::set_open) would open.
    pub fn is_shut(gate: &EntityMut) -> bool {
        let Some((block, state)) = gate.block::<Self>().zip(gate.state::<Self>()) else {
            return false;
        };
        let is_worked = state.switches > 0 || gate.is_triggered();
        gate.is_present() && !is_worked && (state.holds > 0) == block.starts_open
    }

    /// Adds one reason to be open for each gate of this level that has `name` as its id or a tag, or
    /// takes one away. Saves keep them.
    pub fn hold_open(world: &mut World, name: &str, is_held: bool) {
        Self::count(world, name, is_held, |gate| &mut gate.holds);
    }

    /// As [`hold_open`](Self::hold_open), for a block that calls this again when it is restored. Returns
    /// whether this level has any such gate.
    pub fn switch(world: &mut World, name: &str, is_on: bool) -> bool {
        Self::count(world, name, is_on, |gate| &mut gate.switches)
    }

    /// Opens a gate for good, or closes it as soon as nothing is in its way, in place of whatever
    /// [holds](Self::hold_open) it. A switch that is on still acts on it. Anything else is left as it is.
    pub fn set_open(gate: &mut EntityMut, is_open: bool) {
        let Some((block, &state)) = gate.block::<Self>().cloned().zip(gate.state::<Self>()) else {
            return;
        };
        let mut state = GateState { holds: (is_open != block.starts_open).into(), ..state };
        block.update(&mut state, gate);
        gate.state_mut::<Self>().into_iter().for_each(|home| *home = state);
    }

    /// Counts one more or one fewer in each gate of that name. Returns whether there was any.
    fn count(
        world: &mut World,
        name: &str,
        is_more: bool,
        counter: fn(&mut GateState) -> &mut u32,
    ) -> bool {
        let mut is_any = false;
        world.each_named(name, |gate| {
            if let Some(count) = gate.state_mut::<Self>().map(counter) {
                *count = count.saturating_add_signed(if is_more { 1 } else { -1 });
                is_any = true;
            }
        });
        is_any
    }
}

impl Block for Gate {
    const NAME: &str = "gate";
    const DOC: &str = "A solid that a `switch` or a `key` opens. While it is open, nothing meets it. It closes only when nothing is in the way.";
    type State = GateState;

    fn fill(spec: Spec) -> Spec {
        spec.platform()
    }

    fn read(fields: &mut Fields) -> Self {
        Self {
            starts_open: fields.flag(
                "starts_open",
                false,
                "Whether it starts open, so that switches close it instead.",
            ),
        }
    }

    fn update(&self, state: &mut GateState, me: &mut EntityMut) {
        let is_triggered = me.is_triggered();
        let should_open =
            (state.switches > 0 || state.holds > 0 || is_triggered) != self.starts_open;
        if should_open == me.is_present() {
            if set_present(me, !should_open) {
                me.emit(if should_open { EventKind::Opened } else { EventKind::Closed }, None);
            }
        } else if !is_triggered {
            // A trigger can run out, and nothing would wake the gate then.
            me.rest();
        }
        state.is_open = !me.is_present();
    }

    fn collided(&self, state: &mut GateState, me: &mut EntityMut, contact: &Contact) {
        let is_idle = state.switches == 0 && state.holds == 0;
        let Some(other) = me.other(contact.other).filter(|_| is_idle) else { return };
        let fits = |name: &&str| me.has_tag(name) || same_name(&me.id(), name);
        let key = other.tags().filter_map(|tag| tag.strip_prefix(Key::TAG_PREFIX)).find(fits);
        let Some(name) = key.map(Name::from) else { return };
        if let Some(mut other) = me.other_mut(contact.other) {
            other.set_tag(&Key::tag(&name), false);
        }
        state.holds = 1;
        Self::hold_open(me.world(), &name, true);
    }

    fn changed(&self, state: &mut GateState, me: &mut EntityMut, _: &Self) {
        me.set_present(!state.is_open);
    }

    fn save(&self, state: &GateState) -> Option<Value> {
        let saved = || Value::List(vec![state.is_open.into(), state.holds.into()]);
        (state.is_open || state.holds > 0).then(saved)
    }

    fn restore(&self, state: &mut GateState, me: &mut EntityMut, saved: &Value) {
        if let [is_open, holds, ..] = saved.items() {
            (state.is_open, state.holds) = (is_open.as_bool() == Some(true), holds.to_count());
            me.set_present(!state.is_open);
        }
    }
}

/// A collectable that its finder uses up on the gates that it opens, in this level or another.
#[derive(Clone, Debug)]
pub struct Key {
    opens: Name,
}

impl Key {
    const TAG_PREFIX: &str = "key:";

    /// The tag of a character that carries a key to the gates of this name.
    pub fn tag(opens: &str) -> Name {
        format_smolstr!("{}{opens}", Self::TAG_PREFIX)
    }
}

pub(super) fn read_opens(fields: &mut Fields) -> Name {
    fields
        .id_or_tag("opens", "The id or a tag of the gates that it opens; by default, all gates.")
        .unwrap_or(Gate::NAME.into())
}

impl Block for Key {
    const NAME: &str = "key";
    const DOC: &str = "A collectable. Its finder is tagged `key:NAME`, and opens those gates, all at once, by touching one.";
    type State = ();

    fn fill(spec: Spec) -> Spec {
        spec.collectable()
    }

    fn read(fields: &mut Fields) -> Self {
        Self { opens: read_opens(fields) }
    }

    fn collided(&self, _: &mut (), me: &mut EntityMut, contact: &Contact) {
        // One that has a price, or waits for `up`, is touched without being collected.
        if me.is_alive() && me.block::<super::Offer>().is_some() {
            return;
        }
        if let Some(mut finder) =
            me.other_mut(contact.other).filter(|other| other.has_tag("character"))
        {
            finder.set_tag(&Self::tag(&self.opens), true);
        }
    }
}
