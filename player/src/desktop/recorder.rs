//! Turns what was played into a tape or a scenario file.

use std::path::{Path, PathBuf};

use gamma_engine::{Game, World};
use gamma_levels::AppError;
use gamma_output::{Kind, Output};
use gamma_testing::scenario::{Recording, is_scenario};

/// The output for a recording: a scenario if `path` is named like one, and else a tape.
pub(super) fn output(path: &Path, game: &Game, inputs: &[PathBuf]) -> Result<Output, AppError> {
    let kind = if is_scenario(path) { Kind::Recording(None) } else { Kind::Tape(game.clone()) };
    Output::new(path, kind, inputs)
}

pub(super) fn write(run: Recording, path: &Path) -> Result<(), AppError> {
    let text = if is_scenario(path) { run.text(path)? } else { run.tape.to_text(run.game) };
    output(path, run.game, &[])?.write(text)
}

/// Writes a new scenario among the game's tests, if the tape really leads to the state `hash`. Gives
/// what to tell the player.
pub(super) fn write_new_scenario(run: Recording, hash: u64) -> Result<String, AppError> {
    let mut world = World::new(run.game);
    run.tape.iter().for_each(|inputs| world.step(inputs));
    if world.hash() != hash {
        let why = "No scenario written: this run was resumed, reloaded or very long";
        return Ok(format!("{why}. Restart the first level, or use --record"));
    }
    let level = run.level.unwrap_or(Path::new(""));
    let folder = if level.is_file() { level.parent().unwrap_or(level) } else { level };
    let folder = Some(folder.join("tests")).filter(|it| it.is_dir()).unwrap_or(folder.into());
    let path =
        gamma_output::unused_path(|number| folder.join(format!("recorded-{number}.test.toml")));
    run.save(&path).map(|()| format!("Wrote {}", path.display()))
}
