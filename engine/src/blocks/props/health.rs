use crate::prelude::*;

/// Survives some harm, and is safe for a moment after each hit. Any entity that has `health` has this block.
#[derive(Clone, Copy, Debug)]
pub struct Health {
    full: u32,
    safe_ticks: u32,
}

impl Health {
    /// How much it has when it is unhurt.
    pub fn full(&self) -> u32 {
        self.full
    }

    /// How much health an entity has left, if it has health at all.
    pub fn of<W: std::borrow::Borrow<World>>(entity: &crate::EntityView<W>) -> Option<u32> {
        let (lost, _) = entity.state::<Self>()?;
        // It may have come from a level in which it had more to lose.
        let left = entity.block::<Self>()?.full.saturating_sub(*lost).max(1);
        Some(if entity.is_alive() { left } else { 0 })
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

    fn save(&self, &(lost, _): &(u32, u32)) -> Option<Value> {
        (lost > 0).then(|| lost.into())
    }

    fn restore(&self, (lost, _): &mut (u32, u32), _: &mut EntityMut, saved: &Value) {
        *lost = saved.to_count();
    }
}
