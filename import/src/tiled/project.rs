//! The classes and enums of the nearest `.tiled-project` file, which give properties their meaning.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gamma_files::{Allowance, Place, has_extension, limits, resolve};
use itertools::Itertools;
use serde_json::Value as Json;
use smol_str::SmolStr;

use super::element::Element;
use super::properties::{Property, UNSET, typed};
use crate::context::read_json;
use crate::metadata::{Metadata, Properties, Value, bytes_in};
use crate::{Context, Result};

/// How many folders above a map its project file is looked for.
const PROJECT_REACH: usize = 3;

#[derive(Default)]
pub(super) struct Project {
    /// Several may share a name, if they are for different uses.
    classes: HashMap<SmolStr, Vec<Class>>,
    enums: HashMap<SmolStr, Enum>,
}

#[derive(Default)]
struct Class {
    name: SmolStr,
    /// Such as `object`, `tile`, `layer` or `property`. `None` allows any.
    uses: Option<Vec<String>>,
    /// The file that defines it.
    file: PathBuf,
    members: HashMap<String, Property>,
    defaults: Properties,
    /// About how much memory a copy of the defaults takes.
    bytes: usize,
}

struct Enum {
    values: Vec<String>,
    /// A number holds a bit for each value.
    is_flags: bool,
}

impl Project {
    pub(super) fn near(map: &Path, context: &mut Context) -> Result<Rc<Self>> {
        let path = (0..=PROJECT_REACH).find_map(|up| {
            let path = resolve(map, &"../".repeat(up));
            let folder = context.cache.folders.get(context.files.source(), &path);
            let names = folder.values().flatten();
            Some(path.join(names.filter(|it| has_extension(it.as_ref(), "tiled-project")).min()?))
        });
        let Some(path) = path else { return Ok(Rc::default()) };
        if !context.cache.tiled.projects.contains_key(&path) {
            let project = Self::read(&path, &Place::file(map), context)?;
            context.cache.tiled.projects.insert(path.clone(), Rc::new(project));
        }
        Ok(context.cache.tiled.projects[&path].clone())
    }

    fn read(path: &Path, wanted_at: &Place, context: &mut Context) -> Result<Self> {
        let json: Json = read_json(&context.text(path, wanted_at)?)?;
        let (mut project, mut classes) = (Self::default(), Vec::new());
        for custom in json["propertyTypes"].as_array().into_iter().flatten() {
            let name = custom["name"].as_str().unwrap_or_default();
            if let Some(values) = texts(&custom["values"]) {
                let is_flags = custom["valuesAsFlags"] == true;
                project.enums.insert(name.into(), Enum { values, is_flags });
            } else {
                let members = Property::all_from_json(&custom["members"]);
                classes.push(Class::new(name, texts(&custom["useAs"]), members, path));
            }
        }
        // Like Tiled, this does without a file of object types that has gone.
        let object_types = json["objectTypesFile"].as_str().map(|file| resolve(path, file));
        if let Some(file) = object_types.filter(|file| context.has_file(file)) {
            classes.extend(read_object_types(&file, &Place::file(path), context)?);
        }
        classes.retain(|class| !class.name.is_empty());
        project.add_classes(classes, &mut context.budget.bytes, &Place::file(path))?;
        Ok(project)
    }

    /// Works out each class's defaults after those of its members' classes. The last round takes
    /// whatever is left, so a class that holds itself gets no defaults for that member.
    fn add_classes(
        &mut self,
        mut left: Vec<Class>,
        bytes: &mut Allowance,
        at: &Place,
    ) -> Result<()> {
        for round in 0..=limits::NESTING {
            let waiting: HashSet<_> = left.iter().map(|class| class.name.clone()).collect();
            let is_ready = |class: &mut Class| {
                round == limits::NESTING
                    || !class.members.values().any(|member| waiting.contains(&member.custom))
            };
            let mut ready: Vec<_> = left.extract_if(.., is_ready).collect();
            bytes.spend(self.bytes_in(ready.iter().flat_map(|it| it.members.values())), at)?;
            for class in &mut ready {
                class.defaults = self.resolve(class.members.values(), None, &class.file);
                class.bytes = bytes_in(&class.defaults);
            }
            for class in ready {
                self.classes.entry(class.name.clone()).or_default().push(class);
            }
        }
        Ok(())
    }

    fn class(&self, name: &str, used_as: &str) -> Option<&Class> {
        let allows = |uses: &Vec<String>| uses.iter().any(|it| it == used_as);
        self.classes.get(name)?.iter().find(|class| class.uses.as_ref().is_none_or(allows))
    }

    /// What an element says of itself, without the defaults of its class.
    pub(super) fn metadata(&self, element: &Element) -> Metadata {
        Metadata {
            class: element.class().unwrap_or_default().to_owned(),
            properties: self.resolve(&element.properties, None, element.place.path()),
            ..Metadata::named(element.get("name").unwrap_or_default())
        }
    }

