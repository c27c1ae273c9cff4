//! Go-Explore's archive: the states that have been reached with one arrangement of gates and keys.
//!
//! States that are in one cell and much alike share a bucket, which keeps a few of them. Each strategy
//! has a priority queue, in which every bucket appears exactly once. A bucket's priority is its
//! distance from the goal plus a cost that grows with each try, so none is passed over for ever.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::sync::Arc;

use fastrand::Rng;
use gamma_engine::Vector;

use super::heuristic::{CELL, Heuristic};
use super::keys::Sample;
use super::subgoals::Subgoals;
use super::tree::NodeId;

/// How many states a bucket keeps, for their different speeds, timings and exact positions.
const STATES_PER_BUCKET: usize = 6;

/// When exploring, no bucket counts as further behind the best than this, because the heuristic may
/// be wrong about a wall.
const MOST_SETBACK: u32 = 150 * CELL;

pub(super) struct Archive {
    pub(super) level: usize,
    /// Its first state.
    pub(super) first: NodeId,
    /// The index of the archive from which that state was reached.
    pub(super) parent: Option<usize>,
    /// How many steps of progress the way to that state has made.
    pub(super) depth: u32,
    /// How many archives differ from it only in having greater amounts.
    pub(super) richer: u32,
    /// The distances to the goal, and those that order its buckets, which may be to a subgoal.
    pub(super) heuristic: Arc<Heuristic>,
    pub(super) guide: Arc<Heuristic>,
    pub(super) subgoals: Subgoals,
    /// Whether it has made a gain since its subgoals were last told.
    pub(super) has_gained: bool,
    rollouts: u64,
    /// The least distance from the goal so far, with its state and the character's position then.
    pub(super) nearest: (u32, NodeId, Vector),
    /// The least distance at which the character was supported. Only that is a sure gain.
    best_supported: u32,
    buckets: Vec<Bucket>,
    /// By cell and [`Sample::detail`]: an index into `buckets`.
    by_key: HashMap<(usize, u64), u32>,
    /// For each [`Strategy`], the buckets in the order in which to try them.
    queues: [BinaryHeap<Reverse<(u64, u32)>>; 2],
}

/// How to weigh a bucket's distance from the goal against its tries.
#[derive(Clone, Copy)]
pub(super) enum Strategy {
    /// Tries cost little, so the nearest buckets are tried again and again. This lands hard jumps.
    Greedy,
    /// The cost grows with the square of the tries. This finds the long way round.
    Exploring,
}

struct Bucket {
    cell: usize,
    /// What crates and wounds add to its distance.
    extra_distance: u32,
    /// How much less promising it is for being in mid-air; 0 if the character is supported.
    penalty: u64,
    /// How many answers there are to the question that is showing. It goes first until each is tried.
    answers: u8,
    /// The first is the one of least [`age`](super::keys::History::age), which is `soonest`.
    states: Vec<NodeId>,
    soonest: u32,
    /// By strategy.
    tries: [u32; 2],
}

impl Archive {
    pub(super) fn new(level: usize, first: NodeId, depth: u32, heuristic: Arc<Heuristic>) -> Self {
        Self {
            level,
            first,
            parent: None,
            depth,
            richer: 0,
            guide: heuristic.clone(),
            heuristic,
            subgoals: Subgoals::default(),
            has_gained: false,
            rollouts: 0,
            nearest: (u32::MAX, first, Vector::ZERO),
            best_supported: u32::MAX,
            buckets: Vec::new(),
            by_key: HashMap::new(),
            queues: Default::default(),
        }
    }

    /// Keeps a state if it adds something, calling `keep` for its node. `in_air` is the penalty if
    /// the character is not supported. Returns whether it is a gain.
    pub(super) fn offer(
        &mut self,
        sample: &Sample,
        in_air: u64,
        random: &mut Rng,
        keep: impl FnOnce() -> NodeId,
    ) -> bool {
        let (cell, age) = (self.heuristic.cell_at(sample.position), sample.history.age);
        let number = *self.by_key.entry((cell, sample.detail)).or_insert(self.buckets.len() as u32);
        if let Some(bucket) = self.buckets.get_mut(number as usize) {
            let slot = random.u32(1..4 * STATES_PER_BUCKET as u32) as usize;
            if age < bucket.soonest {
                (bucket.states[0], bucket.soonest) = (keep(), age);
            } else if bucket.states.len() < STATES_PER_BUCKET {
                bucket.states.push(keep());
            } else if slot < STATES_PER_BUCKET {
                bucket.states[slot] = keep();
            }
            return false;
        }
        let (node, extra_distance) = (keep(), sample.extra_distance.saturating_mul(2 * CELL));
        let (states, penalty) = (vec![node], if sample.is_supported { 0 } else { in_air });
        self.buckets.push(Bucket {
            cell,
            extra_distance,
            penalty,
            answers: sample.answers,
            states,
            soonest: age,
            tries: [0; 2],
        });
        self.enqueue(number, Strategy::Greedy);
        self.enqueue(number, Strategy::Exploring);
        if self.heuristic.direct_distance(cell) < self.nearest.0 {
            self.nearest = (self.heuristic.direct_distance(cell), node, sample.position);
        }
        let distance = self.guide.distance(cell).saturating_add(extra_distance);
        let is_gain = sample.is_supported && distance < self.best_supported;
        if is_gain {
            (self.best_supported, self.has_gained) = (distance, true);
        }
        is_gain
    }

