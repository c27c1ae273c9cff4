//! The `gamma` command: [`gamma::main`] with the stock blocks and the built-in game.

use gamma::levels::Bundle;
use gamma::prelude::*;
use include_dir::{Dir, include_dir};

static GAME: Dir = include_dir!("$CARGO_MANIFEST_DIR/levels/game");

fn main() -> ExitCode {
    gamma::main(App::built_in(bundle(&GAME)))
}

/// A folder's files, and those of the folders directly in it.
fn bundle(folder: &'static Dir) -> Bundle {
    let files = folder.files().chain(folder.dirs().flat_map(Dir::files));
    files.map(|file| (file.path(), file.contents())).collect()
}
