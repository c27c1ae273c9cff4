//! Where in a file something is.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Diagnostic, TextFile};

/// A stretch of a file, or a whole file. Prints as `file:line:column`.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub(super) file: Arc<TextFile>,
    /// Bytes, within the text and on character boundaries.
    pub(super) span: Option<Range<usize>>,
}

impl Place {
    /// These bytes of a file's text.
    pub fn new(file: &Arc<TextFile>, span: Range<usize>) -> Self {
        let start = file.text().floor_char_boundary(span.start);
        let end = file.text().ceil_char_boundary(span.end.max(start));
        Self { file: file.clone(), span: Some(start..end) }
    }

    /// A line and a column in bytes, both from 1, as parsers report them.
    pub(crate) fn at_line(file: &Arc<TextFile>, line: usize, column: usize) -> Self {
        let before = file.text().split_inclusive('\n').take(line.saturating_sub(1));
        let at = before.map(str::len).sum::<usize>() + column.saturating_sub(1);
        Self::new(file, at..at)
    }

    /// A file or folder as a whole.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { file: TextFile::new(path, ""), span: None }
    }

    /// A mistake at this place.
    pub fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.clone(), message)
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// The bytes of the file's text; `None` for a whole file.
    pub fn bytes(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    /// The text that it covers, which is none for a whole file.
    pub fn text(&self) -> &str {
        &self.file.text()[self.bytes().unwrap_or_default()]
    }

    /// The line, and the column in characters, both from 1; `None` for a whole file.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        Some(self.file.line_and_column(self.span.as_ref()?.start))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let path = if self.path() == Path::new("") { Path::new(".") } else { self.path() };
        match self.line_and_column() {
            Some((line, column)) => write!(f, "{}:{line}:{column}", path.display()),
            None => write!(f, "{}", path.display()),
        }
    }
}
