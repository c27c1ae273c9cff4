//! What the targets share: their seeds, which are the repository's own files.

pub mod games;
pub mod packets;

use std::fs;
use std::path::{Path, PathBuf};

use gamma_engine::{Blocks, Game};
use gamma_levels::{Disk, Files, load};
use walkdir::WalkDir;

/// A path from the top of the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).join(path)
}

/// The contents of every file in the repository whose name `is_wanted`, in a fixed order.
pub fn files(is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Vec<u8>> {
    let walk = WalkDir::new(in_repository("")).sort_by_file_name().into_iter();
    walk.filter_entry(|entry| {
        ![".git", "target", "corpus"].iter().any(|it| entry.file_name() == *it)
    })
    .map(|entry| entry.expect("the repository can be listed"))
    .filter(move |it| it.file_type().is_file() && is_wanted(&it.file_name().to_string_lossy()))
    .map(|file| fs::read(file.path()).expect("the repository can be read"))
}

/// Puts seeds among a target's corpus. Call it in `init`, which runs before the corpus is read.
pub fn sow(target: &str, seeds: impl IntoIterator<Item: AsRef<[u8]>>) {
    let corpus = in_repository("tools/fuzz/corpus").join(target);
    fs::create_dir_all(&corpus).expect("the corpus can be made");
    for (number, seed) in seeds.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).expect("a seed can be written");
    }
}

/// One of the repository's games.
pub fn game(path: &str) -> Game {
    load(&mut Files::new(&Disk), &in_repository(path), &Blocks::new()).expect("it loads").game
}
