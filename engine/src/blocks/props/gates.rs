//! Gates, and the switches and keys that open them.

use serde::{Deserialize, Serialize};
use smol_str::format_smolstr;

use super::set_present;
use crate::prelude::*;
use crate::same_name;

/// A solid that is out of the way while a [`Switch`] holds it open, or once a [`Key`] has been used on it.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    starts_open: bool,
}

/// What [`Gate`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct GateState {
    /// How many switches of its level are on. They say so again when a game is resumed.
    switches: u32,
    /// How many keys and other things act on it.
    holds: u32,
    is_open: bool,
}

impl Gate {
    /// Adds one reason to be open for each gate of this level that has `name` as its id or a tag, or
    /// takes one away. Saves keep them.
    pub fn hold_open(world: &mut World, name: &str, is_held: bool) {
        Self::count(world, name, is_held, |gate| &mut gate.holds);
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
        let key = other
            .tags()
            .filter_map(|tag| tag.strip_prefix(Key::TAG_PREFIX))
            .find(fits)
            .map(Name::from);
        let Some(name) = key else { return };
        if let Some(mut other) = me.other_mut(contact.other) {
            other.set_tag(&Key::tag(&name), false);
        }
        state.holds = 1;
        Self::hold_open(me.world(), &name, true);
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

fn read_opens(fields: &mut Fields) -> Name {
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
        if let Some(mut finder) =
            me.other_mut(contact.other).filter(|other| other.has_tag("character"))
        {
            finder.set_tag(&Self::tag(&self.opens), true);
        }
    }
}

/// Opens gates when a character, a crate or a projectile touches it.
#[derive(Clone, Debug)]
pub struct Switch {
    opens: Name,
    /// How long it stays on after the last touch; `None` for ever.
    lingers: Option<u32>,
}

impl Switch {
    /// Acts on the gates of its own level. Returns whether there are none, so that it is for others.
    fn turn(&self, me: &mut EntityMut, on: bool) -> bool {
        me.set_tag("active", on);
        !Gate::count(me.world(), &self.opens, on, |gate| &mut gate.switches)
    }
}

impl Block for Switch {
    const NAME: &str = "switch";
    const DOC: &str = "Opens gates when a character, a crate or a projectile touches it: those of its own level or, if none there has the name, those of all the others. It is tagged `active` while it is on.";
    /// For how many more ticks it is on, and whether its gates are in other levels.
    type State = (u32, bool);

    fn fill(spec: Spec) -> Spec {
        spec.or("solid", false).rectangle()
    }

    fn read(fields: &mut Fields) -> Self {
        let opens = read_opens(fields);
        let latches = fields.flag(
            "latches",
            true,
            "Whether it stays on for good. If not, it is a pressure plate.",
        );
        let lingers = fields.ticks(
            "open_time",
            0,
            "Seconds that it stays on after the last touch; more than 0 overrides `latches`.",
        );
        Self { opens, lingers: (lingers > 0 || !latches).then_some(lingers) }
    }

    fn collided(
        &self,
        (on_for, is_remote): &mut (u32, bool),
        me: &mut EntityMut,
        contact: &Contact,
    ) {
        let Some(other) = me.other(contact.other) else { return };
        let is_crate = other.has_tag("pushable");
        if !(is_crate || other.has_tag("character") || other.has_tag("projectile")) {
            return;
        }
        // Two more ticks, because it counts down before it can know whether the touch goes on.
        if std::mem::replace(on_for, self.lingers.unwrap_or(0) + 2) == 0 {
            *is_remote = self.turn(me, true);
            me.emit(EventKind::Switched, None);
        }
        if *is_remote {
            // This level stands still once it is left, so a crate then stays for good.
            me.trigger(&self.opens, self.lingers.filter(|_| !is_crate).map(|_| *on_for));
        }
    }

    fn update(&self, (on_for, _): &mut (u32, bool), me: &mut EntityMut) {
        if *on_for == 0 || self.lingers.is_none() {
            return me.rest();
        }
        *on_for -= 1;
        if *on_for == 0 {
            self.turn(me, false);
            me.trigger(&self.opens, Some(0));
            me.emit(EventKind::Switched, None);
        }
    }

    fn save(&self, &(on_for, _): &(u32, bool)) -> Option<Value> {
        (on_for > 0).then(|| on_for.into())
    }

    fn restore(&self, state: &mut (u32, bool), me: &mut EntityMut, saved: &Value) {
        *state = (saved.to_count().max(1), self.turn(me, true));
    }
}
