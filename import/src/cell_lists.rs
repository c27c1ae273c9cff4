//! A JSON file with its lists of cells set aside.
//!
//! Those lists are nearly all of a large map, and [`parse_csv`](crate::cells::parse_csv) reads them
//! in half the time that `serde_json` takes even to skip them. So the parser is given a copy in
//! which each such list holds only its own number, and places in the copy are mapped back.

use std::ops::Range;
use std::sync::Arc;

use gamma_files::{Diagnostic, Place, TextFile, json_error};
use memchr::{memchr3, memmem};
use serde::de::DeserializeOwned;

use crate::Result;
use crate::context::check_json_size;

pub(crate) struct CellLists {
    pub file: Arc<TextFile>,
    /// What is left to parse.
    pub rest: Arc<TextFile>,
    /// For each list, where its `]` lies in `rest`, and where its contents lie in `file`.
    lists: Vec<(usize, Range<usize>)>,
}

impl CellLists {
    /// Sets aside each list under `key` that holds no list and no text. A file of more than `limit`
    /// objects is refused.
    pub(crate) fn under(key: &str, file: &Arc<TextFile>, limit: usize) -> Result<Self> {
        check_json_size(file, limit)?;
        let (text, key) = (file.text(), format!("\"{key}\""));
        let contents = |key_at: usize| {
            let value = text[key_at + key.len()..].trim_ascii_start().strip_prefix(':')?;
            let list = value.trim_ascii_start().strip_prefix('[')?;
            let end = memchr3(b']', b'[', b'"', list.as_bytes())?;
            list[end..].starts_with(']').then(|| file.span_of(&list[..end]))
        };
        let (mut rest, mut lists, mut copied) = (String::new(), Vec::new(), 0);
        for list in memmem::find_iter(text.as_bytes(), &key).filter_map(contents) {
            rest.extend([&text[copied..list.start], &lists.len().to_string()]);
            copied = list.end;
            lists.push((rest.len(), list));
        }
        let rest = match lists.is_empty() {
            true => file.clone(),
            false => TextFile::new(file.path(), rest + &text[copied..]),
        };
        Ok(Self { file: file.clone(), rest, lists })
    }

    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(self.rest.text()).map_err(|error| self.diagnostic(&error))
    }

    /// The contents of the list that has this number.
    pub(crate) fn list(&self, number: usize) -> Option<Place> {
        self.lists.get(number).map(|(_, list)| Place::new(&self.file, list.clone()))
    }

    /// The place in the file of some bytes of the rest.
    pub(crate) fn place(&self, bytes: Range<usize>) -> Place {
        let before = &self.lists[..self.lists.partition_point(|list| list.0 <= bytes.start)];
        let start = before.last().map_or(bytes.start, |(at, list)| bytes.start - at + list.end);
        Place::new(&self.file, start..start + bytes.len())
    }

    /// An error in the rest, at its place in the file.
    pub(crate) fn diagnostic(&self, error: &serde_json::Error) -> Diagnostic {
        let found = json_error(&self.rest, error);
        Diagnostic { place: self.place(found.place.bytes().unwrap_or_default()), ..found }
    }
}
