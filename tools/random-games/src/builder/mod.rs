//! Building each level from left to right: an entrance, up to two obstacles, and an exit.

mod adventure;
mod character;
mod hills;
mod props;

use std::collections::BTreeSet;

use fastrand::Rng;
use gamma_engine::{Blocks, Level, Spec, Tagged, Tiles, Vector};

use self::character::LARGEST;

/// The height of the ground at each level's entrance, in units.
const ENTRANCE_GROUND: f64 = 3.0;
/// How high walls, gates and open edges reach above the ground, in units.
const WALL_HEIGHT: f64 = 12.0;

pub(crate) struct Builder {
    random: Rng,
    blocks: Blocks,
    /// The names of the blocks that have been applied.
    pub(crate) used: BTreeSet<&'static str>,
    /// Whether the game has offers, combat and zones. One in three does.
    is_adventure: bool,
    level: Level,
    /// Where the level ends so far, and the height of the ground there. Both are whole numbers.
    x: f64,
    ground: f64,
}

/// A gate, and the key or the switch that opens it.
struct Lock {
    name: &'static str,
    gate_level: usize,
    opener_level: usize,
}

impl Builder {
    pub(crate) fn new(seed: u64) -> Self {
        let (random, level) = (Rng::with_seed(seed), Level::default());
        let (used, is_adventure) = (BTreeSet::new(), seed % 3 == 2);
        Self { random, blocks: Blocks::new(), used, is_adventure, level, x: 0.0, ground: 0.0 }
    }

    pub(crate) fn levels(&mut self) -> Vec<Level> {
        let count = self.random.u32(2..=4) as usize;
        let names = &["red", "green", "blue"][..self.index(4)];
        let locks = names.iter().map(|&name| {
            let gate_level = self.index(count);
            let choices = if self.chance(80) { gate_level + 1 } else { count };
            Lock { name, gate_level, opener_level: self.index(choices) }
        });
        let locks: Vec<_> = locks.collect();
        let mut way_back = None;
        let levels = (0..count).map(|number| {
            self.level = Level::new(&format!("Level {}", number + 1));
            self.entrance(way_back.take());
            let obstacles = self.random.u32(..=2);
            for lock in locks.iter().filter(|lock| lock.opener_level == number) {
                self.opener(lock.name);
            }
            (0..2 * u32::from(self.is_adventure)).for_each(|_| self.encounter());
            (0..obstacles).for_each(|_| self.obstacle());
            for lock in locks.iter().filter(|lock| lock.gate_level == number) {
                self.gate(lock.name);
            }
            way_back = self.exit(number, count);
            std::mem::take(&mut self.level)
        });
        levels.collect()
    }

    /// Adds the character and its spawn. `way_back` is a door or an open edge to the level before.
    fn entrance(&mut self, way_back: Option<Spec>) {
        (self.x, self.ground) = (-2.0, ENTRANCE_GROUND);
        let height = if self.chance(30) { 1.0 } else { self.between(0.5, LARGEST.1) };
        let character = self.character(height);
        self.level.character(character).spawn("main", (2, self.ground));
        // This stretch is terrain, and all other ground is entities.
        let mut tiles = Tiles::new((-2, 0), 8, ENTRANCE_GROUND as usize).expect("it is small");
        let earth = tiles.define(self.block("platform", Spec::new()));
        (0..ENTRANCE_GROUND as usize).for_each(|row| tiles.set_row(row, [earth; 8]));
        self.level.tiles(tiles);
        self.x += 8.0;
        self.add("rectangle", Spec::at(-3, 0).size(1, self.ground + WALL_HEIGHT));
        way_back.into_iter().for_each(|door| self.add("door", door));
        if self.chance(30) {
            // A crate falls on the character's head, and may be carried onto a lift.
            let size = self.pick(&[0.75, 1.0, 1.0, 1.5]);
            self.add("pushable", Spec::at(2, self.ground + height + 0.25).size(size + 0.5, size));
            if self.chance(60) {
                self.cliff("platform");
                self.floor(3.0);
            }
        } else if self.chance(30) {
            self.loose_prop(4.5);
        }
    }

    /// Ends level `number` of `count`, and returns the next level's way back to it.
    fn exit(&mut self, number: usize, count: usize) -> Option<Spec> {
        let (start, ground) = (self.x, self.ground);
        self.level.spawn("back", (start + 1.0, ground));
        if self.chance(60) {
            self.loose_prop(start + 3.0);
        }
        if self.chance(20) {
            let (level, spawn) = (self.index(count) as u32, self.pick(&["main", "back"]));
            let hatch = Spec::at(start, ground + LARGEST.1 + 0.25).size(1, 1);
            self.add("door", hatch.set("level", level).set("spawn", spawn));
        }
        self.floor(7.0);
        let edge = self.x - 2.0;
        self.add("rectangle", Spec::at(self.x, 0).size(1, ground + WALL_HEIGHT));
        let (onward, back) = (Spec::at(edge, ground), Spec::at(-2, ENTRANCE_GROUND));
        if number + 1 == count {
            self.add("door", onward.size(1, 2));
            return None;
        }
        let onward = onward.set("level", number as u32 + 1);
        let back = back.set("level", number as u32);
        if self.chance(60) {
            self.add("door", onward.size(1, 2));
            return self.chance(80).then(|| back.size(2, 2).set("spawn", "back"));
        }
        // The ground does not always line up across an open edge.
        let offset =
            Vector::new(edge, ground - ENTRANCE_GROUND + self.pick(&[0.0, 0.0, 0.5, -1.0]));
        self.add("door", onward.size(2, WALL_HEIGHT).set("offset", -offset));
        Some(back.size(2, WALL_HEIGHT).set("offset", offset))
    }

