//! Upper limits on what the stock blocks let a character do in a level.

use gamma_engine::blocks::{AirJump, Crouch, Dash, Health, StepUp, WallJump, WallSlide};
use gamma_engine::{EntityRef, Fixed, Vector, jump_speed};

use super::flood::{Fall, Mover, Support, TICK};
use super::momentum::{most_boost, top_velocity};
use crate::stock::number;
use crate::survey::{Motion, Survey, Thing};

/// Speed above the top speed fades at no less than this share of `deceleration`, allowing for rounding.
const OVERSPEED_DRAG: f64 = 0.39;

/// In units and seconds.
#[derive(Clone)]
pub(super) struct Abilities {
    pub(super) mover: Mover,
    /// Its size, crouching and standing.
    pub(super) least: Vector,
    pub(super) most: Vector,
    /// The fastest that it ever goes upwards, and sideways.
    pub(super) peak_rise: f64,
    peak_run: f64,
    /// How quickly speed above its top speed fades in the air.
    pub(super) drag: f64,
    pub(super) stomp_height: f64,
    /// How high it jumps off a wall, and from how far away.
    pub(super) wall_jump: Option<(f64, Fixed)>,
    pub(super) slides: bool,
    pub(super) corner_reach: Fixed,
    pub(super) climb_speed: f64,
    /// Whether it lives through the touch of an enemy.
    pub(super) is_hardy: bool,
    /// The most by which letting go of jump multiplies the upward speed; at least 1.
    cut: f64,
    bursts: Vec<Burst>,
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
    pub(super) fn new(survey: &Survey) -> Self {
        let character = survey.world.character();
        let field = |block, name| number(character.spec(), block, name);
        let own = |name| field("character", name);
        let (most, has_crouch) = (character.bounds().size(), character.block::<Crouch>().is_some());
        let crouched = if has_crouch { field("crouch", "crouch_height").min(1.0) } else { 1.0 };
        let cut = own("jump_cut").max(1.0);
        let wall_jump = character.block::<WallJump>().map(|_| {
            let height = field("wall_jump", "wall_jump_height") * cut * cut;
            (height, field("wall_jump", "wall_jump_reach").into())
        });
        let mut abilities = Self {
            mover: runner(character, own("jump_height") * cut * cut),
            least: Vector::new(most.x, (most.y * crouched).max(Fixed::STEP)),
            most,
            peak_rise: 0.0,
            peak_run: 0.0,
            drag: own("deceleration") * own("air_control") * OVERSPEED_DRAG,
            stomp_height: own("stomp_height"),
            wall_jump,
            slides: character.block::<WallSlide>().is_some(),
            corner_reach: own("corner_correction").into(),
            climb_speed: own("climb_speed"),
            is_hardy: character.block::<Health>().is_some() || character.has_tag("invulnerable"),
            cut,
            bursts: Vec::new(),
        };
        abilities.add_air_moves(character);
        abilities.add_level(survey);
        abilities
    }

    /// Allows for arriving at the speeds of another level. Returns whether any was higher.
    pub(super) fn inherit(&mut self, other: &Self) -> bool {
        let speeds = |it: &Self| [it.peak_rise, it.peak_run, it.mover.boost];
        let before = speeds(self);
        self.peak_rise = self.peak_rise.max(other.peak_rise);
        self.set_speeds(self.peak_run.max(other.peak_run), self.mover.boost.max(other.mover.boost));
        speeds(self) != before
    }

    fn add_air_moves(&mut self, character: EntityRef) {
        let field = |block, name| number(character.spec(), block, name);
        let (gravity, mover) = (self.mover.gravity, &mut self.mover);
        let mut add = |uses: f64, rise: f64, seconds: f64| {
            mover.extra_rise += uses * rise;
            mover.extra_hang += uses * (seconds + 3.0 * TICK);
            mover.fall.pieces += uses;
        };
        if character.block::<AirJump>().is_some() {
            let height = field("air_jump", "air_jump_height") * self.cut * self.cut;
            let speed = speed_for(height, gravity);
            add(field("air_jump", "air_jumps"), height + speed * TICK, speed / gravity);
            self.peak_rise = speed;
        }
        if character.block::<Dash>().is_some() {
            let (uses, seconds) = (field("dash", "dashes"), field("dash", "dash_time") + TICK);
            let (speed, end) = (field("dash", "dash_speed"), field("dash", "dash_end_speed"));
            let climb = speed.max(self.corner_reach.to_f64() / TICK) * seconds;
            add(uses, climb + end * (end / (2.0 * gravity) + TICK), seconds + end / gravity);
            self.bursts.push(Burst { speed: speed.max(end), seconds: seconds + TICK, uses });
            self.peak_rise = self.peak_rise.max(speed).max(end);
        }
        if self.wall_jump.is_some() {
            let seconds = field("wall_jump", "wall_jump_push") + 2.0 * TICK;
            self.bursts.push(Burst {
                speed: field("wall_jump", "wall_jump_speed"),
                seconds,
                uses: 1.0,
            });
        }
        if character.block::<StepUp>().is_some() {
            self.mover.extra_rise += field("step_up", "step_height");
        }
    }

