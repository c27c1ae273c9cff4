//! The `gamma` command: [`gamma::main`] with the stock blocks and the built-in game.

use gamma::levels::{Disk, Source, built_in_game, is_game_file};
use gamma::prelude::*;

fn main() -> ExitCode {
    // In a game's folder, `gamma check` must not answer for some other game.
    let has_command = std::env::args_os().len() > 1;
    gamma::main(if has_command && is_in_a_game() {
        App::new()
    } else {
        App::built_in(built_in_game())
    })
}

fn is_in_a_game() -> bool {
    Disk.list(".".as_ref()).is_ok_and(|names| names.iter().any(|name| is_game_file(name)))
}
