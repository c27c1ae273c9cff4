//! Chooses when each event is shown, so that its sound and its effects happen once.
//!
//! An event of another player's character rests on a guess, so it waits until its tick is confirmed.
//! Any other is shown when its tick is first played, so that a player's own jump is not late. If a
//! rollback undoes that tick, the same event is passed over when it happens again, even a few ticks
//! from where it was.

use std::collections::HashMap;

use gamma_engine::{Entity, Event, EventKind, World};

use super::MOST_GUESSES;

/// For how many ticks an event that was undone is expected to happen again.
const PATIENCE: u64 = 2 * MOST_GUESSES;

/// An event, less its place, which a rollback may change.
type Key = (EventKind, Entity, Option<Entity>);

pub(super) struct EventFilter {
    player: usize,
    /// What has been shown of the ticks that may yet be undone, in order.
    shown: Vec<(u64, Key)>,
    /// What was shown and then undone: how many times, and at which tick it was last undone.
    undone: HashMap<Key, (usize, u64)>,
}

impl EventFilter {
    pub(super) fn new(player: usize) -> Self {
        Self { player, shown: Vec::new(), undone: HashMap::new() }
    }

    /// Notes that, at the tick `now`, those after `last_right` are played again.
    pub(super) fn go_back(&mut self, last_right: u64, confirmed: u64, now: u64) {
        self.undone.retain(|_, &mut (count, at)| count > 0 && now - at <= PATIENCE);
        for (_, key) in self.shown.extract_if(.., |shown| shown.0 > last_right) {
            let undone = self.undone.entry(key).or_default();
            *undone = (undone.0 + 1, now);
        }
        self.shown.retain(|shown| shown.0 > confirmed);
    }

    /// Whether an event of `world` is one to show only once it is confirmed.
    pub(super) fn must_wait(&self, event: &Event, world: &World) -> bool {
        event.players(world).any(|player| player != self.player)
    }

    /// Takes an event of a tick that has just been played, and says whether it is yet to be shown.
    pub(super) fn is_new(&mut self, event: &Event, tick: u64) -> bool {
        let key = (event.kind, event.entity, event.other);
        self.shown.push((tick, key));
        self.undone.get_mut(&key).filter(|it| it.0 > 0).map(|it| it.0 -= 1).is_none()
    }
}
