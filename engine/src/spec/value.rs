use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::{Fixed, Name, Vector};

/// What a field of a [`Spec`](crate::Spec) holds, or a block [saves](crate::Block::save).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    /// In units and seconds, as it was written.
    Number(f64),
    /// True or false.
    Bool(bool),
    /// A name, a colour or any other text.
    Text(Name),
    /// A pair of coordinates, a path, or several names.
    List(Vec<Value>),
}

impl Value {
    /// The number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The number as a count: rounded down, and zero if it is negative or is no number.
    pub fn to_count(&self) -> u32 {
        self.as_number().unwrap_or_default() as u32
    }

    /// The truth value, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(truth) = self { Some(*truth) } else { None }
    }

    /// The text, if it is some.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items of a list; anything else is a list of one.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }
}

/// Numbers are compared by their bits, so that every value equals itself.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(one), Self::Number(other)) => one.to_bits() == other.to_bits(),
            (Self::Bool(one), Self::Bool(other)) => one == other,
            (Self::Text(one), Self::Text(other)) => one == other,
            (Self::List(one), Self::List(other)) => one == other,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Number(number) => number.to_bits().hash(hasher),
            Self::Bool(truth) => truth.hash(hasher),
            Self::Text(text) => text.hash(hasher),
            Self::List(items) => items.hash(hasher),
        }
    }
}

/// As it would be written in a level file.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

convert!(Value: f64 => Number, i32 => Number, u32 => Number, Fixed => Number, bool => Bool);
convert!(Value: &str => Text, String => Text, Name => Text);

impl From<Vector> for Value {
    fn from(vector: Vector) -> Self {
        [vector.x, vector.y].into()
    }
}

/// A name and its amount.
impl<T: Into<Value>> From<(&str, T)> for Value {
    fn from((name, amount): (&str, T)) -> Self {
        Self::List(vec![name.into(), amount.into()])
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
