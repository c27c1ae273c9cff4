//! Scenario files, `*.test.toml`: a level, a tape, and what must come of it.
//!
//! `gamma test` runs them. [`harness`] runs them under `cargo test`, and a [`Recording`] writes one.

mod bless;
mod claim;
mod explain;
mod find;
mod golden;
mod harness;
mod miss;
mod play;
mod read;
mod record;
pub(crate) mod report;
mod runner;
mod sweep;
mod trajectory;
mod variant;

use std::path::PathBuf;
use std::sync::Arc;

use gamma_engine::Game;
use gamma_levels::{Loaded, Place, Tape};

pub use self::find::is_scenario;
pub(crate) use self::find::{files_in, find, game_above, portable};
pub use self::harness::harness;
pub use self::record::Recording;
pub(crate) use self::runner::{Outcome, Runner, Verdict};

/// The most ticks that a file may ask for: nearly three weeks of play.
pub(crate) const MAX_TICKS: u64 = 100_000_000;

/// A scenario file with no mistake in it.
pub(crate) struct Scenario {
    /// `None` if there are only sweeps.
    run: Option<Run>,
    sweeps: Vec<sweep::Sweep>,
    variants: Vec<variant::Variant>,
}

/// A tape to play, and what must come of it.
struct Run {
    /// The file.
    place: Place,
    level: Arc<Opened>,
    /// The level's game, set up, and starting where the scenario says.
    game: Game,
    tape: Tape,
    ticks: u64,
    claims: Vec<claim::Claim>,
    trajectories: Vec<trajectory::Trajectory>,
    goldens: Vec<golden::Golden>,
    sync_test: Option<Place>,
}

/// A level or a game as its files have it, before the program has set it up.
struct Opened {
    loaded: Loaded,
    files: Vec<PathBuf>,
}
