//! Comparing a claim with one tick, and saying how they differ.

use std::fmt::Display;

use gamma_engine::{Aabb, EntityRef, Event, Fixed, Vector};
use gamma_levels::Place;
use gamma_solver::Goal;

use super::{Claim, Condition, EventPattern, Expected, Quantifier, Subject};
use crate::inspect::{EntityState, FieldValue, ReadWorld};
use crate::scenario::mismatch::{Fix, Mismatch};
use crate::scenario::playback::Playback;

impl Claim {
    /// `None` if what it is about is not there.
    pub(super) fn holds(&self, play: &Playback) -> Option<bool> {
        let of_world = self.unmet_by_world(play).next().is_none();
        let (mut members, mut fitting) = (0, 0);
        for state in self.members(play) {
            members += 1;
            fitting += u64::from(self.fits(&state));
        }
        let of_entities = match &self.count {
            Some((wanted, _)) => wanted.accepts(&number(fitting)),
            None if self.subject.is_none() => true,
            None if members == 0 => return None,
            None if self.quantifier == Quantifier::Never => fitting > 0,
            None => fitting == members,
        };
        Some(of_world && of_entities)
    }

    pub(super) fn matches(&self, pattern: &EventPattern, event: &Event, play: &Playback) -> bool {
        let identity = play.world.identity(event.entity);
        let has_tag = |tag| identity.is_some_and(|it| it.has_tag(tag));
        let has_fields = || play.get(event.entity).is_some_and(|state| self.has_fields(&state));
        pattern.other.includes(event.other, play)
            && self.tags.iter().all(|(tag, present, _)| has_tag(tag) == *present)
            && (self.of_entity.is_empty() || has_fields())
            && self.unmet_by_world(play).next().is_none()
    }

