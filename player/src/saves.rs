//! A game's two saves, the player's settings and progress: when each is written, and how it is kept
//! safe from damage, from older versions, and from other windows of the same game.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use gamma_engine::{Game, Progress, TICKS_PER_SECOND};
use gamma_levels::{AppError, Save, SaveError};

use crate::{Preferences, Stored};

/// How often progress is written while only the clock and what moves by itself change, in ticks.
const CLOCK_PERIOD: u64 = 30 * TICKS_PER_SECOND as u64;

/// Where one game's saves lie: a folder, or a browser's storage.
pub(crate) trait Store {
    /// The place of the game's own save of this name.
    fn path(&self, name: &str) -> PathBuf;

    /// `None` if there is nothing at that place.
    fn read(&self, path: &Path) -> io::Result<Option<String>>;

    /// Replaces a save, and gives what reading it would now give.
    fn write(&self, path: &Path, text: String) -> Result<String, AppError>;

    /// Moves a save that is of no use, so that it is not overwritten, and gives its new place.
    fn set_aside(&self, path: &Path) -> io::Result<PathBuf>;

    /// Keeps other windows from writing, until the file is dropped.
    fn lock(&self) -> Result<Option<File>, AppError> {
        Ok(None)
    }

    /// A save that the game takes over from another, in place of any that it has.
    fn inherited<T>(&self, _: &Format<T>, _: &Game, _has_own: bool) -> Option<T> {
        None
    }
}

/// One of the places to which the save at `path` may be set aside, counting from 1.
pub(crate) fn aside_path(path: &Path, number: u32) -> PathBuf {
    path.with_extension(format!("aside-{number}.toml"))
}

/// What one kind of save is called, and how it is read and written.
pub(crate) struct Format<T> {
    pub(crate) name: &'static str,
    pub(crate) from_text: fn(&str, &Game) -> Result<T, SaveError>,
    to_text: fn(&T) -> String,
    /// Whether the first, which another window wrote, should stay rather than be replaced by the second.
    outranks: fn(&T, &T) -> bool,
}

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

/// Both saves of one game.
pub(crate) struct Saves {
    preferences: Slot<Preferences>,
    progress: Option<Slot<Save>>,
    /// The progress that was last given to its slot.
    written: Option<Progress>,
}

impl Saves {
    /// With `read_only`, nothing is ever written.
    pub(crate) fn new(has_progress: bool, read_only: bool) -> Self {
        let progress = has_progress.then(|| Slot::new(PROGRESS, read_only));
        Self { preferences: Slot::new(PREFERENCES, read_only), progress, written: None }
    }

    /// A save that is newer or cannot be read is left alone, and one that is of no use is set aside.
    /// Either way, `notify` is told.
    pub(crate) fn read(
        &mut self,
        store: &impl Store,
        game: &Game,
        mut notify: impl FnMut(String),
    ) -> (Option<Preferences>, Option<Save>) {
        let preferences = self.preferences.read(store, game, &mut notify);
        (preferences, self.progress.as_mut().and_then(|it| it.read(store, game, notify)))
    }

    /// Writes preferences, or progress that is due, and whatever failed before.
    pub(crate) fn write(
        &mut self,
        store: &impl Store,
        game: &Game,
        item: Stored,
    ) -> Result<(), AppError> {
        match (item, &mut self.progress) {
            (Stored::Preferences(new), _) => self.preferences.set(new),
            (Stored::Progress { save: Some(save), is_last }, Some(slot)) => {
                let save = save.build();
                if is_last || self.written.as_ref().is_none_or(|old| is_due(old, &save.progress)) {
                    self.written = Some(save.progress.clone());
                    slot.set(save);
                }
            }
            _ => {}
        }
        // One save's failure must not keep the other from being written.
        let progress = self.progress.iter_mut().try_for_each(|slot| slot.flush(store, game));
        self.preferences.flush(store, game).and(progress)
    }
}

fn is_due(written: &Progress, now: &Progress) -> bool {
    written.differs_from(now) || now.ticks.abs_diff(written.ticks) >= CLOCK_PERIOD
}

/// One save of one game.
struct Slot<T> {
    format: Format<T>,
    read_only: bool,
    /// What the store held when this window last read or wrote it.
    known: Option<String>,
    /// What is not yet in the store. It stays here if a write fails, to be tried again.
    unsaved: Option<T>,
}

impl<T> Slot<T> {
    fn new(format: Format<T>, read_only: bool) -> Self {
        Self { format, read_only, known: None, unsaved: None }
    }

    fn read(&mut self, store: &impl Store, game: &Game, notify: impl FnOnce(String)) -> Option<T> {
        let (path, parse) =
            (store.path(self.format.name), |text: String| (self.format.from_text)(&text, game));
        let own = store.read(&path);
        self.known = own.as_ref().ok().cloned().flatten();
        let (why, aside) = match own.map(|text| text.map(parse).transpose()) {
            Ok(Ok(own)) => return store.inherited(&self.format, game, own.is_some()).or(own),
            Ok(Err(why)) if self.read_only || why == SaveError::Newer => (why.to_string(), None),
            Ok(Err(why)) => (why.to_string(), store.set_aside(&path).ok()),
            Err(error) => (format!("cannot be read ({error})"), None),
        };
        self.read_only |= aside.is_none();
        let outcome = match aside {
            Some(aside) => format!("was set aside as {}", aside.display()),
            None => "is left as it is; nothing will be saved in it".into(),
        };
        notify(format!("{} {why}, and {outcome}", path.display()));
        None
    }

    /// Takes what the next [`flush`](Self::flush) writes.
    fn set(&mut self, contents: T) {
        self.unsaved = (!self.read_only).then_some(contents);
    }

    /// Writes what is unsaved, unless another window has since written something that should stay.
    fn flush(&mut self, store: &impl Store, game: &Game) -> Result<(), AppError> {
        let Some(contents) = &self.unsaved else { return Ok(()) };
        let _held = store.lock()?;
        let path = store.path(self.format.name);
        let failed = |error| AppError::Write(path.clone(), error);
        let found = store.read(&path).map_err(failed)?.filter(|it| Some(it) != self.known.as_ref());
        let is_replaced = match found.map(|text| (self.format.from_text)(&text, game)) {
            Some(Err(why @ SaveError::Newer)) => Err(format!("{} {why}", path.display()))?,
            Some(Err(_)) => store.set_aside(&path).map(|_| true).map_err(failed)?,
            Some(Ok(theirs)) => !(self.format.outranks)(&theirs, contents),
            None => true,
        };
        if is_replaced {
            self.known = Some(store.write(&path, (self.format.to_text)(contents))?);
        }
        self.unsaved = None;
        Ok(())
    }
}
