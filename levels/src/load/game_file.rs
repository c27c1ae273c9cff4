//! The `game.toml` that says outright what was guessed about a map.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use gamma_engine::{Blocks, Spec};
use gamma_files::tidy;
use gamma_import::{Context, Guesses};
use itertools::Itertools;

use super::locate::{Project, game_file_in, level_files_in};
use super::sources::Sources;
use super::types::Types;
use super::vocabulary::Vocabulary;
use super::{default_name, load, open_levels};
use crate::{Diagnostics, Files, Place};

/// The path and the text of a `game.toml` for a Tiled or LDtk file, or for a folder of them.
///
/// It has a line for every guess, and with it the game plays just as it does without.
pub fn game_file_for(
    files: &mut Files,
    path: &Path,
    blocks: &Blocks,
) -> Result<(PathBuf, String), Diagnostics> {
    let refusal = |message: String| Err(Place::file(path).diagnostic(message).into());
    let diagnostics = &mut Diagnostics::default();
    let project = Project::locate(files, path, diagnostics)?;
    let beside = || game_file_in(files.source(), &project.folder);
    let owner = project.shared.as_ref().map(|game| game.root().file().path().to_owned());
    if let Some(existing) = owner.or_else(beside) {
        let existing = existing.display();
        return refusal(format!(
            "`{existing}` is there already; edit its `[editors]`, or delete it"
        ));
    }
    load(files, path, blocks)?;

    let vocabulary = Vocabulary::new(blocks);
    let types = Types::read(None, &vocabulary, diagnostics);
    let mut context = Context::new(files, diagnostics, None, &types, Spec::new());
    context.guesses = Some(Guesses::default());
    let mut sources = Sources::default();
    open_levels(&project, None, &mut sources, &mut context);
    let Some(guesses) = context.guesses.filter(|_| sources.first_map().is_some()) else {
        return refusal("this is no Tiled or LDtk file, so nothing about it is guessed".into());
    };

    let quoted = |text: &str| toml::Value::from(text.replace(char::is_control, " ")).to_string();
    let entry = |level: &PathBuf| {
        let relative = pathdiff::diff_paths(level, &project.folder);
        quoted(&relative.as_ref().unwrap_or(level).to_string_lossy().replace('\\', "/"))
    };
    let name = quoted(&default_name(files, &project, &sources));
    let mut text = format!("version = 1\nname = {name}\nlevels = [\n");
    for level in sources.levels.iter().map(|level| &level.path).dedup() {
        _ = writeln!(text, "    {},", entry(level));
    }
    // The folder's other maps may be drafts, or broken, so they are only offered.
    for other in level_files_in(files, &project.folder) {
        if sources.at_path(&other).is_none() && other.extension() == path.extension() {
            _ = writeln!(text, "    # {},", entry(&other));
        }
    }
    Ok((tidy(&project.folder.join("game.toml")), text + "]\n\n" + &guesses.to_toml()))
}
