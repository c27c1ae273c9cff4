//! The most that something can do, and how much height it must lose to get any distance sideways.
//!
//! A flight is made of pieces: a launch, air jumps, dashes, and a fall after each. Each piece trades height
//! for distance along a concave curve. The best that all can do together is the Minkowski sum of
//! those curves, which takes their segments from the flattest to the steepest.

use gamma_engine::{Fixed, Heading, TICKS_PER_SECOND};

pub(super) const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;
/// A speed or a distance that stands for any at all, and unlike infinity can be calculated with.
pub(super) const ENDLESS: f64 = 1e9;
/// A fall is taken to get no faster after so many ticks, which limits the flights worth keeping apart.
const LONGEST_ACCELERATION: u32 = 75;
/// Nor does it after so many columns.
const MOST_COLUMNS: usize = 1000;

/// The most that something can do, in units and seconds.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mover {
    /// How fast it leaves the ground, if it jumps.
    pub(super) jump: Option<f64>,
    /// How fast it leaves a wall upwards, and its `head_start` then.
    pub(super) wall_jump: (f64, f64),
    /// The most that its speed upwards can ever take it. Only a ballistic mover needs this.
    pub(super) highest_throw: f64,
    /// Its gravity while it rises.
    pub(super) gravity: f64,
    /// How long it can put off a jump after leaving the ground, and how far it falls meanwhile.
    pub(super) coyote: (f64, f64),
    /// What it can add to any flight, other than by dashing.
    pub(super) extra: Move,
    /// All of its dashes, made upwards, diagonally or sideways.
    pub(super) dashes: [Move; 3],
    pub(super) fall: Fall,
    pub(super) speed: f64,
    /// What ground that moves sideways adds to that, until it next stands on something.
    pub(super) boost: f64,
    /// How far the speed that it takes off with can get it ahead of something that keeps to `speed`.
    pub(super) head_start: f64,
    /// The range in which it moves its left edge by itself.
    pub(super) limits: (Option<Fixed>, Option<Fixed>),
    pub(super) travel: Travel,
    /// Which dynamic body it is, so that it does not stand on itself.
    pub(super) body: Option<u32>,
}

/// A piece of a flight in which there is no falling.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Move {
    pub(super) rise: f64,
    /// It goes this far sideways, and as far again as its top speed takes it in so many seconds.
    pub(super) distance: f64,
    pub(super) seconds: f64,
}

/// The slowest that something falls from rest.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Fall {
    /// The acceleration up to a speed, that speed, and the acceleration after it.
    pub(super) early: (f64, f64),
    pub(super) late: f64,
    pub(super) fastest: f64,
    /// Into how many falls, each from rest, one flight can be split.
    pub(super) pieces: f64,
}

/// How a mover gets about sideways.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Travel {
    /// It never leaves the ground that it is on.
    KeepsToGround,
    /// It goes by itself, or on what it stands on.
    #[default]
    Walks,
    /// A character may carry it from anywhere that has no wall right below.
    CarriedInAir,
    /// It may be carried from anywhere that is at least so high.
    CarriedAbove(Fixed),
}

impl Travel {
    pub(super) const CARRIED_ANYWHERE: Self = Self::CarriedAbove(Fixed::from_steps(i64::MIN));
}

impl Move {
    fn reach(&self, speed: f64) -> f64 {
        (self.distance + self.seconds * speed).min(ENDLESS)
    }
}

impl Mover {
    /// A mover that goes wherever no wall stops it.
    pub(super) fn flying() -> Self {
        let extra = Move { rise: f64::INFINITY, ..Move::default() };
        let (jump, travel) = (Some(ENDLESS), Travel::CARRIED_ANYWHERE);
        Self { jump, gravity: 1.0, extra, speed: ENDLESS, travel, ..Self::default() }
    }

    /// Whether nothing but gravity acts on it once it has taken off.
    pub(super) fn is_ballistic(&self) -> bool {
        self.fall.pieces == 1.0 && self.extra.rise == 0.0
    }

