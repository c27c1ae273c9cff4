use super::{Melee, character_in_sight, walks_by_itself};
use crate::prelude::*;

/// Goes for the nearest character that it sees: along the ground, or through the air if it has no gravity.
#[derive(Clone, Copy, Debug)]
pub struct Chaser {
    sight: Fixed,
    speed: Fixed,
    memory: u32,
    acceleration: Fixed,
}

/// On foot, it stands still once a character is this nearly above or below it, in units.
const NEAR_ENOUGH: f64 = 0.25;
/// The deepest drop that it walks down in a chase, in units.
const DEEPEST_STEP: f64 = 0.5;
/// On the way home, its speed is at most its distance times this, so that it does not overshoot.
const HOMING_RATE: i32 = 3;

impl Chaser {
    /// The block `flying_chaser`.
    pub fn flying(spec: Spec) -> Spec {
        spec.or("gravity", 0).with::<Self>()
    }

    fn walk(&self, me: &mut EntityMut, way: Vector) {
        let heading = if way.x.abs() > NEAR_ENOUGH { Heading::of(way.x) } else { me.facing() };
        me.set_heading(heading);
        let goes = way.x.abs() > NEAR_ENOUGH && self.may_step(me, heading);
        me.walk_at(if goes { self.speed } else { Fixed::ZERO });
    }

    /// Whether a tick's walk keeps it over ground, and within the limits of its patrol.
    fn may_step(&self, me: &EntityMut, heading: Heading) -> bool {
        let (bounds, stride) = (me.bounds(), heading.times(self.speed.per_tick()));
        let limit = if heading == Heading::Left { "limit_left" } else { "limit_right" };
        let limit = me.spec().get(limit).and_then(Value::as_number).map(Fixed::from);
        if limit.is_some_and(|limit| heading.times(bounds.center().x + stride - limit) >= 0) {
            return false;
        }
        let front = bounds.moved((heading.times(bounds.size().x / 2) + stride, 0));
        let (feet, mut has_ground) = (front.intersection(&bounds.moved((stride, 0))), false);
        // On a slope, the ground under its front half is lower than that under its heel.
        let depth = bounds.size().x / 2 + DEEPEST_STEP;
        me.world_ref().each_overlapping(feet.beyond(Side::Bottom, depth), Layers::ALL, |it, _| {
            has_ground |= it.solidity().stops_at(Side::Top) || it.has_tag("ladder");
        });
        has_ground || !me.is_grounded()
    }

    /// Bends its velocity towards `wanted`.
    fn fly(&self, me: &mut EntityMut, wanted: Vector) {
        let (change, most) = (wanted - me.velocity(), self.acceleration.per_tick());
        let change = if change.length() > most { change.with_length(most) } else { change };
        let velocity = me.velocity() + change;
        me.set_heading(Heading::of(velocity.x));
        me.walk_at(velocity.x.abs());
        me.set_velocity_y(velocity.y);
    }

    fn fly_home(&self, me: &mut EntityMut) {
        let way = me.home().map_or(Vector::ZERO, |home| home.position() - me.bounds().position());
        if walks_by_itself(me) {
            let rise = (way.y * HOMING_RATE).clamp(-self.speed, self.speed);
            me.set_velocity_y(me.velocity().y.approach(rise, self.acceleration.per_tick()));
        } else {
            self.fly(me, way.with_length((way.length() * HOMING_RATE).min(self.speed)));
        }
    }
}

impl Block for Chaser {
    const NAME: &str = "chaser";
    const DOC: &str = "A deadly enemy that runs at a character that it sees, but not off its ground. Meanwhile it is tagged `chasing`.";
    const EVENTS: &[&str] = &["noticed"];
    const PHASE: Phase = Phase::Control;
    const FEELS_CONTACTS: bool = false;
    /// The ticks until it gives up; zero if it is not chasing.
    type State = u32;

    fn fill(spec: Spec) -> Spec {
        spec.or("invulnerability", 0.2).enemy().tagged(["deathtouch"])
    }

    fn read(fields: &mut Fields) -> Self {
        Self {
            sight: fields.amount("sight", 8, "How far it sees, in units. Walls hide a character."),
            speed: fields.amount("chase_speed", 4, "Units/s in a chase."),
            memory: fields.ticks("chase_time", 1.5, "Seconds that it goes on after losing sight."),
            acceleration: fields.amount("chase_acceleration", 12, "Units/s², if it flies."),
        }
    }

    fn update(&self, left: &mut u32, me: &mut EntityMut) {
        let (seen, was_chasing) =
            (character_in_sight(me, self.sight).map(|it| it.handle()), *left > 0);
        let target = me.nearest_character().map(|it| it.bounds().center());
        *left = match (seen, target) {
            (Some(_), _) => self.memory + 1,
            (_, Some(_)) => left.saturating_sub(1),
            _ => 0,
        };
        if was_chasing != (*left > 0) {
            me.set_tag("chasing", !was_chasing);
            if !was_chasing {
                me.emit(EventKind::Custom("noticed"), seen);
            }
        }
        let way = target.filter(|_| *left > 0).map(|it| it - me.bounds().center());
        let (flies, is_busy) = (me.gravity() == 0, Melee::is_busy(me));
        match way {
            _ if is_busy && flies => self.fly(me, Vector::ZERO),
            _ if is_busy => {}
            Some(way) if flies => self.fly(me, way.with_length(self.speed)),
            Some(way) => self.walk(me, way),
            None if walks_by_itself(me) && was_chasing => me.set_heading(me.facing()),
            None if flies => self.fly_home(me),
            None if me.heading() != Heading::Still && !walks_by_itself(me) => {
                me.set_heading(Heading::Still);
            }
            None => {}
        }
    }

    fn revived(&self, left: &mut u32, me: &mut EntityMut) {
        *left = 0;
        me.set_tag("chasing", false);
    }

    fn changed(&self, left: &mut u32, me: &mut EntityMut, _: &Self) {
        me.set_tag("chasing", *left > 0);
    }

    fn save(&self, &left: &u32) -> Option<Value> {
        (left > 0).then(|| left.into())
    }

    fn restore(&self, left: &mut u32, me: &mut EntityMut, saved: &Value) {
        *left = saved.to_count().min(self.memory + 1);
        me.set_tag("chasing", *left > 0);
    }
}
