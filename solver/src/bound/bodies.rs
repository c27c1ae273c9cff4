//! Everywhere that enemies and crates could ever be, since the character may use them as steps.
//!
//! Each body is flooded like the character. Bodies stand on one another, so the floods are repeated
//! until none grows.

use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, EntityRef, Fixed, Layers, Side, Value, Vector};

use super::abilities::{Abilities, speed_for, strongest_springs};
use super::flood::{Budget, Fall, Flood, Mover, Support, TICK};
use super::footings::mark_zone;
use super::map::{Cell, Map};
use super::momentum::{loose_reach, top_velocity};
use super::terrain::{chart, mark_lifts};
use super::walls::Walls;
use crate::stock::number;
use crate::survey::{Motion, Survey, Thing, has_layers};

/// Bodies that could help each other along for more rounds than this are not followed.
const MOST_ROUNDS: usize = 64;

struct Body<'a> {
    thing: &'a Thing,
    mover: Mover,
    /// Where its bottom-left corner may be once it is clear of any wall that it starts in.
    start: Aabb,
    /// Rows of cells in which that corner may be.
    runs: Vec<Aabb>,
    cells: usize,
    /// Whether a lift may push it, and so through it push others.
    is_shoved: bool,
    /// Whether it may meet a spring, a lift, another body or ground that vanishes.
    is_unsteady: bool,
}

/// Marks the character's map, and adds the speed that bodies lend it to its abilities. `arrivals` are
/// where it may be put down.
///
/// Gives `None` if a ladder moves, some body could be just anywhere, or the work runs out.
pub(super) fn add_to(
    character_map: &mut Map,
    walls: &Walls,
    abilities: &mut Abilities,
    arrivals: &[Aabb],
    is_revisited: bool,
    budget: &mut Budget,
) -> Option<()> {
    let survey = walls.survey;
    if survey.samples().any(|it| it.traits.is_ladder && it.traits.motion != Motion::Still) {
        return None;
    }
    let is_of_use = |thing: &&Thing| {
        let traits = thing.traits;
        traits.motion == Motion::Free && (traits.is_ground() || traits.gives_footing())
    };
    let meets_arrival = |area: &Aabb| arrivals.iter().any(|it| it.overlaps(area));
    let mut bodies = Vec::new();
    for (thing, number) in survey.things.iter().filter(is_of_use).zip(0..) {
        // One that starts where the character arrives, or comes back to life, may be thrown clear.
        let returns = is_revisited && survey.view(thing).has_tag("reincarnate");
        if is_unusual(survey, thing) || returns || meets_arrival(&thing.bounds) {
            return None;
        }
        bodies.push(Body::new(survey, abilities, thing, number));
    }
    if bodies.is_empty() {
        return Some(());
    }
    roam(&mut bodies, walls, abilities, budget)?;
    // A body that is stood on lends its speed, with that of whatever is under it, to a jump.
    let lifts = survey.things.iter().filter(|thing| thing.traits.motion != Motion::Free);
    let springs = strongest_springs(survey).0;
    let throws = bodies
        .iter()
        .map(|it| speed_for(springs.max(it.mover.jump.unwrap_or(0.0)), it.mover.gravity));
    let rise =
        throws.fold(0.0, f64::max) + lifts.map(|it| top_velocity(survey, it).1).fold(0.0, f64::max);
    for body in &bodies {
        let zones = || body.runs.iter().map(|run| run.swept(body.thing.bounds.size()));
        // A character that is put down in any body comes out standing on it, for a tick.
        let lends = abilities.can_ride(body.thing) || zones().any(|zone| meets_arrival(&zone));
        let rise =
            if lends && (body.is_unsteady || body.mover.jump.is_some()) { rise } else { 0.0 };
        abilities.add_ground(if lends { body.mover.speed } else { 0.0 }, rise);
        for zone in zones() {
            mark_zone(character_map, abilities, body.thing, zone, rise);
            character_map.paint(character_map.meeting(zone), |cell| cell.carries |= body.is_shoved);
        }
    }
    Some(())
}

