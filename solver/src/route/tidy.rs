//! Takes needless jumps, stops and twitches out of a route.
//!
//! One pass plays the route with a [`Follower`], and makes each edit that looks promising as it comes to
//! it. If the character later strays or is harmed, the pass goes back to the latest edit and leaves that
//! out. With no edits left it plays the route itself, so it always ends at the goal.

use std::collections::BTreeSet;

use gamma_engine::{Heading, Input};

use super::follower::{Bearing, Follower, can_walk};
use super::trace::{Recorder, Step, Trace};
use crate::stock;

/// A direction that is held, or let go, for fewer ticks than this is a twitch.
const TWITCH: usize = 5;
/// The longest stretch that one edit replaces by a walk, in ticks.
const LONGEST_SHORTCUT: usize = 600;
/// It gives up once it has played the route's length so many times, and so many ticks more.
const EFFORT: (usize, usize) = (4, 4000);
/// How long the character may go on without getting further than the route's own, in ticks.
const PATIENCE: usize = 30;

/// Where a pass is on the route.
#[derive(Clone)]
struct Pass<'a> {
    follower: Follower<'a>,
    /// The greatest cursor so far, and the tick by which there must be a greater one.
    furthest: (usize, usize),
    edit: Option<Edit>,
}

#[derive(Clone, Copy)]
enum Edit {
    /// Walks this way until it is back on the route, at this step or a later one.
    Walk(Heading, usize),
    /// Keeps its directions as they are until the cursor gets here.
    Steady(usize),
}

/// A way to the goal with fewer changes of input than `route`, if it finds one.
pub(super) fn tidy(recorder: &Recorder, route: &Trace) -> Option<Trace> {
    let length = route.inputs.len();
    let (mut tidied, mut world) = (route.clone(), route.world_near(0).clone());
    // For each edit: its tick, its cursor, and the pass before it. Edits that were taken back are barred.
    let (mut edits, mut barred) = (Vec::<(usize, usize, Pass)>::new(), BTreeSet::new());
    let mut pass = Pass::at(route, 0);
    for _ in 0..EFFORT.0 * length + EFFORT.1 {
        if edits.is_empty() {
            // Up to the first edit, nothing need be played.
            let has_edit = |&it: &usize| {
                !barred.contains(&it)
                    && propose(route, it, &route.steps[it], route.inputs[it]).is_some()
            };
            let first = (pass.follower.cursor..length).find(has_edit)?;
            tidied.clone_from(route);
            tidied.truncate(first);
            tidied.rewind(&mut world, first);
            pass = Pass::at(route, first);
        }
        let (before, now, tick) = (pass.clone(), tidied.last(), tidied.inputs.len());
        let (mut input, bearing) = pass.follower.next(&world, now);
        let cursor = pass.follower.cursor.saturating_sub(1);
        if matches!((pass.edit, bearing), (Some(Edit::Walk(..)), Bearing::At(_)))
            || matches!(pass.edit, Some(Edit::Steady(until)) if cursor >= until)
        {
            pass.edit = None;
        }
        if pass.edit.is_none() && bearing != Bearing::Astray && !barred.contains(&cursor) {
            pass.edit = propose(route, cursor, now, input);
            edits.extend(pass.edit.map(|_| (tick, cursor, before.clone())));
            if let Some(Edit::Walk(_, to)) = pass.edit {
                pass.follower = Follower::new(route, to, to, length);
                pass.furthest = (to, tick + to - cursor + PATIENCE);
            }
        }
        match pass.edit {
            Some(Edit::Walk(heading, _)) => input = stock::towards(heading),
            Some(Edit::Steady(_)) => {
                input = input.without(DIRECTIONS) | Input(now.held.bits() & DIRECTIONS.bits());
            }
            // Having gained time, it spends that in the route's next wait, to keep step with what moves.
            None if matches!(bearing, Bearing::At(step) if step > tick && waits(route, step)) => {
                (pass.follower.cursor, pass.furthest.1) = (cursor, pass.furthest.1 + 1);
            }
            None => {}
        }
        recorder.extend(&mut tidied, &mut world, input);
        if pass.has_failed(route, &tidied) {
            let (tick, cursor, before) = edits.pop()?;
            barred.insert(cursor);
            tidied.truncate(tick);
            tidied.rewind(&mut world, tick);
            pass = before;
        } else if tidied.last().is_goal {
            return (changes(&tidied.inputs) < changes(&route.inputs)).then_some(tidied);
        }
    }
    None
}

