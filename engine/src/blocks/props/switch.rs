use serde::{Deserialize, Serialize};

use super::gates::{Gate, read_opens};
use crate::prelude::*;

/// Opens gates when a character, a crate or a projectile touches it.
#[derive(Clone, Debug)]
pub struct Switch {
    opens: Name,
    /// How long it stays on after the last touch; `None` for ever.
    lingers: Option<u32>,
}

/// What [`Switch`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct SwitchState {
    /// For how many more ticks it is on.
    on_for: u32,
    /// Whether its gates are in other levels.
    is_remote: bool,
    /// Whether a crate has touched it in this tick.
    has_crate: bool,
}

impl Switch {
    /// Acts on the gates of its own level. Returns whether there are none, so that it is for others.
    fn turn(&self, me: &mut EntityMut, on: bool) -> bool {
        me.set_tag("active", on);
        !Gate::switch(me.world(), &self.opens, on)
    }
}

impl Block for Switch {
    const NAME: &str = "switch";
    const DOC: &str = "Opens gates when a character, a crate or a projectile touches it: those of its own level or, if none there has the name, those of all the others. It is tagged `active` while it is on.";
    type State = SwitchState;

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

    fn collided(&self, state: &mut SwitchState, me: &mut EntityMut, contact: &Contact) {
        let Some(other) = me.other(contact.other) else { return };
        let is_crate = other.has_tag("pushable");
        if !(is_crate || other.has_tag("character") || other.has_tag("projectile")) {
            return;
        }
        state.has_crate |= is_crate;
        // Two more ticks, because it counts down before it can know whether the touch goes on.
        if std::mem::replace(&mut state.on_for, self.lingers.unwrap_or(0) + 2) == 0 {
            state.is_remote = self.turn(me, true);
            me.emit(EventKind::Switched, None);
        }
        if state.is_remote {
            // This level stands still once it is left, so a crate then stays for good.
            let ticks = self.lingers.filter(|_| !state.has_crate).map(|_| state.on_for);
            me.trigger(&self.opens, ticks);
        }
    }

    fn update(&self, state: &mut SwitchState, me: &mut EntityMut) {
        if state.on_for == 0 || self.lingers.is_none() {
            return me.rest();
        }
        (state.on_for, state.has_crate) = (state.on_for - 1, false);
        if state.on_for == 0 {
            self.turn(me, false);
            me.trigger(&self.opens, Some(0));
            me.emit(EventKind::Switched, None);
        }
    }

    fn changed(&self, state: &mut SwitchState, me: &mut EntityMut, _: &Self) {
        me.set_tag("active", state.on_for > 0);
    }

    fn save(&self, state: &SwitchState) -> Option<Value> {
        (state.on_for > 0).then(|| state.on_for.into())
    }

    fn restore(&self, state: &mut SwitchState, me: &mut EntityMut, saved: &Value) {
        (state.on_for, state.is_remote) = (saved.to_count().max(1), self.turn(me, true));
    }
}
