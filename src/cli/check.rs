//! `gamma check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gamma_engine::{Game, Level};
use gamma_levels::{Diagnostics, Files, Note, holds_game};
use gamma_testing::scenario::{self, Runner, is_scenario};

use super::{Status, is_game_file, read_tape};
use crate::output::{self, outln};
use crate::{App, AppError};

/// Reports every mistake in levels, games, tapes and scenarios
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files, or folders to search. A tape is checked against the game named before it
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        let mut checker = Checker {
            app,
            runner: Runner::new(app.clone(), false),
            mistakes: Diagnostics::default(),
            notes: BTreeSet::new(),
            named_game: None,
            status: Status::Success,
        };
        match (&self.paths[..], app.on_disk(None)) {
            ([], None) => checker.file(None)?,
            ([], Some(own)) => checker.path(own)?,
            (paths, _) => paths.iter().try_for_each(|path| checker.path(path))?,
        }
        checker.notes.iter().map(|(_, note)| note).for_each(output::remark);
        checker.mistakes.into_result(checker.status).map_err(AppError::from)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Warning,
    /// A note on a respawn point that kills.
    Deadly,
    Routine,
}

fn ranked(note: &Note) -> (Urgency, String) {
    (if note.is_warning { Urgency::Warning } else { Urgency::Routine }, note.to_string())
}

struct Checker<'a> {
    app: &'a App,
    runner: Runner,
    /// Gathered, so that a level's mistake is shown once however many files lead to it.
    mistakes: Diagnostics,
    /// Those on what looks wrong come first.
    notes: BTreeSet<(Urgency, String)>,
    named_game: Option<Game>,
    status: Status,
}

impl Checker<'_> {
    fn path(&mut self, path: &Path) -> Result<(), AppError> {
        if !path.is_dir() {
            return self.file(Some(path));
        }
        let files = scenario::files_in(path).collect::<Result<Vec<_>, _>>()?;
        let is_game = |it: &&PathBuf| {
            is_game_file(it) && holds_game(&Path::new(".").join(it).with_file_name(""))
        };
        let games: Vec<_> = files.iter().filter(is_game).collect();
        let others: Vec<_> = files.iter().filter(|it| is_scenario(it) || is_tape(it)).collect();
        let here = Path::new(".");
        if !games.iter().any(|game| here.join(game).parent() == Some(&here.join(path))) {
            // Loose levels make a game too. A folder may have none, if it has something else to check.
            let mut read = self.app.files(Some(path));
            let result = self.game(&mut read, Some(path));
            if read.read().next().is_some() || games.len() + others.len() == 0 {
                self.report(Some(path), result)?;
            }
        }
        games.into_iter().chain(others).try_for_each(|file| self.file(Some(file)))
    }

    /// `None` is the program's own game.
    fn file(&mut self, path: Option<&Path>) -> Result<(), AppError> {
        let result = match path {
            Some(path) if is_scenario(path) => {
                let notes = self.runner.check(path);
                notes.map(|notes| self.notes.extend(notes.iter().map(ranked)))
            }
            Some(path) if is_tape(path) => {
                self.game_of(path).and_then(|game| read_tape(Some(path), &game)).map(drop)
            }
            _ => self.game(&mut self.app.files(path), path),
        };
        self.report(path, result)
    }

    fn game(&mut self, files: &mut Files, path: Option<&Path>) -> Result<(), AppError> {
        let loaded = self.app.open_with(files, path)?;
        let mut of_media = loaded.check_images().err().unwrap_or_default();
        of_media.append(gamma_sound::check(&loaded.settings));
        self.notes.extend(loaded.notes.iter().chain(of_media.notes()).map(ranked));
        self.notes.extend(loaded.map_warnings().iter().map(ranked));
        self.notes
            .extend(loaded.respawn_notes().iter().map(|it| (Urgency::Deadly, it.to_string())));
        let is_stock = self.app.is_stock(&loaded.game);
        let of_languages = loaded.translation_notes();
        self.notes
            .extend(of_languages.iter().filter(|it| is_stock || !it.assumes_stock).map(ranked));
        self.named_game = Some(loaded.game);
        Ok(of_media.into_result(())?)
    }

    /// The game whose folder a tape is in; else the one named before it; else one with the stock actions.
    fn game_of(&self, tape: &Path) -> Result<Game, AppError> {
        match (gamma_levels::game_above(tape), &self.named_game) {
            (Some(folder), _) => Ok(self.app.open(Some(&folder))?.game),
            (_, Some(game)) => Ok(game.clone()),
            _ => Ok(self.app.open(None).map(|own| own.game).or(Game::new([Level::new("")]))?),
        }
    }

    fn report(
        &mut self,
        path: Option<&Path>,
        result: Result<(), AppError>,
    ) -> Result<(), AppError> {
        match result {
            Ok(()) => outln!("ok {}", path.unwrap_or("the built-in game".as_ref()).display())?,
            Err(AppError::Diagnostics(found)) => {
                self.notes.extend(found.notes().iter().map(ranked));
                self.mistakes.append(found);
            }
            Err(other) => {
                output::remark(other.report());
                self.status = Status::BadInput;
            }
        }
        Ok(())
    }
}

fn is_tape(path: &Path) -> bool {
    gamma_levels::has_extension(path, "tape")
}
