use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Entity, Fixed, Name, Value, Vector};

const INLINE_BYTES: usize = 32;

/// What a message or a signal carries, or a named value holds. Numbers, text and the rest convert to it.
///
/// It takes no allocation for text of up to 23 bytes, or for a packed value of up to 32.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Data {
    #[default]
    None,
    Bool(bool),
    Number(Fixed),
    Text(Name),
    Vector(Vector),
    Entity(Entity),
    /// A value of any type, from [`pack`](Self::pack).
    Packed(SmallVec<[u8; INLINE_BYTES]>),
}

convert!(Data: bool => Bool, Vector => Vector, Entity => Entity);
convert!(Data: Fixed => Number, i32 => Number, f64 => Number);
convert!(Data: &str => Text, String => Text, Name => Text);

impl From<u32> for Data {
    fn from(count: u32) -> Self {
        f64::from(count).into()
    }
}

impl Data {
    /// The truth value, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(truth) = self { Some(*truth) } else { None }
    }

    /// The number, if it is one.
    pub fn as_number(&self) -> Option<Fixed> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The vector, if it is one.
    pub fn as_vector(&self) -> Option<Vector> {
        if let Self::Vector(vector) = self { Some(*vector) } else { None }
    }

    /// The handle, if it is one.
    pub fn as_entity(&self) -> Option<Entity> {
        if let Self::Entity(entity) = self { Some(*entity) } else { None }
    }

    /// The text, if it is some.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Holds a value of any type. One that cannot be serialised gives [`Data::None`].
    #[inline]
    pub fn pack(value: &impl Serialize) -> Self {
        let mut buffer = [0; INLINE_BYTES];
        match postcard::to_slice(value, &mut buffer).map(|used| used.len()) {
            Ok(length) => Self::Packed(SmallVec::from_buf_and_len(buffer, length)),
            Err(_) => postcard::to_stdvec(value).map_or(Self::None, |all| Self::Packed(all.into())),
        }
    }

    /// The value that was [packed](Self::pack), if the bytes are those of a `T`.
    #[inline]
    pub fn unpack<T: DeserializeOwned>(&self) -> Option<T> {
        let Self::Packed(bytes) = self else { return None };
        let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
        rest.is_empty().then_some(value)
    }

    /// As a save holds it: a vector is a list of two numbers, and a packed value a list of one list
    /// of bytes. A handle would mean nothing there.
    pub(crate) fn to_value(&self) -> Option<Value> {
        Some(match self {
            Self::None | Self::Entity(_) => return None,
            Self::Bool(truth) => (*truth).into(),
            Self::Number(number) => (*number).into(),
            Self::Text(text) => text.clone().into(),
            Self::Vector(vector) => (*vector).into(),
            Self::Packed(bytes) => {
                [bytes.iter().map(|&it| u32::from(it)).collect::<Vec<_>>()].into()
            }
        })
    }

    pub(crate) fn from_value(value: &Value) -> Self {
        match value.items() {
            [Value::Bool(truth)] => (*truth).into(),
            [Value::Number(number)] => (*number).into(),
            [Value::Text(text)] => text.clone().into(),
            [Value::Number(x), Value::Number(y)] => Vector::new(*x, *y).into(),
            [Value::List(bytes)] => {
                Self::Packed(bytes.iter().filter_map(|it| Some(it.as_number()? as u8)).collect())
            }
            _ => Self::None,
        }
    }
}

/// As a HUD shows it. Handles and packed values show as nothing.
impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(truth) => truth.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Vector(Vector { x, y }) => write!(f, "{x}, {y}"),
            Self::None | Self::Entity(_) | Self::Packed(_) => Ok(()),
        }
    }
}

/// How a chip ended, which is also how the next one begins. A name converts to one, and so does `()`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signal {
    /// What a [`StateMachine`](crate::chips::StateMachine) goes by.
    pub name: Name,
    /// What is passed on.
    pub data: Data,
}

impl Signal {
    /// It ended in the ordinary way.
    pub const DONE: Self = Self::stock("done");
    /// Its [`Sequence`](crate::chips::Sequence) moved on early.
    pub const SKIPPED: Self = Self::stock("skipped");
    /// It was [removed](super::Context::remove), or its parent no longer wanted it.
    pub const REMOVED: Self = Self::stock("removed");

    /// A signal that carries data.
    pub fn new(name: &str, data: impl Into<Data>) -> Self {
        Self { name: name.into(), data: data.into() }
    }

    const fn stock(name: &'static str) -> Self {
        Self { name: Name::new_static(name), data: Data::None }
    }
}

impl From<()> for Signal {
    fn from((): ()) -> Self {
        Self::DONE
    }
}

impl From<&str> for Signal {
    fn from(name: &str) -> Self {
        Self::new(name, Data::None)
    }
}

impl From<&Signal> for Signal {
    fn from(signal: &Signal) -> Self {
        signal.clone()
    }
}
