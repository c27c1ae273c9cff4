//! `gamma import`.

use std::path::PathBuf;

use gamma_output::{Kind, Output};

use super::Status;
use crate::output::{self, outln};
use crate::{App, AppError};

/// Writes a game.toml beside a Tiled or LDtk file, with every guess as a line to edit
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A Tiled or LDtk file, or a folder of them
    map: PathBuf,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        let map = Some(self.map.as_path());
        let (path, text) =
            gamma_levels::game_file_for(&mut app.files(map), &self.map, &app.blocks)?;
        let loaded = app.open(map)?;
        Output::by_default(&path, Kind::New, &[])?.write(text)?;
        let warnings = loaded.map_warnings();
        warnings
            .iter()
            .chain(loaded.notes.iter().filter(|it| it.is_warning))
            .for_each(output::remark);
        let (path, map) = (path.display(), self.map.display());
        outln!("wrote {path}\nsee what it says with: gamma render {map} --roles -o roles.png")?;
        Ok(Status::Success)
    }
}
