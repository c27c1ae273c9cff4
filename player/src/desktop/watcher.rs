//! Loads a game again whenever one of its files changes.
//!
//! Files are polled by path. That costs little, and sees a file that is replaced by a rename or
//! created later just as it sees one written in place.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use gamma_levels::{Files, Source};
use xxhash_rust::xxh3::xxh3_64;

use super::Launch;
use crate::{GameRevision, PlayError};

/// The time between polls. A change is loaded once two polls in a row agree, since an editor may be
/// half way through writing.
pub(super) const POLL_PERIOD: Duration = Duration::from_millis(15);

/// Files with these extensions have no say in the simulation.
const ART: [&str; 11] =
    ["png", "jpg", "jpeg", "ase", "aseprite", "ttf", "otf", "wav", "ogg", "mp3", "flac"];

/// What tells that a file has changed, without reading it. `None` if it is not there.
type Stamp = Option<(u64, Option<SystemTime>, Option<SystemTime>)>;

fn stamp(path: &Path) -> Stamp {
    let file = Path::new(".").join(path).metadata().ok()?;
    Some((file.len(), file.modified().ok(), file.created().ok()))
}

/// Watches the files that a game was loaded from.
pub struct Watcher<'a> {
    launch: &'a Launch<'a>,
    /// As each file stood just before it was read, so that a change during a load is not missed.
    loaded: BTreeMap<PathBuf, Stamp>,
    polled: Vec<Stamp>,
}

impl<'a> Watcher<'a> {
    pub(super) fn new(launch: &'a Launch) -> Self {
        Self { launch, loaded: BTreeMap::new(), polled: Vec::new() }
    }

    pub(super) fn load(&mut self) -> Result<GameRevision, PlayError> {
        let tracked = TrackedSource { source: self.launch.source, seen: Mutex::default() };
        let mut files = Files::new(&tracked);
        let loaded = (self.launch.open)(&mut files);
        let mut rules = BTreeMap::new();
        self.loaded.clear();
        for path in files.watched() {
            let Seen { stamp, digest } = tracked.note(path, None);
            self.loaded.insert(path.to_owned(), stamp);
            rules.extend(digest.map(|digest| (path.to_owned(), digest)));
        }
        let loaded = loaded?;
        loaded.check_images()?;
        Ok(GameRevision { loaded, rules: xxh3_64(format!("{rules:?}").as_bytes()) })
    }

    /// Loads the game if its files have changed and come to rest.
    pub fn poll(&mut self) -> Option<Result<GameRevision, PlayError>> {
        let stamps = self.loaded.keys().map(|path| stamp(path)).collect();
        let before = std::mem::replace(&mut self.polled, stamps);
        (before == self.polled && !self.polled.iter().eq(self.loaded.values())).then(|| self.load())
    }

    /// The files that the game is made from.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.loaded.keys().map(PathBuf::as_path)
    }
}

#[derive(Clone, Copy)]
struct Seen {
    stamp: Stamp,
    /// Of the bytes, if they were read and are not art.
    digest: Option<u64>,
}

/// A source that notes how each file stood when it was first asked for.
struct TrackedSource<'a> {
    source: &'a dyn Source,
    seen: Mutex<BTreeMap<PathBuf, Seen>>,
}

impl TrackedSource<'_> {
    fn note(&self, path: &Path, digest: Option<u64>) -> Seen {
        let mut seen = self.seen.lock().expect("nothing panics under this lock");
        let first = || Seen { stamp: stamp(path), digest: None };
        let seen = seen.entry(path.to_owned()).or_insert_with(first);
        seen.digest = digest.or(seen.digest);
        *seen
    }
}

impl Source for TrackedSource<'_> {
    fn read(&self, path: &Path, limit: usize) -> io::Result<Cow<'_, [u8]>> {
        self.note(path, None);
        let bytes = self.source.read(path, limit)?;
        if !ART.iter().any(|art| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(art))) {
            self.note(path, Some(xxh3_64(&bytes)));
        }
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.note(folder, None);
        self.source.list(folder)
    }

    fn full_path(&self, path: &Path) -> PathBuf {
        self.source.full_path(path)
    }
}
