//! When a session reads and writes its saves and its recording.

use std::sync::Arc;
use std::time::Duration;

use gamma_engine::{EventKind, LevelProgress};
use gamma_levels::{AppError, Save};
use gamma_sound::Volumes;

use super::Session;
use super::menus::chosen_language;
use crate::menu::{Item, Menu};
use crate::timeline::{Timeline, is_on_title};
use crate::{PendingSave, Preferences, Stored};

/// The most play that a crash can cost.
const WRITING_PERIOD: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct SaveState {
    /// What is on offer to continue from.
    offered: Option<Save>,
    /// See [`PendingSave`].
    absent_levels: Arc<[LevelProgress]>,
    /// Whether there is a save that a new game would replace.
    has_save: bool,
    /// Whether the game in play has progress of its own to save.
    pub(super) is_saving: bool,
    last_written: Duration,
    /// An error that goes on is shown once.
    last_error: Option<String>,
}

impl Session {
    /// Applies the player's settings, and offers to continue if there is anything to.
    pub(super) fn read_saves(&mut self) {
        let (preferences, save) = self.host.storage.read(&self.revision.loaded);
        self.show_notices();
        self.preferences = preferences.unwrap_or_default();
        self.apply_preferences();
        let Some(save) = save.filter(|_| !self.is_shared()) else { return };
        let loaded = &self.revision.loaded;
        let level = save.level(&loaded.game).and_then(|level| loaded.game.level_names().nth(level));
        let items = [Item::Continue(level.unwrap_or_default().into()), Item::NewGame];
        let menu = Menu::new(self.world().screen_words().unwrap_or(&loaded.settings.name), items);
        (self.saves.offered, self.saves.has_save) = (Some(save), true);
        self.open_menu(menu);
    }

    pub(super) fn offers_to_continue(&self) -> bool {
        self.saves.offered.is_some()
    }

    pub(super) fn prefer(&mut self, preferences: Preferences) {
        if preferences != self.preferences {
            self.store(Stored::Preferences(preferences.clone()));
            self.preferences = preferences;
            self.apply_preferences();
        }
    }

    pub(super) fn apply_preferences(&mut self) {
        let Preferences { music, effects, keys, .. } = &self.preferences;
        // Squaring the setting makes its steps sound even.
        let [music, effects] =
            [music, effects].map(|it| (f32::from(*it.min(&100)) / 100.0).powi(2));
        self.host.audio.set_volumes(Volumes { music, effects, ..Volumes::default() });
        self.controls.set_keymap(self.keymap_of_game().with(keys));
        self.name_keys();
        self.presenter.set_language(chosen_language(&self.revision.loaded, &self.preferences));
    }

    /// The saved progress is kept until the new game has some of its own.
    pub(super) fn new_game(&mut self) {
        (self.saves.absent_levels, self.saves.is_saving, self.saves.offered) = Default::default();
        self.tools.have_helped = false;
        (self.timeline, self.menu) = (Timeline::past_title(&self.revision.loaded.game), None);
    }

    pub(super) fn continue_game(&mut self) {
        let mut save = self.saves.offered.take().unwrap_or_default();
        save.progress.finished = false;
        self.resume(&save);
        (self.menu, self.saves.is_saving) = (None, true);
    }

    pub(super) fn resume(&mut self, Save { progress, restart }: &Save) {
        let game = &self.revision.loaded.game;
        let levels = progress.levels.iter().zip(progress.find_levels(game));
        let absent = levels.filter(|(_, found)| found.is_none()).map(|(level, _)| level.clone());
        self.saves.absent_levels = absent.collect();
        self.timeline = Timeline::past_title(game);
        if let Some(restart) = restart {
            self.timeline.amend(|world| world.resume(restart));
            self.timeline.mark_entry();
        }
        self.timeline.amend(|world| world.resume(progress));
    }

    pub(super) fn pending_save(&self, timeline: &Timeline) -> PendingSave {
        let (world, entry) = (timeline.world().clone(), timeline.entry().clone());
        PendingSave { world, entry, absent_levels: self.saves.absent_levels.clone() }
    }

    /// Decides, after a tick, whether the game has progress worth saving.
    pub(super) fn note_progress(&mut self) {
        use EventKind::{Arrived, Broke, Checkpoint, Collected, Finished, Stomped, Switched};
        let world = self.timeline.world();
        let happened =
            |kinds: &[EventKind]| world.events().iter().any(|it| kinds.contains(&it.kind));
        if is_on_title(world) {
            self.saves.is_saving = false;
        } else if happened(&[Arrived, Broke, Checkpoint, Collected, Stomped, Switched, Finished]) {
            (self.saves.is_saving, self.saves.has_save) = (true, true);
        }
        // The flow may be back at the title before the next write is due.
        if happened(&[Finished]) {
            self.store_progress(true);
        }
    }

    /// Shows what the storage has to say, and gives it more to write when that is due.
    pub(super) fn store_when_due(&mut self) {
        self.show_notices();
        let now = self.clock.now();
        if now >= self.saves.last_written + WRITING_PERIOD && self.host.storage.is_idle() {
            self.saves.last_written = now;
            self.store_progress(false);
            self.store_recording(false);
        }
    }

    /// Writes whatever is not yet kept, and waits for that. Call it on quitting. It also
    /// gives the reason why a shared game could not begin.
    pub fn flush(&mut self) -> Result<(), AppError> {
        // Whatever failed until now is about to be tried again.
        self.host.storage.wait();
        self.show_notices();
        self.store_progress(true);
        // A session that never began must not wipe out an older recording.
        if !self.clock.now().is_zero() {
            self.store_recording(true);
        }
        self.host.storage.wait();
        let outcomes: Vec<_> = std::iter::from_fn(|| self.host.storage.poll()).collect();
        self.failure.take().map(Err).into_iter().chain(outcomes).try_for_each(|it| it.map(drop))
    }

    pub(super) fn store(&mut self, item: Stored) {
        self.host.storage.write(&self.revision.loaded, item);
    }

    fn store_progress(&mut self, is_last: bool) {
        if self.is_shared() {
            // This still gives the storage its turn to write the preferences.
            return self.store(Stored::Progress { save: None, is_last });
        }
        // With no save to lose, any change is worth one: a crate that was pushed, or a value.
        let (world, entry) = (self.world(), self.timeline.entry());
        let is_first = !self.saves.has_save && world.ticks_in_play() > 0 && !is_on_title(world);
        // The full comparison is too slow to make every second in a large level.
        let has_changed = || match is_last {
            true => world.progress().differs_from(&entry.progress()),
            false => !world.changes().is_empty() || world.changed_cells().next().is_some(),
        };
        if is_first && has_changed() {
            (self.saves.is_saving, self.saves.has_save) = (true, true);
        }
        let save = self.saves.is_saving.then(|| self.pending_save(&self.timeline).into());
        self.store(Stored::Progress { save, is_last });
    }

    fn store_recording(&mut self, is_last: bool) {
        let is_waiting_to_begin = self.is_shared() && self.world().tick() == 0;
        if self.options.is_recording && !is_waiting_to_begin {
            self.store(Stored::Recording { tape: self.timeline.tape().clone(), is_last });
        }
    }

    fn show_notices(&mut self) {
        while let Some(outcome) = self.host.storage.poll() {
            let is_error = outcome.is_err();
            let text = outcome.unwrap_or_else(|error| format!("error: {error}"));
            if !is_error || self.saves.last_error.replace(text.clone()).as_ref() != Some(&text) {
                self.notify(&text);
            }
        }
    }
}
