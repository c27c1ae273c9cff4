use std::borrow::Borrow;

use crate::EntityView;
use crate::prelude::*;

/// Survives some harm, and is safe for a moment after each hit. Any entity that has `health` has this block.
#[derive(Clone, Copy, Debug)]
pub struct Health {
    full: u32,
    safe_ticks: u32,
}

impl Health {
    /// As [`EntityView::health`].
    pub fn of<W: Borrow<World>>(entity: &EntityView<W>) -> Option<u32> {
        entity.health()
    }

    /// Ends the moment of safety after a hit, so that its end does not take a tag that is given meanwhile.
    pub(crate) fn end_safety(entity: &mut EntityMut) {
        if entity.state_mut::<Self>().is_some_and(|(_, safe_for)| std::mem::take(safe_for) > 0) {
            entity.set_tag("invulnerable", false);
        }
    }

    /// It may have come from a level in which it had more to lose.
    fn left(&self, lost: u32) -> u32 {
        self.full.saturating_sub(lost).max(1)
    }
}

impl<W: Borrow<World>> EntityView<W> {
    /// How much health it has left, if it has `health`. The dead have none left.
    pub fn health(&self) -> Option<u32> {
        let left = self.block::<Health>()?.left(self.state::<Health>()?.0);
        Some(if self.is_alive() { left } else { 0 })
    }

    /// Its `health` when it has lost none.
    pub fn max_health(&self) -> Option<u32> {
        Some(self.block::<Health>()?.full.max(1))
    }
}

impl EntityMut<'_> {
    /// Gives something that is alive back up to so much of its `health`. Returns how much it gained.
    ///
    /// If a [change of form](Self::apply) is waiting for the end of the tick, what is left over heals it then.
    pub fn heal(&mut self, amount: u32) -> u32 {
        let Some((left, full)) = self.health().zip(self.max_health()) else { return 0 };
        let gained = if left == 0 { 0 } else { amount.min(full - left) };
        if gained > 0
            && let Some((lost, _)) = self.state_mut::<Health>()
        {
            *lost = full - left - gained;
        }
        if let Some(spare) = self.spare_healing() {
            *spare = spare.saturating_add(amount - gained);
        }
        gained
    }
}

impl Block for Health {
    const NAME: &str = "health";
    const FEELS_CONTACTS: bool = false;
    /// The health lost, and the ticks of safety left.
    type State = (u32, u32);

    fn read(fields: &mut Fields) -> Self {
        Self {
            full: fields.count("health", 1, "How much `damage` kills it."),
            safe_ticks: fields.ticks(
                "invulnerability",
                1,
                "Seconds after losing `health` in which it can lose no more.",
            ),
        }
    }

    fn update(&self, (_, safe_for): &mut (u32, u32), me: &mut EntityMut) {
        match *safe_for {
            0 => return me.rest(),
            1 => me.set_tag("invulnerable", false),
            _ => {}
        }
        *safe_for -= 1;
    }

    fn hurt(&self, (lost, safe_for): &mut (u32, u32), me: &mut EntityMut, damage: &mut u32) {
        if *damage > 0 && lost.saturating_add(*damage) < self.full {
            *lost += std::mem::take(damage);
            *safe_for = self.safe_ticks;
            me.set_tag("invulnerable", self.safe_ticks > 0);
            me.emit(EventKind::Hurt, None);
        }
    }

    fn revived(&self, state: &mut (u32, u32), me: &mut EntityMut) {
        if std::mem::take(state).1 > 0 {
            me.set_tag("invulnerable", false);
        }
    }

    /// It has as much left as before, if the new `health` allows.
    fn changed(&self, (lost, safe_for): &mut (u32, u32), me: &mut EntityMut, before: &Self) {
        *lost = self.full.saturating_sub(before.left(*lost));
        if let Some(spare) = me.spare_healing() {
            (*lost, *spare) = (lost.saturating_sub(*spare), spare.saturating_sub(*lost));
        }
        if *safe_for > 0 {
            me.set_tag("invulnerable", true);
        }
    }

    fn save(&self, &(lost, _): &(u32, u32)) -> Option<Value> {
        (lost > 0).then(|| lost.into())
    }

    fn restore(&self, (lost, _): &mut (u32, u32), _: &mut EntityMut, saved: &Value) {
        *lost = saved.to_count();
    }
}
