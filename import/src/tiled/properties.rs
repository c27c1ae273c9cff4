//! Custom properties, and the defaults that a project gives each class.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use gamma_files::{Place, has_extension, resolve};
use serde_json::Value as Json;

use super::element::{Element, finite, hex_color};
use crate::context::read_json;
use crate::metadata::{Metadata, Properties, Value};
use crate::{Context, Result};

/// How many folders above a map its project file is looked for.
const PROJECT_REACH: usize = 3;

pub(super) fn from_xml(properties: &Element) -> impl Iterator<Item = (String, Value)> {
    let named = |property: &Element| Some((property.get("name")?.into(), xml_value(property)?));
    properties.all("property").filter_map(named)
}

fn xml_value(property: &Element) -> Option<Value> {
    match property.get("type").unwrap_or_default() {
        "class" => Some(Value::Table(property.properties.clone())),
        "list" => Some(Value::List(property.all("item").filter_map(xml_value).collect())),
        kind => {
            let lines = property.text.replace("\r\n", "\n");
            typed(kind, property.get("value").unwrap_or(&lines), property.place.path())
        }
    }
}

/// A list of named and typed values or, before Tiled 1.2, a plain table.
pub(super) fn from_json(properties: &Json, file: &Path) -> Properties {
    let named = |item: &Json| Some((item["name"].as_str()?.into(), json_value(item, file)?));
    match properties {
        Json::Array(list) => list.iter().filter_map(named).collect(),
        table => match Value::from_json(table) {
            Some(Value::Table(properties)) => properties,
            _ => Properties::new(),
        },
    }
}

fn json_value(property: &Json, file: &Path) -> Option<Value> {
    match (property["type"].as_str().unwrap_or_default(), &property["value"]) {
        ("list", Json::Array(items)) => {
            Some(Value::List(items.iter().filter_map(|item| json_value(item, file)).collect()))
        }
        (kind, Json::String(text)) => typed(kind, text, file),
        ("object", id) => typed("object", &id.to_string(), file),
        (_, plain) => Value::from_json(plain),
    }
}

/// An unset colour, file or object is no value.
fn typed(kind: &str, text: &str, file: &Path) -> Option<Value> {
    let plain = Value::Text(text.to_owned());
    Some(match (kind, text) {
        ("color" | "file" | "object", "") | ("object", "0") => return None,
        ("bool", _) => Value::Flag(!text.is_empty() && plain.is_on()),
        ("int" | "float", _) => finite(text).map_or(plain, Value::Number),
        ("color", _) => Value::Text(hex_color(text)),
        ("file", _) => Value::File(resolve(file, text)),
        ("object", _) => Value::Link(text.to_owned()),
        _ => plain,
    })
}

/// The classes of the nearest `.tiled-project` file.
#[derive(Default)]
pub(super) struct Classes(BTreeMap<String, Metadata>);

impl Classes {
    pub(super) fn near(map: &Path, context: &mut Context) -> Result<Rc<Self>> {
        let folder = resolve(map, "");
        if let Some(known) = context.cache.tiled.classes.get(&folder) {
            return Ok(known.clone());
        }
        let classes = Rc::new(Self::read(map, context)?);
        context.cache.tiled.classes.insert(folder, classes.clone());
        Ok(classes)
    }

    fn read(map: &Path, context: &mut Context) -> Result<Self> {
        let project = (0..=PROJECT_REACH).find_map(|up| {
            let path = resolve(map, &"../".repeat(up));
            let folder = context.cache.folders.get(context.files.source(), &path);
            let names = folder.values().flatten();
            Some(path.join(names.filter(|it| has_extension(it.as_ref(), "tiled-project")).min()?))
        });
        let Some(project) = project else { return Ok(Self::default()) };
        let json: Json = read_json(&context.text(&project, &Place::file(map))?)?;
        let class = |class: &Json| {
            let (name, properties) =
                (class["name"].as_str()?, from_json(&class["members"], &project));
            Some((name.to_owned(), Metadata { properties, ..Metadata::default() }))
        };
        Ok(Self(json["propertyTypes"].as_array().into_iter().flatten().filter_map(class).collect()))
    }

    /// About how much memory a copy of a class's defaults takes.
    pub(super) fn bytes(&self, class: &str) -> usize {
        self.0.get(class).map_or(0, Metadata::bytes)
    }

    /// Adds the defaults of the metadata's class.
    pub(super) fn complete(&self, mut metadata: Metadata) -> Metadata {
        if let Some(defaults) = self.0.get(&metadata.class) {
            metadata.inherit(defaults);
        }
        metadata
    }
}
