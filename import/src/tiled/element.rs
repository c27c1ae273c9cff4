//! One tree for both of Tiled's formats, in the words of the XML one.

use std::str::FromStr;

use gamma_engine::render::Color;
use gamma_files::{Diagnostic, Place, limits};
use glam::{DVec2, dvec2};
use smol_str::SmolStr;

use super::properties::{Property, hex_color};
use crate::Result;
use crate::metadata::Value;

/// An XML element, or a JSON object.
#[derive(Clone)]
pub(super) struct Element {
    pub name: SmolStr,
    pub place: Place,
    pub attributes: Vec<(SmolStr, SmolStr)>,
    pub children: Vec<Element>,
    pub properties: Vec<Property>,
    pub text: String,
}

impl Element {
    pub(super) fn new(name: &str, place: Place) -> Self {
        let (attributes, children, properties, text) = Default::default();
        Self { name: name.into(), place, attributes, children, properties, text }
    }

    /// Refuses an element that lies too deep. The margin is for the elements within a layer.
    pub(super) fn check_depth(depth: usize) -> Result<(), String> {
        let fits = depth <= limits::NESTING + 8;
        fits.then_some(()).ok_or_else(too_deep)
    }

    /// About how much memory a copy takes, but for its properties.
    pub(super) fn bytes(&self) -> usize {
        let children = self.children.iter().map(|it| size_of::<Self>() + it.bytes());
        size_of_val(&*self.attributes) + self.text.len() + children.sum::<usize>()
    }

    pub(super) fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        self.place.diagnostic(message)
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub(super) fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// An attribute, unless it is missing or empty.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key == name)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    pub(super) fn flag(&self, name: &str, default: bool) -> bool {
        self.get(name).map_or(default, |value| value != "0" && !value.eq_ignore_ascii_case("false"))
    }

    pub(super) fn number(&self, name: &str, default: f64) -> Result<f64> {
        let number = self.convert(name, "a finite number", finite)?;
        Ok(number.unwrap_or(default))
    }

    pub(super) fn pair(&self, [x, y]: [&str; 2], default: f64) -> Result<DVec2> {
        Ok(dvec2(self.number(x, default)?, self.number(y, default)?))
    }

    /// A whole number. Some programs write it as `16.0`.
    pub(super) fn whole<T: TryFrom<i64>>(&self, name: &str) -> Result<Option<T>> {
        self.convert(name, "a whole number in range", |text| {
            T::try_from(finite(text).filter(|number| number.fract() == 0.0)? as i64).ok()
        })
    }

    pub(super) fn required<T: TryFrom<i64>>(&self, name: &str) -> Result<T> {
        self.whole(name)?
            .ok_or_else(|| self.diagnostic(format!("this {} has no `{name}`", self.name)))
    }

    pub(super) fn color(&self, name: &str) -> Result<Option<Color>> {
        self.convert(name, "a colour", |text| Color::from_str(&hex_color(text)).ok())
    }

    /// Tiled 1.9 says `class` where the others say `type`. A JSON layer's `type` is its kind.
    pub(super) fn class(&self) -> Option<&str> {
        self.get("class").or(self.get("type").filter(|_| matches!(&*self.name, "object" | "tile")))
    }

    /// A `property` or a list's `item`. A file of object types says `default` for the value.
    pub(super) fn to_property(&self) -> Property {
        let [name, kind, custom] =
            ["name", "type", "propertytype"].map(|it| self.get(it).unwrap_or_default());
        let stated = self.get("value").or(self.get("default"));
        let text = || stated.map_or_else(|| self.text.replace("\r\n", "\n"), str::to_owned);
        let items = self.all("item").map(Self::to_property);
        Property {
            name: name.into(),
            kind: kind.into(),
            custom: custom.into(),
            value: (!matches!(kind, "class" | "list")).then(|| Value::Text(text())),
            parts: self.properties.iter().cloned().chain(items).collect(),
        }
    }

    fn convert<T>(
        &self,
        name: &str,
        expected: &str,
        read: fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let wrong = |text| self.diagnostic(format!("`{name}` should be {expected}, not `{text}`"));
        self.get(name).map(|text| read(text).ok_or_else(|| wrong(text))).transpose()
    }
}

pub(super) fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn too_deep() -> String {
    format!("this is nested deeper than the limit of {}", limits::NESTING)
}