    /// Adds the defaults of the metadata's class. Tiled gives tiles no names, so a property may.
    pub(super) fn complete(&self, mut metadata: Metadata, used_as: &str) -> Metadata {
        if let Some(class) = self.class(&metadata.class, used_as) {
            add_missing(&mut metadata.properties, &class.defaults);
        }
        if let Some(name) = metadata.property("name").filter(|_| metadata.label().is_empty()) {
            metadata.name = name.text().unwrap_or_default().to_owned();
        }
        metadata
    }

    /// About how much memory a copy of a class's defaults takes.
    pub(super) fn bytes(&self, class: &str, used_as: &str) -> usize {
        self.class(class, used_as).map_or(0, |class| class.bytes)
    }

    /// About how much memory some properties will take, with the defaults of their classes.
    pub(super) fn bytes_in<'p>(&self, properties: impl IntoIterator<Item = &'p Property>) -> usize {
        let bytes = |it: &Property| {
            let own = it.name.len() + it.value.as_ref().map_or(0, Value::bytes);
            own + self.bytes(&it.custom, "property") + self.bytes_in(&it.parts)
        };
        properties.into_iter().map(bytes).sum()
    }

    /// The values of properties that are written in `file`, and may be the members `of` a class.
    fn resolve<'p>(
        &self,
        properties: impl IntoIterator<Item = &'p Property>,
        of: Option<&Class>,
        file: &Path,
    ) -> Properties {
        let named = properties.into_iter().filter(|it| !it.name.is_empty());
        named.map(|it| (it.name.clone(), self.value(it, of, file))).collect()
    }

    fn value(&self, property: &Property, of: Option<&Class>, file: &Path) -> Value {
        let declared = of.and_then(|class| class.members.get(&property.name)).unwrap_or(property);
        match &property.value {
            Some(value) => {
                let named =
                    self.enums.get(&declared.custom).and_then(|it| it.name(declared, value));
                named.unwrap_or_else(|| typed(&declared.kind, value, file))
            }
            None if property.kind == "list" => {
                Value::List(property.parts.iter().map(|it| self.value(it, None, file)).collect())
            }
            None => {
                let class = self.class(&declared.custom, "property");
                let mut members = self.resolve(&property.parts, class, file);
                // A member takes its defaults from the class around it, which has its own already.
                if let Some(class) = class.filter(|_| std::ptr::eq(declared, property)) {
                    add_missing(&mut members, &class.defaults);
                }
                Value::Table(members)
            }
        }
    }
}

impl Class {
    fn new(name: &str, uses: Option<Vec<String>>, members: Vec<Property>, file: &Path) -> Self {
        let members = members.into_iter().map(|it| (it.name.clone(), it)).collect();
        Self { name: name.into(), uses, file: file.into(), members, ..Self::default() }
    }
}

impl Enum {
    /// What a number stands for, as Tiled would write it if the enum were stored as text.
    fn name(&self, declared: &Property, value: &Value) -> Option<Value> {
        let number = value.number().filter(|it| declared.kind == "int" && *it >= 0.0)? as usize;
        if !self.is_flags {
            return self.values.get(number).cloned().map(Value::Text);
        }
        let set = self.values.iter().zip(0..32).filter(|(_, bit)| number >> bit & 1 == 1);
        Some(if number == 0 { UNSET } else { Value::Text(set.map(|it| it.0).join(",")) })
    }
}

/// Gives `own` the defaults that it lacks, and likewise the members of each class within it.
fn add_missing(own: &mut Properties, defaults: &Properties) {
    for (name, default) in defaults {
        match (own.get_mut(name), default) {
            (Some(Value::Table(own)), Value::Table(defaults)) => add_missing(own, defaults),
            (Some(_), _) => {}
            (None, _) => _ = own.insert(name.clone(), default.clone()),
        }
    }
}

/// The classes of objects and tiles as Tiled kept them before 1.9, in XML or JSON.
fn read_object_types(path: &Path, wanted_at: &Place, context: &mut Context) -> Result<Vec<Class>> {
    let file = context.text(path, wanted_at)?;
    let class = |name: Option<&str>, members| {
        let uses = ["object", "tile"].map(str::to_owned).into();
        Class::new(name.unwrap_or_default(), Some(uses), members, path)
    };
    if has_extension(path, "json") {
        let from_json =
            |it: &Json| class(it["name"].as_str(), Property::all_from_json(&it["properties"]));
        return Ok(read_json::<Vec<Json>>(&file)?.iter().map(from_json).collect());
    }
    let from_xml = |it: &Element| {
        class(it.get("name"), it.all("property").map(Element::to_property).collect())
    };
    Ok(super::parse(&file, "objecttypes", context)?.all("objecttype").map(from_xml).collect())
}

fn texts(list: &Json) -> Option<Vec<String>> {
    Some(list.as_array()?.iter().map(|it| it.as_str().unwrap_or_default().to_owned()).collect())
}
