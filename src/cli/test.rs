//! `gamma test`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use gamma_output::{Kind, Output, check_distinct};
use gamma_testing::scenario::{self, Outcome, Runner, Verdict, report};

use super::Status;
use crate::output::{self, outln};
use crate::{App, AppError};

/// Runs scenario files
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Scenario files, or folders to search for *.test.toml [default: this folder and the game's]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Rewrites the exact values, trajectories and pictures that failed, and solves again a tape that no longer finishes
    #[arg(long)]
    bless: bool,
    /// Runs only the scenarios that have this in their path; may be repeated
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Runs one share of the scenarios, such as 2/4 on the second of four machines
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
    /// How many to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Names the scenarios, and runs none
    #[arg(long)]
    list: bool,
    /// Writes the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Writes the results as one web page, pictures included, with a page beside it for each of the solver's answers
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        let (start, paths) = (Instant::now(), self.choose(app)?);
        if self.list {
            paths.iter().try_for_each(|path| outln!("{}", path.display()))?;
            return Ok(Status::Success);
        }
        // No level, tape or picture is a report, so its kind alone keeps each of them safe.
        let report = |path: &Option<PathBuf>, kind| {
            path.as_deref().map(|path| Output::new(path, kind, &paths)).transpose()
        };
        check_distinct(&[&self.junit, &self.html])?;
        let (junit, html) = (report(&self.junit, Kind::Junit)?, report(&self.html, Kind::Html)?);
        let jobs = self.jobs.or(std::thread::available_parallelism().ok());
        let runner = Runner::new(app.clone(), self.bless).with_pages(html.is_some());
        let outcomes = runner.run_all(&paths, jobs.map_or(1, NonZeroUsize::get));
        outcomes.iter().try_for_each(show)?;
        outln!("{} in {:.2} s", report::tally(&outcomes), start.elapsed().as_secs_f64())?;
        junit.iter().try_for_each(|file| file.write(report::junit(&outcomes)))?;
        html.iter().try_for_each(|file| write_html(file, &outcomes))?;
        Ok(match outcomes.iter().map(|outcome| outcome.verdict).max().unwrap_or_default() {
            Verdict::Passed | Verdict::Blessed => Status::Success,
            Verdict::Undecided => Status::Undecided,
            Verdict::Failed => Status::Failed,
            Verdict::Invalid => Status::BadInput,
        })
    }

    fn choose(&self, app: &App) -> Result<Vec<PathBuf>, AppError> {
        let own = app.on_disk(None).filter(|path| path.is_dir() && *path != ".");
        let usual: Vec<_> = [".".into()].into_iter().chain(own.map(PathBuf::from)).collect();
        let mut paths = scenario::find(if self.paths.is_empty() { &usual } else { &self.paths })?;
        let found = paths.len();
        paths.retain(|path| {
            let name = scenario::portable(path).to_lowercase();
            self.filter.is_empty()
                || self.filter.iter().any(|text| name.contains(&text.to_lowercase()))
        });
        if paths.is_empty() {
            return Err(format!("none of the {found} scenarios matches the filter").into());
        }
        let (share, shares) = self.shard.unwrap_or((1, 1));
        Ok(paths.into_iter().skip(share - 1).step_by(shares).collect())
    }
}

fn show(outcome: &Outcome) -> Result<(), AppError> {
    let (name, details) = (outcome.name(), &outcome.details);
    match outcome.verdict {
        Verdict::Passed => Ok(()),
        Verdict::Blessed => outln!("blessed {name}\n{details}"),
        Verdict::Invalid => {
            output::remark(format_args!("{details}\n"));
            outln!("INVALID {name}")
        }
        verdict => {
            outln!("{} {name}\n{details}\n", verdict.word().to_uppercase())
        }
    }
}

/// Writes the report, and beside it the solver's pages: `report.1.html` and so on for `report.html`.
fn write_html(file: &Output, outcomes: &[Outcome]) -> Result<(), AppError> {
    let path_of = |number: usize| file.path().with_extension(format!("{number}.html"));
    for (number, page) in (1..).zip(outcomes.iter().flat_map(|it| &it.pages)) {
        Output::by_default(&path_of(number), Kind::Html, &[])?.write(page)?;
    }
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    file.write(report::html_with_links(outcomes, |number| Some(name(&path_of(number)))))
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    match text.split_once('/').map(|(share, shares)| (share.parse(), shares.parse())) {
        Some((Ok(share), Ok(shares))) if (1..=shares).contains(&share) => Ok((share, shares)),
        _ => Err("a shard is K/N, where K is from 1 to N"),
    }
}
