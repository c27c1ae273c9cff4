//! Running one scenario file from end to end.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use gamma_levels::Diagnostics;
use gamma_output::{Kind, Output, OutputError};

use super::bless::BlessError;
use super::explain::{Exhibit, golden_paths, sketch_path};
use super::find::Project;
use super::miss::Miss;
use super::play::panic_text;
use super::sharing::FileUsers;
use super::{Opened, Scenario};
use crate::{App, AppError};

/// How many games stay loaded for the scenarios that follow.
const KEPT_GAMES: usize = 32;
/// How many of a scenario's misses are shown.
const SHOWN_MISSES: usize = 5;

/// Runs scenarios, on any number of threads. Those that share a level load it once.
pub(crate) struct Runner {
    pub(super) app: App,
    blesses: bool,
    games: Mutex<HashMap<Option<PathBuf>, Arc<Opened>>>,
    users: Mutex<FileUsers>,
}

/// How a scenario fared. Later ones are worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    #[default]
    Passed,
    /// It passes now that it has been rewritten.
    Blessed,
    /// The solver ran out of time or memory.
    Undecided,
    Failed,
    /// It has mistakes, and could not be run.
    Invalid,
}

/// All that there is to say of one scenario.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) path: PathBuf,
    pub(crate) verdict: Verdict,
    pub(crate) time: Duration,
    /// The first thing that went wrong, in a line.
    pub(crate) headline: String,
    /// Everything that went wrong, with its source text.
    pub(crate) details: String,
    pub(crate) exhibits: Vec<Exhibit>,
}

impl Runner {
    pub(crate) fn new(app: &App, blesses: bool) -> Self {
        Self { app: app.clone(), blesses, games: Mutex::default(), users: Mutex::default() }
    }

    pub(super) fn open(&self, path: Option<&Path>) -> Result<Arc<Opened>, AppError> {
        let games = || self.games.lock().unwrap_or_else(PoisonError::into_inner);
        let key = path.map(Path::to_owned);
        if let Some(opened) = games().get(&key) {
            return Ok(opened.clone());
        }
        let (loaded, files) = self.app.open_listing(path)?;
        let opened = Opened::new(loaded, files, &self.app);
        let mut games = games();
        if games.len() >= KEPT_GAMES {
            games.clear();
        }
        games.insert(key, opened.clone());
        Ok(opened)
    }

    pub(crate) fn run(&self, path: &Path) -> Outcome {
        let start = Instant::now();
        let outcome = match catch_unwind(AssertUnwindSafe(|| self.judge(path))) {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(AppError::Diagnostics(mistakes))) => {
                Outcome::invalid(&mistakes, &Project::of(path))
            }
            Ok(Err(failure)) => Outcome::in_a_line(Verdict::Invalid, failure.to_string()),
            Err(panic) => Outcome::in_a_line(
                Verdict::Failed,
                format!("the game panicked: {}", panic_text(&*panic)),
            ),
        };
        Outcome { path: path.to_owned(), time: start.elapsed(), ..outcome }
    }

    /// Runs them all on `jobs` threads. These are not rayon's, which the solver needs for itself.
    pub(crate) fn run_all(&self, paths: &[PathBuf], jobs: usize) -> Vec<Outcome> {
        let (next, outcomes) =
            (AtomicUsize::new(0), Vec::from_iter(paths.iter().map(|_| OnceLock::new())));
        let work = || {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for turn in turns.take_while(|&turn| turn < paths.len()) {
                outcomes[turn].get_or_init(|| self.run(&paths[turn]));
            }
        };
        thread::scope(|scope| {
            (1..jobs.min(paths.len())).for_each(|_| drop(scope.spawn(work)));
            work();
        });
        outcomes.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    fn judge(&self, path: &Path) -> Result<Outcome, AppError> {
        let mut scenario = Scenario::read(path, self)?;
        let (mut misses, mut lines, mut verdict) =
            (scenario.misses()?, Vec::new(), Verdict::Passed);
        if self.blesses && !misses.is_empty() {
            let blessed = scenario.bless(&misses, self);
            scenario = Scenario::read(path, self)?;
            match blessed {
                Ok(changes) => {
                    (misses, lines, verdict) = (scenario.misses()?, changes, Verdict::Blessed);
                    lines.extend(scenario.notes_on_outside_files());
                }
                Err(BlessError::Declined(why)) => lines.push(format!("note: not blessed: {why}")),
                Err(BlessError::Other(error)) => return Err(error),
            }
        }
        scenario.remove_old_pictures();
        if misses.is_empty() {
            return Ok(Outcome { verdict, details: lines.join("\n"), ..Outcome::default() });
        }
        let mut outcome = scenario.failed(misses);
        if verdict == Verdict::Blessed {
            lines.insert(0, "note: it fails even after these changes:".into());
        }
        outcome.details.extend(lines.iter().map(|line| format!("\n{line}")));
        Ok(outcome)
    }

    /// A scenario other than `scenario` that uses `file` as its tape or as a golden picture.
    pub(super) fn other_user_of(&self, file: &Path, scenario: &Path) -> Option<PathBuf> {
        self.users.lock().unwrap_or_else(PoisonError::into_inner).other_than(scenario, file)
    }
}

