//! When a session reads and writes its saves and its recording.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gamma_engine::{EventKind, LevelProgress, Progress};
use gamma_levels::{Save, is_game_file};
use gamma_sound::Volumes;

use super::Session;
use crate::play::Options;
use crate::play::clerk::{Clerk, Outcome};
use crate::play::menu::{Item, Menu};
use crate::play::recorder::Take;
use crate::play::saves::{Owner, Preferences, SaveFile, SaveWriter};
use crate::play::timeline::{Timeline, is_on_title};
use crate::{App, AppError};

/// The most play that a crash can cost.
const WRITING_PERIOD: Duration = Duration::from_secs(1);

pub(super) struct Storage {
    pub(super) preferences: Preferences,
    /// Only the clerk locks it, once the saves have been read.
    writer: Arc<Mutex<SaveWriter>>,
    /// What is on offer to continue from.
    offered: Option<Save>,
    /// What was saved of levels that the game does not have now.
    absent_levels: Arc<[LevelProgress]>,
    /// Whether there is a save that a new game would replace.
    has_save: bool,
    /// Whether the game in play has progress of its own to save.
    pub(super) is_saving: bool,
    recording: Option<PathBuf>,
    clerk: Clerk,
    last_written: Duration,
    /// A failure that goes on is told of once.
    last_failure: Option<String>,
}

impl Storage {
    /// Tapes leave the saves as they are, and so does one level the progress of its game.
    pub(super) fn new(app: &App, options: &Options) -> Self {
        let (home, has_tape) =
            (app.on_disk(options.path), options.record.or(options.inputs).is_some());
        let is_game =
            |path: &Path| path.file_name().is_some_and(|it| is_game_file(&it.to_string_lossy()));
        let is_whole_game =
            options.path.is_none() || home.is_none_or(|it| it.is_dir() || is_game(it));
        let saves = options.saves.as_deref();
        let of_progress = saves.filter(|_| is_whole_game && app.start.is_none() && !has_tape);
        let mut writer = SaveWriter::default();
        writer.preferences_file = saves.map(|saves| SaveFile::new(saves, has_tape));
        writer.progress_file = of_progress.map(|saves| SaveFile::new(saves, false));
        Self {
            preferences: Preferences::default(),
            writer: Arc::new(writer.into()),
            offered: None,
            absent_levels: Arc::default(),
            has_save: false,
            is_saving: false,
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
        let mut writer = self.storage.writer.lock().expect("nothing has been written yet");
        let preferences =
            writer.preferences_file.as_mut().map_or(Ok(None), |it| it.read(&owner, &game));
        let save =
            writer.progress_file.as_mut().map_or(Ok(None), |it| it.read::<Save>(&owner, &game));
        drop(writer);
        for error in [preferences.as_ref().err(), save.as_ref().err()].into_iter().flatten() {
            self.notify(error);
        }
        self.storage.preferences = preferences.ok().flatten().unwrap_or_default();
        self.apply_preferences();
        let Ok(Some(save)) = save else { return };
        let level = save.level(&game).and_then(|level| game.level_names().nth(level));
        let items = [Item::Continue(level.unwrap_or_default().into()), Item::NewGame];
        let title = self.world().screen_words().unwrap_or(&self.edition.loaded.settings.name);
        self.menu = Some(Menu::new(title, items));
        (self.storage.offered, self.storage.has_save) = (Some(save), true);
    }

    fn owner(&self) -> Owner {
        Owner::of(&self.edition.loaded, self.home.as_deref())
    }

    pub(super) fn prefer(&mut self, preferences: Preferences) {
        if preferences != self.storage.preferences {
            self.storage.preferences = preferences.clone();
            self.write_saves(false, |writer| writer.unsaved_preferences = Some(preferences));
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
        (self.storage.absent_levels, self.storage.is_saving) = Default::default();
        (self.timeline, self.menu) = (Timeline::past_title(&self.edition.loaded.game), None);
    }

    pub(super) fn continue_game(&mut self) {
        let Save { progress, restart } = self.storage.offered.take().unwrap_or_default();
        self.resume(&Progress { finished: false, ..progress }, restart.as_ref());
        (self.menu, self.storage.is_saving) = (None, true);
    }

    /// Goes on from `progress`, in a level that restarts from `restart` or else from the game's start.
    pub(super) fn resume(&mut self, progress: &Progress, restart: Option<&Progress>) {
        let game = &self.edition.loaded.game;
        let levels = progress.levels.iter().zip(progress.find_levels(game));
        let absent = levels.filter(|(_, found)| found.is_none()).map(|(level, _)| level.clone());
        self.storage.absent_levels = absent.collect();
        self.timeline = Timeline::past_title(game);
        if let Some(restart) = restart {
            self.timeline.amend(|world| world.resume(restart));
            self.timeline.mark_entry();
        }
        self.timeline.amend(|world| world.resume(progress));
    }

    /// The progress of a timeline, and that from which its level restarts.
    pub(super) fn save_of(&self, timeline: &Timeline) -> Save {
        SaveWriter::save_of(timeline.world(), timeline.entry(), &self.storage.absent_levels)
    }

    /// Decides, after a tick, whether the game has progress worth saving.
    pub(super) fn note_progress(&mut self) {
        use EventKind::{Arrived, Broke, Checkpoint, Collected, Finished, Stomped, Switched};
        let (world, storage) = (self.timeline.world(), &mut self.storage);
        let kinds = || world.events().iter().map(|event| event.kind);
        if is_on_title(world) {
            storage.is_saving = false;
        } else if kinds().any(|it| {
            matches!(it, Arrived | Broke | Checkpoint | Collected | Stomped | Switched | Finished)
        }) {
            (storage.is_saving, storage.has_save) = (true, true);
        }
        // The flow may be back at the title before the next write is due.
        if kinds().any(|kind| kind == Finished) {
            self.write_progress(true);
        }
    }

    fn write_progress(&mut self, is_last: bool) {
        // With no save to lose, any change is worth one: a crate that was pushed, or a value.
        let is_first = !self.storage.has_save
            && !is_on_title(self.world())
            && self.world().ticks_in_play() > 0;
        let (is_saving, absent) = (self.storage.is_saving, self.storage.absent_levels.clone());
        let worlds =
            (is_saving || is_first).then(|| (self.world().clone(), self.timeline.entry().clone()));
        self.write_saves(is_last, move |writer| {
            if let Some((world, entry)) = worlds.filter(|_| writer.progress_file.is_some()) {
                let save = SaveWriter::save_of(&world, &entry, &absent);
                let is_worth_it = is_saving || save.progress.differs_from(&entry.progress());
                writer.unsaved = is_worth_it.then_some(save);
            }
        });
    }

    fn write_saves(
        &mut self,
        is_last: bool,
        change: impl FnOnce(&mut SaveWriter) + Send + 'static,
    ) {
        let (writer, owner) = (self.storage.writer.clone(), self.owner());
        let game = self.world().game().clone();
        self.storage.clerk.ask(move || {
            let mut writer = writer.lock().expect("nothing panics under this lock");
            change(&mut writer);
            writer.flush(&owner, &game, is_last).map(|()| None)
        });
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
            self.write_progress(false);
            // A pipe would be given the recording over and over.
            self.write_recording(|recording| recording.is_file() || !recording.exists());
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

    fn write_recording(&mut self, may_write: impl FnOnce(&Path) -> bool) {
        let storage = &mut self.storage;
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
        self.write_progress(true);
        self.write_recording(|_| began);
        let mut result = Ok(());
        while let Some(outcome) = self.storage.clerk.wait() {
            result = outcome.map(drop).and(result);
        }
        result
    }
}
