//! What is kept from one run of a game to the next.

mod file;
mod owner;
mod progress;

use serde::{Deserialize, Serialize};

pub(super) use self::file::SaveFile;
pub(super) use self::owner::Owner;
pub(super) use self::progress::Progress;
use super::controls::Choices;

/// What a player has chosen in the menus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Preferences {
    /// From 0 to 100.
    pub(super) music: u8,
    /// From 0 to 100.
    pub(super) effects: u8,
    pub(super) keys: Choices,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { music: 100, effects: 100, keys: Choices::new() }
    }
}

/// Does with these bytes, as either file, what a session would.
#[cfg(feature = "fuzzing")]
pub fn try_save(bytes: &[u8], game: &gamma_engine::Game) {
    if let (_, Ok(Preferences { keys, .. })) = file::parse(bytes) {
        let original = super::controls::Keymap::new(game, &[]);
        original.clone().with(&keys).choices(&original);
    }
    if let (_, Ok(mut progress)) = file::parse::<Progress>(bytes) {
        let mut world = gamma_engine::World::new(game);
        progress.restore_level(&mut world);
        progress.restore_checkpoint(&mut world);
        (0..30).for_each(|_| world.step(&[gamma_engine::Input::RIGHT]));
        progress.note(&world);
        toml::to_string(&progress).expect("a save is a table of plain values");
    }
}
