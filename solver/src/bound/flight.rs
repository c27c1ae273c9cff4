//! What is known of a mover in one cell: how high it can get, and how soon it has to fall.
//!
//! Heights are exact, and distances sideways are counted in whole columns of the map.

use std::cmp::Reverse;

use gamma_engine::{Fixed, Side};

use super::map::Map;
use super::mover::{ENDLESS, Mover, TICK};

/// A ceiling above everything.
const SKY: i64 = i64::MAX / 4;

/// A mover in one cell. The greater of two is the one to follow first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Flight {
    /// The height that it cannot get above, in steps. This and the rest are as it came into its column.
    pub(super) ceiling: i64,
    /// The columns crossed since it had to start falling; negative until then.
    columns: Reverse<i32>,
    /// If it is rising, it took off at least so high, in steps, and at least so many columns ago.
    base: i32,
    age: u16,
    pub(super) cell: u32,
    /// The way that it came in. Going back takes no time, since it may hardly have entered.
    pub(super) came: i8,
    pub(super) is_boosted: bool,
}

/// How a flight begins.
#[derive(Clone, Copy)]
pub(super) enum Start {
    /// With the mover's own jump, from rest between two heights.
    Jump { low: Fixed, high: Fixed },
    /// With a rise of so many units, or with the mover's own jump if that is more.
    Thrown { height: f64, from: Fixed },
    /// Likewise, with no coyote time.
    Launched { height: f64, from: Fixed },
    /// With a jump off a wall.
    WallJump { from: Fixed },
    /// From rest, under a ceiling that is given in steps.
    Dropped(i64),
}

impl Flight {
    /// The flight that begins in a cell.
    pub(super) fn new(
        mover: &Mover,
        map: &Map,
        cell: usize,
        start: Start,
        is_boosted: bool,
    ) -> Self {
        let is_boosted = is_boosted && mover.boost > 0.0;
        let (gravity, jump) = (mover.gravity, mover.jump.unwrap_or(0.0));
        // The first tick of anything but a plain jump may be weightless.
        let early = |speed: f64| speed + gravity * TICK;
        let (from, speed, head_start) = match start {
            Start::Jump { high, .. } => (high, jump, mover.head_start),
            Start::Thrown { height, from } | Start::Launched { height, from } => {
                let speed = if gravity > 0.0 { speed_for(height, gravity) } else { height };
                (from, early(speed.max(jump)), mover.head_start)
            }
            Start::WallJump { from } => (from, early(mover.wall_jump.0), mover.wall_jump.1),
            Start::Dropped(_) => (map.grid.square(cell).top - Fixed::STEP, 0.0, mover.head_start),
        };
        let seconds = if speed > 0.0 { speed / gravity } else { 0.0 };
        let (extra_rise, extra_reach) = mover.air_moves(is_boosted);
        let mut ceiling = match start {
            // The top row stands for everything above it.
            _ if map.grid.beside(cell, Side::Top).is_none() => SKY,
            _ => above(from, speed * seconds / 2.0 + extra_rise),
        };
        if let Start::Dropped(most) = start {
            ceiling = ceiling.min(most);
        }
        // A launch comes at the end of the tick of its touch.
        let delay = if matches!(start, Start::Launched { .. }) { TICK } else { mover.coyote.0 };
        let run = (delay + seconds) * mover.top_speed(is_boosted);
        let distance = if ceiling == SKY { ENDLESS } else { run + head_start + extra_reach };
        let base = match start {
            Start::Jump { low, .. } if mover.is_ballistic() => (low - mover.coyote.1).steps() - 2,
            _ => i64::MIN,
        };
        let base = base.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        let (columns, cell) = (columns_before_fall(map, distance), cell as u32);
        Self { ceiling, columns, base, age: 0, cell, came: 0, is_boosted }
    }

