//! The places that have been reached with gates, keys and switches in one arrangement.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::sync::Arc;

use fastrand::Rng;
use gamma_engine::Vector;

use super::attempt::Sighting;
use super::guide::{CELL, Guide};
use super::tree::NodeId;

/// How many moments a place keeps, for their different speeds, timings and exact positions.
const MOMENTS_PER_PLACE: usize = 6;

/// To a curious search, no new place is further behind than this: the guide may be wrong about a wall.
const MOST_SETBACK: u32 = 150 * CELL;

pub(super) struct Chapter {
    pub(super) level: usize,
    /// The moment at which it was first entered.
    pub(super) opening: NodeId,
    /// How many chapters came before it on that way.
    pub(super) depth: u32,
    pub(super) guide: Arc<Guide>,
    attempts: u64,
    /// The least distance from the goal so far, with its moment and the position then.
    pub(super) nearest: (u32, NodeId, Vector),
    /// The least for moments with a footing, which are the only sure gains.
    best_footing: u32,
    places: Vec<Place>,
    by_key: HashMap<(usize, u64), u32>,
    /// For each [`Mood`], the places in the order in which to try them.
    queues: [BinaryHeap<Reverse<(u64, u32)>>; 2],
}

/// How to weigh nearness to the goal against having tried a place before.
#[derive(Clone, Copy)]
pub(super) enum Mood {
    /// Keeps on at the nearest places: this lands hard jumps.
    Stubborn,
    /// Soon tires of any place: this finds the long way round.
    Curious,
}

/// Moments in one cell that are much alike.
struct Place {
    cell: usize,
    /// What the crates add to its distance.
    haulage: u32,
    /// How much less promising than a place with a footing it is; 0 if it has one.
    handicap: u64,
    /// The first is the soonest after the chapter began.
    moments: Vec<NodeId>,
    soonest: u32,
    /// By mood.
    tries: [u32; 2],
}

impl Chapter {
    pub(super) fn new(level: usize, opening: NodeId, depth: u32, guide: Arc<Guide>) -> Self {
        Self {
            level,
            opening,
            depth,
            guide,
            attempts: 0,
            nearest: (u32::MAX, opening, Vector::ZERO),
            best_footing: u32::MAX,
            places: Vec::new(),
            by_key: HashMap::new(),
            queues: Default::default(),
        }
    }

    /// Keeps a moment if it adds something, calling `keep` for its node. Returns whether it is a gain.
    pub(super) fn offer(
        &mut self,
        sighting: &Sighting,
        handicap: u64,
        random: &mut Rng,
        keep: impl FnOnce() -> NodeId,
    ) -> bool {
        let (cell, age) = (self.guide.cell_at(sighting.position), sighting.history.age);
        let number =
            *self.by_key.entry((cell, sighting.detail)).or_insert(self.places.len() as u32);
        if let Some(place) = self.places.get_mut(number as usize) {
            let slot = random.u32(1..4 * MOMENTS_PER_PLACE as u32) as usize;
            if age < place.soonest {
                (place.moments[0], place.soonest) = (keep(), age);
            } else if place.moments.len() < MOMENTS_PER_PLACE {
                place.moments.push(keep());
            } else if slot < MOMENTS_PER_PLACE {
                place.moments[slot] = keep();
            }
            return false;
        }
        let (node, haulage) = (keep(), sighting.haulage.saturating_mul(2 * CELL));
        self.places.push(Place {
            cell,
            haulage,
            handicap,
            moments: vec![node],
            soonest: age,
            tries: [0; 2],
        });
        self.enqueue(number, Mood::Stubborn);
        self.enqueue(number, Mood::Curious);
        if self.guide.direct_distance(cell) < self.nearest.0 {
            self.nearest = (self.guide.direct_distance(cell), node, sighting.position);
        }
        let distance = self.guide.distance(cell).saturating_add(haulage);
        let is_gain = sighting.has_footing && distance < self.best_footing;
        if is_gain {
            self.best_footing = distance;
        }
        is_gain
    }

    /// The next moment to play on from, and how often its place has been tried.
    pub(super) fn pick(&mut self, mood: Mood, random: &mut Rng) -> (NodeId, u32) {
        let Reverse((_, number)) = self.queues[mood as usize].pop().expect("a chapter has a place");
        let place = &mut self.places[number as usize];
        let tries = place.tries.iter().sum();
        let at = if tries < 2 || random.u32(..4) == 0 {
            0
        } else {
            random.u32(..place.moments.len() as u32)
        };
        let node = place.moments[at as usize];
        place.tries[mood as usize] += 1;
        self.attempts += 1;
        self.enqueue(number, mood);
        (node, tries)
    }

    /// Makes for other goals, from the places that it has.
    pub(super) fn redirect(&mut self, guide: Arc<Guide>) {
        (self.guide, self.best_footing, self.queues) = (guide, u32::MAX, Default::default());
        for number in 0..self.places.len() as u32 {
            self.places[number as usize].tries[Mood::Stubborn as usize] = 0;
            self.enqueue(number, Mood::Stubborn);
            self.enqueue(number, Mood::Curious);
        }
    }

    /// The attempts made in it, for each thousand of its places.
    pub(super) fn wear(&self) -> u64 {
        1000 * self.attempts / (self.places.len() as u64 + 8)
    }

    pub(super) fn has(&self, position: Vector, detail: u64) -> bool {
        self.by_key.contains_key(&(self.guide.cell_at(position), detail))
    }

    pub(super) fn cells(&self) -> impl ExactSizeIterator<Item = usize> {
        self.places.iter().map(|place| place.cell)
    }

    /// About how much memory it holds, its guide apart.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.places.len() * 4 * size_of::<Place>()
    }

    fn enqueue(&mut self, number: u32, mood: Mood) {
        let place = &self.places[number as usize];
        let (tries, cell) = (u64::from(place.tries[mood as usize]), u64::from(CELL));
        let weariness = match mood {
            Mood::Stubborn => tries * (1 + place.handicap),
            Mood::Curious => {
                (tries * (1 + place.handicap)).saturating_pow(2).saturating_mul(2 * cell)
            }
        };
        let distance = self.guide.distance(place.cell).saturating_add(place.haulage);
        let distance = match mood {
            Mood::Stubborn => distance,
            Mood::Curious => distance.min(self.best_footing.saturating_add(MOST_SETBACK)),
        };
        let distance = u64::from(distance) + place.handicap * cell;
        self.queues[mood as usize].push(Reverse((distance.saturating_add(weariness), number)));
    }
}
