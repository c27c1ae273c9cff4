//! Foxfire, from `game/`.

use include_dir::{Dir, include_dir};

use crate::Bundle;

static GAME: Dir = include_dir!("$CARGO_MANIFEST_DIR/game");

/// The files of the game that plain `gamma` plays. A program that does not call this does not
/// carry them.
pub fn built_in_game() -> Bundle {
    let files = GAME.files().chain(GAME.dirs().flat_map(Dir::files));
    files.map(|file| (file.path(), file.contents())).collect()
}
