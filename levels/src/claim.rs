//! Reading a claim, which is a scenario's expectation or a rule's condition.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::ops::RangeBounds;

use gamma_engine::rules::{
    Action, Claim, Condition, EntityField, Expected, FieldType, FieldValue, Rule, ValuePart,
    WorldField,
};
use gamma_engine::{Fixed, Game, Name, did_you_mean, folded, offering, same_name};
use serde::Deserialize;

use crate::{Diagnostic, Diagnostics, Entry, Kind, Node, Place};

/// The keys of a claim that are not the names of fields.
const KEYS: [&str; 7] = ["entity", "tagged", "count", "velocity", "tags", "without_tags", "values"];

/// Each note on a text costs a search among all that its value is set to.
const MOST_NOTES: usize = 20;

/// Reads claims about one game.
pub struct ClaimReader<'a> {
    /// The game, whose levels and values a claim may name.
    pub game: &'a Game,
    /// Whether the game's own code may set values that its files do not declare.
    pub has_own_values: bool,
    /// Where mistakes go.
    pub diagnostics: &'a mut Diagnostics,
}

impl ClaimReader<'_> {
    /// Reads a table that may also have `other_keys`. It leaves the subject, which is `entity` or
    /// `tagged`, to the caller; and likewise checking the ids, tags and screens that are named.
    pub fn claim(&mut self, table: Node, other_keys: &[&str]) -> Claim<Place> {
        let of_world = WorldField::ALL;
        let mut keys = Vec::from_iter(EntityField::ALL.iter().map(|it| it.name()));
        keys.extend(of_world.iter().map(|it| it.0.name()).chain(KEYS));
        keys.extend(other_keys);
        for entry in table.entries() {
            let is_value = || self.game.values().any(|(name, _)| entry.is(name));
            if !keys.iter().any(|key| entry.is(key)) && is_value() {
                let name = entry.key();
                let mistake =
                    Diagnostic::new(entry.place(), format!("`{name}` is one of the game's values"));
                self.diagnostics.push(mistake.help(format!("write `values = {{ {name} = ... }}`")));
                keys.push(name);
            }
        }
        table.check_keys(&keys, self.diagnostics);
        if let Some(extra) = table.get("entity").and(table.get("tagged")) {
            self.diagnostics.report(extra.place(), "give `entity` or `tagged`, not both");
        }
        let mut claim = Claim::default();
        table.entries().for_each(|entry| self.add(entry, &mut claim));
        claim
    }

    /// Reads the name or the path of a level, and gives its index.
    pub fn level(&mut self, node: Node) -> Option<usize> {
        let name = node.read(self.diagnostics)?;
        let level = self.game.level_named(name);
        if let Some(paths) = ambiguous_level(self.game, name) {
            let note =
                format!("`{name}` fits more than one level; to mean just one, write `{paths}`");
            self.diagnostics.note(node.place(), note);
        } else if level.is_none() {
            self.diagnostics.unknown(node.place(), "level", name, self.game.level_names());
        }
        level
    }

    /// Notes each condition that compares a value with a text which it neither starts as, nor is set to
    /// by one of the game's rules.
    pub fn note_unset_texts(&mut self, conditions: &[Condition<WorldField, Place>]) {
        let compared = conditions.iter().filter_map(|it| match &it.field {
            WorldField::Value(name, _) => Some((name, it.wanted.text()?, &it.place)),
            _ => None,
        });
        if self.has_own_values || compared.clone().next().is_none() {
            return;
        }
        let steps = self.game.rules().iter().flat_map(Rule::all_steps);
        let set = steps.filter_map(|step| match &step.action {
            Action::Set(name, value) => Some((name.as_str(), value)),
            _ => None,
        });
        // By value, and then by their folded form.
        let mut texts = HashMap::<&str, BTreeMap<Name, &str>>::new();
        for (name, value) in self.game.values().chain(set) {
            texts.entry(name).or_default().extend(value.as_text().map(|it| (folded(it), it)));
        }
        let unset = compared.filter_map(|(name, text, place)| {
            let known = texts.get(name.as_str()).filter(|it| !it.contains_key(&folded(text)))?;
            let help = offering(did_you_mean(text, known.values().copied()));
            Some((place.clone(), format!("nothing sets `{name}` to `{text}`{help}")))
        });
        for (place, message) in unset.take(MOST_NOTES) {
            self.diagnostics.note_of_stock(place, message);
        }
    }

    /// Reads a key that names one of the game's values. Gives the name as the game spells it, and
    /// the kind of value that it holds, or else that the entry has.
    pub(crate) fn value_name(&mut self, entry: Entry) -> Option<(Name, FieldType)> {
        let known = || self.game.values().map(|(name, _)| name);
        if let Some((name, start)) = self.game.values().find(|(name, _)| entry.is(name)) {
            return Some((name.into(), FieldValue::from(start).kind().unwrap_or(kind_of(entry))));
        } else if self.has_own_values {
            return Some((entry.key().into(), kind_of(entry)));
        }
        let mistake = Diagnostic::new(entry.place(), format!("unknown value `{}`", entry.key()));
        let mistake = mistake.help("give it a starting value in `[values]`");
        self.diagnostics.push_with(mistake, |mistake| match entry.key() {
            "score" | "health" => mistake.help(format!("`{}` is a field of its own", entry.key())),
            name => mistake.choose_from(name, known()),
        });
        None
    }

    /// Reads one value of a kind.
    pub(crate) fn value(&mut self, kind: FieldType, node: Node) -> Option<FieldValue> {
        Some(match kind {
            FieldType::Number => FieldValue::Number(node.read(self.diagnostics)?),
            FieldType::Flag => FieldValue::Flag(node.read(self.diagnostics)?),
            FieldType::Text => node.read::<&str>(self.diagnostics)?.into(),
        })
    }

    fn add(&mut self, entry: Entry, claim: &mut Claim<Place>) {
        let node = entry.value();
        if entry.is("level") {
            claim.of_world.extend(self.level_condition(node));
        } else if let Some((field, kind)) =
            WorldField::ALL.into_iter().find(|it| entry.is(it.0.name()))
        {
            claim.of_world.extend(self.condition(field, kind, node));
        } else if let Some(&field) = EntityField::ALL.iter().find(|it| entry.is(it.name())) {
            claim.of_entity.extend(self.entity_condition(field, node));
        } else if entry.is("velocity") && node.items().len() != 2 {
            self.diagnostics.push(node.is_not("two numbers or ranges: [x, y]"));
        } else if entry.is("velocity") {
            let parts = [EntityField::VelocityX, EntityField::VelocityY].into_iter();
            for (field, part) in parts.zip(node.items()) {
                claim.of_entity.extend(self.entity_condition(field, part));
            }
        } else if entry.is("tags") || entry.is("without_tags") {
            let tags = node.one_or_many().filter_map(|tag| tag.read::<&str>(self.diagnostics));
            claim.tags.extend(tags.map(|tag| (tag.into(), entry.is("tags"), node.place())));
        } else if entry.is("count") {
            claim.count = self.expected(FieldType::Number, node).map(|it| (it, node.place()));
        } else if entry.is("values") {
            for value in node.table(self.diagnostics) {
                let Some((name, kind)) = self.value_name(value) else { continue };
                let place = self.game.values().position(|(known, _)| name == known);
                let start = place.and_then(|place| self.game.values().nth(place));
                let is_simple = start.is_some_and(|it| FieldValue::from(it.1).kind().is_some());
                if !is_simple && has_parts(value.value()) {
                    self.add_parts(ValuePart::of(&name), value.value(), claim);
                    continue;
                }
                let field = WorldField::Value(name, place.unwrap_or_default());
                claim.of_world.extend(self.condition(field, kind, value.value()));
            }
        }
    }

    /// Adds a condition for each number, text and truth value within `node`, and for each list's length.
    fn add_parts(&mut self, part: ValuePart, node: Node, claim: &mut Claim<Place>) {
        if !has_parts(node) {
            let field = WorldField::Part(part);
            return claim.of_world.extend(self.condition(field, kind_in(node), node));
        }
        if node.kind() == Kind::List {
            let field = WorldField::Part(part.at(ValuePart::LENGTH));
            let wanted = Expected::Exactly((node.items().len() as i32).into());
            claim.of_world.push(Condition { field, wanted, place: node.place() });
        }
        for (index, item) in node.items().enumerate() {
            self.add_parts(part.at(&index.to_string()), item, claim);
        }
        node.entries().for_each(|entry| self.add_parts(part.at(entry.key()), entry.value(), claim));
    }

    /// A level is compared by its name, unless it was given by its path.
    fn level_condition(&mut self, node: Node) -> Option<Condition<WorldField, Place>> {
        let level = self.level(node)?;
        let (name, path) = self.game.level_names().zip(self.game.level_paths()).nth(level)?;
        let (field, wanted) = match node.text().filter(|written| same_name(name, written)) {
            Some(name) => (WorldField::Level, name),
            None => (WorldField::LevelPath, path),
        };
        Some(Condition { field, wanted: Expected::Exactly(wanted.into()), place: node.place() })
    }

    fn entity_condition(
        &mut self,
        field: EntityField,
        node: Node,
    ) -> Option<Condition<EntityField, Place>> {
        let is_among = |all: &[&str], text| all.iter().any(|it| same_name(it, text));
        match (field, node.text()) {
            (EntityField::Facing, Some(way)) if !is_among(&["left", "right"], way) => {
                self.diagnostics.push(node.is_not("\"left\" or \"right\""));
                None
            }
            (EntityField::Sees, Some(whom)) if same_name(whom, "character") => Some(Condition {
                field,
                wanted: Expected::Exactly(true.into()),
                place: node.place(),
            }),
            _ => self.condition(field, field.holds(), node),
        }
    }

    fn condition<F>(
        &mut self,
        field: F,
        kind: FieldType,
        node: Node,
    ) -> Option<Condition<F, Place>> {
        Some(Condition { field, wanted: self.expected(kind, node)?, place: node.place() })
    }

    fn expected(&mut self, kind: FieldType, node: Node) -> Option<Expected> {
        match (kind, node.kind()) {
            (FieldType::Number, Kind::Table) => read_range(node, self.diagnostics),
            _ => self.value(kind, node).map(Expected::Exactly),
        }
    }
}

