//! Scenario files, `*.test.toml`: a level, a tape, and what must come of it.
//!
//! `gamma test` runs them. [`harness`] runs them under `cargo test`, and a [`Recording`] writes one.

use std::path::Path;
use std::process::ExitCode;

pub use gamma_testing::scenario::{Recording, is_scenario};

use crate::App;

/// Makes each scenario file in and below `folder` a test. It is the `main` of a test target that
/// has `harness = false`:
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     gamma::scenario::harness(gamma::App::folder("game"), "tests/scenarios")
/// }
/// ```
///
/// A folder with no scenario in it makes one test, which fails.
pub fn harness(game: impl Into<App>, folder: impl AsRef<Path>) -> ExitCode {
    gamma_testing::scenario::harness(game.into(), folder.as_ref())
}
