//! A closed warren of floors, gaps and walls, with about 25 cells for each walker.

use gamma_engine::prelude::*;

pub(crate) const WALKER: (f64, f64) = (0.8, 0.9);
pub(crate) const WALK_SPEED: f64 = 6.0;
pub(crate) const JUMP_SPEED: f64 = 18.0;
pub(crate) const GRAVITY: f64 = 50.0;
pub(crate) const MAX_FALL: f64 = 30.0;
/// A walker on the ground jumps on one tick in so many.
pub(crate) const JUMP_ODDS: u32 = 64;

pub(crate) struct Crowd {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    /// Row by row from the bottom.
    solid: Vec<bool>,
    /// Each one's column and row, and whether it heads right; in random order.
    pub(crate) walkers: Vec<(usize, usize, bool)>,
}

impl Crowd {
    pub(crate) fn new(walkers: usize, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let rows = (25 * walkers).isqrt().next_multiple_of(8) + 1;
        let columns = (25 * walkers).div_ceil(rows);
        let mut solid = vec![false; columns * rows];
        for row in (0..rows - 1).step_by(8) {
            let mut column = 0;
            while column < columns {
                if row > 0 && random.u32(..16) == 0 {
                    column += random.usize(2..=3);
                    continue;
                }
                let wall = if random.u32(..12) == 0 { random.usize(1..=3) } else { 0 };
                (row..=row + wall).for_each(|row| solid[row * columns + column] = true);
                column += 1;
            }
        }
        for (cell, solid) in solid.iter_mut().enumerate() {
            *solid |=
                cell % columns == 0 || cell % columns == columns - 1 || cell / columns == rows - 1;
        }
        let mut free: Vec<_> = (0..solid.len()).filter(|&cell| !solid[cell]).collect();
        random.shuffle(&mut free);
        let walkers = free[..walkers]
            .iter()
            .map(|cell| (cell % columns, cell / columns, random.bool()))
            .collect();
        Self { columns, rows, solid, walkers }
    }

    /// The column and row of each solid cell.
    pub(crate) fn solids(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.solid.len())
            .filter(|&cell| self.solid[cell])
            .map(|cell| (cell % self.columns, cell / self.columns))
    }

    /// The terrain, as tiles, and no character.
    pub(crate) fn empty_level(&self) -> Level {
        let mut tiles =
            Tiles::new((0, 0), self.columns, self.rows).expect("the warren is within the limit");
        let rock = tiles.define(Spec::new().platform()).expect("the legend is empty");
        self.solids().for_each(|(column, row)| tiles.set(column, row, rock));
        let mut level = Level::new("Crowd");
        level.players(0).tiles(tiles);
        level
    }

    /// The walkers, which block each other if they are `solid`.
    pub(crate) fn specs(&self, solid: bool) -> impl Iterator<Item = Spec> {
        self.walkers.iter().map(move |&(column, row, heads_right)| {
            let body = Spec::at(column as f64 + 0.1, row as f64)
                .size(WALKER.0, WALKER.1)
                .set("solid", solid);
            let falls = body.set("gravity", GRAVITY).set("max_fall", MAX_FALL);
            let walks =
                falls.speed(WALK_SPEED).set("heading", if heads_right { "right" } else { "left" });
            let jumps = walks.set("jump_height", JUMP_SPEED * JUMP_SPEED / (2.0 * GRAVITY));
            jumps
                .set("jump_chance", 1.0 / f64::from(JUMP_ODDS))
                .enemy()
                .tagged(["rebound", "jumping"])
        })
    }

    pub(crate) fn world(&self, solid: bool) -> World {
        let mut level = self.empty_level();
        self.specs(solid).for_each(|walker| _ = level.add(walker));
        World::new(&Game::new([level]).expect("the crowd is a sound level"))
    }
}
