//! Times `gamma test` on 1,000 recorded scenarios of 600 ticks, from the process's start to its end.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use gamma::levels::Tape;
use gamma::prelude::*;
use gamma::scenario::Recording;

const SCENARIOS: usize = 1000;
const TICKS: u64 = 600;
/// The scenarios share the levels of the built-in game.
const LEVELS: [&str; 5] = ["meadow.toml", "wood.toml", "cave.toml", "cliffs.toml", "peak.toml"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let mut random = fastrand::Rng::with_seed(1);
    for name in LEVELS {
        let level = Path::new(env!("CARGO_MANIFEST_DIR")).join("levels/game").join(name);
        let game = &App::new().open(Some(&level))?.game;
        for number in 0..SCENARIOS / LEVELS.len() {
            let recording = Recording {
                level: Some(&level),
                game,
                tape: &tape(&mut random),
                expectations: None,
            };
            recording.save(&folder.path().join(format!("{name}/{number}.test.toml")))?;
        }
    }
    for (cores, options) in [("all cores", &[][..]), ("one core", &["--jobs=1"])] {
        let time = |_| {
            let mut gamma = Command::new(env!("CARGO_BIN_EXE_gamma"));
            gamma.arg("test").arg(folder.path()).args(options).stdout(Stdio::null());
            let start = Instant::now();
            assert!(gamma.status().is_ok_and(|status| status.success()));
            start.elapsed()
        };
        let best = (0..5).map(time).min().unwrap_or_default();
        println!("{SCENARIOS} scenarios of {TICKS} ticks, {cores}: {best:.2?}");
    }
    Ok(())
}

fn tape(random: &mut fastrand::Rng) -> Tape {
    let (mut tape, moves) =
        (Tape::default(), [Input::RIGHT, Input::RIGHT | Input::JUMP, Input::LEFT]);
    while tape.ticks() < TICKS {
        tape.hold(random.u64(5..40), &[moves[random.usize(..moves.len())]]);
    }
    tape.truncate(TICKS);
    tape
}
