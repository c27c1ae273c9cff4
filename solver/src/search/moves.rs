//! Lists the moves that are worth trying in a level.

use gamma_engine::Input;
use gamma_engine::blocks::{AirJump, Crouch, Dash, Shooter, WallJump};
use gamma_engine::collision::Solidity;

use crate::info::{LevelInfo, Motion};
use crate::stock::number;

/// The character's abilities, and what the level gives it cause to do.
pub(super) struct Moves {
    /// About how high it gets from the ground with all that it has, in units.
    pub(super) rise: f64,
    pub(super) jumps_in_air: bool,
    pub(super) jumps_off_walls: bool,
    pub(super) dashes: bool,
    /// Whether `up` or `down` does anything.
    pub(super) uses_vertical: bool,
    /// Whether anything happens while the character stands still.
    pub(super) can_wait: bool,
    /// Other actions that may do something.
    pub(super) buttons: Vec<Input>,
    /// Whether the game has rules of its own, so that anything may be of use.
    pub(super) has_own_rules: bool,
}

impl Moves {
    pub(super) fn new(info: &LevelInfo, has_own_rules: bool) -> Self {
        let (character, objects) = (info.world.character(), &info.objects);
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
            Input::FIRE => has_own_rules || character.block::<Shooter>().is_some(),
            Input::DASH => has_own_rules && !dashes,
            _ => has_own_rules && action > Input::PAUSE,
        };
        Self {
            rise: rise.min(1000.0),
            jumps_in_air,
            jumps_off_walls: character.block::<WallJump>().is_some(),
            dashes,
            uses_vertical: has_own_rules
                || character.block::<Crouch>().is_some()
                || objects
                    .iter()
                    .any(|it| it.role.is_ladder || matches!(it.role.solidity, Solidity::OneWay(_))),
            can_wait: has_own_rules
                || info.one_per_spec().any(|it| {
                    it.role.motion != Motion::Static
                        || info.view(it).spec().behaviours().next().is_some()
                }),
            buttons: info.world.game().actions().map(|it| it.1).filter(is_of_use).collect(),
            has_own_rules,
        }
    }

    /// Whether it can do more in the air than steer.
    pub(super) fn has_air_moves(&self) -> bool {
        self.jumps_in_air || self.jumps_off_walls || self.dashes || self.has_own_rules
    }
}
