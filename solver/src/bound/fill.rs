//! One level, flooded with all that is assumed so far, and what can be asked of that.

use std::collections::{HashMap, VecDeque};

use gamma_engine::blocks::{Drops, Shooter};
use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Entity, Fixed, Side, Vector};

use super::abilities::Abilities;
use super::arrivals::Arrivals;
use super::flight::{Flight, Start};
use super::flood::{Budget, Flood};
use super::map::Map;
use super::mover::Mover;
use super::walls::Walls;
use super::{bodies, character_map, slopes};
use crate::Leeway;
use crate::info::{LevelInfo, Motion, Object};

/// A character dies further below its level than this, in units.
const SAFE_DEPTH: i32 = 20;

pub(super) struct Fill<'a> {
    pub(super) info: &'a LevelInfo,
    pub(super) abilities: Abilities,
    /// Everywhere that the character may be.
    pub(super) flood: Flood,
    /// The most that it had to allow.
    pub(super) leeway: Leeway,
    walls: Walls<'a>,
    map: Map,
    /// The one that was flooded with, which flies if gravity had to be left out.
    mover: Mover,
    /// For each dynamic body that was followed, a box that holds it wherever it goes.
    bodies: HashMap<Entity, Aabb>,
}

impl<'a> Fill<'a> {
    /// Floods a level within its `walls`. Bodies are stopped only by `body_walls`. If the character
    /// `flies`, for the reason given, nothing else stops it.
    pub(super) fn new(
        [walls, body_walls]: [Walls<'a>; 2],
        mut abilities: Abilities,
        arrivals: &Arrivals,
        flies: Option<Leeway>,
        budget: &mut Budget,
    ) -> Self {
        let info = walls.info;
        let mut map = character_map::build(&walls, &abilities, budget);
        let boxes: Vec<_> = arrivals.areas.iter().map(|(area, _)| area.swept(map.most)).collect();
        // A character is put beside a gate or a crumbling block that has closed over its place, perhaps on
        // top. So it may cross any of those as it does the zone of a lift.
        for solid in info.with_motion(Motion::Static).filter(|it| !walls.has(it)) {
            let is_over_place =
                arrivals.is_retreated_to || boxes.iter().any(|it| it.overlaps(&solid.bounds));
            if solid.role.solidity == Solidity::Solid && is_over_place {
                character_map::mark_zone(&mut map, &abilities, solid, solid.bounds, 0.0);
                map.paint(map.meeting(solid.bounds), |cell| cell.shifts = true);
            }
        }
        let bodies = if flies.is_some() {
            abilities.add_ground(f64::INFINITY, f64::INFINITY);
            None
        } else {
            let is_revisited = arrivals.is_revisited;
            bodies::add_to(&mut map, &body_walls, &mut abilities, &boxes, is_revisited, budget)
        };
        // Bodies that could not be followed may lend the character any speed sideways. One that jumps
        // off a lift is carried by it in that tick too.
        if bodies.is_none() && info.with_motion(Motion::Dynamic).any(|it| it.role.is_ground()) {
            abilities.add_ground(f64::INFINITY, bodies::top_rise(info) + info.top_lift_speed());
        }
        slopes::mark_steps(&mut map, info, abilities.height_for(abilities.peak.rise), Vector::ZERO);
        let (mut flood, mut mover) = (Flood::default(), abilities.mover);
        let mut spread = |map: &Map, mover: &Mover, work_left: &mut usize| {
            flood.run(map, mover, arrivals.flights(map, mover, &abilities), work_left).is_some()
        };
        let has_gravity = bodies.is_some() && spread(&map, &mover, &mut budget.work);
        if !has_gravity {
            map.forget_hazards();
            mover = Mover::flying();
            spread(&map, &mover, &mut { usize::MAX });
        }
        let leeway = flies.unwrap_or(match &bodies {
            _ if budget.work == 0 || map.is_coarse() => Leeway::Size,
            None => Leeway::Bodies,
            _ if abilities.peak.boost.is_infinite() => Leeway::Speed,
            Some(bodies) if !bodies.is_empty() || info.lifts().next().is_some() => Leeway::Timing,
            Some(_) => Leeway::Margin,
        });
        let bodies = bodies.filter(|_| has_gravity).unwrap_or_default();
        Self { info, abilities, flood, leeway, walls, map, mover, bodies }
    }

    /// Whether a flood of this level touches an object, or overlaps it by an `inset`.
    pub(super) fn touches(&self, flood: &Flood, object: &Object, inset: Fixed) -> bool {
        let mut areas = self.info.zones(object).into_iter().map(|zone| self.map.meeting(zone));
        areas.any(|area| self.map.may_be_in(area.grown(-inset), flood, &self.walls))
    }

    /// The gates and breakable blocks that the character gets to, and that are walls to it.
    pub(super) fn barriers(&self) -> impl Iterator<Item = &Object> {
        let objects = self.info.objects.iter().filter(|it| it.role.is_gate || it.role.is_breakable);
        objects.filter(|it| self.walls.has(it) && self.touches(&self.flood, it, Fixed::ZERO))
    }

    /// Whether the character's head may hit a solid from below.
    pub(super) fn hits_underside(&self, solid: &Object) -> bool {
        let Map { least, most, .. } = self.map;
        let mut lines = self.walls.against(solid.bounds, Side::Bottom, least, most).into_iter();
        lines
            .any(|it| self.map.may_be_in(it.swept((0, least.y - most.y)), &self.flood, &self.walls))
    }

    /// A box that holds an object wherever it goes.
    pub(super) fn range(&self, object: &Object) -> Aabb {
        let followed = self.bodies.get(&object.entity).copied();
        followed.or_else(|| Aabb::around(self.info.zones(object))).unwrap_or(object.bounds)
    }

    /// The cells in which the character may touch an object.
    pub(super) fn cells_at(&self, object: &Object) -> impl Iterator<Item = usize> {
        let zones = self.info.zones(object).into_iter();
        zones.flat_map(|zone| self.cells_in(self.map.meeting(zone)))
    }

    /// The cells in which the character's corner may be within an area.
    pub(super) fn cells_in(&self, area: Aabb) -> impl Iterator<Item = usize> {
        self.map.grid.touching(area).filter(|&cell| self.flood.flights_in(cell).next().is_some())
    }

    /// Everywhere that the character may go once it has touched an object, short of dying or leaving the
    /// level. Gives `None` if the work runs out.
    pub(super) fn onward_from(&self, object: &Object, work_left: &mut usize) -> Option<Flood> {
        let Self { map, mover, abilities, .. } = self;
        // A flight may have sunk far below its ceiling. The highest throw from there is then a better limit.
        let seeds = self.cells_at(object).flat_map(|cell| {
            let (height, from) = (abilities.mover.highest_throw, map.grid.square(cell).top);
            let throw = Flight::new(mover, map, cell, Start::Thrown { height, from }, true);
            let flights = self.flood.flights_in(cell);
            flights.map(move |flight| if throw.ceiling < flight.ceiling { throw } else { flight })
        });
        let mut onward = Flood::default();
        onward.run(map, mover, seeds, work_left).map(|()| onward)
    }

    /// Whether something other than a rule may kill the character, within a flood of this level.
    pub(super) fn may_die(&self, flood: &Flood) -> bool {
        let (info, grid) = (self.info, self.map.grid);
        let depth = info.world.level_bounds().bottom - SAFE_DEPTH;
        let is_harmful = |object: &Object| {
            let entity = info.view(object);
            let is_near = |area| self.map.may_be_in(self.map.meeting(area), flood, &self.walls);
            entity.block::<Shooter>().is_some()
                || entity.block::<Drops>().is_some()
                || entity.has_tag("projectile")
                || (entity.has_tag("deathtouch") && is_near(self.range(object)))
        };
        // A lift can crush it, even through other bodies.
        self.leeway.is_walls_only()
            || info.lifts().any(|lift| lift.role.is_ground())
            || flood.reached.first().is_some_and(|&cell| grid.square(cell).bottom < depth)
            || info.objects.iter().any(is_harmful)
    }

    /// Whether the character may get from one of the `sources` to an object in so many seconds. Only
    /// its way sideways is counted.
    pub(super) fn gets_in_time(
        &self,
        sources: impl Iterator<Item = usize>,
        object: &Object,
        seconds: f64,
    ) -> bool {
        let (grid, peak) = (self.map.grid, self.abilities.peak);
        let most_columns = seconds * (peak.run + peak.boost) / grid.side.to_f64();
        // By cell, a bit for each side by which it has been entered. Going back costs nothing, as in a flood.
        let mut entered = vec![0u8; grid.len()];
        let mut queue: VecDeque<_> = sources.map(|cell| (cell, Side::Top, 0u32)).collect();
        while let Some((cell, came, columns)) = queue.pop_front() {
            if entered[cell] & 1 << came as u8 != 0 || f64::from(columns) > most_columns {
                continue;
            }
            entered[cell] |= 1 << came as u8;
            for side in Side::ALL {
                let Some(next) = grid.beside(cell, side) else { continue };
                match side {
                    _ if self.flood.flights_in(next).next().is_none() => {}
                    Side::Top | Side::Bottom => queue.push_front((next, came, columns)),
                    _ if self.map.cells[cell].shifts => {
                        queue.push_front((next, Side::Top, columns))
                    }
                    _ if side == came => queue.push_back((next, side, columns + 1)),
                    _ => queue.push_front((next, side, columns)),
                }
            }
        }
        self.cells_at(object).any(|cell| entered[cell] != 0)
    }
}
