//! Telling apart the games that have one name.

use std::collections::BTreeSet;
use std::path::Path;

use gamma_levels::{Disk, Source};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::play::watcher::Edition;
use crate::scenario::game_above;

/// The game that wrote a save.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::play) struct Owner {
    /// Its folder or its one level; or the program that it is part of. This outlasts edits.
    pub(super) home: String,
    /// Digests of its files, less the art, or else of its levels' names. These outlast a move.
    parts: BTreeSet<u32>,
}

impl Owner {
    /// `path` is what was opened on the disk, if anything was.
    pub(in crate::play) fn of(edition: &Edition, path: Option<&Path>) -> Self {
        let home = match path {
            Some(file) if file.is_file() => game_above(file).unwrap_or(file.into()),
            Some(folder) => folder.into(),
            None => std::env::current_exe().unwrap_or_default(),
        };
        let mut parts: BTreeSet<_> = edition.rules.values().map(|&digest| digest as u32).collect();
        if parts.is_empty() {
            parts.extend(edition.loaded.game.level_names().map(|it| xxh3_64(it.as_bytes()) as u32));
        }
        Self { home: Disk.full_path(&Path::new(".").join(home)).display().to_string(), parts }
    }

    /// Whether this is a copy of `other`, or what `other` has become by a move or a new release.
    ///
    /// Two games that began from one template are alike too, so a folder that is still there, and
    /// differs at all, is another game.
    pub(super) fn is_heir_of(&self, other: &Self) -> bool {
        let shared = self.parts.intersection(&other.parts).count();
        self.parts == other.parts
            || (2 * shared >= other.parts.len() && !Path::new(&other.home).is_dir())
    }

    /// Tells its files from those of its namesakes.
    pub(super) fn mark(&self) -> String {
        format!("{:08x}", xxh3_64(self.home.as_bytes()) as u32)
    }
}
