use crate::prelude::*;

/// Flies until it meets a solid or its time is up. One that a character fired harms enemies; any
/// other harms characters.
#[derive(Clone, Copy, Debug)]
pub struct Projectile {
    damage: u32,
    lifetime: u32,
}

impl Projectile {
    /// Every level can spawn this, a small plain projectile, unless it has its own of that name.
    pub const STOCK_PREFAB: &str = "bullet";
}

impl Block for Projectile {
    const NAME: &str = "projectile";
    const DOC: &str = "Flies until it meets a solid. If a character fired it, it harms enemies; otherwise, characters.";
    /// Its age in ticks, and whether a character fired it.
    type State = (u32, bool);

    fn fill(spec: Spec) -> Spec {
        spec.or("gravity", 0).or("solid", false).moveable()
    }

    fn read(fields: &mut Fields) -> Self {
        Self {
            damage: fields.count("damage", 1, "How much `health` it costs."),
            lifetime: fields.ticks("lifetime", 5, "Seconds until it vanishes."),
        }
    }

    fn update(&self, (age, _): &mut (u32, bool), me: &mut EntityMut) {
        *age = age.saturating_add(1);
        if *age > self.lifetime || me.is_embedded() {
            me.remove();
        }
    }

    fn collided(&self, state: &mut (u32, bool), me: &mut EntityMut, contact: &Contact) {
        let (own, (_, is_friendly)) = (me.handle(), *state);
        let victims = if is_friendly { "enemy" } else { "character" };
        let target = me.other_mut(contact.other).filter(|other| other.has_tag(victims));
        // One that skims along a floor touches it, and is not stopped by it.
        let is_stopped = contact.solid && contact.side.part_of(contact.impact) != 0;
        if target.map(|mut target| target.hurt(self.damage, Some(own))).is_some() || is_stopped {
            me.remove();
        }
    }
}

/// Fires projectiles: a character on `fire`, and anything else by the clock.
#[derive(Clone, Debug)]
pub struct Shooter {
    prefab: Name,
    velocity: Vector,
    interval: u32,
}

impl Block for Shooter {
    const NAME: &str = "shooter";
    const DOC: &str = "Fires projectiles: a character on `fire`, and anything else by the clock.";
    const FEELS_CONTACTS: bool = false;
    /// The ticks until it may fire again.
    type State = u32;

    fn fill(spec: Spec) -> Spec {
        spec.rectangle()
    }

    fn read(fields: &mut Fields) -> Self {
        Self {
            prefab: fields.prefab(
                "shoots",
                Projectile::STOCK_PREFAB,
                "The type, which must have a size, of what it fires.",
            ),
            velocity: fields
                .vector(
                    "shot_velocity",
                    "Units/s when it faces right, mirrored when it faces left; [12, 0] by default.",
                )
                .unwrap_or((12, 0).into()),
            interval: fields.ticks("shot_interval", 1, "Seconds between shots."),
        }
    }

    fn update(&self, reloading: &mut u32, me: &mut EntityMut) {
        *reloading = reloading.saturating_sub(1);
        let is_character = me.has_tag("character");
        if *reloading > 0 || !me.is_present() || (is_character && !me.held().has(Input::FIRE)) {
            return;
        }
        *reloading = self.interval;
        let velocity = Vector::new(me.facing().times(self.velocity.x), self.velocity.y);
        let shot = me.shoot(&self.prefab, velocity);
        if let Some(mut shot) = shot.and_then(|shot| me.other_mut(shot))
            && let Some((_, is_friendly)) = shot.state_mut::<Projectile>()
        {
            *is_friendly = is_character;
        }
        me.emit(EventKind::Shot, shot);
    }

    fn save(&self, &reloading: &u32) -> Option<Value> {
        (reloading > 0).then(|| reloading.into())
    }

    fn restore(&self, reloading: &mut u32, _: &mut EntityMut, saved: &Value) {
        *reloading = saved.to_count().min(self.interval);
    }
}
