//! Cutting off rules that fire one another without end, and finding the one to blame.
//!
//! Rules that only look on fire as often as those that keep a cascade going. So the last firing is
//! traced back through its causes, and the rule halfway along that chain is blamed: only one that is
//! part of the loop has so many firings after it.

use std::iter::successors;

use super::book::Book;
use super::memory::{Firing, Memory};
use crate::same_name;

/// How many times in one tick what rules do may fire more rules.
pub(super) const MOST_ROUNDS: usize = 100;
/// How many firings may follow from those with which a tick's rules began.
const MOST_FOLLOWERS: usize = 10_000;

/// Counts a round of `due` firings. If that is too many, gives the rule to blame.
pub(super) fn runaway(book: &Book, memory: &mut Memory, due: usize, tick: u64) -> Option<u32> {
    let work = &mut memory.work;
    work.followers += if work.rounds > 0 { due } else { 0 };
    work.rounds += 1;
    if work.rounds <= MOST_ROUNDS && work.followers <= MOST_FOLLOWERS {
        return None;
    }
    let next = work.due.last()?;
    let last = Firing { tick, rule: next.run.rule, event: next.event, events_before: usize::MAX };
    let log = &memory.log[memory.log.partition_point(|it| it.tick < tick)..];
    let cause = |&(at, firing): &(usize, Firing)| {
        let cause = cause_of(firing, &log[..at], book)?;
        Some((cause, log[cause]))
    };
    let chain: Vec<_> = successors(Some((log.len(), last)), cause).take(MOST_ROUNDS).collect();
    Some(chain[chain.len() / 2].1.rule)
}

/// Which of the tick's `earlier` firings made the event, or changed a value, that set one off.
fn cause_of(firing: Firing, earlier: &[Firing], book: &Book) -> Option<usize> {
    if let Some(event) = firing.event {
        return earlier.iter().rposition(|it| it.events_before <= event);
    }
    let reads: Vec<_> = book.rules[firing.rule as usize].reads().collect();
    let is_read = |name| reads.iter().any(|read| same_name(read, name));
    earlier.iter().rposition(|it| book.rules[it.rule as usize].writes().any(is_read))
}
