//! Finding the game that a file on the disk belongs to.

use std::path::{Path, PathBuf};

use crate::load::game_file_in;
use crate::{Disk, Source};

/// The nearest folder above a file that has a `game.toml`.
pub fn game_above(file: &Path) -> Option<PathBuf> {
    let full_path = Disk.full_path(file);
    // The path as it was given comes first, since it reads better in messages.
    let given = file
        .ancestors()
        .skip(1)
        .take_while(|folder| full_path.starts_with(Disk.full_path(&Path::new(".").join(folder))));
    given.chain(full_path.ancestors().skip(1)).find(|it| holds_game(it)).map(Path::to_owned)
}

/// Whether a folder has a `game.toml`, in any of its spellings.
pub fn holds_game(folder: &Path) -> bool {
    game_file_in(&Disk, folder).is_some()
}
