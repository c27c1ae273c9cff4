//! The names of the maps in one file, and the map that a door means by a name or a path.
//!
//! Two maps of a Tiled world may have one file name, and two worlds of an LDtk project may each
//! have a `Level_0`. Such maps are named in full, as `cave/room1`, so that no two share a name.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gamma_engine::{Name, folded};
use gamma_files::resolve;
use itertools::Itertools;

use crate::folders::folded_stem;
use crate::map::Map;
use crate::metadata::Value;

/// Renames each map that shares its name with another.
pub(crate) fn tell_apart(maps: &mut [Map], full_name: impl Fn(&Map) -> String) {
    let uses = maps.iter().map(|map| folded(&map.name)).counts();
    for map in maps.iter_mut().filter(|map| uses[&folded(&map.name)] > 1) {
        map.name = full_name(map);
    }
}

/// Finds maps by what a door says.
pub(crate) struct MapNames {
    /// Each map's file and its name.
    maps: Vec<(PathBuf, PathBuf)>,
    /// Indices into `maps`, by the folded last part of the name.
    by_name: HashMap<Name, Vec<usize>>,
}

impl MapNames {
    pub(crate) fn new<'a>(maps: impl Iterator<Item = &'a Map>) -> Self {
        let (mut names, mut by_name) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for (index, map) in maps.enumerate() {
            let last = map.name.rsplit('/').next().unwrap_or_default();
            by_name.entry(folded(last)).or_default().push(index);
            names.push((map.place.path().to_owned(), PathBuf::from(&map.name)));
        }
        Self { maps: names, by_name }
    }

    /// The map that a door in map `from` names. Games often name their exported copies, so the
    /// folder and the extension may differ, unless the file that is named `exists` and is of the
    /// map's own kind. Of several, the one at that path wins, and then the one beside `from`.
    pub(crate) fn find(
        &self,
        from: usize,
        value: &Value,
        exists: impl FnOnce(&Path) -> bool,
    ) -> Option<usize> {
        let ((here, own_name), written) = (&self.maps[from], value.name());
        let path = if let Value::File(path) = value { path } else { &resolve(here, &written) };
        let (bare_path, bare_name) = (path.with_extension(""), resolve("".as_ref(), &written));
        let fitness = |&index: &usize| {
            let (file, name) = &self.maps[index];
            let is_named =
                name.parent() != Some("".as_ref()) && *name == bare_name.with_extension("");
            (file.with_extension("") == bare_path, is_named, name.parent() == own_name.parent())
        };
        let best =
            self.by_name.get(&folded_stem(&written))?.iter().copied().rev().max_by_key(fitness)?;
        let file = &self.maps[best].0;
        let is_another = file != path && file.extension() == path.extension() && exists(path);
        (!is_another).then_some(best)
    }
}
