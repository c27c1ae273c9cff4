//! `gamma schema`.

use std::path::PathBuf;

use gamma_output::{Kind, Output};

use super::Status;
use crate::{App, AppError, output};

/// Prints a JSON Schema of level files and game.toml, for completion in editors
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Writes it here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        let schema = gamma_levels::schema(&app.blocks);
        match self.output {
            Some(path) => Output::new(&path, Kind::Schema, &[])?.write(schema)?,
            None => output::print(schema.trim_end())?,
        }
        Ok(Status::Success)
    }
}
