//! Holding claims against a run, tick by tick.

use gamma_engine::{Aabb, Event, EventKind, Fixed, Vector, same_name};
use gamma_levels::Place;
use gamma_solver::Goal;

use super::{Claim, Condition, EventPattern, Mood, Subject, Wanted};
use crate::inspect::{EntityState, Reading, name_of};
use crate::scenario::miss::{Evidence, Mend, Miss};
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
            Case { claim, from, to, seen: 0, other_times: Vec::new() }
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
            (Mood::Always, Some(false)) => Some(self.unmendable(claim.misses(sight), "")),
            (Mood::Never, Some(true)) => {
                Some(vec![claim.forbidden(sight, claim.members(sight).find(|it| claim.fits(it)))])
            }
            _ if !is_last => None,
            (Mood::Expect, Some(false)) if self.from == self.to => Some(claim.misses(sight)),
            (Mood::Expect, Some(false)) => {
                let remark = format!(", nor did this hold at any tick from {}", self.from);
                Some(self.unmendable(claim.misses(sight), &remark))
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

    fn unmendable(&self, mut misses: Vec<Miss>, remark: &str) -> Vec<Miss> {
        for miss in &mut misses {
            miss.mend = None;
            miss.mistake.message += remark;
        }
        misses
    }

    fn see_events(&mut self, pattern: &EventPattern, sight: &Sight) -> Option<Vec<Miss>> {
        let (claim, tick) = (self.claim, sight.tick());
        let events =
            sight.world.events().iter().filter(|it| same_name(it.kind.name(), &pattern.name));
        for event in events.flat_map(from_each_side) {
            let (event, entity) = (&event, sight.get(event.entity).map(|state| state.entity));
            if !claim.subject.as_ref().is_none_or(|subject| subject.includes(entity)) {
                continue;
            }
            if !(self.from..=self.to).contains(&tick) || !claim.matches(pattern, event, sight) {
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
                mend_if_exact(Miss::new(self.to, place, message), wanted, &number(seen))
            }
            None if seen > 0 || claim.mood == Mood::Never => return None,
            None => Miss::new(self.to, &claim.place, format!("{what} did not happen")),
        };
        if let Some(state) =
            claim.members(sight).next().filter(|_| matches!(subject, Subject::Id(_)))
        {
            miss = miss.about(state);
        }
        if !self.other_times.is_empty() {
            miss = miss.help(format!(
                "it happened, though not as this says, at the ticks {:?}",
                self.other_times
            ));
        }
        Some(miss)
    }
}

impl Claim {
    /// `None` if what it is about is not there.
    fn holds(&self, sight: &Sight) -> Option<bool> {
        let of_world = self.unmet_by_world(sight).next().is_none();
        let (mut members, mut fitting) = (0, 0);
        for state in self.members(sight) {
            members += 1;
            fitting += u64::from(self.fits(&state));
        }
        let of_entities = match &self.count {
            Some((wanted, _)) => wanted.accepts(&number(fitting)),
            None if self.subject.is_none() => true,
            None if members == 0 => return None,
            None if self.mood == Mood::Never => fitting > 0,
            None => fitting == members,
        };
        Some(of_world && of_entities)
    }

    fn matches(&self, pattern: &EventPattern, event: &Event, sight: &Sight) -> bool {
        let is_plain = self.of_entity.is_empty() && self.tags.is_empty();
        pattern.other.includes(event.other.and_then(|other| Some(sight.get(other)?.entity)))
            && (is_plain || sight.get(event.entity).is_some_and(|state| self.fits(&state)))
            && self.unmet_by_world(sight).next().is_none()
    }

    fn members<'a>(&'a self, sight: &'a Sight) -> impl Iterator<Item = EntityState<'a>> {
        let (one, many) = match &self.subject {
            Some(Subject::Id(id)) => (sight.find(id), None),
            other => (None, other.as_ref()),
        };
        let many = many.into_iter().flat_map(|subject| {
            sight.world.entities().filter(|&entity| subject.includes(Some(entity)))
        });
        one.into_iter().chain(many.map(|entity| sight.lens.state(entity)))
    }

    fn fits(&self, state: &EntityState) -> bool {
        self.of_entity.iter().all(|it| it.wanted.accepts(&(it.field.read)(state)))
            && self.tags.iter().all(|(tag, present, _)| state.entity.has_tag(tag) == *present)
    }

