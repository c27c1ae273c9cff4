//! Gates, and the switches and keys that open them.

use smol_str::format_smolstr;

use super::set_present;
use crate::prelude::*;
use crate::same_name;

/// A solid that is out of the way while a [`Switch`] holds it open, or once a [`Key`] has been used on it.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    starts_open: bool,
}

impl Gate {
    /// Adds one reason for each gate that has `name` as its id or a tag to be open, or takes one away.
    pub fn hold_open(world: &mut World, name: &str, is_held: bool) {
        world.each_named(name, |gate| {
            if let Some(reasons) = gate.state_mut::<Self>() {
                *reasons =
                    if is_held { reasons.saturating_add(1) } else { reasons.saturating_sub(1) };
            }
        });
    }
}

impl Block for Gate {
    const NAME: &str = "gate";
    const DOC: &str =
        "A solid that a `switch` or a `key` opens. It closes only when nothing is in the way.";
    /// How many switches and keys are acting on it.
    type State = u32;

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

    fn update(&self, reasons: &mut u32, me: &mut EntityMut) {
        let should_open = (*reasons > 0) != self.starts_open;
        if should_open == me.has_tag("hidden") {
            me.rest();
        } else if set_present(me, !should_open) {
            me.emit(if should_open { EventKind::Opened } else { EventKind::Closed }, None);
        }
    }

    fn collided(&self, reasons: &mut u32, me: &mut EntityMut, contact: &Contact) {
        let Some(other) = me.other(contact.other).filter(|_| *reasons == 0) else { return };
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
        *reasons = 1;
        Self::hold_open(me.world(), &name, true);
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
    fn turn(&self, me: &mut EntityMut, on: bool) {
        me.set_tag("active", on);
        me.emit(EventKind::Switched, None);
        Gate::hold_open(me.world(), &self.opens, on);
    }
}

impl Block for Switch {
    const NAME: &str = "switch";
    const DOC: &str = "Opens gates when a character, a crate or a projectile touches it. It is tagged `active` while it is on.";
    /// For how many more ticks it is on.
    type State = u32;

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

    fn collided(&self, on_for: &mut u32, me: &mut EntityMut, contact: &Contact) {
        if me.other(contact.other).is_some_and(|other| {
            ["character", "pushable", "projectile"].iter().any(|tag| other.has_tag(tag))
        }) {
            // Two more ticks, because it counts down before it can know whether the touch goes on.
            if std::mem::replace(on_for, self.lingers.unwrap_or(0) + 2) == 0 {
                self.turn(me, true);
            }
        }
    }

    fn update(&self, on_for: &mut u32, me: &mut EntityMut) {
        if *on_for == 0 || self.lingers.is_none() {
            return me.rest();
        }
        *on_for -= 1;
        if *on_for == 0 {
            self.turn(me, false);
        }
    }
}
