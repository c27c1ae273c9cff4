//! [`Json`] as its text, in the serde form of a progress. Saves are TOML, which has no null and no
//! integer past 63 bits.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use crate::Json;

fn parse<E: Error>(text: &str) -> Result<Json, E> {
    serde_json::from_str(text).map_err(E::custom)
}

pub(crate) fn serialize<S: Serializer>(json: &Json, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(json)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Json, D::Error> {
    parse(&String::deserialize(from)?)
}

pub(super) mod optional {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(json: &Option<Json>, to: S) -> Result<S::Ok, S::Error> {
        serde::Serialize::serialize(&json.as_ref().map(Json::to_string), to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Json>, D::Error> {
        Option::<String>::deserialize(from)?.as_deref().map(parse).transpose()
    }
}

pub(super) mod by_name {
    use std::collections::BTreeMap;

    use super::*;
    use crate::Name;

    type Table = BTreeMap<Name, Json>;

    pub(crate) fn serialize<S: Serializer>(table: &Table, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(table.iter().map(|(name, json)| (name, json.to_string())))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Table, D::Error> {
        let texts = BTreeMap::<Name, String>::deserialize(from)?;
        texts.into_iter().map(|(name, text)| Ok((name, parse(&text)?))).collect()
    }
}
