//! Estimates how far each cell of a level is from the goal, by Dijkstra's algorithm run backwards.
//!
//! Moving through walls, hazards and air that no jump reaches is allowed, at a cost. The estimate only
//! orders the search's tries, so it may be wrong either way. It holds for one arrangement of gates and
//! one set of targets, and is built again when either changes.

mod costs;
mod ground;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gamma_engine::blocks::Key;
use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Entity, EntityRef, Fixed, Heading, Side, Vector, World};

use self::costs::Costs;
use self::ground::Ground;
pub(super) use self::ground::{Hop, Manner};
use super::Search;
use super::moves::Moves;
use crate::grid::{Grid, power_of_two_below};
use crate::info::{LevelInfo, Motion, Object};

/// The cost of crossing one cell by ordinary means. The others are multiples of it.
pub(super) const CELL: u32 = 4;
/// A wall costs more than any way round. It is finite, so that a goal behind one still draws the search.
pub(super) const WALL: u32 = 20_000 * CELL;
/// The cost of each key or switch that has yet to be used.
const OPENER: u32 = 4 * CELL;
/// The cost of each door between a level and the goal's.
pub(super) const DOOR: u32 = 100 * CELL;

const MOST_CELLS: usize = 1 << 21;
/// The memory that each cell takes while a heuristic is built, queues included.
const CELL_BYTES: usize = 56;

/// Distances to the goal in one level, with its gates as they are in some state.
pub(super) struct Heuristic {
    pub(super) grid: Grid,
    /// What the character can do in that state.
    pub(super) moves: Moves,
    pub(super) ground: Ground,
    /// From the character's bottom-left corner to the point by which it is looked up.
    anchor: Vector,
    distances: Vec<u32>,
    /// The same as if all gates were open; empty if they are.
    direct: Vec<u32>,
}

/// A level in one state of play.
#[derive(Clone, Copy)]
struct Level<'a> {
    info: &'a LevelInfo,
    world: &'a World,
    moves: &'a Moves,
    /// Whether the air under a ledge is told from that above the ground, which takes longer. In a
    /// game with rules, most ledges are out of reach at first.
    is_careful: bool,
}

/// What a heuristic leads to.
#[derive(Clone, Copy)]
pub(super) enum Aim<'a> {
    /// The search's own goal.
    Goal,
    Entities(&'a [Entity]),
    /// With the cost of a cell up or down, which takes no time if the character is running too.
    Area(Aabb, u32),
}

impl Heuristic {
    /// The distances to an `aim` in `world`.
    pub(super) fn new(search: &Search, world: &World, aim: Aim) -> Self {
        // Rules can add to a level, and change its walls.
        let in_play = (!search.relevance.is_empty()).then(|| LevelInfo::in_play(world));
        let info = in_play.as_ref().unwrap_or(&search.game_info.levels[world.level()]);
        let moves = &Moves::new(info, world.character(), search);
        let level = Level { info, world, moves, is_careful: in_play.is_some() };
        let size = info.world.character().bounds().size();
        // A cell is a tile, unless the character is on quite another scale.
        let side = power_of_two_below(Fixed::ONE.clamp(size.y * 0.6, size.y * 2));
        let area = info.world.level_bounds().grown(Fixed::from(moves.rise) + side * 3);
        let grid = Grid::over(area, side, MOST_CELLS.min(search.memory / 8 / CELL_BYTES));
        let has_key = |gate: EntityRef| {
            let holds = |name: &str| world.character().has_tag(&Key::tag(name));
            holds(&gate.id()) || gate.tags().any(holds)
        };
        let mut costs = Costs::new(grid, level, has_key);
        let mut field = Self {
            grid,
            moves: moves.clone(),
            ground: costs.ground(level),
            anchor: Vector::new(size.x.min(grid.side), size.y.min(grid.side)) * 0.5,
            distances: vec![u32::MAX; grid.len()],
            direct: vec![],
        };
        let mut goals = Vec::new();
        match aim {
            Aim::Area(area, vertical) => {
                costs.vertical = vertical;
                goals.push((area, 0));
            }
            Aim::Entities(entities) => {
                let wanted = level.living().filter(|(it, _)| entities.contains(&it.entity));
                goals.extend(wanted.flat_map(|(object, _)| level.sources(grid, object, 0)));
            }
            Aim::Goal => {
                for (object, now) in level.living() {
                    let onward = info.destination(object).filter(|to| to.level != world.level());
                    let onward = onward.map(|to| search.door_counts[to.level].saturating_add(1));
                    let target = search.targets.entities.contains(&object.entity).then_some(0);
                    let doors = search.doors_after(now).chain(onward).chain(target).min();
                    let cost = doors.map(|it| it.saturating_mul(DOOR)).filter(|&it| it < u32::MAX);
                    goals.extend(cost.into_iter().flat_map(|it| level.sources(grid, object, it)));
                }
                field.add_openers(level, &mut goals);
            }
        }
        field.spread(level, &costs, goals);
        field
    }

