use serde::{Deserialize, Serialize};

use super::{Jump, refill};
use crate::collision::Solidity;
use crate::prelude::*;

/// Hangs from the top of a wall that it falls past while pressing towards it.
#[derive(Clone, Copy, Debug)]
pub struct LedgeGrab {
    reach: Fixed,
}

/// What [`LedgeGrab`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum LedgeState {
    /// It holds nothing.
    #[default]
    Free,
    /// It hangs from a ledge on this side.
    Hanging(Side),
    /// It is pulling itself up the wall on this side, for at most so many more ticks.
    Rising(Side, u32),
    /// The same, once it is above the wall and has only to get onto it.
    Mounting(Side, u32),
}

/// How far above the ledge its feet rise as it pulls itself up, in units.
const CLEARANCE: f64 = 0.25;
/// Units/s towards the ledge meanwhile.
const MOUNTING_SPEED: i32 = 4;
const MOUNTING_TICKS: u32 = 40;

/// The top of the highest column of a solid slope in `area`.
fn top_of_slope(me: &EntityMut, area: Aabb) -> Option<Fixed> {
    let mut top = None;
    me.world_ref().each_overlapping(area, Layers::ALL, |it, column| {
        top = top.max((it.is_slope() && it.solidity() == Solidity::Solid).then_some(column.top));
    });
    top
}

impl LedgeGrab {
    /// Whether it hangs from a ledge.
    pub fn is_hanging(me: &EntityMut) -> bool {
        matches!(me.state::<Self>(), Some(LedgeState::Hanging(_)))
    }

    /// The move that brings its top corner to that of a wall on `side`, if there is one in reach with
    /// room to stand on.
    fn way_to_ledge(&self, me: &EntityMut, side: Side) -> Option<Vector> {
        let bounds = me.bounds();
        // It looks as far down as its next move goes, so that no fall is too fast.
        let below = self.reach.max(-me.velocity().y.per_tick());
        let hands = Aabb { bottom: bounds.top - below, top: bounds.top + self.reach, ..bounds };
        let near = hands.beyond(side, self.reach);
        let wall = me.solids_in(near)?;
        let gap = Some(bounds.gap(side, &wall)).filter(|&gap| gap >= 0)?;
        // Where a slope rises from the edge, it holds the first column and will stand on a later one.
        let edge = match top_of_slope(me, near) {
            Some(_) => me.solids_in(hands.beyond(side, gap + Fixed::STEP))?.top,
            None => wall.top,
        };
        let rise = edge - bounds.top;
        let above =
            bounds.moved((0, edge - bounds.bottom)).swept(side.by(gap + bounds.size().x / 2));
        let above = above.moved((0, top_of_slope(me, above).unwrap_or(edge) - edge));
        let hanging = bounds.moved((0, rise));
        let is_ledge = rise <= self.reach
            && me.solids_in(above).is_none()
            && me.solids_in(hanging.swept((0, -CLEARANCE))).is_none()
            && me.has_foothold(side, self.reach)
            && me.slope_ahead(side, self.reach) == 0;
        is_ledge.then(|| side.by(gap) + Vector::new(0, rise))
    }

    /// Keeps it rising past the wall, where its jump alone would fall short: under a zone's heavy
    /// gravity, say, or beside a rising lift. Returns whether the wall is still there.
    fn rise(&self, me: &mut EntityMut, side: Side) -> bool {
        // A ledge is at least half as deep as the body is wide, so this stops short of what is behind it.
        let reach = self.reach.min(me.bounds().size().x / 2);
        let mut wall_rise = None;
        me.world_ref().each_overlapping(me.bounds().beyond(side, reach), Layers::ALL, |it, _| {
            let is_wall = it.solidity() == Solidity::Solid;
            wall_rise = wall_rise.max(is_wall.then(|| it.surface_velocity().y));
        });
        let Some(wall_rise) = wall_rise.filter(|_| me.slope_ahead(side, reach) == 0) else {
            return false;
        };
        let least = wall_rise + jump_speed(CLEARANCE / 2.0, me.gravity());
        me.set_velocity_y(me.velocity().y.max(least));
        true
    }

    fn hang(&self, me: &mut EntityMut, side: Side) -> LedgeState {
        let lets_go =
            me.held().has(Input::DOWN) || me.held().heading() == side.heading().reversed();
        let way = (!lets_go).then(|| self.way_to_ledge(me, side)).flatten();
        let Some(way) = way else { return LedgeState::Free };
        me.move_by(way);
        refill(me);
        if Jump::is_wanted(me) {
            Jump::start(me, me.block::<Jump>().map_or(Fixed::ZERO, |jump| jump.height));
            LedgeState::Free
        } else if me.held().has(Input::UP) {
            me.set_velocity((0, jump_speed(me.bounds().size().y + CLEARANCE, me.gravity())));
            LedgeState::Rising(side, MOUNTING_TICKS)
        } else {
            me.set_velocity(Vector::ZERO);
            me.scale_gravity(0);
            LedgeState::Hanging(side)
        }
    }
}

impl Block for LedgeGrab {
    const NAME: &str = "ledge_grab";
    const DOC: &str = "Lets a character hang from a ledge that it presses towards, and then jump or go `up`. Meanwhile it is tagged `hanging`.";
    const EVENTS: &[&str] = &["grabbed"];
    /// Before an air jump, which should not be spent on leaving a ledge.
    const PHASE: Phase = Phase::Early;
    const FEELS_CONTACTS: bool = false;
    type State = LedgeState;

    fn read(fields: &mut Fields) -> Self {
        Self {
            reach: fields.amount(
                "ledge_reach",
                0.25,
                "How near its top corner must come to a ledge's, in units.",
            ),
        }
    }

    fn update(&self, state: &mut LedgeState, me: &mut EntityMut) {
        let is_busy = me.is_grounded() || me.was_launched() || me.is_steering_suspended();
        let (before, heading) = (*state, me.held().heading());
        *state = match (before, heading.side()) {
            _ if is_busy || me.has_tag("climbing") || me.has_tag("dashing") => LedgeState::Free,
            (LedgeState::Hanging(side), _) => self.hang(me, side),
            (LedgeState::Rising(side, left @ 1..) | LedgeState::Mounting(side, left @ 1..), _)
                if heading != side.heading().reversed() =>
            {
                me.set_velocity_x(side.heading().times(MOUNTING_SPEED.into()));
                match matches!(before, LedgeState::Rising(..)) && self.rise(me, side) {
                    true => LedgeState::Rising(side, left - 1),
                    false => LedgeState::Mounting(side, left - 1),
                }
            }
            (_, Some(side)) if me.velocity().y <= 0 => self.hang(me, side),
            _ => LedgeState::Free,
        };
        let [hung, hangs] = [before, *state].map(|it| matches!(it, LedgeState::Hanging(_)));
        if hung != hangs {
            me.set_tag("hanging", hangs);
        }
        if hangs && !hung {
            me.emit(EventKind::Custom("grabbed"), None);
        }
    }

    fn revived(&self, state: &mut LedgeState, me: &mut EntityMut) {
        *state = LedgeState::Free;
        me.set_tag("hanging", false);
    }

    fn changed(&self, state: &mut LedgeState, me: &mut EntityMut, _: &Self) {
        me.set_tag("hanging", matches!(state, LedgeState::Hanging(_)));
    }
}
