//! TMJ, TSJ and TJ files to the tree, in one pass, and renamed to match the XML.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use gamma_files::{Place, TextFile, json_error_message, limits};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;
use serde_json::value::RawValue;
use smol_str::{SmolStr, ToSmolStr};

use super::element::Element;
use super::properties::Property;
use crate::Result;
use crate::cell_lists::CellLists;

/// `name` is the root's, for a file that states no type.
pub(super) fn parse(file: &Arc<TextFile>, name: &str) -> Result<Element> {
    let mut holder = Element::new("", Place::new(file, 0..0));
    let file = &CellLists::under("data", file, limits::ENTITIES)?;
    let mut json = serde_json::Deserializer::from_str(file.rest.text());
    let member = Member { file, parent: &mut holder, key: name, depth: 0 };
    member.deserialize(&mut json).and_then(|()| json.end()).map_err(|e| file.diagnostic(&e))?;
    let mut root = holder.children.pop().unwrap_or(holder);
    root.name = root.get("type").unwrap_or(name).into();
    Ok(root)
}

/// The value under `key`. An object becomes a child, a list several, and anything else an attribute.
struct Member<'a> {
    file: &'a CellLists,
    parent: &'a mut Element,
    key: &'a str,
    depth: usize,
}

impl Member<'_> {
    fn attribute<E>(self, value: impl Into<SmolStr>) -> Result<(), E> {
        self.parent.attributes.push((self.key.into(), value.into()));
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Member<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Member<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.attribute(value.to_smolstr())
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.attribute(value.to_smolstr())
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.attribute(value.to_smolstr())
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.attribute(value.to_smolstr())
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.attribute(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self { file, parent, depth, .. } = self;
        let key = match self.key {
            "layers" => "layer",
            "tilesets" => "tileset",
            "tiles" => "tile",
            "objects" => "object",
            "chunks" => "chunk",
            "animation" => "frame",
            other => other,
        };
        while items.next_element_seed(Member { file, parent, key, depth })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        Element::check_depth(self.depth).map_err(de::Error::custom)?;
        let (file, depth) = (self.file, self.depth + 1);
        let mut element = Element::new(self.key, self.parent.place.clone());
        let mut first = true;
        while let Some(raw_key) = members.next_key::<&RawValue>()? {
            if std::mem::take(&mut first) {
                let start = file.rest.span_of(raw_key.get()).start;
                element.place = file.place(start..start + 1);
            }
            match raw_key.get().trim_matches('"') {
                "data" => {
                    let data = members.next_value::<&RawValue>()?.get();
                    match data
                        .trim_matches(['[', ']'])
                        .parse()
                        .ok()
                        .filter(|_| data.starts_with('['))
                        .and_then(|it| file.list(it))
                    {
                        Some(list) => element.children.push(Element::new("csv", list)),
                        None => element.text = base64(data)?,
                    }
                }
                "properties" => {
                    element.properties = Property::all_from_json(&members.next_value()?)
                }
                "tileproperties" => add_old_tile_properties(&mut element, members.next_value()?),
                key => {
                    members.next_value_seed(Member { file, parent: &mut element, key, depth })?
                }
            }
        }
        adopt(self.parent, element);
        Ok(())
    }
}

fn base64<E: de::Error>(json: &str) -> Result<String, E> {
    let text = serde_json::from_str::<Option<String>>(json);
    text.map(Option::unwrap_or_default).map_err(|error| E::custom(json_error_message(&error)))
}

/// Before Tiled 1.2, tiles' properties lay apart from the tiles, by id.
fn add_old_tile_properties(tileset: &mut Element, by_id: BTreeMap<String, Json>) {
    for (id, json) in by_id {
        let mut tile = Element::new("tile", tileset.place.clone());
        tile.attributes.push(("id".into(), id.into()));
        tile.properties = Property::all_from_json(&json);
        tileset.children.push(tile);
    }
}

fn adopt(parent: &mut Element, mut element: Element) {
    match (&*element.name, element.get("type")) {
        ("layer", Some("tilelayer")) => {}
        ("layer", Some(kind)) => element.name = kind.into(),
        // Before Tiled 1.2, tiles were a table by id.
        ("tiles", _) => {
            for mut tile in element.children {
                let id = std::mem::replace(&mut tile.name, "tile".into());
                tile.attributes.push(("id".into(), id));
                parent.children.push(tile);
            }
            return;
        }
        _ => {}
    }
    parent.children.push(element);
}
