//! The files that doors lead to: those beside a lone level, and the next of a game's maps.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use gamma_engine::{Name, Value, folded};
use gamma_import::Context;
use itertools::Itertools;

use super::locate::{is_level_file, level_files_in};
use super::sources::{Content, LevelSource, Sources, file_names, index, stem};
use crate::{Document, Files, Kind, Node, Place, resolve};

/// Adds every file that can be reached through doors from the levels that are already open.
pub(super) fn follow(sources: &mut Sources, folder: &Path, context: &mut Context) {
    let (mut siblings, mut broken) = (None, HashSet::new());
    let mut from = 0;
    while let Some(source) = sources.levels.get(from) {
        let is_map = source.imported().is_some();
        for destination in destinations(source) {
            let names = sources.levels[from].spellings(&destination);
            let is_here = match destination.as_text() {
                Some(name) => {
                    sources.in_own_file(name, from).is_some()
                        || names.first().is_some_and(|name| !sources.named(name, from).is_empty())
                }
                None => sources.is_inline(),
            };
            if is_here || context.budget.is_spent() {
                continue;
            }
            let siblings =
                siblings.get_or_insert_with(|| Siblings::in_folder(folder, context.files));
            let path = sources.levels[from].own_file();
            let file = siblings.find(&destination, &names, path, context.files);
            if let Some(file) =
                file.filter(|it| sources.at_path(it).is_none() && !broken.contains(it))
            {
                let file = (file.clone(), Place::file(file));
                if !is_map {
                    sources.open(&file, context);
                } else if !sources.try_to_open(&file, context) {
                    broken.insert(file.0);
                }
            }
        }
        from += 1;
    }
    sources.siblings = siblings.map(|siblings| siblings.paths);
}

/// Leads the goals of each Tiled map to the one that follows it in the game. With a `game.toml`
/// that takes `next_map = true`, since the game's tapes may count on a goal to end it.
pub(super) fn lead_to_next_maps(sources: &mut Sources, has_game_file: bool, context: &mut Context) {
    let is_wanted = context.next_map.or((!has_game_file).then_some(true));
    let is_map = |level: &LevelSource| level.imported().is_some_and(|it| it.path == level.path);
    for at in (1..sources.levels.len()).filter(|_| is_wanted != Some(false)) {
        if let [.., here, next] = &mut sources.levels[..=at]
            && is_map(here)
            && is_map(next)
            && let Content::Imported(map) = &mut here.content
            && map.has_goal()
        {
            if is_wanted.is_none() {
                let message = format!(
                    "an exit here ends the game, though `{}` follows; \
                    set `next_map` in `[editors]` to say whether it leads there",
                    next.name
                );
                return context.diagnostics.warn(map.place.clone(), message);
            }
            map.lead_goals_to(&next.path_within(&resolve(&here.path, "")));
        }
    }
}

/// Each value that a level writes as the `level` of a door or in a rule's `go`, once.
fn destinations(source: &LevelSource) -> Vec<Value> {
    let mut found = Vec::new();
    if let Some(imported) = source.imported() {
        found.extend(imported.archetypes.iter().filter_map(|it| it.spec.get("level").cloned()));
    }
    let parts = ["entities", "types", "tiles"].into_iter();
    parts.filter_map(|key| source.root()?.get(key)).for_each(|part| gather(part, &mut found));
    let of_rules = source.root().into_iter().flat_map(|root| super::rules::gather(root, "go"));
    found.extend(of_rules.map(Value::from));
    found.into_iter().unique().collect()
}

fn gather(node: Node, found: &mut Vec<Value>) {
    found.extend(node.get("level").and_then(|level| match level.kind() {
        Kind::Text(name) => Some(name.into()),
        Kind::Number(number) => Some(number.into()),
        _ => None,
    }));
    let inner = node.items().chain(node.entries().map(|entry| entry.value()));
    inner.for_each(|node| gather(node, found));
}

/// The level files beside a lone level. The maps give the first that has each folded name.
struct Siblings {
    paths: Vec<PathBuf>,
    by_file_name: HashMap<Name, usize>,
    /// Made only if it is needed, since that takes reading them all.
    by_level_name: Option<HashMap<Name, usize>>,
}

impl Siblings {
    fn in_folder(folder: &Path, files: &mut Files) -> Self {
        let paths = level_files_in(files, folder);
        let last_first = paths.iter().enumerate().rev();
        let by_file_name =
            last_first.flat_map(|(at, path)| file_names(path).map(|name| (name, at))).collect();
        Self { paths, by_file_name, by_level_name: None }
    }

    /// The file that a door in the file `from` means, given the spellings of its destination.
    fn find(
        &mut self,
        destination: &Value,
        names: &[String],
        from: &Path,
        files: &mut Files,
    ) -> Option<PathBuf> {
        for name in names {
            let exact = resolve(from, name);
            if is_level_file(files.source(), &exact) && files.check(&exact).is_ok() {
                return Some(exact);
            } else if let Some(&at) = self.by_file_name.get(&folded(name)) {
                return Some(self.paths[at].clone());
            }
        }
        let Value::Text(name) = destination else {
            return self.paths.get(index(destination)?).cloned();
        };
        let last_first = self.paths.iter().enumerate().rev();
        let index = || last_first.map(|(at, path)| (level_name(path, files), at)).collect();
        let at = self.by_level_name.get_or_insert_with(index).get(&folded(name))?;
        Some(self.paths[*at].clone())
    }
}

/// A level's folded name. The file is not recorded as read, since it may be no part of the game.
fn level_name(path: &Path, files: &Files) -> Name {
    let document =
        (!gamma_import::opens(path)).then(|| Document::open(&mut Files::new(files.source()), path));
    let document = document.and_then(Result::ok);
    let stated = document.as_ref().and_then(|document| document.root().get("name")?.text());
    folded(stated.unwrap_or(stem(path)))
}