    /// The next state to play on from, and how often its bucket has been tried.
    pub(super) fn pick(&mut self, strategy: Strategy, random: &mut Rng) -> (NodeId, u32) {
        let Reverse((_, number)) =
            self.queues[strategy as usize].pop().expect("an archive has a bucket");
        let bucket = &mut self.buckets[number as usize];
        let tries = bucket.tries.iter().sum();
        let takes_first = tries < 2 || random.u32(..4) == 0;
        let at = if takes_first { 0 } else { random.u32(..bucket.states.len() as u32) };
        let node = bucket.states[at as usize];
        bucket.tries[strategy as usize] += 1;
        self.rollouts += 1;
        self.enqueue(number, strategy);
        (node, tries)
    }

    /// Orders its buckets anew, for other targets.
    pub(super) fn set_heuristic(&mut self, heuristic: Arc<Heuristic>) {
        self.buckets.iter_mut().for_each(|it| it.tries[Strategy::Greedy as usize] = 0);
        self.heuristic = heuristic.clone();
        self.order_by(heuristic, u32::MAX);
    }

    /// Orders its buckets by the distances to another subgoal.
    pub(super) fn set_guide(&mut self, guide: Arc<Heuristic>) {
        if !Arc::ptr_eq(&guide, &self.guide) {
            let supported = self.buckets.iter().filter(|it| it.penalty == 0);
            let best =
                supported.map(|it| guide.distance(it.cell).saturating_add(it.extra_distance));
            let best = best.min().unwrap_or(u32::MAX);
            self.order_by(guide, best);
        }
    }

    fn order_by(&mut self, guide: Arc<Heuristic>, best_supported: u32) {
        (self.guide, self.best_supported) = (guide, best_supported);
        self.queues.iter_mut().for_each(BinaryHeap::clear);
        for number in 0..self.buckets.len() as u32 {
            self.enqueue(number, Strategy::Greedy);
            self.enqueue(number, Strategy::Exploring);
        }
    }

    /// The least distance of any bucket, by its guide.
    pub(super) fn best_distance(&self) -> u32 {
        self.cells().map(|cell| self.guide.distance(cell)).min().unwrap_or(0)
    }

    /// The cost of its subgoal or, if it has none, the rollouts made from it for each thousand buckets.
    pub(super) fn effort(&self) -> u64 {
        self.subgoals
            .cost(self.buckets.len())
            .unwrap_or(1000 * self.rollouts / (self.buckets.len() as u64 + 8))
    }

    pub(super) fn has(&self, sample: &Sample) -> bool {
        self.has_bucket(self.heuristic.cell_at(sample.position), sample.detail)
    }

    pub(super) fn has_bucket(&self, cell: usize, detail: u64) -> bool {
        self.by_key.contains_key(&(cell, detail))
    }

    pub(super) fn cells(&self) -> impl ExactSizeIterator<Item = usize> {
        self.buckets.iter().map(|bucket| bucket.cell)
    }

    /// The cell and the first state of each bucket.
    pub(super) fn firsts(&self) -> impl Iterator<Item = (usize, NodeId)> {
        self.buckets.iter().map(|bucket| (bucket.cell, bucket.states[0]))
    }

    /// About how much memory so many archives hold, with so many buckets in all, apart from heuristics.
    pub(super) fn bytes(archives: usize, buckets: usize) -> usize {
        archives * size_of::<Self>() + buckets * 4 * size_of::<Bucket>()
    }

    fn enqueue(&mut self, number: u32, strategy: Strategy) {
        let bucket = &self.buckets[number as usize];
        let (tries, cell) = (u64::from(bucket.tries[strategy as usize]), u64::from(CELL));
        let distance = self.guide.distance(bucket.cell).saturating_add(bucket.extra_distance);
        let tries = tries * (1 + bucket.penalty);
        let (distance, cost_of_tries) = match strategy {
            Strategy::Greedy => (distance, tries),
            Strategy::Exploring => (
                distance.min(self.best_supported.saturating_add(MOST_SETBACK)),
                tries.saturating_pow(2).saturating_mul(2 * cell),
            ),
        };
        let distance = u64::from(distance) + bucket.penalty * cell;
        let is_urgent = bucket.tries.iter().sum::<u32>() < bucket.answers.into();
        let priority = if is_urgent { 0 } else { distance.saturating_add(cost_of_tries) };
        self.queues[strategy as usize].push(Reverse((priority, number)));
    }
}
