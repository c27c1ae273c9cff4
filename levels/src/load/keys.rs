//! The keys at the top of a level and of `game.toml`, and which belongs in which.

use crate::settings::GameTables;
use crate::{Diagnostics, Node};

/// The keys that both may have, besides those of a look.
const COMMON: [&str; 9] =
    ["$schema", "version", "name", "character", "types", "tiles", "music", "values", "rules"];
const OF_LEVEL: [&str; 2] = ["spawn", "entities"];
/// The keys of `game.toml` that a level may have in its place.
const OF_GAME: [&str; 10] = [
    "id",
    "players",
    "actions",
    "analog",
    "keys",
    "sounds",
    "flow",
    "menu",
    "language",
    "translations",
];
const OF_GAME_FILE: [&str; 2] = ["levels", "editors"];

/// Every key that is not a look's.
pub(super) fn all() -> Vec<&'static str> {
    [&COMMON[..], &OF_LEVEL, &OF_GAME, &OF_GAME_FILE].concat()
}

/// Reports each key that is in the wrong kind of file.
pub(super) fn check_placement(tables: GameTables, diagnostics: &mut Diagnostics) {
    let mut not_for_levels = OF_GAME_FILE.to_vec();
    if let Some(game) = tables.game {
        report_misplaced(game, &OF_LEVEL, "a level's file", diagnostics);
        game.get("tiles").into_iter().for_each(|tiles| tiles.check_keys(&["legend"], diagnostics));
        not_for_levels.extend(OF_GAME);
    }
    for root in tables.levels.iter().flatten().copied() {
        report_misplaced(root, &not_for_levels, "`game.toml`", diagnostics);
    }
}

fn report_misplaced(table: Node, keys: &[&str], home: &str, diagnostics: &mut Diagnostics) {
    for entry in table.entries().filter(|entry| keys.iter().any(|key| entry.is(key))) {
        diagnostics.report(entry.place(), format!("the key `{}` belongs in {home}", entry.key()));
    }
}
