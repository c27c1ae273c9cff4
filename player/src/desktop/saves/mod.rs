//! A game's two files of saves, the player's settings and progress: finding each among other games'
//! files, reading it, and writing it safely beside other windows of the same game.

mod owner;

use std::path::{Path, PathBuf};
use std::{fs, io};

use gamma_engine::Game;
use gamma_levels::{AppError, Disk, Save, SaveError, Source};
use serde::{Deserialize, Serialize};

pub(super) use self::owner::Owner;
use self::owner::Relation;
use crate::Preferences;

const LARGEST_FILE: usize = 256_000_000;

/// What one kind of file is called, and how it is read and written.
pub(super) struct Format<T> {
    name: &'static str,
    from_text: fn(&str, &Game) -> Result<T, SaveError>,
    to_text: fn(&T) -> String,
    /// Whether the first, which another window wrote, should stay rather than be replaced by the second.
    outranks: fn(&T, &T) -> bool,
}

pub(super) const PREFERENCES: Format<Preferences> = Format {
    name: "settings.toml",
    from_text: |text, _| Preferences::from_text(text),
    to_text: Preferences::to_text,
    outranks: |_, _| false,
};

pub(super) const PROGRESS: Format<Save> = Format {
    name: "progress.toml",
    from_text: Save::from_text,
    to_text: Save::to_text,
    outranks: Save::is_further_than,
};

/// One file of one game.
pub(super) struct SaveFile<T> {
    format: Format<T>,
    /// The folder with every game's saves.
    root: PathBuf,
    read_only: bool,
    /// What the file held when this window last read or wrote it.
    known: Option<String>,
    /// What is not yet on the disk. It stays here if a write fails, to be tried again.
    unsaved: Option<T>,
}

/// What every file has, beside its contents.
#[derive(Default, Serialize, Deserialize)]
struct Envelope {
    version: Option<i64>,
    game: Option<Owner>,
}

impl<T> SaveFile<T> {
    pub(super) fn new(root: &Path, format: Format<T>, read_only: bool) -> Self {
        Self { format, root: root.into(), read_only, known: None, unsaved: None }
    }

    /// What the game's own file holds, or else what it inherits. A file that is newer or cannot be read
    /// is left alone, and one that is of no use is set aside. Either way, `notify` is told.
    pub(super) fn read(
        &mut self,
        owner: &Owner,
        game: &Game,
        notify: impl Fn(String),
    ) -> Option<T> {
        let (path, parse) =
            (self.own_path(owner), |text: String| (self.format.from_text)(&text, game));
        let own = read_text(&path);
        self.known = own.as_ref().ok().cloned().flatten();
        let (why, aside) = match own.map(|text| text.map(parse).transpose()) {
            Ok(Ok(own)) if own.is_some() && owner.has_id() => return own,
            Ok(Ok(own)) => return self.latest(owner, game, own.is_some()).or(own),
            Ok(Err(why)) if self.read_only || why == SaveError::Newer => (why.to_string(), None),
            Ok(Err(why)) => (why.to_string(), set_aside(&path).ok()),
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
    pub(super) fn set(&mut self, contents: T) {
        self.unsaved = (!self.read_only).then_some(contents);
    }

    /// Writes what is unsaved, unless another window has since written something that should stay.
    pub(super) fn flush(&mut self, owner: &Owner, game: &Game) -> Result<(), AppError> {
        let Some(contents) = &self.unsaved else { return Ok(()) };
        let lock = self.root.join(".lock");
        let held = fs::create_dir_all(&self.root).and_then(|()| fs::File::create(&lock));
        let held = held.map_err(|error| AppError::Write(lock, error))?;
        // Some file systems have no locks. Saving without one is better than not saving.
        held.lock().ok();

        let path = self.own_path(owner);
        let failed = |error| AppError::Write(path.clone(), error);
        let found = read_text(&path).map_err(failed)?.filter(|it| Some(it) != self.known.as_ref());
        let is_replaced = match found.map(|text| (self.format.from_text)(&text, game)) {
            Some(Err(why @ SaveError::Newer)) => Err(format!("{} {why}", path.display()))?,
            Some(Err(_)) => set_aside(&path).map(|_| true).map_err(failed)?,
            Some(Ok(theirs)) => !(self.format.outranks)(&theirs, contents),
            None => true,
        };
        if is_replaced {
            let footer = toml::to_string(&Envelope { version: None, game: Some(owner.clone()) });
            let text = (self.format.to_text)(contents) + "\n" + &footer.map_err(AppError::other)?;
            gamma_output::write_atomically(&path, &text)?;
            self.known = Some(text);
        }
        self.unsaved = None;
        Ok(())
    }

    /// The usual file, unless that is another game's or could be: early saves do not say whose they are.
    fn own_path(&self, owner: &Owner) -> PathBuf {
        let usual = self.root.join(&owner.folders()[0]).join(self.format.name);
        let apart = usual.with_extension(format!("{}.toml", owner.digest()));
        let is_free = || match read_text(&usual).unwrap_or_default().map(|text| envelope(&text)) {
            Some(Envelope { game: Some(writer), .. }) => owner.is(&writer),
            unowned => unowned.is_none_or(|it| it.version != Some(1)),
        };
        if !apart.exists() && is_free() { usual } else { apart }
    }

    /// The save that was written last by this game, or by one that it has taken over from.
    fn latest(&self, owner: &Owner, game: &Game, has_own: bool) -> Option<T> {
        let stem = Path::new(self.format.name).file_prefix();
        let least = if has_own { Relation::Successor } else { Relation::PossibleSuccessor };
        let paths = owner.folders().into_iter().flat_map(|folder| {
            let folder = self.root.join(folder);
            let names = Disk.list(&folder).unwrap_or_default().into_iter();
            names.filter(|name| !name.contains(".aside-")).map(move |name| folder.join(name))
        });
        let saves = paths.filter(|path| path.file_prefix() == stem).filter_map(|path| {
            let text = read_text(&path).ok()??;
            let relation = owner.relation_to(envelope(&text).game.as_ref(), game);
            let contents =
                (relation >= least).then(|| (self.format.from_text)(&text, game))?.ok()?;
            let time = path.metadata().ok()?.modified().ok();
            Some(((relation.min(Relation::Successor), time, relation), contents))
        });
        saves.max_by_key(|(rank, _)| *rank).map(|(_, contents)| contents)
    }
}

/// Renames a file that is of no use, so that it is not overwritten, and gives its new path.
fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let aside = gamma_output::unused_path(|it| path.with_extension(format!("aside-{it}.toml")));
    fs::rename(path, &aside).map(|()| aside)
}

fn envelope(text: &str) -> Envelope {
    toml::from_str(text).unwrap_or_default()
}

/// `None` if there is no such file.
fn read_text(path: &Path) -> io::Result<Option<String>> {
    match Disk.read(path, LARGEST_FILE) {
        Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}
