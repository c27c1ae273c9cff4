//! What outlasts every game of a player's: their choices in the menus, and their records.

use std::collections::{BTreeMap, BTreeSet};

use gamma_levels::SaveError;
use gamma_levels::keymap::Choices;
use serde::{Deserialize, Serialize};

/// What a player has chosen in the menus, and their records. A new game keeps them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// From 0 to 100.
    pub music: u8,
    /// From 0 to 100.
    pub effects: u8,
    /// The keys that differ from the game's.
    pub keys: Choices,
    /// The name of one of the game's languages. With none, or one that has gone, it is the game's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// What the game's `[menu]` asks to be kept.
    #[serde(skip_serializing_if = "Records::is_empty")]
    pub records: Records,
}

/// What a player has achieved. Levels are known by their paths, and times are ticks of play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Records {
    /// The best time for the whole game.
    pub game: Option<u64>,
    /// The levels that can be chosen.
    pub reached: BTreeSet<String>,
    /// The best time for each level.
    pub levels: BTreeMap<String, u64>,
}

impl Records {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            music: 100,
            effects: 100,
            keys: Choices::new(),
            language: None,
            records: Records::default(),
        }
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
