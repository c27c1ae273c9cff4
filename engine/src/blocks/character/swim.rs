use super::{Jump, refill};
use crate::blocks::Zone;
use crate::prelude::*;

/// Floats and steers in a liquid [`Zone`], and jumps out at its surface.
#[derive(Clone, Copy, Debug)]
pub struct Swim {
    speed: Fixed,
    float_speed: Fixed,
}

/// In units/s², up and down.
const ACCELERATION: i32 = 40;
/// How far below the surface its centre floats, in units.
const FLOATING_DEPTH: f64 = 0.125;
/// How near the surface its centre must be for a full jump, in units.
const JUMPING_DEPTH: f64 = 0.625;
/// The height, out of water, of the jump that a stroke equals.
const STROKE: f64 = 0.625;
/// Near the surface, it rises at no more than the distance left times this.
const SURFACING_RATE: i32 = 8;

impl Swim {
    /// How far its centre is below the surface, counting no further than a unit; `None` out of the liquid.
    fn depth(me: &EntityMut) -> Option<Fixed> {
        let center = me.bounds().center();
        let top_at = |y| Zone::liquid_at(me.world_ref(), Vector::new(center.x, y), me.facing());
        let mut surface = top_at(center.y)?;
        while let Some(higher) = (surface - center.y < 1).then(|| top_at(surface)).flatten() {
            surface = higher;
        }
        Some((surface - center.y).min(Fixed::ONE))
    }
}

impl Block for Swim {
    const NAME: &str = "swim";
    const DOC: &str = "Lets a character float in `water`, steer up and down, and jump out. Meanwhile it is tagged `swimming`.";
    /// Before an air jump, which should not be spent on a stroke.
    const PHASE: Phase = Phase::Early;
    const FEELS_CONTACTS: bool = false;
    /// Whether it is tagged `swimming`.
    type State = bool;

    fn read(fields: &mut Fields) -> Self {
        Self {
            speed: fields.amount("swim_speed", 5, "Units/s up or down."),
            float_speed: fields.number(
                "float_speed",
                2.5,
                "Units/s at which it rises with neither held; below 0 it sinks.",
            ),
        }
    }

    fn update(&self, is_swimming: &mut bool, me: &mut EntityMut) {
        let depth = Self::depth(me).filter(|_| !me.has_tag("climbing"));
        if std::mem::replace(is_swimming, depth.is_some()) != depth.is_some() {
            me.set_tag("swimming", depth.is_some());
        }
        let Some(depth) = depth else { return };
        refill(me);
        if Jump::is_wanted(me) {
            let full = me.block::<Jump>().map_or(Fixed::ZERO, |jump| jump.height);
            return Jump::start(me, if depth <= JUMPING_DEPTH { full } else { STROKE.into() });
        }
        let wanted = match if me.is_steering_suspended() { 0 } else { me.held().vertical() } {
            0 => self.float_speed,
            direction => self.speed * direction,
        };
        let wanted = wanted.min((depth - FLOATING_DEPTH) * SURFACING_RATE);
        me.set_velocity_y(me.velocity().y.approach(wanted, Fixed::from(ACCELERATION).per_tick()));
        me.scale_gravity(0);
    }

    fn revived(&self, is_swimming: &mut bool, me: &mut EntityMut) {
        *is_swimming = false;
        me.set_tag("swimming", false);
    }

    fn changed(&self, is_swimming: &mut bool, me: &mut EntityMut, _: &Self) {
        me.set_tag("swimming", *is_swimming);
    }
}
