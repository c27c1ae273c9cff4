//! Anything that JSON can hold, and the bridge between that and a game's own types.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

/// The one key of the table that stands for a value with no JSON form.
const BYTES_KEY: &str = "$postcard";

/// Anything that JSON can hold. It never changes, so a clone shares it.
///
/// The engine stores its numbers and does no arithmetic on them. Its keys are kept in order, so equal
/// contents give equal hashes. It dereferences to a [`serde_json::Value`].
///
/// ```
/// use gamma_engine::Json;
///
/// let bag = Json::of(&("rope", [1, 2, 3]));
/// assert_eq!(bag[0], "rope");
/// assert_eq!(bag.read(), Some(("rope".to_owned(), vec![1, 2, 3])));
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Json(Option<Arc<Value>>);

impl Json {
    /// How deep its lists and tables may be nested. Anything deeper is null as a whole.
    pub const MAX_DEPTH: usize = 64;

    /// The JSON form of a value. One that has none, such as a map whose keys are pairs, is held as
    /// the bytes that a snapshot would hold, which only the very same type can [`read`](Self::read).
    ///
    /// ```
    /// let cells = std::collections::BTreeMap::from([((3, 4), 'x')]);
    /// assert_eq!(gamma_engine::Json::of(&cells).read(), Some(cells));
    /// ```
    pub fn of(value: &impl Serialize) -> Self {
        let as_bytes = || Some(json!({ BYTES_KEY: postcard::to_stdvec(value).ok()? }));
        serde_json::to_value(value).ok().or_else(as_bytes).unwrap_or_default().into()
    }

    /// The `T` of which this is the JSON form, if there is one.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        match self.get(BYTES_KEY) {
            Some(bytes) => postcard::from_bytes(&Vec::deserialize(bytes).ok()?).ok(),
            None => T::deserialize(&**self).ok(),
        }
    }

    /// As [`read`](Self::read), for what an older or newer version of `T` wrote. A field that this
    /// lacks, or that no longer fits its type, keeps the value that it has in `defaults`.
    pub fn read_over<T: Serialize + DeserializeOwned>(&self, defaults: &T) -> Option<T> {
        self.read().or_else(|| {
            let mut merged = serde_json::to_value(defaults).ok()?;
            let fits = |value: &Value| T::deserialize(value).is_ok();
            merge(&mut merged, "", self, &fits).then(|| T::deserialize(merged).ok())?
        })
    }

    /// Whether it is null, which is also its default.
    pub fn is_null(&self) -> bool {
        self.0.is_none()
    }
}

/// Puts `saved` in the place that `pointer` names if `whole` then still fits, or else does so for
/// each of its fields. Returns whether it could do either.
fn merge(whole: &mut Value, pointer: &str, saved: &Value, fits: &dyn Fn(&Value) -> bool) -> bool {
    let swap = |whole: &mut Value, new| Some(std::mem::replace(whole.pointer_mut(pointer)?, new));
    let Some(default) = swap(whole, saved.clone()) else { return false };
    if fits(whole) {
        return true;
    }
    let fields = saved.as_object().filter(|_| default.is_object());
    swap(whole, default);
    for (key, field) in fields.into_iter().flatten() {
        let key = key.replace('~', "~0").replace('/', "~1");
        merge(whole, &format!("{pointer}/{key}"), field, fits);
    }
    fields.is_some()
}

fn is_within(value: &Value, depth: usize) -> bool {
    match value {
        Value::Array(items) => depth > 0 && items.iter().all(|it| is_within(it, depth - 1)),
        Value::Object(fields) => depth > 0 && fields.values().all(|it| is_within(it, depth - 1)),
        _ => true,
    }
}

impl From<Value> for Json {
    fn from(mut value: Value) -> Self {
        if value.is_null() || !is_within(&value, Self::MAX_DEPTH) {
            return Self(None);
        }
        // A game may turn on the feature of serde_json that keeps keys in the order of insertion.
        value.sort_all_objects();
        Self(Some(value.into()))
    }
}

impl Deref for Json {
    type Target = Value;

    fn deref(&self) -> &Value {
        self.0.as_deref().unwrap_or(&Value::Null)
    }
}

impl Hash for Json {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (**self).hash(hasher);
    }
}

/// As compact JSON.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&**self, f)
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Itself in text formats, and its text in snapshots and packets, which do not describe their types.
impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => (**self).serialize(serializer),
            false => serializer.serialize_str(&self.to_string()),
        }
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = match deserializer.is_human_readable() {
            true => Value::deserialize(deserializer)?,
            false => String::deserialize(deserializer)?.parse().map_err(D::Error::custom)?,
        };
        let is_shallow = is_within(&value, Self::MAX_DEPTH);
        is_shallow.then(|| value.into()).ok_or_else(|| D::Error::custom("it is nested too deeply"))
    }
}
