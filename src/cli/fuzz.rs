//! `gamma fuzz`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::time::Duration;

use gamma_output::{Output, real_path};
use gamma_testing::fuzz::{Finding, FuzzOptions, ViolationKind, fuzz};
use gamma_testing::scenario::{MAX_TICKS, Recording};

use super::Status;
use super::solve::parse_seconds;
use crate::output::outln;
use crate::{App, AppError};

/// Plays at random, looking for bodies inside solids, escapes, panics and snapshot mismatches
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A level, a Tiled or LDtk file, or a game's folder
    path: Option<PathBuf>,
    /// The folder for the scenario that shows each fault [default: this one]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// How many times to play
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..))]
    runs: u64,
    /// How many ticks of each run are random
    #[arg(long, value_name = "N", default_value_t = 900, value_parser = clap::value_parser!(u64).range(1..=MAX_TICKS))]
    ticks: u64,
    /// Chooses the runs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Begins no run after this long
    #[arg(long, value_name = "N", default_value = "30", value_parser = parse_seconds)]
    seconds: Duration,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        let game = app.open(self.path.as_deref())?.game;
        let folder = self.output.clone().unwrap_or_default();
        if real_path(&folder).ancestors().any(|it| it.exists() && !it.is_dir()) {
            return Err(format!("`{}` is not a folder", folder.display()).into());
        }
        let options =
            FuzzOptions { seed: self.seed, runs: self.runs, ticks: self.ticks, time: self.seconds };
        let report = fuzz(&game, &options);
        for Finding { violation, tape } in &report.findings {
            // The file is named after its contents, so that it never takes the place of a different finding.
            let mut hash = DefaultHasher::new();
            (&self.path, &violation.claim, tape.to_text(&game)).hash(&mut hash);
            let name =
                format!("fuzz-{}-{:06x}.test.toml", violation.kind.name(), hash.finish() >> 40);
            let file = folder.join(name);
            outln!("fault: {}\n  help: {}", violation.message, violation.advice)?;
            let (level, expectations) = (self.path.as_deref(), Some(violation.claim.as_str()));
            let recording = Recording { level, game: &game, tape, expectations };
            match Output::by_default(&file, recording.kind(), &[]) {
                // The same finding was written before, and someone has added to it since.
                Err(AppError::Protected(..)) => {}
                output => output?.write(recording.text(&file)?)?,
            }
            outln!("  scenario: {}", file.display())?;
        }
        let has_panic = report.findings.iter().any(|it| it.violation.kind == ViolationKind::Panic);
        let stray_panic = report.panic_on_route.filter(|_| !has_panic);
        if let Some(message) = &stray_panic {
            outln!("fault: {message}")?;
            outln!("  help: no random run met this; `gamma solve --whole` does")?;
        }
        let faults = report.findings.len() + usize::from(stray_panic.is_some());
        let found = match faults {
            0 => "no faults".into(),
            1 => "1 fault".into(),
            _ => format!("{faults} faults"),
        };
        outln!("{found} in {} runs, {} ticks in all", report.runs, report.ticks)?;
        Ok(if faults == 0 { Status::Success } else { Status::Failed })
    }
}
