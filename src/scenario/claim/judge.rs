//! Holding claims against a run, tick by tick.

use gamma_engine::{Event, EventKind, same_name};

use super::compare::{mend_if_exact, number};
use super::{Claim, EventPattern, Mood, Subject};
use crate::scenario::miss::Miss;
use crate::scenario::play::Sight;

/// How many of an event's occurrences at other times a message lists.
const OTHER_TIMES: usize = 5;

/// Follows the claims of one run.
pub(in crate::scenario) struct Judge<'a> {
    /// Those that have not begun, the latest first.
    waiting: Vec<Case<'a>>,
    open: Vec<Case<'a>>,
}

struct Case<'a> {
    claim: &'a Claim,
    from: u64,
    to: u64,
    /// How often the event has happened; or for how many ticks the subject has been there.
    seen: u64,
    /// Ticks at which the event happened, though not as the claim has it.
    other_times: Vec<u64>,
    /// The other kinds of event that the subject has had, each with its first tick.
    instead: Vec<(EventKind, u64)>,
}

impl<'a> Judge<'a> {
    /// `end` is the run's last tick. In a variant, a hash means nothing.
    pub(in crate::scenario) fn new(claims: &'a [Claim], end: u64, is_variant: bool) -> Self {
        let is_moot = |claim: &Claim| {
            is_variant
                && claim.mood == Mood::Never
                && claim.of_world.iter().any(|it| it.field.name == "hash")
        };
        let case = |claim: &'a Claim| {
            let [from, to] = claim.ticks.map(|tick| tick.unwrap_or(end));
            Case { claim, from, to, seen: 0, other_times: Vec::new(), instead: Vec::new() }
        };
        let (open, mut waiting): (Vec<_>, Vec<_>) = claims
            .iter()
            .filter(|claim| !is_moot(claim))
            .map(case)
            .partition(|case| case.claim.event.is_some());
        waiting.sort_by_key(|case| case.from);
        waiting.reverse();
        Self { waiting, open }
    }

    /// Whether it needs [`Sight::before`].
    pub(in crate::scenario) fn follows_events(&self) -> bool {
        self.open.iter().any(|case| case.claim.event.is_some())
    }

    /// Whether that must be of the very tick before, and not merely have the same entities.
    pub(in crate::scenario) fn reads_states_at_events(&self) -> bool {
        self.open.iter().any(|case| case.claim.event.is_some() && !case.claim.of_entity.is_empty())
    }

    pub(in crate::scenario) fn see(&mut self, sight: &Sight, misses: &mut Vec<Miss>) {
        while let Some(case) = self.waiting.pop_if(|case| case.from <= sight.tick()) {
            self.open.push(case);
        }
        self.open.retain_mut(|case| {
            let verdict = match &case.claim.event {
                Some(event) => case.see_events(event, sight),
                None => case.see_state(sight),
            };
            verdict.map(|found| misses.extend(found)).is_none()
        });
    }
}

