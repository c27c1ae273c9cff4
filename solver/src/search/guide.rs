//! A rough map of how far everywhere is from the goal. It steers the search, and may be wrong.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use gamma_engine::blocks::{Crouch, Key};
use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, Entity, EntityRef, Fixed, Heading, Side, Vector, World};

use super::repertoire::Repertoire;
use crate::grid::{Grid, power_of_two_below};
use crate::survey::{Motion, Survey, Thing};

/// The cost of crossing one cell by ordinary means. The others are multiples of it.
pub(super) const CELL: u32 = 4;
/// Through air that is too far from any footing.
const FLIGHT: u32 = 12 * CELL;
const HAZARD: u32 = 16 * CELL;
const BREAKING: u32 = 6 * CELL;
/// More than any way round, but finite, so that a goal behind a wall still draws the search to it.
const WALL: u32 = 20_000 * CELL;
/// For each key or switch that has yet to be used.
const ERRAND: u32 = 4 * CELL;
/// For each door between a level and the goal's.
pub(super) const JOURNEY: u32 = 100 * CELL;

const MOST_CELLS: usize = 1 << 21;
/// The memory that each cell takes while a guide is drawn, queues included.
const CELL_BYTES: usize = 48;

/// Distances to the goal in one level, with its gates as they are at some moment.
pub(super) struct Guide {
    pub(super) grid: Grid,
    /// From the character's bottom-left corner to the point by which it is looked up.
    anchor: Vector,
    distances: Vec<u32>,
    /// The same as if all gates were open; empty if they are.
    direct: Vec<u32>,
}

/// What it costs to move about.
struct Tolls {
    grid: Grid,
    /// For entering each cell, beyond the usual.
    entry: Vec<u32>,
    /// By cell: how many more cells a jump from the best footing could rise. Negative out of reach.
    rise: Vec<f32>,
}

impl Guide {
    /// `journeys` is, for each level, the fewest doors from it to a level with a target.
    pub(super) fn new(
        survey: &Survey,
        world: &World,
        repertoire: &Repertoire,
        targets: &BTreeSet<Entity>,
        journeys: &[u32],
        memory: usize,
    ) -> Self {
        let size = survey.world.character().bounds().size();
        // A cell is a tile, unless the character is on quite another scale.
        let side = power_of_two_below(Fixed::ONE.clamp(size.y * 0.6, size.y * 2));
        let area = survey.world.level_bounds().grown(Fixed::from(repertoire.rise) + side * 3);
        let grid = Grid::over(area, side, MOST_CELLS.min(memory / CELL_BYTES));
        let anchor = Vector::new(size.x.min(grid.side), size.y.min(grid.side)) * 0.5;
        let mut guide =
            Self { grid, anchor, distances: vec![u32::MAX; grid.len()], direct: vec![] };
        let things = || survey.things.iter().filter_map(|it| Some((it, living(world, it)?)));

        let mut goals = Vec::new();
        for (thing, now) in things() {
            let onward =
                now.destination().filter(|to| thing.traits.is_door && to.level != world.level());
            let cost =
                onward.map(|to| journeys[to.level].saturating_add(1).saturating_mul(JOURNEY));
            let cost = if targets.contains(&thing.entity) { Some(0) } else { cost };
            goals.extend(cost.filter(|&cost| cost < u32::MAX).map(|cost| (thing, cost)));
        }
        let has_key = |gate: EntityRef| {
            let holds = |name: &str| world.character().has_tag(&Key::tag(name));
            holds(&gate.id()) || gate.tags().any(holds)
        };
        guide.spread(survey, world, &Tolls::new(grid, survey, world, repertoire, |_| true), &goals);

        if things().any(|(thing, now)| thing.traits.is_gate && now.solidity() != Solidity::Open) {
            // With gates shut, each key or switch is a goal too, worth what would be left after it.
            let openers =
                things().filter(|(it, now)| it.traits.is_opener && !now.has_tag("active"));
            let errands = openers.clone().count() as u32 * ERRAND;
            goals.extend(openers.map(|(thing, now)| {
                (thing, guide.distance_at(now.bounds().position()).saturating_add(errands))
            }));
            guide.direct = std::mem::replace(&mut guide.distances, vec![u32::MAX; grid.len()]);
            guide.spread(
                survey,
                world,
                &Tolls::new(grid, survey, world, repertoire, has_key),
                &goals,
            );
        }
        guide
    }

