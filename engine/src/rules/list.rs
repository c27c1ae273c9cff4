//! The part of a rule's list that takes time, as a sequence of chips.
//!
//! Between ticks a list is always at a step that is waiting, and its [`Run`] has that step's number.
//! Every step before that one is done, and none after it has begun. That is all that a save needs.

use super::action::size_of_all;
use super::memory::Memory;
use super::perform::{Fault, perform};
use super::run::Run;
use super::{Action, Answer, Conditions, Rule, Step, Talk};
use crate::Name;
use crate::chips::{Chip, Choice, Compose, Context, Dialogue, Part, Sequence, Signal};

/// The chips for a rule's steps, from the one with the number `from`.
pub(super) fn chips(number: u32, rule: &Rule, from: u32) -> Part {
    List { rule: number }.with(sequence(&rule.name, &rule.steps, 0, from))
}

/// `number` is that of the first of `steps`.
fn sequence(rule: &Name, steps: &[Step], mut number: u32, from: u32) -> Part {
    let mut chips = Part::from(Sequence::new());
    for step in steps {
        let talk = if let Action::Talk(talk) = &step.action { Some(&**talk) } else { None };
        match talk {
            None if number < from => {}
            None => chips = chips.with(Act { rule: rule.clone(), number, step: step.clone() }),
            Some(talk) if number >= from => chips = chips.with(dialogue(rule, talk, number)),
            Some(talk) => {
                let is_chosen = |&(first, answer): &(u32, &Answer)| {
                    (first..first + size_of_all(&answer.steps)).contains(&from)
                };
                if let Some((first, answer)) = numbered(talk, number).find(is_chosen) {
                    chips = chips.with(sequence(rule, &answer.steps, first, from));
                    chips =
                        if answer.stays { chips.with(dialogue(rule, talk, number)) } else { chips };
                }
            }
        }
        number += step.size();
    }
    chips
}

/// Each answer of the step with this number, with the number of its own first step.
fn numbered(talk: &Talk, number: u32) -> impl Iterator<Item = (u32, &Answer)> {
    talk.answers.iter().scan(number + 1, |next, answer| {
        Some((std::mem::replace(next, *next + size_of_all(&answer.steps)), answer))
    })
}

fn dialogue(rule: &Name, talk: &Talk, number: u32) -> Part {
    let test = |conditions: &Conditions| {
        let conditions = conditions.clone();
        move |cx: &Context| cx.get::<Run>().is_some_and(|run| conditions.hold(run.scope(cx.world)))
    };
    let choice = |(first, answer): (u32, &Answer)| {
        let choice = Choice::new(&answer.text).detail(&answer.detail).icon(&answer.icon);
        let choice = choice.shown_if(test(&answer.offered)).enabled_if(test(&answer.enabled));
        let steps = sequence(rule, &answer.steps, first, 0);
        if answer.stays {
            choice.then(steps.with(Mark(number))).stays()
        } else {
            choice.then(steps)
        }
    };
    let frame = match talk.is_menu {
        true => Dialogue::menu(&talk.pages.join("\n")).cancellable(),
        false => Dialogue::new(&talk.pages),
    };
    let frame = frame.speaker(&talk.speaker).portrait(&talk.portrait);
    Sequence::new()
        .with(Mark(number))
        .with(numbered(talk, number).map(choice).fold(frame, Dialogue::choice))
}

/// Holds a [`Run`] for the chips under it, and ends with them.
pub(super) struct List {
    rule: u32,
}

impl Chip for List {
    type State = Run;

    fn activate(&self, run: &mut Run, cx: &mut Context, _: &Signal) {
        let Some(Memory { work, .. }) = cx.get_mut() else { return };
        let waiting = work.starting.get(work.started..).unwrap_or_default();
        // One is passed over only if the chips were at their limit when it was to be made.
        if let Some(at) = waiting.iter().position(|run| run.rule == self.rule) {
            *run = waiting[at];
            work.started += at + 1;
        }
    }

    fn child_ended(&self, _: &mut Run, cx: &mut Context, _: usize, _: &Signal) {
        cx.terminate(());
    }
}

/// Notes that the list is at the step with this number.
struct Mark(u32);

impl Chip for Mark {
    type State = ();

    fn activate(&self, (): &mut (), cx: &mut Context, _: &Signal) {
        cx.get_mut::<Run>().into_iter().for_each(|run| (run.step, run.waited) = (self.0, 0));
        cx.terminate(());
    }
}

/// Any step but dialogue. It does its action as soon as the level allows, and then waits its time.
struct Act {
    rule: Name,
    number: u32,
    step: Step,
}

impl Chip for Act {
    /// Whether the action has been done.
    type State = bool;

    fn activate(&self, is_done: &mut bool, cx: &mut Context, _: &Signal) {
        self.proceed(is_done, cx, 0);
    }

    fn tick(&self, is_done: &mut bool, cx: &mut Context) {
        if !cx.world.is_frozen() {
            self.proceed(is_done, cx, u32::from(*is_done));
        }
    }
}

impl Act {
    fn proceed(&self, is_done: &mut bool, cx: &mut Context, ticks: u32) {
        let Some(mut run) = cx.get::<Run>().copied() else { return };
        // A resumed list is at this step already, and has waited for part of its time.
        run.waited = if run.step == self.number { run.waited.saturating_add(ticks) } else { 0 };
        run.step = self.number;
        run.follow(cx.world);
        if !*is_done && !run.is_away(&self.step, cx.world) {
            *is_done = true;
            let mut memory = cx.get_mut::<Memory>().map(std::mem::take).unwrap_or_default();
            if let Err(fault) = perform(&self.step, &mut run, cx.world, &mut memory.owed) {
                report(&fault, run.rule, &self.rule, &mut memory, cx);
            }
            cx.get_mut().into_iter().for_each(|home| std::mem::swap::<Memory>(home, &mut memory));
        }
        cx.get_mut().into_iter().for_each(|home| *home = run);
        if *is_done && run.waited >= self.step.ticks() {
            cx.terminate(());
        }
    }
}

/// Makes a fault an error that names its rule, and stops the rule if it has run away.
#[cold]
pub(super) fn report(fault: &Fault, rule: u32, name: &Name, memory: &mut Memory, cx: &mut Context) {
    if fault.is_runaway() {
        memory.spend(rule);
    }
    cx.fail_rule(name, fault);
}