    /// Allows for the speed that springs and moving ground give.
    fn add_level(&mut self, survey: &Survey) {
        let lifts = survey.things.iter().filter(|it| it.traits.motion != Motion::Free);
        let lift = lifts.map(|it| top_velocity(survey, it).1).fold(0.0, f64::max);
        let (spring, push) = strongest_springs(survey);
        let wall_jump = self.wall_jump.unwrap_or_default().0;
        let throws = [self.boosted_jump(lift), self.stomp_height, wall_jump, spring];
        let launches = throws.map(|height| speed_for(height, self.mover.gravity));
        self.peak_rise = launches.into_iter().fold(self.peak_rise, f64::max);

        // It can land with one boost, and run on to another before that has faded.
        let boost = most_boost(survey, self);
        let bursts = self.bursts.iter().map(|burst| burst.speed);
        self.set_speeds(bursts.fold(push.max(self.mover.speed + boost), f64::max) + boost, boost);
    }

    /// Turns the speeds that fade into a distance.
    fn set_speeds(&mut self, peak_run: f64, boost: f64) {
        let gain = |Burst { speed, seconds, uses }| match speed - self.mover.speed {
            over if over > 0.0 && uses > 0.0 => uses * over * (seconds + over / (2.0 * self.drag)),
            _ => 0.0,
        };
        let take_off = Burst { speed: peak_run, seconds: 2.0 * TICK, uses: 1.0 };
        self.mover.head_start = self.bursts.iter().copied().chain([take_off]).map(gain).sum();
        (self.peak_run, self.mover.boost) = (peak_run, boost);
    }

    /// Whether it can stand on this body, rather than die or bounce.
    pub(super) fn can_ride(&self, body: &Thing) -> bool {
        let bounces = body.traits.has_weak_head && self.stomp_height > 0.0;
        !body.traits.is_deadly && !bounces
    }

    /// How high it jumps from ground that rises at `speed`.
    pub(super) fn boosted_jump(&self, speed: f64) -> f64 {
        let jump = self.mover.jump.unwrap_or(0.0);
        if speed > 0.0 {
            self.height_for(speed_for(jump, self.mover.gravity) + speed * self.cut)
        } else {
            jump
        }
    }

    /// The highest that it rises from any one launch.
    pub(super) fn highest_throw(&self) -> f64 {
        self.height_for(self.peak_rise)
    }

    fn height_for(&self, speed: f64) -> f64 {
        speed * speed / (2.0 * self.mover.gravity)
    }
}

/// A character with only the blocks that every one has.
fn runner(character: EntityRef, jump: f64) -> Mover {
    let field = |name| number(character.spec(), "character", name);
    let gravity = character.gravity().to_f64();
    // A tick's pull is rounded down to a step.
    let scaled = |factor: f64| (gravity * factor - 1.0 / 400.0).max(0.0);
    let (factor, hang) = (field("fall_gravity"), field("hang_speed"));
    let early = if hang > 0.0 { scaled(factor.min(0.5)) } else { scaled(factor) };
    let fastest = character.spec().get("max_fall").and_then(|it| it.as_number());
    let mover = Mover {
        jump: Some(jump),
        gravity,
        extra_rise: 0.0,
        extra_hang: field("coyote_time") + 2.0 * TICK,
        fall: Fall {
            early: (early, hang + gravity * TICK),
            late: scaled(factor),
            fastest: fastest.unwrap_or(30.0),
            pieces: 1.0,
        },
        speed: field("speed").max(field("climb_speed")),
        boost: 0.0,
        head_start: 0.0,
        limits: (None, None),
        support: Support::Ordinary,
        body: None,
    };
    if gravity > 0.0 { mover } else { Mover { gravity: 1.0, ..Mover::GHOST } }
}

/// The greatest `spring_height` in a level, and the greatest `spring_push` either way.
pub(super) fn strongest_springs(survey: &Survey) -> (f64, f64) {
    let springs = survey.samples().filter_map(|it| Some((it, it.traits.spring_height?)));
    springs.fold((0.0, 0.0), |(highest, hardest), (spring, height)| {
        let push = number(survey.view(spring).spec(), "spring", "spring_push").abs();
        (height.max(highest), push.max(hardest))
    })
}

/// The upward speed that it takes to rise so high.
pub(super) fn speed_for(height: f64, gravity: f64) -> f64 {
    jump_speed(height, gravity).to_f64().max((2.0 * gravity * height).sqrt())
}