    /// The cell of a character whose bottom-left corner is at `position`.
    pub(super) fn cell_at(&self, position: Vector) -> usize {
        self.grid.cell_at(position + self.anchor)
    }

    /// With no goal to make for, everywhere is as good.
    pub(super) fn distance(&self, cell: usize) -> u32 {
        Some(self.distances[cell]).filter(|&distance| distance < u32::MAX).unwrap_or(0)
    }

    /// How near the goal itself a cell is, whatever has to be fetched first.
    pub(super) fn direct_distance(&self, cell: usize) -> u32 {
        self.direct.get(cell).copied().filter(|&it| it < u32::MAX).unwrap_or(self.distance(cell))
    }

    fn distance_at(&self, position: Vector) -> u32 {
        self.distance(self.cell_at(position))
    }

    /// Which way the route from `position` first turns, and whether it starts by rising (1) or sinking (-1).
    pub(super) fn advice(&self, position: Vector) -> (Heading, i32) {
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
        size_of_val(&self.distances[..]) + size_of_val(&self.direct[..])
    }

    /// Dijkstra's search, backwards from `goals` and then from the doors that lead within the level.
    fn spread(&mut self, survey: &Survey, world: &World, tolls: &Tolls, goals: &[(&Thing, u32)]) {
        let (mut sources, grid) = (goals.to_vec(), self.grid);
        // Each round follows one more such door.
        for _ in 0..8 {
            let mut queue = BinaryHeap::new();
            for (thing, cost) in sources {
                for cell in whereabouts(survey, world, thing).flat_map(|it| cells_of(grid, it)) {
                    self.lower(cell, cost, &mut queue);
                }
            }
            while let Some(Reverse((distance, cell))) = queue.pop() {
                if distance > self.distances[cell] {
                    continue;
                }
                for side in Side::ALL {
                    if let Some(from) = self.grid.beside(cell, side) {
                        let cost = tolls.of_move(from, cell, side.opposite());
                        self.lower(from, distance.saturating_add(cost), &mut queue);
                    }
                }
            }
            let doors = survey.things.iter().filter(|thing| thing.traits.is_door);
            let onward = |thing| {
                let to = survey.view(thing).destination().filter(|to| to.level == world.level())?;
                let arrival = to.offset.map_or(to.spawn, |offset| thing.bounds.position() + offset);
                Some((thing, self.distances[self.cell_at(arrival)].saturating_add(CELL)))
            };
            sources = doors.filter_map(onward).collect();
        }
    }

    fn lower(&mut self, cell: usize, distance: u32, queue: &mut BinaryHeap<Reverse<(u32, usize)>>) {
        if distance < self.distances[cell] {
            self.distances[cell] = distance;
            queue.push(Reverse((distance, cell)));
        }
    }
}

