//! What it costs the character to move from one cell to the next.

use std::collections::BinaryHeap;

use gamma_engine::blocks::{Crouch, Zone};
use gamma_engine::collision::Solidity;
use gamma_engine::{Aabb, EntityRef, Fixed, Side};

use super::ground::{Cell, Ground};
use super::{CELL, Level, WALL, cells_of};
use crate::grid::Grid;
use crate::info::{Motion, Object};
use crate::stock;

/// The costs of air that no jump reaches, of a hazard, and of a solid that can be broken.
const FLIGHT: u32 = 12 * CELL;
const HAZARD: u32 = 16 * CELL;
const BREAKING: u32 = 6 * CELL;

pub(super) struct Costs {
    grid: Grid,
    /// The cost of going up or down a cell by ordinary means.
    pub(super) vertical: u32,
    /// By cell: the extra cost of entering it.
    entry: Vec<u32>,
    /// By cell: how many more cells a jump from the best support could rise. Negative out of reach.
    rise: Vec<f32>,
    /// The same, for a jump that has not yet begun to fall. It may be empty, and then `rise` stands for it.
    ascent: Vec<f32>,
}

impl Costs {
    /// A shut gate is no obstacle if `opens` accepts it.
    pub(super) fn new(grid: Grid, level: Level, opens: impl Fn(EntityRef) -> bool) -> Self {
        let Level { info, moves, .. } = level;
        let mut costs = Self {
            grid,
            vertical: CELL,
            entry: vec![0; grid.len()],
            rise: vec![-1.0; grid.len()],
            ascent: Vec::new(),
        };
        // A character that is more than a cell wide or high meets things that much sooner.
        let character = info.world.character();
        let size = character.bounds().size();
        let height = if character.block::<Crouch>().is_some() { size.y / 2 } else { size.y };
        let excess = |length: Fixed| -(length - grid.side).max(Fixed::ZERO);
        let is_static = |(object, _): &(&Object, EntityRef)| object.role.motion == Motion::Static;
        for (object, now) in level.outline(grid).filter(is_static) {
            let cost = match now.solidity() {
                Solidity::Solid if object.role.is_gate && opens(now) => continue,
                Solidity::Solid if object.role.is_gate || object.role.is_permanent => WALL,
                _ if object.role.is_harmful => HAZARD,
                Solidity::Solid => BREAKING,
                _ => continue,
            };
            // The character walks through the cells that hold a slope's surface.
            let mut bounds = object.bounds;
            if object.role.is_slope && bounds.size().x < grid.side {
                bounds.top -= grid.side;
            }
            let cells = cells_of(grid, bounds.swept((excess(size.x), excess(height))));
            for cell in cells.filter(|_| bounds.bottom < bounds.top) {
                costs.entry[cell] = costs.entry[cell].max(cost);
            }
        }
        let mut queue = BinaryHeap::new();
        let holds_up = |(object, now): &(&Object, EntityRef)| {
            object.role.gives_support()
                || (now.block::<Zone>().is_some() && (moves.swims || !stock::is_liquid(*now)))
                || (object.role.is_deadly && moves.weapon.is_some_and(|it| it.is_swung))
        };
        for (object, now) in level.outline(grid).filter(holds_up) {
            let rise = moves.rise.max(object.role.spring_height.unwrap_or(0.0));
            let is_wind = now.block::<Zone>().is_some() && !stock::is_liquid(now);
            let rise = if is_wind { grid.side.to_f64() } else { rise };
            let rise = (rise / grid.side.to_f64()) as f32;
            let beside = if moves.jumps_off_walls { grid.side } else { Fixed::ZERO };
            for zone in level.areas_of(object) {
                let above = Aabb { top: zone.top + grid.side, ..zone };
                for area in [above.swept((excess(size.x), 0)), zone.grown(beside)] {
                    cells_of(grid, area).for_each(|cell| costs.raise(cell, rise, &mut queue));
                }
            }
        }
        if level.is_careful {
            let supports = costs.rise.clone();
            costs.spread_rise(queue.clone(), f32::INFINITY);
            costs.ascent = std::mem::replace(&mut costs.rise, supports);
        }
        costs.spread_rise(queue, 0.2);
        costs
    }

    /// The map of the floors, ladders and lifts among what it has found to be in the way.
    pub(super) fn ground(&self, level: Level) -> Ground {
        let blocked = |&cost| Cell { is_blocked: cost > 0, ..Cell::default() };
        let (grid, mut cells) = (self.grid, self.entry.iter().map(blocked).collect::<Vec<_>>());
        for (object, now) in level.outline(grid) {
            let role = object.role;
            let is_firm = role.is_ladder || now.solidity() != Solidity::Open;
            if !is_firm
                || role.is_harmful
                || !matches!(role.motion, Motion::Static | Motion::OnPath)
            {
                continue;
            }
            for area in level.areas_of(object) {
                let above = Aabb { bottom: area.top, top: area.top + grid.side, ..area };
                if role.motion == Motion::OnPath {
                    cells_of(grid, area.union(&above)).for_each(|at| cells[at].has_lift = true);
                } else if role.is_ladder {
                    cells_of(grid, area).for_each(|at| cells[at].is_ladder = true);
                    cells_of(grid, above).for_each(|at| cells[at].is_floor = true);
                } else {
                    for at in cells_of(grid, above) {
                        let is_one_way = matches!(role.solidity, Solidity::OneWay(_));
                        cells[at] = Cell {
                            is_floor: true,
                            is_slope: role.is_slope,
                            is_one_way,
                            ..cells[at]
                        };
                    }
                }
            }
        }
        Ground::new(grid, cells)
    }

    /// A jump's reach is taken to be a cone: a cell up costs one cell of rise, a cell across
    /// less, and a cell down `fall`.
    fn spread_rise(&mut self, mut queue: BinaryHeap<(u32, usize)>, fall: f32) {
        while let Some((_, cell)) = queue.pop() {
            for (side, cost) in
                [(Side::Top, 1.0), (Side::Left, 0.45), (Side::Right, 0.45), (Side::Bottom, fall)]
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

    pub(super) fn of_move(&self, from: usize, to: usize, towards: Side) -> u32 {
        let is_easy = match towards {
            Side::Bottom => true,
            Side::Top => *self.ascent.get(from).unwrap_or(&self.rise[from]) >= 0.7,
            Side::Left | Side::Right => self.rise[from] >= 0.0 || self.rise[to] >= 0.0,
        };
        let hard = if towards == Side::Top { 2 * FLIGHT } else { FLIGHT / 2 };
        let easy = if matches!(towards, Side::Top | Side::Bottom) { self.vertical } else { CELL };
        self.entry[to] + if is_easy { easy } else { hard }
    }
}
