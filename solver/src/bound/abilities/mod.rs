//! Upper limits on what the stock blocks let a character do in a level.
//!
//! Every number here must be at least what the engine can give, for any inputs and any [`Momentum`]
//! that the character arrives with. A change to how a stock block moves the character invalidates them.

mod boost;

use gamma_engine::blocks::{AirJump, Crouch, Dash, Health, StepUp, WallJump, WallSlide};
use gamma_engine::{EntityRef, Fixed, Vector, jump_speed};

use self::boost::most_boost;
use super::flood::{Fall, Mover, TICK};
use crate::info::{LevelInfo, Object};
use crate::stock::number;

/// Speed above the top speed fades at no less than this share of `deceleration`, allowing for rounding.
const OVERSPEED_DRAG: f64 = 0.39;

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
    /// How high it jumps off a wall, and from how far away.
    pub(super) wall_jump: Option<(f64, Fixed)>,
    pub(super) slides: bool,
    pub(super) corner_reach: Fixed,
    pub(super) climb_speed: f64,
    /// Whether it lives through the touch of an enemy.
    pub(super) survives_harm: bool,
    bursts: Vec<Burst>,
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

/// A sideways speed that is kept for a while, and then fades.
#[derive(Clone, Copy)]
struct Burst {
    speed: f64,
    seconds: f64,
    /// How many there can be in one flight.
    uses: f64,
}

impl Abilities {
    /// The abilities of a character that may come into the level with the momentum `arriving`.
    pub(super) fn new(info: &LevelInfo, arriving: Momentum) -> Self {
        let character = info.world.character();
        let field = |block, name| number(character.spec(), block, name);
        let own = |name| field("character", name);
        let (most, has_crouch) = (character.bounds().size(), character.block::<Crouch>().is_some());
        let crouched = if has_crouch { field("crouch", "crouch_height").min(1.0) } else { 1.0 };
        let wall_jump = character.block::<WallJump>().map(|_| {
            (field("wall_jump", "wall_jump_height"), field("wall_jump", "wall_jump_reach").into())
        });
        let coyote_time = own("coyote_time").max(arriving.coyote_time);
        let mut abilities = Self {
            mover: runner(character, coyote_time),
            least: Vector::new(most.x, (most.y * crouched).max(Fixed::STEP)),
            most,
            peak: Momentum { coyote_time, ..arriving },
            drag: own("deceleration") * own("air_control") * OVERSPEED_DRAG,
            stomp_height: own("stomp_height"),
            wall_jump,
            slides: character.block::<WallSlide>().is_some(),
            corner_reach: own("corner_correction").into(),
            climb_speed: own("climb_speed"),
            survives_harm: character.block::<Health>().is_some()
                || character.has_tag("invulnerable"),
            bursts: Vec::new(),
        };
        abilities.add_throws(info);
        abilities.add_air_moves(character);
        abilities.add_boosts(info);
        abilities
    }

    /// Allows for the upward speed that springs, stomps, ladders and lifts give.
    fn add_throws(&mut self, info: &LevelInfo) {
        let wall_jump = self.wall_jump.unwrap_or_default().0;
        let height = info.strongest_springs().0.max(self.stomp_height).max(wall_jump);
        let throw = speed_for(height, self.mover.gravity);
        self.peak.rise = self.peak.rise.max(throw).max(self.climb_speed);
        self.add_ground(0.0, info.top_lift_speed());
    }

    /// Allows for one jump from ground that goes so fast, sideways and upwards.
    pub(super) fn add_ground(&mut self, boost: f64, lift: f64) {
        let Self { peak, mover, .. } = self;
        (peak.boost, peak.lift) = (peak.boost.max(boost), peak.lift.max(lift));
        peak.rise = peak.rise.max(speed_for(mover.jump.unwrap_or(0.0), mover.gravity) + peak.lift);
        peak.run = peak.run.max(mover.speed + peak.boost);
        mover.boost = peak.boost;
    }

