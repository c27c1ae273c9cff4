//! A rule, as plain data.

use super::{Action, Claim, Needs, Scope, Step, Subject};
use crate::{EntityRef, EventKind, Name, Selector};

/// What to do, and when. See [`Game::with_rules`](crate::Game::with_rules).
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// Rules that fire together run in the order of their names. Saves know it by this.
    pub name: Name,
    /// The index of the one level in which it applies, in place of any rule of the whole game that has its name.
    pub level: Option<usize>,
    /// When it is tested.
    pub trigger: Trigger,
    /// The entities that it runs for. With `None`, it runs for the one that its event happens to, or
    /// else for the first character.
    pub who: Option<Selector>,
    /// What the second entity of its event must be.
    pub other: Option<Selector>,
    /// What must be so for it to fire.
    pub conditions: Conditions,
    /// Whether it fires only once in a game.
    pub once: bool,
    /// The words of its prompt, if its event is [`EventKind::Used`].
    pub prompt: Name,
    /// What it does, in order.
    pub steps: Vec<Step>,
}

/// When a [`Rule`] is tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// At each event of this kind.
    Event(EventKind),
    /// Whenever the [clock](crate::World::ticks_in_play) is at a multiple of so many ticks.
    Every(u32),
    /// On every tick. It fires when its conditions hold, and did not before.
    Change,
}

/// The `if` and the `unless` of a rule or of an answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conditions {
    /// Each must hold, for all the entities that it is about.
    pub required: Vec<Claim>,
    /// None may hold, for any of the entities that it is about.
    pub forbidden: Vec<Claim>,
}

impl Rule {
    /// A rule of the whole game, with no `who` and no conditions.
    pub fn new(name: &str, trigger: Trigger, steps: impl IntoIterator<Item = Step>) -> Self {
        let (level, who, other, conditions, once, prompt) = Default::default();
        let (name, steps) = (name.into(), steps.into_iter().collect());
        Self { name, level, trigger, who, other, conditions, once, prompt, steps }
    }

    /// Everything that it can do: its steps, each followed by those of its answers.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        let mut waiting = Vec::from_iter(self.steps.iter().rev());
        std::iter::from_fn(move || {
            let step = waiting.pop()?;
            waiting.extend(step.answers().iter().flat_map(|answer| &answer.steps).rev());
            Some(step)
        })
    }

    /// Every claim that it tests, those of its answers included.
    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        let answers = self.all_steps().flat_map(Step::answers);
        let of_answers = answers.flat_map(|answer| [&answer.offered, &answer.enabled]);
        [&self.conditions].into_iter().chain(of_answers).flat_map(Conditions::claims)
    }

    /// The names of the values on which it depends, some more than once.
    pub fn reads(&self) -> impl Iterator<Item = &str> {
        self.claims().flat_map(Claim::values)
    }

    /// The names of the values that it can change, some more than once.
    pub fn writes(&self) -> impl Iterator<Item = &str> {
        self.all_steps().filter_map(|step| match &step.action {
            Action::Set(name, _) | Action::Add(name, _) => Some(name.as_str()),
            _ => None,
        })
    }
}

impl Conditions {
    /// Whether they are met.
    #[inline]
    pub fn hold(&self, scope: Scope) -> bool {
        self.hold_for(scope, || scope.world.get(scope.who?))
    }

    /// As [`hold`](Self::hold), where `who` gives the scope's `who` if that is there.
    #[inline]
    pub(super) fn hold_for<'a>(
        &self,
        scope: Scope<'a>,
        who: impl Fn() -> Option<EntityRef<'a>>,
    ) -> bool {
        // Most claims are about `who` or about nobody, and need no search.
        let holds = |claim: &Claim, needs| {
            claim.holds_for_world(scope.world)
                && match (&claim.subject, &claim.count) {
                    (None, _) => true,
                    (Some(Subject::Who), None) => who().map_or_else(
                        || holds_for_others(claim, scope, needs),
                        |who| claim.fits(&who),
                    ),
                    _ => holds_for_others(claim, scope, needs),
                }
        };
        self.required.iter().all(|claim| holds(claim, Needs::All))
            && !self.forbidden.iter().any(|claim| holds(claim, Needs::Any))
    }

    /// All of them.
    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.required.iter().chain(&self.forbidden)
    }
}

/// An entity that has just gone is still known by its tags.
fn holds_for_others(claim: &Claim, scope: Scope, needs: Needs) -> bool {
    claim.holds_for_entities(scope, needs, |entity| entity).unwrap_or_else(|| {
        let gone = match claim.subject {
            Some(Subject::Who) => scope.who,
            Some(Subject::Other) => scope.other,
            _ => None,
        };
        let identity =
            gone.and_then(|it| scope.world.identity(it)).filter(|_| claim.of_entity.is_empty());
        identity.is_some_and(|it| {
            claim.tags.iter().all(|(tag, present, ())| it.has_tag(tag.name()) == *present)
        })
    })
}
