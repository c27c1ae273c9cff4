//! Turns what was played into a tape or a scenario file.

use std::path::{Path, PathBuf};

use gamma_engine::{Game, World};
use gamma_levels::Tape;
use gamma_output::{Kind, Output};
use gamma_testing::scenario::{self, Recording};

use super::worker::Outcome;
use crate::PlayError;

/// What a recording at `path` is written as.
pub(super) fn kind_of(path: &Path, game: &Game) -> Kind {
    if scenario::is_scenario(path) {
        Kind::Recording { expectations: None }
    } else {
        Kind::Tape(game.clone())
    }
}

/// A copy of what was played, for another thread to write.
pub(super) struct RecordedRun {
    /// Where the game is on the disk.
    pub(super) level: Option<PathBuf>,
    pub(super) game: Game,
    pub(super) tape: Tape,
}

impl RecordedRun {
    /// Writes a scenario if `path` is named like one, and else a tape.
    pub(super) fn write(&self, path: &Path) -> Result<(), PlayError> {
        let (level, game, tape) = (self.level.as_deref(), &self.game, &self.tape);
        let text = match scenario::is_scenario(path) {
            true => Recording { level, game, tape, expectations: None }.text(path),
            false => tape.to_text(game),
        };
        let output = Output::new(path, kind_of(path, game), &[]);
        output.and_then(|output| output.write(text)).map_err(PlayError::other)
    }

    /// Writes a new scenario among the game's tests, if the tape really leads to the state `hash`.
    pub(super) fn write_new_scenario(&self, hash: u64) -> Outcome {
        let mut world = World::new(&self.game);
        self.tape.iter().for_each(|inputs| world.step(inputs));
        if world.hash() != hash {
            let why = "No scenario written: this run was resumed, reloaded or very long";
            return Ok(Some(format!("{why}. Restart the first level, or use --record")));
        }
        let level = self.level.as_deref().unwrap_or(Path::new(""));
        let folder = if level.is_file() { level.parent().unwrap_or(level) } else { level };
        let folder = Some(folder.join("tests")).filter(|it| it.is_dir()).unwrap_or(folder.into());
        let mut paths = (1..).map(|number| folder.join(format!("recorded-{number}.test.toml")));
        let path =
            paths.find(|path| path.symlink_metadata().is_err()).expect("the numbers never end");
        self.write(&path).map(|()| Some(format!("Wrote {}", path.display())))
    }
}
