//! What messages, signals and named values carry.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use crate::{Entity, Fixed, Json, Name, Value, Vector};

const INLINE_BYTES: usize = 32;

/// What a message or a signal carries, or a named value holds: anything that JSON can hold.
///
/// Numbers, text and the rest convert to it. So does a reference to any type that can be serialised,
/// which [`read`](Self::read) gives back. It takes no allocation for text of up to 23 bytes, or for
/// a packed value of up to 32.
///
/// ```
/// use gamma_engine::chips::{Data, json};
///
/// let order = Data::from(json!({ "buy": ["rope", "lamp"], "gold": 12 }));
/// assert_eq!(order.to_json()["buy"][1], "lamp");
/// assert_eq!(Data::from(&[1, 2, 3]).read(), Some(vec![1, 2, 3]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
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
    /// A list, a table, or a number that a [`Fixed`] cannot hold exactly.
    Json(Json),
}

/// The form of [`Data`] in snapshots and packets.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Data")]
enum Binary {
    None,
    Bool(bool),
    Number(Fixed),
    Text(Name),
    Vector(Vector),
    Entity(Entity),
    Packed(SmallVec<[u8; INLINE_BYTES]>),
    Json(Json),
}

/// Text formats hold plain JSON, in which a vector is a list of two numbers and a packed value is a
/// list of one list of bytes.
impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            _ if !serializer.is_human_readable() => Binary::serialize(self, serializer),
            Self::None => serializer.serialize_unit(),
            Self::Bool(truth) => truth.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Vector(vector) => vector.serialize(serializer),
            Self::Entity(entity) => entity.serialize(serializer),
            Self::Packed(bytes) => [bytes].serialize(serializer),
            Self::Json(json) => json.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => Json::deserialize(deserializer).map(Self::from),
            false => Binary::deserialize(deserializer),
        }
    }
}

/// The simplest variant that loses nothing.
impl From<Json> for Data {
    fn from(json: Json) -> Self {
        use serde_json::Value::{Array, Bool, Null, String};
        let exact = |value: &serde_json::Value| {
            let number = value.as_f64()?;
            Some(Fixed::from(number)).filter(|fixed| fixed.to_f64() == number)
        };
        let simple = match &*json {
            Null => Some(Self::None),
            Bool(truth) => Some(Self::Bool(*truth)),
            String(text) => Some(Self::Text(text.into())),
            Array(pair) if pair.len() == 2 => {
                exact(&pair[0]).zip(exact(&pair[1])).map(|pair| Self::Vector(pair.into()))
            }
            other => exact(other).map(Self::Number),
        };
        simple.unwrap_or(Self::Json(json))
    }
}

impl From<serde_json::Value> for Data {
    fn from(value: serde_json::Value) -> Self {
        Json::from(value).into()
    }
}

/// Its [JSON form](Json::of).
impl<T: Serialize> From<&T> for Data {
    fn from(value: &T) -> Self {
        Json::of(value).into()
    }
}

impl From<()> for Data {
    fn from((): ()) -> Self {
        Self::None
    }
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

    /// Its JSON form.
    pub fn to_json(&self) -> Json {
        if let Self::Json(json) = self { json.clone() } else { Json::of(self) }
    }

    /// The `T` that it was made from or [packed](Self::pack) from, or whose JSON form it is.
    #[inline]
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        match self {
            Self::Packed(_) => self.unpack(),
            _ => self.to_json().read().or_else(|| self.unpack()),
        }
    }

    /// Holds a value of any type as bytes, which is quicker than JSON. One that cannot be serialised gives [`Data::None`].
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
        let whole = |bytes: &[u8]| {
            let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
            rest.is_empty().then_some(value)
        };
        match self {
            Self::Packed(bytes) => whole(bytes),
            // It has been through a text format, such as a save.
            Self::Json(json) => whole(&json.read::<[Vec<u8>; 1]>()?[0]),
            _ => None,
        }
    }

    /// As a save holds it: a vector is a list of two numbers, and a packed value a list of one list
    /// of bytes. A handle would mean nothing there.
    pub(crate) fn to_value(&self) -> Option<Value> {
        Some(match self {
            Self::None | Self::Entity(_) | Self::Json(_) => return None,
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
            Self::Json(json) => json.fmt(f),
            Self::None | Self::Entity(_) | Self::Packed(_) => Ok(()),
        }
    }
}
