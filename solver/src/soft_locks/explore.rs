//! Plays on from a safe situation, to get into new ones.

use std::collections::{HashMap, HashSet};

use gamma_engine::{Aabb, Input, World};

use super::Analysis;
use super::dead_ends::Passages;
use super::replay::barge;
use super::situation::Base;
use crate::roam::{Interest, Roam};

/// What has been found is checked this often, so that the end of the budget leaves little undecided.
const TICKS_BETWEEN_CHECKS: u64 = 30_000;
/// A dead end within so many units of a known one is taken to be the same.
const DEAD_END_SIZE: i32 = 4;

impl Analysis<'_> {
    /// Plays at random from a candidate, as far as the edges of its stage.
    pub(super) fn explore(&mut self, index: usize, thoroughness: usize, finds_dead_ends: bool) {
        self.wait(index);
        let start = self.candidates.all[index].world.clone();
        let mut roam = Roam::new(self.game_info, &start, self.memory, thoroughness);
        let mut passages = finds_dead_ends.then(|| Passages::new(&start));
        let (mut seen, mut barged) = (HashMap::new(), HashSet::new());
        let mut checked_at = self.budget.ticks;
        while !roam.is_over() && !self.budget.is_spent() {
            let ticks = roam.advance(|visit| {
                passages.iter_mut().for_each(|it| it.add(visit));
                // Random play seldom pushes a crate all the way, or breaks all of a bridge.
                if let Some((end, walk)) = barge(visit.world, &mut barged) {
                    self.consider(index, &end, || [visit.inputs(), walk].concat());
                }
                let key = (visit.key, Base::of(visit.world));
                let known = seen.get(&key).copied();
                known.unwrap_or_else(|| {
                    let interest = self.consider(index, visit.world, || visit.inputs());
                    let is_new = interest == Interest::New;
                    seen.insert(key, if is_new { Interest::Ordinary } else { interest });
                    interest
                })
            });
            self.budget.spend(ticks, &start);
            if self.budget.ticks >= checked_at + TICKS_BETWEEN_CHECKS {
                self.check_candidates();
                checked_at = self.budget.ticks;
            }
        }
        let dead_ends = passages.map(|it| self.dead_ends(it)).unwrap_or_default();
        let level = &mut self.levels[start.level()];
        let known: HashSet<Aabb> = level.reached.iter().copied().collect();
        level.reached.extend(roam.reached().into_iter().filter(|it| !known.contains(it)));
        for place in dead_ends {
            if !level.dead_ends.iter().any(|known| known.grown(DEAD_END_SIZE).overlaps(&place)) {
                level.dead_ends.push(place);
            }
        }
    }

    /// Keeps a `world` that `inputs` lead to from the candidate `parent`, if its situation is new.
    pub(super) fn consider(
        &mut self,
        parent: usize,
        world: &World,
        inputs: impl FnOnce() -> Vec<Input>,
    ) -> Interest {
        let (from, situation) = (&self.candidates.all[parent], self.reader.read(world));
        let is_within = situation.stage == from.situation.stage;
        let Some(novelty) = self.candidates.novelty(&situation) else {
            return if is_within { Interest::Ordinary } else { Interest::OutOfBounds };
        };
        let inputs = inputs();
        // Nothing can be lost once the goal has been reached.
        if self.targets.ticks_to_meet(&from.world, &inputs).is_some() {
            return Interest::OutOfBounds;
        }
        self.candidates.add((&situation, novelty), world, (Some(parent), inputs));
        if is_within { Interest::New } else { Interest::OutOfBounds }
    }
}
