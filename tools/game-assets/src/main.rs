//! Writes the pictures, the font and the sounds of the built-in game into `levels/game`.
//!
//! `cargo run -p gamma-game-assets` makes them all; with `-- art` or `-- sound`, only those.
//! The files are committed, so this need be run only after a change to this crate.
//! For `-- trailer`, see [`trailer`].

mod art;
mod audio;
mod trailer;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

/// Each file's name and contents.
type Files = Vec<(String, Vec<u8>)>;
type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let game = root.join("levels/game");
    let art = || write(&game.join("art"), art::files()?);
    let sound = || write(&game.join("sound"), audio::files()?);
    match env::args().nth(1).as_deref() {
        Some("art") => art(),
        Some("sound") => sound(),
        Some("trailer") => write(&root.join("target/trailer"), trailer::files(&game)?),
        None => art().and_then(|()| sound()),
        Some(other) => Err(format!("expected `art`, `sound` or `trailer`, not `{other}`").into()),
    }
}

fn write(folder: &Path, files: Files) -> Outcome<()> {
    fs::create_dir_all(folder)?;
    Ok(files.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))?)
}
