//! Which program a game's web player is.

use std::path::{Path, PathBuf};

use crate::cli::pack::PackedGame;

/// The Rust program that a player is.
#[derive(Clone, Copy)]
pub(super) struct Program {
    /// Whether it is the running one, which has a game's code, rather than `gamma` itself.
    pub(super) is_own: bool,
    pub(super) edition: Edition,
}

/// How much of the engine a player has. Each has all that the one before it has.
#[derive(Clone, Copy)]
pub(super) enum Edition {
    Flat,
    /// Tiled, LDtk and JPEG.
    AllFormats,
    Perspective,
}

impl Edition {
    pub(super) const ALL: [Self; 3] = [Self::Flat, Self::AllFormats, Self::Perspective];

    /// The least that plays a game.
    pub(super) fn for_game(game: &PackedGame) -> Self {
        let has_map = game.loaded.settings.places.iter().any(|level| level.is_map);
        let has_jpeg = game.files.iter().any(|(_, bytes)| bytes.starts_with(&[0xff, 0xd8, 0xff]));
        match has_map || has_jpeg {
            _ if game.loaded.looks.need_perspective() => Self::Perspective,
            true => Self::AllFormats,
            false => Self::Flat,
        }
    }

    /// This package's features that it adds.
    pub(super) fn features(self) -> &'static [&'static str] {
        &["all-formats", "perspective"][..self as usize]
    }

    fn name(self) -> &'static str {
        self.features().last().unwrap_or(&"flat")
    }

    /// Where its script and its module are in a folder of players.
    pub(super) fn paths(self, folder: &Path) -> [PathBuf; 2] {
        ["js", "wasm"].map(|extension| folder.join(self.name()).with_extension(extension))
    }
}
