//! Atomic writes: a full disk, or a kill at any moment, leaves either the old file or the new one.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gamma_levels::AppError;
use tempfile::NamedTempFile;

/// Writes a whole file and the folders above it, in place of whatever file was there.
///
/// This is for files that the program alone looks after, such as saves. Anything that a user names
/// goes through an [`Output`](crate::Output).
pub fn write_atomically(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), AppError> {
    let staged = Staged::new(real_path(path), bytes.as_ref(), false);
    staged.and_then(Staged::commit).map_err(|error| AppError::Write(path.into(), error))
}

/// The absolute path of the file that writing to `path` would make or replace. Links are followed,
/// and a `..` after a missing folder cancels that folder.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
    path.components().fold(PathBuf::new(), |real, part| {
        let next = gamma_levels::tidy(&real.join(part));
        next.canonicalize().unwrap_or(next)
    })
}

/// A file's new contents, beside it under a hidden name. Dropping this removes them.
pub(crate) struct Staged(Option<(NamedTempFile, PathBuf)>);

impl Staged {
    /// A pipe or a device, such as /dev/stdout, is written to at once. A link at `path` is replaced.
    pub(crate) fn new(path: PathBuf, bytes: &[u8], is_program: bool) -> io::Result<Self> {
        if path.metadata().is_ok_and(|old| !old.is_file()) && !is_link_to_replace(&path) {
            return match fs::write(path, bytes) {
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
                _ => Ok(Self(None)),
            };
        }
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        // Unlike a plain temporary file, this has the permissions that any new file would.
        let mut file =
            tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        file.as_file_mut().write_all(bytes)?;
        if let Some(old) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            file.as_file().set_permissions(old.permissions())?;
            file.as_file().sync_all()?;
        }
        if is_program {
            make_executable(file.as_file())?;
        }
        Ok(Self(Some((file, path))))
    }

    /// Renames the new contents into place.
    pub(crate) fn commit(self) -> io::Result<()> {
        let Some((file, path)) = self.0 else { return Ok(()) };
        file.persist(path).map(drop).map_err(|failed| failed.error)
    }
}

/// A link to an open pipe, as /dev/stdout may be, has no canonical path. It is written through.
fn is_link_to_replace(path: &Path) -> bool {
    path.is_symlink() && path.canonicalize().is_ok()
}

/// Lets whoever may read the file run it.
#[cfg(unix)]
fn make_executable(file: &fs::File) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = file.metadata()?.permissions().mode();
    file.set_permissions(PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))
}

#[cfg(not(unix))]
fn make_executable(_: &fs::File) -> io::Result<()> {
    Ok(())
}
