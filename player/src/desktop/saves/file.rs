//! One file of saves: finding it among other games' files, reading it, and writing it safely beside
//! other windows of the same game.

use std::path::{Path, PathBuf};
use std::{fs, io};

use gamma_engine::Game;
use gamma_levels::{Disk, SaveError, Source};
use gamma_output::OutputError;
use serde::{Deserialize, Serialize};

use super::owner::{Kinship, Owner};
use crate::PlayError;

const LARGEST_FILE: usize = 256_000_000;

/// What one kind of file is called, and how it is read and written.
pub(super) struct Format<T> {
    pub(super) name: &'static str,
    pub(super) from_text: fn(&str, &Game) -> Result<T, SaveError>,
    pub(super) to_text: fn(&T) -> String,
    /// Whether the first, which another window wrote, should stay rather than be replaced by the second.
    pub(super) outranks: fn(&T, &T) -> bool,
}

/// One file of one game.
pub(super) struct SaveFile<T> {
    format: Format<T>,
    /// The folder with every game's saves.
    root: PathBuf,
    read_only: bool,
    /// What the file held when this window last read or wrote it.
    known: Option<String>,
}

/// What every file has, beside its contents.
#[derive(Default, Serialize, Deserialize)]
struct Envelope {
    version: Option<i64>,
    game: Option<Owner>,
}

impl<T> SaveFile<T> {
    pub(super) fn new(root: &Path, format: Format<T>, read_only: bool) -> Self {
        Self { format, root: root.into(), read_only, known: None }
    }

    /// What the game's own file holds, or else what it inherits. If its own is newer it is left alone,
    /// and if it is of no use it is set aside. Then `notify` is given what to tell the player.
    pub(super) fn read(
        &mut self,
        owner: &Owner,
        game: &Game,
        notify: &mut impl FnMut(String),
    ) -> Option<T> {
        let path = self.own_path(owner);
        let own = read_text(&path);
        self.known = own.as_ref().ok().cloned().flatten();
        let error = match own
            .map(|text| text.map(|text| (self.format.from_text)(&text, game)).transpose())
        {
            Ok(Ok(own)) if own.is_some() && owner.has_id() => return own,
            Ok(Ok(own)) => return self.latest(owner, game, own.is_some()).or(own),
            Ok(Err(error)) => error,
            Err(_) => SaveError::Damaged,
        };
        let mut places = (1..).map(|number| path.with_extension(format!("aside-{number}.toml")));
        let aside = places.find(|place| !place.exists()).expect("the numbers never end");
        self.read_only =
            self.read_only || error == SaveError::Newer || fs::rename(&path, &aside).is_err();
        let outcome = match self.read_only {
            true => "is left as it is; nothing will be saved in it".into(),
            false => format!("was set aside as {}", aside.display()),
        };
        notify(format!("{} {error}, and {outcome}", path.display()));
        None
    }

    /// Replaces the file, unless another window has since written something that should stay.
    pub(super) fn write(
        &mut self,
        owner: &Owner,
        game: &Game,
        contents: &T,
    ) -> Result<(), PlayError> {
        if self.read_only {
            return Ok(());
        }
        let lock = self.root.join(".lock");
        let failed = |error| PlayError::other(OutputError::Io { path: lock.clone(), error });
        let held = fs::create_dir_all(&self.root)
            .and_then(|()| fs::File::create(&lock))
            .map_err(failed)?;
        // Some file systems have no locks. Saving without one is better than not saving.
        held.lock().ok();

        let path = self.own_path(owner);
        let found =
            read_text(&path).unwrap_or_default().filter(|it| Some(it) != self.known.as_ref());
        match found.map(|text| (self.format.from_text)(&text, game)) {
            Some(Err(error @ SaveError::Newer)) => {
                Err(PlayError::Other(format!("{} {error}", path.display())))
            }
            Some(Ok(theirs)) if (self.format.outranks)(&theirs, contents) => Ok(()),
            _ => {
                let footer =
                    toml::to_string(&Envelope { version: None, game: Some(owner.clone()) });
                let text = format!(
                    "{}\n{}",
                    (self.format.to_text)(contents),
                    footer.expect("an owner is plain values")
                );
                gamma_output::write_atomically(&path, &text).map_err(PlayError::other)?;
                self.known = Some(text);
                Ok(())
            }
        }
    }

    /// The usual file, unless that is another game's or could be: early saves do not say whose they are.
    fn own_path(&self, owner: &Owner) -> PathBuf {
        let usual = self.root.join(&owner.folders()[0]).join(self.format.name);
        let apart = usual.with_extension(format!("{}.toml", owner.mark()));
        let is_free = || {
            let Ok(Some(text)) = read_text(&usual) else { return true };
            match envelope(&text) {
                Envelope { game: None, version } => version != Some(1),
                Envelope { game, .. } => {
                    owner.kinship(game.as_ref(), &Default::default()) == Kinship::Same
                }
            }
        };
        if !apart.exists() && is_free() { usual } else { apart }
    }

    /// The save that was written last by this game, or by one that it has taken over from.
    fn latest(&self, owner: &Owner, game: &Game, has_own: bool) -> Option<T> {
        let (layouts, stem) =
            (game.level_layouts().collect(), Path::new(self.format.name).file_prefix());
        let least = if has_own { Kinship::Successor } else { Kinship::PossibleSuccessor };
        let paths = owner.folders().into_iter().flat_map(|folder| {
            let folder = self.root.join(folder);
            let names = Disk.list(&folder).unwrap_or_default().into_iter();
            names.filter(|name| !name.contains(".aside-")).map(move |name| folder.join(name))
        });
        let saves = paths.filter(|path| path.file_prefix() == stem).filter_map(|path| {
            let text = read_text(&path).ok()??;
            let kinship = owner.kinship(envelope(&text).game.as_ref(), &layouts);
            let rank =
                (kinship.min(Kinship::Successor), path.metadata().ok()?.modified().ok(), kinship);
            Some((rank, (kinship >= least).then(|| (self.format.from_text)(&text, game).ok())??))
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
