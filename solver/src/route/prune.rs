//! Takes out of a route each press that it does not need.
//!
//! A press is left out from its first tick to its last, and the other inputs are played as they are. It
//! was needless if the goal is still reached, no later and with no more harm. Leaving out one may make
//! another needless, so the passes go on until one finds nothing.

use std::ops::Range;

use gamma_engine::{Input, World};

use super::trace::{Recorder, Trace};

/// It stops once it has played the route's length so many times, and so many ticks more.
const EFFORT: (usize, usize) = (16, 4000);
/// A character that is further than this from the route's own is taken to be lost, in units.
const FURTHEST: i32 = 20;

/// The route without its needless presses, if it has any.
pub(super) fn prune(recorder: &Recorder, route: &Trace) -> Option<Trace> {
    let ticks_left = EFFORT.0 * route.inputs.len() + EFFORT.1;
    let world = route.world_near(0).clone();
    let mut pruning = Pruning { recorder, route: route.clone(), world, ticks_left };
    while pruning.pass() {}
    Some(pruning.route).filter(|it| it.inputs != route.inputs)
}

struct Pruning<'a> {
    recorder: &'a Recorder<'a>,
    route: Trace,
    world: World,
    ticks_left: usize,
}

impl Pruning<'_> {
    /// Tries each press in turn. Gives whether it took any out.
    fn pass(&mut self) -> bool {
        let (mut tick, mut has_pruned) = (0, false);
        while tick < self.route.inputs.len() && self.ticks_left > 0 {
            let before = tick.checked_sub(1).map_or(0, |it| self.route.inputs[it].bits());
            let pressed = self.route.inputs[tick].bits() & !before;
            for action in (0..u32::BITS).map(|bit| Input(pressed & 1 << bit)) {
                let held = self.route.inputs[tick..].iter().take_while(|it| it.has(action));
                let press = tick..tick + held.count();
                if let Some(end) = self.rejoins_without(action, press.clone()) {
                    self.route.inputs[press].iter_mut().for_each(|it| *it = it.without(action));
                    self.recorder.replay(&mut self.route, &mut self.world, tick..end);
                    has_pruned = true;
                }
            }
            tick += 1;
        }
        has_pruned
    }

    /// If a press is needless: after how many ticks the game is at the goal, or just as on the route.
    fn rejoins_without(&mut self, action: Input, press: Range<usize>) -> Option<usize> {
        let (route, world) = (&self.route, &mut self.world);
        if press.is_empty() {
            return None;
        }
        route.rewind(world, press.start);
        let mut now = route.steps[press.start];
        for tick in press.start..route.inputs.len() {
            self.ticks_left = self.ticks_left.checked_sub(1)?;
            let dropped = if tick < press.end { action } else { Input::NONE };
            now = self.recorder.step(world, route.inputs[tick].without(dropped), now.counts);
            let planned = &route.steps[tick + 1];
            let gap = now.position - planned.position;
            let is_as_planned = || {
                (now.position, now.velocity, now.counts)
                    == (planned.position, planned.velocity, planned.counts)
                    && route.world_at(tick + 1).is_some_and(|it| it.hash() == world.hash())
            };
            if now.counts.harms > planned.counts.harms {
                return None;
            } else if now.is_goal || tick >= press.end && is_as_planned() {
                return Some(tick + 1);
            } else if now.level == planned.level && gap.x.abs().max(gap.y.abs()) > FURTHEST {
                return None;
            }
        }
        None
    }
}
