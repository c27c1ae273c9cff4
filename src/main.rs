//! The `gamma` command: [`gamma::main`] with the stock blocks and the built-in game.

use gamma::levels::{built_in_game, holds_game};
use gamma::prelude::*;

fn main() -> ExitCode {
    // By this, `pack --player` knows a program that has no game's Rust code.
    std::hint::black_box("THIS IS THE STOCK GAMMA");
    // In a game's folder, `gamma check` must not answer for some other game.
    let has_command = std::env::args_os().len() > 1;
    // A web player carries no game: it plays the page's.
    gamma::main(if cfg!(target_family = "wasm") || has_command && holds_game(".".as_ref()) {
        App::new()
    } else {
        App::built_in(built_in_game())
    })
}
