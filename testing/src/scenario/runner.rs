//! Running one scenario file from end to end.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use gamma_levels::{Diagnostics, Note};
use gamma_output::{Kind, Output, OutputError};

use super::Scenario;
use super::bless::BlessError;
use super::find::Project;
use super::games::{GameCache, GameSource};
use super::mismatch::{Figure, Mismatch};
use super::sharing::FileUsers;
use crate::TestError;
use crate::inspect::panic_text;

/// How many of a scenario's mismatches are shown.
const SHOWN_MISMATCHES: usize = 5;

/// Runs scenarios, on any number of threads. Those that share a level load it once.
pub struct Runner {
    games: GameCache,
    users: FileUsers,
    blesses: bool,
}

/// The result of a scenario. Later variants are worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Everything was as expected.
    #[default]
    Passed,
    /// It passes now that it has been rewritten.
    Blessed,
    /// The solver ran out of time or memory.
    Undecided,
    /// Something was not as expected.
    Failed,
    /// It has mistakes, and could not be run.
    Invalid,
}

/// The result of one scenario, with what went wrong or was changed.
#[derive(Default)]
pub struct Outcome {
    pub(crate) path: PathBuf,
    /// Whether it passed.
    pub verdict: Verdict,
    pub(crate) time: Duration,
    /// The first thing that went wrong, in a line.
    pub(crate) headline: String,
    /// Everything that went wrong, with its source text.
    pub details: String,
    pub(super) figures: Vec<Figure>,
}

impl Runner {
    /// With `blesses`, a scenario that fails is rewritten to pass, if that keeps its meaning.
    pub fn new(source: impl GameSource + 'static, blesses: bool) -> Self {
        Self { games: GameCache::new(source), blesses, users: FileUsers::default() }
    }

    /// Reads a scenario, its level and its tape, and gives the notes on the scenario. It does not run it.
    pub fn check(&self, path: &Path) -> Result<Vec<Note>, TestError> {
        Ok(Scenario::read(path, &self.games)?.notes)
    }

    /// Runs one scenario, and leaves pictures beside it if it fails.
    pub fn run(&self, path: &Path) -> Outcome {
        let start = Instant::now();
        let outcome = match catch_unwind(AssertUnwindSafe(|| self.run_or_bless(path))) {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(TestError::Diagnostics(diagnostics))) => {
                Outcome::invalid(&diagnostics, &Project::of(path))
            }
            Ok(Err(error)) => Outcome::in_a_line(Verdict::Invalid, error.to_string()),
            Err(panic) => Outcome::in_a_line(
                Verdict::Failed,
                format!("the game panicked: {}", panic_text(&*panic)),
            ),
        };
        Outcome { path: path.to_owned(), time: start.elapsed(), ..outcome }
    }

    /// Runs them all on `jobs` threads. These are not rayon's, which the solver needs for itself.
    pub fn run_all(&self, paths: &[PathBuf], jobs: usize) -> Vec<Outcome> {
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

    fn run_or_bless(&self, path: &Path) -> Result<Outcome, TestError> {
        let mut scenario = Scenario::read(path, &self.games)?;
        let (mut mismatches, mut lines, mut verdict) =
            (scenario.mismatches()?, Vec::new(), Verdict::Passed);
        if self.blesses && !mismatches.is_empty() {
            let blessed = scenario.bless(&mismatches, &self.games, &self.users);
            scenario = Scenario::read(path, &self.games)?;
            match blessed {
                Ok(changes) => {
                    (mismatches, lines, verdict) =
                        (scenario.mismatches()?, changes, Verdict::Blessed);
                    lines.extend(scenario.notes_on_outside_files());
                }
                Err(BlessError::Declined(why)) => lines.push(format!("note: not blessed: {why}")),
                Err(BlessError::Other(error)) => return Err(error),
            }
        }
        scenario.remove_old_pictures();
        if mismatches.is_empty() {
            return Ok(Outcome { verdict, details: lines.join("\n"), ..Outcome::default() });
        }
        let mut outcome = scenario.failed(mismatches);
        if verdict == Verdict::Blessed {
            lines.insert(0, "note: it fails even after these changes:".into());
        }
        outcome.details.extend(lines.iter().map(|line| format!("\n{line}")));
        Ok(outcome)
    }
}

