//! From an editor's properties to a spec's fields.

use gamma_engine::render::Color;
use gamma_engine::{FieldType, Spec, Tagged, Value as FieldValue, same_name};

use super::report::Report;
use super::units::Units;
use crate::Types;
use crate::map::Layer;
use crate::metadata::{Properties, Value};

/// Fields that the editor's own geometry decides, or that are worked out from the properties.
const RESERVED: [&str; 16] = [
    "left", "right", "bottom", "top", "x", "y", "width", "height", "points", "id", "type", "level",
    "spawn", "offset", "player", "template",
];

/// Fields that other engines measure in pixels, and the least value that can only mean those.
const IN_PIXELS: [(&str, f64); 4] =
    [("speed", 30.0), ("jump_height", 24.0), ("gravity", 250.0), ("max_fall", 100.0)];

pub(super) struct FieldMapper<'a> {
    pub types: &'a dyn Types,
    pub units: Units,
    /// The object's class names a type, so its properties were written for this engine.
    pub typed: bool,
    /// The id of the object that a link means.
    pub id_of: &'a dyn Fn(&str) -> String,
    /// Takes a note, on this layer, of each property that is not taken as it stands.
    pub report: &'a mut Report,
    pub layer: &'a Layer,
}

impl FieldMapper<'_> {
    /// A property that no block declares is kept under its own name.
    pub(super) fn spec(&mut self, properties: &Properties) -> Spec {
        properties.iter().fold(Spec::new(), |spec, (name, value)| self.add(spec, name, value))
    }

    /// Adds the fields that a spec lacks.
    pub(super) fn add_missing(&mut self, spec: Spec, properties: &Properties) -> Spec {
        let weaker = self.spec(properties);
        weaker.fields().fold(spec, |spec, (name, value)| spec.or(name, value.clone()))
    }

    fn add(&mut self, spec: Spec, name: &str, value: &Value) -> Spec {
        if same_name(name, "tags") {
            let texts = value.leaves().into_iter().filter_map(Value::text);
            let tags = texts.flat_map(|text| text.split([',', ' ']));
            return spec.tagged(tags.filter(|tag| !tag.is_empty()));
        }
        if let Value::Table(members) = value {
            // A property of a class type stands for its members, but the object's own ones win.
            return self.add_missing(spec, members);
        }
        if RESERVED.iter().any(|reserved| same_name(reserved, name)) || value.leaves().is_empty() {
            return spec;
        }
        let Some(field) = self.types.field(name) else { return spec.set(name, self.plain(value)) };
        let is_route = || value.leaves().iter().all(|leaf| leaf.is_place());
        match self.fitted(value, &field.holds) {
            Some(FieldValue::Number(number)) if self.is_in_pixels(field.name, number) => {
                self.note("taken to be in pixels", name);
                spec.set(field.name, number / self.units.unit)
            }
            Some(fitted) => spec.set(field.name, fitted),
            None if field.holds == FieldType::Points && is_route() => spec,
            None => {
                self.note("that does not fit the field of its name, and is left out", name);
                spec
            }
        }
    }

    fn note(&mut self, outcome: &str, name: &str) {
        self.report.count(
            self.layer,
            1,
            format!("with a property {outcome}"),
            &format!("`{name}`"),
        );
    }

    fn is_in_pixels(&self, field: &str, number: f64) -> bool {
        !self.typed && IN_PIXELS.iter().any(|&(name, least)| name == field && number >= least)
    }

    fn plain(&self, value: &Value) -> FieldValue {
        let plain = |item| self.plain(item);
        match value {
            Value::Flag(flag) => (*flag).into(),
            Value::Number(number) => (*number).into(),
            Value::Text(text) => text.as_str().into(),
            Value::File(path) => path.display().to_string().into(),
            Value::Link(key) => (self.id_of)(key).into(),
            Value::Point(pixel) => self.units.point(*pixel).to_array().into(),
            Value::List(items) => FieldValue::List(items.iter().map(plain).collect()),
            Value::Table(members) => FieldValue::List(members.values().map(plain).collect()),
        }
    }

    /// The value as the field wants it. Editors have no pairs or lists of pairs, so those are text.
    fn fitted(&self, value: &Value, holds: &FieldType) -> Option<FieldValue> {
        let number =
            value.number().filter(|number| number.abs() <= gamma_engine::LARGEST_NUMBER.into());
        let pairs = || {
            let numbers =
                value.leaves().into_iter().map(numbers).collect::<Option<Vec<_>>>()?.concat();
            let (pairs, []) = numbers.as_chunks::<2>() else { return None };
            Some(pairs.to_vec()).filter(|pairs| !pairs.is_empty())
        };
        Some(match holds {
            FieldType::Number => number?.into(),
            FieldType::Amount => number.filter(|number| *number >= 0.0)?.into(),
            FieldType::Count => number.filter(|it| *it >= 0.0 && it.fract() == 0.0)?.into(),
            FieldType::Flag => value.is_on().into(),
            FieldType::Color => value.text().filter(|text| text.parse::<Color>().is_ok())?.into(),
            FieldType::Choice(words) => {
                let text = value.text()?;
                words.iter().copied().find(|word| same_name(word, text))?.into()
            }
            FieldType::Vector => pairs().filter(|pairs| pairs.len() == 1)?[0].into(),
            FieldType::Points => pairs()?.into(),
            FieldType::Amounts => number.map(Into::into).or_else(|| amounts(value.text()?))?,
            FieldType::Text
            | FieldType::Action
            | FieldType::Names
            | FieldType::Types
            | FieldType::NameOrNumber => match self.plain(value) {
                FieldValue::Text(text) if text.is_empty() => return None,
                FieldValue::List(items) if matches!(holds, FieldType::Names | FieldType::Types) => {
                    items.iter().all(|item| item.as_text().is_some()).then_some(items)?.into()
                }
                FieldValue::List(_) | FieldValue::Bool(_) => return None,
                FieldValue::Number(number) => number.to_string().into(),
                text => text,
            },
        })
    }
}

/// The amounts in `"score = 10, arrows = 1"`.
fn amounts(text: &str) -> Option<FieldValue> {
    let pairs = text.trim_matches(['{', '}', ' ']).split(',').map(|pair| {
        let (name, amount) = pair.split_once('=')?;
        Some((name.trim(), Value::Text(amount.trim().into()).number()?))
    });
    pairs.collect::<Option<Vec<_>>>().map(Into::into)
}

/// The numbers in `3`, `"3, 0"` or `"[[3, 0], [5, 0]]"`.
fn numbers(value: &Value) -> Option<Vec<f64>> {
    let Value::Text(text) = value else { return Some(vec![value.number()?]) };
    let words =
        text.split([',', ' ', ';', '[', ']', '(', ')', '\n']).filter(|word| !word.is_empty());
    words.map(|word| Value::Text(word.into()).number()).collect()
}
