//! Decides whether the goal can still be reached after Continue in one situation.

use std::collections::HashMap;

use gamma_engine::{Input, World};

use super::Analysis;
use super::replay::{ending, played, resumed};
use super::situation::{Base, Situation};
use crate::bound;
use crate::roam::Footing;
use crate::search::Search;

/// The bound is asked once the search has gained nothing for so many rollouts.
const ROLLOUTS_BEFORE_PROOF: usize = 300;
/// After so many it may die, even in a large level: Continue is no death, and a rule may wait for one.
const ROLLOUTS_BEFORE_DYING: usize = 4000;
/// After so many ticks, a search that is still gaining may end at a junction that is not sure. Without
/// that, each coin less and each enemy fewer would cost a whole playthrough.
const TICKS_BEFORE_TRUSTING: u64 = 20_000;

/// When to give up on a situation.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    idle_rollouts: usize,
    ticks: u64,
}

impl Patience {
    /// A situation that takes more than this is put off, so that it does not hold up the rest.
    pub(super) fn first_try(thoroughness: usize) -> Self {
        Self { idle_rollouts: 1500, ticks: 50_000 * thoroughness as u64 }
    }

    /// A situation that takes more than this is suspected, in a game whose route has so many ticks.
    pub(super) fn second_try(route: usize) -> Self {
        Self { idle_rollouts: 20_000, ticks: 1000 * route.max(3000) as u64 }
    }

    pub(super) fn is_spent_by(self, search: &Search) -> bool {
        search.idle_rollouts >= self.idle_rollouts || search.ticks >= self.ticks
    }
}

pub(super) enum Verdict {
    /// A way on was found.
    Safe,
    /// It is proven that there is none.
    Lost,
    /// The patience ran out, in a search of so many bytes.
    Stalled(usize),
    /// The whole analysis ran out of time.
    Unfinished,
}

impl Analysis<'_> {
    /// Searches from `situation`, which is that of `world`, and adds any way that it finds to those known.
    pub(super) fn check(
        &mut self,
        situation: &Situation,
        world: &World,
        patience: Patience,
    ) -> Verdict {
        let start = resumed(world);
        let landed = played(&start, &ending(&start, Input::NONE));
        let at_once =
            self.ways.junction(situation, &self.reader.read(&landed), Footing::of(&landed));
        if at_once.is_some_and(|it| it.is_sure) {
            return Verdict::Safe;
        }
        let mut search =
            Search::starting_at(self.game_info, &start, self.targets.clone(), self.memory);
        let (mut situations, mut proof, mut way) = (HashMap::new(), None, None);
        loop {
            let before = search.ticks;
            search.may_die |= search.idle_rollouts >= ROLLOUTS_BEFORE_DYING;
            let is_trusting =
                before >= TICKS_BEFORE_TRUSTING && search.idle_rollouts < ROLLOUTS_BEFORE_PROOF;
            search.advance_watching(|visit| {
                let now = situations.entry((visit.key, Base::of(visit.world)));
                let now = now.or_insert_with(|| self.reader.read(visit.world));
                let junction = self.ways.junction(situation, now, Footing::of(visit.world));
                let junction = junction.filter(|it| it.is_sure || is_trusting);
                way = way.take().or_else(|| junction.map(|it| (visit.inputs(), it)));
                true
            });
            self.budget.spend(search.ticks - before, &start);
            let is_stalled = patience.is_spent_by(&search) || search.bytes() > self.memory / 2;
            let is_doubtful = match (&search.found, &way) {
                (Some(_), _) => false,
                (None, Some((_, junction))) => !junction.is_sure,
                (None, None) => is_stalled || search.idle_rollouts >= ROLLOUTS_BEFORE_PROOF,
            };
            if is_doubtful && *proof.get_or_insert_with(|| self.is_lost(&start)) {
                return Verdict::Lost;
            }
            let joined = way.take().map(|(inputs, junction)| (inputs, junction.distance));
            if let Some((inputs, distance)) = search.found.take().map(|it| (it, 0)).or(joined) {
                self.ways.add(&self.reader, &start, (&inputs, distance), |_, _, _| {});
                return Verdict::Safe;
            } else if is_stalled {
                return Verdict::Stalled(search.bytes());
            } else if self.budget.is_spent() {
                return Verdict::Unfinished;
            }
        }
    }

    /// Whether it is proven that the goal is lost, once the character has been left to land.
    pub(super) fn is_lost(&self, world: &World) -> bool {
        let landing = ending(world, Input::NONE);
        self.targets.ticks_to_meet(world, &landing).is_none()
            && bound::is_lost(
                self.game_info,
                &played(world, &landing),
                &self.targets,
                self.memory / 2,
            ) == Ok(true)
    }
}