impl Scenario {
    fn failed(&self, mut mismatches: Vec<Mismatch>) -> Outcome {
        // A game that panics may do so again; its mismatches still stand.
        let explain = || self.run.as_ref()?.explain(&mut mismatches).ok();
        let figures = catch_unwind(AssertUnwindSafe(explain)).ok().flatten().unwrap_or_default();
        let shown = mismatches.iter().take(SHOWN_MISMATCHES).map(|it| it.diagnostic.with_source());
        let mut lines = vec![Vec::from_iter(shown).join("\n\n")];
        if mismatches.len() > SHOWN_MISMATCHES {
            lines.push(format!("and {} more", mismatches.len() - SHOWN_MISMATCHES));
        }
        for Figure { caption, path, png } in &figures {
            let Some(path) = path else { continue };
            lines.push(match self.picture_at(path).and_then(|file| file.write(png)) {
                Ok(()) => format!("picture: {} ({caption})", path.display()),
                Err(error) => format!("note: {error}"),
            });
        }
        lines.extend(figures.first().into_iter().flat_map(|_| self.notes_on_outside_files()));
        let is_undecided = mismatches.iter().all(|it| it.is_undecided);
        let verdict = if is_undecided { Verdict::Undecided } else { Verdict::Failed };
        let first = &mismatches[0].diagnostic;
        let headline = format!("{}: {}", first.place, first.message);
        Outcome { verdict, headline, details: lines.join("\n"), figures, ..Outcome::default() }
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
        let diagram = Figure::diagram_path(self.file.path());
        for picture in goldens.flat_map(|golden| golden.failure_paths()).chain([diagram]) {
            self.picture_at(&picture).into_iter().for_each(Output::remove);
        }
    }

    fn picture_at(&self, path: &Path) -> Result<Output, OutputError> {
        let inputs = self.run.as_ref().map_or(&[][..], |run| &run.level.files);
        Output::by_default(path, Kind::Picture, inputs)
    }
}

impl Outcome {
    /// A mistake quotes its file, and a stranger's scenario can name any file as its level or its tape.
    fn invalid(diagnostics: &Diagnostics, project: &Project) -> Self {
        if let Some(file) =
            diagnostics.iter().map(|it| it.place.path()).find(|it| !project.holds(it))
        {
            let line = format!(
                "`{}` has a mistake, which is not shown since the file is outside {project}; `gamma check` shows it",
                file.display()
            );
            return Self::in_a_line(Verdict::Invalid, line);
        }
        Self {
            verdict: Verdict::Invalid,
            headline: diagnostics.iter().take(1).map(ToString::to_string).collect(),
            details: diagnostics.to_string(),
            ..Self::default()
        }
    }

    fn in_a_line(verdict: Verdict, line: String) -> Self {
        Self { verdict, details: format!("error: {line}"), headline: line, ..Self::default() }
    }

    /// Its path, the same on every system.
    pub fn name(&self) -> String {
        super::find::portable(&self.path)
    }
}

/// Reads a scenario. Unless that would rightly take long, it also plays, explains and blesses it.
#[cfg(feature = "fuzzing")]
pub fn try_scenario(
    source: &(impl GameSource + Clone + 'static),
    path: &Path,
) -> Result<(), TestError> {
    let games = GameCache::new(source.clone());
    let scenario = Scenario::read(path, &games)?;
    let is_long = |run: &super::Run| run.ticks > 300 || run.solvables.len() + run.goldens.len() > 0;
    if scenario.run.as_ref().is_some_and(is_long) {
        return Ok(());
    }
    let mut mismatches = scenario.mismatches()?;
    scenario.run.iter().try_for_each(|run| run.explain(&mut mismatches).map(drop))?;
    mismatches.iter().for_each(|mismatch| drop(mismatch.diagnostic.with_source()));
    if !mismatches.is_empty() && mismatches.iter().all(|it| it.goal().is_none()) {
        let is_blessed = scenario.bless(&mismatches, &games, &FileUsers::default()).is_ok();
        let read = Scenario::read(path, &games);
        assert!(!is_blessed || read.is_ok(), "blessing made a mistake: {}", read.err().unwrap());
    }
    Ok(())
}
