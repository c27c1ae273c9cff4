//! The `gamma` command: [`gamma::main`] with the stock blocks and the built-in game.

use gamma::levels::{Bundle, Disk, Source, is_game_file};
use gamma::prelude::*;
use include_dir::{Dir, include_dir};

static GAME: Dir = include_dir!("$CARGO_MANIFEST_DIR/levels/game");

fn main() -> ExitCode {
    // In a game's folder, `gamma check` must not answer for some other game.
    let has_command = std::env::args_os().len() > 1;
    gamma::main(if has_command && is_in_a_game() {
        App::new()
    } else {
        App::built_in(bundle(&GAME))
    })
}

fn is_in_a_game() -> bool {
    Disk.list(".".as_ref()).is_ok_and(|names| names.iter().any(|name| is_game_file(name)))
}

/// A folder's files, and those of the folders directly in it.
fn bundle(folder: &'static Dir) -> Bundle {
    let files = folder.files().chain(folder.dirs().flat_map(Dir::files));
    files.map(|file| (file.path(), file.contents())).collect()
}
