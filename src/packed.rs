//! A game's files as `pack` keeps them, at the end of a program or beside a page.

use std::path::PathBuf;

use gamma_levels::Bundle;
use serde::{Deserialize, Serialize};

/// A game's files, and the path to open among them.
pub(crate) type AttachedGame = (Bundle, PathBuf);

/// A game's files. Paths have `/` between their parts.
#[derive(Serialize, Deserialize)]
pub(crate) struct Attachment<'a> {
    /// The folder or level to open.
    pub(crate) start: &'a str,
    #[serde(borrow)]
    pub(crate) files: Vec<(&'a str, &'a [u8])>,
}

impl Attachment<'_> {
    /// `None` if it was made in Rust, and so is in the program already.
    pub(crate) fn game(&self) -> Option<AttachedGame> {
        let files = self.files.iter().map(|&(path, bytes)| (path, bytes.to_vec()));
        (!self.files.is_empty()).then(|| (files.collect(), self.start.into()))
    }
}
