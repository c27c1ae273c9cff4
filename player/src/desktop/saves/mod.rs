//! A game's saves as files, among those of other games.

mod owner;

use std::path::{Path, PathBuf};
use std::{fs, io};

use gamma_engine::Game;
use gamma_levels::{AppError, Disk, Source};
use serde::{Deserialize, Serialize};

pub(super) use self::owner::Owner;
use self::owner::Relation;
use crate::saves::{Format, Store, aside_path};

const LARGEST_FILE: usize = 256_000_000;

/// One game's part of the folder with every game's saves.
pub(super) struct SaveFolder<'a> {
    pub(super) root: &'a Path,
    pub(super) owner: &'a Owner,
}

/// What every file has, beside its contents.
#[derive(Default, Serialize, Deserialize)]
struct Envelope {
    version: Option<i64>,
    game: Option<Owner>,
}

impl Store for SaveFolder<'_> {
    /// The usual file, unless that is another game's or could be: early saves do not say whose they are.
    fn path(&self, name: &str) -> PathBuf {
        let Self { root, owner } = self;
        let usual = root.join(&owner.folders()[0]).join(name);
        let apart = usual.with_extension(format!("{}.toml", owner.digest()));
        let is_free = || match read_text(&usual).unwrap_or_default().map(|text| envelope(&text)) {
            Some(Envelope { game: Some(writer), .. }) => owner.is(&writer),
            unowned => unowned.is_none_or(|it| it.version != Some(1)),
        };
        if !apart.exists() && is_free() { usual } else { apart }
    }

    fn read(&self, path: &Path) -> io::Result<Option<String>> {
        read_text(path)
    }

    fn write(&self, path: &Path, text: String) -> Result<String, AppError> {
        let footer = toml::to_string(&Envelope { version: None, game: Some(self.owner.clone()) });
        let text = text + "\n" + &footer.map_err(AppError::other)?;
        gamma_output::write_atomically(path, &text).map(|()| text)
    }

    fn set_aside(&self, path: &Path) -> io::Result<PathBuf> {
        let aside = gamma_output::unused_path(|number| aside_path(path, number));
        fs::rename(path, &aside).map(|()| aside)
    }

    fn lock(&self) -> Result<Option<fs::File>, AppError> {
        let lock = self.root.join(".lock");
        let held = fs::create_dir_all(self.root).and_then(|()| fs::File::create(&lock));
        let held = held.map_err(|error| AppError::Write(lock, error))?;
        // Some file systems have no locks. Saving without one is better than not saving.
        held.lock().ok();
        Ok(Some(held))
    }

    /// The save that was written last by this game, or by one that it has taken over from.
    fn inherited<T>(&self, format: &Format<T>, game: &Game, has_own: bool) -> Option<T> {
        let (owner, stem) = (self.owner, Path::new(format.name).file_prefix());
        if has_own && owner.has_id() {
            return None;
        }
        let least = if has_own { Relation::Successor } else { Relation::PossibleSuccessor };
        let paths = owner.folders().into_iter().flat_map(|folder| {
            let folder = self.root.join(folder);
            let names = Disk.list(&folder).unwrap_or_default().into_iter();
            names.filter(|name| !name.contains(".aside-")).map(move |name| folder.join(name))
        });
        let saves = paths.filter(|path| path.file_prefix() == stem).filter_map(|path| {
            let text = read_text(&path).ok()??;
            let relation = owner.relation_to(envelope(&text).game.as_ref(), game);
            let contents = (relation >= least).then(|| (format.from_text)(&text, game))?.ok()?;
            let time = path.metadata().ok()?.modified().ok();
            Some(((relation.min(Relation::Successor), time, relation), contents))
        });
        saves.max_by_key(|(rank, _)| *rank).map(|(_, contents)| contents)
    }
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
