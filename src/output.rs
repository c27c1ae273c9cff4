//! The ways out: standard output for results, and standard error for the rest.

use std::fmt::Display;
use std::io::{self, Write};

use crate::AppError;

/// Prints a line of results. A reader that has gone away is no failure.
pub(crate) fn print(line: impl Display) -> Result<(), AppError> {
    printed(writeln!(anstream::stdout().lock(), "{line}"))
}

/// Judges a write to standard output, as [`print`] does.
pub(crate) fn printed(result: io::Result<()>) -> Result<(), AppError> {
    unless_unread(result)
        .map_err(|error| format!("cannot write to standard output: {error}").into())
}

fn unless_unread(result: io::Result<()>) -> io::Result<()> {
    result.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}

/// Prints a line to standard error. Colours reach only a terminal that wants them.
pub(crate) fn remark(line: impl Display) {
    // There is nowhere left to report that this failed.
    let _ = writeln!(anstream::stderr().lock(), "{line}");
}

/// Shows a failure on standard error.
pub(crate) fn complain(failure: &AppError) {
    match failure {
        AppError::Diagnostics(mistakes) => remark(format_args!("{mistakes:#}")),
        other => remark(format_args!("error: {other}")),
    }
}
