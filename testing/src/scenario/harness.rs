//! Scenario files as tests of their own, under `cargo test` and nextest.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Trial};

use super::{GameSource, Runner, Verdict, find, portable};

/// Makes each scenario file in and below `folder` a test, as the `main` of a test target that has
/// `harness = false`. A folder with no scenario in it makes one test, which fails.
pub fn harness(source: impl GameSource + 'static, folder: &Path) -> ExitCode {
    // libtest-mimic would panic at a closed pipe. This way the process ends quietly.
    sigpipe::reset();
    let runner = Arc::new(Runner::new(source, false));
    let trial = |path: PathBuf| {
        let runner = runner.clone();
        Trial::test(portable(path.strip_prefix(folder).unwrap_or(&path)), move || {
            let outcome = runner.run(&path);
            if outcome.verdict == Verdict::Passed { Ok(()) } else { Err(outcome.details.into()) }
        })
    };
    let trials = match find(&[folder.to_owned()]) {
        Ok(paths) => paths.into_iter().map(trial).collect(),
        Err(failure) => vec![Trial::test("scenarios", move || Err(failure.into()))],
    };
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
