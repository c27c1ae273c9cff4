//! A part of a route, up to its next door, and an estimate of how much of that a state has left to do.

use gamma_engine::{Fixed, Input, Side};

use super::State;
use crate::search::Search;
use crate::search::heuristic::{Aim, CELL, Heuristic, WALL};
use crate::search::keys::Sample;

/// A character counts as being where its speed would take it in so many ticks.
const LOOK_AHEAD: i32 = 5;
/// What each change of input adds to an estimate, so that the tidier of two like states wins.
const CHANGE: f64 = 0.002;
/// A landing at the same height as the route's, and this near to it, is as good.
const NEAR: u32 = 6 * CELL;

pub(super) struct Leg<'a> {
    pub(super) inputs: &'a [Input],
    /// The route's inputs after those.
    pub(super) rest: &'a [Input],
    /// There are none if their heuristics would not fit in memory.
    pub(super) stages: Vec<Stage>,
}

/// A part of a leg in which nothing changes that opens a way.
pub(super) struct Stage {
    /// The [`family`](crate::search::keys::History::family) of its states.
    family: u64,
    /// The height of the landing that ends it, if one does.
    floor: Option<Fixed>,
    /// It leads to where the route ends this stage.
    pub(super) guide: Heuristic,
    /// The distance that the later stages cover.
    beyond: u32,
}

impl<'a> Leg<'a> {
    /// The first leg of `route`, which begins at `state`. No one estimate suits every level, so it differs
    /// with the `pass`: in what a cell up or down costs, and in whether it leads by way of the route's floors.
    pub(super) fn new(search: &Search, mut state: State, route: &'a [Input], pass: u64) -> Self {
        let (vertical, follows_floors) = (1 + (pass / 2 % 2) as u32, !pass.is_multiple_of(2));
        let (mut stages, mut start, mut bytes) = (Vec::<Stage>::new(), state.clone(), 0);
        let (mut ticks, mut floor) = (0, state.world.character().bounds().bottom);
        for &input in route {
            let (before, was_in_air) = (state.world.character().bounds(), state.floor().is_none());
            state.step(search, input);
            ticks += 1;
            let landing = state.floor().filter(|&it| follows_floors && was_in_air && it != floor);
            floor = state.floor().unwrap_or(floor);
            let family = start.history.family();
            let is_last = state.has_arrived() || ticks == route.len();
            let is_change = is_last || state.history.family() != family;
            if (is_change || landing.is_some()) && bytes < search.memory / 8 {
                let area = if is_change { before } else { state.world.character().bounds() };
                let guide = Heuristic::new(search, &start.world, Aim::Area(area, vertical));
                let from = guide.cell_at(start.world.character().bounds().position());
                let length = guide.distance(from) % WALL + CELL;
                stages.iter_mut().for_each(|it| it.beyond = it.beyond.saturating_add(length));
                bytes += guide.bytes();
                let floor = landing.filter(|_| !is_change);
                stages.push(Stage { family, floor, guide, beyond: 0 });
                start.restore(&state);
            }
            if is_last {
                break;
            }
        }
        stages.retain(|_| bytes < search.memory / 8);
        let (inputs, rest) = route.split_at(ticks);
        Self { inputs, rest, stages }
    }

    /// The stage of a state whose parent was in `stage`.
    pub(super) fn stage_of(&self, state: &State, stage: usize) -> usize {
        let (family, position) =
            (state.history.family(), state.world.character().bounds().position());
        let mut later = (stage..self.stages.len()).filter(|&it| self.stages[it].family == family);
        let Some(stage) = later.next() else { return stage };
        let has_landed = |&it: &usize| {
            let Stage { floor, guide, .. } = &self.stages[it];
            floor.is_some()
                && *floor == state.floor()
                && guide.distance(guide.cell_at(position)) <= NEAR
        };
        [stage].into_iter().chain(later.take(2)).find(has_landed).map_or(stage, |it| it + 1)
    }

    /// Whether a state has done all that the route does before its door.
    pub(super) fn is_complete(&self, state: &State) -> bool {
        self.stages.last().is_some_and(|it| it.family == state.history.family())
    }

    /// The distance that is left, in cells. Unlike a heuristic's, it changes smoothly within a cell.
    pub(super) fn estimate(&self, state: &State, sample: &Sample, stage: usize) -> f64 {
        let Stage { guide, beyond, .. } = &self.stages[stage];
        let cell = guide.cell_at(sample.position);
        let slope = |side: Side| {
            let beside =
                |side| guide.grid.beside(cell, side).map_or(u32::MAX, |it| guide.distance(it));
            let (ahead, behind) = (beside(side), beside(side.opposite()));
            let fall = guide.distance(cell).saturating_sub(ahead.min(behind)).min(CELL);
            f64::from(ahead.cmp(&behind) as i8) * f64::from(fall) / f64::from(CELL)
        };
        let run = state.world.character().velocity().x.per_tick() * LOOK_AHEAD;
        let across = slope(Side::Right) * (sample.position.x + run - guide.x_of(cell)).to_f64();
        let up = slope(Side::Top) * (sample.position.y - guide.grid.square(cell).bottom).to_f64();
        let cells = (f64::from(guide.distance(cell)) + f64::from(*beyond)) / f64::from(CELL);
        cells
            + (across + up) / guide.grid.side.to_f64()
            + 2.0 * f64::from(sample.extra_distance)
            + CHANGE * f64::from(state.changes)
    }
}
