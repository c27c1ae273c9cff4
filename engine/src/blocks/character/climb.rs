use crate::prelude::*;

/// Ladders: up or down takes hold of one, and a jump lets go. Every character has it.
#[derive(Clone, Copy, Debug)]
pub struct Climb {
    speed: Fixed,
}

impl Block for Climb {
    const NAME: &str = "climb";
    const PHASE: Phase = Phase::Control;
    type State = ();

    fn read(fields: &mut Fields) -> Self {
        Self {
            speed: fields.amount("climb_speed", 5, "Units/s on a ladder; 0 if it cannot climb."),
        }
    }

    fn update(&self, _: &mut (), me: &mut EntityMut) {
        let (direction, was_climbing) = (me.held().vertical(), me.has_tag("climbing"));
        // Faster than it could climb, it is still on its way up from a jump.
        let reaches = direction != 0 && self.speed > 0 && me.velocity().y <= self.speed;
        if !was_climbing && !reaches {
            return;
        }
        let (bounds, stride) = (me.bounds(), self.speed.per_tick());
        let ladder = me.ladders_in(bounds);
        let below =
            (direction < 0).then(|| me.ladders_in(bounds.beyond(Side::Bottom, stride))).flatten();
        let descends = below.is_some() && me.drop_through();
        let holds = !me.was_launched()
            && (descends || (ladder.is_some() && (direction > 0 || !me.is_grounded())));
        me.set_tag("climbing", holds);
        if !holds {
            if was_climbing && !me.was_launched() {
                me.set_velocity_y(0);
            }
            return;
        }
        // It stops exactly at either end, so that it neither hops off the top nor sinks through a floor.
        let rise = match (direction, below) {
            (1, _) => me
                .ladders_in(bounds.swept((0, stride)))
                .map_or(stride, |ladder| stride.min(ladder.top - bounds.bottom)),
            (_, Some(below)) => (-stride).max(below.bottom - bounds.bottom),
            _ => stride * direction,
        };
        me.set_velocity((me.held().heading().times(self.speed), rise.per_second()));
        // A jump off the ladder follows in this same tick, and needs its gravity to reach the right height.
        if !me.pressed().has(Input::JUMP) {
            me.scale_gravity(0);
        }
    }

    fn collided(&self, _: &mut (), me: &mut EntityMut, contact: &Contact) {
        if contact.solid && contact.side == Side::Bottom && !me.held().has(Input::UP) {
            me.set_tag("climbing", false);
        }
    }

    fn revived(&self, _: &mut (), me: &mut EntityMut) {
        me.set_tag("climbing", false);
    }
}

/// Down and jump together drop through a one-way platform. Every character has it.
#[derive(Clone, Copy, Debug)]
pub struct DropThrough {
    is_allowed: bool,
}

impl Block for DropThrough {
    const NAME: &str = "drop_through";
    const PHASE: Phase = Phase::Control;
    const FEELS_CONTACTS: bool = false;
    type State = ();

    fn read(fields: &mut Fields) -> Self {
        Self {
            is_allowed: fields.flag(
                "drop_through",
                true,
                "Whether down and jump together drop through a one-way platform.",
            ),
        }
    }

    fn update(&self, _: &mut (), me: &mut EntityMut) {
        if !(self.is_allowed && me.held().has(Input::DOWN) && me.pressed().has(Input::JUMP)) {
            return;
        }
        // It starts at the speed of a sinking platform, which would otherwise stay under its feet.
        if let Some(sinking) =
            me.ground().map(|ground| ground.surface_velocity().y.min(Fixed::ZERO))
            && me.drop_through()
        {
            me.set_velocity_y(sinking);
        }
    }
}
