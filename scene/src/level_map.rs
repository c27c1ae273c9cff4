//! Where a game's levels lie on its map, and what each looks like from afar.
//!
//! Levels are placed breadth first through their doors, from those that give a position and then
//! from the first. An open edge says exactly where its neighbour is. Through any other door, the
//! neighbour goes against the side that the door is nearer to than its spawn is, with the two in
//! line, and then on outwards until it overlaps nothing. Every level is placed, visited or not, so
//! that none moves as the player explores.

use std::collections::VecDeque;

use gamma_engine::collision::Solidity;
use gamma_engine::{Destination, EntityRef, Game, Layers, World};
use glam::DVec2;

use crate::prepared::{PreparedLook, look_of};
use crate::rect::Rect;
use crate::view::Framing;
use crate::world::units;

/// Later levels are left off the map.
const MOST_ROOMS: usize = 4096;
/// The most samples along the longer side of a room's picture.
const MOST_SAMPLES: f64 = 96.0;
/// How far two rooms may overlap, in units, as when they share a wall.
const OVERLAP: f64 = 1.0;
/// The units between rooms that no door joins.
const GAP: f64 = 6.0;

/// One level on the map.
pub(crate) struct Room {
    /// In the level's own units, as `doors` and `solids` are.
    pub bounds: Rect,
    /// What is added to a place in the level to give its place on the map.
    pub shift: Option<DVec2>,
    pub doors: Vec<(Rect, Destination)>,
    /// Its walls and ground, roughly. They are found when it is first shown.
    pub solids: Option<Vec<Rect>>,
}

/// The rooms of one game, by level.
pub(crate) struct LevelMap {
    game: Game,
    pub rooms: Vec<Room>,
}

impl LevelMap {
    /// Keeps the `known` map if it is of this world's game, and pictures the rooms that are new.
    pub(crate) fn update(known: Option<Self>, world: &World, looks: &[PreparedLook]) -> Self {
        let game = world.game();
        let mut map =
            known.filter(|map| map.game.is(game)).unwrap_or_else(|| Self::new(game, looks));
        for (level, room) in map.rooms.iter_mut().enumerate() {
            if room.solids.is_none() && world.has_visited(level) {
                room.solids = start_of(game, level).map(|start| solids(&start, room.bounds));
            }
        }
        map
    }

    fn new(game: &Game, looks: &[PreparedLook]) -> Self {
        let starts =
            (0..game.level_names().len().min(MOST_ROOMS)).map_while(|it| start_of(game, it));
        let rooms = starts.enumerate().map(|(level, start)| {
            let look = &look_of(looks, level).look;
            let bounds = Framing::Follow.area(look, &start);
            let shift = look.on_map.position.map(|corner| DVec2::from(corner) - bounds.min);
            Room { bounds, shift, doors: doors(&start), solids: None }
        });
        let mut map = Self { game: game.clone(), rooms: rooms.collect() };
        map.spread_from((0..map.rooms.len()).filter(|&it| map.rooms[it].shift.is_some()).collect());
        for level in 0..map.rooms.len() {
            if map.rooms[level].shift.is_none() {
                let taken = map.rooms.iter().filter_map(Room::area).reduce(Rect::union);
                let corner = taken.map_or(DVec2::ZERO, |it| it.min.with_x(it.max.x + GAP));
                map.rooms[level].shift = Some(corner - map.rooms[level].bounds.min);
                map.spread_from([level].into());
            }
        }
        map
    }

    /// Places every room that can be reached from those in `queue`, which are placed.
    fn spread_from(&mut self, mut queue: VecDeque<usize>) {
        while let Some(from) = queue.pop_front() {
            for number in 0..self.rooms[from].doors.len() {
                let (door, to) = self.rooms[from].doors[number];
                if self.rooms.get(to.level).is_some_and(|room| room.shift.is_none()) {
                    self.rooms[to.level].shift = self.shift_beyond(&self.rooms[from], door, to);
                    queue.push_back(to.level);
                }
            }
        }
    }

    /// The shift of the room that lies beyond a `door` of the room `here`.
    fn shift_beyond(&self, here: &Room, door: Rect, to: Destination) -> Option<DVec2> {
        let (shift, there, spawn) = (here.shift?, self.rooms[to.level].bounds, units(to.spawn));
        if let Some(offset) = to.offset {
            return Some(shift - units(offset));
        }
        let within = |point: DVec2, room: Rect| (point - room.min) / room.size().max(DVec2::ONE);
        let way = within(door.centre(), here.bounds) - within(spawn + 0.5, there);
        // A door on a ledge is more usual than one in a ceiling.
        let axis = usize::from(way.y.abs() > 1.5 * way.x.abs());
        let sign = if way[axis] < 0.0 { -1.0 } else { 1.0 };
        // With the sign, the room always moves towards greater numbers.
        let span = |area: Rect| {
            let ends = [area.min[axis] * sign, area.max[axis] * sign];
            (ends[0].min(ends[1]), ends[0].max(ends[1]))
        };
        let mut area = there.moved(shift + door.min - spawn);
        let (mut start, length) = (span(here.area()?).1, area.size()[axis]);
        let across = 1 - axis;
        let is_in_line = |other: &Rect| {
            other.min[across] + OVERLAP < area.max[across]
                && area.min[across] + OVERLAP < other.max[across]
        };
        let in_line = self.rooms.iter().filter_map(Room::area).filter(is_in_line);
        let mut taken: Vec<_> = in_line.map(span).collect();
        taken.sort_by(|one, other| one.0.total_cmp(&other.0));
        for (from, to) in taken {
            if from + OVERLAP < start + length && start + OVERLAP < to {
                start = to;
            }
        }
        area.min[axis] = (start * sign).min((start + length) * sign);
        Some(area.min - there.min)
    }
}

impl Room {
    /// Where it is on the map.
    pub(crate) fn area(&self) -> Option<Rect> {
        Some(self.bounds.moved(self.shift?))
    }
}

fn start_of(game: &Game, level: usize) -> Option<World> {
    Some(World::new(&game.clone().starting_at(level).ok()?))
}

fn doors(world: &World) -> Vec<(Rect, Destination)> {
    let leads = |it: EntityRef| it.destination().filter(|to| to.level != world.level());
    let has_cells = world.terrains().any(|kind| leads(kind).is_some());
    let cells = has_cells.then(|| world.terrain()).into_iter().flatten();
    let all = world.entities().map(|it| (it, it.bounds())).chain(cells);
    all.filter_map(|(it, bounds)| Some((bounds.into(), leads(it)?))).collect()
}

/// Samples a level on a grid, and joins the solid samples of each row.
fn solids(world: &World, bounds: Rect) -> Vec<Rect> {
    let step = (bounds.size().max_element() / MOST_SAMPLES).ceil().max(1.0);
    let [columns, rows] = (bounds.size() / step).ceil().as_uvec2().into();
    let mut runs: Vec<Rect> = Vec::new();
    for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
        let min = bounds.min + DVec2::new(column.into(), row.into()) * step;
        let (cell, mut is_solid) = (Rect { min, max: (min + step).min(bounds.max) }, false);
        world.each_overlapping(cell.grown(-0.2).into(), Layers::ALL, |entity, _| {
            is_solid |= entity.solidity() != Solidity::Open && !entity.is_body();
        });
        match runs.last_mut().filter(|run| run.min.y == min.y && run.max.x >= min.x - 1e-6) {
            _ if !is_solid => {}
            Some(run) => run.max = cell.max,
            None => runs.push(cell),
        }
    }
    runs
}
