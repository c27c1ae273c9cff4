//! What is worth trying in a level.

use gamma_engine::Input;
use gamma_engine::blocks::{AirJump, Crouch, Dash, Shooter, WallJump};
use gamma_engine::collision::Solidity;

use crate::stock::number;
use crate::survey::{Motion, Survey};

/// The character's abilities, and what the level gives it cause to do.
pub(super) struct Repertoire {
    /// About how high it gets from the ground with all that it has, in units.
    pub(super) rise: f64,
    pub(super) jumps_in_air: bool,
    pub(super) jumps_off_walls: bool,
    pub(super) dashes: bool,
    /// Whether `up` or `down` does anything.
    pub(super) uses_vertical: bool,
    /// Whether anything happens to one who stands still.
    pub(super) can_wait: bool,
    /// Other actions that may do something.
    pub(super) buttons: Vec<Input>,
    /// Whether the game has rules of its own, so that anything may be of use.
    pub(super) is_strange: bool,
}

impl Repertoire {
    pub(super) fn new(survey: &Survey, is_strange: bool) -> Self {
        let (character, things) = (survey.world.character(), &survey.things);
        let (jumps_in_air, dashes) =
            (character.block::<AirJump>().is_some(), character.block::<Dash>().is_some());
        let product = |block, fields: &[&str]| {
            fields.iter().map(|field| number(character.spec(), block, field)).product::<f64>()
        };
        let mut rise = product("character", &["jump_height"]);
        if jumps_in_air {
            rise += product("air_jump", &["air_jumps", "air_jump_height"]);
        }
        if dashes {
            rise += product("dash", &["dashes", "dash_speed", "dash_time"]);
        }
        let is_of_use = |&action: &Input| match action {
            Input::FIRE => is_strange || character.block::<Shooter>().is_some(),
            Input::DASH => is_strange && !dashes,
            _ => is_strange && action > Input::PAUSE,
        };
        Self {
            rise: rise.min(1000.0),
            jumps_in_air,
            jumps_off_walls: character.block::<WallJump>().is_some(),
            dashes,
            uses_vertical: is_strange
                || character.block::<Crouch>().is_some()
                || things.iter().any(|it| {
                    it.traits.is_ladder || matches!(it.traits.solidity, Solidity::OneWay(_))
                }),
            can_wait: is_strange
                || survey.samples().any(|it| {
                    it.traits.motion != Motion::Still
                        || survey.view(it).spec().behaviours().next().is_some()
                }),
            buttons: survey.world.game().actions().map(|it| it.1).filter(is_of_use).collect(),
            is_strange,
        }
    }

    /// Whether it can do more in the air than steer.
    pub(super) fn is_acrobatic(&self) -> bool {
        self.jumps_in_air || self.jumps_off_walls || self.dashes || self.is_strange
    }
}
