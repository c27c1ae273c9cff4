use crate::blocks::combat::character_in_sight;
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
    aims: bool,
    range: Fixed,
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
            aims: fields.flag("aims", false, "Whether it fires, at the speed of `shot_velocity`, where its player aims, or else at the nearest character that it sees."),
            range: fields.amount("shot_range", 12, "How far anything but a character sees when it `aims`, in units."),
        }
    }

    fn update(&self, reloading: &mut u32, me: &mut EntityMut) {
        *reloading = reloading.saturating_sub(1);
        let is_character = me.has_tag("character");
        if *reloading > 0 || !me.is_present() || (is_character && !me.held().has(Input::FIRE)) {
            return;
        }
        let (speed, mut target) = (self.velocity.length(), None);
        let velocity = if !self.aims {
            Vector::new(me.facing().times(self.velocity.x), self.velocity.y)
        } else if is_character {
            target = me.held().pointer().filter(|_| me.held().right_stick() == Vector::ZERO);
            me.aim().with_length(speed)
        } else {
            let Some(seen) = character_in_sight(me, self.range) else { return };
            let way = *target.insert(seen.bounds().center()) - me.bounds().center();
            me.face(Heading::of(way.x));
            way.with_length(speed)
        };
        *reloading = self.interval;
        let shot = me.shoot(&self.prefab, velocity);
        if let Some(mut shot) = shot.and_then(|shot| me.other_mut(shot)) {
            shot.state_mut::<Projectile>().into_iter().for_each(|it| it.1 = is_character);
            // It starts at its shooter's face, off the line from the centre, and so is aimed again.
            let way = target.map(|target| target - shot.bounds().center());
            if let Some(way) = way.filter(|way| way.dot(velocity) > 0) {
                shot.set_velocity(way.with_length(speed));
            }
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
