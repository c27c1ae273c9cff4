//! Where the exits of a map lead. The loader finds the levels of other files, and checks each spawn.

use std::collections::{HashMap, HashSet};

use gamma_engine::{Spec, Value as FieldValue};
use gamma_files::resolve;

use super::Draft;
use crate::Context;
use crate::map::{Object, link_name};
use crate::map_names::MapNames;
use crate::metadata::Value;
use crate::roles::words::{destination, properties_called};

/// The keys of the objects to which doors link, each with the first level that has one.
pub(super) type LinkedLevels = HashMap<String, usize>;

pub(super) fn linked_levels(drafts: &[Draft]) -> LinkedLevels {
    let doors = drafts.iter().flat_map(|draft| &draft.doors);
    let links: HashSet<_> = doors.flat_map(|(_, door)| door.metadata.links()).collect();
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
        for (entity, door) in std::mem::take(&mut drafts[from].doors) {
            let (here, metadata) = (&drafts[from], &door.metadata);
            let in_file = |level: usize| Some(FieldValue::from(&*drafts[level].map.name));
            // Tiled's ids are a map's own, while LDtk's are unique.
            let link = metadata.links().find_map(|key| {
                let level = here.object(key).map(|_| from).or_else(|| linked.get(key).copied())?;
                drafts[level]
                    .has_spawn(&link_name(key))
                    .then(|| (in_file(level), Some(link_name(key))))
            });
            let named = destination(metadata);
            let arrivals = properties_called(metadata, "arrival").filter(|&it| Some(it) != named);
            let arrival = arrivals.map(Value::name).find(|name| !name.is_empty());
            let own = |spawn: Option<String>| (None, spawn.filter(|it| here.has_spawn(it)));
            let archetype = &here.entities[entity].archetype;
            let complete = |spec| context.types.complete(&archetype.types[0], spec);
            let of_type = complete(Spec::new());
            let (level, spawn) = link.unwrap_or_else(|| match named {
                None if of_type.get("level").is_some() => (None, arrival),
                None => own(arrival),
                Some(Value::Point(_)) => own(Some(point_name(&door))),
                Some(value)
                    if let Some(level) = names.find(from, value, |path| context.has_file(path)) =>
                {
                    (in_file(level), arrival)
                }
                Some(Value::Text(name))
                    if here.has_spawn(name) && here.ids.get(&door.key) != Some(name) =>
                {
                    own(Some(name.clone()))
                }
                Some(Value::File(path)) => {
                    let relative = pathdiff::diff_paths(path, resolve(here.map.place.path(), ""));
                    (Some(relative.as_ref().unwrap_or(path).display().to_string().into()), arrival)
                }
                Some(&Value::Number(number)) if context.types.knows(&metadata.class) => {
                    (Some(number.into()), arrival)
                }
                Some(value) => (Some(value.name().into()), arrival),
            });
            let fields = [("level", level), ("spawn", spawn.map(FieldValue::from))];
            let ends_game =
                fields.iter().all(|(name, it)| it.is_none() && of_type.get(name).is_none());
            let (start, entity) = (drafts[from].spawns[0].1, &mut drafts[from].entities[entity]);
            for (name, value) in fields.into_iter().filter_map(|(name, it)| Some((name, it?))) {
                entity.archetype.spec = std::mem::take(&mut entity.archetype.spec).set(name, value);
            }
            if ends_game && entity.area.overlap(start).is_some() {
                entity.archetype.types = vec!["region".into()];
                let message = "the character starts in this door, so it is no way out";
                context.diagnostics.note(entity.archetype.place.clone(), message);
            }
        }
    }
}

/// Gives each level the one to which its exits lead if neither they nor the game's `door` name any:
/// the next of its world, if the world is a list or that level has a start of its own.
pub(super) fn find_successors(drafts: &mut [Draft], door: &Spec) {
    for at in (1..drafts.len()).filter(|_| door.get("level").or(door.get("spawn")).is_none()) {
        if let [Some(here), Some(there)] = [at - 1, at].map(|at| drafts[at].map.in_world)
            && here.plane.0 == there.plane.0
            && (here.listed || !drafts[at].starts.is_empty())
        {
            drafts[at - 1].next = Some(drafts[at].map.name.clone());
        }
    }
}