/// Grows each body's `runs` until they hold everywhere that it could be.
fn roam(
    bodies: &mut [Body],
    walls: &Walls,
    abilities: &Abilities,
    budget: &mut Budget,
) -> Option<()> {
    let sizes = || bodies.iter().map(|body| body.thing.bounds.size());
    let least = sizes().reduce(|one, other| Vector::new(one.x.min(other.x), one.y.min(other.y)))?;
    let most = sizes().reduce(|one, other| Vector::new(one.x.max(other.x), one.y.max(other.y)))?;
    let (survey, mut map) =
        (walls.survey, chart(walls, least, most, budget.cells, abilities.least.y));
    // A lift pushes and carries a body through the character, as it does through other bodies.
    let reach = abilities.most + loose_reach(survey);
    let mut flood = Flood::new(&map);
    let push = strongest_springs(survey).1;
    for _ in 0..MOST_ROUNDS {
        let shoved = bodies.iter().filter(|body| body.is_shoved).map(|it| it.thing.bounds.size());
        let lifts = mark_lifts(&mut map, survey, shoved.fold(reach, |sum, size| sum + size));
        let mut has_changed = false;
        for body in bodies.iter_mut() {
            has_changed |= body.roam(&mut map, &mut flood, &lifts, push, &mut budget.work)?;
        }
        if !has_changed {
            // Below the map, one that jumps might climb back on others that are falling.
            let floor = map.grid.square(0).top;
            let lost =
                || bodies.iter().filter(|it| it.runs.first().is_some_and(|run| run.bottom < floor));
            return (lost().count() < 2 || lost().all(|it| it.mover.jump.is_none())).then_some(());
        }
    }
    None
}

impl<'a> Body<'a> {
    fn new(survey: &Survey, abilities: &Abilities, thing: &'a Thing, number: u32) -> Self {
        let (entity, traits, bounds) = (survey.view(thing), thing.traits, thing.bounds);
        let leeway = entity.solids_in(bounds).map_or(Vector::ZERO, |_| bounds.size() * 0.5);
        let start = Aabb::at(bounds.position(), Vector::ZERO).swept(leeway).swept(-leeway);
        let mut mover = walker(survey, thing, number);
        let kills = entity.has_tag("deathtouch")
            && number_of(entity, "damage") > 0.0
            && !abilities.is_hardy;
        if traits.is_crate {
            mover.support = Support::Boundless;
        } else if !kills || may_return_quickly(survey, &mover) {
            mover.support = Support::Portable;
        } else if entity.has_tag("platformer")
            && entity.is_grounded()
            && leeway == Vector::ZERO
            && mover.jump.is_none()
            && mover.speed * TICK < bounds.size().x.to_f64() / 2.0
        {
            mover.support = Support::Rooted;
        }
        Self {
            thing,
            mover,
            start,
            runs: Vec::new(),
            cells: 0,
            is_shoved: false,
            is_unsteady: false,
        }
    }

    /// Floods it once more, and marks its top on the map. Returns whether anything changed.
    fn roam(
        &mut self,
        map: &mut Map,
        flood: &mut Flood,
        lifts: &[Aabb],
        push: f64,
        work_left: &mut usize,
    ) -> Option<bool> {
        let seeds = map
            .grid
            .touching(self.start)
            .map(|cell| self.mover.dropped_from(map, cell, self.start.top.steps(), false));
        let cells = flood.run(map, &self.mover, seeds.collect::<Vec<_>>(), work_left)?;
        let state =
            |it: &Self| (it.cells, it.is_shoved, it.mover.support, it.mover.speed, it.mover.limits);
        let before = state(self);
        let meets =
            |is_it: &dyn Fn(&Cell) -> bool| cells.iter().any(|&cell| is_it(&map.cells[cell]));
        // A walker that is thrown sideways does not turn at its limits.
        if push > 0.0 && meets(&|cell| cell.throw.is_some()) {
            (self.mover.speed, self.mover.limits) = (self.mover.speed.max(push), (None, None));
        }
        let is_unsteady = |cell: &Cell| {
            cell.carries
                || cell.is_fickle
                || cell.throw.is_some()
                || cell.bodies.has_other_than(self.mover.body)
        };
        // A jump takes on the speed of its ground, which could send it anywhere.
        let is_moving = |cell: &Cell| cell.carries || cell.bodies.has_other_than(self.mover.body);
        if self.mover.jump.is_some() && meets(&is_moving) {
            return None;
        }
        self.is_unsteady = meets(&is_unsteady);
        if self.mover.support == Support::Rooted && self.is_unsteady {
            self.mover.support = Support::Ordinary;
        }
        if cells.len() != self.cells {
            (self.cells, self.runs) = (cells.len(), runs(map, &cells)?);
            let (size, number) = (self.thing.bounds.size(), self.mover.body?);
            for run in &self.runs {
                let tops = run.moved((0, size.y)).swept((size.x, 0)).swept((-map.most.x, 0));
                map.paint(tops, |cell| cell.bodies = cell.bodies.with(number));
            }
        }
        let is_near = |run: &Aabb| lifts.iter().any(|lift| lift.grown(Fixed::STEP).overlaps(run));
        self.is_shoved = self.runs.iter().any(is_near);
        Some(before != state(self))
    }
}

