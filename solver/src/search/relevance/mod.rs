//! Finds the rules, values and entities that may open a way. The search ignores the rest.
//!
//! It is a backward slice. A rule is relevant if it acts on the world, changes a relevant value, or
//! emits an event that a relevant rule waits for. A value is relevant if a relevant rule reads it, or
//! something that may open a way costs it. So a count of jumps that only a sign shows is left out.

mod counter;

use std::collections::HashSet;

use gamma_engine::blocks::{Drops, Key, Offer};
use gamma_engine::rules::{
    Action, Claim, EntityField, Expected, Location, Rule, Subject, Trigger, WorldField,
};
use gamma_engine::{Block, EntityRef, Fixed, Name, Selector, Spec, World, same_name};

pub(super) use self::counter::Counter;
pub(crate) use self::counter::amount;
use crate::info::GameInfo;
use crate::{rules, stock};

const SCORE: &str = "score";

#[derive(Default)]
pub(super) struct Relevance<'a> {
    /// Each with its index among the game's.
    rules: Vec<(usize, &'a Rule)>,
    rule_names: HashSet<&'a Name>,
    /// The indexes of those whose lists may open a way after a wait.
    awaited: HashSet<usize>,
    pub(super) counters: Vec<Counter>,
    /// The ids and tags that those rules are about, or test.
    named: Vec<Selector>,
    /// The ids and tags of what rules change at intervals, whatever the player does.
    periodic: Vec<Selector>,
    /// Whether rules set tiles, and only at places that are fixed.
    pub(super) sets_fixed_tiles: bool,
    has_offers: bool,
}

impl<'a> Relevance<'a> {
    pub(super) fn new(game_info: &'a GameInfo) -> Self {
        let (start, mut it) = (game_info.start(), Self::default());
        let all = start.game().rules();
        let is_priced = |entity: &EntityRef| entity.block::<Offer>().is_some();
        let offers: Vec<_> = game_info.entities().filter(is_priced).collect();
        let mut spawnable = game_info.levels.iter().flat_map(|level| level.world.prefabs());
        it.has_offers = spawnable.any(|(_, spec, _)| spec.get("grants").is_some());
        let mut sold = vec![false; offers.len()];
        loop {
            let known = (it.rules.len(), it.counters.len());
            for (number, rule) in all.iter().enumerate() {
                if it.rules.iter().all(|known| known.0 != number) && it.needs(rule) {
                    it.add_rule(number, rule, start);
                }
            }
            for (&entity, is_added) in offers.iter().zip(&mut sold) {
                if let Some(offer) = it.offer_of(entity, |_| true).filter(|_| !*is_added) {
                    (*is_added, it.has_offers) = (true, true);
                    for (name, price) in &offer.costs {
                        it.counter(name, start).add_price(*price);
                    }
                }
            }
            if known == (it.rules.len(), it.counters.len()) {
                break;
            }
        }
        for (number, rule) in it.rules.clone() {
            it.note_changes(number, rule);
        }
        it
    }

    /// Whether nothing is relevant but the stock keys, switches and doors.
    pub(super) fn is_empty(&self) -> bool {
        self.rules.is_empty() && !self.has_offers
    }

    pub(super) fn has_rule(&self, rule: &Rule) -> bool {
        self.rule_names.contains(&rule.name)
    }

