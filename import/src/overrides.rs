//! The `[editors]` table of `game.toml`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

/// The `[editors]` table of `game.toml`: the roles of layers, tiles and objects in maps.
///
/// Each value is a type, or one of `solid`, `one_way`, `deadly`, `ladder`, `start`, `coin`, `exit`,
/// `enemy`, `moving_platform`, `crate` and `decoration`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    /// By a layer's name or class, or the name of its group.
    pub layers: BTreeMap<String, String>,
    /// By a tile's class, tag or property, an IntGrid value's name, or `"tileset:id"` or `"layer:value"`.
    pub tiles: BTreeMap<String, String>,
    /// By an object's class, name, tag or property.
    pub objects: BTreeMap<String, String>,
    /// Whether walls close the sides of a map where it has no neighbour. Default: true.
    pub walls: Option<bool>,
}

/// What a role can be given to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Layer,
    Tile,
    Object,
}

impl Overrides {
    /// Each entry's subject, the key of its table under `[editors]`, its own key and its role.
    pub(crate) fn entries(&self) -> impl DoubleEndedIterator<Item = (Subject, &str, &str, &str)> {
        let tables = [
            (Subject::Layer, "layers", &self.layers),
            (Subject::Tile, "tiles", &self.tiles),
            (Subject::Object, "objects", &self.objects),
        ];
        tables.into_iter().flat_map(|(subject, key, table)| {
            table.iter().map(move |(name, role)| (subject, key, &**name, &**role))
        })
    }
}
