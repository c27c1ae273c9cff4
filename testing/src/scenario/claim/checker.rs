//! Checking claims against a run, tick by tick.

use gamma_engine::rules::{Subject, WorldField};
use gamma_engine::{Event, EventKind, same_name};

use super::Quantifier::{Always, Expect, Never};
use super::compare::{fix_if_exact, number};
use super::{Claim, EventPattern, includes};
use crate::scenario::mismatch::Mismatch;
use crate::scenario::playback::Playback;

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
        let has_hash =
            |claim: &Claim| claim.body.of_world.iter().any(|it| it.field == WorldField::Hash);
        let is_skipped = |claim: &Claim| is_variant && claim.quantifier == Never && has_hash(claim);
        let begin = |claim: &'a Claim| {
            let [from, to] = claim.ticks.map(|tick| tick.unwrap_or(end));
            OpenClaim { claim, from, to, seen: 0, other_times: Vec::new(), instead: Vec::new() }
        };
        let claims = claims.iter().filter(|claim| !is_skipped(claim)).map(begin);
        let (open, mut waiting): (Vec<_>, Vec<_>) = claims.partition(|it| it.claim.event.is_some());
        waiting.sort_by_key(|it| it.from);
        waiting.reverse();
        Self { waiting, open }
    }

    pub(in crate::scenario) fn observe(&mut self, play: &Playback, mismatches: &mut Vec<Mismatch>) {
        while let Some(it) = self.waiting.pop_if(|it| it.from <= play.tick()) {
            self.open.push(it);
        }
        self.open.retain_mut(|it| {
            let verdict = match &it.claim.event {
                Some(event) => it.observe_events(event, play),
                None => it.observe_state(play),
            };
            verdict.map(|found| mismatches.extend(found)).is_none()
        });
    }
}

impl OpenClaim<'_> {
    /// Gives the mismatches, perhaps none, once the claim is decided.
    fn observe_state(&mut self, play: &Playback) -> Option<Vec<Mismatch>> {
        let (claim, is_last) = (self.claim, play.tick() == self.to);
        let holds = claim.holds(play);
        self.seen += u64::from(holds.is_some());
        match (claim.quantifier, holds) {
            (Expect, Some(true)) => Some(Vec::new()),
            (Always, Some(false)) => Some(without_fixes(claim.mismatches(play), "")),
            (Never, Some(true)) => Some(vec![claim.forbidden(play)]),
            _ if !is_last => None,
            (Expect, Some(false)) if self.from == self.to => Some(claim.mismatches(play)),
            (Expect, Some(false)) => {
                let remark = format!(", nor did this hold at any tick from {}", self.from);
                Some(without_fixes(claim.mismatches(play), &remark))
            }
            (Always | Never, _) if self.seen > 0 => Some(Vec::new()),
            _ => Some(vec![play.lacks(&claim.place, claim.subject())]),
        }
    }

    fn observe_events(&mut self, pattern: &EventPattern, play: &Playback) -> Option<Vec<Mismatch>> {
        let (claim, tick) = (self.claim, play.tick());
        for event in play.world.events().iter().flat_map(from_each_side) {
            let is_named = same_name(event.kind.name(), &pattern.name);
            let is_known = !is_named && self.instead.iter().any(|(kind, _)| *kind == event.kind);
            if is_known || !includes(claim.subject(), Some(event.entity), play) {
                continue;
            }
            let is_due = (self.from..=self.to).contains(&tick);
            if !is_named {
                self.instead.push((event.kind, tick));
            } else if !is_due || !claim.matches(pattern, &event, play) {
                self.other_times.extend((self.other_times.len() < OTHER_TIMES).then_some(tick));
            } else if claim.quantifier == Never {
                return Some(vec![claim.forbidden_event(&event, play)]);
            } else {
                self.seen += 1;
            }
        }
        play.is_last().then(|| self.tally(pattern, play).into_iter().collect())
    }

    fn tally(&self, pattern: &EventPattern, play: &Playback) -> Option<Mismatch> {
        let (claim, seen) = (self.claim, self.seen);
        let subject = claim.subject();
        let with = match &pattern.other {
            Subject::Any => String::new(),
            other => format!(" with {other}"),
        };
        let Self { from, to, other_times, .. } = self;
        let when = if from == to { format!("tick {to}") } else { format!("ticks {from} to {to}") };
        let what = format!("{when}: the event `{}` of {subject}{with}", pattern.name);
        let mismatch = match &claim.body.count {
            Some((wanted, _)) if wanted.accepts(&number(seen)) => return None,
            Some((wanted, place)) => {
                let message = format!("{what} has a count of {seen}, but {wanted} was expected");
                fix_if_exact(Mismatch::new(self.to, place, message), "count", wanted, &number(seen))
            }
            None if seen > 0 || claim.quantifier == Never => return None,
            None => Mismatch::new(self.to, &claim.place, format!("{what} did not happen")),
        };
        let state = claim.members(play).next().filter(|_| matches!(subject, Subject::Ids(_)));
        let mismatch = mismatch.about(state);
        let firsts = self.instead.iter().map(|(kind, tick)| format!("`{}` at {tick}", kind.name()));
        let firsts = Vec::from_iter(firsts).join(", ");
        Some(if !other_times.is_empty() {
            let help = "it happened, though not as this says, at the ticks";
            mismatch.help(format!("{help} {other_times:?}"))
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
    let reversed = other.map(|entity| Event { entity, other: Some(event.entity), ..event });
    [event].into_iter().chain(reversed)
}

/// No one value would fix a claim about many ticks.
fn without_fixes(mut mismatches: Vec<Mismatch>, remark: &str) -> Vec<Mismatch> {
    for mismatch in &mut mismatches {
        mismatch.fix = None;
        mismatch.diagnostic.message += remark;
    }
    mismatches
}
