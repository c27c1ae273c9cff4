use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// Follows a `path`, through anything. Any entity that has that field has this block.
///
/// The route starts where the entity was placed, and goes on through the points.
#[derive(Clone, Debug)]
pub struct Route {
    points: Vec<Vector>,
    speed: Fixed,
    wait_ticks: u32,
    loops: bool,
}

/// What [`Route`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RouteState {
    /// How many stops it has passed in this lap.
    leg: u32,
    /// The distance covered since the last stop, times 60, so that no speed is rounded.
    along: Fixed,
    waiting: u32,
}

/// The stops of one lap.
struct Lap<'a> {
    /// Where it starts, if that is not the first point.
    home: Option<Vector>,
    route: &'a Route,
}

impl Lap<'_> {
    fn stops(&self) -> usize {
        self.route.points.len() + usize::from(self.home.is_some())
    }

    fn legs(&self) -> usize {
        if self.route.loops { self.stops() } else { 2 * (self.stops() - 1) }
    }

    /// Where it is after so many legs.
    fn stop(&self, legs: usize) -> Vector {
        let leg = legs % self.legs();
        match (if leg < self.stops() { leg } else { self.legs() - leg }, self.home) {
            (0, Some(home)) => home,
            (stop, home) => self.route.points[stop - usize::from(home.is_some())],
        }
    }

    /// Goes a tick further, and returns where that is.
    fn advance(&self, state: &mut RouteState) -> Vector {
        match state.waiting {
            0 => state.along += self.route.speed,
            _ => state.waiting -= 1,
        }
        // At most a lap in a tick, however short the lap.
        for _ in 0..self.legs() {
            let (from, to) = (self.stop(state.leg as usize), self.stop(state.leg as usize + 1));
            let length = (to - from).length().per_second();
            if state.along < length {
                return from + (to - from).fraction(state.along.steps(), length.steps());
            }
            state.leg = ((state.leg as usize + 1) % self.legs()) as u32;
            state.along -= length;
            if self.route.wait_ticks > 0 && length > 0 {
                (state.along, state.waiting) = (Fixed::ZERO, self.route.wait_ticks);
            }
        }
        state.along = Fixed::ZERO;
        self.stop(state.leg as usize)
    }
}

impl Block for Route {
    const NAME: &str = "route";
    const PHASE: Phase = Phase::Control;
    const FEELS_CONTACTS: bool = false;
    type State = RouteState;

    fn read(fields: &mut Fields) -> Self {
        let points = fields.points(
            "path",
            "Points through which its bottom-left corner travels, from where it is, and back.",
        );
        if points.as_ref().is_some_and(Vec::is_empty) {
            fields.complain("path", "`path` needs at least one point");
        }
        Self {
            points: points.unwrap_or_default(),
            speed: fields.amount("speed", 3, "Units/s along its `path`."),
            wait_ticks: fields.ticks("wait", 0, "Seconds that it waits on reaching each point of its `path`."),
            loops: fields.flag("loop", false, "Whether it goes from the last point of its `path` straight to the start, rather than back."),
        }
    }

    fn update(&self, state: &mut RouteState, me: &mut EntityMut) {
        let home =
            me.home().map(|home| home.position()).filter(|home| self.points.first() != Some(home));
        let lap = Lap { home, route: self };
        if lap.stops() < 2 {
            return me.rest();
        }
        let movement = lap.advance(state) - me.bounds().position();
        me.set_velocity((movement.x.per_second(), movement.y.per_second()));
    }

    /// It goes on from where it died.
    fn revived(&self, _: &mut RouteState, _: &mut EntityMut) {}
}
