//! Seeded games with one soft-lock planted in each, and their mended twins.

use fastrand::Rng;
use gamma_engine::{Blocks, Game};
use gamma_levels::{Bundle, Files, load};

const ROWS: usize = 20;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Plant {
    Pit,
    Cellar,
    Crate,
    Coins,
    OneWayDoor,
    Bridge,
}

impl Plant {
    pub(crate) const ALL: [Self; 6] =
        [Self::Pit, Self::Cellar, Self::Crate, Self::Coins, Self::OneWayDoor, Self::Bridge];

    /// What the solver should blame.
    pub(crate) fn cause(self) -> &'static str {
        match self {
            Self::Pit | Self::Cellar => "reaching the checkpoint",
            Self::Crate => "pushing the crate",
            Self::Coins => "taking the pickup `hat`",
            Self::OneWayDoor => "coming into the level",
            Self::Bridge => "breaking the block",
        }
    }

    /// Twins share a seed, and differ only in the mend.
    pub(crate) fn game(self, seed: u64, is_mended: bool) -> Game {
        let mut random = Rng::with_seed(seed);
        let (mut first, mut second) = (Course::new(random.fork()), Course::new(random.fork()));
        let (price, mend) = (random.usize(2..5), is_mended.then_some(random.usize(..2)));
        match self {
            Self::Pit => first.pit(mend),
            Self::Cellar => first.cellar(is_mended),
            Self::Crate => first.crate_and_plate(is_mended),
            Self::Coins => first.shop(if is_mended { price + 2 } else { price }),
            Self::OneWayDoor => {
                first.ledge('w');
                second.cliff(is_mended);
            }
            Self::Bridge => first.bridge(if is_mended { '%' } else { 'x' }),
        }
        let game = format!(
            r##"levels = ["first.toml", "second.toml"]
            [tiles.legend]
            "#" = "platform"
            "@" = "spawn"
            "^" = "death_platform"
            "!" = "checkpoint"
            "%" = "crumbling"
            x = {{ type = "crumbling", regrow_time = 0 }}
            H = "ladder"
            o = "score_collectable"
            c = "pushable"
            p = {{ type = "switch", latches = false, height = 0.25, opens = "bars" }}
            G = {{ type = "gate", tags = ["bars"], height = 10 }}
            T = {{ type = "gate", height = 10, costs = {{ score = {price} }} }}
            h = {{ type = "collectable", id = "hat", costs = {{ score = 2 }} }}
            w = {{ type = "collectable", grants = "air_jump" }}
            N = {{ type = "door", level = "second" }}
            B = {{ type = "door", level = "first" }}
            D = "door""##
        );
        // A plate may name only a gate that some level has.
        let unused = |line: &&str| line.trim().starts_with("p =") && !matches!(self, Self::Crate);
        let game = Vec::from_iter(game.lines().filter(|line| !unused(line))).join("\n");
        let exit = if matches!(self, Self::OneWayDoor) { 'N' } else { 'D' };
        let files = [("game", game), ("first", first.finish(exit)), ("second", second.finish('D'))];
        let files = files.into_iter().fold(Bundle::default(), |files, (name, text)| {
            files.with(format!("{name}.toml"), text.into_bytes())
        });
        let loaded = load(&mut Files::new(&files), "game.toml".as_ref(), &Blocks::new());
        loaded.unwrap_or_else(|mistakes| panic!("{mistakes}")).game
    }
}

/// A level that is built column by column, each from the bottom up.
struct Course {
    random: Rng,
    columns: Vec<[char; ROWS]>,
    /// The lowest row that is not ground.
    floor: usize,
}

impl Course {
    fn new(random: Rng) -> Self {
        let mut course = Self { random, columns: vec![['#'; ROWS]], floor: 8 };
        course.flat(3).put('@').flat(1).wander();
        course
    }

