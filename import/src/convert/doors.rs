//! Where the exits of a map lead.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use gamma_engine::Spec;
use gamma_files::{Diagnostics, resolve};

use super::Draft;
use crate::Context;
use crate::map::link_name;
use crate::map_names::MapNames;
use crate::metadata::{Metadata, Value};
use crate::roles::words::{destination, properties_called};

/// Properties that say at which spawn a door arrives.
const ARRIVALS: &str = "spawn spawnid targetspawn tospawn entrance";

/// The keys of the objects to which doors link, each with the first level that has one.
pub(super) type LinkedLevels = HashMap<String, usize>;

/// An exit that has yet to be told where it leads.
pub(super) struct Door {
    /// An index into its level's entities.
    pub entity: usize,
    pub metadata: Metadata,
    /// Its type says where it leads.
    pub leads_on: bool,
}

/// Sets the `level` and `spawn` of each door.
pub(super) fn connect(drafts: &mut [Draft], linked: &LinkedLevels, context: &mut Context) {
    let names = &MapNames::new(drafts.iter().map(|draft| &draft.map));
    for from in 0..drafts.len() {
        for door in std::mem::take(&mut drafts[from].doors) {
            let spec = DoorResolver { drafts, from, names, linked }.resolve_door(&door, context);
            drafts[from].finish_door(&door, spec, context.diagnostics);
        }
    }
}

pub(super) fn linked_levels(drafts: &[Draft]) -> LinkedLevels {
    let doors = drafts.iter().flat_map(|draft| &draft.doors);
    let links: HashSet<_> = doors.flat_map(|door| door.metadata.links()).collect();
    let last_first = drafts.iter().enumerate().rev().filter(|_| !links.is_empty());
    let keys = last_first.flat_map(|(level, draft)| draft.keys.keys().map(move |key| (key, level)));
    let linked = keys.filter(|(key, _)| links.contains(key.as_str()));
    linked.map(|(key, level)| (key.clone(), level)).collect()
}

/// Finds where the doors of level `from` lead, among the levels of its file.
struct DoorResolver<'a> {
    drafts: &'a [Draft],
    from: usize,
    names: &'a MapNames,
    linked: &'a LinkedLevels,
}

impl DoorResolver<'_> {
    /// The door's spec, with where it leads.
    fn resolve_door(&self, door: &Door, context: &mut Context) -> Spec {
        let (drafts, metadata) = (self.drafts, &door.metadata);
        let archetype = &drafts[self.from].entities[door.entity].archetype;
        let spec = archetype.spec.clone();
        if let Some((level, spawn)) = metadata.links().find_map(|key| self.follow(key)) {
            return spec.set("level", &*drafts[level].map.name).set("spawn", spawn);
        }
        let arrival = properties_called(metadata, ARRIVALS).next().and_then(Value::text);
        let arriving = |spec: Spec, is_known: &dyn Fn(&str) -> bool| match arrival {
            Some(spawn) if is_known(spawn) => spec.set("spawn", spawn),
            _ => spec,
        };
        // What was written for this engine is handed on as it is, for the loader to check.
        let typed = context.types.knows(&metadata.class);
        let Some(value) = destination(metadata) else {
            return arriving(spec, &|spawn| {
                typed && !spawn.is_empty() || door.leads_on || drafts[self.from].has_spawn(spawn)
            });
        };
        if let Some(level) = self.names.find(self.from, value, |path| context.has_file(path)) {
            let spec = spec.set("level", &*drafts[level].map.name);
            arriving(spec, &|spawn| typed || drafts[level].has_spawn(spawn))
        } else if let Some(file) = file_beside(drafts[self.from].map.place.path(), value, context) {
            arriving(spec.set("level", file), &|_| typed)
        } else if typed && metadata.property("level").is_some() {
            let level =
                value.number().map_or_else(|| value.name().into(), gamma_engine::Value::Number);
            arriving(spec.set("level", level), &|_| true)
        } else {
            let message =
                format!("there is no level `{}`, so this exit ends the game", value.name());
            context.diagnostics.note(archetype.place.clone(), message);
            spec
        }
    }

    /// The level and the spawn of a linked object. Tiled's ids are a map's own, while LDtk's are unique.
    fn follow(&self, key: &str) -> Option<(usize, String)> {
        let own = self.drafts[self.from].object(key).map(|_| self.from);
        let level = own.or_else(|| self.linked.get(key).copied())?;
        Some((level, link_name(key))).filter(|(_, spawn)| self.drafts[level].has_spawn(spawn))
    }
}

impl Draft {
    fn finish_door(&mut self, door: &Door, spec: Spec, diagnostics: &mut Diagnostics) {
        let (start, entity) = (self.spawns[0].1, &mut self.entities[door.entity]);
        let ends_game =
            !door.leads_on && ["level", "spawn"].iter().all(|field| spec.get(field).is_none());
        if ends_game && entity.area.overlap(start).is_some() {
            entity.archetype.types = vec!["region".into()];
            let message = "the character starts in this door, so it is no way out";
            diagnostics.note(entity.archetype.place.clone(), message);
        }
        entity.archetype.spec = spec;
    }
}

/// The file that a destination names, from the map `here`. Games often name their exported copies,
/// so the folder and the extension may differ.
fn file_beside(here: &Path, value: &Value, context: &mut Context) -> Option<String> {
    let (written, source) = (value.name(), context.files.source());
    let exact = if let Value::File(path) = value { path.clone() } else { resolve(here, &written) };
    if context.has_file(&exact) {
        let relative = pathdiff::diff_paths(&exact, resolve(here, ""));
        return Some(relative.map_or(written, |path| path.display().to_string()));
    }
    let is_foreign = |name: &str| Path::new(name).extension() != here.extension();
    let is_level = |name: &&String| {
        !is_foreign(name) || crate::opens(name.as_ref()) || name.ends_with(".toml")
    };
    let alike =
        context.cache.folders.like(source, &resolve(here, ""), &written).iter().filter(is_level);
    alike.min_by_key(|name| (is_foreign(name), *name)).cloned()
}
