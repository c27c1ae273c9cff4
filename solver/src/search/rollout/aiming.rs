//! The aimed policy of a rollout: it picks a place to land from the map of the ground, and steers there.
//!
//! It makes the moves that a person would try first. Whatever it cannot do is left to the random policy.

use gamma_engine::blocks::Route;
use gamma_engine::{Fixed, Heading, Input, Side};

use super::Rollout;
use crate::search::heuristic::{CELL, Hop, Manner};
use crate::stock::{self, towards};

/// How many cells it looks along the floor each way.
const SIGHT: usize = 14;
/// The most hops of a rollout that get no nearer to the goal.
const MOST_DETOURS: usize = 3;
/// The longest that it walks, climbs or flies at a time, in ticks.
const LONGEST_MOVE: u32 = 400;

impl Rollout<'_> {
    /// Plays up to a landing that is nearer to the goal. Returns whether it had any plan.
    pub(super) fn aim(&mut self) -> bool {
        let began = self.ticks();
        for _ in 0..=MOST_DETOURS {
            if self.is_over || !self.is_supported() || !self.make_next_move() {
                break;
            }
        }
        self.ticks() > began
    }

    /// Returns whether the move was a detour, so that another should follow.
    fn make_next_move(&mut self) -> bool {
        let (guide, ground) = (self.heuristic, &self.heuristic.ground);
        if self.character().ground().is_some_and(|it| it.block::<Route>().is_some()) {
            self.ride(guide.distance(self.cell()));
            return false;
        }
        if !self.character().is_grounded() && ground.cell(self.cell()).is_floor {
            self.climb_to(self.cell());
        }
        let is_climbing = !self.character().is_grounded();
        let here = Some(self.cell()).filter(|_| is_climbing).or(ground.floor_near(self.cell()));
        let Some(here) = here else { return false };
        // Each cell of this floor, with the steps that it takes to walk there.
        let walks = [Side::Left, Side::Right].map(|it| ground.walk(here, it).take(SIGHT).zip(1..));
        let floor: Vec<_> = [(here, 0)].into_iter().chain(walks.into_iter().flatten()).collect();
        let nearest = floor.iter().min_by_key(|&&(cell, steps)| (guide.distance(cell), steps));
        let (best, steps) = *nearest.unwrap_or(&(here, 0));
        let (to_beat, goes_on) = (guide.distance(best), steps as usize == SIGHT);
        let detail =
            self.search.keys[self.world.level()].sample(&self.world, self.history, 0).detail;
        let archive = self.archive;
        let is_new = |cell| !archive.has_bucket(cell, detail);
        let gains = |hop: &Hop| !goes_on && guide.distance(hop.to) < to_beat && is_new(hop.to);
        if let Some(hop) = self.easiest_hop(&floor, gains) {
            self.hop(hop);
        } else if best != here && is_new(best) {
            // It stops short of the end of its sight, which may be an edge.
            let side = if guide.x_of(best) > guide.x_of(here) { Side::Right } else { Side::Left };
            let stop = ground.walk(here, side).nth(SIGHT / 2).filter(|_| goes_on);
            self.walk_to(guide.x_of(stop.unwrap_or(best)), false);
        } else if self.expects_lift(best) {
            self.walk_to(guide.x_of(best), true);
            self.board(to_beat);
        } else if let Some(hop) =
            self.easiest_hop(&floor, |hop| floor.iter().all(|it| it.0 != hop.to) && is_new(hop.to))
        {
            self.hop(hop);
            return true;
        }
        false
    }

    /// Of the hops from a floor that are `wanted`, the one that leaves the least to do. A long jump counts
    /// for more than its length, since it is harder to time.
    fn easiest_hop(
        &mut self,
        floor: &[(usize, u32)],
        wanted: impl Fn(&Hop) -> bool,
    ) -> Option<Hop> {
        let (mut easiest, mut least) = (None, u32::MAX);
        let doubt = self.job.tries.min(8) * 2 * CELL;
        for &(from, steps) in floor {
            self.heuristic.ground.each_hop(from, self.moves, |hop| {
                let effort = (steps + hop.across) * CELL + hop.across.pow(2) / 2 + hop.up;
                let effort = effort
                    + match hop.manner {
                        Manner::Jump => 2 * CELL,
                        Manner::DoubleJump => 5 * CELL,
                        _ => 0,
                    };
                let cost = self.heuristic.distance(hop.to).saturating_add(effort);
                if cost < least && wanted(&hop) {
                    let cost = cost.saturating_add(self.random.u32(..=doubt));
                    (easiest, least) =
                        if cost < least { (Some(hop), cost) } else { (easiest, least) };
                }
            });
        }
        easiest
    }

    fn hop(&mut self, hop: Hop) {
        let (guide, side) = (self.heuristic, self.heuristic.grid.side);
        let ahead = hop.heading.side().and_then(|it| guide.grid.beside(hop.from, it));
        // A running jump to a ledge that is just overhead would hit its underside.
        let is_under = hop.across == 1 && ahead.is_some_and(|it| !guide.ground.cell(it).is_blocked);
        let jumps = matches!(hop.manner, Manner::Jump | Manner::DoubleJump);
        let stands = hop.heading == Heading::Still || (jumps && is_under);
        let lead = match (stands, hop.across) {
            (true, _) | (_, 0) => Fixed::ZERO,
            (_, 1) if hop.manner == Manner::Fall => Fixed::ZERO,
            (_, 1) => -side,
            (_, 2) if hop.up > 0 => -side / 3,
            _ => side / 3,
        };
        let take_off = guide.x_of(hop.from) + hop.heading.times(lead);
        // It need not go back for a run-up that it is already past.
        let is_past = hop.heading.times(self.x() - take_off) >= 0
            && (self.x() - guide.x_of(hop.from)).abs() < side
            && !stands;
        if !is_past && !self.walk_to(take_off, stands) {
            return;
        }
        // It lands as far along the new floor as is of use, but for a cell in which to take off again.
        let (mut landing, mut furthest) = (hop.to, hop.to);
        let onward = hop.heading.side().into_iter().flat_map(|it| guide.ground.walk(hop.to, it));
        for next in onward.take(SIGHT) {
            if guide.distance(next) >= guide.distance(furthest) {
                break;
            }
            (landing, furthest) = (furthest, next);
        }
        let (x, floor) = (guide.x_of(landing), guide.grid.square(hop.to).bottom);
        match hop.manner {
            Manner::Climb => return self.climb_to(hop.to),
            Manner::Fall => {
                self.steer(Input::NONE, |_| x, |it| !it.is_supported() || it.is_still())
            }
            Manner::Drop => {
                self.hold(Input::DOWN, 1, |_| false);
                self.hold(Input::DOWN | Input::JUMP, 1, |_| false);
            }
            Manner::Jump | Manner::DoubleJump => {
                let is_at_top = |it: &Self| it.character().velocity().y <= 0;
                let is_clear = |it: &Self| it.character().bounds().top > floor - side / 2;
                let start = guide.x_of(hop.from);
                let aim = |it: &Self| if stands && !is_clear(it) { start } else { x };
                self.release_jump(if stands { Heading::Still } else { hop.heading });
                self.steer(Input::JUMP, aim, is_at_top);
                if hop.manner == Manner::DoubleJump {
                    self.release_jump(self.character().held().heading());
                    self.steer(Input::JUMP, aim, is_at_top);
                }
            }
        }
        if !self.is_supported() {
            let held = if jumps { Input::JUMP } else { Input::NONE };
            self.steer(held, |_| x, Self::is_supported);
        }
    }

    /// Walks until it passes `x`, or `stops` there, and jumps at any enemy on the way. Returns whether it got there.
    fn walk_to(&mut self, x: Fixed, stops: bool) -> bool {
        let heading = Heading::of(x - self.x());
        let is_there = |it: &Self| {
            let braking = if stops { it.braking() } else { Fixed::ZERO };
            heading.times(x - it.x() - braking) <= it.character().velocity().x.abs().per_tick() / 2
        };
        let wariness = self.moves.jump.range(0.0) * (0.15 + 0.35 * self.random.f64());
        let is_barred = |it: &Self| it.ticks().is_multiple_of(2) && it.meets_foe(heading, wariness);
        if !is_there(self) {
            self.hold(towards(heading), LONGEST_MOVE, |it| {
                is_there(it) || !it.is_supported() || it.is_still() || is_barred(it)
            });
        }
        if !self.is_supported() {
            self.steer(Input::NONE, |_| x, Self::is_supported);
        } else if is_there(self) {
            self.hold(Input::NONE, if stops { LONGEST_MOVE } else { 0 }, Self::is_still);
            return true;
        } else if is_barred(self) {
            self.jump_to(|_| x);
        } else {
            return (x - self.x()).abs() < self.heuristic.grid.side;
        }
        false
    }

    fn climb_to(&mut self, cell: usize) {
        let floor = self.heuristic.grid.square(cell).bottom;
        let way = move |it: &Self| (floor - it.character().bounds().bottom).sign();
        let (first, input) = (way(self), if way(self) > 0 { Input::UP } else { Input::DOWN });
        self.hold(input, LONGEST_MOVE, |it| way(it) != first || it.character().moved().y == 0);
    }

    pub(super) fn jump_to(&mut self, x: impl Fn(&Self) -> Fixed) {
        self.release_jump(Heading::of(x(self) - self.x()));
        self.steer(Input::JUMP, x, Self::is_supported);
    }

    /// Holds `held`, and a direction until it would come to rest over `x`.
    fn steer(
        &mut self,
        mut held: Input,
        x: impl Fn(&Self) -> Fixed,
        is_enough: impl Fn(&Self) -> bool,
    ) {
        let (mut heading, margin) =
            (self.character().held().heading(), self.heuristic.grid.side * 0.6);
        for _ in 0..LONGEST_MOVE {
            let way = x(self) - self.x() - self.braking();
            if way.abs() > margin {
                heading = Heading::of(way);
            } else if heading != Heading::Still && heading.times(way) <= 0 {
                heading = Heading::Still;
                held = if self.character().velocity().y < 0 { Input::NONE } else { held };
            }
            self.hold(towards(heading) | held, 1, |_| false);
            if self.is_over || is_enough(self) {
                return;
            }
        }
    }

    /// Whether an enemy is within `reach` that way.
    fn meets_foe(&self, heading: Heading, reach: f64) -> bool {
        let ahead = heading.side().map(|side| self.character().bounds().beyond(side, reach));
        self.moves.can_wait && ahead.is_some_and(|area| self.is_near(area, stock::is_foe))
    }

    /// How far the character would go on if it let go now. It is negative to the left.
    fn braking(&self) -> Fixed {
        let me = self.character();
        self.moves.jump.braking(me.velocity().x.to_f64(), me.is_grounded()).into()
    }

    fn is_still(&self) -> bool {
        self.character().velocity().x == 0 && self.character().moved().x == 0
    }

    pub(super) fn x(&self) -> Fixed {
        self.character().bounds().left
    }

    pub(super) fn cell(&self) -> usize {
        self.heuristic.cell_at(self.character().bounds().position())
    }
}
