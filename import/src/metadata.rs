//! The name, class and custom properties that an author has given to a layer, a tile or an object.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gamma_engine::same_name;
use glam::DVec2;

/// Tiled's custom properties, or LDtk's fields.
pub(crate) type Properties = BTreeMap<String, Value>;

/// The value of a property.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Flag(bool),
    Number(f64),
    /// Also an enum's value, and a colour as `#rrggbb` or `#rrggbbaa`.
    Text(String),
    /// Resolved against the file that names it.
    File(PathBuf),
    /// The key of another object.
    Link(String),
    /// A place in the map, in pixels.
    Point(DVec2),
    List(Vec<Value>),
    Table(Properties),
}

impl Value {
    /// A value with no stated type. `null` is no value.
    pub(crate) fn from_json(json: &serde_json::Value) -> Option<Self> {
        use serde_json::Value as Json;
        Some(match json {
            Json::Null => return None,
            Json::Bool(flag) => Self::Flag(*flag),
            Json::Number(number) => Self::Number(number.as_f64()?),
            Json::String(text) => Self::Text(text.clone()),
            Json::Array(items) => Self::List(items.iter().filter_map(Self::from_json).collect()),
            Json::Object(members) => {
                let member =
                    |(name, json): (&String, _)| Some((name.clone(), Self::from_json(json)?));
                Self::Table(members.iter().filter_map(member).collect())
            }
        })
    }

    /// Whether the property is switched on. Some maps mark a tile with an empty string.
    pub(crate) fn is_on(&self) -> bool {
        match self {
            Self::Flag(flag) => *flag,
            Self::Text(text) if self.number().is_none() => {
                !["false", "no", "off", "none"].contains(&text.trim().to_lowercase().as_str())
            }
            _ => self.number() != Some(0.0),
        }
    }

    /// Older maps hold their numbers as text.
    pub(crate) fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The key of the object that it links to.
    pub(crate) fn link(&self) -> Option<&str> {
        if let Self::Link(key) = self { Some(key) } else { None }
    }

    /// The value as the name of a level.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            Self::Number(number) => number.to_string(),
            other => other.text().unwrap_or_default().to_owned(),
        }
    }

    /// Whether it points at somewhere in a map.
    pub(crate) fn is_place(&self) -> bool {
        matches!(self, Self::Link(_) | Self::Point(_))
    }

    /// About how much memory a copy takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) | Self::Link(text) => text.len(),
                Self::File(path) => path.as_os_str().len(),
                Self::List(items) => items.iter().map(Self::bytes).sum(),
                Self::Table(members) => bytes_in(members),
                Self::Flag(_) | Self::Number(_) | Self::Point(_) => 0,
            }
    }

    /// The value itself, or everything inside it.
    pub(crate) fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::List(items) => items.iter().flat_map(Self::leaves).collect(),
            Self::Table(members) => members.values().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }
}

/// The name, class and properties of a layer, a tile or an object.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Metadata {
    pub name: String,
    pub class: String,
    /// LDtk's entity tags and a tile's enum tags; for a layer, the groups it is in, innermost first.
    pub tags: Vec<String>,
    pub properties: Properties,
}

impl Metadata {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// About how much memory a copy takes, beyond that of an empty one.
    pub(crate) fn bytes(&self) -> usize {
        let tags = self.tags.iter().map(|tag| size_of::<String>() + tag.len());
        self.name.len() + self.class.len() + tags.sum::<usize>() + bytes_in(&self.properties)
    }

    /// Its class, or else its name.
    pub(crate) fn label(&self) -> &str {
        if self.class.is_empty() { &self.name } else { &self.class }
    }

    /// Its name, its class and its tags.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        [&self.name, &self.class].into_iter().chain(&self.tags)
    }

    /// A property, by its name in any spelling.
    pub(crate) fn property(&self, name: &str) -> Option<&Value> {
        self.properties.iter().find(|(known, _)| same_name(known, name)).map(|(_, value)| value)
    }

    /// The keys of the objects that its properties link to.
    pub(crate) fn links(&self) -> impl Iterator<Item = &str> {
        self.properties.values().flat_map(Value::leaves).filter_map(Value::link)
    }

    /// Takes the class and the properties that this lacks from a template, a tile or a group.
    pub(crate) fn inherit(&mut self, from: &Self) {
        if self.class.is_empty() {
            self.class.clone_from(&from.class);
        }
        for (name, value) in &from.properties {
            self.properties.entry(name.clone()).or_insert_with(|| value.clone());
        }
    }
}

/// About how much memory a copy of them takes.
pub(crate) fn bytes_in(properties: &Properties) -> usize {
    properties.iter().map(|(name, value)| size_of::<String>() + name.len() + value.bytes()).sum()
}
