//! Lists the moves that are worth trying in a level.

use gamma_engine::blocks::{AirJump, Crouch, Dash, LedgeGrab, Melee, Shooter, Swim, WallJump};
use gamma_engine::collision::Solidity;
use gamma_engine::{EntityRef, Fixed, Input, Value};

use super::Search;
use crate::info::LevelInfo;
use crate::stock::number;

/// How near an enemy must be for a shot to be worth firing, in units.
const RANGE_OF_SHOTS: i32 = 7;
/// No jump is planned that is longer than this, in units.
const LONGEST_JUMP: f64 = 200.0;

/// The character's abilities, and what the level gives it cause to do.
#[derive(Clone)]
pub(super) struct Moves {
    /// About how high it gets from the ground with all that it has, in units.
    pub(super) rise: f64,
    pub(super) jump: Jump,
    pub(super) jumps_in_air: bool,
    pub(super) jumps_off_walls: bool,
    pub(super) dashes: bool,
    pub(super) swims: bool,
    pub(super) weapon: Option<Weapon>,
    /// Whether `up` or `down` does anything.
    pub(super) uses_vertical: bool,
    /// Whether anything happens while the character stands still.
    pub(super) can_wait: bool,
    /// Other actions that may do something.
    pub(super) buttons: Vec<Input>,
    /// Whether the game has code of its own, so that anything may be of use.
    pub(super) has_own_code: bool,
}

/// A plain jump, roughly. Lengths are in units, and times in seconds.
#[derive(Clone, Copy)]
pub(super) struct Jump {
    pub(super) height: f64,
    /// That of a jump in the air; 0 if it has none.
    pub(super) second_height: f64,
    speed: f64,
    gravity: f64,
    /// On the ground, and in the air.
    deceleration: [f64; 2],
}

/// An attack that is worth making whenever something is in reach.
#[derive(Clone, Copy)]
pub(super) struct Weapon {
    pub(super) action: Input,
    pub(super) reach: Fixed,
    /// Whether it is a swing, which can go up and down, and bounces off hazards.
    pub(super) is_swung: bool,
    /// The ticks from one attack to the next.
    pub(super) interval: usize,
}

impl Moves {
    pub(super) fn new(info: &LevelInfo, character: EntityRef, search: &Search) -> Self {
        let (objects, has_own_code) = (&info.objects, search.game_info.has_own_code);
        let has_rules = !search.relevance.is_empty();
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
        if character.block::<LedgeGrab>().is_some() {
            rise += character.bounds().size().y.to_f64();
        }
        let swing = character.block::<Melee>().map(|_| {
            let action = character.spec().get("attack_action").and_then(Value::as_text);
            let reach = product("melee", &["attack_reach"]).into();
            let interval = Fixed::from(product("melee", &["attack_interval"])).ticks() as usize;
            Weapon {
                action: character.action(action.unwrap_or("fire")),
                reach,
                is_swung: true,
                interval,
            }
        });
        let shot = Weapon {
            action: Input::FIRE,
            reach: RANGE_OF_SHOTS.into(),
            is_swung: false,
            interval: 0,
        };
        let shot = character.block::<Shooter>().filter(|_| has_rules).map(|_| shot);
        let is_of_use = |&action: &Input| match action {
            _ if swing.is_some_and(|it| it.action == action) => true,
            Input::FIRE => has_own_code || character.block::<Shooter>().is_some(),
            Input::DASH => has_own_code && !dashes,
            _ => has_own_code && action > Input::PAUSE,
        };
        Self {
            rise: rise.min(1000.0),
            jump: Jump {
                height: product("character", &["jump_height"]).min(1000.0),
                second_height: if jumps_in_air {
                    product("air_jump", &["air_jump_height"]).min(1000.0)
                } else {
                    0.0
                },
                speed: product("character", &["speed"]),
                gravity: character.gravity().to_f64().max(1.0),
                deceleration: [&["deceleration"][..], &["deceleration", "air_control"]]
                    .map(|fields| product("character", fields).max(1.0)),
            },
            jumps_in_air,
            jumps_off_walls: character.block::<WallJump>().is_some(),
            dashes,
            swims: character.block::<Swim>().is_some(),
            weapon: swing.or(shot),
            uses_vertical: has_own_code
                || character.block::<Crouch>().is_some()
                || objects
                    .iter()
                    .any(|it| it.role.is_ladder || matches!(it.role.solidity, Solidity::OneWay(_))),
            can_wait: has_own_code || has_rules || info.has_activity(),
            buttons: info.world.game().actions().map(|it| it.1).filter(is_of_use).collect(),
            has_own_code,
        }
    }

    /// Whether it can do more in the air than steer.
    pub(super) fn has_air_moves(&self) -> bool {
        self.jumps_in_air || self.jumps_off_walls || self.dashes || self.has_own_code
    }
}

impl Jump {
    /// How far it goes at full speed before it lands, so much higher than it began.
    pub(super) fn range(&self, rise: f64) -> f64 {
        let seconds = |height: f64| (2.0 * height.max(0.0) / self.gravity).sqrt();
        (self.speed * (seconds(self.height) + seconds(self.height - rise))).min(LONGEST_JUMP)
    }

    /// A single jump that is about as good as this one with a second at its top.
    pub(super) fn doubled(&self) -> Self {
        Self { height: self.height + self.second_height * 0.9, ..*self }
    }

    /// How far the character goes on at this `velocity` once it lets go.
    pub(super) fn braking(&self, velocity: f64, is_grounded: bool) -> f64 {
        let distance =
            velocity * velocity.abs() / (2.0 * self.deceleration[usize::from(!is_grounded)]);
        distance.clamp(-LONGEST_JUMP, LONGEST_JUMP)
    }
}
