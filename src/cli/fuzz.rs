//! `gamma fuzz`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::time::Duration;

use gamma_output::{Output, OutputError, real_path};
use gamma_testing::fuzz::{Finding, FuzzOptions, ViolationKind, fuzz};
use gamma_testing::scenario::{MAX_TICKS, Recording};

use super::Status;
use super::solve::parse_seconds;
use crate::{App, AppError, output};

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
            // Named for what it holds, it never takes the place of a different finding.
            let mut name = DefaultHasher::new();
            (&self.path, &violation.claim, tape.to_text(&game)).hash(&mut name);
            let name =
                format!("fuzz-{}-{:06x}.test.toml", violation.kind.name(), name.finish() >> 40);
            let file = folder.join(name);
            output::print(format_args!(
                "fault: {}\n  help: {}",
                violation.message, violation.advice
            ))?;
            let (level, expectations) = (self.path.as_deref(), Some(violation.claim.as_str()));
            let recording = Recording { level, game: &game, tape, expectations };
            match Output::by_default(&file, recording.kind(), &[]) {
                // The same finding was written before, and someone has added to it since.
                Err(OutputError::OtherKind { .. }) => {}
                output => output?.write(recording.text(&file))?,
            }
            output::print(format_args!("  scenario: {}", file.display()))?;
        }
        let has_panic = report.findings.iter().any(|it| it.violation.kind == ViolationKind::Panic);
        let stray_panic = report.panic_on_route.filter(|_| !has_panic);
        if let Some(message) = &stray_panic {
            output::print(format_args!(
                "fault: the game panicked: {message}\n  help: no random run met this; `gamma solve --whole` does"
            ))?;
        }
        let faults = report.findings.len() + usize::from(stray_panic.is_some());
        let found = match faults {
            0 => "no faults".into(),
            1 => "1 fault".into(),
            _ => format!("{faults} faults"),
        };
        output::print(format_args!(
            "{found} in {} runs, {} ticks in all",
            report.runs, report.ticks
        ))?;
        Ok(if faults == 0 { Status::Success } else { Status::Failed })
    }
}
