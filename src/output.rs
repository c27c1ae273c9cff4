//! The ways out: standard output for results, standard error for the rest, and files.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::Failure;

/// Prints a line of results. A reader that has gone away is no failure.
pub(crate) fn print(line: impl Display) -> Result<(), Failure> {
    printed(writeln!(anstream::stdout().lock(), "{line}"))
}

/// Judges a write to standard output, as [`print`] does.
pub(crate) fn printed(result: io::Result<()>) -> Result<(), Failure> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write to standard output: {error}").into())
        }
        _ => Ok(()),
    }
}

/// Prints a line to standard error. Colours reach only a terminal that wants them.
pub(crate) fn remark(line: impl Display) {
    // There is nowhere left to report that this failed.
    let _ = writeln!(anstream::stderr().lock(), "{line}");
}

/// Shows a failure on standard error.
pub(crate) fn complain(failure: &Failure) {
    match failure {
        Failure::Mistakes(mistakes) => remark(format_args!("{mistakes:#}")),
        other => remark(format_args!("error: {other}")),
    }
}

/// Writes a whole file, and the folders above it; or else leaves what was there.
pub(crate) fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    replace(path, bytes.as_ref()).map_err(|error| Failure::Write { path: path.into(), error })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device, such as /dev/stdout, must be written to and not replaced.
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Unlike a plain temporary file, this has the permissions that any new file would.
    let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
        file.as_file().sync_all()?;
    }
    file.persist(path).map(drop).map_err(|failed| failed.error)
}
