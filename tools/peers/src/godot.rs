//! Godot 3, as a program of its own, running the scripts in `godot/`.

use std::path::Path;
use std::process::Command;

use crate::race::{Outcome, require};

const PROGRAM: &str = "godot3-server";
/// Beyond this size a race takes it many minutes, and its 32-bit positions drift.
pub(crate) const MAX_SIZE: usize = 10_000;

/// A command that runs `script` as fast as it can, on `work`, which is written into `folder`.
pub(crate) fn command(script: &str, work: &serde_json::Value, folder: &Path) -> Outcome<Command> {
    let file = folder.join("work.json");
    std::fs::write(&file, work.to_string())?;
    let mut godot = Command::new(PROGRAM);
    godot.args(["--path", concat!(env!("CARGO_MANIFEST_DIR"), "/godot")]);
    godot.args(["--fixed-fps", "60", "--script", script, "--"]).arg(file);
    Ok(godot)
}

/// What `command` prints, if it succeeds.
pub(crate) fn output_of(command: &mut Command) -> Outcome<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("{program}: {error}"))?;
    let [printed, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    require(output.status.success(), format!("{program} failed\n{printed}{errors}"))?;
    Ok(printed.into_owned())
}
