//! Platforms that crumble or break.

use super::set_present;
use crate::prelude::*;

/// Gives way soon after a character stands on it, and grows back.
#[derive(Clone, Copy, Debug)]
pub struct Crumbling {
    holds_for: u32,
    gone_for: u32,
}

impl Block for Crumbling {
    const NAME: &str = "crumbling";
    const DOC: &str = "A platform that gives way soon after a character stands on it. Until then it is tagged `shaking`.";
    /// The ticks since it was stood on, counting from one; zero while it is whole.
    type State = u32;

    fn fill(spec: Spec) -> Spec {
        spec.platform()
    }

    fn read(fields: &mut Fields) -> Self {
        Self {
            holds_for: fields
                .ticks("crumble_time", 0.5, "Seconds from being stood on until it gives way.")
                .max(1),
            gone_for: fields.ticks(
                "regrow_time",
                2,
                "Seconds until it is back, once nothing is in the way; 0 for never.",
            ),
        }
    }

    fn collided(&self, age: &mut u32, me: &mut EntityMut, contact: &Contact) {
        let is_stood_on = contact.solid && contact.side == Side::Top;
        if *age == 0
            && is_stood_on
            && me.other(contact.other).is_some_and(|other| other.has_tag("character"))
        {
            *age = 1;
            me.set_tag("shaking", true);
        }
    }

    fn update(&self, age: &mut u32, me: &mut EntityMut) {
        if *age == 0 {
            return me.rest();
        }
        if *age == self.holds_for {
            me.set_tag("shaking", false);
            me.emit(EventKind::Crumbled, None);
            match self.gone_for {
                0 => me.remove(),
                _ => _ = set_present(me, false),
            }
        }
        if *age < self.holds_for + self.gone_for.max(1) {
            *age += 1;
        } else if set_present(me, true) {
            *age = 0;
        }
    }

    fn changed(&self, age: &mut u32, me: &mut EntityMut, _: &Self) {
        self.restore(&mut 0, me, &(*age).into());
    }

    fn save(&self, &age: &u32) -> Option<Value> {
        (age > 0).then(|| age.into())
    }

    fn restore(&self, age: &mut u32, me: &mut EntityMut, saved: &Value) {
        *age = saved.to_count();
        match *age > self.holds_for {
            true if me.is_alive() => me.set_present(false),
            true => {}
            false => me.set_tag("shaking", *age > 0),
        }
    }
}

/// Breaks when a character's head, a dash, a swing or a projectile hits it.
#[derive(Clone, Copy, Debug)]
pub struct Breakable {
    by_head: bool,
    by_dash: bool,
    by_projectile: bool,
    /// Whether a character's [swing](crate::blocks::Melee) breaks it.
    pub by_melee: bool,
}

impl Block for Breakable {
    const NAME: &str = "breakable";
    const DOC: &str = "A platform that breaks when it is hit; with `health`, after several hits.";
    type State = ();

    fn fill(spec: Spec) -> Spec {
        spec.platform()
    }

    fn read(fields: &mut Fields) -> Self {
        Self {
            by_head: fields.flag(
                "breaks_by_head",
                true,
                "Whether a character breaks it from below.",
            ),
            by_dash: fields.flag("breaks_by_dash", true, "Whether a dash breaks it."),
            by_projectile: fields.flag(
                "breaks_by_projectile",
                true,
                "Whether a projectile breaks it.",
            ),
            by_melee: fields.flag(
                "breaks_by_melee",
                true,
                "Whether a character's swing breaks it.",
            ),
        }
    }

    fn collided(&self, _: &mut (), me: &mut EntityMut, contact: &Contact) {
        let runs_into_it = contact.side.part_of(contact.impact) < 0;
        let Some(other) = me.other(contact.other).filter(|_| runs_into_it) else { return };
        let by_head = self.by_head && contact.side == Side::Bottom && other.has_tag("character");
        if by_head
            || (self.by_dash && other.has_tag("dashing"))
            || (self.by_projectile && other.has_tag("projectile"))
        {
            me.hurt(1, Some(contact.other));
        }
    }

    fn hurt(&self, _: &mut (), me: &mut EntityMut, damage: &mut u32) {
        if super::Health::of(me).is_none_or(|health| health <= *damage) {
            *damage = 0;
            me.emit(EventKind::Broke, None);
            me.remove();
        }
    }
}