    /// With gates shut, each key or switch is a goal too, worth what would be left after it.
    fn add_openers(&mut self, level: Level, goals: &mut Vec<(Aabb, u32)>) {
        if !level.living().any(|(it, now)| it.role.is_gate && now.solidity() != Solidity::Open) {
            return;
        }
        self.spread(level, &Costs::new(self.grid, level, |_| true), goals.clone());
        let openers =
            || level.living().filter(|(it, now)| it.role.is_opener && !now.has_tag("active"));
        let detours = openers().count() as u32 * OPENER;
        for (object, now) in openers() {
            let left = self.distance(self.cell_at(now.bounds().position()));
            goals.extend(level.sources(self.grid, object, left.saturating_add(detours)));
        }
        self.direct = std::mem::replace(&mut self.distances, vec![u32::MAX; self.grid.len()]);
    }

    /// The left edge of a character that is in the middle of a cell.
    pub(super) fn x_of(&self, cell: usize) -> Fixed {
        self.grid.square(cell).center().x - self.anchor.x
    }

    /// The cell of a character whose bottom-left corner is at `position`.
    pub(super) fn cell_at(&self, position: Vector) -> usize {
        self.grid.cell_at(position + self.anchor)
    }

    /// With no goal, every cell is at distance zero.
    pub(super) fn distance(&self, cell: usize) -> u32 {
        Some(self.distances[cell]).filter(|&distance| distance < u32::MAX).unwrap_or(0)
    }

    /// How near the goal itself a cell is, whatever has to be fetched first.
    pub(super) fn direct_distance(&self, cell: usize) -> u32 {
        self.direct.get(cell).copied().filter(|&it| it < u32::MAX).unwrap_or(self.distance(cell))
    }

