//! One file of saves: which it is, among those of games with one name, and reading and writing it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use gamma_levels::{Disk, Source};
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::Owner;
use crate::play::clerk::Clerk;
use crate::{AppError, output};

/// Of both files.
const VERSION: i64 = 1;
const LARGEST_FILE: usize = 16_000_000;

/// One file of one game.
pub(in crate::play) struct SaveFile {
    /// Where the first game of its name keeps it. With `None`, nothing is kept.
    usual: Option<PathBuf>,
    read_only: bool,
    /// The latest text and whose it is, until that is on the disk.
    unwritten: Arc<Mutex<Option<(Owner, String)>>>,
}

#[derive(Serialize)]
struct Written<'a, T> {
    version: i64,
    #[serde(flatten)]
    contents: &'a T,
    game: &'a Owner,
}

/// Why a file cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("is not there")]
    Missing,
    #[error("cannot be read")]
    Unreadable,
    #[error("is damaged")]
    Damaged,
    #[error("is from a newer version of the game")]
    Newer,
    #[error("does not fit this game")]
    Unfit,
}

impl SaveFile {
    pub(in crate::play) fn new(
        saves: Option<&Path>,
        game: &str,
        file: &str,
        read_only: bool,
    ) -> Self {
        let usual = saves.map(|saves| saves.join(folder_name(game)).join(file));
        Self { usual, read_only, unwritten: Arc::default() }
    }

    /// What the file holds, if that `fits` the game. A newer one is left alone, and anything else is
    /// set aside. The error is what to tell the player.
    pub(in crate::play) fn read<T: DeserializeOwned>(
        &mut self,
        owner: &Owner,
        fits: impl Fn(&T) -> bool,
    ) -> Result<Option<T>, String> {
        let Some(usual) = &self.usual else { return Ok(None) };
        let path = own_path(usual, owner);
        let fault = match load(&path).1 {
            Ok(contents) if fits(&contents) => return Ok(Some(contents)),
            Ok(_) => Fault::Unfit,
            Err(Fault::Missing) => return Ok(inherit(usual, owner, fits)),
            Err(fault) => fault,
        };
        let mut places = (1..).map(|number| path.with_extension(format!("aside-{number}.toml")));
        let aside = places.find(|place| !place.exists()).expect("the numbers never end");
        self.read_only =
            self.read_only || fault == Fault::Newer || fs::rename(&path, &aside).is_err();
        let outcome = match self.read_only {
            true => "is left as it is; nothing will be saved in it".into(),
            false => format!("was set aside as {}", aside.display()),
        };
        Err(format!("{} {fault}, and {outcome}", path.display()))
    }

    /// Gives it new contents, for the next [`flush`](Self::flush).
    pub(in crate::play) fn set(&self, game: &Owner, contents: &impl Serialize) {
        if self.usual.is_some() && !self.read_only {
            let text = toml::to_string(&Written { version: VERSION, contents, game });
            *lock(&self.unwritten) = Some((game.clone(), text.expect("a save is plain values")));
        }
    }

    /// Writes whatever is new, or failed to be written before.
    pub(in crate::play) fn flush(&self, clerk: &mut Clerk) {
        let Some(usual) = self.usual.clone() else { return };
        let unwritten = self.unwritten.clone();
        clerk.ask(move || {
            let Some((owner, text)) = lock(&unwritten).take() else { return Ok(None) };
            let written = write(&own_path(&usual, &owner), &text);
            written
                .map(|()| None)
                .inspect_err(|_| _ = lock(&unwritten).get_or_insert((owner, text)))
        });
    }
}

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics under this lock")
}

/// A newer version may have saved since this one started.
fn write(path: &Path, text: &str) -> Result<(), AppError> {
    match load::<IgnoredAny>(path).1 {
        Err(fault @ Fault::Newer) => Err(format!("{} {fault}", path.display()).into()),
        _ => output::write_file(path, text),
    }
}

/// The usual file, unless that is another game's or could be: early saves do not say whose they are.
fn own_path(usual: &Path, owner: &Owner) -> PathBuf {
    let apart = usual.with_extension(format!("{}.toml", owner.mark()));
    let is_free = || match load::<IgnoredAny>(usual) {
        (Some(known), _) => known.home == owner.home,
        (None, contents) => contents.is_err(),
    };
    if !apart.exists() && is_free() { usual.into() } else { apart }
}

/// The latest save of a game that this one is the heir of; or else one that does not say whose it is.
fn inherit<T: DeserializeOwned>(
    usual: &Path,
    heir: &Owner,
    fits: impl Fn(&T) -> bool,
) -> Option<T> {
    let folder = usual.parent()?;
    let paths = Disk.list(folder).ok()?.into_iter().filter(|name| !name.contains(".aside-"));
    let paths =
        paths.map(|name| folder.join(name)).filter(|it| it.file_prefix() == usual.file_prefix());
    let saves = paths.filter_map(|path| {
        let (owner, contents) = load(&path);
        owner.as_ref().map_or(path == usual, |owner| heir.is_heir_of(owner)).then_some(())?;
        let rank = (owner.is_some(), path.metadata().and_then(|it| it.modified()).ok());
        Some((rank, contents.ok().filter(&fits)?))
    });
    saves.max_by_key(|(rank, _)| *rank).map(|(_, contents)| contents)
}

fn load<T: DeserializeOwned>(path: &Path) -> (Option<Owner>, Result<T, Fault>) {
    match Disk.read(path, LARGEST_FILE) {
        Ok(bytes) => parse(&bytes),
        Err(error) if error.kind() == io::ErrorKind::NotFound => (None, Err(Fault::Missing)),
        Err(_) => (None, Err(Fault::Unreadable)),
    }
}

/// Whose a save is, if it says, and what it holds.
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> (Option<Owner>, Result<T, Fault>) {
    let mut table: toml::Table = toml::from_slice(bytes).unwrap_or_default();
    let owner = table.remove("game").and_then(|owner| owner.try_into().ok());
    let contents = match table.get("version").and_then(toml::Value::as_integer) {
        Some(VERSION) => table.try_into().map_err(|_| Fault::Damaged),
        Some(newer) if newer > VERSION => Err(Fault::Newer),
        _ => Err(Fault::Damaged),
    };
    (owner, contents)
}

/// A game's name as one folder's, whatever characters it has.
fn folder_name(game: &str) -> String {
    let words = game.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_lowercase();
    if name.is_empty() { "game".into() } else { name.chars().take(60).collect() }
}
