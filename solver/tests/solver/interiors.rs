//! Mazes and towers that the stock character can finish by construction.

use fastrand::Rng;
use gamma_engine::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Air,
    Rock,
    Plank,
    Ladder,
}

/// The rooms of a perfect maze, 14 by 10. Low ones are joined by holes to jump through, and high ones by ladders.
pub(crate) fn maze(seed: u64) -> Game {
    let mut random = Rng::with_seed(seed);
    let (columns, rows, width, height) = (14, 10, random.usize(5..=7), random.usize(3..=5));
    let mut cells = vec![vec![Cell::Rock; rows * height + 1]; columns * width + 1];
    let corner = |(column, row): (usize, usize)| (column * width + 1, row * height + 1);
    let (mut way, mut furthest) = (vec![(0_usize, 0_usize)], (0, (0, 0)));
    while let Some(&(column, row)) = way.last() {
        let (x, y) = corner((column, row));
        for line in &mut cells[x..x + width - 1] {
            let rock = line[y..y + height - 1].iter_mut().filter(|it| **it == Cell::Rock);
            rock.for_each(|cell| *cell = Cell::Air);
        }
        furthest = furthest.max((way.len(), (x + 1, y)));
        let steps = [(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter();
        let rooms =
            steps.map(|it| (column.wrapping_add_signed(it.0), row.wrapping_add_signed(it.1)));
        let is_rock = |(x, y): (usize, usize)| cells[x][y] == Cell::Rock;
        let new = rooms.filter(|&it| it.0 < columns && it.1 < rows && is_rock(corner(it)));
        let Some(next) = random.choice(new.collect::<Vec<_>>()) else {
            way.pop();
            continue;
        };
        let (x, y) = corner((column.max(next.0), row.max(next.1)));
        // Holes are on alternate sides, so that there is a floor under each.
        let hole = x + row.max(next.1) % 2 * (width - 3);
        match () {
            () if next.1 == row => cells[x - 1][y..y + 2].fill(Cell::Air),
            () if height == 3 => (hole..hole + 2).for_each(|x| cells[x][y - 1] = Cell::Air),
            () => cells[hole][y - height..y].fill(Cell::Ladder),
        }
        way.push(next);
    }
    build(&cells, furthest.1)
}

/// A shaft 150 high, with a ledge every two or three units.
pub(crate) fn tower(seed: u64) -> Game {
    let mut random = Rng::with_seed(seed);
    let (width, height) = (random.usize(20..=30), 150);
    let mut cells = vec![vec![Cell::Air; height]; width];
    cells.iter_mut().for_each(|line| line[0] = Cell::Rock);
    [0, width - 1].into_iter().for_each(|x| cells[x].fill(Cell::Rock));
    let (mut ledge, mut y, mut goes_right) = (1..3, 0, true);
    while y + 8 < height {
        let (gap, length) = (random.usize(1..=3), random.usize(2..=4));
        let fits = [ledge.start > gap + length, ledge.end + gap + length < width];
        let turns = !fits[usize::from(goes_right)]
            || (fits[usize::from(!goes_right)] && random.u32(..5) == 0);
        goes_right ^= turns;
        let left = if goes_right { ledge.end + gap } else { ledge.start - gap - length };
        (ledge, y) = (left..left + length, y + random.usize(2..=3));
        // A ledge after a turn is over the last but one, and must not block the jump from that.
        let cell = if turns || random.u32(..4) == 0 { Cell::Plank } else { Cell::Rock };
        cells[ledge.clone()].iter_mut().for_each(|line| line[y] = cell);
    }
    build(&cells, (ledge.start, y + 1))
}

/// A game of these columns of cells, which starts at the bottom left.
fn build(cells: &[Vec<Cell>], door: (usize, usize)) -> Game {
    let mut tiles = Tiles::new((0, 0), cells.len(), cells[0].len()).unwrap();
    let specs = [Spec::new().platform(), Spec::new().one_way(), Spec::new().ladder()];
    for (kind, spec) in [Cell::Rock, Cell::Plank, Cell::Ladder].into_iter().zip(specs) {
        let tile = tiles.define(spec).unwrap();
        for (x, line) in cells.iter().enumerate() {
            (0..line.len()).filter(|&y| line[y] == kind).for_each(|y| tiles.set(x, y, tile));
        }
    }
    let mut level = Level::new("Interior");
    level.spawn("main", (1, 1)).tiles(tiles);
    level.add(Spec::at(door.0 as i32, door.1 as i32).size(1, 1).door());
    Game::new([level]).unwrap()
}
