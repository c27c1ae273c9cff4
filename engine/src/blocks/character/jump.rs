use serde::{Deserialize, Serialize};

use super::Running;
use crate::prelude::*;

/// A jump of a given height, cut short on release, with coyote time and a buffer; and the bounce
/// off a stomped enemy. Every character has it.
#[derive(Clone, Copy, Debug)]
pub struct Jump {
    /// In units, with the button held.
    pub height: Fixed,
    cut: Fixed,
    coyote_ticks: u32,
    buffer_ticks: u32,
    stomp_height: Fixed,
    fall_gravity: Fixed,
    hang_speed: Fixed,
}

/// What [`Jump`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct JumpState {
    /// For how many more ticks, this one included, a press that has not been used is good.
    wanted: u32,
    /// For how many more ticks it can jump as if from the ground.
    grace: u32,
    /// The velocity of that ground.
    boost: Vector,
    /// Whether letting go now cuts the rise short.
    rising: bool,
    /// The part of that rise that came from the ground, which is not cut.
    lift: Fixed,
    /// The upward speed that is left of a [launch](EntityMut::launch), which no jump may lower.
    throw: Fixed,
}

impl Jump {
    /// Whether jump was pressed lately and nothing has used the press.
    pub fn is_wanted(me: &EntityMut) -> bool {
        me.state::<Self>().is_some_and(|state| state.wanted > 0)
    }

    /// Uses the press up, and jumps `height` units; letting go cuts it short as usual. Neither
    /// makes it rise more slowly than a spring or a stomp has thrown it.
    pub fn start(me: &mut EntityMut, height: Fixed) {
        let throw = Self::throw(me);
        if let Some(state) = me.state_mut::<Self>() {
            *state = JumpState { rising: true, throw, ..JumpState::default() };
        }
        me.set_velocity_y(jump_speed(height, me.gravity()).max(throw));
        me.emit(EventKind::Jumped, None);
    }

    fn throw(me: &EntityMut) -> Fixed {
        me.state::<Self>().map_or(Fixed::ZERO, |state| state.throw)
    }

    fn leave_ground(&self, state: &mut JumpState, me: &mut EntityMut) {
        let JumpState { boost, throw, .. } = *state;
        *state = JumpState { rising: true, throw, ..JumpState::default() };
        state.lift = boost.y.max(Fixed::ZERO);
        let rise = jump_speed(self.height, me.gravity()) + state.lift;
        me.set_velocity((me.velocity().x + boost.x, rise.max(state.throw)));
        if let Some(run) = me.state_mut::<Running>() {
            run.momentum = boost.x;
        }
        me.set_tag("climbing", false);
        me.emit(EventKind::Jumped, None);
    }

    /// Bends the arc: cut short on release, and lighter or heavier on the way down.
    fn shape_arc(&self, state: &mut JumpState, me: &mut EntityMut) {
        let (rise, is_held) = (me.velocity().y, me.held().has(Input::JUMP));
        state.rising &= rise > state.lift && !me.was_launched();
        if state.rising && !is_held {
            state.rising = false;
            me.set_velocity_y((state.lift + (rise - state.lift) * self.cut).max(state.throw));
        } else if rise < 0 {
            let hangs = is_held && -rise < self.hang_speed;
            me.scale_gravity(if hangs { 0.5.into() } else { self.fall_gravity });
        }
    }
}

impl Block for Jump {
    const NAME: &str = "jump";
    const PHASE: Phase = Phase::Control;
    type State = JumpState;

    fn read(fields: &mut Fields) -> Self {
        Self {
            height: fields.amount("jump_height", 3.25, "Units, with jump held."),
            cut: fields.amount("jump_cut", 0.45, "Multiplies the upward speed when jump is let go; 1 for jumps of one height."),
            coyote_ticks: fields.ticks("coyote_time", 0.1, "Seconds after leaving the ground in which it can still jump."),
            buffer_ticks: fields.ticks("jump_buffer", 0.1, "Seconds for which an early press of jump is remembered."),
            stomp_height: fields.amount("stomp_height", 1.5, "Units that it bounces off a stomped enemy; with jump held, `jump_height` if more. 0 for no bounce."),
            fall_gravity: fields.amount("fall_gravity", 1, "Multiplies gravity on the way down."),
            hang_speed: fields.amount("hang_speed", 0, "Units/s of fall below which gravity is halved while jump is held."),
        }
    }

    fn update(&self, state: &mut JumpState, me: &mut EntityMut) {
        let (rise, left) =
            (me.velocity().y, state.throw - me.gravity().per_tick().max(Fixed::ZERO));
        state.throw = if me.was_launched() { rise } else { left.min(rise) }.max(Fixed::ZERO);
        // The press that drops through a platform is not also a jump.
        let is_pressed =
            me.pressed().has(Input::JUMP) && (!me.is_dropping() || me.has_tag("climbing"));
        state.wanted =
            if is_pressed { self.buffer_ticks + 1 } else { state.wanted.saturating_sub(1) };
        let ladder = me.has_tag("climbing").then_some(Vector::ZERO);
        let footing = me.ground().map(|ground| ground.surface_velocity()).or(ladder);
        match footing {
            Some(boost) => (state.grace, state.boost) = (self.coyote_ticks.max(1), boost),
            None if me.velocity().y > 0 || state.grace <= 1 || me.is_dropping() => {
                (state.grace, state.boost) = (0, Vector::ZERO)
            }
            None => state.grace -= 1,
        }
        if state.wanted > 0 && state.grace > 0 && self.height > 0 {
            self.leave_ground(state, me);
        } else {
            self.shape_arc(state, me);
        }
    }

    fn collided(&self, state: &mut JumpState, me: &mut EntityMut, contact: &Contact) {
        if contact.side == Side::Bottom
            && self.stomp_height > 0
            && me.other(contact.other).is_some_and(|other| other.has_tag("weakhead"))
        {
            let jump = if me.held().has(Input::JUMP) { self.height } else { Fixed::ZERO };
            let height = self.stomp_height.max(jump);
            me.launch((me.velocity().x, jump_speed(height, me.gravity())));
            *state = JumpState::default();
        }
    }
}

/// More jumps before it has to land.
#[derive(Clone, Copy, Debug)]
pub struct AirJump {
    jumps: u32,
    height: Fixed,
}

impl Block for AirJump {
    const NAME: &str = "air_jump";
    const DOC: &str = "Lets a character jump again in the air.";
    const FEELS_CONTACTS: bool = false;
    /// The jumps made since it last had a footing.
    type State = u32;

    fn read(fields: &mut Fields) -> Self {
        Self {
            jumps: fields.count("air_jumps", 1, "How many jumps it has between landings."),
            height: fields.amount("air_jump_height", 2.5, "Units, with jump held."),
        }
    }

    fn update(&self, used: &mut u32, me: &mut EntityMut) {
        if me.is_grounded() || me.was_launched() || me.has_tag("climbing") {
            *used = 0;
        } else if *used < self.jumps
            && Jump::is_wanted(me)
            && Jump::throw(me) <= jump_speed(self.height, me.gravity())
        {
            *used += 1;
            Jump::start(me, self.height);
        }
    }
}
