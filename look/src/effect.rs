use schemars::JsonSchema;
use serde::Deserialize;

use super::{Hex, Pair};

/// What is shown when something happens. None of it changes the game.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    /// The event, such as `"jumped"`, `"landed"`, `"died"` or `"collected"`. Default: the effect's name.
    pub on: Option<String>,
    /// Happens every so many seconds, in place of an event.
    pub every: Option<f64>,
    /// The id or tag of what it must happen to, or of what a character must touch, enter or land
    /// on. Default: a character, for the events that can happen to one.
    pub who: Option<String>,
    /// A burst of particles.
    pub particles: Option<Particles>,
    /// A shake of the view.
    pub shake: Option<Shake>,
    /// A colour over the whole view.
    pub fade: Option<Fade>,
    /// Words on the screen.
    pub message: Option<Message>,
}

/// A burst of specks, which shrink away.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Particles {
    /// How many, at most 1,000. Default: 10.
    pub count: Option<u32>,
    /// Their colour or, with a template, their tint. Default: white.
    pub color: Option<Hex>,
    /// A template for each to wear.
    pub template: Option<String>,
    /// The width of each in units. Default: 0.2.
    pub size: Option<f64>,
    /// The speed of the fastest in units a second. Default: 4.
    pub speed: Option<f64>,
    /// Degrees anticlockwise from the right. Default: 90, upwards.
    pub direction: Option<f64>,
    /// The width of their fan in degrees. Default: 360.
    pub angle: Option<f64>,
    /// Units/s², downward. Default: 0.
    pub gravity: Option<f64>,
    /// How long the last of them lives. Default: 0.5.
    pub seconds: Option<f64>,
    /// Where they start, `[x, y]` units from the entity's centre.
    pub offset: Option<[f64; 2]>,
    /// The `[width, height]` in units over which their starts are scattered. Default: 0.
    pub area: Option<Pair>,
}

impl Particles {
    /// The most particles in one burst.
    pub const MAX_COUNT: u32 = 1000;

    /// The seconds for which the last of them lives.
    pub fn lifetime(&self) -> f64 {
        self.seconds.unwrap_or(0.5)
    }
}

/// A shake that dies away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Shake {
    /// The furthest that the view moves, in units. Default: 0.25.
    pub strength: Option<f64>,
    /// Default: 0.3.
    pub seconds: Option<f64>,
}

/// A colour that covers the view and clears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fade {
    /// Default: black.
    pub color: Option<Hex>,
    /// Default: 0.4.
    pub seconds: Option<f64>,
    /// Goes the other way: from clear to the colour, and then ends.
    pub out: bool,
}

/// Words that show for a while. A new message replaces the last.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Message {
    /// The words. `{score}`, `{level}` and the HUD's other values are filled in.
    pub text: String,
    /// Default: 2.5.
    pub seconds: Option<f64>,
}
