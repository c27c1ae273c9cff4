//! Writes the pictures, the font and the sounds of Foxfire into `levels/game`, and those of
//! Moonwell into `levels/moonwell`; and the models and textures of Windfall into `levels/windfall`.
//!
//! `cargo run -p gamma-game-assets` makes them all; with `-- art`, `-- models` or `-- sound`, only those.
//! The files are committed, so this need be run only after a change to this crate.

mod art;
mod audio;
mod models;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

/// Each file's name and contents.
type Files = Vec<(String, Vec<u8>)>;
type Outcome<T> = Result<T, Box<dyn Error>>;

/// Foxfire's files of which Moonwell has a copy, since a game can be packed only from its own folder.
const SHARED: &str = "
    arch.png bars.png bat.png bee.png beetle.png cave_far.png cave_near.png cherry.png clock.png
    coin.png crystals.png daisies.png elm.png fence.png fern.png fir.png gem.png glowcaps.png
    grass.png ground_cave.png ground_peak.png ladder.png lantern.png oak.png peak_moon.png
    peak_stars.png planks.png puff.png reeds.png rock.png rubble.png sign.png spark.png spikes.png
    stalactites.png thicket.png toadstools.png torch.png vines.png
    blip.wav choose.wav coin.wav crumble.wav fanfare.wav gate.wav gem.wav jump.wav key.wav land.wav
    lantern.wav ouch.wav return.wav stomp.wav hollow.ogg sunset.ogg";
/// And those of which Windfall has.
const WINDFALL: &str = "coin.wav jump.wav lantern.wav ouch.wav spring.wav stomp.wav morning.ogg";

fn main() -> Outcome<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let game = root.join("levels/game");
    let write_both = |kind: &str, foxfire: Files, mut moonwell: Files| {
        moonwell.extend(listed(&foxfire, SHARED));
        write(&game.join(kind), foxfire)?;
        write(&root.join("levels/moonwell").join(kind), moonwell)
    };
    let art = || write_both("art", art::files()?, art::moonwell::files()?);
    let sound = || {
        let foxfire = audio::foxfire()?;
        write(&root.join("levels/windfall/sound"), listed(&foxfire, WINDFALL))?;
        write_both("sound", foxfire, audio::moonwell()?)
    };
    let models = || write(&root.join("levels/windfall/art"), models::files()?);
    match env::args().nth(1).as_deref() {
        Some("art") => art(),
        Some("models") => models(),
        Some("sound") => sound(),
        None => art().and_then(|()| models()).and_then(|()| sound()),
        Some(other) => Err(format!("expected `art`, `models` or `sound`, not `{other}`").into()),
    }
}

/// Copies of the files that `names` lists.
fn listed(files: &Files, names: &str) -> Files {
    files.iter().filter(|file| names.split_whitespace().any(|it| it == file.0)).cloned().collect()
}

fn write(folder: &Path, files: Files) -> Outcome<()> {
    fs::create_dir_all(folder)?;
    Ok(files.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))?)
}