    pub(super) fn top_speed(&self, is_boosted: bool) -> f64 {
        (self.speed + if is_boosted { self.boost } else { 0.0 }).min(ENDLESS)
    }

    /// The most height that it can add to a flight, and how far sideways it gets meanwhile.
    pub(super) fn air_moves(&self, is_boosted: bool) -> (f64, f64) {
        let (speed, highest) = (self.top_speed(is_boosted), self.dashes[0]);
        (self.extra.rise + highest.rise, self.extra.reach(speed) + highest.reach(speed))
    }

    /// What each further column, `width` wide, costs in height, in steps. The last is for all the rest.
    /// None costs less than the one before, but for rounding.
    pub(super) fn drops(&self, width: f64, is_boosted: bool) -> Vec<i64> {
        let speed = self.top_speed(is_boosted);
        if speed <= 0.0 || speed == ENDLESS || self.fall.early.0 <= 0.0 {
            return vec![0];
        }
        let (mut segments, steepest) = self.fall.segments(speed);
        segments.extend(self.dash_segments(speed).into_iter().filter(|it| it.slope < steepest));
        segments.sort_by(|one, other| one.slope.total_cmp(&other.slope));
        // Ticks cut the corners of these curves.
        let slack = self.gravity.max(self.fall.late) * TICK * TICK * self.fall.pieces;
        let length: f64 = segments.iter().map(|it| it.length).sum();
        let drop_at = |column: usize| {
            let (mut left, mut drop) = (column as f64 * width, -slack);
            for Segment { length, slope } in &segments {
                (drop, left) = (drop + left.min(*length) * slope, (left - length).max(0.0));
            }
            (drop + left * steepest).max(0.0)
        };
        let columns = ((length / width) as usize + 2).min(MOST_COLUMNS);
        let cost = |column| Fixed::from(drop_at(column + 1) - drop_at(column)).steps();
        (0..columns).map(|column| (cost(column) - 2).max(0)).collect()
    }

    /// The upper hull of its `dashes`, from the highest.
    fn dash_segments(&self, speed: f64) -> Vec<Segment> {
        let (mut segments, mut from) = (Vec::new(), self.dashes[0]);
        loop {
            let further = self.dashes.into_iter().filter_map(|to| {
                let length = to.reach(speed) - from.reach(speed);
                let slope = (from.rise - to.rise) / length;
                (length > 0.0).then_some((Segment { length, slope }, to))
            });
            let flattest = further.min_by(|one, other| one.0.slope.total_cmp(&other.0.slope));
            let Some((segment, to)) = flattest else { return segments };
            segments.push(segment);
            from = to;
        }
    }

    /// Whether it can take itself over the line at `x`.
    pub(super) fn walks_over(&self, x: Fixed, heading: Heading) -> bool {
        let is_allowed = match heading {
            Heading::Left => self.limits.0.is_none_or(|limit| x > limit),
            _ => self.limits.1.is_none_or(|limit| x <= limit),
        };
        is_allowed && self.speed > 0.0
    }
}

/// A distance sideways, and the height that each unit of it costs.
struct Segment {
    length: f64,
    slope: f64,
}

impl Fall {
    /// A segment for each tick of all its pieces, at this speed sideways, and the slope after those.
    fn segments(&self, speed: f64) -> (Vec<Segment>, f64) {
        let Self { early: (early, threshold), late, fastest, pieces } = *self;
        let slope_at = |tick: u32| {
            let time = f64::from(tick) * TICK;
            let fall = (early * time).min(threshold) + late * (time - threshold / early).max(0.0);
            fall.min(fastest) / speed
        };
        let steepest = slope_at(LONGEST_ACCELERATION);
        let ticks = (0..LONGEST_ACCELERATION).take_while(|&tick| slope_at(tick) < steepest);
        let length = speed * TICK * pieces;
        let segment = |tick| Segment { length, slope: (slope_at(tick) + slope_at(tick + 1)) / 2.0 };
        (ticks.map(segment).collect(), steepest)
    }
}
