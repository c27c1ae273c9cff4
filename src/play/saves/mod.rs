//! What is kept from one run of a game to the next.

mod contents;
mod file;
mod owner;
mod writer;

use self::contents::Contents;
pub(super) use self::contents::Preferences;
pub(super) use self::file::SaveFile;
pub(super) use self::owner::Owner;
pub(super) use self::writer::SaveWriter;

/// Does with these bytes, as either file, what a session would.
#[cfg(feature = "fuzzing")]
pub fn try_save(bytes: &[u8], game: &gamma_engine::Game) {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(Preferences { keys, .. }) = Preferences::from_text(&text, game) {
        let original = super::controls::Keymap::new(game, &[]);
        original.clone().with(&keys).choices(&original);
    }
    if let Ok(save) = gamma_levels::Save::from_text(&text, game) {
        let mut world = gamma_engine::World::new(game);
        world.resume(&save.progress);
        (0..30).for_each(|_| world.step(&[gamma_engine::Input::RIGHT]));
        let again = gamma_levels::Save::of(&world);
        again.is_further_than(&save);
        gamma_levels::Save::from_text(&again.to_text(), game).expect("what is written can be read");
    }
}
