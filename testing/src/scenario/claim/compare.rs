//! Comparing a claim with one tick, and saying how they differ.

use std::fmt::Display;

use gamma_engine::rules::{
    Condition, EntityState, Expected, FieldValue, Needs, Subject, WorldField,
};
use gamma_engine::{Aabb, EntityRef, Event, Fixed, Vector};
use gamma_levels::Place;
use gamma_solver::Goal;

use super::{Claim, EventPattern, Quantifier, includes};
use crate::scenario::mismatch::{Fix, Mismatch};
use crate::scenario::playback::Playback;

impl Claim {
    /// `None` if what it is about is not there.
    pub(super) fn holds(&self, play: &Playback) -> Option<bool> {
        let needs = if self.quantifier == Quantifier::Never { Needs::Any } else { Needs::All };
        let see = |entity| play.transform.state(entity);
        let of_entities = self.body.holds_for_entities((&play.world).into(), needs, see)?;
        Some(of_entities && self.unmet_by_world(play).next().is_none())
    }

    pub(super) fn matches(&self, pattern: &EventPattern, event: &Event, play: &Playback) -> bool {
        let identity = play.world.identity(event.entity);
        let has_tag = |tag| identity.is_some_and(|it| it.has_tag(tag));
        let has_fields =
            || play.get(event.entity).is_some_and(|state| self.body.has_fields(&state));
        includes(&pattern.other, event.other, play)
            && self.body.tags.iter().all(|(tag, present, _)| has_tag(tag.name()) == *present)
            && (self.body.of_entity.is_empty() || has_fields())
            && self.unmet_by_world(play).next().is_none()
    }

    /// The entities that it is about, in order.
    pub(super) fn members<'a>(&self, play: &'a Playback) -> impl Iterator<Item = EntityState<'a>> {
        let mut members = Vec::new();
        if let Some(subject) = &self.body.subject {
            subject.each((&play.world).into(), |entity| members.push(entity));
        }
        members.sort_by_key(EntityRef::handle);
        members.into_iter().map(|entity| play.transform.state(entity))
    }

    /// A hash means nothing in a variant, so it is not compared there.
    fn unmet_by_world<'a>(&'a self, play: &'a Playback) -> impl Iterator<Item = Mismatch> {
        let (world, is_original) = (&play.world, play.transform.variant.is_none());
        let conditions =
            self.body.of_world.iter().filter(move |it| is_original || it.field != WorldField::Hash);
        conditions.filter_map(move |it| {
            let mismatch = unmet(it, it.field.name(), play, it.field.read(world), "")?;
            // A tape that no longer gets there needs a new route; the claim itself must stay.
            let goal = match it.field {
                WorldField::Finished if !world.is_finished() => Goal::End,
                WorldField::Level | WorldField::LevelPath
                    if world.level() == world.game().first_level() =>
                {
                    Goal::AnyDoor
                }
                // A number cannot be written in the place of a list.
                WorldField::Part(ref part) if part.is_length() => {
                    return Some(Mismatch { fix: None, ..mismatch });
                }
                _ => return Some(mismatch),
            };
            Some(Mismatch { fix: Some(Fix::Solve(goal)), ..mismatch })
        })
    }

    /// Every way in which it does not hold.
    pub(super) fn mismatches(&self, play: &Playback) -> Vec<Mismatch> {
        let character = play.world.characters().next().map(|it| play.transform.state(it));
        let mut found: Vec<_> = self.unmet_by_world(play).map(|it| it.about(character)).collect();
        if let Some((wanted, place)) = &self.body.count {
            let count =
                number(self.members(play).filter(|state| self.body.fits(state)).count() as u64);
            let message =
                format!("the count of such entities is {count}, but {wanted} was expected");
            let mismatch = fix_if_exact(play.mismatch(place, message), "count", wanted, &count);
            found.extend((!wanted.accepts(&count)).then_some(mismatch));
        } else if let Some(state) = self.members(play).find(|state| !self.body.fits(state)) {
            for mut mismatch in self.entity_mismatches(play, &state) {
                // One entity's value need not suit the others.
                mismatch.fix.take_if(|_| !matches!(self.body.subject, Some(Subject::Ids(_))));
                found.push(mismatch.about_path(state, self.wanted_bounds(&state), Vec::new()));
            }
        }
        found
    }

    fn entity_mismatches(&self, play: &Playback, state: &EntityState) -> Vec<Mismatch> {
        let (entity, whose) = (state.entity, format!(" of `{}`", state.entity.id()));
        let fields = self.body.of_entity.iter();
        let of_fields =
            fields.filter_map(|it| unmet(it, it.field.name(), play, it.field.read(state), &whose));
        let wrong_tag =
            self.body.tags.iter().find(|(tag, present, _)| tag.is_tag_of(entity) != *present);
        let of_tag = wrong_tag.map(|(tag, _, place)| {
            let tags = Vec::from_iter(entity.tags());
            play.mismatch(
                place,
                format!("{}: its `tags` are {tags:?}", tag_fact(entity, tag.name())),
            )
        });
        of_fields.chain(of_tag).collect()
    }

    /// The entity's box, moved as little as the conditions on its place allow; `None` if not at all.
    fn wanted_bounds(&self, state: &EntityState) -> Option<Aabb> {
        let mut shift = Vector::ZERO;
        for Condition { field, wanted, .. } in &self.body.of_entity {
            let axis = match field.name() {
                "left" | "right" | "x" => &mut shift.x,
                "bottom" | "top" | "y" => &mut shift.y,
                _ => continue,
            };
            if let FieldValue::Number(actual) = field.read(state) {
                let (least, greatest) = wanted.limits();
                *axis = actual.clamp(least, greatest) - actual;
            }
        }
        (shift != Vector::ZERO).then(|| state.bounds.moved(shift))
    }

    /// The mismatch of a `[[never]]` that holds.
    pub(super) fn forbidden(&self, play: &Playback) -> Mismatch {
        let of_world = self.body.of_world.iter();
        let mut facts: Vec<_> =
            of_world.map(|it| fact(it.field.name(), it.field.read(&play.world), "")).collect();
        let state = self.members(play).find(|it| self.body.fits(it));
        if let Some(state) = &state {
            let whose = format!(" of `{}`", state.entity.id());
            facts.extend(
                self.body
                    .of_entity
                    .iter()
                    .map(|it| fact(it.field.name(), it.field.read(state), &whose)),
            );
            facts.extend(self.body.tags.iter().map(|(tag, ..)| tag_fact(state.entity, tag.name())));
        }
        facts.extend(
            self.body.count.iter().map(|it| format!("the count of such entities is {}", it.0)),
        );
        forbid(play, &self.place, &facts.join(" and "), state)
    }

    pub(super) fn forbidden_event(&self, event: &Event, play: &Playback) -> Mismatch {
        let [of, with] = [("of", Some(event.entity)), ("with", event.other)].map(|(word, it)| {
            it.and_then(|it| play.name(it))
                .map_or(String::new(), |name| format!(" {word} `{name}`"))
        });
        let fact = format!("the event `{}`{of}{with} happened", event.kind.name());
        forbid(play, &self.place, &fact, play.get(event.entity))
    }
}

