//! Where the steps of slopes are, as a body that moves sideways meets them. Nothing here moves a body.
//!
//! A slope is a row of boxes. A change of level is a *step* if it is at most [`HIGHEST_STEP`], and a
//! slope's box is on one side of it or the other. So the joins of a slope with level ground are steps,
//! and a kerb or a cliff is not. Only a body that [is near](Space::is_near_slope) a slope takes steps.

use super::body::Body;
use super::query::Collider;
use super::space::Space;
use crate::collision::Obstacle;
use crate::storage::{Flags, class};
use crate::{Aabb, Fixed, Side, Vector};

/// A fifth of a unit, which the boxes of an editor's slope keep within up to a gradient of three.
pub(super) const HIGHEST_STEP: Fixed = Fixed(Fixed::STEPS_PER_UNIT / 5);

/// The box in which a body is near a slope that has these `bounds`. It is wide enough for one that is
/// pushing another onto the slope.
fn vicinity(bounds: &Aabb) -> Aabb {
    bounds.grown(HIGHEST_STEP).swept((2, 0)).swept((-2, 0))
}

/// Finds the steps that the body in `slot` would meet in going towards `side`, from any place.
#[derive(Clone, Copy)]
pub(super) struct StepFinder<'a> {
    pub(super) space: Space<'a>,
    pub(super) slot: usize,
    pub(super) side: Side,
    /// Whether dynamic bodies count as walls and ground. They do not if they will be pushed along.
    pub(super) meets_bodies: bool,
}

/// The next change of level on a body's way.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// How far ahead it is.
    pub(super) run: Fixed,
    /// Negative for a step down, and zero where one box of ground only gives way to another.
    pub(super) rise: Fixed,
}

/// Where the steps on its way take a box.
pub(crate) struct Walk {
    /// Its place after the last step, and the distance that it then has left.
    pub(super) end: Aabb,
    pub(super) rest: Fixed,
    /// How far it has been above its start, and below.
    pub(crate) highest: Fixed,
    pub(crate) deepest: Fixed,
}

