//! Measures how exactly each press and release of a route has to be timed.
//!
//! A press or a release is moved by some ticks, with all the others left where they are, and a
//! [`Follower`] plays on to the end of that *move*. That is the next landing, or half a second later if the
//! character stays on the ground. It works if the character gets there too, with no more harm and no fewer
//! gains. The window is the run of consecutive ticks that work.
//!
//! A move's end depends on nothing after it, so the search can test a route as it grows.

use std::cmp::Reverse;

use gamma_engine::{Fixed, Input, TICKS_PER_SECOND, Vector, World};

use super::Moment;
use super::follower::{Bearing, Follower, can_walk};
use super::trace::{Recorder, Step, Trace};

/// A move that stays on the ground ends after so many ticks, and any move after the second number.
const GROUND_MOVE: usize = TICKS_PER_SECOND as usize / 2;
const LONGEST_MOVE: usize = 5 * TICKS_PER_SECOND as usize;
/// How much longer than the route a follower may take over a move, in ticks.
const MOST_DELAY: usize = 60;

/// A press or a release.
#[derive(Clone, Copy)]
struct Edge {
    /// The index of the first input that differs.
    tick: usize,
    action: Input,
    is_press: bool,
    /// The step at which its move ends.
    end: usize,
}

/// Tries a route's presses and releases at other ticks.
pub(crate) struct Windows<'a> {
    recorder: &'a Recorder<'a>,
    route: &'a Trace,
    world: World,
    /// How many ticks it has played.
    pub(crate) ticks: u64,
}

impl Recorder<'_> {
    /// How long before a state on the ground in a level the moves can have begun that have yet to end there.
    pub(crate) fn longest_open_move(&self, level: usize) -> usize {
        if self.has_timers(level) { LONGEST_MOVE } else { GROUND_MOVE }
    }
}

impl<'a> Windows<'a> {
    pub(crate) fn new(recorder: &'a Recorder, route: &'a Trace) -> Self {
        Self { recorder, route, world: route.world_near(0).clone(), ticks: 0 }
    }

    /// One of the moments with the least window, if that is less than `limit`.
    pub(crate) fn tightest(&mut self, mut limit: u32) -> Option<Moment> {
        let mut tightest = None;
        // The tighter the best so far, the less the others take, and the tightest is most often a long jump.
        let mut edges: Vec<_> = edges(self.route).collect();
        let length = |it: &Edge| {
            (self.route.steps[it.end].position.x - self.route.steps[it.tick].position.x).abs()
        };
        edges.sort_by_key(|it| Reverse((it.is_press && it.action == Input::JUMP, length(it))));
        for edge in edges {
            if let Some(window) = self.estimate(edge, limit) {
                (tightest, limit) = (Some(edge), window);
            }
        }
        let edge = tightest?;
        let window = self.count(edge, limit);
        Some(self.moment(edge, window))
    }

    /// Every moment with a window of less than `limit`, in order.
    pub(crate) fn tighter_than(&mut self, limit: u32) -> Vec<Moment> {
        let moments = edges(self.route).filter_map(|edge| {
            let window = self.count(edge, limit);
            (window < limit).then(|| self.moment(edge, window))
        });
        moments.collect()
    }

    /// The tick of the first press or release that has a window of less than `limit`, of those whose moves
    /// end after the step `since`.
    pub(crate) fn first_tighter_than(&mut self, limit: u32, since: usize) -> Option<usize> {
        let mut recent = edges(self.route).filter(|it| it.end > since);
        recent.find(|&edge| self.count(edge, limit) < limit).map(|it| it.tick)
    }

    fn moment(&self, Edge { tick, action, is_press, .. }: Edge, window: u32) -> Moment {
        let step = &self.route.steps[tick];
        Moment { tick, level: step.level, position: step.position, action, is_press, window }
    }

    /// An edge's window, or `limit` if that is less. Every tick is tried.
    fn count(&mut self, edge: Edge, limit: u32) -> u32 {
        let mut window = 1;
        for way in [1, -1] {
            let shifts = (1..=limit.saturating_sub(window)).map(|it| way * it as isize);
            window += shifts.take_while(|&shift| self.works(edge, shift)).count() as u32;
        }
        window
    }

    /// An edge's window, if that is less than `limit`. It is found by bisection, which takes it that every
    /// tick works between two that do.
    fn estimate(&mut self, edge: Edge, limit: u32) -> Option<u32> {
        // Routes run to an edge before they jump or stop, and set off as soon as they can.
        let is_running = edge.action.has(Input::LEFT | Input::RIGHT);
        let is_falling = self.route.steps[edge.tick].place.is_none();
        let is_late = if is_running { !edge.is_press && !is_falling } else { edge.is_press };
        let (way, slack) = (if is_late { -1 } else { 1 }, limit - 1);
        if slack == 0 || self.works(edge, way * slack as isize) {
            return None;
        }
        let one_side = self.furthest(edge, way, slack);
        let rest = slack - one_side;
        (!self.works(edge, -way * rest as isize))
            .then(|| 1 + one_side + self.furthest(edge, -way, rest))
    }

    /// The furthest that an edge can move one way, given that it cannot move by `failing` ticks.
    fn furthest(&mut self, edge: Edge, way: isize, mut failing: u32) -> u32 {
        let mut working = 0;
        while working + 1 < failing {
            let middle = working.midpoint(failing);
            *if self.works(edge, way * middle as isize) { &mut working } else { &mut failing } =
                middle;
        }
        working
    }