impl Scenario {
    fn failed(&self, mut misses: Vec<Miss>) -> Outcome {
        // A game that panics may do so again; its misses still stand.
        let explain = || self.run.as_ref()?.explain(&mut misses).ok();
        let exhibits = catch_unwind(AssertUnwindSafe(explain)).ok().flatten().unwrap_or_default();
        let shown: Vec<_> =
            misses.iter().take(SHOWN_MISSES).map(|it| it.mistake.with_source()).collect();
        let mut lines = vec![shown.join("\n\n")];
        if misses.len() > SHOWN_MISSES {
            lines.push(format!("and {} more", misses.len() - SHOWN_MISSES));
        }
        lines.extend(self.leave_pictures(&exhibits));
        Outcome {
            verdict: if misses.iter().all(Miss::is_undecided) {
                Verdict::Undecided
            } else {
                Verdict::Failed
            },
            headline: format!("{}: {}", misses[0].mistake.place, misses[0].mistake.message),
            details: lines.join("\n"),
            exhibits,
            ..Outcome::default()
        }
    }

    /// Writes them, and gives what there is to say of that.
    fn leave_pictures(&self, exhibits: &[Exhibit]) -> Vec<String> {
        let write = |Exhibit { caption, path, png, .. }: &Exhibit| match self
            .picture_at(path)
            .and_then(|file| file.write(png))
        {
            Ok(()) => format!("picture: {} ({caption})", path.display()),
            Err(failure) => format!("note: {failure}"),
        };
        let notes = exhibits.iter().take(1).flat_map(|_| self.notes_on_outside_files());
        exhibits.iter().filter(|exhibit| exhibit.is_new).map(write).chain(notes).collect()
    }

    /// Whoever passes on a picture should know if it shows more than the project.
    fn notes_on_outside_files(&self) -> Vec<String> {
        let project = Project::of(self.file.path());
        let files = self.run.iter().flat_map(|run| &run.level.files);
        let note =
            |file: &PathBuf| format!("note: this draws on `{}`, outside {project}", file.display());
        files.filter(|file| !project.holds(file)).map(note).collect()
    }

    /// A picture of an earlier failure would mislead.
    fn remove_old_pictures(&self) {
        let goldens = self.run.iter().flat_map(|run| &run.goldens);
        for picture in goldens
            .flat_map(|golden| golden_paths(golden.file()))
            .chain([sketch_path(self.file.path())])
        {
            self.picture_at(&picture).into_iter().for_each(Output::remove);
        }
    }

    fn picture_at(&self, path: &Path) -> Result<Output, OutputError> {
        Output::by_default(
            path,
            Kind::Picture,
            self.run.as_ref().map_or(&[], |run| &run.level.files),
        )
    }
}

impl Outcome {
    /// A mistake quotes its file, and a stranger's scenario can name any file as its level or its tape.
    fn invalid(mistakes: &Diagnostics, project: &Project) -> Self {
        if let Some(file) = mistakes.iter().map(|it| it.place.path()).find(|it| !project.holds(it))
        {
            let line = format!(
                "`{}` has a mistake, which is not shown since the file is outside {project}; `gamma check` shows it",
                file.display()
            );
            return Self::in_a_line(Verdict::Invalid, line);
        }
        Self {
            verdict: Verdict::Invalid,
            headline: mistakes.iter().take(1).map(ToString::to_string).collect(),
            details: mistakes.to_string(),
            ..Self::default()
        }
    }

    fn in_a_line(verdict: Verdict, line: String) -> Self {
        Self { verdict, details: format!("error: {line}"), headline: line, ..Self::default() }
    }

    /// Its path, the same on every system.
    pub(crate) fn name(&self) -> String {
        super::find::portable(&self.path)
    }
}

/// Reads a scenario. Unless that would rightly take long, it also plays, explains and blesses it.
#[cfg(feature = "fuzzing")]
pub fn try_scenario(app: &App, path: &Path) -> Result<(), AppError> {
    let scenario = Scenario::read(path, &Runner::new(app, false))?;
    let is_long = |run: &super::Run| run.ticks > 300 || run.solvables.len() + run.goldens.len() > 0;
    if scenario.run.as_ref().is_some_and(is_long) {
        return Ok(());
    }
    let mut misses = scenario.misses()?;
    scenario.run.iter().try_for_each(|run| run.explain(&mut misses).map(drop))?;
    misses.iter().for_each(|miss| drop(miss.mistake.with_source()));
    if !misses.is_empty() && misses.iter().all(|it| it.goal().is_none()) {
        let is_blessed = scenario.bless(&misses, &Runner::new(app, true)).is_ok();
        let read = Scenario::read(path, &Runner::new(app, false));
        assert!(!is_blessed || read.is_ok(), "blessing made a mistake: {}", read.err().unwrap());
    }
    Ok(())
}
