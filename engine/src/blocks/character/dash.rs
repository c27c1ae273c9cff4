use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// A short weightless burst in any of eight directions.
#[derive(Clone, Copy, Debug)]
pub struct Dash {
    dashes: u32,
    speed: Fixed,
    end_speed: Fixed,
    ticks: u32,
    cooldown_ticks: u32,
}

/// What [`Dash`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct DashState {
    /// The dashes made since it last had a footing. Set it to zero to give them back.
    pub used: u32,
    /// Of length 1 during a dash, and otherwise zero.
    direction: Vector,
    ticks_left: u32,
    cooldown: u32,
}

impl Dash {
    fn aim(me: &EntityMut) -> Vector {
        let (heading, vertical) = (me.held().heading(), me.held().vertical());
        match (heading, vertical) {
            (Heading::Still, 0) => Vector::new(me.facing().times(Fixed::ONE), 0),
            (Heading::Still, _) | (_, 0) => Vector::new(heading.times(Fixed::ONE), vertical),
            _ => Vector::new(heading.times(Fixed::ONE), vertical) * std::f64::consts::FRAC_1_SQRT_2,
        }
    }
}

impl Block for Dash {
    const NAME: &str = "dash";
    const DOC: &str =
        "Gives a character a short weightless burst, in the direction held, on `dash`.";
    const FEELS_CONTACTS: bool = false;
    type State = DashState;

    fn read(fields: &mut Fields) -> Self {
        Self {
            dashes: fields.count("dashes", 1, "How many dashes it has between landings."),
            speed: fields.amount("dash_speed", 24, "Units/s during a dash."),
            end_speed: fields.amount("dash_end_speed", 10, "Units/s as a dash ends."),
            ticks: fields.ticks("dash_time", 0.15, "Seconds that a dash lasts."),
            cooldown_ticks: fields.ticks(
                "dash_cooldown",
                0.2,
                "Seconds from the start of one dash until the next may start.",
            ),
        }
    }

    fn update(&self, state: &mut DashState, me: &mut EntityMut) {
        state.cooldown = state.cooldown.saturating_sub(1);
        let (own, events) = (me.handle(), me.world_ref().events());
        let mut own_events = events.iter().rev().take_while(|event| event.entity == own);
        let jumped = own_events.any(|event| event.kind == EventKind::Jumped);
        if jumped || me.was_launched() {
            (state.direction, state.ticks_left) = (Vector::ZERO, 0);
        }
        if state.ticks_left == 0
            && (me.is_grounded() || me.was_launched() || me.has_tag("climbing"))
        {
            state.used = 0;
        }
        if me.pressed().has(Input::DASH) && state.used < self.dashes && state.cooldown == 0 {
            *state = DashState {
                used: state.used + 1,
                direction: Self::aim(me),
                ticks_left: self.ticks,
                cooldown: self.cooldown_ticks,
            };
            me.set_tag("climbing", false);
            me.emit(EventKind::Dashed, None);
        }
        me.set_tag("dashing", state.ticks_left > 0);
        if state.ticks_left > 0 {
            state.ticks_left -= 1;
            me.set_velocity(state.direction * self.speed);
            me.scale_gravity(0);
        } else if state.direction != Vector::ZERO {
            me.set_velocity(std::mem::take(&mut state.direction) * self.end_speed);
        }
    }
}
