//! What a world remembers of its rules, apart from the lists that are running.

use serde::{Deserialize, Serialize};

use super::run::{Actor, Run};
use crate::{Json, Name};

/// How many firings of earlier ticks are kept.
const RECENT: usize = 8;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Memory {
    /// The rules that fire no more, in order: those that fire once and have, and those that ran away.
    pub(super) spent: Vec<u32>,
    /// Each rule that waits for a change, with each `who` for which its conditions held, in order.
    pub(super) held: Vec<(u32, Option<Actor>)>,
    pub(super) owed: Vec<OwedGate>,
    /// The clock, as far as rules that fire at intervals can tell. It is here so that two worlds with
    /// one [hash](crate::World::hash_without_tick) play on alike.
    pub(super) phase: u64,
    /// What a save held, until there is a resumed world in which to find its names.
    pub(super) saved: Json,
    /// The latest firings, oldest first. Like events, they are no part of a hash.
    #[serde(skip)]
    pub(super) log: Vec<Firing>,
    #[serde(skip)]
    pub(super) work: Work,
}

clone_in_place!(Memory { spent, held, owed, phase, saved, log, work });

/// Gates of a level that was not being played, which open or close when it next is.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct OwedGate {
    pub(super) level: usize,
    pub(super) name: Name,
    pub(super) is_open: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Firing {
    pub(super) tick: u64,
    pub(super) rule: u32,
    /// The number, within the tick, of the event that set it off.
    pub(super) event: Option<usize>,
    /// How many events there had been when it began.
    pub(super) events_before: usize,
}

/// A rule that is about to fire.
#[derive(Clone, Copy)]
pub(super) struct Due {
    pub(super) run: Run,
    pub(super) event: Option<usize>,
}

/// The work of one tick, and buffers for it. A copy has none of it.
#[derive(Default)]
pub(super) struct Work {
    /// The tick and the clock, as they were before the world moved.
    pub(super) began: (u64, u64),
    /// The tick at whose end the rules were last tested.
    pub(super) tested: Option<u64>,
    pub(super) events_seen: usize,
    /// How many times in this tick any rules have fired.
    pub(super) rounds: usize,
    /// How many firings there have been in this tick after the first round.
    pub(super) followers: usize,
    pub(super) due: Vec<Due>,
    /// The actors for which one rule's conditions hold.
    pub(super) holding: Vec<Option<Actor>>,
    /// The lists that are about to become chips, in order, and how many of them have.
    pub(super) starting: Vec<Run>,
    pub(super) started: usize,
}

impl Clone for Work {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        (self.began, self.tested) = Default::default();
    }
}

impl Memory {
    #[inline]
    pub(super) fn is_spent(&self, rule: u32) -> bool {
        self.spent.binary_search(&rule).is_ok()
    }

    pub(super) fn spend(&mut self, rule: u32) {
        if let Err(at) = self.spent.binary_search(&rule) {
            self.spent.insert(at, rule);
        }
    }

    pub(super) fn note(&mut self, firing: Firing) {
        if self.log.last().is_some_and(|last| last.tick != firing.tick) {
            self.log.drain(..self.log.len().saturating_sub(RECENT));
        }
        self.log.push(firing);
    }
}