/// The kind of value that an entry seems to want. A table is a range of numbers.
pub(crate) fn kind_of(entry: Entry) -> FieldType {
    kind_in(entry.value())
}

/// Whether it is a list, or a table with some key that no range has.
fn has_parts(node: Node) -> bool {
    let of_range = ["min", "max", "above", "below", "near", "within"];
    node.kind() == Kind::List || node.entries().any(|it| !of_range.iter().any(|key| it.is(key)))
}

fn kind_in(node: Node) -> FieldType {
    match node.kind() {
        Kind::Bool(_) => FieldType::Flag,
        Kind::Text(_) => FieldType::Text,
        _ => FieldType::Number,
    }
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Range")]
pub(crate) struct WrittenRange {
    /// The least number that it holds.
    #[schemars(with = "Option<f64>")]
    min: Option<Fixed>,
    /// The greatest number that it holds.
    #[schemars(with = "Option<f64>")]
    max: Option<Fixed>,
    /// Its lower end, which it does not hold.
    #[schemars(with = "Option<f64>")]
    above: Option<Fixed>,
    /// Its upper end, which it does not hold.
    #[schemars(with = "Option<f64>")]
    below: Option<Fixed>,
    /// Its middle, with `within`.
    #[schemars(with = "Option<f64>")]
    near: Option<Fixed>,
    /// How far it reaches on each side of `near`.
    #[schemars(with = "Option<f64>")]
    within: Option<Fixed>,
}

fn read_range(node: Node, diagnostics: &mut Diagnostics) -> Option<Expected> {
    let before = diagnostics.len();
    let WrittenRange { min, max, above, below, near, within } = node.read(diagnostics)?;
    let bound = |inclusive, exclusive: Option<Fixed>| match (inclusive, exclusive) {
        (Some(_), Some(_)) => None,
        (Some(limit), _) => Some(Included(limit)),
        (_, limit) => Some(limit.map_or(Unbounded, Excluded)),
    };
    let range = match (near, within, node.entries().len()) {
        (Some(near), Some(by), 2) => Some((Included(near - by), Included(near + by))),
        (None, None, 1..) => bound(min, above).zip(bound(max, below)),
        _ => None,
    };
    let least = min.or(above.map(|above| above + Fixed::STEP)).or(near);
    let message = match range {
        None => "a range has `min` or `above`, `max` or `below`; or else `near` and `within`",
        Some(range) if least.is_some_and(|least| !range.contains(&least)) => {
            "no number is in this range"
        }
        Some((low, high)) => return Some(Expected::Between(low, high)),
    };
    if diagnostics.len() == before {
        let help = "write the lower end first, as in `{ min = 1, max = 2 }`";
        diagnostics.push(Diagnostic::new(node.place(), message).help(help));
    }
    None
}

/// If several levels have this name, their paths, as a list to put between backquotes in a message.
pub fn ambiguous_level(game: &Game, name: &str) -> Option<String> {
    let levels = game.level_names().zip(game.level_paths());
    let paths: Vec<_> = levels.filter(|it| same_name(it.0, name)).map(|it| it.1).collect();
    (paths.len() > 1).then(|| paths.join("` or `"))
}
