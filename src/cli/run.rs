//! `gamma run`.

use std::path::PathBuf;

use gamma_engine::World;

use super::{Status, read_tape};
use crate::{App, Failure, output};

/// Steps a game with no window
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A level or a game's folder
    path: Option<PathBuf>,
    /// The tape to play
    #[arg(long, value_name = "TAPE")]
    inputs: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, Failure> {
        let game = app.open(self.path.as_deref())?.game;
        let mut world = World::new(&game);
        read_tape(self.inputs.as_deref(), &game)?.iter().for_each(|inputs| world.step(inputs));
        output::print(format_args!("{world:?}"))?;
        Ok(Status::Success)
    }
}
