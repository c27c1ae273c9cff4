use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// Left and right, with inertia. Every character has it.
#[derive(Clone, Copy, Debug)]
pub struct Running {
    /// The top speed, in units a second.
    pub speed: Fixed,
    acceleration: Fixed,
    deceleration: Fixed,
    air_control: Fixed,
}

/// What [`Running`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RunningState {
    /// The part of its velocity that came from moving ground. It lasts until it lands or steers against it.
    pub momentum: Fixed,
}

/// Speed above the top speed, as from a dash or a spring, fades this much more slowly while it is wanted.
const OVERSPEED_DRAG: f64 = 0.4;

impl Block for Running {
    const NAME: &str = "run";
    const PHASE: Phase = Phase::Control;
    const FEELS_CONTACTS: bool = false;
    type State = RunningState;

    fn read(fields: &mut Fields) -> Self {
        Self {
            speed: fields.amount("speed", 8, "The top running speed, in units/s."),
            acceleration: fields.amount("acceleration", 96, "Units/s² while a direction is held."),
            deceleration: fields.amount(
                "deceleration",
                120,
                "Units/s² while none is, or the opposite one.",
            ),
            air_control: fields.amount("air_control", 0.7, "Multiplies both in the air."),
        }
    }

    fn update(&self, state: &mut RunningState, me: &mut EntityMut) {
        let (heading, mut velocity) = (me.held().heading(), me.velocity().x);
        let ground = me.ground().map(|ground| (ground.friction(), ground.surface_velocity().x));
        let grip = ground.map_or(self.air_control, |(friction, _)| friction);
        if let Some((_, ground_velocity)) = ground {
            // Moving ground carries it again, so what that ground once gave would count twice.
            if ground_velocity.sign() == state.momentum.sign() {
                velocity -= state.momentum;
            }
            state.momentum = Fixed::ZERO;
        } else if velocity == 0 || heading.times(state.momentum) < 0 {
            state.momentum = Fixed::ZERO;
        }
        let target = heading.times(self.speed) + state.momentum;
        let rate = if heading.times(velocity - target) > 0 {
            self.deceleration * OVERSPEED_DRAG
        } else if heading == Heading::Still || heading.times(velocity) < 0 {
            self.deceleration
        } else {
            self.acceleration
        };
        me.set_velocity_x(velocity.approach(target, (rate * grip).per_tick()));
        me.face(heading);
    }
}
