//! Where files come from, and which ones a load has read.

mod source;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::diagnostics::HINTED;
use crate::{Diagnostic, Diagnostics, Place, TextFile, limits};

pub use source::{Bundle, Disk, Source};

pub(crate) const BACKSLASH_HELP: &str = r"in double quotes `\` begins an escape: write `/` or `\\`";

/// A [`Source`], with a record of everything that was asked of it.
///
/// The record outlives a failed load, so that a watcher knows which files may mend it.
pub struct Files<'a> {
    source: &'a dyn Source,
    read: BTreeSet<PathBuf>,
    missed: BTreeSet<PathBuf>,
    listed: BTreeSet<PathBuf>,
}

impl<'a> Files<'a> {
    /// Starts an empty record.
    pub fn new(source: &'a dyn Source) -> Self {
        Self { source, read: BTreeSet::new(), missed: BTreeSet::new(), listed: BTreeSet::new() }
    }

    /// The source itself, for a look that should leave no record.
    pub fn source(&self) -> &'a dyn Source {
        self.source
    }

    /// Reads a whole file, unless it is larger than [`limits::FILE_BYTES`].
    pub fn bytes(&mut self, path: &Path) -> Result<Cow<'a, [u8]>, ReadError> {
        let bytes = self.source.read(path, limits::FILE_BYTES);
        let record = if bytes.is_ok() { &mut self.read } else { &mut self.missed };
        record.insert(path.to_owned());
        bytes.map_err(|error| self.explain(path, error))
    }

    /// Finds out whether a file can be read, without reading it.
    pub fn check(&mut self, path: &Path) -> Result<(), ReadError> {
        match self.source.read(path, 0) {
            Err(error) if error.kind() != io::ErrorKind::FileTooLarge => self.bytes(path).map(drop),
            _ => Ok(()),
        }
    }

    /// Reads a file as text: UTF-8, or whatever its byte-order mark says.
    pub fn text(&mut self, path: &Path) -> Result<Arc<TextFile>, ReadError> {
        let (text, damaged) = decode(self.bytes(path)?.into_owned());
        let file = TextFile::new(path, text);
        match damaged.then(|| file.text().find(char::REPLACEMENT_CHARACTER)).flatten() {
            Some(at) => Err(ReadError::NotText(Place::new(&file, at..at))),
            None => Ok(file),
        }
    }

    /// The names of the files directly in a folder, in no particular order.
    pub fn list(&mut self, folder: &Path) -> Result<Vec<String>, ReadError> {
        self.listed.insert(folder.to_owned());
        self.source.list(folder).map_err(|error| self.explain(folder, error))
    }

    /// Every file that was read: what a packed game must hold.
    pub fn read(&self) -> impl Iterator<Item = &Path> {
        self.read.iter().map(PathBuf::as_path)
    }

    /// Everything whose change would change the result: files read or missed, and folders listed.
    pub fn watched(&self) -> impl Iterator<Item = &Path> {
        self.read.iter().chain(&self.missed).chain(&self.listed).map(PathBuf::as_path)
    }

    fn explain(&self, path: &Path, error: io::Error) -> ReadError {
        let path = path.to_owned();
        match error.kind() {
            io::ErrorKind::FileTooLarge => ReadError::TooLarge(path),
            io::ErrorKind::NotFound => {
                let folder = path.parent().filter(|_| self.missed.len() <= HINTED);
                let beside = folder.and_then(|folder| self.source.list(folder).ok());
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let beside = beside.iter().flatten().map(String::as_str);
                let has_it_as_stem = |file: &&str| Path::new(file).file_stem() == path.file_name();
                let similar = gamma_engine::did_you_mean(&name, beside.clone())
                    .or_else(|| beside.filter(has_it_as_stem).min())
                    .map(str::to_owned);
                ReadError::Missing { path, similar }
            }
            _ => ReadError::Other { path, error },
        }
    }
}

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// Nothing is there.
    #[error("cannot find `{}`", path.display())]
    Missing {
        /// What was asked for.
        path: PathBuf,
        /// A file of a similar name in the same folder.
        similar: Option<String>,
    },
    /// It is larger than [`limits::FILE_BYTES`].
    #[error("`{}` is larger than the limit of {} MB", .0.display(), limits::FILE_BYTES / 1_000_000)]
    TooLarge(PathBuf),
    /// The bytes at this place are not text.
    #[error("this is not UTF-8 text; save the file as UTF-8")]
    NotText(Place),
    /// The system refused.
    #[error("cannot read `{}`: {error}", path.display())]
    Other {
        /// What was asked for.
        path: PathBuf,
        /// What the system said.
        error: io::Error,
    },
}

impl ReadError {
    /// The mistake to report, given the place that named the file.
    pub fn wanted_at(self, place: Place) -> Diagnostic {
        let diagnostic = place.diagnostic(self.to_string());
        match self {
            Self::NotText(place) => Diagnostic { place, ..diagnostic },
            Self::Missing { path, .. } if path.to_string_lossy().contains(char::is_control) => {
                diagnostic.help(BACKSLASH_HELP)
            }
            Self::Missing { similar: None, .. } if place.bytes().is_some() => {
                diagnostic.help("a path is relative to the file that it is written in")
            }
            Self::Missing { similar, .. } => diagnostic.suggest(similar),
            _ => diagnostic,
        }
    }
}

/// For a file that the user named directly.
impl From<ReadError> for Diagnostics {
    fn from(error: ReadError) -> Self {
        let place = match &error {
            ReadError::NotText(place) => place.clone(),
            ReadError::Missing { path, .. }
            | ReadError::TooLarge(path)
            | ReadError::Other { path, .. } => Place::file(path),
        };
        error.wanted_at(place).into()
    }
}

/// The path that `written`, found in `file`, stands for. Backslashes separate folders too.
///
/// ```
/// # use std::path::Path;
/// let image = gamma_files::resolve(Path::new("game/levels/one.toml"), r"..\art\hero.png");
/// assert_eq!(image, Path::new("game/art/hero.png"));
/// ```
pub fn resolve(file: &Path, written: &str) -> PathBuf {
    tidy(&file.parent().unwrap_or(file).join(written.replace('\\', "/")))
}

/// Removes `.`, and `..` where it can, so that one file has one path. The current folder is "".
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            _ => tidy.push(part),
        }
    }
    tidy
}

/// Whether the path ends in this extension, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The text of a file, and whether any of it had to be replaced. Plain UTF-8, as a map of many
/// megabytes is, keeps the memory that it was read into.
fn decode(mut bytes: Vec<u8>) -> (String, bool) {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        // Half a unit at the end is as damaged as half a surrogate pair.
        let units = Vec::from_iter(bytes.chunks(2).map(|it| it.try_into().map_or(0xd800, unit)));
        (String::from_utf16_lossy(&units), String::from_utf16(&units).is_err())
    };
    match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => return utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => return utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => _ = bytes.drain(..3),
        _ => {}
    }
    match String::from_utf8(bytes) {
        Ok(text) => (text, false),
        Err(error) => (String::from_utf8_lossy(error.as_bytes()).into(), true),
    }
}
