//! `[[trajectory]]`: the recorded path of an entity's bottom-left corner.

use std::num::NonZeroU32;

use gamma_engine::{Aabb, Fixed, Name, Vector};
use gamma_levels::{Node, Place};
use serde::Deserialize;

use super::mismatch::{Edit, Fix, Mismatch};
use super::playback::Playback;
use super::reader::Reader;
use crate::inspect::{EntityState, FieldValue, pair_text};

const POINTS_IN_A_LINE: usize = 4;
/// Blessing makes a trajectory no longer than this, so no more of a run is remembered.
const MOST_POINTS: usize = 100_000;

pub(super) struct Trajectory {
    id: Name,
    /// The ticks from one point to the next. The first is at tick 0.
    every: u64,
    within: Fixed,
    points: Vec<(Vector, Place)>,
    /// Where the list of points is.
    place: Place,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    every: Option<NonZeroU32>,
    #[serde(default)]
    within: Fixed,
    path: Vec<Vector>,
}

impl Trajectory {
    pub(super) fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        let id = node.get("entity").and_then(|id| reader.id(id));
        let character =
            reader.inventory.levels[reader.loaded.game.first_level()].characters().next();
        let id = id.or(character.map(|it| it.id())).unwrap_or("character".into());
        let Written { every, within, path } = node.read_beside(&["entity"], reader.diagnostics)?;
        if within < 0 {
            reader.diagnostics.push(node.get("within")?.is_not("a distance of zero or more"));
        }
        let list = node.get("path")?;
        let points = path.into_iter().zip(list.items().map(Node::place)).collect();
        let every = every.map_or(1, |every| every.get().into());
        Some(Self { id, every, within, points, place: list.place() })
    }

    pub(super) fn tracker(&self) -> Tracker<'_> {
        Tracker { trajectory: self, actual: Vec::new(), first_mismatch: None }
    }

    fn compare(&self, tick: u64, state: EntityState) -> Option<Mismatch> {
        let (expected, place) = self.points.get((tick / self.every) as usize)?;
        let axes =
            [("left", state.bounds.left, expected.x), ("bottom", state.bounds.bottom, expected.y)];
        let (field, actual, wanted) =
            axes.into_iter().find(|&(_, actual, wanted)| (actual - wanted).abs() > self.within)?;
        let (actual, wanted) = (FieldValue::Number(actual), FieldValue::Number(wanted));
        let message = format!("`{field}` of `{}` is {actual}, but {wanted} was recorded", self.id);
        let bounds = Aabb::at(*expected, state.bounds.size());
        let points = (0..).step_by(self.every as usize).zip(self.points.iter().map(|it| it.0));
        Some(Mismatch::at(tick, place, message).about_path(state, Some(bounds), points.collect()))
    }
}

/// Follows one run.
pub(super) struct Tracker<'a> {
    trajectory: &'a Trajectory,
    actual: Vec<Vector>,
    first_mismatch: Option<Mismatch>,
}

impl Tracker<'_> {
    /// At the last tick, gives the first difference.
    pub(super) fn observe(&mut self, play: &Playback) -> Option<Mismatch> {
        let (Trajectory { id, every, points, place, .. }, tick) = (self.trajectory, play.tick());
        if tick.is_multiple_of(*every) {
            let state = play.find(id);
            let has_room = self.actual.len() < MOST_POINTS.max(points.len());
            self.actual.extend(state.filter(|_| has_room).map(|state| state.bounds.position()));
            self.first_mismatch = self.first_mismatch.take().or_else(|| match state {
                Some(state) => self.trajectory.compare(tick, state),
                None => Some(play.lacks(place, format_args!("`{id}`"))),
            });
        }
        play.is_last().then_some(())?;
        let (recorded, needed) = (points.len() as u64, tick / every + 1);
        let is_whole = self.actual.len() as u64 == needed;
        let mismatch = self.first_mismatch.take().or_else(|| {
            let message = format!(
                "the trajectory of `{id}` has {recorded} points, but this run gives {needed}"
            );
            let help = match is_whole {
                true => "`gamma test --bless` records it".into(),
                false => format!("at most {MOST_POINTS} are recorded: raise `every`"),
            };
            (recorded != needed).then(|| Mismatch::at(tick, place, message).help(help))
        })?;
        let edit = || Edit::new(place, format!("the path of `{id}`"), path_text(&self.actual));
        Some(Mismatch { fix: is_whole.then(|| Fix::Text(edit())), ..mismatch })
    }
}

/// A list of points, in both TOML and JSON.
pub(super) fn path_text(points: &[Vector]) -> String {
    let line =
        |points: &[Vector]| points.iter().copied().map(pair_text).collect::<Vec<_>>().join(", ");
    let lines: Vec<_> = points.chunks(POINTS_IN_A_LINE).map(line).collect();
    format!("[\n  {}\n]", lines.join(",\n  "))
}
