//! Checking claims against a run, tick by tick.

use gamma_engine::{Event, EventKind, same_name};

use super::Quantifier::{Always, Expect, Never};
use super::compare::{fix_if_exact, number};
use super::{Claim, EventPattern, Subject};
use crate::scenario::mismatch::Mismatch;
use crate::scenario::view::View;

/// How many of an event's occurrences at other times a message lists.
const OTHER_TIMES: usize = 5;

/// Follows the claims of one run.
pub(in crate::scenario) struct ClaimChecker<'a> {
    /// Those that have not begun, the latest first.
    waiting: Vec<OpenClaim<'a>>,
    open: Vec<OpenClaim<'a>>,
}

/// A claim that is not yet decided, and what has been seen of it.
struct OpenClaim<'a> {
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
                && claim.quantifier == Never
                && claim.of_world.iter().any(|it| it.field.name == "hash")
        };
        let begin = |claim: &'a Claim| {
            let [from, to] = claim.ticks.map(|tick| tick.unwrap_or(end));
            OpenClaim { claim, from, to, seen: 0, other_times: Vec::new(), instead: Vec::new() }
        };
        let (open, mut waiting): (Vec<_>, Vec<_>) = claims
            .iter()
            .filter(|claim| !is_skipped(claim))
            .map(begin)
            .partition(|it| it.claim.event.is_some());
        waiting.sort_by_key(|it| it.from);
        waiting.reverse();
        Self { waiting, open }
    }

    pub(in crate::scenario) fn observe(&mut self, view: &View, mismatches: &mut Vec<Mismatch>) {
        while let Some(it) = self.waiting.pop_if(|it| it.from <= view.tick()) {
            self.open.push(it);
        }
        self.open.retain_mut(|it| {
            let verdict = match &it.claim.event {
                Some(event) => it.observe_events(event, view),
                None => it.observe_state(view),
            };
            verdict.map(|found| mismatches.extend(found)).is_none()
        });
    }
}

impl OpenClaim<'_> {
    /// Gives the mismatches, perhaps none, once the claim is decided.
    fn observe_state(&mut self, view: &View) -> Option<Vec<Mismatch>> {
        let (claim, is_last) = (self.claim, view.tick() == self.to);
        let holds = claim.holds(view);
        self.seen += u64::from(holds.is_some());
        match (claim.quantifier, holds) {
            (Expect, Some(true)) => Some(Vec::new()),
            (Always, Some(false)) => Some(without_fixes(claim.mismatches(view), "")),
            (Never, Some(true)) => Some(vec![claim.forbidden(view)]),
            _ if !is_last => None,
            (Expect, Some(false)) if self.from == self.to => Some(claim.mismatches(view)),
            (Expect, Some(false)) => {
                let remark = format!(", nor did this hold at any tick from {}", self.from);
                Some(without_fixes(claim.mismatches(view), &remark))
            }
            (Always | Never, _) if self.seen > 0 => Some(Vec::new()),
            _ => Some(vec![view.lacks(&claim.place, claim.subject())]),
        }
    }

    fn observe_events(&mut self, pattern: &EventPattern, view: &View) -> Option<Vec<Mismatch>> {
        let (claim, tick) = (self.claim, view.tick());
        for event in view.world.events().iter().flat_map(from_each_side) {
            let is_named = same_name(event.kind.name(), &pattern.name);
            if !is_named && self.instead.iter().any(|(kind, _)| *kind == event.kind) {
                continue;
            }
            if !claim.subject().includes(Some(event.entity), view) {
                continue;
            }
            if !is_named {
                self.instead.push((event.kind, tick));
            } else if !(self.from..=self.to).contains(&tick)
                || !claim.matches(pattern, &event, view)
            {
                self.other_times.extend((self.other_times.len() < OTHER_TIMES).then_some(tick));
            } else if claim.quantifier == Never {
                return Some(vec![claim.forbidden_event(&event, view)]);
            } else {
                self.seen += 1;
            }
        }
        view.is_last.then(|| self.tally(pattern, view).into_iter().collect())
    }

    fn tally(&self, pattern: &EventPattern, view: &View) -> Option<Mismatch> {
        let (claim, seen) = (self.claim, self.seen);
        let subject = claim.subject();
        let with = match &pattern.other {
            Subject::Any => String::new(),
            other => format!(" with {other}"),
        };
        let Self { from, to, other_times, .. } = self;
        let when = if from == to { format!("tick {to}") } else { format!("ticks {from} to {to}") };
        let what = format!("{when}: the event `{}` of {subject}{with}", pattern.name);
        let mut mismatch = match &claim.count {
            Some((wanted, _)) if wanted.accepts(&number(seen)) => return None,
            Some((wanted, place)) => {
                let message = format!("{what} has a count of {seen}, but {wanted} was expected");
                fix_if_exact(Mismatch::new(self.to, place, message), "count", wanted, &number(seen))
            }
            None if seen > 0 || claim.quantifier == Never => return None,
            None => Mismatch::new(self.to, &claim.place, format!("{what} did not happen")),
        };
        if let Some(state) =
            claim.members(view).next().filter(|_| matches!(subject, Subject::Named(_)))
        {
            mismatch = mismatch.about(state);
        }
        let firsts = self.instead.iter().map(|(kind, tick)| format!("`{}` at {tick}", kind.name()));
        let firsts = Vec::from_iter(firsts).join(", ");
        Some(if !other_times.is_empty() {
            mismatch
                .help(format!("it happened, though not as this says, at the ticks {other_times:?}"))
        } else if seen == 0 && !firsts.is_empty() {
            mismatch.help(format!("the first of each event that it did have: {firsts}"))
        } else {
            mismatch
        })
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
