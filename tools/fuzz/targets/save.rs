//! Any bytes are refused as a save, or lead to a game that plays and can be saved again.

#![no_main]

use std::sync::LazyLock;

use gamma_engine::Game;
use gamma_fuzz::{files, game, sow};

static GAME: LazyLock<Game> = LazyLock::new(|| game("src/play/tests/version_1/game"));

libfuzzer_sys::fuzz_target!(
    init: sow("save", files(|name| ["progress.toml", "settings.toml"].contains(&name))),
    |bytes: &[u8]| gamma::fuzzing::try_save(bytes, &GAME)
);
