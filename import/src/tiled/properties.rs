//! Custom properties as a file writes them. What they mean may depend on the project's types.

use std::path::Path;

use gamma_files::resolve;
use serde_json::Value as Json;
use smol_str::SmolStr;

use crate::metadata::{Properties, Value};

/// A colour, a file or an object that is left empty. It hides what it would inherit, and is then
/// dropped along with every other link that leads nowhere.
pub(super) const UNSET: Value = Value::Link(String::new());

/// A property, a member of a class, or an item of a list.
#[derive(Clone)]
pub(super) struct Property {
    pub name: String,
    /// Such as `int`, `file` or `class`. JSON states none for the members of a class.
    pub kind: SmolStr,
    /// The name of its class or enum in the project, if it has one.
    pub custom: SmolStr,
    /// `None` for a class or a list.
    pub value: Option<Value>,
    /// The members of a class that were given a value, or the items of a list.
    pub parts: Vec<Property>,
}

impl Property {
    /// A list of named and typed values, or else a plain table: the members of a class, or any
    /// properties from before Tiled 1.2.
    pub(super) fn all_from_json(json: &Json) -> Vec<Self> {
        let typed = |item: &Json| {
            // A project spells this key in one way, and a map in another.
            let custom = item["propertytype"].as_str().or(item["propertyType"].as_str());
            let [name, kind, custom] = [item["name"].as_str(), item["type"].as_str(), custom]
                .map(Option::unwrap_or_default);
            let property = Self::from_json(name, &item["value"])?;
            Some(Self {
                kind: if kind.is_empty() { property.kind } else { kind.into() },
                custom: custom.into(),
                ..property
            })
        };
        match json {
            Json::Array(items) => items.iter().filter_map(typed).collect(),
            Json::Object(table) => {
                table.iter().filter_map(|(name, value)| Self::from_json(name, value)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn from_json(name: &str, json: &Json) -> Option<Self> {
        let (kind, value) = match json {
            Json::Array(_) => ("list", None),
            Json::Object(_) => ("class", None),
            plain => ("", Some(Value::from_json(plain)?)),
        };
        let (custom, parts) = (SmolStr::default(), Self::all_from_json(json));
        Some(Self { name: name.into(), kind: kind.into(), custom, value, parts })
    }
}

/// A plain value, which is written in `file`, as the `kind` that it is said to be.
pub(super) fn typed(kind: &str, value: &Value, file: &Path) -> Value {
    match (kind, value.text()) {
        ("object", _) if value.number() == Some(0.0) => UNSET,
        ("object", _) => Value::Link(value.name()),
        ("color" | "file", Some("")) => UNSET,
        ("bool", Some(text)) => Value::Flag(!text.is_empty() && value.is_on()),
        ("int" | "float", _) => value.number().map_or_else(|| value.clone(), Value::Number),
        ("color", Some(text)) => Value::Text(hex_color(text)),
        ("file", Some(text)) => Value::File(resolve(file, text)),
        _ => value.clone(),
    }
}

/// Removes the links to objects that are not there. Tiled keeps a link when its object is deleted.
pub(super) fn drop_dead_links(properties: &mut Properties, is_there: &dyn Fn(&str) -> bool) {
    fn is_kept(value: &mut Value, is_there: &dyn Fn(&str) -> bool) -> bool {
        match value {
            Value::Link(id) => return !id.is_empty() && is_there(id),
            Value::List(items) => items.retain_mut(|item| is_kept(item, is_there)),
            Value::Table(members) => drop_dead_links(members, is_there),
            _ => {}
        }
        true
    }
    properties.retain(|_, value| is_kept(value, is_there));
}

/// Tiled puts alpha first, and may leave out the `#`.
pub(super) fn hex_color(text: &str) -> String {
    let digits = text.trim().trim_start_matches('#');
    match digits.split_at_checked(2) {
        Some((alpha, rgb)) if rgb.len() == 6 => format!("#{rgb}{alpha}"),
        _ => format!("#{digits}"),
    }
}
