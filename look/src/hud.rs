use schemars::JsonSchema;
use serde::Deserialize;

use super::Hex;

/// Live values at the edges of the screen. Each part lists its items from left to right.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Hud {
    /// Items in the top-left corner.
    pub top_left: Vec<HudItem>,
    /// Items in the middle of the top edge.
    pub top_center: Vec<HudItem>,
    /// Items in the top-right corner.
    pub top_right: Vec<HudItem>,
    /// Items in the bottom-left corner.
    pub bottom_left: Vec<HudItem>,
    /// Items in the middle of the bottom edge.
    pub bottom_center: Vec<HudItem>,
    /// Items in the bottom-right corner.
    pub bottom_right: Vec<HudItem>,
    /// What starts hidden: parts such as `"top_left"`, the sections `"top"` and `"bottom"`, or `"all"`.
    pub hidden: Vec<String>,
}

impl Hud {
    /// Each part's key and items, row by row.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, &Vec<HudItem>)> {
        [
            ("top_left", &self.top_left),
            ("top_center", &self.top_center),
            ("top_right", &self.top_right),
            ("bottom_left", &self.bottom_left),
            ("bottom_center", &self.bottom_center),
            ("bottom_right", &self.bottom_right),
        ]
        .into_iter()
    }

    /// The names that stand for a part: its own, its section's and `"all"`.
    pub fn names_of(part: &str) -> [&str; 3] {
        [part, part.split_once('_').map_or(part, |(section, _)| section), "all"]
    }
}

/// An icon, a label and a value, any of which may be left out.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HudItem {
    /// The template whose picture stands first.
    pub icon: Option<String>,
    /// Words, in which `{score}` and the other values are filled in.
    pub label: Option<String>,
    /// `"score"`, `"health"`, `"time"`, `"timer"`, `"level_timer"`, `"best"`, `"level_best"`,
    /// `"level"`, or the name of a value that the game sets.
    pub value: Option<String>,
    /// Whose value it is, counting characters from 1. Default: 1.
    pub player: Option<u32>,
    /// Shows the value as that many icons, like hearts.
    pub repeat: bool,
    /// Shows the value as a bar. Default: false.
    pub bar: Option<bool>,
    /// The value at which a bar is full. Default for `health`: the character's full health.
    pub max: Option<f64>,
    /// The colour of the text, or of a bar. Default: the font's, or red.
    pub color: Option<Hex>,
}

impl HudItem {
    /// Whether its value shows as a bar.
    pub fn is_bar(&self) -> bool {
        self.bar == Some(true)
    }
}

/// A bar that shows an entity's health.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HealthBar {
    /// The id or tag of whose health it shows. Default: the bar's own name.
    pub who: Option<String>,
    /// Where it is. Default: `over`.
    pub place: BarPlace,
    /// Words above a bar at the top or the bottom.
    pub label: Option<String>,
    /// Shows a bar over an entity that is unhurt, and one at the top or the bottom for an entity that is out of view.
    pub always: bool,
    /// Default: red.
    pub color: Option<Hex>,
}

/// Where a health bar is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BarPlace {
    /// Just above each entity, once that is hurt.
    #[default]
    Over,
    /// Across the top of the screen, while the entity is in view.
    Top,
    /// Across the bottom of the screen, while the entity is in view.
    Bottom,
}

/// The lettering of the HUD, messages and menus.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Font {
    /// A TrueType or OpenType file. Default: the built-in font.
    pub file: Option<String>,
    /// Pixels on a screen whose shorter side is 720; it grows and shrinks with the screen. Default: 28.
    pub size: Option<f64>,
    /// Default: white.
    pub color: Option<Hex>,
    /// The colour of the shadow under the letters. Default: translucent black.
    pub shadow: Option<Hex>,
    /// The colour of a menu's title and selected item. Default: gold.
    pub accent: Option<Hex>,
}

impl Font {
    pub(super) fn or(self, shared: Self) -> Self {
        Self {
            file: self.file.or(shared.file),
            size: self.size.or(shared.size),
            color: self.color.or(shared.color),
            shadow: self.shadow.or(shared.shadow),
            accent: self.accent.or(shared.accent),
        }
    }
}

/// A card over the level, such as the title or the ending.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Screen {
    /// A picture above the words, such as a logo.
    pub image: Option<String>,
    /// The words, in which `{score}` and the HUD's other values are filled in. Without an image,
    /// the first line is large. Default: those that the game's flow gives.
    pub text: Option<String>,
    /// A last line that pulses. Default: "Press jump" on the title.
    pub prompt: Option<String>,
    /// The colour over the level. Default: a translucent dark blue.
    pub shade: Option<Hex>,
}
