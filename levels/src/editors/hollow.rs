//! Keeping a JSON file's lists of cells away from the parser.
//!
//! They are most of a large map, and `serde_json` takes longer to pass over their numbers than
//! [`csv`](super::csv) does to read them. So it is given a copy in which they are blank, and in
//! which everything else is where it was.

use std::ops::Range;
use std::sync::Arc;

use memchr::{memchr2, memchr3, memmem};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::TextFile;

/// Where a value lay in such a copy, in memory.
#[derive(Clone, Copy)]
pub(super) struct Trace {
    address: usize,
    length: usize,
}

/// The file from which a copy was made.
#[derive(Clone)]
pub(super) struct Original {
    pub file: Arc<TextFile>,
    copy_address: usize,
}

/// A copy of a file's text, in which each list of plain numbers under `key` holds only spaces.
pub(super) fn hollowed(file: &Arc<TextFile>, key: &str) -> (String, Original) {
    let (text, key) = (file.text().as_bytes(), format!("\"{key}\""));
    let mut copy = text.to_vec();
    let ends = memmem::find_iter(text, &key).map(|at| at + key.len());
    for inside in ends.filter_map(|end| flat_list(text, end)) {
        copy[inside].iter_mut().for_each(|byte| *byte = if *byte == b'\n' { b'\n' } else { b' ' });
    }
    let copy = String::from_utf8(copy).expect("only whole characters have been replaced");
    let original = Original { file: file.clone(), copy_address: copy.as_ptr().addr() };
    (copy, original)
}

/// The inside of the list after a key that ends at `at`, if that has no brackets or strings.
fn flat_list(text: &[u8], at: usize) -> Option<Range<usize>> {
    let value = text[at..].trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
    let rest = value.strip_prefix(b"[")?;
    let length = memchr3(b']', b'[', b'"', rest).filter(|&end| rest[end] == b']')?;
    let start = text.len() - rest.len();
    memchr2(b'{', b'}', &rest[..length]).is_none().then_some(start..start + length)
}

impl Original {
    /// The bytes of the file at which a value of the copy is.
    pub(super) fn span(&self, Trace { address, length }: Trace) -> Range<usize> {
        address - self.copy_address..address - self.copy_address + length
    }

    /// What the file has there.
    pub(super) fn text(&self, trace: Trace) -> &str {
        &self.file.text()[self.span(trace)]
    }

    /// What lies between the brackets there, if it is a list.
    pub(super) fn list(&self, trace: Trace) -> Option<&str> {
        self.text(trace).strip_prefix('[')?.strip_suffix(']')
    }
}

impl From<&RawValue> for Trace {
    fn from(raw: &RawValue) -> Self {
        Self { address: raw.get().as_ptr().addr(), length: raw.get().len() }
    }
}

impl<'de> Deserialize<'de> for Trace {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(json).map(Self::from)
    }
}
