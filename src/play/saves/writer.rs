//! Keeping a game's files up to date. It runs on the thread that does the writing.

use gamma_engine::{Game, LevelProgress, Progress, TICKS_PER_SECOND, World};
use gamma_levels::Save;

use super::{Owner, Preferences, SaveFile};
use crate::AppError;

/// While nothing changes but the clock and what moves by itself, progress is written this often, in ticks, and on quitting.
const CLOCK_PERIOD: u64 = 30 * TICKS_PER_SECOND as u64;

/// Holds whatever is not yet on the disk, so that a write that fails is tried again.
#[derive(Default)]
pub(in crate::play) struct SaveWriter {
    pub(in crate::play) preferences_file: Option<SaveFile>,
    pub(in crate::play) progress_file: Option<SaveFile>,
    pub(in crate::play) unsaved_preferences: Option<Preferences>,
    pub(in crate::play) unsaved: Option<Save>,
    written: Option<Progress>,
}

impl SaveWriter {
    /// The progress of `world`, which came into its level as `entry`. `absent` is what was saved
    /// of levels that the game does not have now, and may have again.
    pub(in crate::play) fn save_of(world: &World, entry: &World, absent: &[LevelProgress]) -> Save {
        let progress = |world: &World| {
            let mut progress = world.progress();
            progress.levels.splice(..0, absent.iter().cloned());
            progress
        };
        let restart = (entry.ticks_in_play() > 0 || entry.level() != entry.game().first_level())
            .then(|| progress(entry));
        Save { progress: progress(world), restart }
    }

    pub(in crate::play) fn flush(
        &mut self,
        owner: &Owner,
        game: &Game,
        is_last: bool,
    ) -> Result<(), AppError> {
        if let Some((file, save)) = self.progress_file.as_mut().zip(self.unsaved.as_ref()) {
            let is_due = self.written.as_ref().is_none_or(|written| {
                written.differs_from(&save.progress)
                    || save.progress.ticks.abs_diff(written.ticks) >= CLOCK_PERIOD
            });
            if is_due || is_last {
                file.write(owner, game, save)?;
                self.written = self.unsaved.take().map(|save| save.progress);
            }
        }
        if let Some((file, it)) =
            self.preferences_file.as_mut().zip(self.unsaved_preferences.as_ref())
        {
            file.write(owner, game, it)?;
            self.unsaved_preferences = None;
        }
        Ok(())
    }
}
