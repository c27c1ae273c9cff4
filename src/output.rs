//! Printing: standard output for results, and standard error for the rest.

use std::fmt::Display;
use std::io::{self, Write};

use crate::AppError;

/// Prints a line of results as `println!` does, but gives a `Result` where that would panic.
macro_rules! outln {
    ($($arguments:tt)*) => {
        $crate::output::print(format_args!($($arguments)*))
    };
}
pub(crate) use outln;

pub(crate) fn print(line: impl Display) -> Result<(), AppError> {
    printed(writeln!(anstream::stdout().lock(), "{line}"))
}

/// Judges a write to standard output. A reader that has gone away is no failure.
pub(crate) fn printed(result: io::Result<()>) -> Result<(), AppError> {
    let error = result.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
    error.map_or(Ok(()), |error| Err(format!("cannot write to standard output: {error}").into()))
}

/// Prints a line to standard error. Colours reach only a terminal that wants them.
pub(crate) fn remark(line: impl Display) {
    // There is nowhere left to report that this failed.
    let _ = writeln!(anstream::stderr().lock(), "{line}");
}
