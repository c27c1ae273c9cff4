//! Plays with no goal, to find where the character can get to.

use std::collections::HashSet;

use gamma_engine::{Aabb, Fixed, Vector, World};

use crate::info::GameInfo;
use crate::search::{Search, Visit};
use crate::stock::is_supported;

/// It is over after so many rollouts that found nothing new, and so many more for each [`Footing`].
const PATIENCE: (usize, usize) = (200, 3);

/// The most that a roam's patience is multiplied by.
pub(crate) const THOROUGH: usize = 3;

/// A place to rest in a level, one unit wide.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Footing {
    height: Fixed,
    column: i64,
}

impl Footing {
    /// Where the character stands, climbs or swims, if it does. A lift is in no one place.
    pub(crate) fn of(world: &World) -> Option<Self> {
        let (character, bounds) = (world.character(), world.character().bounds());
        let column = bounds.center().x.steps().div_euclid(Fixed::STEPS_PER_UNIT);
        // Heights are rounded, or each point of a slope would be a place.
        let height = Fixed::from(bounds.bottom.to_f64().round());
        let rides = character.ground().is_some_and(|it| it.moved() != Vector::ZERO);
        (is_supported(character) && !rides).then_some(Self { height, column })
    }

    /// It, and the places on either side.
    pub(crate) fn with_neighbours(self) -> [Self; 3] {
        [0, -1, 1].map(|step| Self { column: self.column + step, ..self })
    }
}

/// What the owner of a [`Roam`] makes of a state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interest {
    /// Play does not go on from it.
    OutOfBounds,
    /// It counts as new only if the character stands in a new place.
    Ordinary,
    /// It is new, so there may be more to find.
    New,
}

/// A search of one level that ends when it has long found nothing new.
pub(crate) struct Roam<'a> {
    search: Search<'a>,
    level: usize,
    memory: usize,
    /// A factor of the [`PATIENCE`].
    thoroughness: usize,
    /// Those at which a rollout has ended.
    pub(crate) footings: HashSet<Footing>,
    idle_rollouts: usize,
}

impl<'a> Roam<'a> {
    pub(crate) fn new(
        game_info: &'a GameInfo,
        start: &World,
        memory: usize,
        thoroughness: usize,
    ) -> Self {
        let search = Search::roaming(game_info, start, memory);
        Self {
            search,
            level: start.level(),
            memory,
            thoroughness,
            footings: HashSet::new(),
            idle_rollouts: 0,
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.idle_rollouts >= self.thoroughness * (PATIENCE.0 + PATIENCE.1 * self.footings.len())
            || self.search.bytes() > self.memory / 2
    }

    /// Plays one round, and returns how many ticks that took. `judge` sees the end of each rollout.
    /// Whatever it says, play goes on from no death and in no other level.
    pub(crate) fn advance(&mut self, mut judge: impl FnMut(&Visit) -> Interest) -> u64 {
        let (before, mut has_news) = (self.search.ticks, false);
        self.idle_rollouts += self.search.advance_watching(|visit| {
            let interest = judge(visit);
            let goes_on = interest != Interest::OutOfBounds && visit.world.level() == self.level;
            let footing = Footing::of(visit.world).filter(|_| goes_on && !visit.has_died);
            has_news |= footing.is_some_and(|it| self.footings.insert(it));
            has_news |= interest == Interest::New;
            goes_on
        });
        if has_news {
            self.idle_rollouts = 0;
        }
        self.search.ticks - before
    }

    /// The squares in which the character has been.
    pub(crate) fn reached(&self) -> Vec<Aabb> {
        self.search.reached(self.level)
    }
}
