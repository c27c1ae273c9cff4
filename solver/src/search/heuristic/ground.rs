//! A map of where the character can stand, and of the hops from one such place to another.
//!
//! It knows only what does not move, to the nearest cell, so a hop may fail when it is played.

use gamma_engine::{Heading, Side};

use crate::grid::Grid;
use crate::search::moves::{Jump, Moves};

/// A fall of more cells than this is not planned.
const DEEPEST_FALL: u8 = 60;

pub(in crate::search) struct Ground {
    grid: Grid,
    cells: Vec<Cell>,
}

/// What a cell is to a character that is in it.
#[derive(Clone, Copy, Default)]
pub(in crate::search) struct Cell {
    /// It is a solid or a hazard.
    pub(in crate::search) is_blocked: bool,
    pub(in crate::search) is_floor: bool,
    pub(super) is_slope: bool,
    /// Its floor can be dropped through.
    pub(super) is_one_way: bool,
    pub(super) is_ladder: bool,
    /// A lift passes under it.
    pub(in crate::search) has_lift: bool,
    /// How many cells lower the floor is that it would fall to.
    pub(super) depth: Option<u8>,
}

/// A way from one cell to another that it cannot walk to.
#[derive(Clone, Copy)]
pub(in crate::search) struct Hop {
    pub(in crate::search) from: usize,
    pub(in crate::search) to: usize,
    pub(in crate::search) manner: Manner,
    pub(in crate::search) heading: Heading,
    /// How many cells it goes sideways, and up at its highest.
    pub(in crate::search) across: u32,
    pub(in crate::search) up: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::search) enum Manner {
    Jump,
    /// With a second jump at the top of the first.
    DoubleJump,
    /// Off an edge.
    Fall,
    /// Through a one-way floor.
    Drop,
    /// Up or down a ladder.
    Climb,
}

impl Ground {
    pub(super) fn new(grid: Grid, mut cells: Vec<Cell>) -> Self {
        for at in 0..cells.len() {
            let below = grid.beside(at, Side::Bottom).and_then(|it| cells[it].depth);
            let is_over_ladder =
                grid.beside(at, Side::Bottom).is_some_and(|it| cells[it].is_ladder);
            let cell = &mut cells[at];
            // Only the top of a ladder is a floor.
            cell.is_floor &= !(cell.is_blocked || cell.is_ladder && is_over_ladder);
            let fall = below.filter(|&it| it < DEEPEST_FALL && !cell.is_blocked);
            cell.depth = if cell.is_floor { Some(0) } else { fall.map(|it| it + 1) };
        }
        Self { grid, cells }
    }

    pub(in crate::search) fn cell(&self, cell: usize) -> Cell {
        self.cells[cell]
    }

    /// The floor of a character that stands in `cell`, perhaps over an edge or on a slope.
    pub(in crate::search) fn floor_near(&self, cell: usize) -> Option<usize> {
        let around = Side::ALL.into_iter().filter_map(|side| self.grid.beside(cell, side));
        [cell].into_iter().chain(around).find(|&it| self.cells[it].is_floor)
    }

    /// The cells that it comes to by walking from `cell` towards `side`.
    pub(in crate::search) fn walk(&self, cell: usize, side: Side) -> impl Iterator<Item = usize> {
        let next = move |&from: &usize| {
            let ahead = self.grid.beside(from, side)?;
            let steps = [Side::Top, Side::Bottom].into_iter();
            let steps = steps.filter_map(|it| self.grid.beside(ahead, it));
            let steps = steps.filter(|&it| self.cells[from].is_slope || self.cells[it].is_slope);
            [ahead].into_iter().chain(steps).find(|&it| self.cells[it].is_floor)
        };
        std::iter::successors(Some(cell), next).skip(1)
    }

    /// Calls `visit` with each hop from a cell.
    pub(in crate::search) fn each_hop(
        &self,
        from: usize,
        moves: &Moves,
        mut visit: impl FnMut(Hop),
    ) {
        let straight =
            |to, manner| Hop { from, to, manner, heading: Heading::Still, across: 0, up: 0 };
        for side in [Side::Top, Side::Bottom] {
            let mut before = from;
            for to in self.line(from, side) {
                if !(self.cells[before].is_ladder
                    || side == Side::Bottom && self.cells[to].is_ladder)
                {
                    break;
                }
                visit(straight(to, Manner::Climb));
                before = to;
            }
        }
        let below = self.line(from, Side::Bottom).next().filter(|_| self.cells[from].is_one_way);
        if let Some((to, _)) = below.and_then(|it| self.landing(it)) {
            visit(straight(to, Manner::Drop));
        }
        self.each_jump(from, moves.jump, Manner::Jump, &mut visit);
        if moves.jump.second_height > 0.0 {
            self.each_jump(from, moves.jump.doubled(), Manner::DoubleJump, &mut visit);
        }
    }

    /// A jump is taken to go straight up, across, and straight down.
    fn each_jump(&self, from: usize, jump: Jump, manner: Manner, mut visit: impl FnMut(Hop)) {
        let side = self.grid.side.to_f64();
        let column = [from].into_iter().chain(self.line(from, Side::Top));
        for (up, top) in (0..=(jump.height / side) as u32).zip(column) {
            if up > 0 && self.cells[top].is_floor {
                visit(Hop { from, to: top, manner, heading: Heading::Still, across: 0, up });
            }
            let range = |depth: u8| jump.range((f64::from(up) - f64::from(depth)) * side) / side;
            for way in [Side::Left, Side::Right] {
                let furthest = range(4) as u32 + 1;
                for (across, cell) in (1..=furthest).zip(self.line(top, way)) {
                    let Some((to, depth)) = self.landing(cell) else { continue };
                    let falls = (up, across) == (0, 1);
                    let manner = if falls { Manner::Fall } else { manner };
                    if across <= 2 || f64::from(across - 1) <= range(depth) {
                        visit(Hop { from, to, manner, heading: way.heading(), across, up });
                    }
                    if depth == 0 {
                        break;
                    }
                }
            }
        }
    }

    /// The free cells in a straight line from `cell`.
    fn line(&self, cell: usize, side: Side) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(cell), move |&it| self.grid.beside(it, side));
        all.skip(1).take_while(|&it| !self.cells[it].is_blocked)
    }

    /// The floor that it would fall to from `cell`, and how many cells lower that is.
    fn landing(&self, cell: usize) -> Option<(usize, u8)> {
        let depth = self.cells[cell].depth?;
        Some((self.grid.below(cell, depth.into()), depth))
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.cells[..])
    }
}
