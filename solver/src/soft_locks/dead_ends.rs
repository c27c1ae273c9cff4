//! Finds ground that the character can neither leave nor die on, such as the floor of a deep pit.
//!
//! Continue gets the player out, so it is no soft-lock. It is seldom meant, though.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use gamma_engine::{Aabb, Input, World};

use super::Analysis;
use super::check::Patience;
use super::replay::{ending, played, resumed};
use super::situation::Base;
use crate::roam::{Footing, Interest, Roam, THOROUGH};
use crate::search::{Search, Visit};

/// The rollouts of one exploration, as a directed graph of the places where they began and ended.
pub(super) struct Passages {
    base: Base,
    /// The first state in each place.
    states: BTreeMap<Footing, World>,
    /// By place: those from which it was reached.
    sources: BTreeMap<Footing, BTreeSet<Footing>>,
    /// The places with a known way to the base, to another base, or to a death.
    free: HashSet<Footing>,
}

impl Passages {
    pub(super) fn new(start: &World) -> Self {
        let home = resumed(start);
        let home = played(&home, &ending(&home, Input::NONE));
        let (states, sources) = Default::default();
        Self {
            base: Base::of(start),
            states,
            sources,
            free: Footing::of(&home).into_iter().collect(),
        }
    }

    pub(super) fn add(&mut self, visit: &Visit) {
        let (from, to) = (Footing::of(&visit.origin()), Footing::of(visit.world));
        if self.has_left(visit) {
            self.free.extend(from);
        } else if let Some(to) = to {
            self.states.entry(to).or_insert_with(|| visit.world.clone());
            self.sources.entry(to).or_default().extend(from);
        }
    }

    fn has_left(&self, visit: &Visit) -> bool {
        visit.has_died || Base::of(visit.world) != self.base
    }

    fn is_out(&self, visit: &Visit) -> bool {
        self.has_left(visit) || Footing::of(visit.world).is_some_and(|it| self.free.contains(&it))
    }

    /// Frees these places, and all that lead to them.
    fn release(&mut self, mut places: Vec<Footing>) {
        while let Some(place) = places.pop() {
            self.free.insert(place);
            if self.states.remove(&place).is_some() {
                places.extend(place.with_neighbours());
            }
            places.extend(self.sources.remove(&place).into_iter().flatten());
        }
    }
}

impl Analysis<'_> {
    /// Plays on from each place that has no known way out. Returns the character's box in each dead end.
    pub(super) fn dead_ends(&mut self, mut passages: Passages) -> Vec<Aabb> {
        passages.release(passages.free.iter().copied().collect());
        let mut found = Vec::new();
        // The lowest comes first, since a ledge in a pit is part of the same dead end as its floor.
        while let Some((&place, world)) = passages.states.first_key_value() {
            match self.confines(world, &passages) {
                _ if self.budget.is_spent() => break,
                None => passages.release(vec![place]),
                Some(confines) => {
                    found.push(world.character().bounds());
                    passages.states.retain(|it, _| *it != place && !confines.contains(it));
                }
            }
        }
        found
    }

    /// The places that the character can get to from `world`, unless it finds a way out. Roaming finds
    /// the deaths, and a search for the goal finds the hard jumps.
    fn confines(&mut self, world: &World, passages: &Passages) -> Option<HashSet<Footing>> {
        let (mut roam, mut is_out) = (Roam::new(self.game_info, world, self.memory, 1), false);
        while !is_out && !roam.is_over() && !self.budget.is_spent() {
            let ticks = roam.advance(|visit| {
                is_out |= passages.is_out(visit);
                Interest::Ordinary
            });
            self.budget.spend(ticks, world);
        }
        if is_out {
            return None;
        }
        let mut search =
            Search::starting_at(self.game_info, world, self.targets.clone(), self.memory);
        while !is_out
            && !Patience::first_try(THOROUGH).is_spent_by(&search)
            && !self.budget.is_spent()
        {
            let before = search.ticks;
            search.advance_watching(|visit| {
                is_out |= passages.is_out(visit);
                true
            });
            is_out |= search.found.is_some();
            self.budget.spend(search.ticks - before, world);
        }
        (!is_out).then_some(roam.footings)
    }
}
