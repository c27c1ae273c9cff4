//! A game's two files of saves: the player's settings, and progress.

mod file;
mod owner;

use std::path::Path;

use gamma_engine::{Game, Progress, TICKS_PER_SECOND};
use gamma_levels::Save;

use self::file::{Format, SaveFile};
pub(super) use self::owner::Owner;
use crate::{PendingSave, PlayError, Preferences};

/// How often progress is written while only the clock and what moves by itself change, in ticks.
const CLOCK_PERIOD: u64 = 30 * TICKS_PER_SECOND as u64;

const PREFERENCES: Format<Preferences> = Format {
    name: "settings.toml",
    from_text: |text, _| Preferences::from_text(text),
    to_text: Preferences::to_text,
    outranks: |_, _| false,
};

const PROGRESS: Format<Save> = Format {
    name: "progress.toml",
    from_text: Save::from_text,
    to_text: Save::to_text,
    outranks: Save::is_further_than,
};

/// Holds whatever is not yet on the disk, so that a write that fails is tried again.
pub(super) struct SaveFiles {
    preferences_file: Option<SaveFile<Preferences>>,
    progress_file: Option<SaveFile<Save>>,
    unsaved_preferences: Option<Preferences>,
    unsaved: Option<Save>,
    written: Option<Progress>,
}

impl SaveFiles {
    /// `root` is the folder with every game's saves.
    pub(super) fn new(root: Option<&Path>, read_only: bool, keeps_progress: bool) -> Self {
        let of_progress = root.filter(|_| keeps_progress && !read_only);
        Self {
            preferences_file: root.map(|root| SaveFile::new(root, PREFERENCES, read_only)),
            progress_file: of_progress.map(|root| SaveFile::new(root, PROGRESS, false)),
            unsaved_preferences: None,
            unsaved: None,
            written: None,
        }
    }

    /// `notify` is told of each file that cannot be used.
    pub(super) fn read(
        &mut self,
        owner: &Owner,
        game: &Game,
        mut notify: impl FnMut(String),
    ) -> (Option<Preferences>, Option<Save>) {
        let preferences =
            self.preferences_file.as_mut().and_then(|it| it.read(owner, game, &mut notify));
        (preferences, self.progress_file.as_mut().and_then(|it| it.read(owner, game, &mut notify)))
    }

    pub(super) fn set_preferences(&mut self, preferences: Preferences) {
        self.unsaved_preferences = Some(preferences);
    }

    pub(super) fn set_progress(&mut self, save: Option<&PendingSave>) {
        if let Some(save) = save.filter(|_| self.progress_file.is_some()) {
            self.unsaved = Some(save.build());
        }
    }

    /// Writes what is due, or with `is_last` all that is unsaved.
    pub(super) fn flush(
        &mut self,
        owner: &Owner,
        game: &Game,
        is_last: bool,
    ) -> Result<(), PlayError> {
        if let (Some(file), Some(save)) = (&mut self.progress_file, &self.unsaved) {
            let is_due = self.written.as_ref().is_none_or(|written| {
                written.differs_from(&save.progress)
                    || save.progress.ticks.abs_diff(written.ticks) >= CLOCK_PERIOD
            });
            if is_due || is_last {
                file.write(owner, game, save)?;
                self.written = self.unsaved.take().map(|save| save.progress);
            }
        }
        if let (Some(file), Some(unsaved)) = (&mut self.preferences_file, &self.unsaved_preferences)
        {
            file.write(owner, game, unsaved)?;
            self.unsaved_preferences = None;
        }
        Ok(())
    }
}