/// Whether a body might fly, pass through walls, move others, or be thrown clear of one that it starts in.
fn is_unusual(survey: &Survey, thing: &Thing) -> bool {
    let (entity, traits, mut is_crowded) = (survey.view(thing), thing.traits, false);
    survey.world.each_overlapping(thing.bounds, Layers::ALL, |other, _| {
        let is_solid_body = other.is_body() && other.solidity() != Solidity::Open;
        is_crowded |= is_solid_body && other.handle() != thing.entity;
    });
    let flies = entity.gravity() < 0 || entity.velocity().y > 0;
    let moves_others = traits.spring_height.is_some() || entity.spec().get("belt_speed").is_some();
    let passes = traits.solidity != Solidity::Solid || traits.is_gate || has_layers(entity);
    is_crowded || flies || moves_others || passes
}

/// What a body does by itself.
///
/// One that kills at a touch still has a tick's footing on the character's head, once in each of the
/// character's lives. So it is allowed one jump, or one fresh start of a fall, in the air.
fn walker(survey: &Survey, thing: &Thing, number: u32) -> Mover {
    let entity = survey.view(thing);
    let optional = |field| entity.spec().get(field).and_then(Value::as_number);
    let gravity = entity.gravity().to_f64();
    let jump = entity.has_tag("jumping").then(|| number_of(entity, "jump_height"));
    let launch = speed_for(jump.unwrap_or(0.0), gravity);
    let limit = |field, margin| {
        let centre = optional(field).filter(|_| entity.has_tag("patrolling"));
        centre.map(|centre| Fixed::from(centre) - thing.bounds.size().x / 2 + Fixed::STEP * margin)
    };
    // With a fresh start at most once a second, a long fall averages more than this.
    let fastest = optional("max_fall").unwrap_or(f64::INFINITY).min(gravity / 2.0) / 2.0;
    Mover {
        jump,
        gravity,
        extra_rise: jump.map_or(0.0, |height| height + launch * TICK),
        extra_hang: 4.0 * TICK + if gravity > 0.0 { launch / gravity } else { 0.0 },
        fall: Fall { early: (gravity, 0.0), late: gravity, fastest, pieces: 2.0 },
        speed: top_velocity(survey, thing).0,
        boost: 0.0,
        head_start: 0.0,
        limits: (limit("limit_left", -1), limit("limit_right", 1)),
        support: Support::Ordinary,
        body: Some(number),
    }
}

/// Whether the character could be under a body again before that has lost what it gained the last time.
fn may_return_quickly(survey: &Survey, mover: &Mover) -> bool {
    let delay = number_of(survey.world.character(), "respawn_delay");
    let airtime =
        mover.jump.map_or(0.0, |height| 2.0 * speed_for(height, mover.gravity) / mover.gravity);
    delay < airtime.max(1.0)
}

fn number_of(entity: EntityRef, field: &str) -> f64 {
    number(entity.spec(), "moveable", field)
}

/// Joins cells, which are in order, into rows of positions; `None` if they reach the top of the map.
fn runs(map: &Map, cells: &[usize]) -> Option<Vec<Aabb>> {
    map.grid.beside(*cells.last()?, Side::Top)?;
    let rows = cells.chunk_by(|&one, &next| map.grid.beside(one, Side::Right) == Some(next));
    let area = |row: &[usize]| {
        let all = map.grid.square(row[0]).union(&map.grid.square(row[row.len() - 1]));
        Aabb { right: all.right - Fixed::STEP, top: all.top - Fixed::STEP, ..all }
    };
    Some(rows.map(area).collect())
}
