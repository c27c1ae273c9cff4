//! The two things that are saved: a player's settings, and progress.

use gamma_engine::Game;
use gamma_levels::{Save, SaveError};
use serde::{Deserialize, Serialize};

use crate::play::controls::Choices;

/// What one file holds.
pub(in crate::play) trait Contents: Sized {
    const FILE: &str;

    fn from_text(text: &str, game: &Game) -> Result<Self, SaveError>;

    fn to_text(&self) -> String;

    /// Whether this, which another window wrote, should stay rather than be replaced by `other`.
    fn outranks(&self, other: &Self) -> bool;
}

/// What a player has chosen in the menus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::play) struct Preferences {
    /// From 0 to 100.
    pub(in crate::play) music: u8,
    /// From 0 to 100.
    pub(in crate::play) effects: u8,
    pub(in crate::play) keys: Choices,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { music: 100, effects: 100, keys: Choices::new() }
    }
}

impl Contents for Preferences {
    const FILE: &str = "settings.toml";

    fn from_text(text: &str, _: &Game) -> Result<Self, SaveError> {
        let table: toml::Table = text.parse().map_err(|_| SaveError::Damaged)?;
        match table.get("version").and_then(toml::Value::as_integer) {
            Some(1) => table.try_into().map_err(|_| SaveError::Damaged),
            Some(2..) => Err(SaveError::Newer),
            _ => Err(SaveError::Damaged),
        }
    }

    fn to_text(&self) -> String {
        format!("version = 1\n{}", toml::to_string(self).expect("settings are plain values"))
    }

    fn outranks(&self, _: &Self) -> bool {
        false
    }
}

impl Contents for Save {
    const FILE: &str = "progress.toml";

    fn from_text(text: &str, game: &Game) -> Result<Self, SaveError> {
        Self::from_text(text, game)
    }

    fn to_text(&self) -> String {
        self.to_text()
    }

    fn outranks(&self, other: &Self) -> bool {
        self.is_further_than(other)
    }
}
