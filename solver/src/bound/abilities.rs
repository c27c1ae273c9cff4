//! Upper limits on what the stock blocks let a character do in a level.

use gamma_engine::blocks::{AirJump, Crouch, Dash, Health, StepUp, WallJump, WallSlide};
use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, EntityRef, Fixed, Side, Vector, jump_speed};

use super::flood::{Fall, Mover, Support, TICK};
use super::walls::Walls;
use crate::stock::number;
use crate::survey::{Atlas, Motion, Survey, Thing};

/// Speed above the top speed fades at no less than this share of `deceleration`, allowing for rounding.
const OVERSPEED_DRAG: f64 = 0.39;

/// In units and seconds.
pub(super) struct Abilities {
    pub(super) mover: Mover,
    /// Its size, crouching and standing.
    pub(super) least: Vector,
    pub(super) most: Vector,
    /// The highest that it rises from any one launch, in any level.
    pub(super) highest_throw: f64,
    pub(super) stomp_height: f64,
    /// How high it jumps off a wall, and from how far away.
    pub(super) wall_jump: Option<(f64, Fixed)>,
    pub(super) slides: bool,
    pub(super) corner_reach: Fixed,
    pub(super) climb_speed: f64,
    /// Whether it lives through the touch of an enemy.
    pub(super) is_hardy: bool,
    /// The fastest that anything gives it sideways, and how quickly that fades in the air.
    peak_speed: f64,
    drag: f64,
    /// The most by which letting go of jump multiplies the upward speed; at least 1.
    cut: f64,
    /// Each as a speed, a time for which it is kept, and a number of uses in one flight.
    bursts: Vec<[f64; 3]>,
}

impl Abilities {
    /// A character keeps its velocity through a door, so the levels share their worst cases.
    pub(super) fn of_each_level(atlas: &Atlas) -> Vec<Self> {
        let mut all: Vec<_> = atlas.levels.iter().map(Self::new).collect();
        let most = |of: fn(&Self) -> f64| all.iter().map(of).fold(0.0, f64::max);
        let (boost, peak) = (most(|it| it.mover.boost), most(|it| it.peak_speed));
        let launch = most(|it| speed_for(it.highest_throw, it.mover.gravity));
        for abilities in &mut all {
            abilities.highest_throw = abilities.height_for(launch);
            abilities.settle(boost, peak);
        }
        all
    }

