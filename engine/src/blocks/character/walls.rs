use super::{Jump, LedgeGrab};
use crate::prelude::*;

/// Slows a fall while the character presses against a wall.
#[derive(Clone, Copy, Debug)]
pub struct WallSlide {
    speed: Fixed,
}

impl Block for WallSlide {
    const NAME: &str = "wall_slide";
    const DOC: &str = "Slows a character's fall while it presses against a wall.";
    const FEELS_CONTACTS: bool = false;
    type State = ();

    fn read(fields: &mut Fields) -> Self {
        Self {
            speed: fields.amount(
                "wall_slide_speed",
                4,
                "The fastest fall along a wall, in units/s.",
            ),
        }
    }

    fn update(&self, _: &mut (), me: &mut EntityMut) {
        let is_falling = !me.is_grounded() && me.velocity().y < 0 && !me.has_tag("climbing");
        let is_wall =
            |side| me.room(side, Fixed::STEP) == 0 && me.slope_ahead(side, Fixed::STEP) == 0;
        let slides = is_falling && me.held().heading().side().is_some_and(is_wall);
        me.set_tag("sliding", slides);
        if slides && me.velocity().y - me.gravity().per_tick() <= -self.speed {
            me.set_velocity_y(-self.speed);
            me.scale_gravity(0);
        }
    }
}

/// A jump up and away from a wall.
#[derive(Clone, Copy, Debug)]
pub struct WallJump {
    height: Fixed,
    speed: Fixed,
    reach: Fixed,
    push_ticks: u32,
}

impl Block for WallJump {
    const NAME: &str = "wall_jump";
    const DOC: &str = "Lets a character jump up and away from a wall that would not harm it.";
    /// Before an air jump, which should not be spent where a wall will do.
    const PHASE: Phase = Phase::Early;
    const FEELS_CONTACTS: bool = false;
    /// The way that it was sent, and for how many more ticks.
    type State = (Heading, u32);

    fn read(fields: &mut Fields) -> Self {
        Self {
            height: fields.amount("wall_jump_height", 2.75, "Units, with jump held."),
            speed: fields.amount("wall_jump_speed", 9, "Units/s away from the wall."),
            reach: fields.amount("wall_jump_reach", 0.25, "How near the wall must be, in units."),
            push_ticks: fields.ticks(
                "wall_jump_push",
                0.15,
                "Seconds for which it cannot steer back.",
            ),
        }
    }

    fn update(&self, push: &mut (Heading, u32), me: &mut EntityMut) {
        if me.is_grounded() || me.was_launched() || me.has_tag("climbing") {
            *push = Default::default();
            return;
        }
        let is_near = |side: &Side| me.has_foothold(*side, self.reach);
        let mut sides = [me.facing(), me.facing().reversed()].into_iter().filter_map(Heading::side);
        let is_wanted = Jump::is_wanted(me) && !LedgeGrab::is_hanging(me);
        if let Some(wall) = is_wanted.then(|| sides.find(is_near)).flatten() {
            *push = (wall.heading().reversed(), self.push_ticks.max(1));
            Jump::start(me, self.height);
        }
        if let (away, ticks @ 1..) = *push {
            me.set_velocity_x(away.times(self.speed));
            me.face(away);
            *push = if ticks > 1 { (away, ticks - 1) } else { Default::default() };
        }
    }
}
