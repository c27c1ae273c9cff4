//! Finds everywhere that enemies and crates could ever be, since the character may use them as steps.
//!
//! Each body is flood-filled like the character. Bodies stand on one another, so the fills are repeated
//! until none grows. A body goes up only by its own jump, by a spring, by a slope, or by a lift that
//! pushes it. The last two may act through other bodies and the character: in the engine, a dynamic
//! body's own move lifts another only at a step. It goes sideways in those ways, by walking, and by
//! being carried or pushed.

mod body_map;
mod crates;

use std::collections::HashMap;

use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Entity, EntityRef, Fixed, Layers, Side, Value, Vector};

use self::body_map::{mark_lifts, mark_statics};
use super::abilities::Abilities;
use super::character_map::mark_zone;
use super::flight::{Flight, Start, speed_for};
use super::flood::{Budget, Flood};
use super::map::{Cell, Map};
use super::mover::{Fall, Move, Mover, TICK, Travel};
use super::slopes::mark_steps;
use super::walls::Walls;
use crate::info::{LevelInfo, Motion, Object, has_layers};
use crate::stock::number;

/// Bodies that could help each other along for more rounds than this are not followed.
const MOST_ROUNDS: usize = 64;

struct Body<'a> {
    object: &'a Object,
    mover: Mover,
    /// The speed sideways that it lends to a jump from it.
    speed: f64,
    /// Where its bottom-left corner may be once it is clear of any wall that it starts in.
    start: Aabb,
    /// Whether it starts in the middle of a jump.
    is_rising: bool,
    /// Rows of cells in which that corner may be.
    runs: Vec<Aabb>,
    cells: usize,
    /// Whether a lift may push it, and so through it push others.
    is_pushed: bool,
    /// Whether it may meet a spring, a lift, another body or ground that vanishes.
    is_unsteady: bool,
}

/// Marks the character's map, and adds the speed that bodies lend it to its abilities. `arrivals` are
/// where it may be put down.
///
/// Gives a box for each body that holds it wherever it goes, or `None` if a ladder moves, some body could be just anywhere, or the work runs out.
pub(super) fn add_to(
    character_map: &mut Map,
    walls: &Walls,
    abilities: &mut Abilities,
    arrivals: &[Aabb],
    is_revisited: bool,
    budget: &mut Budget,
) -> Option<HashMap<Entity, Aabb>> {
    let info = walls.info;
    if info.one_per_spec().any(|it| it.role.is_ladder && it.role.motion != Motion::Static) {
        return None;
    }
    let is_of_use = |object: &&Object| object.role.is_ground() || object.role.gives_support();
    let meets_arrival = |area: &Aabb| arrivals.iter().any(|it| it.overlaps(area));
    let speeds = info.with_motion(Motion::Dynamic).map(|it| info.top_speed(it).0);
    let carrier_speed = abilities.peak.run + abilities.peak.boost + speeds.fold(0.0, f64::max);
    let mut bodies = Vec::new();
    for (object, number) in info.with_motion(Motion::Dynamic).filter(is_of_use).zip(0..) {
        // One that starts where the character arrives, or comes back to life, may be thrown clear.
        let returns = is_revisited && info.view(object).has_tag("reincarnate");
        if is_unusual(info, object) || returns || meets_arrival(&object.bounds) {
            return None;
        }
        bodies.push(Body::new(walls, abilities, object, number, carrier_speed));
    }
    if bodies.is_empty() {
        return Some(HashMap::new());
    }
    spread(&mut bodies, walls, abilities, crates::lowest_footing(character_map, walls), budget)?;
    let rise = top_rise(info);
    for body in &bodies {
        let zones = || body.runs.iter().map(|run| run.swept(body.object.bounds.size()));
        // A character that is put down in any body comes out standing on it, for a tick.
        let lends = abilities.can_ride(body.object) || zones().any(|zone| meets_arrival(&zone));
        let rise =
            if lends && (body.is_unsteady || body.mover.jump.is_some()) { rise } else { 0.0 };
        abilities.add_ground(if lends { body.speed } else { 0.0 }, rise);
        for zone in zones() {
            mark_zone(character_map, abilities, body.object, zone, rise);
            let shifts = body.is_pushed || meets_arrival(&zone);
            character_map.paint(character_map.meeting(zone), |cell| cell.shifts |= shifts);
        }
    }
    let range = |body: &Body| {
        let corners = Aabb::around(body.runs.iter().copied())?;
        Some((body.object.entity, corners.swept(body.object.bounds.size())))
    };
    bodies.iter().map(range).collect()
}

/// The fastest that any body which is ground goes upwards, with the lift under it, in units a second.
/// It lends that to a jump from it.
pub(super) fn top_rise(info: &LevelInfo) -> f64 {
    let springs = info.strongest_springs().0;
    let rise = |body: &Object| match walker(info, body, 0) {
        // One that is not solid is carried upwards by others, as well as going by itself.
        it if it.gravity < 0.0 || body.role.solidity == Solidity::Open => f64::INFINITY,
        it => {
            let thrown = speed_for(springs, it.gravity).max(it.jump.unwrap_or(0.0));
            thrown.max(info.view(body).velocity().y.to_f64())
        }
    };
    let bodies = info.one_per_spec().filter(|it| it.role.motion == Motion::Dynamic);
    bodies.filter(|it| it.role.is_ground()).map(rise).fold(0.0, f64::max) + info.top_lift_speed()
}

