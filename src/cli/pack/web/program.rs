//! Which program a game's web player is.

use std::path::{Path, PathBuf};

use gamma_levels::Loaded;

use crate::cli::pack::PackedGame;

/// The Rust program that a player is.
#[derive(Clone, Copy)]
pub(super) struct Program {
    /// Whether it is the running one, which has a game's code, rather than `gamma` itself.
    pub(super) is_own: bool,
    pub(super) edition: Edition,
}

/// Which of the engine's optional parts a player has.
#[derive(Clone, Copy)]
pub(super) struct Edition {
    /// Tiled, LDtk and JPEG.
    all_formats: bool,
    perspective: bool,
}

impl Edition {
    pub(super) const FULL: Self = Self { all_formats: true, perspective: true };
    pub(super) const ALL: [Self; 4] = [
        Self { all_formats: false, perspective: false },
        Self { all_formats: true, perspective: false },
        Self { all_formats: false, perspective: true },
        Self::FULL,
    ];

    /// The least that plays a game.
    pub(super) fn for_game(game: &PackedGame) -> Self {
        let Loaded { settings, looks, .. } = &game.loaded;
        let has_map = settings.places.iter().any(|level| level.is_map);
        Self {
            all_formats: has_map || looks.assets.has_jpeg(),
            perspective: looks.need_perspective(),
        }
    }

    /// This package's features that it adds.
    pub(super) fn features(self) -> impl Iterator<Item = &'static str> {
        let all_formats = self.all_formats.then_some("all-formats");
        all_formats.into_iter().chain(self.perspective.then_some("perspective"))
    }

    fn name(self) -> &'static str {
        match (self.all_formats, self.perspective) {
            (false, false) => "flat",
            (true, false) => "all-formats",
            (false, true) => "perspective",
            (true, true) => "full",
        }
    }

    /// Where its script and its module are in a folder of players.
    pub(super) fn paths(self, folder: &Path) -> [PathBuf; 2] {
        ["js", "wasm"].map(|extension| folder.join(self.name()).with_extension(extension))
    }
}