    fn unmet_by_world<'a>(&'a self, sight: &'a Sight) -> impl Iterator<Item = Miss> {
        let conditions = self
            .of_world
            .iter()
            .filter(|it| sight.lens.variant.is_none() || it.field.name != "hash");
        conditions.filter_map(|it| {
            let miss = it.miss(sight.tick(), (it.field.read)(sight.world), "")?;
            // A tape that no longer gets there needs a new route, and not a lower aim.
            let is_in_first_level = sight.world.level() == sight.world.game().first_level();
            let goal = match it.field.name {
                "finished" if !sight.world.is_finished() => Goal::End,
                "level" if is_in_first_level => Goal::AnyDoor,
                "level" => return Some(Miss { mend: None, ..miss }),
                _ => return Some(miss),
            };
            Some(Miss { mend: Some(Mend::Solve(goal)), ..miss })
        })
    }

    /// Every way in which it does not hold.
    fn misses(&self, sight: &Sight) -> Vec<Miss> {
        let tick = sight.tick();
        let about_character = |miss: Miss| match sight.world.characters().next() {
            Some(character) => miss.about(sight.lens.state(character)),
            None => miss,
        };
        let mut misses: Vec<_> = self.unmet_by_world(sight).map(about_character).collect();
        if let Some((wanted, place)) = &self.count {
            let count = number(self.members(sight).filter(|state| self.fits(state)).count() as u64);
            let miss = Miss::at(
                tick,
                place,
                format!("the count of such entities is {count}, but {wanted} was expected"),
            );
            misses.extend((!wanted.accepts(&count)).then(|| mend_if_exact(miss, wanted, &count)));
        } else if let Some(state) = self.members(sight).find(|state| !self.fits(state)) {
            for mut miss in self.entity_misses(tick, &state) {
                // One entity's value need not suit the others.
                miss.mend.take_if(|_| !matches!(self.subject, Some(Subject::Id(_))));
                let evidence = Evidence::Course {
                    id: state.entity.id(),
                    bounds: self.wanted_bounds(&state),
                    path: Vec::new(),
                };
                misses.push(Miss { evidence, ..miss.about(state) });
            }
        }
        misses
    }

    fn entity_misses(&self, tick: u64, state: &EntityState) -> Vec<Miss> {
        let id = state.entity.id();
        let of_fields = self
            .of_entity
            .iter()
            .filter_map(|it| it.miss(tick, (it.field.read)(state), &format!(" of `{id}`")));
        let wrong_tags =
            self.tags.iter().filter(|(tag, present, _)| state.entity.has_tag(tag) != *present);
        let of_tags = wrong_tags.take(1).map(|(tag, present, place)| {
            let tags = serde_json::Value::from_iter(state.entity.tags())
                .to_string()
                .replace("\",\"", "\", \"");
            let has = if *present { "lacks" } else { "has" };
            let miss = Miss::at(
                tick,
                place,
                format!("`{id}` {has} the tag `{tag}`: its `tags` are {tags}"),
            );
            if *present { miss.mended_by(tags) } else { miss }
        });
        of_fields.chain(of_tags).collect()
    }

    /// The entity's box, moved as little as the conditions on its place allow; `None` if not at all.
    fn wanted_bounds(&self, state: &EntityState) -> Option<Aabb> {
        let mut shift = Vector::ZERO;
        for Condition { field, wanted, .. } in &self.of_entity {
            let axis = match field.name {
                "left" | "right" | "x" => &mut shift.x,
                "bottom" | "top" | "y" => &mut shift.y,
                _ => continue,
            };
            if let Reading::Number(actual) = (field.read)(state) {
                *axis = wanted.nearest(actual) - actual;
            }
        }
        (shift != Vector::ZERO).then(|| state.bounds.moved(shift))
    }

    fn forbidden(&self, sight: &Sight, state: Option<EntityState>) -> Miss {
        let mut facts: Vec<_> = self
            .of_world
            .iter()
            .map(|it| format!("`{}` is {}", it.field.name, (it.field.read)(sight.world)))
            .collect();
        if let Some(state) = &state {
            let id = state.entity.id();
            facts.extend(
                self.of_entity.iter().map(|it| {
                    format!("`{}` of `{id}` is {}", it.field.name, (it.field.read)(state))
                }),
            );
            facts.extend(self.tags.iter().map(|(tag, present, _)| {
                format!("`{id}` {} the tag `{tag}`", if *present { "has" } else { "lacks" })
            }));
        }
        facts.extend(
            self.count.iter().map(|(wanted, _)| format!("the count of such entities is {wanted}")),
        );
        forbid(sight, &self.place, &facts.join(" and "), state)
    }

    fn forbidden_event(&self, event: &Event, sight: &Sight) -> Miss {
        let name =
            |word, entity| sight.get(entity).map(|it| format!(" {word} `{}`", name_of(it.entity)));
        let (of, with) =
            (name("of", event.entity), event.other.and_then(|other| name("with", other)));
        let fact = format!(
            "the event `{}`{}{} happened",
            event.kind.name(),
            of.unwrap_or_default(),
            with.unwrap_or_default()
        );
        forbid(sight, &self.place, &fact, sight.get(event.entity))
    }
}

impl<Read> Condition<Read> {
    /// `whose` follows the field's name.
    fn miss(&self, tick: u64, actual: Reading, whose: &str) -> Option<Miss> {
        let Self { field, wanted, place } = self;
        (!wanted.accepts(&actual)).then(|| {
            let miss = Miss::at(
                tick,
                place,
                format!("`{}`{whose} is {actual}, but {wanted} was expected", field.name),
            );
            mend_if_exact(miss, wanted, &actual)
        })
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

fn forbid(sight: &Sight, place: &Place, fact: &str, state: Option<EntityState>) -> Miss {
    let miss = Miss::at(sight.tick(), place, format!("{fact}, which must never be"));
    state.into_iter().fold(miss, Miss::about)
}

/// A range says what its author means, so only an exact value is ever blessed.
fn mend_if_exact(miss: Miss, wanted: &Wanted, actual: &Reading) -> Miss {
    match wanted {
        Wanted::Exactly(_) if *actual != Reading::Nothing => miss.mended_by(actual),
        _ => miss,
    }
}

fn number(count: u64) -> Reading {
    Reading::Number(Fixed::from(count as f64))
}