    pub(super) fn members<'a>(
        &'a self,
        play: &'a Playback,
    ) -> impl Iterator<Item = EntityState<'a>> {
        let (ids, many) = match &self.subject {
            Some(Subject::Named(ids)) => (&ids[..], None),
            other => (&[][..], other.as_ref()),
        };
        let many = many.into_iter().flat_map(|subject| {
            let tag = if let Subject::Tagged(tag) = subject { Some(tag) } else { None };
            play.world.entities().filter(move |it| tag.is_none_or(|tag| it.has_tag(tag)))
        });
        let named = ids.iter().filter_map(|id| play.world.find(id));
        named.chain(many).map(|entity| play.transform.state(entity))
    }

    fn has_fields(&self, state: &EntityState) -> bool {
        self.of_entity.iter().all(|it| it.wanted.accepts(&(it.field.read)(state)))
    }

    pub(super) fn fits(&self, state: &EntityState) -> bool {
        self.has_fields(state)
            && self.tags.iter().all(|(tag, present, _)| state.entity.has_tag(tag) == *present)
    }

    /// A hash means nothing in a variant, so it is not compared there.
    fn unmet_by_world<'a>(&'a self, play: &'a Playback) -> impl Iterator<Item = Mismatch> {
        let (world, is_original) = (&play.world, play.transform.variant.is_none());
        let conditions =
            self.of_world.iter().filter(move |it| is_original || it.field.name != "hash");
        conditions.filter_map(move |it| {
            let mismatch = it.mismatch(play, (it.field.read)(world), "")?;
            // A tape that no longer gets there needs a new route; the claim itself must stay.
            let goal = match it.field.name {
                "finished" if !world.is_finished() => Goal::End,
                "level" if world.level() == world.game().first_level() => Goal::AnyDoor,
                _ => return Some(mismatch),
            };
            Some(Mismatch { fix: Some(Fix::Solve(goal)), ..mismatch })
        })
    }

    /// Every way in which it does not hold.
    pub(super) fn mismatches(&self, play: &Playback) -> Vec<Mismatch> {
        let character = play.world.characters().next().map(|it| play.transform.state(it));
        let mut found: Vec<_> = self.unmet_by_world(play).map(|it| it.about(character)).collect();
        if let Some((wanted, place)) = &self.count {
            let count = number(self.members(play).filter(|state| self.fits(state)).count() as u64);
            let message =
                format!("the count of such entities is {count}, but {wanted} was expected");
            let mismatch = fix_if_exact(play.mismatch(place, message), "count", wanted, &count);
            found.extend((!wanted.accepts(&count)).then_some(mismatch));
        } else if let Some(state) = self.members(play).find(|state| !self.fits(state)) {
            for mut mismatch in self.entity_mismatches(play, &state) {
                // One entity's value need not suit the others.
                mismatch.fix.take_if(|_| !matches!(self.subject, Some(Subject::Named(_))));
                found.push(mismatch.about_path(state, self.wanted_bounds(&state), Vec::new()));
            }
        }
        found
    }

    fn entity_mismatches(&self, play: &Playback, state: &EntityState) -> Vec<Mismatch> {
        let (entity, whose) = (state.entity, format!(" of `{}`", state.entity.id()));
        let fields = self.of_entity.iter();
        let of_fields = fields.filter_map(|it| it.mismatch(play, (it.field.read)(state), &whose));
        let wrong_tag = self.tags.iter().find(|(tag, present, _)| entity.has_tag(tag) != *present);
        let of_tag = wrong_tag.map(|(tag, _, place)| {
            let tags = Vec::from_iter(entity.tags());
            play.mismatch(place, format!("{}: its `tags` are {tags:?}", tag_fact(entity, tag)))
        });
        of_fields.chain(of_tag).collect()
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
            if let FieldValue::Number(actual) = (field.read)(state) {
                let (least, greatest) = wanted.limits();
                *axis = actual.clamp(least, greatest) - actual;
            }
        }
        (shift != Vector::ZERO).then(|| state.bounds.moved(shift))
    }

    /// The mismatch of a `[[never]]` that holds.
    pub(super) fn forbidden(&self, play: &Playback) -> Mismatch {
        let of_world = |it: &Condition<ReadWorld>| it.fact((it.field.read)(&play.world), "");
        let mut facts: Vec<_> = self.of_world.iter().map(of_world).collect();
        let state = self.members(play).find(|it| self.fits(it));
        if let Some(state) = &state {
            let whose = format!(" of `{}`", state.entity.id());
            facts.extend(self.of_entity.iter().map(|it| it.fact((it.field.read)(state), &whose)));
            facts.extend(self.tags.iter().map(|(tag, ..)| tag_fact(state.entity, tag)));
        }
        facts.extend(self.count.iter().map(|it| format!("the count of such entities is {}", it.0)));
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

impl<Read> Condition<Read> {
    /// `whose` follows the field's name.
    fn fact(&self, actual: impl Display, whose: &str) -> String {
        format!("`{}`{whose} is {actual}", self.field.name)
    }

    fn mismatch(&self, play: &Playback, actual: FieldValue, whose: &str) -> Option<Mismatch> {
        let Self { field, wanted, place } = self;
        (!wanted.accepts(&actual)).then(|| {
            let message = format!("{}, but {wanted} was expected", self.fact(&actual, whose));
            fix_if_exact(play.mismatch(place, message), field.name, wanted, &actual)
        })
    }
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
/// count is zero, and the direction of a velocity.
pub(super) fn fix_if_exact(
    mismatch: Mismatch,
    name: &str,
    wanted: &Expected,
    actual: &FieldValue,
) -> Mismatch {
    let keeps_meaning = match (wanted, actual) {
        (Expected::Exactly(FieldValue::Number(old)), FieldValue::Number(new)) => match name {
            "count" | "score" | "health" | "velocity_x" | "velocity_y" => {
                old.cmp(&Fixed::ZERO) == new.cmp(&Fixed::ZERO)
            }
            _ => true,
        },
        _ => name == "hash",
    };
    if keeps_meaning { mismatch.fixed_by(&format!("`{name}`"), actual) } else { mismatch }
}

pub(super) fn number(count: u64) -> FieldValue {
    FieldValue::Number(Fixed::from(count as f64))
}
