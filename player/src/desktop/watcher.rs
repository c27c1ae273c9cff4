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

use gamma_levels::{AppError, Files, Source};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::Launch;
use crate::GameRevision;

/// The time between polls. A change is loaded once two polls in a row agree, since an editor may be
/// half way through writing.
pub(super) const POLL_PERIOD: Duration = Duration::from_millis(15);

const NO_PANIC: &str = "nothing panics under this lock";

/// Files with these extensions do not affect the simulation.
const ART: [&str; 11] =
    ["png", "jpg", "jpeg", "ase", "aseprite", "ttf", "otf", "wav", "ogg", "mp3", "flac"];

/// What tells that a file has changed, without reading it. `None` if it is not there.
type Stamp = Option<(u64, Option<SystemTime>, Option<SystemTime>)>;

fn stamp(path: &Path) -> Stamp {
    let file = Path::new(".").join(path).metadata().ok()?;
    Some((file.len(), file.modified().ok(), file.created().ok()))
}

/// A digest that a byte-order mark and carriage returns do not change, as a checkout may add them.
fn digest_of_text(bytes: &[u8]) -> u64 {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut hasher = Xxh3Default::new();
    match text.contains(&b'\r') {
        true => text.split(|&byte| byte == b'\r').for_each(|piece| hasher.update(piece)),
        // Looking for a byte is far quicker than splitting at it.
        false => hasher.update(text),
    }
    hasher.digest()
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

    pub(super) fn load(&mut self) -> Result<GameRevision, AppError> {
        let source = self.launch.source;
        let tracked = TrackedSource { source, stamps: Mutex::default(), digests: Mutex::default() };
        let mut files = Files::new(&tracked);
        let loaded = (self.launch.open)(&mut files);
        self.loaded = files.watched().map(|it| (it.to_owned(), tracked.first_stamp(it))).collect();
        let (loaded, digests) = (loaded?, tracked.digests.lock().expect(NO_PANIC));
        loaded.check_images()?;
        let contents = digests.values().fold(0, |sum: u64, &digest| sum.wrapping_add(digest));
        Ok(GameRevision { loaded, rules: xxh3_64(format!("{digests:?}").as_bytes()), contents })
    }

    /// Loads the game if its files have changed and come to rest.
    pub fn poll(&mut self) -> Option<Result<GameRevision, AppError>> {
        let stamps = self.loaded.keys().map(|path| stamp(path)).collect();
        let before = std::mem::replace(&mut self.polled, stamps);
        (before == self.polled && !self.polled.iter().eq(self.loaded.values())).then(|| self.load())
    }

    /// The files that the game is made from.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.loaded.keys().map(PathBuf::as_path)
    }
}

/// A source that notes how each file stood when it was first asked for.
struct TrackedSource<'a> {
    source: &'a dyn Source,
    stamps: Mutex<BTreeMap<PathBuf, Stamp>>,
    /// A digest of each file that was read and is not art.
    digests: Mutex<BTreeMap<PathBuf, u64>>,
}

impl TrackedSource<'_> {
    fn first_stamp(&self, path: &Path) -> Stamp {
        *self.stamps.lock().expect(NO_PANIC).entry(path.into()).or_insert_with(|| stamp(path))
    }
}

impl Source for TrackedSource<'_> {
    fn read(&self, path: &Path, limit: usize) -> io::Result<Cow<'_, [u8]>> {
        self.first_stamp(path);
        let bytes = self.source.read(path, limit)?;
        if !ART.iter().any(|art| gamma_levels::has_extension(path, art)) {
            self.digests.lock().expect(NO_PANIC).insert(path.into(), digest_of_text(&bytes));
        }
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.first_stamp(folder);
        self.source.list(folder)
    }

    fn full_path(&self, path: &Path) -> PathBuf {
        self.source.full_path(path)
    }
}
