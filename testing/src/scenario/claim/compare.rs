//! Comparing a claim with one tick, and saying how they differ.

use gamma_engine::{Aabb, EntityRef, Event, Fixed, Vector};
use gamma_levels::Place;
use gamma_solver::Goal;

use super::{Claim, Condition, EventPattern, Expected, Quantifier, Subject};
use crate::inspect::{EntityState, FieldValue};
use crate::scenario::mismatch::{Evidence, Fix, Mismatch};
use crate::scenario::view::View;

impl Claim {
    /// `None` if what it is about is not there.
    pub(super) fn holds(&self, view: &View) -> Option<bool> {
        let of_world = self.unmet_by_world(view).next().is_none();
        let (mut members, mut fitting) = (0, 0);
        for state in self.members(view) {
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

    pub(super) fn matches(&self, pattern: &EventPattern, event: &Event, view: &View) -> bool {
        let identity = view.world.identity(event.entity);
        let has_tag = |tag| identity.is_some_and(|it| it.has_tag(tag));
        let has_fields = || view.get(event.entity).is_some_and(|state| self.has_fields(&state));
        pattern.other.includes(event.other, view)
            && self.tags.iter().all(|(tag, present, _)| has_tag(tag) == *present)
            && (self.of_entity.is_empty() || has_fields())
            && self.unmet_by_world(view).next().is_none()
    }

    pub(super) fn members<'a>(&'a self, view: &'a View) -> impl Iterator<Item = EntityState<'a>> {
        let (ids, many) = match &self.subject {
            Some(Subject::Named(ids)) => (&ids[..], None),
            other => (&[][..], other.as_ref()),
        };
        let many = many.into_iter().flat_map(|subject| {
            let is_meant =
                move |it: &EntityRef| !matches!(subject, Subject::Tagged(tag) if !it.has_tag(tag));
            view.world.entities().filter(is_meant)
        });
        ids.iter()
            .filter_map(|id| view.find(id))
            .chain(many.map(|entity| view.transform.state(entity)))
    }

    fn has_fields(&self, state: &EntityState) -> bool {
        self.of_entity.iter().all(|it| it.wanted.accepts(&(it.field.read)(state)))
    }

    pub(super) fn fits(&self, state: &EntityState) -> bool {
        self.has_fields(state)
            && self.tags.iter().all(|(tag, present, _)| state.entity.has_tag(tag) == *present)
    }

    fn unmet_by_world<'a>(&'a self, view: &'a View) -> impl Iterator<Item = Mismatch> {
        let conditions = self
            .of_world
            .iter()
            .filter(|it| view.transform.variant.is_none() || it.field.name != "hash");
        conditions.filter_map(|it| {
            let mismatch = it.mismatch(view.tick(), (it.field.read)(view.world), "")?;
            // A tape that no longer gets there needs a new route, and not a lower aim.
            let is_in_first_level = view.world.level() == view.world.game().first_level();
            let goal = match it.field.name {
                "finished" if !view.world.is_finished() => Goal::End,
                "level" if is_in_first_level => Goal::AnyDoor,
                "level" => return Some(Mismatch { fix: None, ..mismatch }),
                _ => return Some(mismatch),
            };
            Some(Mismatch { fix: Some(Fix::Solve(goal)), ..mismatch })
        })
    }

    /// Every way in which it does not hold.
    pub(super) fn mismatches(&self, view: &View) -> Vec<Mismatch> {
        let tick = view.tick();
        let about_character = |mismatch: Mismatch| match view.world.characters().next() {
            Some(character) => mismatch.about(view.transform.state(character)),
            None => mismatch,
        };
        let mut mismatches: Vec<_> = self.unmet_by_world(view).map(about_character).collect();
        if let Some((wanted, place)) = &self.count {
            let count = number(self.members(view).filter(|state| self.fits(state)).count() as u64);
            let mismatch = Mismatch::at(
                tick,
                place,
                format!("the count of such entities is {count}, but {wanted} was expected"),
            );
            mismatches.extend(
                (!wanted.accepts(&count)).then(|| fix_if_exact(mismatch, "count", wanted, &count)),
            );
        } else if let Some(state) = self.members(view).find(|state| !self.fits(state)) {
            for mut mismatch in self.entity_mismatches(tick, &state) {
                // One entity's value need not suit the others.
                mismatch.fix.take_if(|_| !matches!(self.subject, Some(Subject::Named(_))));
                let evidence = Evidence::Path {
                    id: state.entity.id(),
                    bounds: self.wanted_bounds(&state),
                    path: Vec::new(),
                };
                mismatches.push(Mismatch { evidence, ..mismatch.about(state) });
            }
        }
        mismatches
    }

    fn entity_mismatches(&self, tick: u64, state: &EntityState) -> Vec<Mismatch> {
        let id = state.entity.id();
        let of_fields = self
            .of_entity
            .iter()
            .filter_map(|it| it.mismatch(tick, (it.field.read)(state), &format!(" of `{id}`")));
        let wrong_tags =
            self.tags.iter().filter(|(tag, present, _)| state.entity.has_tag(tag) != *present);
        let of_tags = wrong_tags.take(1).map(|(tag, present, place)| {
            let tags = serde_json::Value::from_iter(state.entity.tags())
                .to_string()
                .replace("\",\"", "\", \"");
            let has = if *present { "lacks" } else { "has" };
            Mismatch::at(
                tick,
                place,
                format!("`{id}` {has} the tag `{tag}`: its `tags` are {tags}"),
            )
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
            if let FieldValue::Number(actual) = (field.read)(state) {
                let (least, greatest) = wanted.limits();
                *axis = actual.clamp(least, greatest) - actual;
            }
        }
        (shift != Vector::ZERO).then(|| state.bounds.moved(shift))
    }

    pub(super) fn forbidden(&self, view: &View, state: Option<EntityState>) -> Mismatch {
        let mut facts: Vec<_> = self
            .of_world
            .iter()
            .map(|it| format!("`{}` is {}", it.field.name, (it.field.read)(view.world)))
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
        forbid(view, &self.place, &facts.join(" and "), state)
    }

    pub(super) fn forbidden_event(&self, event: &Event, view: &View) -> Mismatch {
        let name = |word, entity| view.name(entity).map(|name| format!(" {word} `{name}`"));
        let (of, with) =
            (name("of", event.entity), event.other.and_then(|other| name("with", other)));
        let fact = format!(
            "the event `{}`{}{} happened",
            event.kind.name(),
            of.unwrap_or_default(),
            with.unwrap_or_default()
        );
        forbid(view, &self.place, &fact, view.get(event.entity))
    }
}

impl<Read> Condition<Read> {
    /// `whose` follows the field's name.
    fn mismatch(&self, tick: u64, actual: FieldValue, whose: &str) -> Option<Mismatch> {
        let Self { field, wanted, place } = self;
        (!wanted.accepts(&actual)).then(|| {
            let mismatch = Mismatch::at(
                tick,
                place,
                format!("`{}`{whose} is {actual}, but {wanted} was expected", field.name),
            );
            fix_if_exact(mismatch, field.name, wanted, &actual)
        })
    }
}

fn forbid(view: &View, place: &Place, fact: &str, state: Option<EntityState>) -> Mismatch {
    let mismatch = Mismatch::at(view.tick(), place, format!("{fact}, which must never be"));
    state.into_iter().fold(mismatch, Mismatch::about)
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
