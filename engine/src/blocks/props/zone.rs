//! A zone notes the bodies in it as contacts take effect, and changes their next move.
//!
//! A body is in a zone when its centre is. So of several zones that tile an area, as the cells of a
//! text map do, exactly one acts on it.

use smallvec::SmallVec;

use crate::blocks::Running;
use crate::prelude::*;

/// A place in which bodies weigh more or less, are slowed, or are blown along.
#[derive(Clone, Copy, Debug)]
pub struct Zone {
    gravity_scale: Fixed,
    drag: Fixed,
    wind: Vector,
    is_liquid: bool,
}

/// How quickly a wind brings a body up or down to its own speed, in units/s².
const WIND_ACCELERATION: i32 = 60;
/// The drag that halves a character's running speed.
const HALVING_DRAG: i32 = 4;

/// Whether a box holds a point. On an upright edge, the point is on the side that `facing` says, so
/// that a mirrored level plays the same.
fn holds(area: &Aabb, point: Vector, facing: Heading) -> bool {
    let x = if facing == Heading::Left { point.x - Fixed::STEP } else { point.x };
    (area.left..area.right).contains(&x) && (area.bottom..area.top).contains(&point.y)
}

impl Zone {
    /// The block `water`.
    pub fn water(spec: Spec) -> Spec {
        spec.or("liquid", true).or("gravity_scale", 0.3).or("drag", 3).with::<Self>()
    }

    /// The height of the top of the liquid zone that holds a point, if one does. Another may lie on it.
    pub fn liquid_at(world: &World, point: Vector, facing: Heading) -> Option<Fixed> {
        let (around, mut top) = (Aabb::at(point, Vector::ZERO).grown(Fixed::STEP), None);
        world.each_overlapping(around, Layers::ALL, |it, area| {
            if it.block::<Self>().is_some_and(|it| it.is_liquid) && holds(&area, point, facing) {
                top = top.max(Some(area.top));
            }
        });
        top
    }

    fn act_on(&self, body: &mut EntityMut) {
        let mut velocity = body.velocity() * (Fixed::ONE - self.drag.per_tick()).max(Fixed::ZERO);
        // Running would win back all that drag takes, so its top speed is lowered too.
        if let Some(running) = body.block::<Running>().filter(|_| self.drag > 0) {
            let most = running.speed * HALVING_DRAG / (self.drag + HALVING_DRAG);
            velocity.x = velocity.x.clamp(-most, most);
        }
        body.scale_gravity(self.gravity_scale);
        if self.wind.y != 0 && (self.wind.y - velocity.y).sign() != -self.wind.y.sign() {
            velocity.y =
                velocity.y.approach(self.wind.y, Fixed::from(WIND_ACCELERATION).per_tick());
            body.scale_gravity(i32::from(self.wind.y < 0));
        }
        body.set_velocity(velocity);
    }

    /// Reports a body that has come into the liquid, or out of it, in its last move.
    fn splash(me: &mut EntityMut, body: Entity, is_inside: bool) {
        let Some(it) = me.other(body) else { return };
        let (now, facing) = (it.bounds().center(), it.facing());
        let before = now - it.moved();
        let was_inside = holds(&me.bounds(), before, facing);
        let outside = if is_inside { before } else { now };
        if was_inside != is_inside && Self::liquid_at(me.world_ref(), outside, facing).is_none() {
            let own = me.handle();
            me.other_mut(body).into_iter().for_each(|mut it| it.emit(SPLASHED, Some(own)));
        }
    }
}

const SPLASHED: EventKind = EventKind::Custom("splashed");

impl Block for Zone {
    const NAME: &str = "zone";
    const DOC: &str = "Changes the gravity, drag and wind of each body whose centre is in it.";
    const EVENTS: &[&str] = &["splashed"];
    /// The bodies that were in it when things last moved.
    type State = SmallVec<[Entity; 1]>;

    fn fill(spec: Spec) -> Spec {
        spec.or("solid", false).rectangle()
    }

    fn read(fields: &mut Fields) -> Self {
        Self {
            gravity_scale: fields.number("gravity_scale", 1, "Multiplies gravity; 0.3 in `water`."),
            drag: fields.amount(
                "drag",
                0,
                "Takes this many sixtieths of a body's velocity on each tick, and slows running; 3 in `water`.",
            ),
            wind: fields
                .vector(
                    "wind",
                    "Units/s. It carries bodies sideways, and brings them up or down to its speed.",
                )
                .unwrap_or_default(),
            is_liquid: fields.flag(
                "liquid",
                false,
                "Whether bodies splash into it, and can `swim` in it; true for `water`.",
            ),
        }
    }

    fn collided(&self, inside: &mut Self::State, me: &mut EntityMut, contact: &Contact) {
        let area = me.bounds();
        let Some(mut body) = me.other_mut(contact.other).filter(|it| it.is_body()) else { return };
        if inside.contains(&contact.other) {
            return;
        }
        let is_inside = holds(&area, body.bounds().center(), body.facing());
        if is_inside {
            inside.push(contact.other);
            self.act_on(&mut body);
        }
        if self.is_liquid {
            Self::splash(me, contact.other, is_inside);
        }
    }

    /// The wind moves bodies here, since a move while contacts take effect would add more of those.
    fn update(&self, inside: &mut Self::State, me: &mut EntityMut) {
        let area = me.bounds();
        for body in inside.drain(..).filter(|_| self.wind.x != 0) {
            let is_blown = |it: &EntityMut| it.bounds().overlaps(&area) && !it.has_tag("climbing");
            if let Some(mut body) = me.other_mut(body).filter(is_blown) {
                body.move_by((self.wind.x.per_tick(), 0));
            }
        }
        me.rest();
    }
}
