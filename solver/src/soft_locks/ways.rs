//! The situations that lie on some known way to the goal.
//!
//! A search need not get to the goal. It is enough to stand where a known way has stood, in a like
//! situation. It is also enough to get into such a situation anywhere, if its stage is nearer to the goal
//! than the search's own: that one is checked in its turn, and the order keeps two lost situations from
//! vouching for each other.

use std::collections::{HashMap, HashSet};

use gamma_engine::{EventKind, Input, World};

use super::situation::{Reader, Situation};
use crate::roam::Footing;

/// A way is looked at this often, in ticks, since a crate moves with no event.
const TICKS_BETWEEN_LOOKS: usize = 30;

/// By stage.
#[derive(Default)]
pub(super) struct Ways(HashMap<u64, Vec<Stretch>>);

/// The parts of known ways that are in one situation.
struct Stretch {
    situation: Situation,
    /// The fewest ticks from it to the goal.
    distance: usize,
    footings: HashSet<Footing>,
}

/// How a search has met a known way.
#[derive(Clone, Copy)]
pub(super) struct Junction {
    /// From the goal, in ticks.
    pub(super) distance: usize,
    /// Whether the search has all that the known way had.
    pub(super) is_sure: bool,
}

impl Ways {
    /// Adds the way that `inputs` take from `start`, which ends `distance` ticks from the goal. `see` is
    /// shown its situations, each with its world and how many of the inputs lead there.
    pub(super) fn add(
        &mut self,
        reader: &Reader,
        start: &World,
        (inputs, distance): (&[Input], usize),
        mut see: impl FnMut(&Situation, &World, usize),
    ) {
        let (mut world, mut stretch) = (start.clone(), None);
        for (tick, &input) in inputs.iter().enumerate() {
            if tick.is_multiple_of(TICKS_BETWEEN_LOOKS) || may_have_changed(&world) {
                let situation = reader.read(&world);
                see(&situation, &world, tick);
                stretch = Some(self.stretch(situation, distance + inputs.len() - tick));
            }
            stretch.iter_mut().for_each(|it| it.footings.extend(Footing::of(&world)));
            world.step(&[input]);
        }
    }

    /// The stretch of a situation, which is known to be at most `distance` from the goal.
    fn stretch(&mut self, situation: Situation, distance: usize) -> &mut Stretch {
        let known = self.0.entry(situation.stage).or_default();
        let at = known.iter().position(|it| it.situation == situation).unwrap_or_else(|| {
            known.push(Stretch { situation, distance, footings: HashSet::new() });
            known.len() - 1
        });
        known[at].distance = known[at].distance.min(distance);
        &mut known[at]
    }

    /// The best junction for a search that began in `from`, and is in `now` at a `footing`.
    pub(super) fn junction(
        &self,
        from: &Situation,
        now: &Situation,
        footing: Option<Footing>,
    ) -> Option<Junction> {
        let own = self.0.get(&from.stage).into_iter().flatten().map(|it| it.distance).min();
        // Wear that the search has done on its way is not what is being tested. Nor can any be seen from
        // another level.
        let handicap = || from.wear.intersection(&now.wear);
        let sees_wear = from.base.level == now.base.level || from.wear.is_empty();
        let junctions = self.0.get(&now.stage)?.iter().filter_map(|stretch| {
            let Stretch { situation: known, distance, footings } = stretch;
            let mut around = footing.into_iter().flat_map(Footing::with_neighbours);
            let is_there =
                sees_wear && now.has_crates_of(known) && around.any(|it| footings.contains(&it));
            let is_sure = now.is_as_rich_as(known) && handicap().all(|it| known.wear.contains(it));
            let is_nearer = own.is_none_or(|own| *distance < own);
            (is_nearer || (is_there && is_sure))
                .then_some(Junction { distance: *distance, is_sure })
        });
        junctions.min_by_key(|it| (!it.is_sure, it.distance))
    }
}

fn may_have_changed(world: &World) -> bool {
    use EventKind::*;
    let is_passing = |kind| matches!(kind, Touched | Exited | Landed | Jumped | Dashed | Shot);
    world.events().iter().any(|event| !is_passing(event.kind))
}