impl Case<'_> {
    /// Gives the misses, perhaps none, once the case is decided.
    fn see_state(&mut self, sight: &Sight) -> Option<Vec<Miss>> {
        let (claim, is_last) = (self.claim, sight.tick() == self.to);
        let holds = claim.holds(sight);
        self.seen += u64::from(holds.is_some());
        match (claim.mood, holds) {
            (Mood::Expect, Some(true)) => Some(Vec::new()),
            (Mood::Always, Some(false)) => Some(unmendable(claim.misses(sight), "")),
            (Mood::Never, Some(true)) => {
                Some(vec![claim.forbidden(sight, claim.members(sight).find(|it| claim.fits(it)))])
            }
            _ if !is_last => None,
            (Mood::Expect, Some(false)) if self.from == self.to => Some(claim.misses(sight)),
            (Mood::Expect, Some(false)) => {
                let remark = format!(", nor did this hold at any tick from {}", self.from);
                Some(unmendable(claim.misses(sight), &remark))
            }
            (Mood::Always | Mood::Never, _) if self.seen > 0 => Some(Vec::new()),
            _ => {
                let subject = claim.subject.as_ref().unwrap_or(&Subject::Any);
                let message =
                    format!("the level `{}` does not have {subject}", sight.world.level_name());
                Some(vec![Miss::at(sight.tick(), &claim.place, message)])
            }
        }
    }

    fn see_events(&mut self, pattern: &EventPattern, sight: &Sight) -> Option<Vec<Miss>> {
        let (claim, tick) = (self.claim, sight.tick());
        for event in sight.world.events().iter().flat_map(from_each_side) {
            let is_named = same_name(event.kind.name(), &pattern.name);
            if !is_named && self.instead.iter().any(|(kind, _)| *kind == event.kind) {
                continue;
            }
            let event = &event;
            if !claim.subject.as_ref().is_none_or(|it| it.includes(Some(event.entity), sight)) {
                continue;
            }
            if !is_named {
                self.instead.push((event.kind, tick));
            } else if !(self.from..=self.to).contains(&tick)
                || !claim.matches(pattern, event, sight)
            {
                self.other_times.extend((self.other_times.len() < OTHER_TIMES).then_some(tick));
            } else if claim.mood == Mood::Never {
                return Some(vec![claim.forbidden_event(event, sight)]);
            } else {
                self.seen += 1;
            }
        }
        sight.is_last.then(|| self.tally(pattern, sight).into_iter().collect())
    }

    fn tally(&self, pattern: &EventPattern, sight: &Sight) -> Option<Miss> {
        let (claim, seen) = (self.claim, self.seen);
        let subject = claim.subject.as_ref().unwrap_or(&Subject::Any);
        let with = if let Subject::Any = pattern.other {
            String::new()
        } else {
            format!(" with {}", pattern.other)
        };
        let when = if self.from == self.to {
            format!("tick {}", self.to)
        } else {
            format!("ticks {} to {}", self.from, self.to)
        };
        let what = format!("{when}: the event `{}` of {subject}{with}", pattern.name);
        let mut miss = match &claim.count {
            Some((wanted, _)) if wanted.accepts(&number(seen)) => return None,
            Some((wanted, place)) => {
                let message = format!("{what} has a count of {seen}, but {wanted} was expected");
                mend_if_exact(Miss::new(self.to, place, message), "count", wanted, &number(seen))
            }
            None if seen > 0 || claim.mood == Mood::Never => return None,
            None => Miss::new(self.to, &claim.place, format!("{what} did not happen")),
        };
        if let Some(state) =
            claim.members(sight).next().filter(|_| matches!(subject, Subject::Named(_)))
        {
            miss = miss.about(state);
        }
        if !self.other_times.is_empty() {
            miss = miss.help(format!(
                "it happened, though not as this says, at the ticks {:?}",
                self.other_times
            ));
        } else if seen == 0 && !self.instead.is_empty() {
            let firsts =
                self.instead.iter().map(|(kind, tick)| format!("`{}` at {tick}", kind.name()));
            miss = miss.help(format!(
                "the first of each event that it did have: {}",
                firsts.collect::<Vec<_>>().join(", ")
            ));
        }
        Some(miss)
    }
}

/// A touch is told once, from the side of whichever moved; but it happens to both.
fn from_each_side(&event: &Event) -> impl Iterator<Item = Event> {
    let other = event.other.filter(|_| event.kind == EventKind::Touched);
    [event].into_iter().chain(other.map(|entity| Event {
        entity,
        other: Some(event.entity),
        ..event
    }))
}

/// No one value would mend a claim about many ticks.
fn unmendable(mut misses: Vec<Miss>, remark: &str) -> Vec<Miss> {
    for miss in &mut misses {
        miss.mend = None;
        miss.mistake.message += remark;
    }
    misses
}
