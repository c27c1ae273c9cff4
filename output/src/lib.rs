//! The one rule for every file that a Gamma command writes.
//!
//! An [`Output`] replaces only a file of the [`Kind`] that it writes, which is judged by the file's
//! contents, and never a file that the command reads. A command makes its outputs before it does its
//! work, so that a refusal comes at once. Every write is atomic.
//!
//! ```
//! use gamma_output::{Kind, Output};
//!
//! let folder = tempfile::tempdir()?;
//! let level = folder.path().join("cave.toml");
//! std::fs::write(&level, "name = 'Cave'")?;
//! assert!(Output::new(&level, Kind::Html, &[]).is_err());
//! # Ok::<(), std::io::Error>(())
//! ```

mod atomic;
mod kind;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use gamma_levels::AppError;

use self::atomic::Staged;
pub use self::atomic::{real_path, write_atomically};
pub use self::kind::{Kind, PROGRAM_MAGIC, WEB_MARK, encode_png};

/// A place where a file of one kind may be written.
pub struct Output {
    /// As it was given, for messages.
    path: PathBuf,
    /// The directory entry that is replaced.
    target: PathBuf,
    kind: Kind,
}

impl Output {
    /// A file that the user named, so a link there is followed. `inputs` are what the command reads.
    pub fn new(path: &Path, kind: Kind, inputs: &[PathBuf]) -> Result<Self, AppError> {
        Self { path: path.into(), target: real_path(path), kind }.checked(inputs)
    }

    /// A file whose name the program chose. A link there is replaced and not followed, because a
    /// stranger's folder could hold one in order to have some other file overwritten.
    pub fn by_default(path: &Path, kind: Kind, inputs: &[PathBuf]) -> Result<Self, AppError> {
        let folder = real_path(path.parent().unwrap_or(path));
        let target = folder.join(path.file_name().unwrap_or_default());
        Self { path: path.into(), target, kind }.checked(inputs)
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the whole file and the folders above it, or else leaves what was there.
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<(), AppError> {
        Self::write_together([(self, bytes.as_ref())])
    }

    /// Writes files that belong together. None takes its place until all are on the disk.
    pub fn write_together<'a>(
        files: impl IntoIterator<Item = (&'a Self, &'a [u8])>,
    ) -> Result<(), AppError> {
        let mut staged = Vec::new();
        for (output, bytes) in files {
            // The work may have taken long, and someone may have put a file there meanwhile.
            output.check_kind()?;
            let is_program = matches!(output.kind, Kind::Program);
            let file = Staged::new(output.target.clone(), bytes, is_program);
            staged.push((output, file.map_err(|error| output.failed(error))?));
        }
        staged.into_iter().try_for_each(|(to, file)| file.commit().map_err(|it| to.failed(it)))
    }

    /// Removes an earlier output, if there is one.
    pub fn remove(self) {
        // Usually there is none, and one that cannot be removed does no harm.
        let _ = fs::remove_file(self.target);
    }

    fn checked(self, inputs: &[PathBuf]) -> Result<Self, AppError> {
        if is_among(&self.target, inputs) {
            return Err(AppError::Protected(self.path, "one of the game's files or inputs".into()));
        }
        self.check_kind().map(|()| self)
    }

    fn check_kind(&self) -> Result<(), AppError> {
        let Ok(old) = self.target.symlink_metadata() else { return Ok(()) };
        if old.is_dir() {
            return Err(self.failed(io::ErrorKind::IsADirectory.into()));
        }
        if old.is_file() && !self.kind.matches(&self.target).map_err(|it| self.failed(it))? {
            let what = format!("not {}; choose another name, or delete it", self.kind.name());
            return Err(AppError::Protected(self.path.clone(), what));
        }
        Ok(())
    }

    fn failed(&self, error: io::Error) -> AppError {
        AppError::Write(self.path.clone(), error)
    }
}

/// Fails if two of a command's `outputs` are one file. A pipe or a device may take several.
pub fn check_distinct(outputs: &[&Option<PathBuf>]) -> Result<(), AppError> {
    let mut seen = BTreeSet::new();
    let mut files = outputs.iter().copied().flatten().filter(|it| it.is_file() || !it.exists());
    match files.find(|it| !seen.insert(real_path(it))) {
        Some(path) => Err(format!("`{}` is named for two outputs", path.display()).into()),
        None => Ok(()),
    }
}

/// The first of `path(1)`, `path(2)` and so on at which there is nothing.
pub fn unused_path(path: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(path).find(|it| it.symlink_metadata().is_err()).expect("the numbers never end")
}

/// Whether `file` exists and is one of `files`, under any name or link.
pub fn is_among(file: &Path, files: &[PathBuf]) -> bool {
    // Comparing two files opens them, which would block on a pipe.
    let is_it = |it: &PathBuf| it.is_file() && same_file::is_same_file(it, file).unwrap_or(false);
    file.is_file() && files.iter().any(is_it)
}
