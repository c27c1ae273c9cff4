//! Upper limits on what the stock blocks let a character do in a level.
//!
//! Every number here must be at least what the engine can give, for any inputs and any [`Momentum`]
//! that the character arrives with. A change to how a stock block moves the character invalidates them.

mod air;
mod boost;

use gamma_engine::blocks::{Crouch, Dash, Health, WallJump, WallSlide};
use gamma_engine::{EntityRef, Fixed, Vector};

use self::boost::most_boost;
use super::flight::speed_for;
use super::mover::{ENDLESS, Fall, Mover, TICK};
use crate::info::{LevelInfo, Object};
use crate::stock::number;

/// Speed above the top speed fades at no less than this share of `deceleration`.
const OVERSPEED_DRAG: f64 = 0.4;
/// The most by which the engine's rounding lessens an acceleration.
const ROUNDING: f64 = 0.02;

/// What the character can do, in units and seconds.
pub(super) struct Abilities {
    pub(super) mover: Mover,
    /// Its size, crouching and standing.
    pub(super) least: Vector,
    pub(super) most: Vector,
    /// What it may take through a door. This is also the most that it ever has in the level.
    pub(super) peak: Momentum,
    /// How quickly speed above its top speed fades in the air.
    pub(super) drag: f64,
    pub(super) stomp_height: f64,
    /// From how far away it jumps off a wall, if it does.
    pub(super) wall_reach: Option<Fixed>,
    pub(super) has_dash: bool,
    pub(super) slides: bool,
    pub(super) corner_reach: Fixed,
    pub(super) climb_speed: f64,
    /// Whether it lives through the touch of an enemy.
    pub(super) survives_harm: bool,
    /// The least time between losing a life and the next.
    pub(super) respawn_delay: f64,
    /// How long coyote time and air moves can put off a fall.
    hang: f64,
}

/// All that a character in flight takes through a door: its velocity, and the state of its blocks.
/// Each is an upper limit, in units and seconds.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Momentum {
    /// Its speed upwards, and sideways.
    pub(super) rise: f64,
    pub(super) run: f64,
    /// The speed of the ground that it left, upwards and sideways.
    pub(super) lift: f64,
    pub(super) boost: f64,
    /// The time that is left of coyote time, of a dash, and of the push from a wall.
    coyote_time: f64,
    dash_time: f64,
    push_time: f64,
}

impl Momentum {
    /// That of a character that stands on something, and goes so fast sideways.
    pub(super) fn of_runner(run: f64) -> Self {
        Self { run, ..Self::default() }
    }

    pub(super) fn max(self, other: Self) -> Self {
        Self {
            rise: self.rise.max(other.rise),
            run: self.run.max(other.run),
            lift: self.lift.max(other.lift),
            boost: self.boost.max(other.boost),
            coyote_time: self.coyote_time.max(other.coyote_time),
            dash_time: self.dash_time.max(other.dash_time),
            push_time: self.push_time.max(other.push_time),
        }
    }
}

impl Abilities {
    /// The abilities of a character that may come into the level with the momentum `arriving`.
    pub(super) fn new(info: &LevelInfo, arriving: Momentum) -> Self {
        let character = info.world.character();
        let field = |block, name| number(character.spec(), block, name);
        let own = |name| field("character", name);
        let (most, has_crouch) = (character.bounds().size(), character.block::<Crouch>().is_some());
        let crouched = if has_crouch { field("crouch", "crouch_height").min(1.0) } else { 1.0 };
        let wall_jump = character.block::<WallJump>();
        let coyote_time = own("coyote_time").max(arriving.coyote_time);
        let mut abilities = Self {
            mover: runner(character, coyote_time),
            least: Vector::new(most.x, (most.y * crouched).max(Fixed::STEP)),
            most,
            peak: Momentum { coyote_time, ..arriving },
            drag: (own("deceleration") * own("air_control") * OVERSPEED_DRAG - ROUNDING).max(0.0),
            stomp_height: own("stomp_height"),
            wall_reach: wall_jump.map(|_| field("wall_jump", "wall_jump_reach").into()),
            has_dash: character.block::<Dash>().is_some(),
            slides: character.block::<WallSlide>().is_some(),
            corner_reach: own("corner_correction").into(),
            climb_speed: own("climb_speed"),
            survives_harm: character.block::<Health>().is_some()
                || character.has_tag("invulnerable"),
            respawn_delay: whole_ticks(own("respawn_delay")),
            hang: coyote_time + 2.0 * TICK,
        };
        abilities.add_throws(info);
        abilities.add_air_moves(character);
        abilities.add_boosts(info);
        abilities
    }

