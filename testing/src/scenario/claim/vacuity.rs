//! Finding vacuous claims: those whose outcome is the same whatever is played.
//!
//! The check starts with every type of entity that the claim's subject could be, and lets each
//! condition strike out the types that could never meet it. If none is left, the claim could never
//! apply. Every test here errs towards keeping a type, so a claim that could apply is never refused.

use gamma_engine::rules::{Action, Expected, FieldValue, Rule, Subject, WorldField};
use gamma_engine::{EventKind, Fixed, Selector, same_name};
use gamma_levels::{Diagnostic, Diagnostics, Node, Place};

use super::roles::{self, Role, roles};
use super::{Claim, EventPattern, Quantifier};
use crate::scenario::inventory::{EntityType, Inventory};

type Check = Result<(), Diagnostic>;

impl Claim {
    /// Says why the claim is vacuous, and what to write instead.
    pub(super) fn check_applies(&self, node: Node, game: &Inventory) -> Check {
        self.contradiction(node).map_or(Ok(()), |it| Err(Diagnostic::new(node.place(), it)))?;
        self.check_values()?;
        let mut types = types_of(self.subject(), game);
        if let Some(event) = self.event.as_ref().filter(|_| game.is_predictable()) {
            self.check_roles(event, &mut types, node, game)?;
        }
        self.check_fields(&mut types, game)?;
        self.check_tags(&mut types, game)?;
        self.check_level(game)
    }

    /// Reports an event that nothing in the game can cause, whatever is granted or spawned.
    pub(super) fn check_has_source(&self, game: &Inventory, diagnostics: &mut Diagnostics) {
        let Some(event) = self.event.as_ref().filter(|_| !game.has_own_code) else { return };
        let kind = EventKind::from(event.name.as_str());
        let Some(source) = roles::source(kind) else { return };
        let rules = game.levels.iter().take(1).flat_map(|world| world.game().rules());
        let is_emitted = rules.flat_map(Rule::all_steps).any(|it| it.action == Action::Emit(kind));
        if is_emitted || game.types.iter().chain(&game.gifts).any(source.admits) {
            return;
        }
        let place = self.place.clone();
        let message = format!("`{}` needs {}, and this game has none", event.name, source.name);
        match kind {
            EventKind::Custom(_) => diagnostics
                .push(Diagnostic::new(place, message).help("add one, or claim another event")),
            // Scenarios of version 1 may forbid these, and must go on passing.
            _ => diagnostics.note(place, message),
        }
    }

