//! Finding the rules that fire. Nothing here changes the world, so every condition sees the same one.

use super::book::Book;
use super::memory::{Due, Memory};
use super::run::{Actor, Run};
use super::{Rule, Scope};
use crate::{Entity, EntityRef, Event, EventKind, Fixed, Layers, Selector, World};

/// Says whether a rule's list is still running for an entity.
pub(super) type IsRunning<'a> = &'a dyn Fn(u32, Option<Actor>) -> bool;

/// Gathers firings in the memory's `work.due`.
pub(super) struct Search<'a> {
    pub(super) book: &'a Book,
    pub(super) world: &'a World,
    pub(super) memory: &'a mut Memory,
    pub(super) is_running: IsRunning<'a>,
}

impl<'a> Search<'a> {
    /// Finds the rules that an event fires. `number` is its place among the tick's events.
    pub(super) fn event(&mut self, event: &Event, number: Option<usize>) {
        let level = event.entity.level_number().into();
        for index in self.book.indexes(level) {
            for &rule in index.by_event.get(&event.kind).into_iter().flatten() {
                let due = self.firing(rule, event).map(|run| Due { run, event: number });
                self.memory.work.due.extend(due);
            }
        }
    }

    /// Finds the rules whose interval has come round.
    pub(super) fn intervals(&mut self) {
        let (book, world) = (self.book, self.world);
        for (ticks, rules) in book.indexes(world.level()).flat_map(|index| &index.by_interval) {
            if world.ticks_in_play().is_multiple_of(*ticks) {
                for &rule in rules {
                    self.test(rule);
                    let work = &mut self.memory.work;
                    work.due.extend(work.holding.iter().map(|&who| due(rule, who, world)));
                }
            }
        }
    }

    /// Finds the rules whose conditions have become true, and remembers which hold.
    pub(super) fn changes(&mut self) {
        let (book, world) = (self.book, self.world);
        let is_here = |who: &Option<Actor>| who.is_none_or(|who| who.is_here(world));
        for index in book.indexes(world.level()) {
            for &rule in &index.watching {
                self.test(rule);
                let Memory { held, work, .. } = &mut *self.memory;
                let first = held.partition_point(|it| it.0 < rule);
                let before = held[first..].iter().take_while(|it| it.0 == rule);
                if before.map(|it| &it.1).filter(|who| is_here(who)).eq(&work.holding) {
                    continue;
                }
                let new =
                    work.holding.iter().filter(|&&who| held.binary_search(&(rule, who)).is_err());
                work.due.extend(new.map(|&who| due(rule, who, world)));
                held.retain(|(of, who)| *of != rule || !is_here(who));
                held.extend(work.holding.iter().map(|&who| (rule, who)));
                held.sort_unstable();
            }
        }
    }

    /// The nearest entity that a character touches and could use now, with a rule that would fire.
    pub(super) fn usable(&self, character: EntityRef) -> Option<(Entity, &'a Rule)> {
        let (book, world, bounds) = (self.book, self.world, character.bounds());
        let mut nearest = None;
        world.each_overlapping(bounds.grown(Fixed::STEP), Layers::ALL, |entity, area| {
            if entity.is_terrain() || entity.handle() == character.handle() {
                return;
            }
            let (other, at) = (Some(character.handle()), area.center());
            let event = Event { kind: EventKind::Used, entity: entity.handle(), other, at };
            for key in Selector::keys_of(&entity) {
                let rules = book.indexes(world.level()).filter_map(|index| index.usable.get(&key));
                for &rule in rules.flatten().filter(|&&rule| self.firing(rule, &event).is_some()) {
                    let found = ((at - bounds.center()).length(), event.entity, rule);
                    nearest = nearest.into_iter().chain([found]).min();
                }
            }
        });
        nearest.map(|(_, entity, rule)| (entity, &book.rules[rule as usize]))
    }

    fn firing(&self, number: u32, event: &Event) -> Option<Run> {
        let (rule, world) = (&self.book.rules[number as usize], self.world);
        if self.memory.is_spent(number)
            || !self.book.applies(number, event.entity.level_number().into())
        {
            return None;
        }
        let run = Run::at_event(number, parts_in(event, rule, world)?, event, world);
        let is_busy = || event.kind == EventKind::Used && (self.is_running)(number, run.who);
        (rule.conditions.hold(run.scope(world)) && !is_busy()).then_some(run)
    }

    /// Fills `work.holding`, in order, with each `who` for which a rule's conditions hold now.
    #[inline]
    fn test(&mut self, number: u32) {
        let (rule, world) = (&self.book.rules[number as usize], self.world);
        self.memory.work.holding.clear();
        if self.memory.is_spent(number) || !self.book.applies(number, world.level()) {
            return;
        }
        let holding = &mut self.memory.work.holding;
        let Some(who) = &rule.who else {
            let holds = rule.conditions.hold_for(world.into(), || world.characters().next());
            return holding.extend(holds.then_some(None));
        };
        let includes_dead = self.book.facts[number as usize].includes_dead;
        who.each(world, |entity| {
            let actor = Actor::of(entity.handle(), world);
            let scope =
                Scope { character: actor.player().map(|_| entity.handle()), ..world.into() };
            if (includes_dead || entity.is_alive())
                && rule.conditions.hold_for(scope, || Some(entity))
            {
                holding.push(Some(actor));
            }
        });
        holding.sort_unstable();
    }
}

fn due(rule: u32, who: Option<Actor>, world: &World) -> Due {
    Due { run: Run::new(rule, who, world), event: None }
}

/// Which of an event's entities is a rule's `who`, and which is the other; `None` if the rule is not
/// about this event.
fn parts_in(event: &Event, rule: &Rule, world: &World) -> Option<(Entity, Option<Entity>)> {
    let is = |entity: Option<Entity>, name: Option<&Selector>| {
        let identity = || world.identity(entity?);
        name.is_none_or(|name| identity().is_some_and(|it| it.is(name.name())))
    };
    let (who, other) = (rule.who.as_ref(), rule.other.as_ref());
    let reversed = event.other.map(|entity| Event { entity, other: Some(event.entity), ..*event });
    // A touch is reported from the side that moved, and that need not be the character's.
    let is_character = |it: &Event| Actor::of(it.entity, world).player().is_some();
    let touch = reversed.filter(|it| it.kind == EventKind::Touched && is_character(it));
    let matches = |it: &Event| it.matches(world, it.kind.name(), who.map(Selector::name));
    let seen = match who.and(other) {
        Some(_) => *event,
        None => [*event].into_iter().chain(touch).find(matches)?,
    };
    let exchanged = seen.other.filter(|_| who.is_some()).map(|it| (it, Some(seen.entity)));
    let mut ways = [(seen.entity, seen.other)].into_iter().chain(exchanged);
    ways.find(|&(first, second)| is(Some(first), who) && is(second, other))
}