    /// Allows for the upward speed that springs, stomps, ladders and lifts give.
    fn add_throws(&mut self, info: &LevelInfo) {
        let height = info.strongest_springs().0.max(self.stomp_height);
        let throw = speed_for(height, self.mover.gravity);
        self.peak.rise = self.peak.rise.max(throw).max(self.climb_speed);
        self.add_ground(0.0, info.top_lift_speed());
    }

    /// Allows for one jump from ground that goes so fast, sideways and upwards.
    pub(super) fn add_ground(&mut self, boost: f64, lift: f64) {
        let Self { peak, mover, .. } = self;
        (peak.boost, peak.lift) = (peak.boost.max(boost), peak.lift.max(lift));
        peak.rise = peak.rise.max(mover.jump.unwrap_or(0.0) + peak.lift);
        peak.run = peak.run.max(mover.speed + peak.boost);
        mover.boost = peak.boost;
        // The first tick of a throw may be weightless.
        self.mover.highest_throw = self.height_for(self.peak.rise + self.mover.gravity * TICK);
    }

    /// Allows for the sideways speed that springs and moving ground give, and for what the character gains
    /// by taking off with any speed that fades.
    fn add_boosts(&mut self, info: &LevelInfo) {
        self.peak.run = self.peak.run.max(info.strongest_springs().1);
        let boost = most_boost(info, self);
        self.add_ground(boost, 0.0);
        // It can land with one boost, and run on to another before that has faded. The second fades
        // before the next landing or door, or else `boost` is infinite.
        let seconds = if boost > 0.0 { 2.0 * TICK } else { TICK };
        self.mover.head_start += self.gain(self.peak.run + boost, seconds);
    }

    /// How far ahead of its top speed it gets with a `speed` that is kept for so many `seconds`, and then
    /// fades a little before each tick's move.
    fn gain(&self, speed: f64, seconds: f64) -> f64 {
        let over = (speed - self.mover.speed).clamp(0.0, ENDLESS);
        let fading = (over - self.drag * TICK / 2.0).max(0.0);
        let tail = if fading > 0.0 { fading * fading / (2.0 * self.drag) } else { 0.0 };
        (over * seconds + tail).min(ENDLESS)
    }

    /// Whether it can stand on this body, rather than die or bounce.
    pub(super) fn can_ride(&self, body: &Object) -> bool {
        let bounces = body.role.has_weak_head && self.stomp_height > 0.0;
        !body.role.is_deadly && !bounces
    }

    /// How high it jumps from ground that rises at `speed`.
    pub(super) fn boosted_jump(&self, speed: f64) -> f64 {
        self.height_for(self.mover.jump.unwrap_or(0.0) + speed)
    }

    /// How high it rises from this upward speed.
    pub(super) fn height_for(&self, speed: f64) -> f64 {
        speed * speed / (2.0 * self.mover.gravity)
    }
}

/// A character with only the blocks that every one has.
fn runner(character: EntityRef, coyote_time: f64) -> Mover {
    let field = |name| number(character.spec(), "character", name);
    let gravity = character.gravity().to_f64();
    // A tick's pull is rounded down to a step.
    let scaled = |factor: f64| (gravity * factor - 1.0 / 400.0).max(0.0);
    let (factor, hang) = (field("fall_gravity"), field("hang_speed"));
    // The tick in which a fall begins has the gravity of the rise.
    let early = scaled(factor.min(if hang > 0.0 { 0.5 } else { 1.0 }));
    let fastest = character.spec().get("max_fall").and_then(|it| it.as_number());
    // The last tick of coyote time is that of the jump. Even with none, ground holds it up for the
    // tick in which it leaves.
    let delay = (whole_ticks(coyote_time) - TICK).max(TICK);
    let drop = gravity * factor.max(1.0) * (delay - TICK).powi(2) / 2.0;
    let mover = Mover {
        jump: Some(speed_for(field("jump_height"), gravity)),
        gravity,
        coyote: (delay, drop),
        fall: Fall {
            early: (early, (hang + gravity / 2.0 * TICK).max(gravity * TICK)),
            late: scaled(factor),
            fastest: fastest.unwrap_or(30.0),
            pieces: 1.0,
        },
        // Even one that cannot run is put beside whatever covers its place.
        speed: field("speed").max(field("climb_speed")).max(TICK),
        ..Mover::default()
    };
    if gravity > 0.0 { mover } else { Mover::flying() }
}

/// A time in seconds, as the engine rounds it.
fn whole_ticks(seconds: f64) -> f64 {
    f64::from(Fixed::from(seconds).ticks()) * TICK
}
