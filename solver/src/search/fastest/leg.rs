//! A part of a route, up to its next door, and an estimate of how much of that a state has left to do.

use gamma_engine::{Input, Side};

use super::State;
use crate::search::Search;
use crate::search::heuristic::{Aim, CELL, Heuristic, WALL};
use crate::search::keys::Sample;

/// A character counts as being where its speed would take it in so many ticks.
const LOOK_AHEAD: i32 = 5;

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
    /// It leads to where the route ends this stage.
    pub(super) guide: Heuristic,
    /// The distance that the later stages cover.
    beyond: u32,
}

impl<'a> Leg<'a> {
    /// The first leg of `route`, which begins at `state`. Its estimates take a cell up or down to cost `vertical`.
    pub(super) fn new(
        search: &Search,
        mut state: State,
        route: &'a [Input],
        vertical: u32,
    ) -> Self {
        let (mut stages, mut start, mut bytes) = (Vec::<Stage>::new(), state.clone(), 0);
        let mut ticks = 0;
        for &input in route {
            let before = state.world.character().bounds();
            state.step(search, input);
            ticks += 1;
            let (family, is_last) =
                (start.history.family(), state.has_arrived() || ticks == route.len());
            if (is_last || state.history.family() != family) && bytes < search.memory / 8 {
                let guide = Heuristic::new(search, &start.world, Aim::Area(before, vertical));
                let from = guide.cell_at(start.world.character().bounds().position());
                let length = guide.distance(from) % WALL + CELL;
                stages.iter_mut().for_each(|it| it.beyond = it.beyond.saturating_add(length));
                bytes += guide.bytes();
                stages.push(Stage { family, guide, beyond: 0 });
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
        let family = state.history.family();
        (stage..self.stages.len()).find(|&it| self.stages[it].family == family).unwrap_or(stage)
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
        cells + (across + up) / guide.grid.side.to_f64() + 2.0 * f64::from(sample.extra_distance)
    }
}
