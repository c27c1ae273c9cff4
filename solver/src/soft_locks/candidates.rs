//! The situations that play has got into, and the order in which to check them and play on from them.
//!
//! There are too many to keep all. One is kept if its stage is new, or if it is the first of its stage to
//! have some piece of wear, or if it is the worst of its stage so far: the most worn, poorest or most spent.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap};

use gamma_engine::{Fixed, Input, World};

use super::situation::{Base, Situation, Wear};

pub(super) struct Candidate {
    pub(super) situation: Situation,
    pub(super) world: World,
    /// The index of the candidate from which `inputs` lead here, or `None` for the start of the game.
    parent: Option<usize>,
    inputs: Vec<Input>,
    novelty: Novelty,
}

impl Candidate {
    /// For how many ticks the player did nothing, if that is all that led here from the one before.
    pub(super) fn idle_ticks(&self) -> Option<usize> {
        self.inputs.iter().all(|&it| it == Input::NONE).then_some(self.inputs.len())
    }
}

/// Why a situation is worth keeping. The earlier, the more so.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Novelty {
    Stage,
    Worst,
    Wear,
}

/// The worst that has been seen of one stage.
struct Records {
    wear: BTreeSet<Wear>,
    most_wear: usize,
    least_wealth: i32,
    most_spent: Fixed,
    /// The index of the latest candidate that set any of those three.
    worst: usize,
}

pub(super) struct Candidates {
    pub(super) all: Vec<Candidate>,
    /// How many fit in memory.
    room: usize,
    by_stage: HashMap<u64, Records>,
    /// Indexes. The latest is checked first, since it is the furthest on or the worst.
    pub(super) unchecked: Vec<usize>,
    /// Those that are safe and may be played on from, by how often their base had been before.
    unexplored: BinaryHeap<Reverse<(usize, Novelty, usize)>>,
    explorations: HashMap<Base, usize>,
}

impl Candidates {
    pub(super) fn new(room: usize) -> Self {
        let (all, by_stage, unchecked, unexplored, explorations) = Default::default();
        Self { all, room, by_stage, unchecked, unexplored, explorations }
    }

    /// What is new about a situation, if anything is and there is room for it.
    pub(super) fn novelty(&self, situation: &Situation) -> Option<Novelty> {
        let novelty = match self.by_stage.get(&situation.stage) {
            None => Some(Novelty::Stage),
            Some(it) if situation.damage() > it.most_wear => Some(Novelty::Worst),
            Some(it) if situation.wealth < it.least_wealth => Some(Novelty::Worst),
            Some(it) if situation.spent > it.most_spent => Some(Novelty::Worst),
            Some(it) => (!situation.wear.is_subset(&it.wear)).then_some(Novelty::Wear),
        };
        novelty.filter(|_| !self.is_full())
    }

    pub(super) fn is_full(&self) -> bool {
        self.all.len() >= self.room
    }

    /// Keeps a situation, which `inputs` lead to from `parent`, and returns its index.
    pub(super) fn add(
        &mut self,
        (situation, novelty): (&Situation, Novelty),
        world: &World,
        (parent, inputs): (Option<usize>, Vec<Input>),
    ) -> usize {
        let index = self.all.len();
        let records = self.by_stage.entry(situation.stage).or_insert(Records {
            wear: BTreeSet::new(),
            most_wear: 0,
            least_wealth: i32::MAX,
            most_spent: Fixed::ZERO,
            worst: index,
        });
        records.wear.extend(&situation.wear);
        records.most_wear = records.most_wear.max(situation.damage());
        records.least_wealth = records.least_wealth.min(situation.wealth);
        records.most_spent = records.most_spent.max(situation.spent);
        if novelty == Novelty::Worst {
            records.worst = index;
        }
        let (situation, world) = (situation.clone(), world.clone());
        self.all.push(Candidate { situation, world, parent, inputs, novelty });
        self.unchecked.push(index);
        index
    }

    /// Notes that the goal can be reached from a candidate.
    pub(super) fn mark_safe(&mut self, index: usize) {
        let Candidate { ref situation, novelty, .. } = self.all[index];
        if novelty != Novelty::Wear {
            let count = self.explorations.get(&situation.base).copied().unwrap_or(0);
            self.unexplored.push(Reverse((count, novelty, index)));
        }
    }

    /// The next to play on from, and whether it is the first with its base. Every base has a turn
    /// before any has another.
    pub(super) fn next_to_explore(&mut self) -> Option<(usize, bool)> {
        while let Some(Reverse((turn, novelty, index))) = self.unexplored.pop() {
            let Situation { base, stage, .. } = self.all[index].situation;
            let count = self.explorations.entry(base).or_default();
            if turn < *count {
                self.unexplored.push(Reverse((*count, novelty, index)));
            } else if novelty == Novelty::Stage || self.by_stage[&stage].worst == index {
                *count += 1;
                return Some((index, *count == 1));
            }
        }
        None
    }

    /// The inputs that lead to a candidate from the start of the game.
    pub(super) fn inputs(&self, index: usize) -> Vec<Input> {
        let way = std::iter::successors(Some(&self.all[index]), |it| Some(&self.all[it.parent?]));
        let legs: Vec<_> = way.map(|it| &it.inputs[..]).collect();
        legs.into_iter().rev().flatten().copied().collect()
    }
}
