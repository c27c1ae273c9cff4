//! Plays a route as a person would, who has strayed a little from it.
//!
//! In the air, it holds what the route held. On the ground, it goes on from the step of the route that
//! was at the same place, or else walks to the next place that the route stood on. If it has not strayed
//! at all, it gives exactly the route's inputs.

use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, EntityRef, Fixed, Heading, Input, Layers, Side, Vector, World};

use super::trace::{Place, Step, Trace};
use crate::stock;

/// It looks so many ticks back and ahead for the place where it is.
const SIGHT: usize = 90;
/// About how many ticks of its speed it takes to stop.
const BRAKING: i32 = 3;

#[derive(Clone)]
pub(super) struct Follower<'a> {
    route: &'a Trace,
    /// The index of the route's next input.
    pub(super) cursor: usize,
    /// It does not go back before this step.
    earliest: usize,
    /// The last step that it knows of. There it goes on holding the input before.
    end: usize,
}

/// Where a follower is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bearing {
    /// At the place of this step of the route.
    At(usize),
    /// On the ground, but off the route.
    Astray,
    InAir,
}

impl<'a> Follower<'a> {
    pub(super) fn new(route: &'a Trace, cursor: usize, earliest: usize, end: usize) -> Self {
        Self { route, cursor: cursor.min(end), earliest, end }
    }

    /// The input for a character in `world` as it is `now`, and where that is.
    pub(super) fn next(&mut self, world: &World, now: &Step) -> (Input, Bearing) {
        let (steps, inputs) = (&self.route.steps, &self.route.inputs);
        let bearing = now.place.map_or(Bearing::InAir, |place| self.locate(world, now, place));
        match bearing {
            Bearing::At(step) => self.cursor = step,
            Bearing::Astray => return (self.walk_back(world, now), bearing),
            Bearing::InAir if self.cursor > 0 && steps[self.cursor].place.is_some() => {
                // It has yet to land.
                if steps[self.cursor - 1].place.is_none() {
                    return (inputs[self.cursor - 1], bearing);
                }
            }
            Bearing::InAir => {}
        }
        let at = self.cursor.min(self.end - 1);
        self.cursor = at + 1;
        // A jump that the route only goes on holding would be a new one.
        let is_stale = steps[at].held.has(Input::JUMP) && !now.held.has(Input::JUMP);
        (if is_stale { inputs[at].without(Input::JUMP) } else { inputs[at] }, bearing)
    }

    fn locate(&self, world: &World, now: &Step, place: Place) -> Bearing {
        let (steps, character) = (&self.route.steps, world.character());
        let distance = |step: usize| {
            let other = &steps[step];
            let is_opposed = other.velocity.x.sign() * now.velocity.x.sign() < 0;
            other.place.filter(|_| other.level == now.level && !is_opposed)?.distance(place)
        };
        let stride = now.velocity.x.abs().max(now.velocity.y.abs()).per_tick();
        let tolerance = stride.max(character.bounds().size().x / 6);
        if distance(self.cursor).is_some_and(|it| it <= tolerance / 2) {
            return Bearing::At(self.cursor);
        }
        let first = self.earliest.max(self.cursor.saturating_sub(SIGHT));
        let near = (first..=self.end.min(self.cursor + SIGHT)).filter_map(|step| {
            let distance = distance(step).filter(|&it| it <= tolerance)?;
            // Where the route passes a place twice, the nearer in time is meant.
            Some((distance + tolerance / 32 * step.abs_diff(self.cursor) as i32, step))
        });
        near.min().map_or(Bearing::Astray, |(_, step)| Bearing::At(step))
    }

    /// Heads for the next place that the route stood on, or else for its end.
    fn walk_back(&mut self, world: &World, now: &Step) -> Input {
        let steps = &self.route.steps;
        let next = (self.cursor..self.end).find(|&it| steps[it].place.is_some());
        let next = next.unwrap_or(self.end);
        let target = steps[next].place.map_or(steps[next].position, |it| it.position(world));
        // The route's waits go by meanwhile.
        if self.cursor < self.end && steps[self.cursor + 1].place == steps[self.cursor].place {
            self.cursor += usize::from(next == self.cursor);
        }
        let (way, character) = (target - now.position, world.character());
        let is_off = |length: Fixed| length.abs() > character.bounds().size().x / 12;
        let vertical = match way.y.sign() {
            _ if character.is_grounded() || !is_off(way.y) => Input::NONE,
            1 => Input::UP,
            _ => Input::DOWN,
        };
        // It slows down for a place where the route is slower.
        let excess = Heading::of(way.x).times(now.velocity.x - steps[next].velocity.x);
        let coasts = (vertical != Input::NONE && !is_off(way.x))
            || (next < self.end && excess.per_tick() * BRAKING > way.x.abs());
        vertical | stock::towards(if coasts { Heading::Still } else { Heading::of(way.x) })
    }
}

/// Whether there is a floor all the `way` from a position, with no wall or hazard. On a slope it is a guess.
pub(super) fn can_walk(world: &World, position: Vector, way: Vector) -> bool {
    let start = Aabb::at(position, world.character().bounds().size());
    let finds = |area: Aabb, is_it: fn(EntityRef) -> bool| {
        let mut found = false;
        world.each_overlapping(area, Layers::ALL, |other, _| {
            found |= !other.is_body() && is_it(other)
        });
        found
    };
    let is_obstacle = |it: EntityRef| it.solidity() == Solidity::Solid || it.has_tag("deathtouch");
    let strides = (way.x.abs().steps() / start.size().x.steps()).clamp(1, 64);
    let mut floors =
        (1..=strides).map(|it| start.moved(way.fraction(it, strides)).beyond(Side::Bottom, 0.1));
    let is_floor = |it: EntityRef| it.solidity() != Solidity::Open && !it.has_tag("deathtouch");
    if way.y == 0 {
        !finds(start.swept(way), is_obstacle) && floors.all(|it| finds(it, is_floor))
    } else {
        way.y.abs() <= way.x.abs()
            && [start, start.moved(way)]
                .into_iter()
                .any(|it| finds(it.grown(0.1), |it| it.is_slope()))
    }
}
