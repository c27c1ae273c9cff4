//! The two sources of a game's files: a disk, and memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::tidy;

/// Where levels, images and sounds come from. Read through [`Files`](crate::Files).
pub trait Source: Send + Sync {
    /// A whole file, or [`io::ErrorKind::FileTooLarge`] if it has more than `limit` bytes.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Cow<'_, [u8]>>;

    /// The names of the files directly in a folder; an error for anything but a folder.
    fn list(&self, folder: &Path) -> io::Result<Vec<String>>;

    /// Whether a folder is there.
    fn is_folder(&self, path: &Path) -> bool {
        self.list(path).is_ok()
    }

    /// The path from the source's root: equal for all the ways of naming one file.
    fn full_path(&self, path: &Path) -> PathBuf {
        tidy(path)
    }
}

/// The machine's own files. Relative paths start at the current folder.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Source for Disk {
    fn read(&self, path: &Path, limit: usize) -> io::Result<Cow<'_, [u8]>> {
        let file = File::open(path)?;
        let stated = file.metadata()?.len();
        if stated <= limit as u64 {
            // A pipe or a device states no length, so the reading is bounded too.
            let mut bytes = Vec::with_capacity(stated as usize);
            if file.take(limit as u64 + 1).read_to_end(&mut bytes)? <= limit {
                return Ok(bytes.into());
            }
        }
        Err(io::ErrorKind::FileTooLarge.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let entries = fs::read_dir(Path::new(".").join(folder))?.flatten();
        // Only a link needs a look at the file itself.
        let is_file = |entry: &DirEntry| match entry.file_type() {
            Ok(kind) if kind.is_symlink() => entry.path().is_file(),
            kind => kind.is_ok_and(|kind| kind.is_file()),
        };
        Ok(entries
            .filter(is_file)
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect())
    }

    fn full_path(&self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| tidy(path))
    }
}

/// Files in memory, such as those built into a program.
///
/// ```
/// # use gamma_files::{Bundle, Files};
/// let bundle = Bundle::default().with("levels/one.toml", "name = 'One'".as_bytes());
/// let file = Files::new(&bundle).text("levels/one.toml".as_ref()).unwrap();
/// assert_eq!(file.text(), "name = 'One'");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Bundle(BTreeMap<PathBuf, Cow<'static, [u8]>>);

impl Bundle {
    /// Adds a file, in place of any that has its path.
    pub fn with(mut self, path: impl AsRef<Path>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        self.0.insert(tidy(path.as_ref()), bytes.into());
        self
    }
}

impl<P: AsRef<Path>, B: Into<Cow<'static, [u8]>>> FromIterator<(P, B)> for Bundle {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        files.into_iter().fold(Self::default(), |bundle, (path, bytes)| bundle.with(path, bytes))
    }
}

impl Source for Bundle {
    fn read(&self, path: &Path, limit: usize) -> io::Result<Cow<'_, [u8]>> {
        match self.0.get(&tidy(path)) {
            Some(bytes) if bytes.len() <= limit => Ok(Cow::Borrowed(bytes)),
            Some(_) => Err(io::ErrorKind::FileTooLarge.into()),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let folder = tidy(folder);
        let within = || self.0.keys().filter(|path| path.starts_with(&folder) && **path != folder);
        within().next().ok_or(io::ErrorKind::NotFound)?;
        let files = within().filter(|path| path.parent() == Some(&folder));
        Ok(files.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect())
    }
}
