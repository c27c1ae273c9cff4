//! A file's text, and the way from a byte in it to a line and a column.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Bytes between two remembered positions.
const STRIDE: usize = 4096;

/// A decoded file, shared by every [`Place`](crate::Place) in it.
#[derive(Default)]
pub struct TextFile {
    path: PathBuf,
    text: String,
    /// The line and column at each multiple of `STRIDE`, worked out at the first mistake.
    milestones: OnceLock<Vec<(usize, usize)>>,
}

impl TextFile {
    /// Text that is already in memory. `path` names it in messages, and its extension the format.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: text.into(), milestones: OnceLock::new() })
    }

    /// Where it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// All of it, without a byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes of the text that `part`, which must be a slice of it, covers.
    pub fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// The line, and the column in characters, of a byte. Both count from 1.
    pub(crate) fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let bytes = self.text.as_bytes();
        let milestones = self.milestones.get_or_init(|| {
            let mut all = vec![(1, 1)];
            for chunk in bytes.chunks_exact(STRIDE) {
                all.push(advance(all[all.len() - 1], chunk));
            }
            all
        });
        advance(milestones[offset / STRIDE], &bytes[offset - offset % STRIDE..offset])
    }
}

fn advance((line, column): (usize, usize), bytes: &[u8]) -> (usize, usize) {
    let characters = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
    let lines = bytes.iter().filter(|&&byte| byte == b'\n').count();
    match (lines > 0).then(|| bytes.rsplit(|&byte| byte == b'\n').next()).flatten() {
        Some(last_line) => (line + lines, 1 + characters(last_line)),
        None => (line, column + characters(bytes)),
    }
}

impl fmt::Debug for TextFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("TextFile").field(&self.path).finish()
    }
}
