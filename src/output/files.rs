//! Writing files so that a full disk, or a kill at any moment, leaves the old or the new.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::AppError;

/// Writes a whole file, and the folders above it; or else leaves what was there.
pub(crate) fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), AppError> {
    write_files(&[(path, bytes)])
}

/// Writes files that belong together. None takes its place until all are on the disk.
pub(crate) fn write_files(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<(), AppError> {
    let files = files.iter().map(|(path, bytes)| (path.as_ref(), bytes.as_ref()));
    let drafts = files.clone().map(|(path, bytes)| Draft::new(path, bytes).map_err(at(path)));
    for (draft, (path, _)) in drafts.collect::<Result<Vec<_>, _>>()?.into_iter().zip(files) {
        draft.map_or(Ok(()), Draft::persist).map_err(at(path))?;
    }
    Ok(())
}

/// Writes a file that whoever may read it can run.
pub(crate) fn write_program(path: &Path, bytes: &[u8]) -> Result<(), AppError> {
    let Some(draft) = Draft::new(path, bytes).map_err(at(path))? else { return Ok(()) };
    #[cfg(unix)]
    draft.make_executable().map_err(at(path))?;
    draft.persist().map_err(at(path))
}

/// Removes a symbolic link from a place that the user did not name. A stranger's folder could hold
/// one there, to have some other file overwritten.
pub(crate) fn unlinked(path: PathBuf) -> Result<PathBuf, AppError> {
    if path.is_symlink() {
        fs::remove_file(&path).map_err(at(&path))?;
    }
    Ok(path)
}

fn at(path: &Path) -> impl Fn(io::Error) -> AppError {
    |error| AppError::Write { path: path.into(), error }
}

/// A file's new contents, beside it under a hidden name. Dropping it removes them.
struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    /// `None` for a pipe or a device, such as /dev/stdout, which is written to at once.
    fn new(path: &Path, bytes: &[u8]) -> io::Result<Option<Self>> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return super::unless_unread(fs::write(path, bytes)).map(|()| None);
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        // Unlike a plain temporary file, this has the permissions that any new file would.
        let mut file =
            tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        file.as_file_mut().write_all(bytes)?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
            file.as_file().sync_all()?;
        }
        Ok(Some(Self { file, path }))
    }

    #[cfg(unix)]
    fn make_executable(&self) -> io::Result<()> {
        use std::os::unix::fs::PermissionsExt;
        let mode = self.file.as_file().metadata()?.permissions().mode();
        self.file.as_file().set_permissions(PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))
    }

    fn persist(self) -> io::Result<()> {
        self.file.persist(self.path).map(drop).map_err(|failed| failed.error)
    }
}