    /// Which way the route from `position` first turns, and whether it starts by rising (1) or sinking (-1).
    pub(super) fn direction(&self, position: Vector) -> (Heading, i32) {
        let (mut cell, mut vertical) = (self.cell_at(position), 0);
        for _ in 0..6 {
            let sides = [Side::Right, Side::Left, Side::Top, Side::Bottom].into_iter();
            let ways = sides.filter_map(|side| Some((side, self.grid.beside(cell, side)?)));
            let nearer = ways.filter(|&(_, next)| self.distances[next] < self.distances[cell]);
            match nearer.min_by_key(|&(_, next)| self.distances[next]) {
                Some((side @ (Side::Left | Side::Right), _)) => return (side.heading(), vertical),
                Some((side, next)) => {
                    (cell, vertical) = (next, if side == Side::Top { 1 } else { -1 })
                }
                None => break,
            }
        }
        (Heading::Still, vertical)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.distances[..]) + size_of_val(&self.direct[..]) + self.ground.bytes()
    }

    /// Dijkstra's search, backwards from `goals` and then from the doors that lead within the level.
    fn spread(&mut self, level: Level, costs: &Costs, mut sources: Vec<(Aabb, u32)>) {
        let grid = self.grid;
        // Each round follows one more such door.
        for _ in 0..8 {
            if sources.is_empty() {
                return;
            }
            let mut queue = BinaryHeap::new();
            for (area, cost) in sources {
                cells_of(grid, area).for_each(|cell| self.lower(cell, cost, &mut queue));
            }
            while let Some(Reverse((distance, cell))) = queue.pop() {
                if distance > self.distances[cell] {
                    continue;
                }
                for side in Side::ALL {
                    if let Some(from) = self.grid.beside(cell, side) {
                        let cost = costs.of_move(from, cell, side.opposite());
                        self.lower(from, distance.saturating_add(cost), &mut queue);
                    }
                }
            }
            let onward = |object| {
                let to =
                    level.info.destination(object).filter(|to| to.level == level.world.level())?;
                let arrival =
                    to.offset.map_or(to.spawn, |offset| object.bounds.position() + offset);
                let cost = self.distances[self.cell_at(arrival)].saturating_add(CELL);
                Some(level.sources(grid, object, cost))
            };
            sources = level.info.objects.iter().filter_map(onward).flatten().collect();
        }
    }

    fn lower(&mut self, cell: usize, distance: u32, queue: &mut BinaryHeap<Reverse<(u32, usize)>>) {
        if distance < self.distances[cell] {
            self.distances[cell] = distance;
            queue.push(Reverse((distance, cell)));
        }
    }
}

impl<'a> Level<'a> {
    /// The objects that are in play, each with its entity as it is now.
    fn living(self) -> impl Iterator<Item = (&'a Object, EntityRef<'a>)> {
        self.in_play(self.info.objects.iter())
    }

    /// As [`living`](Self::living), with only the highest of a ramp's columns in each column of `grid`.
    fn outline(self, grid: Grid) -> impl Iterator<Item = (&'a Object, EntityRef<'a>)> {
        let columns = self.info.objects.chunk_by(move |one, next| one.is_in_run_with(next, grid));
        self.in_play(columns.filter_map(<[Object]>::last))
    }

    fn in_play(
        self,
        objects: impl Iterator<Item = &'a Object>,
    ) -> impl Iterator<Item = (&'a Object, EntityRef<'a>)> {
        let all = objects.filter_map(|it| Some((it, self.world.get(it.entity)?)));
        all.filter(|(_, now)| now.is_alive())
    }

    /// The areas in which an object is reached, each with the `cost` that is left from there.
    fn sources(
        self,
        grid: Grid,
        object: &Object,
        cost: u32,
    ) -> impl Iterator<Item = (Aabb, u32)> + use<> {
        // A gate that is paid for, or a lever in a wall, is reached from beside it.
        let margin = if object.role.solidity == Solidity::Solid { grid.side } else { Fixed::ZERO };
        self.areas_of(object).into_iter().map(move |it| (it.grown(margin), cost))
    }

    /// Where to expect an object: anywhere on its path, or else where it is now.
    fn areas_of(self, object: &Object) -> Vec<Aabb> {
        match self.world.get(object.entity) {
            Some(now)
                if object.role.motion != Motion::OnPath && !now.is_terrain() && !now.is_slope() =>
            {
                vec![now.bounds()]
            }
            _ => self.info.zones(object),
        }
    }
}

/// The cells whose centres a box covers; along a side too short for that, those of its own centre.
fn cells_of(grid: Grid, bounds: Aabb) -> impl Iterator<Item = usize> {
    let (size, half) = (bounds.size(), grid.side / 2);
    let (x, y) = (half.min(size.x / 2), half.min(size.y / 2));
    grid.touching(Aabb::new(bounds.left + x, bounds.bottom + y, bounds.right - x, bounds.top - y))
}