impl<'a> Pass<'a> {
    /// A pass that has kept to the route for so many ticks.
    fn at(route: &'a Trace, ticks: usize) -> Self {
        let follower = Follower::new(route, ticks, 0, route.inputs.len());
        Self { follower, furthest: (ticks, ticks + PATIENCE), edit: None }
    }

    fn has_failed(&mut self, route: &Trace, tidied: &Trace) -> bool {
        let (cursor, ticks, counts) =
            (self.follower.cursor, tidied.inputs.len(), tidied.last().counts);
        if cursor > self.furthest.0 {
            self.furthest = (cursor, ticks + PATIENCE);
        }
        let around = |ticks: usize| route.steps[ticks.min(route.inputs.len())].counts;
        ticks > self.furthest.1
            || counts.harms > around(cursor + PATIENCE).harms
            || counts.gains < around(cursor.saturating_sub(PATIENCE)).gains
    }
}

/// Whether the route stands for a while from this step.
fn waits(route: &Trace, step: usize) -> bool {
    let next = route.steps.get(step..step + TWITCH).unwrap_or_default();
    !next.is_empty() && next.iter().all(|it| it.held == Input::NONE && it.place == next[0].place)
}

const DIRECTIONS: Input =
    Input(Input::LEFT.bits() | Input::RIGHT.bits() | Input::UP.bits() | Input::DOWN.bits());

/// An edit that would leave out the change to `input`, which is the route's at `cursor`.
fn propose(route: &Trace, cursor: usize, now: &Step, input: Input) -> Option<Edit> {
    if now.is_interrupted || input == now.held {
        return None;
    }
    let directions = |input: Input| input.bits() & DIRECTIONS.bits();
    let mut soon = route.inputs[cursor..].iter().take(TWITCH);
    let twitch = soon.position(|&it| directions(it) != directions(input));
    let twitch = twitch.filter(|&ticks| ticks > 0 && directions(input) != directions(now.held));
    shortcut(route, cursor, now).or(twitch.map(|ticks| Edit::Steady(cursor + ticks)))
}

/// A walk to the first later step that would take fewer changes of input to get to that way.
fn shortcut(route: &Trace, cursor: usize, now: &Step) -> Option<Edit> {
    let (from, start) = (now.place?, &route.steps[cursor]);
    let mut made = 1;
    for at in cursor + 1..route.inputs.len().min(cursor + LONGEST_SHORTCUT) {
        let (step, input) = (&route.steps[at], route.inputs[at]);
        if step.counts != start.counts || step.is_interrupted {
            return None;
        }
        made += usize::from(input != step.held);
        let Some(to) = step.place.filter(|it| it.carrier == from.carrier) else { continue };
        let way = to.offset - from.offset;
        let heading = Heading::of(way.x);
        let walk = stock::towards(heading);
        let onward = if step.held.has(Input::JUMP) { input.without(Input::JUMP) } else { input };
        if usize::from(walk != now.held) + usize::from(walk != onward) < made {
            let is_open = can_walk(route.world_near(cursor), now.position, way);
            return is_open.then_some(Edit::Walk(heading, at));
        }
    }
    None
}

/// How often the input changes.
fn changes(inputs: &[Input]) -> usize {
    inputs.chunk_by(Input::eq).count()
}
