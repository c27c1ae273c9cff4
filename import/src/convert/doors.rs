//! Where the exits of a map lead. The loader finds the levels of other files, and checks each spawn.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use gamma_engine::{Spec, Value as FieldValue};
use gamma_files::{Diagnostics, resolve};

use super::Draft;
use crate::map::{Map, Object, link_name};
use crate::map_names::MapNames;
use crate::metadata::Value;
use crate::roles::words::{destination, exit_links, properties_called};

/// The keys of the objects to which doors link, each with the first level that has one.
pub(super) type LinkedLevels<'m> = HashMap<&'m str, usize>;

pub(super) fn linked_levels<'m>(drafts: &[Draft<'m>]) -> LinkedLevels<'m> {
    let doors = drafts.iter().flat_map(|draft| &draft.doors);
    let links: HashSet<_> = doors.flat_map(|(_, door)| exit_links(&door.metadata)).collect();
    let last_first = drafts.iter().enumerate().rev().filter(|_| !links.is_empty());
    let keys = last_first.flat_map(|(level, it)| it.objects.keys().map(move |&key| (key, level)));
    keys.filter(|(key, _)| links.contains(key)).collect()
}

/// The name of the spawn at the point to which a door leads.
pub(super) fn point_name(door: &Object) -> String {
    link_name(&door.key) + "_destination"
}

/// Sets the `level` and `spawn` of each door that names either.
pub(super) fn connect(
    drafts: &mut [Draft],
    linked: &LinkedLevels,
    has_file: &mut dyn FnMut(&Path) -> bool,
    diagnostics: &mut Diagnostics,
) {
    let names = MapNames::new(drafts.iter().map(|draft| draft.map));
    for from in 0..drafts.len() {
        for (at, door) in std::mem::take(&mut drafts[from].doors) {
            let (here, block) = (&drafts[from], &drafts[from].entities[at].0.types[0]);
            let of_type = here.classifier.types.complete(block, Spec::new());
            // Tiled's ids are a map's own, while LDtk's are unique.
            let owner = |key| here.object(key).map(|_| from).or_else(|| linked.get(key).copied());
            let by_link = exit_links(&door.metadata).find_map(|key| {
                let (there, spawn) = (&drafts[owner(key)?], link_name(key));
                there.has_spawn(&spawn).then(|| (Some(there.map.name.as_str().into()), Some(spawn)))
            });
            let find = |name| Some(drafts[names.find(from, name, &mut *has_file)?].map);
            let in_file = destination(&door.metadata).and_then(find);
            let (level, spawn) = by_link.unwrap_or_else(|| target(here, door, &of_type, in_file));
            let start = here.spawns[0].1;
            let (archetype, area) = &mut drafts[from].entities[at];
            let spec = level.into_iter().fold(archetype.spec.clone(), |to, it| to.set("level", it));
            archetype.spec = spawn.into_iter().fold(spec, |to, it| to.set("spawn", it));
            if !leads_on(&archetype.spec) && !leads_on(&of_type) && area.overlap(start).is_some() {
                archetype.types = vec!["region".into()];
                let message = "the character starts in this door, so it is no way out";
                diagnostics.note(door.place.clone(), message);
            }
        }
    }
}

pub(super) fn leads_on(door: &Spec) -> bool {
    door.get("level").or(door.get("spawn")).is_some()
}

/// A level and a spawn in it.
type Target = (Option<FieldValue>, Option<String>);

/// Where the names in a door's properties lead. `in_file` is the map of this file that they name.
fn target(here: &Draft, door: &Object, of_type: &Spec, in_file: Option<&Map>) -> Target {
    let (named, metadata) = (destination(&door.metadata), &door.metadata);
    let arrivals = properties_called(metadata, "arrival").filter(|&it| Some(it) != named);
    let arrival = arrivals.map(Value::name).find(|name| !name.is_empty());
    let is_here = |name: &String| here.has_spawn(name) && here.id(&door.key) != Some(name);
    let has_level = of_type.get("level").is_some();
    let level = match named {
        None => return (None, arrival.filter(|it| has_level || is_here(it))),
        Some(Value::Point(_)) => return (None, Some(point_name(door)).filter(is_here)),
        _ if let Some(map) = in_file => map.name.as_str().into(),
        Some(Value::Text(name)) if is_here(name) => return (None, Some(name.clone())),
        Some(Value::File(path)) => {
            let relative = pathdiff::diff_paths(path, resolve(here.map.place.path(), ""));
            relative.as_ref().unwrap_or(path).display().to_string().into()
        }
        Some(&Value::Number(it)) if here.classifier.types.knows(&metadata.class) => it.into(),
        Some(value) => value.name().into(),
    };
    (Some(level), arrival)
}

/// Leads the goals of each level to the next of its world, if the world is a list or that level has
/// a start of its own.
pub(super) fn find_successors(drafts: &mut [Draft]) {
    for at in 1..drafts.len() {
        let (next, has_start) = (drafts[at].map, drafts[at].start.is_some());
        let worlds = drafts[at - 1].map.in_world.zip(next.in_world);
        let shared = worlds.filter(|(a, b)| a.plane.0 == b.plane.0 && (a.listed || has_start));
        drafts[at - 1].next = shared.map(|_| &*next.name);
    }
}
