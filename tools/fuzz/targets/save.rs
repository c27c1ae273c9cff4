//! Any bytes are refused as a save, or lead to a game that plays and can be saved again.

#![no_main]

use std::sync::LazyLock;

use gamma_engine::{Game, Input, World};
use gamma_fuzz::{files, game, sow};
use gamma_levels::Save;
use gamma_levels::keymap::Keymap;
use gamma_player::Preferences;

static GAME: LazyLock<Game> = LazyLock::new(|| game("levels/tests/levels/save_version_2"));

fn try_save(text: &str) {
    if let Ok(Preferences { keys, .. }) = Preferences::from_text(text) {
        let original = Keymap::new(&GAME, &[]);
        original.clone().with(&keys).choices(&original);
    }
    if let Ok(save) = Save::from_text(text, &GAME) {
        let mut world = World::new(&GAME);
        world.resume(&save.progress);
        (0..30).for_each(|_| world.step(&[Input::RIGHT]));
        let again = Save::of(&world);
        again.is_further_than(&save);
        Save::from_text(&again.to_text(), &GAME).expect("what is written can be read");
    }
}

libfuzzer_sys::fuzz_target!(
    init: sow("save", files(|name| ["progress.toml", "progress.txt", "settings.toml"].contains(&name))),
    |bytes: &[u8]| try_save(&String::from_utf8_lossy(bytes))
);
