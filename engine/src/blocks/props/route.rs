use serde::{Deserialize, Serialize};

use crate::WORLD_REACH;
use crate::prelude::*;

/// Follows a `path` or a `travel`, through anything. Any entity that has either field has this block.
///
/// The route starts where the entity is, and goes on through the points. It starts again if the entity is
/// [moved](EntityMut::move_to), or given other points.
#[derive(Clone, Debug)]
pub struct Route {
    points: Vec<Vector>,
    /// Whether the points are measured from its own start, rather than from the origin.
    is_relative: bool,
    speed: Fixed,
    wait_ticks: u32,
    loops: bool,
}

/// What [`Route`] remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RouteState {
    /// Where it started, measured from the entity's home. `None` until it does.
    start: Option<Vector>,
    /// How many stops it has passed in this lap.
    leg: u32,
    /// The distance covered since the last stop, times 60, so that no speed is rounded.
    along: Fixed,
    waiting: u32,
}

impl RouteState {
    /// Whether the route has started anywhere but at the entity's home.
    pub fn is_displaced(&self) -> bool {
        self.start.is_some_and(|start| start != Vector::ZERO)
    }
}

impl Route {
    /// Whether an entity made from this spec has a route.
    pub fn is_in(spec: &Spec) -> bool {
        spec.has_path()
    }

    /// The points of the world that it passes through, if it was placed at `start`.
    pub fn points(&self, start: Vector) -> impl Iterator<Item = Vector> {
        let origin = if self.is_relative { start } else { Vector::ZERO };
        self.points.iter().map(move |&point| origin + point)
    }

    /// Starts again from where the entity is, unless that is where the route left it.
    fn restart_if_moved(&self, state: &mut RouteState, me: &EntityMut) {
        let lap = Lap::of(self, state, me);
        if lap.stops() < 2 || lap.position(state) != me.bounds().position() {
            *state = RouteState::default();
        }
    }
}

/// The stops of one lap.
struct Lap<'a> {
    start: Vector,
    /// Whether `start` is a stop before the first point, and not that point itself.
    has_extra_stop: bool,
    route: &'a Route,
}

impl<'a> Lap<'a> {
    /// The lap of an entity. If its route has not started, it starts here.
    fn of(route: &'a Route, state: &mut RouteState, me: &EntityMut) -> Self {
        let home = me.home().map_or(Vector::ZERO, |home| home.position());
        let start = home + *state.start.get_or_insert_with(|| me.bounds().position() - home);
        Self { start, has_extra_stop: route.points(start).next() != Some(start), route }
    }

    fn stops(&self) -> usize {
        self.route.points.len() + usize::from(self.has_extra_stop)
    }

    fn legs(&self) -> usize {
        if self.route.loops { self.stops() } else { 2 * (self.stops() - 1) }
    }

    /// Where it is after so many legs.
    fn stop(&self, legs: usize) -> Vector {
        let leg = legs % self.legs();
        let origin = if self.route.is_relative { self.start } else { Vector::ZERO };
        match if leg < self.stops() { leg } else { self.legs() - leg } {
            0 => self.start,
            stop => origin + self.route.points[stop - usize::from(self.has_extra_stop)],
        }
    }

    /// The start of the present leg, and the way to its end.
    fn leg(&self, state: &RouteState) -> (Vector, Vector) {
        let from = self.stop(state.leg as usize);
        (from, self.stop(state.leg as usize + 1) - from)
    }

    fn position(&self, state: &RouteState) -> Vector {
        let (from, way) = self.leg(state);
        from + way.fraction(state.along.steps(), way.length().per_second().steps().max(1))
    }

    /// Goes a tick further, and returns where that is.
    fn advance(&self, state: &mut RouteState) -> Vector {
        match state.waiting {
            0 => state.along += self.route.speed,
            _ => state.waiting -= 1,
        }
        // At most a lap in a tick, however short the lap.
        for _ in 0..self.legs() {
            let (from, way) = self.leg(state);
            let length = way.length().per_second();
            if state.along < length {
                return from + way.fraction(state.along.steps(), length.steps());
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
        let path = fields.points(
            "path",
            "Points through which its bottom-left corner travels, from where it is, and back.",
        );
        let travel = fields.points(
            "travel",
            "A `path` measured from where it starts, which suits a type or a tile: [[0, 3]] is 3 up and back.",
        );
        for (name, points) in [("path", &path), ("travel", &travel)] {
            if points.as_ref().is_some_and(Vec::is_empty) {
                fields.complain(name, format!("`{name}` needs at least one point"));
            }
        }
        if path.is_some() && travel.is_some() {
            fields.complain("travel", "give `path` or `travel`, not both");
        }
        Self {
            is_relative: travel.is_some(),
            points: travel.or(path).unwrap_or_default(),
            speed: fields.amount("speed", 3, "Units/s along its `path`."),
            wait_ticks: fields.ticks("wait", 0, "Seconds that it waits on reaching each point of its `path`."),
            loops: fields.flag("loop", false, "Whether it goes from the last point of its `path` straight to the start, rather than back."),
        }
    }

    fn update(&self, state: &mut RouteState, me: &mut EntityMut) {
        if me.was_relocated() {
            self.restart_if_moved(state, me);
        }
        let lap = Lap::of(self, state, me);
        if lap.stops() < 2 {
            return me.rest();
        }
        let movement = lap.advance(state) - me.bounds().position();
        me.set_velocity((movement.x.per_second(), movement.y.per_second()));
    }

    /// It goes on from where it died.
    fn revived(&self, _: &mut RouteState, _: &mut EntityMut) {}

    fn changed(&self, state: &mut RouteState, me: &mut EntityMut, _: &Self) {
        self.restart_if_moved(state, me);
    }

    fn save(&self, state: &RouteState) -> Option<Value> {
        let start = state.start.filter(|_| state.is_displaced()).map(|it| [it.x, it.y]);
        let progress = [f64::from(state.leg), state.along.to_f64(), f64::from(state.waiting)];
        let start = start.into_iter().flatten().map(Fixed::to_f64);
        Some(Vec::from_iter(progress.into_iter().chain(start)).into())
    }

    fn restore(&self, state: &mut RouteState, me: &mut EntityMut, saved: &Value) {
        if let [leg, along, waiting, start @ ..] = saved.items() {
            let number = |it: &Value| Fixed::from(it.as_number().unwrap_or_default());
            let [x, y] = [0, 1].map(|axis| start.get(axis).map_or(Fixed::ZERO, number));
            *state = RouteState {
                start: Some(Vector::new(x, y).within(2 * WORLD_REACH)),
                leg: leg.to_count(),
                along: number(along).max(Fixed::ZERO),
                waiting: waiting.to_count(),
            };
            self.restart_if_moved(state, me);
        }
    }
}