    fn contradiction(&self, node: Node) -> Option<&'static str> {
        let is_plural = matches!(self.body.subject, Some(Subject::Tagged(_) | Subject::Any));
        Some(match (&self.event, self.body.count.is_some()) {
            (None, false) if self.body.conditions() == 0 => {
                "this says nothing: give it a field, such as `grounded = true`, or an `event`"
            }
            (None, _) if node.get("other").is_some() => "`other` needs an `event`",
            (None, true) if !is_plural => "`count` needs an `event`, or `tagged` entities to count",
            (Some(_), _) if self.quantifier == Quantifier::Always => {
                "an event belongs in `[[expect]]` or `[[never]]`"
            }
            (Some(_), true) if self.quantifier == Quantifier::Never => {
                "to limit how often an event happens, use `count` in `[[expect]]`"
            }
            _ => return None,
        })
    }

    /// Some values are impossible, or certain, in any game.
    fn check_values(&self) -> Check {
        let is_alone =
            self.body.conditions() == 1 && self.event.is_none() && self.body.count.is_none();
        let counted =
            self.body.of_entity.iter().filter(|it| matches!(it.field.name(), "score" | "health"));
        let counted = counted.map(|it| (it.field.name(), &it.wanted, &it.place, is_alone));
        let count = self.body.count.iter().map(|(wanted, place)| ("count", wanted, place, true));
        for (name, wanted, place, decides) in counted.chain(count) {
            let help =
                format!("`{name}` is a whole number, 0 or more; for none, write `{name} = 0`");
            if !accepts_a_count(wanted) {
                return refuse(place, format!("`{name}` is never {wanted}"), help);
            } else if decides && accepts_every_count(wanted) {
                return refuse(place, format!("`{name}` is always {wanted}"), help);
            }
        }
        let wanted = |name| self.body.of_entity.iter().find(|it| it.field.name() == name);
        for size in ["width", "height"].into_iter().filter_map(wanted) {
            if size.wanted.limits().1 <= 0 {
                let message = format!("`{}` is never {}", size.field.name(), size.wanted);
                return refuse(&size.place, message, "give a size that is above 0");
            }
        }
        for (low, high) in [("left", "x"), ("x", "right"), ("left", "right")]
            .into_iter()
            .chain([("bottom", "y"), ("y", "top"), ("bottom", "top")])
            .filter_map(|(low, high)| wanted(low).zip(wanted(high)))
        {
            if low.wanted.limits().0 >= high.wanted.limits().1 {
                let (one, other) = (low.field.name(), high.field.name());
                let message = format!("`{one}` is always less than `{other}`, so both cannot hold");
                return refuse(&high.place, message, "write each in a claim of its own");
            }
        }
        if let Some((ground, grounded)) = wanted("ground").zip(wanted("grounded"))
            && grounded.wanted.accepts(&FieldValue::Flag(false))
        {
            let message = "whatever has a `ground` is `grounded`";
            return refuse(&ground.place, message, "leave out one of the two");
        }
        for hash in self.body.of_world.iter().filter(|it| it.field == WorldField::Hash) {
            let is_hash = |text: &str| text.len() == 16 && u64::from_str_radix(text, 16).is_ok();
            if self.quantifier == Quantifier::Never && !hash.wanted.text().is_some_and(is_hash) {
                let help = "copy the 16 hexadecimal digits that `gamma run` prints";
                return refuse(&hash.place, "no state has this hash", help);
            }
        }
        Ok(())
    }

    fn check_fields(&self, types: &mut Vec<EntityType>, game: &Inventory) -> Check {
        let subject = self.subject();
        for condition in &self.body.of_entity {
            let (name, accepts) = (condition.field.name(), |it| condition.wanted.accepts(&it));
            let (role, help) = match name {
                "health" if game.can_give_health() => {
                    continue;
                }
                "health" => (roles::HEALTHY, "give it `health`, or claim `alive = false`"),
                _ if !game.is_predictable() => continue,
                "score" if !accepts(FieldValue::Number(Fixed::ZERO)) => {
                    (roles::CHARACTER, "leave out `entity`, to mean the character")
                }
                "grounded" | "ground" if !accepts(FieldValue::Flag(false)) => {
                    (roles::BODY, "name what stands in `entity`, and what is under it in `ground`")
                }
                _ => continue,
            };
            if !role.narrows(types) {
                let message =
                    format!("`{name}` applies to {}, and {subject} is not one", role.name);
                return refuse(&condition.place, message, help);
            }
            if let Some(id) = condition.wanted.text()
                && !roles::GROUND.narrows(&mut types_of(&Subject::Ids(vec![id.into()]), game))
            {
                let message = format!("nothing can stand on `{id}`, which is not solid");
                return refuse(&condition.place, message, "claim the event `touched` instead");
            }
        }
        let ends = self
            .body
            .of_world
            .iter()
            .find(|it| it.field == WorldField::Finished && it.wanted.accepts(&true.into()));
        let finish = self.event.as_ref().filter(|it| it.name == EventKind::Finished.name());
        if let Some(place) = ends.map(|it| &it.place).or(finish.map(|_| &self.place))
            && game.is_predictable()
            && !game.types.iter().any(roles::DOOR.admits)
        {
            let help = "add a door, or claim where the character gets to";
            return refuse(place, "this game has no door, so it never finishes", help);
        }
        Ok(())
    }

    fn check_tags(&self, types: &mut Vec<EntityType>, game: &Inventory) -> Check {
        let subject = self.subject();
        let sets = "give the tag in the level, or name one that it can gain or lose in play";
        let is_forbidden = self.is_prohibition();
        for (tag, present, place) in &self.body.tags {
            if self.body.tags.iter().any(|other| other.0 == *tag && other.1 != *present) {
                let message = format!("`{tag}` is in both `tags` and `without_tags`");
                return refuse(place, message, "leave it out of one");
            }
            types.retain(|it| game.can_have(it, tag.name(), *present));
            // Any other claim fails by itself, and lists the tags that there were.
            if types.is_empty() && is_forbidden {
                let verb = if *present { "never has" } else { "always has" };
                return refuse(place, format!("{subject} {verb} the tag `{tag}`"), sets);
            }
        }
        let only_forbids_tags =
            self.body.tags.iter().filter(|it| !it.1).count() == self.body.conditions();
        let is_possible =
            |tag: &Selector| types.iter().any(|it| game.can_have(it, tag.name(), true));
        if let Some((tag, _, place)) = self.body.tags.first()
            && (only_forbids_tags && !is_forbidden && self.event.is_none() && !types.is_empty())
            && !self.body.tags.iter().any(|it| is_possible(&it.0))
        {
            return refuse(place, format!("{subject} never has the tag `{tag}`"), sets);
        }
        Ok(())
    }

    /// An event's entity may be in the level that was just left, so only states are checked.
    fn check_level(&self, game: &Inventory) -> Check {
        let subject = self.subject();
        let level = self
            .body
            .of_world
            .iter()
            .find(|it| matches!(it.field, WorldField::Level | WorldField::LevelPath));
        let (Some(level), Subject::Ids(ids), None) = (level, subject, &self.event) else {
            return Ok(());
        };
        let mut levels =
            game.levels.iter().filter(|it| level.wanted.accepts(&level.field.read(it)));
        if levels.any(|it| ids.iter().any(|id| id.starts_with('#') || it.find(id).is_some())) {
            return Ok(());
        }
        let message = format!("{subject} is never in the level {}", level.wanted);
        refuse(&level.place, message, "leave out `level`, or name the one that it is in")
    }

    /// Checks that the event can happen to one of `types`, and with its `other`.
    fn check_roles(
        &self,
        event: &EventPattern,
        types: &mut Vec<EntityType>,
        node: Node,
        game: &Inventory,
    ) -> Check {
        let (subject, EventPattern { name, other }) = (self.subject(), event);
        let kind = EventKind::from(name.as_str());
        let Some((of_entity, of_other)) = roles(kind) else { return Ok(()) };
        let (mut others, place) =
            (types_of(other, game), |key| node.get(key).unwrap_or(node).place());
        let names_other = node.get("other").is_some();
        let names_subject = node.get("entity").or(node.get("tagged")).is_some();

        // The commonest mistake is to exchange the two roles.
        let fits_as_other = of_other.is_some_and(|role| types.iter().any(role.admits));
        let swap = match (names_subject, names_other) {
            (_, true) if !others.iter().any(of_entity.admits) => None,
            (false, true) => Some(format!("name {other} in `entity`, and not in `other`")),
            (true, true) if fits_as_other => Some("exchange `entity` and `other`".into()),
            (true, _) if fits_as_other => {
                Some(format!("name {subject} in `other`, and not in `entity`"))
            }
            _ => None,
        };
        let refuse_role =
            |key, message, help| refuse(&place(key), message, swap.as_deref().unwrap_or(help));
        let culprit = |who: &Subject| match who {
            Subject::Any => "this game has none".into(),
            _ => format!("{who} is not one"),
        };
        if !of_entity.narrows(types) {
            let message =
                format!("`{name}` happens only to {}, and {}", of_entity.name, culprit(subject));
            let help = match kind {
                EventKind::Hurt => "without `health` a hit kills: write `event = \"died\"`",
                _ => "name such an `entity`, or claim another event",
            };
            return refuse_role("entity", message, help);
        }
        let Some(of_other) = of_other else {
            let message = format!("the event `{name}` has no `other`");
            return if names_other {
                refuse_role("other", message, "leave out `other`")
            } else {
                Ok(())
            };
        };
        // A fall kills with no other.
        if !of_other.narrows(&mut others) && (names_other || kind != EventKind::Died) {
            let message =
                format!("the `other` of `{name}` is {}, and {}", of_other.name, culprit(other));
            return refuse_role("other", message, "name such an `other`, or claim another event");
        }
        if let (Subject::Ids(one), Subject::Ids(two)) = (subject, other)
            && one.len() == 1
            && same_name(&one[0], &two[0])
        {
            let message = format!("{subject} is both the `entity` and the `other` of this event");
            return refuse(&place("other"), message, "name what it meets in `entity` or `other`");
        }
        let is_contact =
            matches!(kind, EventKind::Touched | EventKind::Entered | EventKind::Exited);
        let either = |test| types.iter().chain(&others).any(test);
        let listener = roles::CONTACT_LISTENER;
        if is_contact && !(either(listener.admits) && either(EntityType::moves)) {
            let message = format!("{subject} and {other} never have a contact");
            let help =
                format!("one must move, and one must be {}; or claim a position", listener.name);
            return refuse(&place("event"), message, help);
        }
        Ok(())
    }
}

