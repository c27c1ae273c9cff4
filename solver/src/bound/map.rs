//! The configuration space of a moving box: a grid over the places where its bottom-left corner can be.
//!
//! Marks err towards allowing more. A cell is a wall, or fatal, only if all of it is, and it has any
//! other mark if any point in it does.

use gamma_engine::{Aabb, Fixed, Vector};

use super::walls::Walls;
use crate::grid::{Grid, power_of_two_below};

/// Cells grow to keep within the first number until they are tiles, and then only to keep within the second.
const MOST_CELLS: (usize, usize) = (400_000, 3_000_000);
/// A character dies 20 units below its level. Above and beside it, there is nothing to land on.
const MARGINS: (i32, i32) = (21, 12);

pub(super) struct Map {
    pub(super) grid: Grid,
    pub(super) cells: Vec<Cell>,
    /// The smallest that the box can be, which is what walls stop.
    pub(super) least: Vector,
    /// The largest, which is what touches things.
    pub(super) most: Vector,
}

/// What the box finds in one cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub(super) is_wall: bool,
    pub(super) is_fatal: bool,
    /// It can stand here, and so jump.
    pub(super) is_ground: bool,
    /// A fall can be slowed here.
    pub(super) slows_fall: bool,
    /// It can go sideways in no time.
    pub(super) shifts: bool,
    /// What it stands on here may lend it speed sideways.
    pub(super) is_moving_ground: bool,
    /// What it stands on here may vanish.
    pub(super) may_vanish: bool,
    /// A wall lies under the whole width of a box that stands here.
    pub(super) is_solid_below: bool,
    /// How high it can be thrown from here, in units.
    pub(super) throw: Option<f32>,
    /// The bodies whose tops may be here.
    pub(super) bodies: BodySet,
}

/// Some dynamic bodies, by number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum BodySet {
    #[default]
    Empty,
    Only(u32),
    Several,
}

impl Map {
    /// A map with the walls on it, and nothing else.
    pub(super) fn new(walls: &Walls, least: Vector, most: Vector, most_cells: usize) -> Self {
        let level = walls.info.world.level_bounds().swept(-most);
        let area = level.swept((0, -MARGINS.0)).grown(2).swept((0, MARGINS.1));
        let side = power_of_two_below(least.x.min(least.y) / 2).max(Fixed::ONE / 16);
        let coarser = Grid::over(area, side, MOST_CELLS.0).side.min(side.max(Fixed::ONE));
        let grid = Grid::over(area, coarser, MOST_CELLS.1.min(most_cells));
        let mut map = Self { grid, cells: vec![Cell::default(); grid.len()], least, most };
        for wall in walls.info.objects.iter().filter(|object| walls.has(object)) {
            map.inside(wall.bounds).for_each(|cell| map.cells[cell].is_wall = true);
        }
        map
    }

    /// Where the corner is when the box touches or overlaps `bounds`.
    pub(super) fn meeting(&self, bounds: Aabb) -> Aabb {
        bounds.swept(-self.most)
    }

    /// Whether the corner may be in `area`, clear of the walls, if it has been in the `reached` cells,
    /// which are in order.
    pub(super) fn may_be_in(&self, area: Aabb, reached: &[usize], walls: &Walls) -> bool {
        let cells = self.grid.touching(area);
        cells.filter(|cell| reached.binary_search(cell).is_ok()).any(|cell| {
            let part = area.intersection(&self.grid.square(cell));
            // A wall's cell is reached only by being put down in it.
            self.cells[cell].is_wall
                || self.grid.is_outermost(cell)
                || !walls.cover(part, self.least)
        })
    }

    /// The cells throughout which the box overlaps `bounds`.
    pub(super) fn inside(&self, bounds: Aabb) -> impl Iterator<Item = usize> + use<> {
        self.grid.within(bounds.swept(-self.least))
    }

    /// Changes the cells that hold any of these positions of the corner.
    pub(super) fn paint(&mut self, area: Aabb, mut change: impl FnMut(&mut Cell)) {
        self.grid.touching(area).for_each(|cell| change(&mut self.cells[cell]));
    }

    /// Lets the box be thrown at least so high from these positions of the corner.
    pub(super) fn paint_throw(&mut self, area: Aabb, height: f64) {
        let height = (height as f32).next_up();
        self.paint(area, |cell| cell.throw = Some(height.max(cell.throw.unwrap_or(0.0))));
    }

    pub(super) fn forget_hazards(&mut self) {
        self.cells.iter_mut().for_each(|cell| cell.is_fatal = false);
    }
}

impl BodySet {
    pub(super) fn with(self, body: u32) -> Self {
        if self.has_other_than(Some(body)) { Self::Several } else { Self::Only(body) }
    }

    pub(super) fn has_other_than(self, body: Option<u32>) -> bool {
        self != Self::Empty && Some(self) != body.map(Self::Only)
    }
}
