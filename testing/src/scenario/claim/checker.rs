//! Checking claims against a run, tick by tick.

use gamma_engine::{Event, EventKind, same_name};

use super::compare::{fix_if_exact, number};
use super::{Claim, EventPattern, Quantifier, Subject};
use crate::scenario::mismatch::Mismatch;
use crate::scenario::view::View;

/// How many of an event's occurrences at other times a message lists.
const OTHER_TIMES: usize = 5;

/// Follows the claims of one run.
pub(in crate::scenario) struct ClaimChecker<'a> {
    /// Those that have not begun, the latest first.
    waiting: Vec<Progress<'a>>,
    open: Vec<Progress<'a>>,
}

struct Progress<'a> {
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

impl<'a> ClaimChecker<'a> {
    /// `end` is the run's last tick. In a variant, a hash means nothing.
    pub(in crate::scenario) fn new(claims: &'a [Claim], end: u64, is_variant: bool) -> Self {
        let is_skipped = |claim: &Claim| {
            is_variant
                && claim.quantifier == Quantifier::Never
                && claim.of_world.iter().any(|it| it.field.name == "hash")
        };
        let progress = |claim: &'a Claim| {
            let [from, to] = claim.ticks.map(|tick| tick.unwrap_or(end));
            Progress { claim, from, to, seen: 0, other_times: Vec::new(), instead: Vec::new() }
        };
        let (open, mut waiting): (Vec<_>, Vec<_>) = claims
            .iter()
            .filter(|claim| !is_skipped(claim))
            .map(progress)
            .partition(|progress| progress.claim.event.is_some());
        waiting.sort_by_key(|progress| progress.from);
        waiting.reverse();
        Self { waiting, open }
    }

    /// Whether it needs `View::before`.
    pub(in crate::scenario) fn follows_events(&self) -> bool {
        self.open.iter().any(|progress| progress.claim.event.is_some())
    }

    /// Whether `before` must be the world of the tick before, and not merely of the same level.
    pub(in crate::scenario) fn reads_states_at_events(&self) -> bool {
        self.open
            .iter()
            .any(|progress| progress.claim.event.is_some() && !progress.claim.of_entity.is_empty())
    }

    pub(in crate::scenario) fn observe(&mut self, view: &View, mismatches: &mut Vec<Mismatch>) {
        while let Some(progress) = self.waiting.pop_if(|progress| progress.from <= view.tick()) {
            self.open.push(progress);
        }
        self.open.retain_mut(|progress| {
            let verdict = match &progress.claim.event {
                Some(event) => progress.observe_events(event, view),
                None => progress.observe_state(view),
            };
            verdict.map(|found| mismatches.extend(found)).is_none()
        });
    }
}

impl Progress<'_> {
    /// Gives the mismatches, perhaps none, once the claim is decided.
    fn observe_state(&mut self, view: &View) -> Option<Vec<Mismatch>> {
        let (claim, is_last) = (self.claim, view.tick() == self.to);
        let holds = claim.holds(view);
        self.seen += u64::from(holds.is_some());
        match (claim.quantifier, holds) {
            (Quantifier::Expect, Some(true)) => Some(Vec::new()),
            (Quantifier::Always, Some(false)) => Some(without_fixes(claim.mismatches(view), "")),
            (Quantifier::Never, Some(true)) => {
                Some(vec![claim.forbidden(view, claim.members(view).find(|it| claim.fits(it)))])
            }
            _ if !is_last => None,
            (Quantifier::Expect, Some(false)) if self.from == self.to => {
                Some(claim.mismatches(view))
            }
            (Quantifier::Expect, Some(false)) => {
                let remark = format!(", nor did this hold at any tick from {}", self.from);
                Some(without_fixes(claim.mismatches(view), &remark))
            }
            (Quantifier::Always | Quantifier::Never, _) if self.seen > 0 => Some(Vec::new()),
            _ => {
                let subject = claim.subject.as_ref().unwrap_or(&Subject::Any);
                let message =
                    format!("the level `{}` does not have {subject}", view.world.level_name());
                Some(vec![Mismatch::at(view.tick(), &claim.place, message)])
            }
        }
    }

    fn observe_events(&mut self, pattern: &EventPattern, view: &View) -> Option<Vec<Mismatch>> {
        let (claim, tick) = (self.claim, view.tick());
        for event in view.world.events().iter().flat_map(from_each_side) {
            let is_named = same_name(event.kind.name(), &pattern.name);
            if !is_named && self.instead.iter().any(|(kind, _)| *kind == event.kind) {
                continue;
            }
            let event = &event;
            if !claim.subject.as_ref().is_none_or(|it| it.includes(Some(event.entity), view)) {
                continue;
            }
            if !is_named {
                self.instead.push((event.kind, tick));
            } else if !(self.from..=self.to).contains(&tick) || !claim.matches(pattern, event, view)
            {
                self.other_times.extend((self.other_times.len() < OTHER_TIMES).then_some(tick));
            } else if claim.quantifier == Quantifier::Never {
                return Some(vec![claim.forbidden_event(event, view)]);
            } else {
                self.seen += 1;
            }
        }
        view.is_last.then(|| self.tally(pattern, view).into_iter().collect())
    }

    fn tally(&self, pattern: &EventPattern, view: &View) -> Option<Mismatch> {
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
        let mut mismatch = match &claim.count {
            Some((wanted, _)) if wanted.accepts(&number(seen)) => return None,
            Some((wanted, place)) => {
                let message = format!("{what} has a count of {seen}, but {wanted} was expected");
                fix_if_exact(Mismatch::new(self.to, place, message), "count", wanted, &number(seen))
            }
            None if seen > 0 || claim.quantifier == Quantifier::Never => return None,
            None => Mismatch::new(self.to, &claim.place, format!("{what} did not happen")),
        };
        if let Some(state) =
            claim.members(view).next().filter(|_| matches!(subject, Subject::Named(_)))
        {
            mismatch = mismatch.about(state);
        }
        if !self.other_times.is_empty() {
            mismatch = mismatch.help(format!(
                "it happened, though not as this says, at the ticks {:?}",
                self.other_times
            ));
        } else if seen == 0 && !self.instead.is_empty() {
            let firsts =
                self.instead.iter().map(|(kind, tick)| format!("`{}` at {tick}", kind.name()));
            mismatch = mismatch.help(format!(
                "the first of each event that it did have: {}",
                firsts.collect::<Vec<_>>().join(", ")
            ));
        }
        Some(mismatch)
    }
}

/// The engine reports a touch once, from the side that moved, but it happens to both entities.
fn from_each_side(&event: &Event) -> impl Iterator<Item = Event> {
    let other = event.other.filter(|_| event.kind == EventKind::Touched);
    [event].into_iter().chain(other.map(|entity| Event {
        entity,
        other: Some(event.entity),
        ..event
    }))
}

/// No one value would fix a claim about many ticks.
fn without_fixes(mut mismatches: Vec<Mismatch>, remark: &str) -> Vec<Mismatch> {
    for mismatch in &mut mismatches {
        mismatch.fix = None;
        mismatch.diagnostic.message += remark;
    }
    mismatches
}