impl Space<'_> {
    /// Whether a body follows slopes, and has one close to a move. It costs one test in a level with none.
    #[inline(always)]
    pub(super) fn is_near_slope(self, slot: usize, movement: Vector) -> bool {
        self.level.has_slopes && self.finds_slope_near(slot, movement)
    }

    #[inline(never)]
    fn finds_slope_near(self, slot: usize, movement: Vector) -> bool {
        let body = &self.state.bodies[slot];
        if !body.flags.is_dynamic() || !self.level.archetype(body.archetype).motion.follows_slopes {
            return false;
        }
        let (path, mut is_near) = (body.bounds().swept(movement), false);
        if !self.state.free_spaces.get(slot).bounds().contains(&path) {
            self.each_fixed_slope(body, &path, |_| is_near = true);
        }
        if !is_near {
            self.each_neighbour(slot, &body.surroundings(movement), class::BLOCKER, |other, _| {
                is_near |= other.flags.is_slope();
            });
        }
        is_near
    }

    /// Whether a body's own move may have steps in it: it goes sideways, and passes a box of a slope.
    #[inline(always)]
    pub(super) fn meets_steps(self, slot: usize, movement: Vector) -> bool {
        self.is_near_slope(slot, movement) && movement.x != 0 && {
            let body = &self.state.bodies[slot];
            let path = body.bounds().swept(movement).swept((0, -HIGHEST_STEP - Fixed::STEP));
            self.hull_of(&path, self.filter(body), |it| it.flags.is_slope()).is_some()
        }
    }

    /// Visits each slope that is terrain or static and is near `area`, as its [`vicinity`].
    pub(super) fn each_fixed_slope(self, body: &Body, area: &Aabb, mut visit: impl FnMut(Aabb)) {
        let (area, filter) = (vicinity(area), self.filter(body));
        self.each_fixed_whole(&area, class::BLOCKER, filter, false, |other, bounds| {
            if other.flags.is_slope() {
                visit(vicinity(bounds));
            }
        });
    }

    /// Whether a slope has a top between a step below `feet` and `rise` above them.
    fn has_slope_under(self, slot: usize, feet: &Aabb, rise: Fixed) -> bool {
        let area = feet.beyond(Side::Bottom, HIGHEST_STEP + Fixed::STEP).swept((0, rise));
        self.highest_slope_in(slot, &area, Flags::is_slope).is_some()
    }

    /// The highest top, within `area`, of the boxes that are ground and whose flags `wanted` accepts.
    fn highest_slope_in(
        self,
        slot: usize,
        area: &Aabb,
        wanted: fn(Flags) -> bool,
    ) -> Option<Fixed> {
        let (filter, mut highest) = (self.filter(&self.state.bodies[slot]), None);
        self.each(area, class::BLOCKER, filter, |other, bounds| {
            let is_ground = other.flags.solidity().stops_at(Side::Top);
            if wanted(other.flags) && is_ground && bounds.top <= area.top {
                highest = highest.max(Some(bounds.top));
            }
        });
        highest
    }

    /// Whether a body at `feet` is partly below the surface of a one-way slope. Its lower steps must
    /// not catch such a body, which is jumping or dropping through it, or walking under it. One that
    /// stands on a slope is exempt, so that two slopes can cross.
    pub(super) fn is_passing_through_slope(self, slot: usize, feet: &Aabb) -> bool {
        let body = &self.state.bodies[slot];
        let is_on_slope =
            body.flags.contains(Flags::GROUNDED) && self.flags(body.ground).is_slope();
        let shins = Aabb { top: feet.bottom + HIGHEST_STEP * 2, ..*feet };
        !is_on_slope && self.highest_slope_in(slot, &shins, Flags::is_one_way_slope).is_some()
    }

    /// The steps that a body would take in going `distance` towards `side`; `None` far from any slope.
    pub(crate) fn walk(self, slot: usize, side: Side, distance: Fixed) -> Option<Walk> {
        let finder = StepFinder { space: self, slot, side, meets_bodies: false };
        self.is_near_slope(slot, side.by(distance))
            .then(|| finder.walk(self.state.bodies[slot].bounds(), distance))
    }

    /// Whether steps would keep the front half of a body on the ground, after it has gone `stride`
    /// towards `side`. Downhill only its back half is on the ground now, and that has further to go.
    pub(super) fn has_slope_ahead(self, slot: usize, side: Side, stride: Fixed) -> bool {
        let bounds = self.state.bodies[slot].bounds();
        let half = bounds.size().x / 2;
        let finder = StepFinder { space: self, slot, side, meets_bodies: false };
        let half_at = |behind: Fixed| bounds.beyond(side, half).moved(side.by(-half - behind));
        let stays_on_ground = |behind: Fixed| {
            let Walk { end, rest, .. } = finder.walk(half_at(behind), stride + behind);
            let end = end.moved(side.by(self.room(slot, &end, side, rest)));
            self.ground_under(slot, &end).is_some()
        };
        let back = bounds.size().x - half;
        self.is_near_slope(slot, side.by(stride))
            && (self.strides_on_ground(slot, half_at(back), side, stride + back).is_some()
                || stays_on_ground(Fixed::ZERO)
                || stays_on_ground(back))
    }
}