    /// Whether an edge's move still works if it comes `shift` ticks later.
    fn works(&mut self, edge: Edge, shift: isize) -> bool {
        let Some(moved) = edge.tick.checked_add_signed(shift) else { return false };
        let (route, first, last) = (self.route, edge.tick.min(moved), edge.tick.max(moved));
        // An early jump would be remembered, but would then depend on where the landing was.
        let is_take_off =
            edge.is_press && edge.action == Input::JUMP && route.steps[edge.tick].place.is_some();
        if is_take_off && route.steps[first..edge.tick].iter().any(|it| it.place.is_none()) {
            return false;
        }
        let (end, mut now) = (&route.steps[edge.end], route.steps[first]);
        let mut follower = Follower::new(route, last + 1, edge.tick + 1, edge.end);
        let lowest = route.steps[first..=edge.end].iter().map(|it| it.position.y).min();
        let lowest = lowest.unwrap_or_default() - self.world.character().bounds().size().y;
        route.rewind(&mut self.world, first);
        for tick in first..last.max(edge.end) + shift.unsigned_abs() + MOST_DELAY {
            let has_gains = now.counts.gains >= end.counts.gains && now.level == end.level;
            if tick > edge.tick && now.is_interrupted {
                return has_gains;
            }
            // A follower does not jump, so it cannot get back up.
            if now.position.y < lowest && now.velocity.y <= 0 {
                return false;
            }
            let input = if tick <= last {
                let planned = route.inputs[tick.min(edge.end - 1)];
                let is_held = (tick >= moved) == edge.is_press;
                if is_held { planned | edge.action } else { planned.without(edge.action) }
            } else {
                let (input, bearing) = follower.next(&self.world, &now);
                let has_arrived = match bearing {
                    Bearing::At(step) => step == edge.end,
                    Bearing::Astray => self.has_overshot(end, &now),
                    Bearing::InAir => edge.end == edge.tick + LONGEST_MOVE && tick >= edge.end,
                };
                if (has_arrived && has_gains) || self.has_rejoined(edge, tick, &now, bearing) {
                    return true;
                } else if bearing == Bearing::Astray && self.is_at_wall(input) {
                    return false;
                }
                input
            };
            now = self.recorder.step(&mut self.world, input, now.counts);
            self.ticks += 1;
            if now.is_goal || now.counts.harms > end.counts.harms {
                return now.counts.harms <= end.counts.harms;
            }
        }
        false
    }

    /// Whether the character is beyond the place where a move ends, on the same floor, with room to stop.
    fn has_overshot(&self, end: &Step, now: &Step) -> bool {
        let Some(from) = end.place.map(|it| it.position(&self.world)) else { return false };
        let way = now.position + Vector::new(now.velocity.x.per_tick() * 2, 0) - from;
        way.x.sign() == end.velocity.x.sign() && can_walk(&self.world, from, way)
    }

    fn is_at_wall(&self, input: Input) -> bool {
        let me = self.world.character();
        let is_blocked =
            |side| me.room(side, Fixed::STEP) == 0 && me.slope_ahead(side, Fixed::STEP) == 0;
        input.vertical() == 0
            && me.moved() == Vector::ZERO
            && input.heading().side().is_some_and(is_blocked)
    }

    /// Whether the character is back on the route after `tick`, so that the rest of the move is as it was.
    fn has_rejoined(&self, edge: Edge, tick: usize, now: &Step, bearing: Bearing) -> bool {
        // A press of a button may have been remembered, or have begun an attack.
        if edge.is_press && !edge.action.has(Input::LEFT | Input::RIGHT) {
            return false;
        }
        let moves_alike = |it: &Step| (it.velocity, it.counts) == (now.velocity, now.counts);
        let on_time = self.route.steps[..=edge.end].get(tick);
        let is_timeless = self.recorder.is_timeless(now.level);
        on_time.is_some_and(|it| it.position == now.position && moves_alike(it))
            || matches!(bearing, Bearing::At(step) if is_timeless && moves_alike(&self.route.steps[step]))
    }
}

/// The presses and releases that are made in play, other than those of a flight that has not ended.
fn edges(route: &Trace) -> impl Iterator<Item = Edge> {
    route.inputs.iter().zip(&route.steps).enumerate().flat_map(move |(tick, (&input, step))| {
        let changed = input.bits() ^ step.held.bits();
        let end = (changed != 0 && !step.is_interrupted).then(|| end_of_move(route, tick));
        end.flatten().into_iter().flat_map(move |end| {
            let actions = (0..u32::BITS).map(move |bit| Input(changed & 1 << bit));
            let actions = actions.filter(|&it| it != Input::NONE);
            actions.map(move |action| Edge { tick, action, is_press: input.has(action), end })
        })
    })
}

/// The step at which the move ends that begins with the input at `tick`. While a timed switch is on, every
/// delay counts, so the move goes on.
fn end_of_move(route: &Trace, tick: usize) -> Option<usize> {
    let mut has_flown = route.steps[tick].place.is_none();
    (tick + 1..route.steps.len()).find(|&at| {
        let step = &route.steps[at];
        has_flown |= step.place.is_none();
        // A landing is no end if it only sets off a jump that was pressed before it.
        let stays = route.steps[at - 1].place.is_some();
        let is_due = (has_flown || at >= tick + GROUND_MOVE) && stays && !step.is_hurried;
        (step.place.is_some() && (is_due || at == route.inputs.len()))
            || step.is_interrupted
            || step.is_goal
            || at == tick + LONGEST_MOVE
    })
}