impl Tolls {
    fn new(
        grid: Grid,
        survey: &Survey,
        world: &World,
        repertoire: &Repertoire,
        opens: impl Fn(EntityRef) -> bool,
    ) -> Self {
        let mut tolls = Self { grid, entry: vec![0; grid.len()], rise: vec![-1.0; grid.len()] };
        // A character that is more than a cell wide or high meets things that much sooner.
        let character = survey.world.character();
        let size = character.bounds().size();
        let height = if character.block::<Crouch>().is_some() { size.y / 2 } else { size.y };
        let excess = |length: Fixed| -(length - grid.side).max(Fixed::ZERO);
        let things = || survey.things.iter().filter_map(|it| Some((it, living(world, it)?)));
        for (thing, now) in things().filter(|(thing, _)| thing.traits.motion == Motion::Still) {
            let toll = match now.solidity() {
                Solidity::Solid if thing.traits.is_gate && opens(now) => continue,
                Solidity::Solid if thing.traits.is_gate || thing.traits.is_lasting => WALL,
                _ if thing.traits.is_deadly => HAZARD,
                Solidity::Solid => BREAKING,
                _ => continue,
            };
            for cell in cells_of(grid, thing.bounds.swept((excess(size.x), excess(height)))) {
                tolls.entry[cell] = tolls.entry[cell].max(toll);
            }
        }
        let mut queue = BinaryHeap::new();
        for (thing, _) in things().filter(|(thing, _)| thing.traits.gives_footing()) {
            let rise = repertoire.rise.max(thing.traits.spring_height.unwrap_or(0.0));
            let rise = (rise / grid.side.to_f64()) as f32;
            let beside = if repertoire.jumps_off_walls { grid.side } else { Fixed::ZERO };
            for zone in whereabouts(survey, world, thing) {
                let above = Aabb { top: zone.top + grid.side, ..zone };
                for area in [above.swept((excess(size.x), 0)), zone.grown(beside)] {
                    cells_of(grid, area).for_each(|cell| tolls.raise(cell, rise, &mut queue));
                }
            }
        }
        tolls.spread_rise(queue);
        tolls
    }

    /// A jump's reach is taken to be a cone: a cell up costs one cell of rise, and a cell across less.
    fn spread_rise(&mut self, mut queue: BinaryHeap<(u32, usize)>) {
        while let Some((_, cell)) = queue.pop() {
            for (side, cost) in
                [(Side::Top, 1.0), (Side::Left, 0.45), (Side::Right, 0.45), (Side::Bottom, 0.2)]
            {
                if let Some(next) = self.grid.beside(cell, side) {
                    self.raise(next, self.rise[cell] - cost, &mut queue);
                }
            }
        }
    }

    fn raise(&mut self, cell: usize, rise: f32, queue: &mut BinaryHeap<(u32, usize)>) {
        if rise >= 0.0 && rise > self.rise[cell] && self.entry[cell] < WALL {
            self.rise[cell] = rise;
            // The bits of floats that are not negative are in the same order as the floats.
            queue.push((rise.to_bits(), cell));
        }
    }

    fn of_move(&self, from: usize, to: usize, towards: Side) -> u32 {
        let is_easy = match towards {
            Side::Bottom => true,
            Side::Top => self.rise[from] >= 0.7,
            Side::Left | Side::Right => self.rise[from] >= 0.0 || self.rise[to] >= 0.0,
        };
        let hard = if towards == Side::Top { 2 * FLIGHT } else { FLIGHT / 2 };
        self.entry[to] + if is_easy { CELL } else { hard }
    }
}

fn living<'a>(world: &'a World, thing: &Thing) -> Option<EntityRef<'a>> {
    world.get(thing.entity).filter(|entity| entity.is_alive())
}

/// Where to expect a thing: anywhere on its path, or else where it is now.
fn whereabouts(
    survey: &Survey,
    world: &World,
    thing: &Thing,
) -> impl Iterator<Item = Aabb> + use<> {
    let now = world
        .get(thing.entity)
        .filter(|it| !it.is_terrain())
        .map_or(thing.bounds, |it| it.bounds());
    match thing.traits.motion {
        Motion::Routed => survey.zones(thing).into_iter(),
        _ => vec![now].into_iter(),
    }
}

/// The cells whose centres a box covers; along a side too short for that, those of its own centre.
fn cells_of(grid: Grid, bounds: Aabb) -> impl Iterator<Item = usize> {
    let (size, half) = (bounds.size(), grid.side / 2);
    let (x, y) = (half.min(size.x / 2), half.min(size.y / 2));
    grid.touching(Aabb::new(bounds.left + x, bounds.bottom + y, bounds.right - x, bounds.top - y))
}
