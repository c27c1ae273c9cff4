//! The `[flow]` of a game: the screens around its levels.

use gamma_engine::chips;
use schemars::JsonSchema;
use serde::Deserialize;

/// The screens around a game's levels. With this table, even empty, the action `pause` pauses.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Flow {
    /// The words on the title screen. There is none without them, or when one level is opened.
    pub title: Option<String>,
    /// The words shown when the game is finished. Default: "The end".
    pub ending: Option<String>,
}

impl Flow {
    /// The stock flow with these words.
    pub(crate) fn stock(&self, has_title: bool) -> chips::Flow {
        chips::Flow { title: self.title.clone().filter(|_| has_title), ending: self.ending.clone() }
    }
}
