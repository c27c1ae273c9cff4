//! The `[menu]` of a game: what the player's menus offer beyond the usual.

use schemars::JsonSchema;
use serde::Deserialize;

/// What the title and pause menus offer beyond the usual.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MenuOptions {
    /// Offers a map of the levels visited. Tab, M and a gamepad's Select open it too.
    pub map: bool,
    /// Which levels the player may choose to go to. Default: `none`.
    pub levels: LevelChoice,
    /// Keeps the best time for each level and for the whole game, and lists them.
    pub best_times: bool,
}

/// Which levels the player may choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LevelChoice {
    /// There is no such menu.
    #[default]
    None,
    /// Those that the player has reached, in this game or an earlier one.
    Visited,
    /// Every level.
    All,
}
