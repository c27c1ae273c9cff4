//! Scenario files, `*.test.toml`: a level, a tape, and what must come of it.
//!
//! A [`Runner`] takes each file through these steps. [`harness`] does the same under `cargo test`, and
//! a [`Recording`] writes a new file.
//!
//! 1. `read` turns the file into a `Scenario`, and refuses claims that could never apply.
//! 2. `play` steps the game, and shows each tick to the claims, trajectories and golden pictures. Each
//!    difference is a `Mismatch`. It does so again for each variant.
//! 3. `bless`, if it is asked for, applies the fix that each mismatch carries.
//! 4. `explain` plays the run again to draw what went wrong.

mod bless;
mod claim;
mod explain;
mod find;
mod games;
mod golden;
mod harness;
mod inventory;
mod mismatch;
mod names;
mod play;
mod playback;
mod read;
mod reader;
mod record;
pub mod report;
mod runner;
mod sharing;
mod soft_locks;
mod solvable;
mod start;
mod sweep;
mod trajectory;
mod variant;

use std::collections::BTreeSet;
use std::sync::Arc;

use gamma_engine::Game;
pub use gamma_levels::ambiguous_level;
use gamma_levels::{Document, Place, Tape};

pub use self::find::{files_in, find, is_scenario, portable};
pub use self::games::GameSource;
use self::games::LoadedGame;
pub use self::harness::harness;
pub(crate) use self::inventory::each_level;
pub use self::record::Recording;
#[cfg(feature = "fuzzing")]
pub use self::runner::try_scenario;
pub use self::runner::{Outcome, Runner, Verdict};
pub use self::variant::without;

/// The most ticks that a file may ask for: nearly three weeks of play.
pub const MAX_TICKS: u64 = 100_000_000;

/// A scenario file with no mistake in it.
struct Scenario {
    document: Document,
    /// `None` if there are only sweeps.
    run: Option<Run>,
    sweeps: Vec<sweep::Sweep>,
    variants: Vec<variant::Variant>,
    notes: Vec<gamma_levels::Note>,
}

/// A tape to play, and what must come of it.
struct Run {
    /// The scenario's file.
    place: Place,
    level: Arc<LoadedGame>,
    /// The level's game, starting where the scenario says.
    game: Game,
    tape: Tape,
    ticks: u64,
    /// The latest tick that any expectation names.
    latest_tick: u64,
    claims: Vec<claim::Claim>,
    unconfirmed: names::UnconfirmedNames,
    trajectories: Vec<trajectory::Trajectory>,
    goldens: Vec<golden::Golden>,
    solvables: Vec<solvable::Solvable>,
    soft_locks: Option<soft_locks::NoSoftLocks>,
    sync_test: Option<Place>,
    /// The ticks after which the game is saved, closed and continued.
    quit_at: BTreeSet<u64>,
}

impl Scenario {
    fn path(&self) -> &std::path::Path {
        self.document.root().file().path()
    }
}
