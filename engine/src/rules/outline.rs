//! Finding a list's place again in a rule that has been edited since it was saved.
//!
//! A step is known by its action, by what that names and by whom it is done to, but not by its amounts.
//! The invariant is that no action that was done comes after the place that is found. Where an edit
//! leaves a doubt, an action is left out rather than done twice.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::action::size_of_all;
use super::{Action, Answer, Rule, Step, Subject};
use crate::folded;
use crate::level::digest;

/// What saves hold of a rule's steps, in the order of [`Rule::all_steps`].
#[derive(Serialize, Deserialize)]
pub(super) struct Outline(Vec<Entry>);

/// A step's key, and for each of its answers a digest of the text and the number of steps.
#[derive(Serialize, Deserialize)]
struct Entry(u32, Vec<(u32, u32)>);

/// Where a list goes on.
pub(super) struct Place {
    pub(super) step: usize,
    /// Whether that is the step at which it was saved.
    pub(super) is_same: bool,
}

/// Where one of a list's steps stood when the game was saved.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Done,
    Due,
    /// It is new or edited, or one of several alike whose number has changed.
    Unknown,
}

impl Outline {
    pub(super) fn of(rule: &Rule) -> Self {
        let answer = |it: &Answer| (digest(&it.text) as u32, size_of_all(&it.steps));
        let entry = |it: &Step| Entry(key(it), it.answers().iter().map(answer).collect());
        Self(rule.all_steps().map(entry).collect())
    }

    /// Where a list that was at the step with this number goes on in `rule`; `None` if nothing is left of it.
    pub(super) fn find(&self, number: usize, rule: &Rule) -> Option<Place> {
        let (new, steps) = (Self::of(rule), rule.all_steps().collect());
        Edit { old: self, number, new: &new, steps }.find(0..self.0.len(), 0..new.0.len())
    }

    /// The numbers of one list's own steps, given those of all that it holds.
    fn list(&self, all: Range<usize>) -> Vec<usize> {
        let (mut own, mut number) = (Vec::new(), all.start);
        while number < all.end.min(self.0.len()) {
            own.push(number);
            number = self.answers(number).last().map_or(number + 1, |it| it.1.end);
        }
        own
    }

    /// For each answer of a step, the digest of its text and the numbers of its steps.
    fn answers(&self, number: usize) -> impl Iterator<Item = (u32, Range<usize>)> {
        self.0[number].1.iter().scan(number + 1, |next, &(text, size)| {
            let first = std::mem::replace(next, next.saturating_add(size as usize));
            Some((text, first..*next))
        })
    }
}

struct Edit<'a> {
    old: &'a Outline,
    /// That of the old step at which the list was.
    number: usize,
    new: &'a Outline,
    steps: Vec<&'a Step>,
}

