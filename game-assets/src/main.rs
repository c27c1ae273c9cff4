//! Writes the pictures, the font and the sounds of the built-in game into `levels/game`.
//!
//! `cargo run -p gamma-game-assets` makes them all; with `-- art` or `-- sound`, only those.
//! The files are committed, so this need be run only after a change to this crate.

mod art;
mod audio;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

/// Each file's name and contents.
type Files = Vec<(String, Vec<u8>)>;
type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    match env::args().nth(1).as_deref() {
        Some("art") => write("art", art::files()?),
        Some("sound") => write("sound", audio::files()?),
        None => write("art", art::files()?).and(write("sound", audio::files()?)),
        Some(other) => Err(format!("expected `art` or `sound`, not `{other}`").into()),
    }
}

fn write(folder: &str, files: Files) -> Outcome<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../levels/game").join(folder);
    fs::create_dir_all(&folder)?;
    Ok(files.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))?)
}
