use crate::prelude::*;

/// Down makes the character shorter and slower. It stands again only where there is room.
#[derive(Clone, Copy, Debug)]
pub struct Crouch {
    height: Fixed,
    speed: Fixed,
}

impl Crouch {
    fn crouched(&self, height: Fixed) -> Fixed {
        (height * self.height.min(Fixed::ONE)).max(Fixed::STEP)
    }
}

impl Block for Crouch {
    const NAME: &str = "crouch";
    const DOC: &str =
        "Lets a character duck and crawl on `down`. It stands again only where there is room.";
    /// Before a dash, so that the crawling speed does not hold one back.
    const PHASE: Phase = Phase::Early;
    const FEELS_CONTACTS: bool = false;
    type State = ();

    fn read(fields: &mut Fields) -> Self {
        Self {
            height: fields.amount(
                "crouch_height",
                0.5,
                "Its height when crouching, as a fraction of its full height.",
            ),
            speed: fields.amount("crouch_speed", 3, "The fastest crawl, in units/s."),
        }
    }

    fn update(&self, _: &mut (), me: &mut EntityMut) {
        let (bounds, size) = (me.bounds(), me.bounds().size());
        let Some(full_height) = me.home().map(|home| home.size().y) else { return };
        let is_low = size.y < full_height;
        let wants =
            me.held().has(Input::DOWN) && (is_low || me.is_grounded()) && !me.has_tag("climbing");
        let crouches = wants
            || (is_low && me.solids_in(bounds.beyond(Side::Top, full_height - size.y)).is_some());
        if crouches != is_low {
            me.set_size((size.x, if crouches { self.crouched(full_height) } else { full_height }));
        }
        me.set_tag("crouching", crouches);
        if crouches && me.is_grounded() {
            me.set_velocity_x(me.velocity().x.clamp(-self.speed, self.speed));
        }
    }

    /// A new size comes at its full height, which may not fit where it is crouching.
    fn changed(&self, _: &mut (), me: &mut EntityMut, _: &Self) {
        if let Some(full) = me.home().map(|home| home.size()).filter(|_| me.has_tag("crouching")) {
            me.set_size((me.bounds().size().x, self.crouched(full.y)));
        }
    }

    fn smallest_size(&self, size: Vector) -> Vector {
        Vector::new(size.x, self.crouched(size.y))
    }
}
