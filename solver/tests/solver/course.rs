//! Obstacle courses, 200 tiles long, that can be finished by construction.
//!
//! The stock character jumps 3.25 units up, and clears 6.5 on the level without coyote time. Each
//! obstacle asks for less than that, and is followed by safe ground on which to wait for the next.

use fastrand::Rng;
use gamma_engine::prelude::*;

const COLUMNS: i32 = 200;
const ROWS: i32 = 32;
/// No obstacle, with the ground after it, is longer.
const LONGEST_OBSTACLE: i32 = 26;

struct Builder {
    level: Level,
    /// The height of the ground in each column so far; zero for a pit.
    heights: Vec<i32>,
    ground: i32,
    random: Rng,
}

pub(crate) fn course(seed: u64) -> Game {
    let (level, random) = (Level::new("Course"), Rng::with_seed(seed));
    let mut builder = Builder { level, heights: vec![], ground: 6, random };
    builder.level.spawn("main", (1, 6));
    builder.floor(5);
    while builder.x() + LONGEST_OBSTACLE < COLUMNS {
        builder.obstacle();
        let rest = builder.random.i32(2..=4);
        builder.floor(rest);
    }
    builder.floor(COLUMNS - builder.x());
    builder.finish()
}

impl Builder {
    fn obstacle(&mut self) {
        match self.random.u32(..11) {
            0 | 1 => self.gap(),
            2 => self.stepping_stones(),
            3 => self.spikes(),
            4 => self.wall(),
            5 => self.guards(),
            6 => self.guarded_island(),
            7 => self.hopper(),
            8 => self.ferry(),
            9 => self.elevator(),
            _ => self.change_height(-5, 3),
        }
    }

    fn gap(&mut self) {
        let before = self.ground;
        self.change_height(-3, 2);
        let widest = if self.ground > before { 5 } else { 6 };
        let width = self.random.i32(2..=widest);
        self.pit(width);
    }

    fn stepping_stones(&mut self) {
        for _ in 0..self.random.u32(2..=3) {
            let width = self.random.i32(2..=4);
            self.pit(width);
            self.change_height(-2, 1);
            self.floor(1);
        }
        self.pit(3);
    }

    fn spikes(&mut self) {
        let width = self.random.i32(1..=4);
        self.add(0, Spec::new().size(width, 0.5).death_platform());
        self.floor(width);
    }

    fn wall(&mut self) {
        let height = self.random.i32(1..=3);
        self.heights.push(self.ground + height);
    }

    fn guards(&mut self) {
        for _ in 0..self.random.u32(1..=2) {
            let (x, length, speed) = (self.x(), self.random.i32(5..=9), self.random.i32(2..=5));
            let limits = Spec::new().set("limit_left", x + 1).set("limit_right", x + length - 1);
            self.add(2, limits.size(1, 1).speed(speed).patrol_enemy());
            self.floor(length);
        }
    }

    fn guarded_island(&mut self) {
        let (length, speed) = (self.random.i32(4..=7), self.random.i32(2..=4));
        self.pit(3);
        self.add(1, Spec::new().size(1, 1).speed(speed).platform_enemy());
        self.floor(length);
        self.pit(3);
    }

    fn hopper(&mut self) {
        let height = self.random.i32(2..=4);
        self.add(1, Spec::new().size(1, 1).set("jump_height", height).jumping_enemy());
        self.floor(3);
    }

    /// A lift over a pit that is too wide to jump.
    fn ferry(&mut self) {
        let (x, width, y) = (self.x(), self.random.i32(10..=20), f64::from(self.ground) - 0.5);
        self.lift([(x + 1, y), (x + width - 4, y)]);
        self.pit(width);
    }

    /// A lift up a cliff that is too high to jump.
    fn elevator(&mut self) {
        let (x, from, rise) = (self.x(), self.ground, self.random.i32(5..=9));
        if from + rise > ROWS - 6 {
            return self.change_height(-12, -6);
        }
        self.ground += rise;
        self.lift([from, self.ground].map(|top| (x + 1, f64::from(top) - 0.5)));
        self.pit(5);
    }

    fn lift(&mut self, mut ends: [(i32, f64); 2]) {
        ends.rotate_left(self.random.u32(..2) as usize);
        let speed = self.random.i32(2..=4);
        self.level.add(Spec::new().size(3, 0.5).path(ends).speed(speed).platform());
    }

    fn change_height(&mut self, least: i32, most: i32) {
        self.ground = (self.ground + self.random.i32(least..=most)).clamp(2, ROWS - 6);
    }

    /// Puts something on the ground that comes next.
    fn add(&mut self, along: i32, spec: Spec) {
        self.level.add(spec.set("left", self.x() + along).set("bottom", self.ground));
    }

    fn floor(&mut self, length: i32) {
        self.heights.extend((0..length).map(|_| self.ground));
    }

    fn pit(&mut self, width: i32) {
        self.heights.extend((0..width).map(|_| 0));
    }

    fn x(&self) -> i32 {
        self.heights.len() as i32
    }

    fn finish(mut self) -> Game {
        let mut tiles = Tiles::new((0, 0), COLUMNS as usize, ROWS as usize).unwrap();
        let earth = tiles.define(Spec::new().platform()).unwrap();
        for (column, &height) in self.heights.iter().enumerate() {
            (0..height as usize).for_each(|row| tiles.set(column, row, earth));
        }
        self.add(-2, Spec::new().size(1, 2).door());
        self.level.tiles(tiles);
        Game::new([self.level]).unwrap()
    }
}