    fn new(survey: &Survey) -> Self {
        let character = survey.world.character();
        let field = |block, name| number(character.spec(), block, name);
        let (most, has_crouch) = (character.bounds().size(), character.block::<Crouch>().is_some());
        let crouched = if has_crouch { field("crouch", "crouch_height").min(1.0) } else { 1.0 };
        let cut = field("character", "jump_cut").max(1.0);
        let jump = field("character", "jump_height") * cut * cut;
        let wall_jump = character.block::<WallJump>().map(|_| {
            (
                field("wall_jump", "wall_jump_height") * cut * cut,
                field("wall_jump", "wall_jump_reach").into(),
            )
        });
        let mut abilities = Self {
            mover: runner(character, jump),
            least: Vector::new(most.x, (most.y * crouched).max(Fixed::STEP)),
            most,
            highest_throw: 0.0,
            stomp_height: field("character", "stomp_height"),
            wall_jump,
            slides: character.block::<WallSlide>().is_some(),
            corner_reach: field("character", "corner_correction").into(),
            climb_speed: field("character", "climb_speed"),
            is_hardy: character.block::<Health>().is_some() || character.has_tag("invulnerable"),
            peak_speed: 0.0,
            drag: field("character", "deceleration")
                * field("character", "air_control")
                * OVERSPEED_DRAG,
            cut,
            bursts: Vec::new(),
        };
        abilities.add_air_moves(character);
        abilities.add_level(survey);
        abilities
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
            self.highest_throw = height;
        }
        if character.block::<Dash>().is_some() {
            let (uses, seconds) = (field("dash", "dashes"), field("dash", "dash_time") + TICK);
            let (speed, end) = (field("dash", "dash_speed"), field("dash", "dash_end_speed"));
            let climb = speed.max(self.corner_reach.to_f64() / TICK) * seconds;
            add(uses, climb + end * (end / (2.0 * gravity) + TICK), seconds + end / gravity);
            self.bursts.push([speed.max(end), seconds + TICK, uses]);
            self.highest_throw = self.highest_throw.max(speed.max(end).powi(2) / (2.0 * gravity));
        }
        if self.wall_jump.is_some() {
            let seconds = field("wall_jump", "wall_jump_push") + 2.0 * TICK;
            self.bursts.push([field("wall_jump", "wall_jump_speed"), seconds, 1.0]);
        }
        if character.block::<StepUp>().is_some() {
            self.mover.extra_rise += field("step_up", "step_height");
        }
    }

    /// Allows for the speed that springs and moving ground give.
    fn add_level(&mut self, survey: &Survey) {
        let own = [
            self.mover.jump.unwrap_or(0.0),
            self.stomp_height,
            self.wall_jump.unwrap_or_default().0,
        ];
        self.highest_throw = own.into_iter().fold(self.highest_throw, f64::max);
        let (mut push, mut belt, mut lift) = (0f64, 0f64, 0f64);
        for thing in survey.samples() {
            let field = |block, name| number(survey.view(thing).spec(), block, name).abs();
            belt = belt.max(field("platform", "belt_speed"));
            if let Some(height) = thing.traits.spring_height {
                push = push.max(field("spring", "spring_push"));
                self.highest_throw = self.highest_throw.max(height);
            }
        }
        for thing in survey
            .things
            .iter()
            .filter(|it| it.traits.motion != Motion::Free && it.traits.gives_footing())
        {
            lift = lift.max(top_velocity(survey, thing).0);
            self.highest_throw =
                self.highest_throw.max(self.boosted_jump(top_velocity(survey, thing).1));
        }
        let boost =
            if self.can_build_speed(survey, lift + belt) { f64::INFINITY } else { lift + belt };
        let bursts = self.bursts.iter().map(|burst| burst[0]);
        self.peak_speed =
            bursts.chain([push, self.mover.speed + boost]).fold(0.0, f64::max) + boost;
        self.mover.boost = boost;
    }

    /// Whether jump after jump from moving ground might each add `boost` before the last has faded.
    fn can_build_speed(&self, survey: &Survey, boost: f64) -> bool {
        let bodies = || {
            survey.samples().filter(|it| {
                it.traits.motion == Motion::Free && it.traits.solidity != Solidity::Open
            })
        };
        let walks = |body: &Thing| top_velocity(survey, body).0 > 0.0;
        if bodies().any(|body| self.can_ride(body)) && (boost > 0.0 || bodies().any(walks)) {
            return true;
        }
        let character = survey.world.character();
        let field = |block, name| number(character.spec(), block, name);
        let air_jump = character.block::<AirJump>().map(|_| field("air_jump", "air_jump_height"));
        let hops = air_jump.into_iter().chain([field("character", "jump_height")]);
        let hops = hops.map(|height| height * field("character", "jump_cut").min(1.0).powi(2));
        let throws = survey.samples().filter_map(|it| it.traits.spring_height);
        let lowest = hops
            .chain(throws)
            .chain(Some(self.stomp_height).filter(|&it| it > 0.0))
            .fold(f64::INFINITY, f64::min);
        let fades = self.drag * ((2.0 * lowest / self.mover.gravity).sqrt() - TICK) >= boost;
        boost > 0.0
            && (!fades
                || (self.is_hardy && bodies().next().is_some())
                || self.may_hit_head(survey, boost))
    }

    /// Whether a ceiling could end a jump from moving ground before `boost` has faded.
    fn may_hit_head(&self, survey: &Survey, boost: f64) -> bool {
        let seconds = boost / self.drag + TICK;
        let rise = speed_for(self.highest_throw, self.mover.gravity) * seconds;
        let run = (self.mover.speed + 2.0 * boost) * (seconds + self.mover.extra_hang);

        let overhead = |ground: Aabb| {
            let above = ground.beyond(Side::Top, self.most.y + rise);
            above.swept((self.most.x + run, 0)).swept((-self.most.x - run, 0))
        };
        let (walls, mut headroom) = (Walls::new(survey, |_| false), Vec::new());
        for ground in survey.things.iter().filter(|it| moves_sideways(survey, it)) {
            headroom.extend(
                survey.zones(ground).into_iter().map(|zone| (ground.entity, overhead(zone))),
            );
        }
        let ceilings = survey.things.iter().filter(|it| {
            it.traits.motion != Motion::Free && it.traits.solidity.stops_at(Side::Bottom)
        });
        ceilings.into_iter().any(|ceiling| {
            let undersides = match ceiling.traits.motion {
                Motion::Still => walls
                    .against(ceiling.bounds, Side::Bottom, self.least, self.most)
                    .into_iter()
                    .map(|line| line.moved((0, self.least.y)).swept((self.least.x, 0)))
                    .collect(),
                _ => survey.zones(ceiling),
            };
            let is_in = |underside: &Aabb| {
                headroom
                    .iter()
                    .any(|(ground, room)| *ground != ceiling.entity && room.overlaps(underside))
            };
            undersides.iter().any(is_in)
        })
    }

    /// Turns the speeds that fade into a distance.
    fn settle(&mut self, boost: f64, peak: f64) {
        let speed = self.mover.speed;
        let excess = |fast: f64, seconds: f64| match fast - speed {
            over if over > 0.0 => over * (seconds + over / (2.0 * self.drag)),
            _ => 0.0,
        };
        let bursts = self
            .bursts
            .iter()
            .filter(|burst| burst[2] > 0.0)
            .map(|&[fast, seconds, uses]| uses * excess(fast, seconds));
        self.mover.head_start = excess(peak, 2.0 * TICK) + bursts.sum::<f64>();
        self.mover.boost = boost;
    }

    /// Whether it can stand on this body, rather than die or bounce.
    pub(super) fn can_ride(&self, body: &Thing) -> bool {
        !body.traits.is_deadly && !(body.traits.has_weak_head && self.stomp_height > 0.0)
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

/// The fastest that a thing moves by itself, across and up or down.
pub(super) fn top_velocity(survey: &Survey, thing: &Thing) -> (f64, f64) {
    let entity = survey.view(thing);
    let speed = || number(entity.spec(), "moveable", "speed");
    let Vector { x, y } = entity.velocity();
    match thing.traits.motion {
        Motion::Still => (0.0, 0.0),
        Motion::Routed => {
            let extent =
                survey.zones(thing).into_iter().fold(thing.bounds, |all, it| all.union(&it));
            let travel = extent.size() - thing.bounds.size();
            // Each tick's movement is rounded to a step.
            let along = |travel: Fixed| if travel > 0 { speed() + 0.01 } else { 0.0 };
            (along(travel.x), along(travel.y))
        }
        _ if entity.has_tag("patrolling") || entity.has_tag("platformer") => {
            (speed(), y.abs().into())
        }
        _ => (x.abs().into(), y.abs().into()),
    }
}

/// Whether it is a belt, or a lift that goes across.
pub(super) fn moves_sideways(survey: &Survey, thing: &Thing) -> bool {
    let is_belt = survey.view(thing).spec().get("belt_speed").is_some();
    thing.traits.motion != Motion::Free && (is_belt || top_velocity(survey, thing).0 > 0.0)
}

pub(super) fn speed_for(height: f64, gravity: f64) -> f64 {
    jump_speed(height, gravity).to_f64().max((2.0 * gravity * height).sqrt())
}
