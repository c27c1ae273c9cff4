use std::borrow::Cow;

use gamma_engine::render::Color;
use glam::{DVec2, DVec3};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

/// A colour as files write it: `"#rgb"`, `"#rrggbb"` or `"#rrggbbaa"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Hex(pub Color);

impl TryFrom<String> for Hex {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self)
    }
}

impl JsonSchema for Hex {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "string",
            "format": "color-hex",
            "pattern": "^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$",
        })
    }
}

/// One number for both axes, or `[x, y]`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or [x, y]")]
pub enum Pair {
    /// The same on both axes.
    Both(f64),
    /// `[x, y]`.
    Each([f64; 2]),
}

impl From<Pair> for DVec2 {
    fn from(pair: Pair) -> Self {
        match pair {
            Pair::Both(value) => Self::splat(value),
            Pair::Each(values) => values.into(),
        }
    }
}

/// `[x, y]`, or in perspective `[x, y, z]`.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected [x, y] or [x, y, z]")]
pub enum Point {
    /// `[x, y]`.
    Flat([f64; 2]),
    /// `[x, y, z]`.
    Deep([f64; 3]),
}

impl Point {
    /// Its third number.
    pub fn z(self) -> Option<f64> {
        match self {
            Self::Flat(_) => None,
            Self::Deep([.., z]) => Some(z),
        }
    }
}

impl From<DVec2> for Point {
    fn from(point: DVec2) -> Self {
        Self::Flat(point.into())
    }
}

impl From<Point> for DVec2 {
    fn from(point: Point) -> Self {
        let (Point::Flat([x, y]) | Point::Deep([x, y, _])) = point;
        Self::new(x, y)
    }
}

/// One factor for every axis, `[x, y]`, or for a model `[x, y, z]`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, [x, y] or [x, y, z]")]
pub enum Scale {
    /// The same on every axis.
    All(f64),
    /// Without a z, that is scaled as x is.
    Each(Point),
}

impl From<Scale> for DVec3 {
    fn from(scale: Scale) -> Self {
        match scale {
            Scale::All(factor) => Self::splat(factor),
            Scale::Each(factors) => {
                let flat = DVec2::from(factors);
                flat.extend(factors.z().unwrap_or(flat.x))
            }
        }
    }
}

/// Degrees anticlockwise, or for a model the degrees about `[x, y, z]`, in that order.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected degrees, or [x, y, z]")]
pub enum Rotation {
    /// About z.
    Flat(f64),
    /// About each axis.
    Deep([f64; 3]),
}

impl From<Rotation> for DVec3 {
    fn from(rotation: Rotation) -> Self {
        match rotation {
            Rotation::Flat(degrees) => Self::Z * degrees,
            Rotation::Deep(degrees) => degrees.into(),
        }
    }
}

/// Degrees anticlockwise from the right, or a vector `[x, y, z]`.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected degrees, or [x, y, z]")]
pub enum Direction {
    /// In the plane of play.
    Degrees(f64),
    /// Of any length but 0.
    Vector([f64; 3]),
}

/// Shows each kind of value as its numbers alone, as a file writes it.
macro_rules! debug_as_numbers {
    ($($name:ident: $one:ident | $other:ident),*) => {$(
        impl std::fmt::Debug for $name {
            fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
                match self {
                    Self::$one(numbers) => numbers.fmt(to),
                    Self::$other(numbers) => numbers.fmt(to),
                }
            }
        }
    )*};
}

debug_as_numbers!(Point: Flat | Deep, Rotation: Flat | Deep, Direction: Degrees | Vector);
