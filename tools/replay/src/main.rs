//! A Rust game for the tests in `tools/web`. It has the usual commands, and two more:
//!
//! | Command | Does |
//! |---|---|
//! | `script GAME TAPE FOLDER` | Plays a tape by its keys, and writes what a page must do and show |
//! | `compare FOLDER OTHER exact\|flat\|meshes` | Fails unless `OTHER` has the same pictures as `FOLDER` |
//!
//! On a page, it logs the [`digest`] of each tick.

#[cfg(not(target_family = "wasm"))]
mod pictures;
#[cfg(not(target_family = "wasm"))]
mod script;

use gamma::prelude::*;
use gamma::scene::{Feedback, Painter};
use xxhash_rust::xxh3::xxh3_64;

fn main() -> ExitCode {
    #[cfg(not(target_family = "wasm"))]
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [command, game, tape, folder] if command == "script" => {
            script::write(game.as_ref(), tape.as_ref(), folder.as_ref());
            return ExitCode::SUCCESS;
        }
        [command, folder, other, how] if command == "compare" => {
            return pictures::compare(folder.as_ref(), other.as_ref(), how);
        }
        _ => {}
    }
    gamma::main(App::new().painter(|| Logger))
}

/// The level, how far right the character is, the state's hash, and a hash of its saved bytes.
fn digest(world: &World) -> String {
    let saved = world.save();
    world.clone().load(&saved).expect("a world loads what it saved");
    let x = world.characters().next().map(|it| it.bounds().position().x).unwrap_or_default();
    format!("{} {x} {:x} {:x}", world.level(), world.hash(), xxh3_64(&saved))
}

struct Logger;

impl Painter for Logger {
    fn observe(&mut self, world: &World, _: &mut Feedback) {
        cfg_select! {
            target_family = "wasm" => web_sys::console::debug_1(&digest(world).into()),
            _ => println!("{}", digest(world)),
        }
    }
}
