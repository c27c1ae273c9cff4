//! The configuration space of a moving box: a grid over the places where its bottom-left corner can be.
//!
//! Marks err towards allowing more. A cell is a wall, or fatal, only if all of it is, and it has any
//! other mark if any point in it does.

use gamma_engine::{Aabb, Fixed, Side, Vector};

use super::flood::{Budget, Flood};
use super::walls::Walls;
use crate::grid::{Grid, power_of_two_below};
use crate::info::{LevelInfo, Object};

/// Cells grow to keep within the first number until they are tiles, and then only to keep within the second.
const MOST_CELLS: (usize, usize) = (400_000, 3_000_000);
/// A small level has so many cells to a unit.
const FINEST: i32 = 8;
/// A character dies 20 units below its level. Above and beside it, there is nothing to land on.
const MARGINS: (i32, i32) = (21, 12);

pub(super) struct Map {
    pub(super) grid: Grid,
    pub(super) cells: Vec<Cell>,
    /// The smallest that the box can be, which is what walls stop.
    pub(super) least: Vector,
    /// The largest, which is what touches things.
    pub(super) most: Vector,
    /// By cell: the height, in steps, at which the nearest wall above stops the corner, or `i32::MAX`.
    roofs: Vec<i32>,
}

/// What the box finds in one cell. Heights within it are in 255ths of its side.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub(super) is_wall: bool,
    pub(super) is_fatal: bool,
    /// It can stand here, and so jump, between these two heights.
    pub(super) ground: Option<[u8; 2]>,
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
    /// Whether that may be a jump, which it can put off for coyote time.
    pub(super) throw_may_wait: bool,
    /// It can jump off a wall here.
    pub(super) has_foothold: bool,
    /// The greatest height at which either of those begins.
    pub(super) launch_top: u8,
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
    pub(super) fn new(walls: &Walls, least: Vector, most: Vector, budget: &Budget) -> Self {
        let level = walls.info.world.level_bounds().swept(-most);
        let area = level.swept((0, -MARGINS.0)).grown(2).swept((0, MARGINS.1));
        let side = power_of_two_below(least.x.min(least.y) / 2).max(Fixed::ONE / 16);
        let coarser = Grid::over(area, side, MOST_CELLS.0).side.min(side.max(Fixed::ONE));
        let finer = Grid::over(area, Fixed::ONE / FINEST, budget.fine_cells).side;
        let grid = Grid::over(area, coarser.min(finer), MOST_CELLS.1.min(budget.cells));
        let (cells, roofs) = (vec![Cell::default(); grid.len()], Vec::new());
        let mut map = Self { grid, cells, least, most, roofs };
        for wall in walls.info.objects.iter().filter(|object| walls.has(object)) {
            map.inside(wall.bounds).for_each(|cell| map.cells[cell].is_wall = true);
        }
        map
    }

    /// Whether its cells are larger than both the box and a tile.
    pub(super) fn is_coarse(&self) -> bool {
        self.grid.side > self.most.x.max(Fixed::ONE)
    }

    /// The objects of a level, each by itself. On a coarse map, though, the columns of a ramp that stand in
    /// one cell come together.
    pub(super) fn runs<'a>(
        &self,
        info: &'a LevelInfo,
    ) -> impl Iterator<Item = &'a [Object]> + use<'a> {
        let (grid, is_coarse) = (self.grid, self.is_coarse());
        info.objects.chunk_by(move |one, next| {
            is_coarse && one.role.is_ground() && one.is_in_run_with(next, grid)
        })
    }

    /// Notes the roof over each cell.
    pub(super) fn find_roofs(&mut self, walls: &Walls) {
        let (grid, mut roofs) = (self.grid, vec![i32::MAX; self.grid.len()]);
        for wall in walls.info.objects.iter().filter(|object| walls.has(object)) {
            let roof = wall.bounds.bottom - self.least.y;
            let below = self.inside(wall.bounds).filter_map(|cell| grid.beside(cell, Side::Bottom));
            for cell in below.take_while(|&cell| grid.square(cell).bottom <= roof) {
                roofs[cell] = roofs[cell].min(roof.steps().try_into().unwrap_or(i32::MAX));
            }
        }
        for cell in (0..grid.len()).rev() {
            let above = grid.beside(cell, Side::Top).filter(|&it| !self.cells[it].is_wall);
            roofs[cell] = above.map_or(i32::MAX, |it| roofs[it]).min(roofs[cell]);
        }
        self.roofs = roofs;
    }

    /// The height at which the nearest wall above a cell stops the corner, if that has been noted.
    pub(super) fn roof(&self, cell: usize) -> Option<Fixed> {
        let roof = self.roofs.get(cell).filter(|&&it| it != i32::MAX);
        roof.map(|&it| Fixed::from_steps(it.into()))
    }

    /// Two heights within a cell, as places in the level.
    pub(super) fn heights(&self, cell: usize, shares: [u8; 2]) -> (Fixed, Fixed) {
        let (bottom, side) = (self.grid.square(cell).bottom, self.grid.side.steps() - 1);
        let [low, high] = shares.map(|share| side * i64::from(share));
        (bottom + Fixed::from_steps(low / 255), bottom + Fixed::from_steps((high + 254) / 255))
    }

    /// Where the corner is when the box touches or overlaps `bounds`.
    pub(super) fn meeting(&self, bounds: Aabb) -> Aabb {
        bounds.swept(-self.most)
    }

    /// Whether a flood may have taken the corner into `area`, clear of the walls.
    pub(super) fn may_be_in(&self, area: Aabb, flood: &Flood, walls: &Walls) -> bool {
        self.grid.touching(area).any(|cell| {
            let ceiling = flood.flights_in(cell).map(|flight| flight.ceiling).max();
            let Some(ceiling) = ceiling.map(Fixed::from_steps).filter(|&it| it >= area.bottom)
            else {
                return false;
            };
            let part =
                Aabb { top: area.top.min(ceiling), ..area }.intersection(&self.grid.square(cell));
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

    /// Lets the box stand at these positions of the corner.
    pub(super) fn paint_ground(&mut self, area: Aabb) {
        self.paint_with_heights(area, |cell, [low, high]| {
            let [lowest, highest] = cell.ground.unwrap_or([low, high]);
            cell.ground = Some([low.min(lowest), high.max(highest)]);
        });
    }

    /// Lets the box jump off a wall from these positions of the corner.
    pub(super) fn paint_foothold(&mut self, area: Aabb) {
        self.paint_with_heights(area, |cell, [_, high]| {
            (cell.has_foothold, cell.launch_top) = (true, high.max(cell.launch_top));
        });
    }

    /// Lets the box be thrown at least so high from these positions of the corner.
    pub(super) fn paint_throw(&mut self, area: Aabb, height: f64) {
        self.paint(area, |cell| cell.throw_may_wait = true);
        self.paint_launch(area, height);
    }

    /// As [`paint_throw`](Self::paint_throw), for a throw that begins at once.
    pub(super) fn paint_launch(&mut self, area: Aabb, height: f64) {
        let height = (height as f32).next_up();
        self.paint_with_heights(area, |cell, [_, high]| {
            cell.throw = Some(height.max(cell.throw.unwrap_or(0.0)));
            cell.launch_top = high.max(cell.launch_top);
        });
    }

    /// As [`paint`](Self::paint), with the heights within each cell between which the area lies.
    fn paint_with_heights(&mut self, area: Aabb, mut change: impl FnMut(&mut Cell, [u8; 2])) {
        let side = self.grid.side.steps() - 1;
        for cell in self.grid.touching(area) {
            let bottom = self.grid.square(cell).bottom;
            let [low, high] =
                [area.bottom, area.top].map(|it| (it - bottom).steps().clamp(0, side) * 255);
            change(&mut self.cells[cell], [(low / side) as u8, ((high + side - 1) / side) as u8]);
        }
    }

    pub(super) fn forget_hazards(&mut self) {
        self.cells.iter_mut().for_each(|cell| cell.is_fatal = false);
    }
}

impl Cell {
    /// Whether the box can go on from here.
    pub(super) fn is_open(&self) -> bool {
        !self.is_wall && !self.is_fatal
    }

    /// Whether anything here can end a fall.
    pub(super) fn gives_support(&self) -> bool {
        self.ground.is_some() || self.throw.is_some() || self.has_foothold || self.slows_fall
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
