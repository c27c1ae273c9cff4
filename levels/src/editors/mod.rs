//! Tiled and LDtk files.

use std::path::Path;

use crate::Place;
use crate::draft::{Context, Draft};

/// The `[editors]` table of a game.
#[derive(Default, serde::Deserialize, schemars::JsonSchema)]
pub(crate) struct Overrides {}

/// Whether the extension is an editor's own.
pub(crate) fn opens(path: &Path) -> bool {
    ["tmx", "tmj", "world", "ldtk"].iter().any(|it| crate::files::has_extension(path, it))
}

/// Whether a `.json` file is an editor's.
pub(crate) fn is_map(json: &str) -> bool {
    json.contains("\"tiledversion\"")
}

/// The levels in an editor's file.
pub(crate) fn read(path: &Path, context: &mut Context) -> Vec<Draft> {
    context.mistakes.report(Place::file(path), "Tiled and LDtk files cannot be opened yet");
    Vec::new()
}
