//! Where the exits of a map lead. The loader finds the levels of other files, and checks each spawn.

use std::collections::{HashMap, HashSet};

use gamma_engine::{Spec, Value as FieldValue};
use gamma_files::resolve;

use super::Draft;
use crate::Context;
use crate::level::Archetype;
use crate::map::{Object, link_name};
use crate::map_names::MapNames;
use crate::metadata::Value;
use crate::roles::words::{destination, exit_links, properties_called};

/// The keys of the objects to which doors link, each with the first level that has one.
pub(super) type LinkedLevels = HashMap<String, usize>;

pub(super) fn linked_levels(drafts: &[Draft]) -> LinkedLevels {
    let doors = drafts.iter().flat_map(|draft| &draft.doors);
    let links: HashSet<_> = doors.flat_map(|(_, door)| exit_links(&door.metadata)).collect();
    let last_first = drafts.iter().enumerate().rev().filter(|_| !links.is_empty());
    let keys = last_first.flat_map(|(level, draft)| draft.keys.keys().map(move |key| (key, level)));
    let linked = keys.filter(|(key, _)| links.contains(key.as_str()));
    linked.map(|(key, level)| (key.clone(), level)).collect()
}

/// The name of the spawn at the point to which a door leads.
pub(super) fn point_name(door: &Object) -> String {
    link_name(&door.key) + "_destination"
}

/// Sets the `level` and `spawn` of each door that names either.
pub(super) fn connect(drafts: &mut [Draft], linked: &LinkedLevels, context: &mut Context) {
    let names = MapNames::new(drafts.iter().map(|draft| &draft.map));
    for from in 0..drafts.len() {
        for (at, door) in std::mem::take(&mut drafts[from].doors) {
            let Archetype { types, spec, place, .. } = &drafts[from].entities[at].archetype;
            let (of_type, place) = (context.types.complete(&types[0], Spec::new()), place.clone());
            let (level, spawn) = target(&door, &of_type, (drafts, from), (&names, linked), context);
            let spec = level.into_iter().fold(spec.clone(), |spec, it| spec.set("level", it));
            let spec = spawn.into_iter().fold(spec, |spec, it| spec.set("spawn", it));
            let (start, entity) = (drafts[from].spawns[0].1, &mut drafts[from].entities[at]);
            if !leads_on(&spec) && !leads_on(&of_type) && entity.area.overlap(start).is_some() {
                entity.archetype.types = vec!["region".into()];
                let message = "the character starts in this door, so it is no way out";
                context.diagnostics.note(place, message);
            }
            entity.archetype.spec = spec;
        }
    }
}

pub(super) fn leads_on(door: &Spec) -> bool {
    door.get("level").or(door.get("spawn")).is_some()
}

/// The level and the spawn that a door in level `from` names.
fn target(
    door: &Object,
    of_type: &Spec,
    (drafts, from): (&[Draft], usize),
    (names, linked): (&MapNames, &LinkedLevels),
    context: &mut Context,
) -> (Option<FieldValue>, Option<String>) {
    let (here, metadata) = (&drafts[from], &door.metadata);
    for key in exit_links(metadata) {
        // Tiled's ids are a map's own, while LDtk's are unique.
        let level = here.object(key).map(|_| from).or_else(|| linked.get(key).copied());
        if let Some(there) = level.map(|at| &drafts[at]).filter(|it| it.has_spawn(&link_name(key)))
        {
            return (Some(there.map.name.as_str().into()), Some(link_name(key)));
        }
    }
    let named = destination(metadata);
    let arrivals = properties_called(metadata, "arrival").filter(|&it| Some(it) != named);
    let arrival = arrivals.map(Value::name).find(|name| !name.is_empty());
    let in_file = named.and_then(|value| names.find(from, value, |path| context.has_file(path)));
    let is_here = |name: &String| here.has_spawn(name) && here.ids.get(&door.key) != Some(name);
    let level = match (named, in_file) {
        (None, _) => {
            return (None, arrival.filter(|it| of_type.get("level").is_some() || is_here(it)));
        }
        (Some(Value::Point(_)), _) => return (None, Some(point_name(door)).filter(is_here)),
        (_, Some(level)) => drafts[level].map.name.as_str().into(),
        (Some(Value::Text(name)), _) if is_here(name) => return (None, Some(name.clone())),
        (Some(Value::File(path)), _) => {
            let relative = pathdiff::diff_paths(path, resolve(here.map.place.path(), ""));
            relative.as_ref().unwrap_or(path).display().to_string().into()
        }
        (Some(&Value::Number(number)), _) if context.types.knows(&metadata.class) => number.into(),
        (Some(value), _) => value.name().into(),
    };
    (Some(level), arrival)
}

/// The level to which the goals of each lead: the next of its world, if the world is a list or that
/// level has a start of its own.
pub(super) fn successors(drafts: &[Draft]) -> Vec<Option<String>> {
    let successor = |(here, next): (&Draft, &Draft)| {
        let (from, to) = (here.map.in_world?, next.map.in_world?);
        let follows = from.plane.0 == to.plane.0 && (from.listed || !next.starts.is_empty());
        follows.then(|| next.map.name.clone())
    };
    drafts.iter().zip(&drafts[1..]).map(successor).chain([None]).collect()
}
