//! How loading grows with each thing that a game may have many of, and how quickly each limit is
//! refused: `cargo bench -p gamma-levels --bench load [FILTER]`.
//!
//! With `GAMMA_KEEP=FOLDER` the files are left there, to be given to `gamma check` or a profiler.

#[path = "../common/mod.rs"]
mod common;
mod ldtk;
mod own;
mod tiled;

use std::path::{Path, PathBuf};
use std::{env, fs};

use common::{TILES, in_a_process, job, measure};
use gamma_engine::Blocks;
use gamma_levels::{Disk, Files, load};

/// Names and contents. The first is the one to open, and `tiles.png` lies beside them.
type Game = Vec<(String, String)>;
/// A name, a size, and a way to make a game of any size.
type Case = (&'static str, usize, fn(usize) -> Game);

fn main() {
    if let Some((_, path)) = job() {
        return print!("{}", check(path.as_ref()));
    }
    let filter = env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    println!("{:36} {:>10} {:>28} {:>28}", "Growth", "n", "n", "10 n");
    for (name, size, make) in [own::GROWTH, tiled::GROWTH, ldtk::GROWTH].concat() {
        if format!("growth {name}").contains(&filter) {
            let [small, large] = [size, 10 * size].map(|size| run(name, size, make));
            println!("{name:36} {size:>10} {small:>28} {large:>28}");
        }
    }
    println!("\nLimits");
    for (name, size, make) in [own::LIMITS, tiled::LIMITS, ldtk::LIMITS].concat() {
        if format!("limits {name}").contains(&filter) {
            println!("{name:36} {size:>10} {:>28}", run(name, size, make));
        }
    }
}

fn run(name: &str, size: usize, make: fn(usize) -> Game) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let home = env::var_os("GAMMA_KEEP").map_or(scratch.path().to_owned(), PathBuf::from);
    let (folder, game) = (home.join(format!("{name} {size}")), make(size));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("tiles.png"), TILES).unwrap();
    game.iter().for_each(|(file, text)| fs::write(folder.join(file), text).unwrap());
    in_a_process("check", &folder.join(&game[0].0))
}

fn check(path: &Path) -> String {
    let mut outcome = "loaded";
    let figures = measure(|| {
        if let Err(mistakes) = load(&mut Files::new(&Disk), path, &Blocks::new()) {
            let is_limit = mistakes.to_string().contains("limit of");
            outcome = if is_limit { "refused" } else { "mistakes" };
        }
    });
    format!("{outcome:8} {figures:>19}")
}

fn one(file: &str, text: String) -> Game {
    vec![(file.into(), text)]
}

/// So many of something, one after another.
fn many(count: usize, each: impl FnMut(usize) -> String) -> String {
    (0..count).map(each).collect()
}

/// The same, with commas between them.
fn list(count: usize, each: impl FnMut(usize) -> String) -> String {
    (0..count).map(each).collect::<Vec<_>>().join(",")
}

/// A cell of its own for each number, with room around it.
fn place(number: usize) -> (usize, usize) {
    (2 + number % 2000 * 3, number / 2000 * 3)
}

/// Cells of which so many in a hundred hold a number from 1 to `highest`, at random.
fn noise(cells: usize, filled: u8, highest: u32, seed: u64) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..cells)
        .map(|_| if random.u8(..100) < filled { random.u32(1..=highest) } else { 0 })
        .collect()
}