    fn ground(&mut self, width: usize, floor: usize) -> &mut Self {
        let column = std::array::from_fn(|row| if row < floor { '#' } else { '.' });
        self.columns.extend(std::iter::repeat_n(column, width));
        self
    }

    fn flat(&mut self, width: usize) -> &mut Self {
        self.ground(width, self.floor)
    }

    fn some_flat(&mut self) -> &mut Self {
        let width = self.random.usize(2..6);
        self.flat(width)
    }

    /// Puts a letter in the last column.
    fn set(&mut self, row: usize, letter: char) -> &mut Self {
        self.columns.last_mut().unwrap()[row] = letter;
        self
    }

    fn put(&mut self, letter: char) -> &mut Self {
        self.set(self.floor, letter)
    }

    /// Adds steps, spikes and checkpoints, all of which can be passed both ways.
    fn wander(&mut self) -> &mut Self {
        for _ in 0..self.random.usize(1..4) {
            let floor = self.floor;
            match self.random.u8(..4) {
                0 => _ = self.ground(1, floor - 1).set(floor - 2, '^').flat(1),
                1 => _ = self.flat(1).put('!'),
                _ => self.floor = self.random.usize(8..11),
            }
            self.some_flat();
        }
        self
    }

    /// It is mended by a ladder, or by being shallow.
    fn pit(&mut self, mend: Option<usize>) {
        let (width, depth) = (self.random.usize(1..4), self.random.usize(5..8));
        let bottom = self.floor - if mend == Some(0) { 3 } else { depth };
        self.ground(width, bottom).set(bottom, '!').ground(1, bottom);
        (bottom..self.floor).filter(|_| mend == Some(1)).for_each(|row| _ = self.set(row, 'H'));
    }

    /// A shaft leads down to a passage that ends in a checkpoint. It is mended by spikes in place of that.
    fn cellar(&mut self, is_mended: bool) {
        self.ground(1, 1);
        for _ in 0..self.random.usize(2..6) {
            self.flat(1).set(1, '.').set(2, '.');
        }
        let (row, letter) = if is_mended { (0, '^') } else { (1, '!') };
        self.set(row, letter);
    }

    /// The crate is in a trough, with a plate at its far end. It is mended by one at the near end too.
    fn crate_and_plate(&mut self, is_mended: bool) {
        self.flat(1).put('#').flat(1).put(if is_mended { 'p' } else { '.' });
        self.some_flat().put('c').some_flat().put('p').flat(1).put('#');
        self.flat(3).some_flat().put('G');
    }

    /// There are coins, a hat to waste them on, and a toll.
    fn shop(&mut self, coins: usize) {
        (0..coins).for_each(|_| _ = self.flat(2).put('o'));
        self.ledge('h').wander().put('T');
    }

    fn ledge(&mut self, letter: char) -> &mut Self {
        let row = self.floor + 2;
        self.flat(2).set(row, '#').flat(1).set(row, '#').set(row + 1, letter).flat(2)
    }

    /// It needs a second jump. It is mended by a door that leads back.
    fn cliff(&mut self, is_mended: bool) {
        self.columns[1][8] = if is_mended { 'B' } else { '.' };
        let top = self.floor + 5;
        self.flat(7).ground(3, top).set(top, 'D');
        self.columns.push(['#'; ROWS]);
    }

    /// It is too long to jump, so it is missed once it has crumbled for good.
    fn bridge(&mut self, plank: char) {
        let row = self.flat(1).put('!').floor - 1;
        for _ in 0..self.random.usize(11..14) {
            self.ground(1, 0).set(row, plank);
        }
    }

    /// The text of its file. Half of all levels are mirrored.
    fn finish(mut self, door: char) -> String {
        self.flat(2).wander().put(door).columns.push(['#'; ROWS]);
        if self.random.bool() {
            self.columns.reverse();
        }
        let row = |row| String::from_iter(self.columns.iter().map(|column| column[row]));
        format!("tiles.rows = {:?}", Vec::from_iter((0..ROWS).rev().map(row)))
    }
}