    /// Takes it right across its cell, which costs one of the mover's `drops` once it is falling.
    pub(super) fn cross(&mut self, mover: &Mover, map: &Map, drops: &[i64]) {
        if self.ceiling == SKY {
            return;
        }
        self.ceiling -= self.next_drop(drops);
        self.columns.0 = (self.columns.0 + 1).min(drops.len() as i32 - 1);
        self.age = self.age.saturating_add((self.base != i32::MIN).into());
        if let Some(roof) = map.roof(self.cell as usize).filter(|_| mover.is_ballistic()) {
            self.pass_under(roof, mover, map);
        }
        if self.columns.0 > 0 {
            (self.base, self.age) = (i32::MAX, u16::MAX);
        }
    }

    /// Lowers it to the arc that only just passes under a roof. A rise slows by at least gravity, so one
    /// that has got no higher than this in so long has little speed left.
    fn pass_under(&mut self, roof: Fixed, mover: &Mover, map: &Map) {
        let (gravity, run) = (mover.gravity, mover.top_speed(self.is_boosted));
        let distance = f64::from(self.age) * map.grid.side.to_f64() - mover.head_start;
        let seconds = distance / run - mover.coyote.0;
        // A tick's move cuts the corner of the arc, and one that hits the roof slides along it.
        let slack = gravity * TICK * TICK / 2.0;
        let climb = (roof - Fixed::from_steps(self.base.into())).to_f64().max(0.0) + slack;
        let speed = match self.columns.0 {
            1.. => 0.0,
            _ if seconds <= 0.0 => return,
            _ => (climb / seconds - gravity * seconds / 2.0).max(0.0),
        };
        let ceiling = above(roof + slack / 4.0, speed * speed / (2.0 * gravity));
        self.ceiling = self.ceiling.min(ceiling);
        self.fall_within(speed / gravity * run + mover.head_start, map);
    }

    /// Allows for its having come down into its cell. Below where it took off it cannot be rising, and
    /// anywhere else it rises no faster than it ever does.
    pub(super) fn sink(&mut self, mover: &Mover, map: &Map, drops: &[i64]) {
        if !mover.is_ballistic() {
            return;
        }
        // It may be nearly across its column, all of which has yet to be counted.
        let top = map.grid.square(self.cell as usize).top - Fixed::STEP;
        let is_falling = top.steps() < self.base.into();
        if is_falling {
            self.fall_within(mover.head_start + map.grid.side.to_f64(), map);
        }
        let ceiling = above(top, if is_falling { 0.0 } else { mover.highest_throw });
        self.ceiling = self.ceiling.min(ceiling + self.next_drop(drops));
    }

    fn fall_within(&mut self, distance: f64, map: &Map) {
        self.columns.0 = self.columns.0.max(columns_before_fall(map, distance).0);
    }

    fn next_drop(&self, drops: &[i64]) -> i64 {
        usize::try_from(self.columns.0).map_or(0, |fallen| drops[fallen])
    }

    /// Whether it can do all that another in its cell can.
    pub(super) fn dominates(&self, other: &Self) -> bool {
        self.ceiling >= other.ceiling
            && self.columns >= other.columns
            && (self.came == 0 || self.came == other.came)
            && self.is_boosted == other.is_boosted
            && self.base <= other.base
            && self.age <= other.age
    }
}

/// The upward speed that it takes to rise so high. The engine works it out for whole ticks.
pub(super) fn speed_for(height: f64, gravity: f64) -> f64 {
    gamma_engine::jump_speed(height, gravity).to_f64().max((2.0 * gravity * height).sqrt())
}

/// A ceiling so many units above a height, with a step to spare for the part of one that a body carries over.
fn above(from: Fixed, rise: f64) -> i64 {
    let rise = (rise * Fixed::STEPS_PER_UNIT as f64).ceil() as i64;
    from.steps().saturating_add(rise).saturating_add((rise > 0).into()).min(SKY)
}

fn columns_before_fall(map: &Map, distance: f64) -> Reverse<i32> {
    Reverse(-(distance / map.grid.side.to_f64()).ceil().min(ENDLESS) as i32)
}