/// Grows each body's `runs` until they hold everywhere that it could be. The character has no `footing`
/// lower than this, other than on bodies.
fn spread(
    bodies: &mut [Body],
    walls: &Walls,
    abilities: &Abilities,
    footing: Fixed,
    budget: &mut Budget,
) -> Option<()> {
    let sizes = || bodies.iter().map(|body| body.object.bounds.size());
    let least = sizes().reduce(|one, other| Vector::new(one.x.min(other.x), one.y.min(other.y)))?;
    let most = sizes().reduce(|one, other| Vector::new(one.x.max(other.x), one.y.max(other.y)))?;
    let (info, mut map) = (walls.info, Map::new(walls, least, most, budget));
    mark_statics(&mut map, walls, abilities.least.y);
    // A lift pushes and carries a body through the character, as it does through other bodies.
    let reach = abilities.most + info.nonsolid_reach();
    let mut flood = Flood::default();
    let (highest_throw, push) = info.strongest_springs();
    for _ in 0..MOST_ROUNDS {
        let pushed = bodies.iter().filter(|body| body.is_pushed).map(|it| it.object.bounds.size());
        let reach = pushed.fold(reach, |sum, size| sum + size);
        let mut lifts = mark_lifts(&mut map, info, reach + info.skirt_reach(bodies.len()));
        lifts.extend(mark_steps(&mut map, info, highest_throw, reach));
        let mut has_changed = false;
        let tops = bodies.iter().filter_map(|it| Some((it.lowest_top()?, it.mover.body)));
        let mut tops: Vec<_> = tops.collect();
        tops.sort_unstable();
        for body in bodies.iter_mut() {
            if let Travel::CarriedAbove(height) = &mut body.mover.travel {
                let other = tops.iter().find(|it| it.1 != body.mover.body);
                let footing = other.map_or(footing, |it| it.0.min(footing));
                *height = (footing + abilities.least.y).min(*height);
            }
            has_changed |= body.spread(&mut map, &mut flood, &lifts, push, &mut budget.work)?;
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
    /// `carrier_speed` is the most at which the character can take it sideways.
    fn new(
        walls: &Walls,
        abilities: &Abilities,
        object: &'a Object,
        number: u32,
        carrier_speed: f64,
    ) -> Self {
        let info = walls.info;
        let (entity, role, bounds) = (info.view(object), object.role, object.bounds);
        let (corner, is_clear) =
            (Aabb::at(bounds.position(), Vector::ZERO), entity.solids_in(bounds).is_none());
        let mut start = if is_clear { corner } else { info.after_way_out(corner, bounds.size()) };
        let mut mover = walker(info, object, number);
        let kills = entity.has_tag("deathtouch")
            && number_of(entity, "damage") > 0.0
            && !abilities.survives_harm;
        let (speed, delay) = (mover.speed, number_of(info.world.character(), "respawn_delay"));
        if role.is_crate
            && let Some(way) = crates::way_into_corner(walls, object, abilities.least.x)
        {
            (start, mover.travel) = (start.swept(way), Travel::KeepsToGround);
        } else if role.is_crate {
            mover = crates::handled(mover, walls, object, abilities, carrier_speed);
        } else if !kills || may_return_quickly(delay, &mover) {
            mover.travel = Travel::CarriedInAir;
        } else if entity.has_tag("platformer")
            && entity.is_grounded()
            && is_clear
            && mover.jump.is_none()
            && mover.speed * TICK < bounds.size().x.to_f64() / 2.0
        {
            mover.travel = Travel::KeepsToGround;
        } else if may_return_quickly(abilities.respawn_delay, &mover) {
            mover.travel = Travel::CarriedInAir;
        }
        let is_rising = entity.velocity().y > 0;
        let (runs, cells, is_pushed, is_unsteady) = Default::default();
        Self { object, mover, speed, start, is_rising, runs, cells, is_pushed, is_unsteady }
    }

    /// The lowest that its top has been found to get.
    fn lowest_top(&self) -> Option<Fixed> {
        Some(self.runs.first()?.bottom + self.object.bounds.size().y)
    }

    /// Floods it once more, and marks its top on the map. Returns whether anything changed.
    fn spread(
        &mut self,
        map: &mut Map,
        flood: &mut Flood,
        lifts: &[Aabb],
        push: f64,
        work_left: &mut usize,
    ) -> Option<bool> {
        let start = match self.is_rising {
            true => Start::Thrown { height: 0.0, from: self.start.top },
            false => Start::Dropped(self.start.top.steps()),
        };
        let seeds = map.grid.touching(self.start);
        let seeds = seeds.map(|cell| Flight::new(&self.mover, map, cell, start, false));
        flood.run(map, &self.mover, seeds, work_left)?;
        let cells = &flood.reached;
        let state = |it: &Self| (it.cells, it.is_pushed, it.mover);
        let before = state(self);
        let meets =
            |is_it: &dyn Fn(&Cell) -> bool| cells.iter().any(|&cell| is_it(&map.cells[cell]));
        // A walker that is thrown sideways does not turn at its limits.
        if push > 0.0 && meets(&|cell| cell.throw.is_some()) {
            (self.mover.speed, self.mover.limits) = (self.mover.speed.max(push), (None, None));
            self.speed = self.speed.max(push);
        }
        // A jump takes on the speed of its ground, which could send it anywhere.
        let is_moving = |cell: &Cell| cell.shifts || cell.bodies.has_other_than(self.mover.body);
        let is_unsteady = |cell: &Cell| is_moving(cell) || cell.may_vanish || cell.throw.is_some();
        if self.mover.jump.is_some() && meets(&is_moving) {
            return None;
        }
        self.is_unsteady = meets(&is_unsteady);
        if self.mover.travel == Travel::KeepsToGround && self.is_unsteady {
            self.mover.travel = Travel::Walks;
        }
        if cells.len() != self.cells {
            (self.cells, self.runs) = (cells.len(), runs(map, cells)?);
            let (size, number) = (self.object.bounds.size(), self.mover.body?);
            for run in &self.runs {
                let tops = run.moved((0, size.y)).swept((size.x, 0)).swept((-map.most.x, 0));
                map.paint(tops, |cell| cell.bodies = cell.bodies.with(number));
            }
        }
        let is_near = |run: &Aabb| lifts.iter().any(|lift| lift.grown(Fixed::STEP).overlaps(run));
        self.is_pushed = self.runs.iter().any(is_near);
        Some(before != state(self))
    }
}

/// Whether a body might fly, pass through walls, move others, or be thrown clear of one that it starts in.
fn is_unusual(info: &LevelInfo, object: &Object) -> bool {
    let (entity, role, mut is_crowded) = (info.view(object), object.role, false);
    info.world.each_overlapping(object.bounds, Layers::ALL, |other, _| {
        let is_solid_body = other.is_body() && other.solidity() != Solidity::Open;
        is_crowded |=
            is_solid_body && other.handle() != object.entity && !other.has_tag("character");
    });
    let (own, velocity) = (walker(info, object, 0), entity.velocity());
    // In play, it may be in the air with a speed that a spring or moving ground has given it.
    let is_thrown = !entity.is_grounded()
        && entity.moved().x.abs() > Fixed::STEP
        && (entity.moved().x.abs() - Fixed::from(number_of(entity, "speed")).per_tick()).abs()
            > Fixed::STEP;
    let flies = own.gravity < 0.0 || velocity.y.to_f64() > own.jump.unwrap_or(0.0) || is_thrown;
    let moves_others = role.spring_height.is_some() || entity.spec().get("belt_speed").is_some();
    let passes = role.solidity != Solidity::Solid || role.is_gate || has_layers(entity);
    is_crowded || flies || moves_others || passes
}

/// What a body does by itself.
///
/// One that kills at a touch still stands for a tick on the character's head, once in each of the
/// character's lives. So it is allowed one jump, or one fresh start of a fall, in the air.
fn walker(info: &LevelInfo, object: &Object, number: u32) -> Mover {
    let entity = info.view(object);
    let optional = |field| entity.spec().get(field).and_then(Value::as_number);
    let gravity = entity.gravity().to_f64();
    let jump = entity.has_tag("jumping").then(|| number_of(entity, "jump_height"));
    let launch = speed_for(jump.unwrap_or(0.0), gravity);
    let limit = |field, margin| {
        let centre = optional(field).filter(|_| entity.has_tag("patrolling"));
        centre.map(|centre| Fixed::from(centre) - object.bounds.size().x / 2 + Fixed::STEP * margin)
    };
    // With a fresh start at most once a second, a long fall averages more than this.
    let fastest = optional("max_fall").unwrap_or(f64::INFINITY).min(gravity / 2.0) / 2.0;
    Mover {
        jump: jump.map(|_| launch),
        gravity,
        coyote: (4.0 * TICK, 0.0),
        extra: Move {
            rise: jump.map_or(0.0, |height| height + launch * TICK),
            distance: 0.0,
            seconds: if gravity > 0.0 { launch / gravity } else { 0.0 },
        },
        fall: Fall { early: (gravity, 0.0), late: gravity, fastest, pieces: 2.0 },
        speed: info.top_speed(object).0,
        limits: (limit("limit_left", -1), limit("limit_right", 1)),
        body: Some(number),
        ..Mover::default()
    }
}

/// Whether a character that comes back after so many seconds could be under a body again, before that
/// has lost what it gained the last time.
fn may_return_quickly(delay: f64, mover: &Mover) -> bool {
    delay < mover.jump.map_or(0.0, |speed| 2.0 * speed / mover.gravity).max(1.0)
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
