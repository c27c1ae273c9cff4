//! When a session reads and writes its saves and its recording.

use std::path::{Path, PathBuf};
use std::time::Duration;

use gamma_levels::is_game_file;
use gamma_sound::Volumes;

use super::Session;
use crate::play::Options;
use crate::play::clerk::{Clerk, Outcome};
use crate::play::menu::{Item, Menu};
use crate::play::recorder::Take;
use crate::play::saves::{Owner, Preferences, Progress, SaveFile};
use crate::play::timeline::{Timeline, is_on_title};
use crate::{App, AppError};

/// The most play that a crash can cost.
const WRITING_PERIOD: Duration = Duration::from_secs(1);

pub(super) struct Storage {
    pub(super) preferences: Preferences,
    preferences_file: SaveFile,
    pub(super) progress: Progress,
    progress_file: SaveFile,
    progress_is_new: bool,
    recording: Option<PathBuf>,
    clerk: Clerk,
    last_written: Duration,
    /// A failure that goes on is told of once.
    last_failure: Option<String>,
}

impl Storage {
    /// Tapes leave the saves as they are, and so does one level the progress of its game.
    pub(super) fn new(game: &str, app: &App, options: &Options) -> Self {
        let (home, has_tape) =
            (app.on_disk(options.path), options.record.or(options.inputs).is_some());
        let is_game =
            |path: &Path| path.file_name().is_some_and(|it| is_game_file(&it.to_string_lossy()));
        let is_whole_game =
            options.path.is_none() || home.is_none_or(|it| it.is_dir() || is_game(it));
        let saves = options.saves.as_deref();
        let of_progress = saves.filter(|_| is_whole_game && app.start.is_none() && !has_tape);
        Self {
            preferences: Preferences::default(),
            preferences_file: SaveFile::new(saves, game, "settings.toml", has_tape),
            progress: Progress::default(),
            progress_file: SaveFile::new(of_progress, game, "progress.toml", false),
            progress_is_new: false,
            recording: options.record.map(Path::to_owned),
            clerk: Clerk::new(),
            last_written: Duration::ZERO,
            last_failure: None,
        }
    }

    pub(super) fn is_recording(&self) -> bool {
        self.recording.is_some()
    }
}

impl Session {
    /// Applies the player's settings, and offers to continue if there is anything to.
    pub(super) fn read_saves(&mut self) {
        let (game, owner) = (self.edition.loaded.game.clone(), self.owner());
        let preferences = self.storage.preferences_file.read(&owner, |_| true);
        let progress =
            self.storage.progress_file.read(&owner, |it: &Progress| it.level(&game).is_some());
        for complaint in [preferences.as_ref().err(), progress.as_ref().err()].into_iter().flatten()
        {
            self.notify(complaint);
        }
        self.storage.preferences = preferences.ok().flatten().unwrap_or_default();
        self.storage.progress = progress.ok().flatten().unwrap_or_default();
        self.apply_preferences();
        if let Some(level) = self.storage.progress.level(&game) {
            let items = [Item::Continue(level.into()), Item::NewGame];
            let title = self.world().screen_words().unwrap_or(&self.edition.loaded.settings.name);
            self.menu = Some(Menu::new(title, items));
        }
    }

    fn owner(&self) -> Owner {
        Owner::of(&self.edition, self.home.as_deref())
    }

    pub(super) fn prefer(&mut self, preferences: Preferences) {
        if preferences != self.storage.preferences {
            self.storage.preferences_file.set(&self.owner(), &preferences);
            self.storage.preferences_file.flush(&mut self.storage.clerk);
            self.storage.preferences = preferences;
            self.apply_preferences();
        }
    }

    pub(super) fn apply_preferences(&mut self) {
        let Preferences { music, effects, keys } = &self.storage.preferences;
        // The ear hears the square as an even scale.
        let [music, effects] =
            [music, effects].map(|it| (f32::from(*it.min(&100)) / 100.0).powi(2));
        self.speakers.set_volumes(Volumes { music, effects, ..Volumes::default() });
        self.controls.set_keymap(self.keymap_of_game().with(keys));
        self.name_keys();
    }

    /// The saved progress stays on the disk until the new game has some of its own.
    pub(super) fn new_game(&mut self) {
        (self.storage.progress, self.storage.progress_is_new) = (Progress::default(), false);
        (self.timeline, self.menu) = (Timeline::past_title(&self.edition.loaded.game), None);
    }

    pub(super) fn continue_game(&mut self) {
        self.menu = None;
        self.resume_progress();
    }

    /// Starts afresh from the progress that was made.
    pub(super) fn resume_progress(&mut self) {
        let (game, progress) = (&self.edition.loaded.game, &self.storage.progress);
        self.timeline = Timeline::past_title(game);
        self.timeline.amend(|world| progress.restore_level(world));
        // Restarting the very first level is starting afresh, from where a scenario can be made.
        if progress.has_travelled(game) {
            self.timeline.mark_entry();
        }
        self.timeline.amend(|world| progress.restore_checkpoint(world));
    }

    pub(super) fn note_progress(&mut self) {
        if is_on_title(self.world()) {
            (self.storage.progress, self.storage.progress_is_new) = Default::default();
        } else if Progress::was_made_in(self.timeline.world()) {
            self.storage.progress.note(self.timeline.world());
            self.storage.progress_is_new = true;
        }
    }

    pub(super) fn write_scenario(&mut self) {
        let (take, hash) = (Take::of(&self.timeline, self.home.as_deref()), self.world().hash());
        self.storage.clerk.ask(move || take.write_new_scenario(hash));
    }

    /// Passes on what the clerk has to say, and gives it more to write when that is due.
    pub(super) fn tend_files(&mut self) {
        while let Some(outcome) = self.storage.clerk.poll() {
            self.pass_on(outcome);
        }
        let now = self.clock.now();
        if now >= self.storage.last_written + WRITING_PERIOD && self.storage.clerk.is_idle() {
            self.storage.last_written = now;
            // A pipe would be given the recording over and over.
            self.write_files(|recording| recording.is_file() || !recording.exists());
        }
    }

    fn pass_on(&mut self, outcome: Outcome) {
        match outcome.map_err(|failure| format!("error: {failure}")) {
            Ok(notice) => notice.iter().for_each(|notice| self.notify(notice)),
            Err(text) if self.storage.last_failure.as_ref() == Some(&text) => {}
            Err(text) => {
                self.notify(&text);
                self.storage.last_failure = Some(text);
            }
        }
    }

    fn write_files(&mut self, may_write: impl FnOnce(&Path) -> bool) {
        if std::mem::take(&mut self.storage.progress_is_new) {
            self.storage.progress_file.set(&self.owner(), &self.storage.progress);
        }
        let storage = &mut self.storage;
        storage.preferences_file.flush(&mut storage.clerk);
        storage.progress_file.flush(&mut storage.clerk);
        if let Some(path) = storage.recording.clone().filter(|path| may_write(path)) {
            let take = Take::of(&self.timeline, self.home.as_deref());
            storage.clerk.ask(move || take.write(&path).map(|()| None));
        }
    }

    pub(in crate::play) fn write_last_files(&mut self) -> Result<(), AppError> {
        // Whatever failed until now is about to be tried again.
        while let Some(outcome) = self.storage.clerk.wait() {
            self.pass_on(outcome);
        }
        // A session that never began must not wipe out an older recording.
        let began = !self.clock.now().is_zero();
        self.write_files(|_| began);
        let mut result = Ok(());
        while let Some(outcome) = self.storage.clerk.wait() {
            result = outcome.map(drop).and(result);
        }
        result
    }
}
