//! A body's fields lie in the order that suits the cache, and are saved in another.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Body, Leeway};
use crate::level::Flags;
use crate::{Aabb, Heading, Vector};

/// Hashes depend on this order.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Body")]
struct Saved {
    bounds: Aabb,
    velocity: Vector,
    flags: Flags,
    moved: [i32; 2],
    usual_pull: i32,
    pull: i32,
    momentum: i32,
    index: u32,
    generation: u32,
    prefab: u32,
    row: u32,
    ground: u32,
    owed: [i8; 2],
    heading: Option<Heading>,
    facing: Heading,
    /// It follows from the level, and its numbering is no part of the state.
    #[serde(skip)]
    archetype: u32,
    #[serde(skip)]
    leeway: Leeway,
}

impl Serialize for Body {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)
    }
}
