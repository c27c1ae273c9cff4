//! `gamma play`.

use std::path::PathBuf;

use super::Status;
use crate::backend::Backend;
use crate::{App, AppError};

/// Plays a game in a window
#[derive(clap::Args)]
#[command(after_help = "\
Keys: arrows or WASD move, Space or Z jumps, X or Shift dashes, C fires, Escape pauses.
F2 swaps the renderer, F3 shows the debug overlay, F5 restarts the level, F6 freezes, F7 steps,
F8 rewinds, F9 writes a scenario file, F11 fills the screen. Saved files show up at once.")]
pub(super) struct Arguments {
    /// A level or a game's folder
    path: Option<PathBuf>,
    /// Starts in this level of the game, and leaves its saved progress alone
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// What draws the window
    #[arg(long, value_enum, ignore_case = true, default_value = "auto")]
    renderer: Backend,
    /// Writes what is played to this tape, or scenario if it ends in `.test.toml`
    #[arg(long, value_name = "TAPE")]
    record: Option<PathBuf>,
    /// Plays this tape, and then closes
    #[arg(long, value_name = "TAPE")]
    inputs: Option<PathBuf>,
}

impl Arguments {
    #[cfg(feature = "window")]
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        let options = crate::play::Options {
            path: self.path.as_deref(),
            record: self.record.as_deref(),
            inputs: self.inputs.as_deref(),
            saves: crate::play::saves_folder(),
        };
        let app = app.clone().starting_in(self.level.as_deref());
        crate::play::play(&app, &options, self.renderer).map(|()| Status::Success)
    }

    #[cfg(not(feature = "window"))]
    pub(super) fn execute(self, _: &App) -> Result<Status, AppError> {
        Err("this program was built without the `window` feature; `run`, `render` and `test` need none"
            .into())
    }
}
