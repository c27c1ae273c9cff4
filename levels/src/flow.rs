//! The `[flow]` of a game: the screens around its levels.

use schemars::JsonSchema;
use serde::Deserialize;

/// The screens around a game's levels.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Flow {
    /// The words on the title screen.
    pub title: Option<String>,
    /// The words shown when the game is finished.
    pub ending: Option<String>,
}
