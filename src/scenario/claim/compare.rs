//! Holding a claim against one tick, and saying how they differ.

use gamma_engine::{Aabb, EntityRef, Event, Fixed, Vector};
use gamma_levels::Place;
use gamma_solver::Goal;

use super::{Claim, Condition, EventPattern, Mood, Subject, Wanted};
use crate::inspect::{EntityState, Reading};
use crate::scenario::miss::{Evidence, Mend, Miss};
use crate::scenario::play::Sight;

impl Claim {
    /// `None` if what it is about is not there.
    pub(super) fn holds(&self, sight: &Sight) -> Option<bool> {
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

    pub(super) fn matches(&self, pattern: &EventPattern, event: &Event, sight: &Sight) -> bool {
        let identity = sight.world.identity(event.entity);
        let has_tag = |tag| identity.is_some_and(|it| it.has_tag(tag));
        let has_fields = || sight.get(event.entity).is_some_and(|state| self.has_fields(&state));
        pattern.other.includes(event.other, sight)
            && self.tags.iter().all(|(tag, present, _)| has_tag(tag) == *present)
            && (self.of_entity.is_empty() || has_fields())
            && self.unmet_by_world(sight).next().is_none()
    }

    pub(super) fn members<'a>(&'a self, sight: &'a Sight) -> impl Iterator<Item = EntityState<'a>> {
        let (ids, many) = match &self.subject {
            Some(Subject::Named(ids)) => (&ids[..], None),
            other => (&[][..], other.as_ref()),
        };
        let many = many.into_iter().flat_map(|subject| {
            let is_meant =
                move |it: &EntityRef| !matches!(subject, Subject::Tagged(tag) if !it.has_tag(tag));
            sight.world.entities().filter(is_meant)
        });
        ids.iter()
            .filter_map(|id| sight.find(id))
            .chain(many.map(|entity| sight.lens.state(entity)))
    }

    fn has_fields(&self, state: &EntityState) -> bool {
        self.of_entity.iter().all(|it| it.wanted.accepts(&(it.field.read)(state)))
    }

    pub(super) fn fits(&self, state: &EntityState) -> bool {
        self.has_fields(state)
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
    pub(super) fn misses(&self, sight: &Sight) -> Vec<Miss> {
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
            misses.extend(
                (!wanted.accepts(&count)).then(|| mend_if_exact(miss, "count", wanted, &count)),
            );
        } else if let Some(state) = self.members(sight).find(|state| !self.fits(state)) {
            for mut miss in self.entity_misses(tick, &state) {
                // One entity's value need not suit the others.
                miss.mend.take_if(|_| !matches!(self.subject, Some(Subject::Named(_))));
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
            Miss::at(tick, place, format!("`{id}` {has} the tag `{tag}`: its `tags` are {tags}"))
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
                let (least, greatest) = wanted.limits();
                *axis = actual.clamp(least, greatest) - actual;
            }
        }
        (shift != Vector::ZERO).then(|| state.bounds.moved(shift))
    }

    pub(super) fn forbidden(&self, sight: &Sight, state: Option<EntityState>) -> Miss {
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

    pub(super) fn forbidden_event(&self, event: &Event, sight: &Sight) -> Miss {
        let name = |word, entity| sight.name(entity).map(|name| format!(" {word} `{name}`"));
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
            mend_if_exact(miss, field.name, wanted, &actual)
        })
    }
}

fn forbid(sight: &Sight, place: &Place, fact: &str, state: Option<EntityState>) -> Miss {
    let miss = Miss::at(sight.tick(), place, format!("{fact}, which must never be"));
    state.into_iter().fold(miss, Miss::about)
}

/// Lets `--bless` write `actual` as the value of the field `name`, unless that changes what the
/// claim means. A range, a flag and a name always say what their author meant. So does whether a
/// count is zero, and the direction of a velocity.
pub(super) fn mend_if_exact(miss: Miss, name: &str, wanted: &Wanted, actual: &Reading) -> Miss {
    let keeps_meaning = match (wanted, actual) {
        (Wanted::Exactly(Reading::Number(old)), Reading::Number(new)) => match name {
            "count" | "score" | "health" | "velocity_x" | "velocity_y" => {
                old.cmp(&Fixed::ZERO) == new.cmp(&Fixed::ZERO)
            }
            _ => true,
        },
        _ => name == "hash",
    };
    if keeps_meaning { miss.mended_by(&format!("`{name}`"), actual) } else { miss }
}

pub(super) fn number(count: u64) -> Reading {
    Reading::Number(Fixed::from(count as f64))
}