impl StepFinder<'_> {
    /// The first step within `distance` of `feet`. `None` if a wall or a drop comes first. A rising
    /// body takes no step down.
    pub(super) fn next_step(self, feet: &Aabb, distance: Fixed) -> Option<Step> {
        let to_edge = self.edge_of_ground(feet).filter(|&to_edge| to_edge <= distance);
        let Some(step) = self.first_in_way(feet, to_edge.unwrap_or(distance)) else {
            return self.step_down(feet, to_edge?);
        };
        let before = feet.moved(self.side.by(step.run));
        let astride = before.swept(self.side.by(Fixed::STEP));
        let is_step = step.rise <= HIGHEST_STEP
            && self.space.has_slope_under(self.slot, &astride, step.rise)
            && self.first_in_way(&before.moved((0, step.rise)), Fixed::STEP).is_none();
        is_step.then_some(step)
    }

    /// Follows all the steps within `distance` of `feet`.
    fn walk(self, feet: Aabb, distance: Fixed) -> Walk {
        let mut walk =
            Walk { end: feet, rest: distance, highest: Fixed::ZERO, deepest: Fixed::ZERO };
        while let Some(Step { run, rise }) = self.next_step(&walk.end, walk.rest) {
            walk.end = walk.end.moved(self.side.by(run)).moved((0, rise));
            walk.rest -= run;
            walk.highest = walk.highest.max(walk.end.bottom - feet.bottom);
            walk.deepest = walk.deepest.max(feet.bottom - walk.end.bottom);
        }
        walk
    }

    /// How far it can go until it is clear of all that it stands on.
    fn edge_of_ground(self, feet: &Aabb) -> Option<Fixed> {
        // Just after a step up, the ground is only under the body's next place.
        let (sole, mut to_edge) = (feet.swept(self.side.by(Fixed::STEP)), None);
        self.each_obstacle(&sole.beyond(Side::Bottom, Fixed::STEP), |ground| {
            let distance = -feet.gap(self.side.opposite(), &ground.bounds);
            to_edge = to_edge.max(ground.supports(&sole).then_some(distance));
        });
        to_edge.filter(|_| self.space.state.bodies[self.slot].can_stand())
    }

    /// The nearest box that it cannot walk through on the level; of equals, the highest.
    fn first_in_way(self, feet: &Aabb, distance: Fixed) -> Option<Step> {
        let (Self { space, slot, side, .. }, mut first) = (self, None::<Step>);
        self.each_obstacle(&feet.beyond(side, distance), |other| {
            // A dynamic body is no step, however little of it is above the feet.
            let top = if other.id.flags.is_dynamic() { feet.top + 1 } else { other.bounds.top };
            let (run, rise) = (feet.gap(side, &other.bounds), top - feet.bottom);
            let is_first = run >= 0 && first.is_none_or(|it| (run, -rise) < (it.run, -it.rise));
            let is_one_way_step = || {
                other.id.flags.is_one_way_slope()
                    && rise <= HIGHEST_STEP
                    && !space.is_passing_through_slope(slot, &feet.moved(side.by(run)))
            };
            if is_first && (other.solidity.stops_at(side.opposite()) || is_one_way_step()) {
                first = Some(Step { run, rise });
            }
        });
        first
    }

    /// The step down, if it is one, where its ground ends after `run`.
    fn step_down(self, feet: &Aabb, run: Fixed) -> Option<Step> {
        let (beyond, mut highest) = (feet.moved(self.side.by(run)), None);
        self.each_obstacle(&beyond.beyond(Side::Bottom, HIGHEST_STEP + Fixed::STEP), |other| {
            let is_ground = other.bounds.top <= feet.bottom && other.solidity.stops_at(Side::Top);
            highest = highest.max(is_ground.then_some(other.bounds.top));
        });
        let (rise, astride) = (highest? - feet.bottom, beyond.swept(self.side.by(-Fixed::STEP)));
        (rise == 0 || self.space.has_slope_under(self.slot, &astride, Fixed::ZERO))
            .then_some(Step { run, rise })
    }

    fn each_obstacle(self, area: &Aabb, mut visit: impl FnMut(Obstacle<Collider>)) {
        self.space.each_obstacle(self.slot, area, class::BLOCKER, |other| {
            if self.meets_bodies || !other.id.flags.is_dynamic() {
                visit(other);
            }
        });
    }
}
