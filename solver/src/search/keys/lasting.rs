//! Sorts what lasts, as [`World::changes`] gives it, into what opens a way and what only might.

use std::hash::{DefaultHasher, Hash, Hasher};

use gamma_engine::blocks::{Crumbling, Gate, Health, Key, Offer, Shooter, Switch};
use gamma_engine::collision::Solidity;
use gamma_engine::{Block, Change, EntityRef, EventKind, World};

use super::{History, Keys, is_fragile};
use crate::search::tally::{Tally, digest};
use crate::stock;

/// Spawned entities of interest are counted no further than this.
const MOST_SPAWNED: i32 = 8;

/// The parts of a [`History`], while they are taken.
#[derive(Default)]
struct Digests {
    layout: DefaultHasher,
    here: Tally,
    carried: Tally,
    minor: u32,
    spawned: i32,
}

impl Keys<'_> {
    /// Takes the digests of what lasts in the level being played.
    pub(in crate::search) fn refresh(&self, world: &World, history: &mut History) {
        let mut sums = Digests::default();
        world.level_id().hash(&mut sums.layout);
        let cells = world.changed_cells().map(digest).reduce(u64::wrapping_add);
        match cells {
            Some(cells) if self.relevance.sets_fixed_tiles => sums.add_to_layout(cells),
            _ => sums.add_minor(cells),
        }
        for (handle, change) in world.changes() {
            if let Some(entity) = world.get(handle).filter(|&it| !self.ignores(it)) {
                self.add_change(entity, change, &mut sums);
            }
        }
        if sums.spawned > 0 {
            let count = sums.spawned.min(MOST_SPAWNED);
            sums.here += Tally::of(count, -count);
        }
        history.amounts = Tally::default();
        for counter in &self.relevance.counters {
            let (major, minor) = counter.keys(world);
            *if counter.is_amount() { &mut history.amounts } else { &mut sums.carried } += major;
            sums.add_minor((major.digest, minor));
        }
        let rules = world.game().rules();
        for rule in world.spent_rules().filter(|&it| self.relevance.has_rule(&rules[it])) {
            sums.carried += Tally::of(rule, Tally::FACT);
        }
        for entity in self.barriers.iter().filter_map(|&entity| world.get(entity)) {
            (entity.is_alive(), entity.solidity() == Solidity::Open).hash(&mut sums.layout);
        }
        // A tag that one of the character's own blocks has set may end with a death, and so not last.
        let character = world.character();
        let tags = character.tags().filter(|tag| self.has_own_code && !stock::is_passing(tag));
        tags.for_each(|tag| tag.hash(&mut sums.layout));
        // A level that has just been entered is in the sum already, as it was left.
        let has_arrived = world.events().iter().any(|event| event.kind == EventKind::Arrived);
        if !has_arrived || !self.relevance.is_empty() {
            history.everywhere = history.everywhere - history.here + sums.here;
        }
        history.everywhere = history.everywhere - history.carried + sums.carried;
        (history.here, history.carried) = (sums.here, sums.carried);
        (history.layout, history.minor) = (sums.layout.finish(), sums.minor);
    }

    fn add_change(&self, entity: EntityRef, mut change: Change, sums: &mut Digests) {
        let (handle, has_rules) = (entity.handle(), !self.relevance.is_empty());
        let is_on = change.blocks.remove(Switch::NAME).is_some();
        change.blocks.retain(|name, _| ![Crumbling::NAME, Shooter::NAME].contains(&name.as_str()));
        let is_paid = change.blocks.remove(Offer::NAME).is_some();
        let lock = (is_on || is_paid, change.blocks.remove(Gate::NAME), change.triggers.take());
        if handle == entity.world_ref().character().handle() {
            let gains = change.tags.len() + change.form.changes();
            sums.carried.worth += gains as i32 * Tally::FACT;
            (change.tags, change.form).hash(&mut sums.layout);
        } else if lock != Default::default() || entity.block::<Key>().is_some() {
            sums.add_to_layout((handle, change.alive, lock));
        } else if has_rules && self.add_relevant_change(entity, &change, sums) {
            // Only the rest of it is minor, such as the form that a boss has at the moment.
            sums.add_minor((change.tags, change.form));
        } else if change.alive.is_some() && self.has_own_code && !is_fragile(entity) {
            sums.here += Tally { digest: 1, worth: 1 };
        } else if !entity.has_tag("checkpoint") {
            sums.add_minor((change.alive, change.tags, change.form, change.blocks));
        }
    }

    /// Adds a change that rules make, or wait for. Returns whether it is one.
    fn add_relevant_change(&self, entity: EntityRef, change: &Change, sums: &mut Digests) -> bool {
        let is_pickup = stock::is_pickup(entity);
        if entity.home().is_none() {
            let is_of_interest = is_pickup || self.relevance.names(entity);
            if !is_of_interest {
                return false;
            }
            sums.spawned += 1;
        } else if !entity.is_body() && !is_pickup && !stock::is_foe(entity) {
            let is_its_own_doing = is_fragile(entity) || entity.has_tag("checkpoint");
            if self.relevance.is_periodic(entity)
                || is_its_own_doing && !self.relevance.names(entity)
            {
                return false;
            }
            sums.add_to_layout((
                entity.handle(),
                change.alive,
                change.at,
                &change.tags,
                &change.form,
            ));
            return true;
        } else if !self.relevance.names(entity) {
            return false;
        }
        if change.alive.is_some() {
            sums.here += Tally::of(is_pickup, Tally::FACT);
        } else if change.blocks.contains_key(Health::NAME) {
            let [left, full] = [entity.health(), entity.max_health()].map(|it| it.unwrap_or(1));
            let share = 1.0 - f64::from(left) / f64::from(full);
            sums.here += Tally::of(left, (share * f64::from(Tally::FACT)) as i32);
        }
        true
    }

    /// Whether it is a coin, which opens no way by being gone. What it adds to is counted apart.
    pub(super) fn ignores(&self, entity: EntityRef) -> bool {
        !self.has_own_code
            && stock::is_pickup(entity)
            && entity.block::<Key>().is_none()
            && !self.relevance.names(entity)
            && !(entity.home().is_none() && self.relevance.offer_of(entity, |_| false).is_some())
    }
}

impl Digests {
    fn add_to_layout(&mut self, change: impl Hash) {
        change.hash(&mut self.layout);
        self.here += Tally::of(change, Tally::FACT);
    }

    fn add_minor<T: Hash + Default + PartialEq>(&mut self, change: T) {
        if change != T::default() {
            self.minor = self.minor.wrapping_add(digest(change) as u32);
        }
    }
}
