use crate::prelude::*;

/// Is thrown away from whatever hurts it without killing it. Any entity that has `knockback` has this block.
#[derive(Clone, Copy, Debug)]
pub struct Knockback {
    velocity: Vector,
    ticks: u32,
}

const SECONDS: f64 = 0.2;

/// What a swing does to a body that has no `knockback` of its own.
impl Default for Knockback {
    fn default() -> Self {
        Self { velocity: Vector::new(6, 4), ticks: Fixed::from(SECONDS).ticks() }
    }
}

impl Knockback {
    /// The fields that bring this block with them.
    pub const FIELDS: &[&str] = &["knockback"];

    /// Throws a body away from a point. A weightless one goes only sideways, since it would not come down.
    pub fn throw(&self, body: &mut EntityMut, from: Vector) {
        if self.velocity == Vector::ZERO || !body.is_body() {
            return;
        }
        // Nothing slows a body that does not walk, so it is made to walk at no speed.
        let stands = body.heading() == Heading::Still && !super::walks_by_itself(body);
        if stands && !body.has_tag("character") {
            body.set_heading(Heading::Still);
        }
        if body.gravity() != 0 {
            return body.knock_back(from, self.velocity, self.ticks);
        }
        let away = match Heading::of(body.bounds().center().x - from.x) {
            Heading::Still => body.facing().reversed(),
            away => away,
        };
        body.set_velocity((away.times(self.velocity.x), 0));
        body.suspend_steering(self.ticks);
    }
}

impl Block for Knockback {
    const NAME: &str = "knockback";
    /// After `health` has had its say.
    const PHASE: Phase = Phase::Late;
    const FEELS_CONTACTS: bool = false;
    type State = ();

    fn read(fields: &mut Fields) -> Self {
        let velocity = fields.vector(
            "knockback",
            "Units/s, away and up, at which a body is thrown by harm that it survives. Without this, only `melee` throws it, at [6, 4].",
        );
        Self {
            velocity: velocity.unwrap_or_default(),
            ticks: fields.ticks(
                "knockback_time",
                SECONDS,
                "Seconds after its `knockback` in which it cannot steer.",
            ),
        }
    }

    fn hurt(&self, _: &mut (), me: &mut EntityMut, damage: &mut u32) {
        if *damage > 0 || !me.is_alive() {
            return;
        }
        // A fast shot may have passed the middle already. Terrain has no one place, so it throws backwards.
        let source = me.hurt_by().filter(|it| !it.is_terrain());
        let from = source.map_or(me.bounds().center(), |it| it.bounds().center() - it.moved());
        self.throw(me, from);
    }
}