impl Edit<'_> {
    /// The place within one list, which is the rule's own or an answer's.
    fn find(&self, old: Range<usize>, new: Range<usize>) -> Option<Place> {
        let (old, new) = (self.old.list(old), self.new.list(new));
        let at = old.iter().rposition(|&it| it <= self.number)?;
        let statuses = self.statuses(old.split_at(at), &new);
        let step = |at: usize| self.steps[new[at]];
        let going_on_at = |at: usize| Some(Place { step: *new.get(at)?, is_same: false });

        // The place lies after the last action that was done, and no later than the next that is due.
        let is_action = |at: usize| !step(at).takes_time() || !step(at).answers().is_empty();
        let last_done = (0..new.len()).rfind(|&it| statuses[it] == Status::Done && is_action(it));
        let start = last_done.map_or(0, |it| it + 1);
        let end = (start..new.len()).find(|&it| statuses[it] == Status::Due).unwrap_or(new.len());
        let is_it = |it: usize| self.new.0[new[it]].0 == self.old.0[old[at]].0;
        let same =
            (start..new.len().min(end + 1)).rfind(|&it| statuses[it] != Status::Done && is_it(it));
        let reworded =
            || (start..end).rfind(|&it| statuses[it] == Status::Unknown && step(it).takes_time());
        let Some(found) = same.or_else(reworded) else { return going_on_at(end) };
        if old[at] == self.number {
            return Some(Place { step: new[found], is_same: same.is_some() });
        }
        let Some((choice, old, new)) = self.chosen(old[at], new[found], same.is_some()) else {
            return going_on_at(found + 1);
        };
        let stays = step(found).answers()[choice].stays;
        self.find(old, new).or_else(|| going_on_at(if stays { found } else { found + 1 }))
    }

    /// Of steps that are alike, the first few are done and the last few are due, as many as before.
    fn statuses(&self, (done, due): (&[usize], &[usize]), new: &[usize]) -> Vec<Status> {
        let counts = |outline: &Outline, numbers: &[usize]| {
            let mut counts = FxHashMap::<u32, isize>::default();
            numbers.iter().for_each(|&it| *counts.entry(outline.0[it].0).or_default() += 1);
            counts
        };
        let (mut done, mut due) = (counts(self.old, done), counts(self.old, due));
        let mut left = counts(self.new, new);
        let status = |&number: &usize| {
            let key = self.new.0[number].0;
            let [done, due, left] =
                [&mut done, &mut due, &mut left].map(|it| it.entry(key).or_default());
            let status = match (*done > 0, *left <= *due) {
                (true, false) => Status::Done,
                (false, true) => Status::Due,
                _ => Status::Unknown,
            };
            (*done, *left) = (*done - 1, *left - 1);
            status
        };
        new.iter().map(status).collect()
    }

    /// The index that the chosen answer has now, with its old steps and its new ones. It is known by its
    /// text or, if that is new and the question is not, by its index.
    fn chosen(
        &self,
        old: usize,
        new: usize,
        is_same: bool,
    ) -> Option<(usize, Range<usize>, Range<usize>)> {
        let (old, new) =
            (Vec::from_iter(self.old.answers(old)), Vec::from_iter(self.new.answers(new)));
        let at = old.iter().position(|it| it.1.contains(&self.number))?;
        let same =
            (0..new.len()).filter(|&it| new[it].0 == old[at].0).min_by_key(|it| it.abs_diff(at));
        let is_reworded =
            is_same && new.len() == old.len() && old.iter().all(|it| it.0 != new[at].0);
        let choice = same.or(is_reworded.then_some(at))?;
        Some((choice, old[at].1.clone(), new[choice].1.clone()))
    }
}

/// Saves hold this, so it must not change.
fn key(step: &Step) -> u32 {
    use Action::*;
    let (verb, name) = match &step.action {
        Talk(talk) => return digest(&talk.pages) as u32,
        Set(name, _) => ("set", name.as_str()),
        Add(name, _) => ("add", name.as_str()),
        SetScore(_) => ("set", "score"),
        AddScore(_) => ("add", "score"),
        Grant(name) => ("grant", name.as_str()),
        Revoke(name) => ("revoke", name.as_str()),
        Become(name) => ("become", name.as_str()),
        Tag(name, true) => ("tag", name.as_str()),
        Tag(name, false) => ("untag", name.as_str()),
        Heal(_) => ("heal", ""),
        Hurt(_) => ("hurt", ""),
        Launch(_) => ("launch", ""),
        Remove => ("remove", ""),
        Open(true) => ("open", ""),
        Open(false) => ("close", ""),
        MoveTo(_) => ("move_to", ""),
        Spawn(name, _) => ("spawn", name.as_str()),
        SetTile(name, _) => ("set_tile", name.as_deref().unwrap_or_default()),
        Wait(_) => ("wait", ""),
        LookAt(..) => ("look_at", ""),
        Emit(kind) => ("emit", kind.name()),
        Go(..) => ("go", ""),
        Finish => ("finish", ""),
    };
    let target = if let Subject::Named(name) = &step.entity { name.name() } else { "" };
    digest(&(verb, folded(name), folded(target))) as u32
}
