//! Small nudges that forgive a near miss. They suit any body, not only a character.

use crate::prelude::*;

/// Slides a rising head, or a dash, around a corner that it would only just have hit. Every character has it.
#[derive(Clone, Copy, Debug)]
pub struct CornerCorrection {
    reach: Fixed,
}

impl CornerCorrection {
    /// Steps to one of `asides`, the shorter way, if that clears the next move towards `ahead`.
    fn dodge(&self, me: &mut EntityMut, ahead: Side, asides: [Side; 2]) {
        let (bounds, velocity) = (me.bounds(), me.velocity());
        let stride = ahead.part_of(velocity).per_tick();
        let path = bounds.beyond(ahead, stride);
        let is_corner = |it: &Aabb| it.top - bounds.bottom > me.slope_ahead(ahead, stride);
        let Some(corner) = me.solids_in(path).filter(is_corner) else { return };
        let nudges = asides.map(|side| (-bounds.gap(side.opposite(), &corner), side));
        let clears = |&(distance, side): &(Fixed, Side)| {
            let is_welcome = distance <= self.reach && side.part_of(velocity) >= 0;
            is_welcome
                && me.room(side, distance) == distance
                && me.solids_in(path.moved(side.by(distance))).is_none()
        };
        if let Some((distance, side)) = nudges.into_iter().filter(clears).min() {
            me.move_by(side.by(distance));
        }
    }
}

impl Block for CornerCorrection {
    const NAME: &str = "corner_correction";
    const PHASE: Phase = Phase::Late;
    const FEELS_CONTACTS: bool = false;
    type State = ();

    fn read(fields: &mut Fields) -> Self {
        Self {
            reach: fields.amount(
                "corner_correction",
                0.25,
                "How far it is nudged around a corner that its head or its dash clips, in units.",
            ),
        }
    }

    fn update(&self, _: &mut (), me: &mut EntityMut) {
        let velocity = me.velocity();
        if velocity.y > 0 {
            self.dodge(me, Side::Top, [Side::Left, Side::Right]);
        } else if let Some(ahead) =
            Heading::of(velocity.x).side().filter(|_| velocity.y == 0 && me.has_tag("dashing"))
        {
            self.dodge(me, ahead, [Side::Top, Side::Bottom]);
        }
    }
}

/// Walks up low steps without jumping.
#[derive(Clone, Copy, Debug)]
pub struct StepUp {
    height: Fixed,
}

impl Block for StepUp {
    const NAME: &str = "step_up";
    const DOC: &str = "Lets a body walk up low steps.";
    const PHASE: Phase = Phase::Late;
    const FEELS_CONTACTS: bool = false;
    type State = ();

    fn read(fields: &mut Fields) -> Self {
        Self {
            height: fields.amount(
                "step_height",
                0.5,
                "The highest step that it walks up, in units.",
            ),
        }
    }

    fn update(&self, _: &mut (), me: &mut EntityMut) {
        let (bounds, velocity) = (me.bounds(), me.velocity());
        let Some(ahead) =
            Heading::of(velocity.x).side().filter(|_| me.is_grounded() && velocity.y <= 0)
        else {
            return;
        };
        let stride = velocity.x.abs().per_tick();
        let path = bounds.beyond(ahead, stride);
        let Some(rise) = me.solids_in(path).map(|step| step.top - bounds.bottom) else { return };
        if rise <= self.height
            && rise > me.slope_ahead(ahead, stride)
            && me.room(Side::Top, rise) == rise
            && me.solids_in(path.moved((0, rise))).is_none()
        {
            me.move_by((0, rise));
        }
    }
}

/// Keeps to the ground down low steps, instead of falling from each.
#[derive(Clone, Copy, Debug)]
pub struct SnapDown {
    depth: Fixed,
}

impl Block for SnapDown {
    const NAME: &str = "snap_down";
    const DOC: &str = "Keeps a body on the ground as it walks down low steps.";
    const PHASE: Phase = Phase::AfterMove;
    const FEELS_CONTACTS: bool = false;
    /// Whether it stood on something after the tick before.
    type State = bool;

    fn read(fields: &mut Fields) -> Self {
        Self {
            depth: fields.amount("snap_depth", 0.5, "The deepest step that it keeps to, in units."),
        }
    }

    fn update(&self, was_grounded: &mut bool, me: &mut EntityMut) {
        // Had it jumped, climbed or dropped through, it would have a vertical velocity.
        if *was_grounded && !me.is_grounded() && me.velocity().y == 0 && !me.has_tag("dashing") {
            let drop = me.room(Side::Bottom, self.depth + Fixed::STEP);
            if drop <= self.depth {
                me.move_by((0, -drop));
            }
        }
        *was_grounded = me.is_grounded();
    }
}