/// `whose` follows the field's name.
fn fact(name: &str, actual: impl Display, whose: &str) -> String {
    format!("`{name}`{whose} is {actual}")
}

/// The mismatch of a condition on the field `name`, if `actual` does not meet it.
fn unmet<F>(
    Condition { wanted, place, .. }: &Condition<F, Place>,
    name: &str,
    play: &Playback,
    actual: FieldValue,
    whose: &str,
) -> Option<Mismatch> {
    (!wanted.accepts(&actual)).then(|| {
        let message = format!("{}, but {wanted} was expected", fact(name, &actual, whose));
        fix_if_exact(play.mismatch(place, message), name, wanted, &actual)
    })
}

fn tag_fact(entity: EntityRef, tag: &str) -> String {
    let has = if entity.has_tag(tag) { "has" } else { "lacks" };
    format!("`{}` {has} the tag `{tag}`", entity.id())
}

fn forbid(play: &Playback, place: &Place, fact: &str, state: Option<EntityState>) -> Mismatch {
    play.mismatch(place, format!("{fact}, which must never be")).about(state)
}

/// Lets `--bless` write `actual` as the value of the field `name`, unless that changes what the
/// claim means. A range, a flag and a name always say what their author meant. So does whether a
/// count or a value is zero, and the direction of a velocity.
pub(super) fn fix_if_exact(
    mismatch: Mismatch,
    name: &str,
    wanted: &Expected,
    actual: &FieldValue,
) -> Mismatch {
    let keeps_meaning = match (wanted, actual) {
        (Expected::Exactly(FieldValue::Number(old)), FieldValue::Number(new)) => {
            let places = ["left", "right", "bottom", "top", "x", "y", "width", "height"];
            places.contains(&name) || old.sign() == new.sign()
        }
        _ => name == "hash",
    };
    if keeps_meaning { mismatch.fixed_by(&format!("`{name}`"), actual) } else { mismatch }
}

pub(super) fn number(count: u64) -> FieldValue {
    FieldValue::Number(Fixed::from(count as f64))
}
