use std::borrow::Cow;

use gamma_engine::render::Color;
use glam::DVec2;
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
