//! From an editor's class and properties to a spec's tags and fields.

use gamma_engine::render::Color;
use gamma_engine::{Blocks, FieldType, Spec, Tagged, Value as FieldValue, same_name};
use itertools::Itertools;

use super::{Draft, Material};
use crate::level::Archetype;
use crate::map::link_name;
use crate::metadata::{Metadata, Properties, Value};
use crate::roles::{Item, Role};

/// Fields that the editor's own geometry decides, or that are worked out from the properties.
const RESERVED: [&str; 16] = [
    "left", "right", "bottom", "top", "x", "y", "width", "height", "points", "id", "type", "level",
    "spawn", "offset", "player", "template",
];

/// Fields that other engines measure in pixels, and the least value that can only mean those.
const IN_PIXELS: [(&str, f64); 4] =
    [("speed", 30.0), ("jump_height", 24.0), ("gravity", 250.0), ("max_fall", 100.0)];

impl<'m> Draft<'m> {
    /// The archetype of an item or of one of its shapes, and its spec as the blocks complete it.
    pub(super) fn archetype(
        &mut self,
        item: &Item<'m>,
        role: &Role,
        of: &Metadata,
    ) -> (Archetype, Spec) {
        let by_layer = same_name(&item.layer.metadata.class, role.block());
        let typed = matches!(role, Role::Type(_)) || same_name(&of.class, role.block()) || by_layer;
        let mut spec = self.fields(&of.properties, item, typed);
        if by_layer {
            spec = with_defaults(spec, &self.fields(&item.layer.metadata.properties, item, typed));
        }
        if !typed {
            // `solid = false` on a spike or a coin says that it is no wall, which the role knows.
            spec.remove("solid");
        }
        // Where an object's door leads is worked out once all the levels are known.
        let names = ["template", "level", "spawn"].into_iter();
        for name in names.filter(|&name| typed && (name == "template" || item.object.is_none())) {
            let text = of.property(name).and_then(Value::text).filter(|it| !it.is_empty());
            spec = text.into_iter().fold(spec, |spec, text| spec.set(name, text));
        }
        // A class is a tag too, so that tests and switches can find it, unless that would change it.
        let is_taken = of.class.is_empty() || Blocks::tags().any(|it| same_name(it.0, &of.class));
        spec = spec.tagged((!is_taken).then(|| of.class.to_lowercase()));
        let tags = of.tags.iter().filter(|tag| !same_name(tag, "character"));
        spec = spec.tagged(tags.map(|tag| tag.to_lowercase()));

        let complete = self.classifier.types.complete(role.block(), spec.clone());
        let written = spec.fields().filter(|_| typed).map(|(name, _)| name.into()).collect();
        // A ramp must be known for one here, since it is neither merged nor cut into stairs like a box.
        if let Some(rises) = complete.get("rises") {
            spec = spec.or("rises", rises.clone());
        }
        let archetype = Archetype::new(role.block(), spec, item.place());
        (Archetype { written, material: Material::of(&complete), ..archetype }, complete)
    }

    /// A property that no block declares is kept under its own name. If an item is `typed`, its
    /// class names a type, so its properties were written for this engine.
    fn fields(&mut self, properties: &Properties, item: &Item<'m>, typed: bool) -> Spec {
        properties.iter().fold(Spec::new(), |spec, (name, value)| {
            if same_name(name, "tags") {
                let texts = value.leaves().into_iter().filter_map(Value::text);
                let tags = texts.flat_map(|text| text.split([',', ' ']));
                return spec.tagged(tags.filter(|tag| !tag.is_empty()));
            } else if let Value::Table(members) = value {
                // A property of a class type stands for its members, but the object's own ones win.
                return with_defaults(spec, &self.fields(members, item, typed));
            } else if RESERVED.iter().any(|it| same_name(it, name)) || value.leaves().is_empty() {
                return spec;
            }
            let Some(field) = self.classifier.types.field(name) else {
                return spec.set(name, self.plain(value));
            };
            let is_route = || value.leaves().iter().all(|leaf| leaf.is_place());
            let is_links = || value.leaves().iter().all(|leaf| leaf.link().is_some());
            let pixels = IN_PIXELS.iter().find(|it| !typed && it.0 == field.name);
            let (spec, outcome) = match self.fitted(value, &field.holds) {
                Some(FieldValue::Number(it)) if pixels.is_some_and(|(_, least)| it >= *least) => {
                    (spec.set(field.name, it / self.map.unit), "taken to be in pixels")
                }
                Some(fitted) => return spec.set(field.name, fitted),
                None if field.holds == FieldType::Points && is_route() => return spec,
                None if field.name == "opens" && is_links() => return spec,
                None => (spec, "that does not fit the field of its name, and is left out"),
            };
            self.remark(item.layer, 1, format!("with a property {outcome}"), &format!("`{name}`"));
            spec
        })
    }