    fn obstacle(&mut self) {
        match self.random.u32(..15) {
            0 => self.pit(),
            1 | 2 => self.spikes(),
            3..=5 => {
                let aid = self.pick(&["platform", "ladder", "spring", "pushable"]);
                self.cliff(aid);
            }
            6 => self.crawlspace(),
            7..=9 => self.hill(),
            _ => {
                self.ground = (self.ground + f64::from(self.random.i32(-2..=1))).max(1.0);
                self.any_prop(self.x + 1.0);
                self.any_prop(self.x + 3.0);
                self.floor(5.0);
            }
        }
        let coin = self.pick(&["score_collectable", "score_collectable", "checkpoint"]);
        self.prop(coin, self.x + 0.5);
        self.floor(2.0);
    }

    /// Some pits are too wide to jump, and some have a lift across.
    fn pit(&mut self) {
        let width = self.width();
        if width > 4.0 && self.chance(50) {
            let lift = Spec::at(self.x, self.ground - 0.5).size(2, 0.5);
            self.add("platform", lift.set("travel", [[width - 2.0, 0.0]]));
        }
        self.x += width;
    }

    /// A floor of spikes, or a deadly beam that is too high to jump.
    fn spikes(&mut self) {
        if self.chance(25) {
            let beam = Spec::at(self.x, self.ground).size(1, WALL_HEIGHT).set("solid", false);
            self.add("death_platform", beam);
            return self.floor(2.0);
        }
        let width = self.width();
        self.add("death_platform", Spec::at(self.x, 0).size(width, self.ground));
        self.x += width;
    }

    /// A cliff, with a lift or another `aid` at its foot that may or may not be enough to get up it.
    fn cliff(&mut self, aid: &'static str) {
        let rise = f64::from(self.random.i32(4..=7));
        match aid {
            "platform" => {
                let (travel, speed) =
                    (rise - self.pick(&[0.0, 1.0, 3.0, 3.0]), self.pick(&[1, 1, 3, 6]));
                let lift = Spec::at(self.x, self.ground - 0.5).size(3, 0.5).speed(speed);
                self.add("platform", lift.set("travel", [[0.0, travel]]).set("wait", 1));
            }
            _ => self.prop(aid, self.x + 1.5),
        }
        self.floor(3.0);
        self.ground += rise;
    }

    /// A checkpoint under a roof that may be too low to stand under.
    fn crawlspace(&mut self) {
        let roof = self.ground + self.between(0.5, 2.0);
        self.add("platform", Spec::at(self.x + 1.0, roof).size(3, 0.5));
        self.add("checkpoint", Spec::at(self.x + 2.0, self.ground).size(1, 0.5));
        self.floor(4.0);
    }

    fn opener(&mut self, name: &str) {
        let spec = Spec::at(self.x + 0.5, self.ground).size(1, 1.5).set("opens", name);
        match self.random.u32(..8) {
            0 => self.add("switch", spec.set("latches", false)),
            1 => self.add("switch", spec.set("open_time", 4)),
            2..=4 => self.add("switch", spec),
            _ => self.add("key", spec),
        }
        self.floor(2.0);
    }

    fn gate(&mut self, name: &str) {
        let gate = Spec::at(self.x + 1.0, self.ground).size(1, WALL_HEIGHT).tagged([name]);
        let gate = match self.random.u32(..8) {
            0 => gate.set("starts_open", true),
            1 => gate.tagged(["deathtouch"]),
            _ => gate,
        };
        self.add("gate", gate);
        self.floor(3.0);
    }

    fn floor(&mut self, length: f64) {
        self.add("platform", Spec::at(self.x, 0).size(length, self.ground));
        self.x += length;
    }

    /// The width of a pit or of spikes.
    fn width(&mut self) -> f64 {
        f64::from(if self.chance(65) { self.random.i32(2..=4) } else { self.random.i32(5..=14) })
    }

    fn add(&mut self, block: &'static str, spec: Spec) {
        let spec = self.block(block, spec);
        self.level.add(spec);
    }

    /// Passes a spec through the stock block of this name.
    fn block(&mut self, name: &'static str, spec: Spec) -> Spec {
        self.used.insert(name);
        self.blocks.get(name).expect("it is a stock block").apply(spec)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    /// A multiple of a quarter, from `least` to `most`.
    fn between(&mut self, least: f64, most: f64) -> f64 {
        f64::from(self.random.i32((least * 4.0) as i32..=(most * 4.0) as i32)) / 4.0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.index(choices.len())]
    }

    /// It draws a `u32`, so that a seed gives the same game on every machine.
    fn index(&mut self, count: usize) -> usize {
        self.random.u32(..count as u32) as usize
    }
}