/// The types of all the entities that a subject could mean.
fn types_of(subject: &Subject, game: &Inventory) -> Vec<EntityType> {
    let all = game.types.iter();
    match subject {
        Subject::Ids(ids) if same_name(&ids[0], "tiles") => {
            all.filter(|it| it.is_terrain).cloned().collect()
        }
        // In a level with fewer entities, a number may be that of something spawned.
        Subject::Ids(ids) if ids.iter().all(|id| game.is_placed(id)) => {
            ids.iter().flat_map(|id| game.find(id)).map(EntityType::from).collect()
        }
        Subject::Tagged(tag) => {
            all.filter(|it| game.can_have(it, tag.name(), true)).cloned().collect()
        }
        _ => all.cloned().collect(),
    }
}

impl Role {
    /// Keeps the types that can play this role, and says whether there are any.
    fn narrows(self, types: &mut Vec<EntityType>) -> bool {
        types.retain(self.admits);
        !types.is_empty()
    }
}

/// Whether any whole number from zero up is wanted.
fn accepts_a_count(wanted: &Expected) -> bool {
    let least = wanted.limits().0.max(Fixed::ZERO).to_f64().ceil();
    wanted.accepts(&FieldValue::Number(least.into()))
}

fn accepts_every_count(wanted: &Expected) -> bool {
    wanted.limits().0 <= 0 && wanted.limits().1 == Expected::ENDLESS
}

fn refuse(place: &Place, message: impl Into<String>, help: impl Into<String>) -> Check {
    Err(Diagnostic::new(place.clone(), message).help(help))
}
