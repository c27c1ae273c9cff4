//! What a player has chosen in the menus, and its text.

use gamma_levels::SaveError;
use gamma_levels::keymap::Choices;
use serde::{Deserialize, Serialize};

/// What a player has chosen in the menus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// From 0 to 100.
    pub music: u8,
    /// From 0 to 100.
    pub effects: u8,
    /// The keys that differ from the game's.
    pub keys: Choices,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { music: 100, effects: 100, keys: Choices::new() }
    }
}

impl Preferences {
    /// The text of their file.
    pub fn to_text(&self) -> String {
        format!("version = 1\n{}", toml::to_string(self).expect("settings are plain values"))
    }

    /// Reads what [`to_text`](Self::to_text) gave.
    pub fn from_text(text: &str) -> Result<Self, SaveError> {
        let table: toml::Table = text.parse().map_err(|_| SaveError::Damaged)?;
        match table.get("version").and_then(toml::Value::as_integer) {
            Some(1) => table.try_into().map_err(|_| SaveError::Damaged),
            Some(2..) => Err(SaveError::Newer),
            _ => Err(SaveError::Damaged),
        }
    }
}
