//! Where the exits of a map lead.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use gamma_engine::{Name, Spec, folded};

use super::Plot;
use super::things::link_name;
use super::words::Words;
use crate::draft::Context;
use crate::editors::library::folded_stem;
use crate::editors::marks::{Marks, Value};
use crate::{Diagnostics, resolve};

/// Properties that say where a door leads, and at which spawn it arrives.
const DESTINATIONS: &str = "level map to target destination dest next nextlevel nextmap tolevel tomap targetlevel targetmap goto scene room";
const ARRIVALS: &str = "spawn spawnid targetspawn tospawn entrance";

/// An exit that has yet to be told where it leads.
pub(super) struct Door {
    /// An index into its level's things.
    pub thing: usize,
    pub marks: Marks,
    /// Its type says where it leads.
    pub leads_on: bool,
}

/// The property that names another level, if there is one.
pub(super) fn destination(marks: &Marks) -> Option<&Value> {
    let named = marks
        .properties
        .iter()
        .filter(|(name, _)| Words::of(name).is(DESTINATIONS))
        .map(|(_, value)| value);
    marks.property("level").into_iter().chain(named).find(|value| !value.name().is_empty())
}

/// Sets the `level` and `spawn` of each door. `linked` is what [`linked_levels`] gave.
pub(super) fn connect(plots: &mut [Plot], linked: &HashMap<String, usize>, context: &mut Context) {
    let last_first = plots.iter().enumerate().rev();
    let by_name = &last_first.map(|(level, plot)| (folded(&plot.map.name), level)).collect();
    for from in 0..plots.len() {
        for door in std::mem::take(&mut plots[from].doors) {
            let spec = Signpost { plots, from, by_name, linked }.direct(&door, context);
            plots[from].settle_door(&door, spec, context.diagnostics);
        }
    }
}

/// The keys of the objects to which doors link, each with the first level that has one.
pub(super) fn linked_levels(plots: &[Plot]) -> HashMap<String, usize> {
    let doors = plots.iter().flat_map(|plot| &plot.doors);
    let links: HashSet<_> = doors.flat_map(|door| door.marks.links()).collect();
    let last_first = plots.iter().enumerate().rev().filter(|_| !links.is_empty());
    let keys = last_first.flat_map(|(level, plot)| plot.keys.keys().map(move |key| (key, level)));
    keys.filter(|(key, _)| links.contains(key.as_str()))
        .map(|(key, at)| (key.clone(), at))
        .collect()
}

/// The levels of a file, as seen from one of them.
struct Signpost<'a> {
    plots: &'a [Plot],
    from: usize,
    /// The first level of each folded name.
    by_name: &'a HashMap<Name, usize>,
    linked: &'a HashMap<String, usize>,
}

impl Signpost<'_> {
    /// The door's spec, with where it leads.
    fn direct(&self, door: &Door, context: &mut Context) -> Spec {
        let (plots, marks) = (self.plots, &door.marks);
        let piece = &plots[self.from].things[door.thing].piece;
        let spec = piece.spec.clone();
        if let Some((level, spawn)) = marks.links().find_map(|key| self.follow(key)) {
            return spec.set("level", &*plots[level].map.name).set("spawn", spawn);
        }
        let arrival = marks.properties.iter().find(|(name, _)| Words::of(name).is(ARRIVALS));
        let arrival = arrival.and_then(|(_, value)| value.text());
        let arriving = |spec: Spec, is_known: &dyn Fn(&str) -> bool| match arrival {
            Some(spawn) if is_known(spawn) => spec.set("spawn", spawn),
            _ => spec,
        };
        // What was written for this engine is handed on as it is, for the loader to check.
        let typed = context.types.knows(&marks.class);
        let Some(value) = destination(marks) else {
            return arriving(spec, &|spawn| {
                typed && !spawn.is_empty() || door.leads_on || plots[self.from].has_spawn(spawn)
            });
        };
        if let Some(&level) = self.by_name.get(&folded_stem(&value.name())) {
            let spec = spec.set("level", &*plots[level].map.name);
            arriving(spec, &|spawn| typed || plots[level].has_spawn(spawn))
        } else if let Some(file) = file_beside(plots[self.from].map.place.path(), value, context) {
            arriving(spec.set("level", file), &|_| typed)
        } else if typed && marks.property("level").is_some() {
            let level =
                value.number().map_or_else(|| value.name().into(), gamma_engine::Value::Number);
            arriving(spec.set("level", level), &|_| true)
        } else {
            let message =
                format!("there is no level `{}`, so this exit ends the game", value.name());
            context.diagnostics.note(piece.place.clone(), message);
            spec
        }
    }

    /// The level and the spawn of a linked object. Tiled's ids are a map's own, while LDtk's are unique.
    fn follow(&self, key: &str) -> Option<(usize, String)> {
        let own = self.plots[self.from].object(key).map(|_| self.from);
        let level = own.or_else(|| self.linked.get(key).copied())?;
        Some((level, link_name(key))).filter(|(_, spawn)| self.plots[level].has_spawn(spawn))
    }
}

impl Plot {
    fn settle_door(&mut self, door: &Door, spec: Spec, diagnostics: &mut Diagnostics) {
        let (start, thing) = (self.spawns[0].1, &mut self.things[door.thing]);
        let ends_game =
            !door.leads_on && ["level", "spawn"].iter().all(|field| spec.get(field).is_none());
        if ends_game && thing.area.overlap(start).is_some() {
            thing.piece.types = vec!["region".into()];
            let message = "the character starts in this door, so it is no way out";
            diagnostics.note(thing.piece.place.clone(), message);
        }
        thing.piece.spec = spec;
    }
}

/// The file that a destination names, from the map `here`. Games often name their exported copies,
/// so the folder and the extension may differ.
fn file_beside(here: &Path, value: &Value, context: &mut Context) -> Option<String> {
    let (written, source) = (value.name(), context.files.source());
    let exact = if let Value::File(path) = value { path.clone() } else { resolve(here, &written) };
    if let Some((folder, name)) = exact.parent().zip(exact.file_name())
        && context.library.folder(source, folder).names.contains(&*name.to_string_lossy())
    {
        let relative = pathdiff::diff_paths(&exact, resolve(here, ""));
        return Some(relative.map_or(written, |path| path.display().to_string()));
    }
    let is_foreign = |name: &str| Path::new(name).extension() != here.extension();
    let is_level = |name: &&String| {
        !is_foreign(name) || crate::editors::opens(name.as_ref()) || name.ends_with(".toml")
    };
    let folder = context.library.folder(source, &resolve(here, ""));
    folder
        .like(&written)
        .iter()
        .filter(is_level)
        .min_by_key(|name| (is_foreign(name), *name))
        .cloned()
}