    fn plain(&self, value: &Value) -> FieldValue {
        let plain = |item| self.plain(item);
        match value {
            Value::Flag(flag) => (*flag).into(),
            Value::Number(number) => (*number).into(),
            Value::Text(text) => text.as_str().into(),
            Value::File(path) => path.display().to_string().into(),
            Value::Link(key) => self.id(key).map_or_else(|| link_name(key), String::from).into(),
            Value::Point(pixel) => self.map.point(*pixel).to_array().into(),
            Value::List(items) => FieldValue::List(items.iter().map(plain).collect()),
            Value::Table(members) => FieldValue::List(members.values().map(plain).collect()),
        }
    }

    /// The value as the field wants it. Editors have no pairs or lists of pairs, so those are text.
    fn fitted(&self, value: &Value, holds: &FieldType) -> Option<FieldValue> {
        let number = value.number().filter(|it| it.abs() <= gamma_engine::LARGEST_NUMBER.into());
        Some(match holds {
            FieldType::Number => number?.into(),
            FieldType::Amount => number.filter(|number| *number >= 0.0)?.into(),
            FieldType::Count => number.filter(|it| *it >= 0.0 && it.fract() == 0.0)?.into(),
            FieldType::Flag => value.is_on().into(),
            FieldType::Color => value.text().filter(|text| text.parse::<Color>().is_ok())?.into(),
            FieldType::Choice(all) => (*all.iter().find(|it| same_name(it, &value.name()))?).into(),
            FieldType::Vector => pairs(value).filter(|pairs| pairs.len() == 1)?[0].into(),
            FieldType::Points => pairs(value)?.into(),
            FieldType::Amounts => number.map(Into::into).or_else(|| amounts(value.text()?))?,
            // The rest hold names.
            _ => match self.plain(value) {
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

/// Adds the fields that a spec lacks.
fn with_defaults(spec: Spec, weaker: &Spec) -> Spec {
    weaker.fields().fold(spec, |spec, (name, value)| spec.or(name, value.clone()))
}

/// The amounts in `"score = 10, arrows = 1"`.
fn amounts(text: &str) -> Option<FieldValue> {
    let pairs = text.trim_matches(['{', '}', ' ']).split(',').map(|pair| {
        let (name, amount) = pair.split_once('=')?;
        Some((name.trim(), Value::Text(amount.trim().into()).number()?))
    });
    pairs.collect::<Option<Vec<_>>>().map(Into::into)
}

/// The pairs in a list of numbers, in `"3, 0"` or in `"[[3, 0], [5, 0]]"`.
fn pairs(value: &Value) -> Option<Vec<[f64; 2]>> {
    let text = value.leaves().into_iter().map(Value::name).join(",");
    let words = text.split([',', ' ', ';', '[', ']', '(', ')', '\n']).filter(|it| !it.is_empty());
    let numbers = words.map(|it| Value::Text(it.into()).number()).collect::<Option<Vec<_>>>()?;
    let (pairs, []) = numbers.as_chunks() else { return None };
    Some(pairs.to_vec()).filter(|pairs| !pairs.is_empty())
}
