//! Scenario files, `*.test.toml`: a level, a tape, and what must come of it.
//!
//! `gamma test` runs them. [`harness`] runs them under `cargo test`, and a [`Recording`] writes one.

mod bless;
mod claim;
mod doubt;
mod explain;
mod find;
mod golden;
mod harness;
mod inventory;
mod miss;
mod play;
mod read;
mod reader;
mod record;
pub(crate) mod report;
mod runner;
mod sharing;
mod solvable;
mod start;
mod sweep;
mod trajectory;
mod variant;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use gamma_engine::Game;
use gamma_levels::{Loaded, Place, Tape, TextFile};

pub use self::find::is_scenario;
pub(crate) use self::find::{files_in, find, game_above, portable};
pub use self::harness::harness;
pub(crate) use self::play::panic_text;
pub use self::record::Recording;
#[cfg(feature = "fuzzing")]
pub use self::runner::try_scenario;
pub(crate) use self::runner::{Outcome, Runner, Verdict};

/// The most ticks that a file may ask for: nearly three weeks of play.
pub(crate) const MAX_TICKS: u64 = 100_000_000;

/// A scenario file with no mistake in it.
pub(crate) struct Scenario {
    file: Arc<TextFile>,
    /// `None` if there are only sweeps.
    run: Option<Run>,
    sweeps: Vec<sweep::Sweep>,
    variants: Vec<variant::Variant>,
    pub(crate) notes: Vec<gamma_levels::Note>,
}

/// A tape to play, and what must come of it.
struct Run {
    /// The file.
    place: Place,
    level: Arc<Opened>,
    /// The level's game, starting where the scenario says.
    game: Game,
    tape: Tape,
    tape_home: TapeHome,
    ticks: u64,
    /// Where the key `ticks` is, if it is given.
    stated_ticks: Option<Place>,
    /// The latest that any expectation names.
    latest_tick: u64,
    claims: Vec<claim::Claim>,
    doubts: Vec<doubt::Doubt>,
    trajectories: Vec<trajectory::Trajectory>,
    goldens: Vec<golden::Golden>,
    solvables: Vec<solvable::Solvable>,
    sync_test: Option<Place>,
    /// The ticks after which the game is saved, closed and continued.
    quit_at: BTreeSet<u64>,
}

/// Where a scenario's tape is written.
enum TapeHome {
    Nowhere,
    Inline(Place),
    File(PathBuf, Place),
}

/// A level or a game, and the files that it was read from.
struct Opened {
    loaded: Loaded,
    files: Vec<PathBuf>,
    inventory: inventory::Inventory,
}

impl Opened {
    fn new(loaded: Loaded, files: Vec<PathBuf>, app: &crate::App) -> Arc<Self> {
        let inventory = inventory::Inventory::new(&loaded.game, !app.blocks.is_stock());
        Arc::new(Self { loaded, files, inventory })
    }
}