    /// The index, the step and the ticks waited of each running list that may open a way.
    pub(super) fn awaited_lists<'s>(
        &'s self,
        world: &'s World,
    ) -> impl Iterator<Item = (usize, u32, u32)> + 's {
        let running = (!self.awaited.is_empty()).then(|| world.running_rules());
        running.into_iter().flatten().filter(|list| self.awaited.contains(&list.0))
    }

    /// Whether a relevant rule is about an entity, or tests it.
    pub(super) fn names(&self, entity: EntityRef) -> bool {
        self.named.iter().any(|name| name.names(entity))
    }

    pub(super) fn is_periodic(&self, entity: EntityRef) -> bool {
        self.periodic.iter().any(|name| name.names(entity))
    }

    /// Whether an entity holds coins or other amounts, of which more could be of use.
    pub(super) fn pays(&self, entity: EntityRef) -> bool {
        let world = entity.world_ref();
        let is_short = |counter: &Counter| counter.is_short(world);
        let is_coin = entity.has_tag("score_collectable") && entity.block::<Offer>().is_none();
        self.offer_of(entity, is_short).is_some_and(|it| it.is_affordable(world.character()))
            || (is_coin && self.find(SCORE).is_some_and(is_short))
            || (entity.block::<Drops>().is_some() && self.counters.iter().any(is_short))
    }

    /// Whether it may open a way to go to an entity now, to touch, use, buy or fight it.
    pub(super) fn wants(&self, entity: EntityRef) -> bool {
        let world = entity.world_ref();
        let may_fire = |&(number, rule): &(usize, &Rule)| {
            let is_tested = rule.claims().flat_map(|it| &it.subject).flat_map(rules::names_in);
            let mut is_tested = is_tested.filter(|_| rules::applies_in(rule, world.level()));
            (rules::is_about(rule, entity) || is_tested.any(|name| name.names(entity)))
                && (stock::is_foe(entity) || values_allow(rule, world))
                && world.spent_rules().all(|spent| spent != number)
        };
        let drops = entity.block::<Drops>().map_or(&[][..], |it| &it.prefabs);
        let is_prize = |(name, spec, _): (&str, &Spec, _)| {
            drops.iter().any(|it| same_name(it, name))
                && (spec.get("grants").is_some()
                    || spec.has_tag(Key::NAME)
                    || self.named.iter().any(|it| spec.has_tag(it.name())))
        };
        self.offer_of(entity, |_| false).is_some_and(|it| it.is_affordable(world.character()))
            || (!drops.is_empty() && world.prefabs().any(is_prize))
            || (self.names(entity) && self.rules.iter().any(may_fire))
    }

    /// An entity's offer, if taking that may open a way, or adds to a counter that `is_wanted`.
    pub(super) fn offer_of(
        &self,
        entity: EntityRef,
        is_wanted: impl Fn(&Counter) -> bool,
    ) -> Option<Offer> {
        let opens = |offer: &&Offer| {
            !offer.grants.is_empty()
                || !stock::is_pickup(entity)
                || entity.block::<Key>().is_some()
                || self.names(entity)
                || offer.adds.iter().any(|(name, _)| self.find(name).is_some_and(&is_wanted))
        };
        entity.block::<Offer>().filter(opens).cloned()
    }

    fn needs(&self, rule: &Rule) -> bool {
        rule.all_steps().any(|step| match &step.action {
            Action::Talk(_) | Action::Wait(_) | Action::LookAt(..) | Action::Heal(_) => false,
            Action::Set(name, _) | Action::Add(name, _) => self.find(name).is_some(),
            Action::SetScore(_) | Action::AddScore(_) => self.find(SCORE).is_some(),
            Action::Emit(kind) => self.rules.iter().any(|it| it.1.trigger == Trigger::Event(*kind)),
            _ => true,
        })
    }

    fn add_rule(&mut self, number: usize, rule: &'a Rule, start: &World) {
        self.rules.push((number, rule));
        self.rule_names.insert(&rule.name);
        let tested = rule.claims().flat_map(|claim| &claim.subject).flat_map(rules::names_in);
        for name in rule.who.iter().chain(&rule.other).cloned().chain(tested) {
            if !self.named.contains(&name) {
                self.named.push(name);
            }
        }
        for (name, wanted) in rule.claims().flat_map(tests_in) {
            self.counter(name, start).add_test(wanted);
        }
    }

    /// Notes how a relevant rule changes counters, entities and tiles.
    fn note_changes(&mut self, number: usize, rule: &Rule) {
        let is_periodic = matches!(rule.trigger, Trigger::Every(_)) && !rule.once;
        let mut has_waited = false;
        for step in rule.all_steps() {
            let (name, spent) = match &step.action {
                Action::Add(name, amount) => (name.as_str(), -*amount),
                Action::AddScore(amount) => (SCORE, -Fixed::from(*amount)),
                Action::Set(name, _) => (name.as_str(), Fixed::ZERO),
                Action::SetScore(_) => (SCORE, Fixed::ZERO),
                _ => ("", Fixed::ZERO),
            };
            for counter in self.counters.iter_mut().filter(|it| same_name(&it.name, name)) {
                counter.add_change(spent, is_periodic);
            }
            if let Action::SetTile(_, at) = &step.action {
                let follows = matches!(at, Location::Entity(Subject::Character))
                    || (rule.who.is_none() && matches!(at, Location::Entity(Subject::Who)));
                self.sets_fixed_tiles |= rule.once || !(follows || is_periodic);
            }
            let targets = step.target().into_iter().flat_map(rules::names_in);
            self.periodic.extend(targets.chain(rule.who.clone()).filter(|_| is_periodic));
            // These are how an enemy fights, and it does so again and again.
            let is_routine = matches!(
                step.action,
                Action::Become(_) | Action::Launch(_) | Action::Tag(..) | Action::Emit(_)
            );
            if has_waited && !is_periodic && !is_routine && !step.takes_time() {
                self.awaited.insert(number);
            }
            has_waited |= matches!(step.action, Action::Wait(_) | Action::LookAt(..));
        }
    }

    fn find(&self, name: &str) -> Option<&Counter> {
        self.counters.iter().find(|it| same_name(&it.name, name))
    }

    fn counter(&mut self, name: &str, start: &World) -> &mut Counter {
        let at = self.counters.iter().position(|it| same_name(&it.name, name));
        let at = at.unwrap_or_else(|| {
            self.counters.push(Counter::new(name, start));
            self.counters.len() - 1
        });
        &mut self.counters[at]
    }
}

/// What a claim wants of the score and of the game's values, by their names.
fn tests_in(claim: &Claim) -> impl Iterator<Item = (&str, &Expected)> {
    let values = claim.of_world.iter().filter(|it| matches!(it.field, WorldField::Value(..)));
    let scores = claim.of_entity.iter().filter(|it| it.field == EntityField::Score);
    values.map(|it| (it.field.name(), &it.wanted)).chain(scores.map(|it| (SCORE, &it.wanted)))
}

/// Whether the score and the values are as a rule's `if` wants them.
fn values_allow(rule: &Rule, world: &World) -> bool {
    let mut tests = rule.conditions.required.iter().flat_map(tests_in);
    tests.all(|(name, wanted)| wanted.accepts(&counter::read(name, world)))
}
