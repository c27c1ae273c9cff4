//! Claims about what is within a typed value.

use serde_json::Value;
use smol_str::format_smolstr;

use super::FieldValue;
use crate::chips::Data;
use crate::{Name, World, same_name};

/// The way into one of the game's [values](World::value), by the keys of its tables and the indexes
/// of its lists. A list also has the key [`length`](Self::LENGTH).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValuePart {
    value: Name,
    keys: Vec<Name>,
    path: Name,
}

impl ValuePart {
    /// The key for how many items a list has.
    pub const LENGTH: &str = "length";

    /// The whole of the value of this name.
    pub fn of(value: &str) -> Self {
        Self { value: value.into(), keys: Vec::new(), path: value.into() }
    }

    /// What is under one of its keys, in any spelling.
    pub fn at(&self, key: &str) -> Self {
        let keys = self.keys.iter().cloned().chain([key.into()]).collect();
        Self { value: self.value.clone(), keys, path: format_smolstr!("{}.{key}", self.path) }
    }

    /// The name of the value that it is in.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// The keys that lead to it from there.
    pub fn keys(&self) -> &[Name] {
        &self.keys
    }

    /// As messages show it, such as `bag.items.0`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether its last key is [`length`](Self::LENGTH).
    pub fn is_length(&self) -> bool {
        self.keys.last().is_some_and(|key| key == Self::LENGTH)
    }

    pub(super) fn read(&self, world: &World) -> FieldValue {
        let whole = world.value(&self.value).map(Data::to_json).unwrap_or_default();
        read_within(&whole, &self.keys).unwrap_or(FieldValue::Nothing)
    }
}

fn read_within(value: &Value, keys: &[Name]) -> Option<FieldValue> {
    match (value, keys) {
        (Value::Bool(truth), []) => Some((*truth).into()),
        (Value::Number(number), []) => Some(FieldValue::Number(number.as_f64()?.into())),
        (Value::String(text), []) => Some(text.as_str().into()),
        (Value::Array(items), [key]) if key == ValuePart::LENGTH => {
            read_within(&items.len().into(), &[])
        }
        (Value::Array(items), [index, rest @ ..]) => {
            read_within(items.get(index.parse::<usize>().ok()?)?, rest)
        }
        (Value::Object(fields), [key, rest @ ..]) => {
            let alike = || Some(fields.iter().find(|it| same_name(it.0, key))?.1);
            read_within(fields.get(key.as_str()).or_else(alike)?, rest)
        }
        _ => None,
    }
}