    fn add_air_moves(&mut self, character: EntityRef) {
        let field = |block, name| number(character.spec(), block, name);
        let (gravity, mover, peak) = (self.mover.gravity, &mut self.mover, &mut self.peak);
        let mut add = |uses: f64, rise: f64, seconds: f64| {
            mover.extra_rise += uses * rise;
            mover.extra_hang += uses * (seconds + 3.0 * TICK);
            mover.fall.pieces += uses;
        };
        if let Some((height, _)) = self.wall_jump {
            peak.push_time = peak.push_time.max(field("wall_jump", "wall_jump_push"));
            // A wall jump does not end a higher throw, so it can be made again and again during one.
            let throw = if peak.rise > speed_for(height, gravity) { peak.rise } else { 0.0 };
            let seconds = peak.push_time + throw / gravity + 2.0 * TICK;
            let speed = field("wall_jump", "wall_jump_speed");
            self.bursts.push(Burst { speed, seconds, uses: 1.0 });
        }
        if character.block::<AirJump>().is_some() {
            let height = field("air_jump", "air_jump_height");
            let speed = speed_for(height, gravity);
            add(field("air_jump", "air_jumps"), height + speed * TICK, speed / gravity);
            peak.rise = peak.rise.max(speed);
        }
        if character.block::<Dash>().is_some() {
            peak.dash_time = peak.dash_time.max(field("dash", "dash_time"));
            // Even with no `dashes`, it goes on with one that began in another level.
            let (uses, seconds) = (field("dash", "dashes").max(1.0), peak.dash_time + TICK);
            let (speed, end) = (field("dash", "dash_speed"), field("dash", "dash_end_speed"));
            let climb = speed.max(self.corner_reach.to_f64() / TICK) * seconds;
            add(uses, climb + end * (end / (2.0 * gravity) + TICK), seconds + end / gravity);
            self.bursts.push(Burst { speed: speed.max(end), seconds: seconds + TICK, uses });
            peak.rise = peak.rise.max(speed).max(end);
        }
        if character.block::<StepUp>().is_some() {
            self.mover.extra_rise += field("step_up", "step_height");
        }
    }

    /// Allows for the sideways speed that springs and moving ground give, and turns the speeds that
    /// fade into a distance.
    fn add_boosts(&mut self, info: &LevelInfo) {
        let bursts = self.bursts.iter().map(|burst| burst.speed);
        self.peak.run = bursts.fold(self.peak.run.max(info.strongest_springs().1), f64::max);
        let boost = most_boost(info, self);
        self.add_ground(boost, 0.0);
        let gain = |Burst { speed, seconds, uses }| match speed - self.mover.speed {
            over if over > 0.0 => uses * over * (seconds + over / (2.0 * self.drag)),
            _ => 0.0,
        };
        // It can land with one boost, and run on to another before that has faded. The second fades
        // before the next landing or door, or else `boost` is infinite.
        let take_off = Burst { speed: self.peak.run + boost, seconds: 2.0 * TICK, uses: 1.0 };
        self.mover.head_start = self.bursts.iter().copied().chain([take_off]).map(gain).sum();
    }

    /// Whether it can stand on this body, rather than die or bounce.
    pub(super) fn can_ride(&self, body: &Object) -> bool {
        let bounces = body.role.has_weak_head && self.stomp_height > 0.0;
        !body.role.is_deadly && !bounces
    }

    /// How high it jumps from ground that rises at `speed`.
    pub(super) fn boosted_jump(&self, speed: f64) -> f64 {
        let jump = self.mover.jump.unwrap_or(0.0);
        let launch = speed_for(jump, self.mover.gravity) + speed;
        if speed > 0.0 { self.height_for(launch) } else { jump }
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
    let early = if hang > 0.0 { scaled(factor.min(0.5)) } else { scaled(factor) };
    let fastest = character.spec().get("max_fall").and_then(|it| it.as_number());
    let mover = Mover {
        jump: Some(field("jump_height")),
        gravity,
        extra_hang: coyote_time + 2.0 * TICK,
        fall: Fall {
            early: (early, hang + gravity * TICK),
            late: scaled(factor),
            fastest: fastest.unwrap_or(30.0),
            pieces: 1.0,
        },
        // Even one that cannot run is put beside whatever covers its place.
        speed: field("speed").max(field("climb_speed")).max(TICK),
        ..Mover::default()
    };
    if gravity > 0.0 { mover } else { Mover { gravity: 1.0, ..Mover::flying() } }
}

/// The upward speed that it takes to rise so high.
pub(super) fn speed_for(height: f64, gravity: f64) -> f64 {
    jump_speed(height, gravity).to_f64().max((2.0 * gravity * height).sqrt())
}
