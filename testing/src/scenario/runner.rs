//! Running one scenario file from end to end.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use gamma_levels::{AppError, Diagnostics, Note};
use gamma_output::{Kind, Output};

use super::Scenario;
use super::bless::{BlessError, Blessing};
use super::find::Project;
use super::games::{GameCache, GameSource};
use super::mismatch::{Figure, Mismatch};
use super::sharing::FileUsers;
use crate::inspect::catch_panic;

/// How many of a scenario's mismatches are shown.
const SHOWN_MISMATCHES: usize = 5;

/// Runs scenarios, on any number of threads. Those that share a level load it once.
pub struct Runner {
    games: GameCache,
    users: FileUsers,
    blesses: bool,
    makes_pages: bool,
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
    /// The HTML of a page for each of the solver's answers, [if asked for](Runner::with_pages).
    pub pages: Vec<String>,
}

impl Runner {
    /// With `blesses`, a scenario that fails is rewritten to pass, if that keeps its meaning.
    pub fn new(source: impl GameSource + 'static, blesses: bool) -> Self {
        Self {
            games: GameCache::new(source),
            blesses,
            users: FileUsers::default(),
            makes_pages: false,
        }
    }

    /// Sets whether outcomes have [pages](Outcome::pages).
    pub fn with_pages(self, makes_pages: bool) -> Self {
        Self { makes_pages, ..self }
    }

    /// Reads a scenario, its level and its tape, and gives the notes on the scenario. It does not run it.
    pub fn check(&self, path: &Path) -> Result<Vec<Note>, AppError> {
        let Scenario { run, notes, .. } = Scenario::read(path, &self.games)?;
        if let Some(run) = run {
            run.solvables.iter().try_for_each(|it| it.check(&run.game))?;
            run.soft_locks.iter().try_for_each(|it| it.check(&run.game))?;
        }
        Ok(notes)
    }

    /// Runs one scenario, and leaves pictures beside it if it fails.
    pub fn run(&self, path: &Path) -> Outcome {
        let start = Instant::now();
        let outcome = match catch_panic(|| self.run_or_bless(path)) {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(AppError::Diagnostics(found))) => Outcome::invalid(&found, &Project::of(path)),
            Ok(Err(error)) => Outcome::in_a_line(Verdict::Invalid, error.to_string()),
            Err(panic) => Outcome::in_a_line(Verdict::Failed, panic),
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

    fn run_or_bless(&self, path: &Path) -> Result<Outcome, AppError> {
        let mut scenario = Scenario::read(path, &self.games)?;
        let mut mismatches = scenario.mismatches()?;
        let (mut lines, mut verdict) = (Vec::new(), Verdict::Passed);
        if self.blesses && !mismatches.is_empty() {
            let blessed = Blessing::new(&self.games, &self.users).bless(scenario, &mismatches);
            scenario = Scenario::read(path, &self.games)?;
            match blessed {
                Ok(changes) => {
                    (mismatches, verdict) = (scenario.mismatches()?, Verdict::Blessed);
                    lines = [changes, scenario.notes_on_outside_files()].concat();
                }
                Err(BlessError::Declined(why)) => lines.push(format!("note: not blessed: {why}")),
                Err(BlessError::Other(error)) => return Err(error),
            }
        }
        scenario.remove_old_pictures();
        let pages = scenario.run.iter().find(|_| self.makes_pages).map(|run| run.pages());
        let pages = pages.transpose()?.unwrap_or_default();
        if mismatches.is_empty() {
            return Ok(Outcome { verdict, details: lines.join("\n"), pages, ..Outcome::default() });
        }
        let mut outcome = Outcome { pages, ..scenario.failed(mismatches) };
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
        let figures = catch_panic(explain).ok().flatten().unwrap_or_default();
        let shown = mismatches.iter().take(SHOWN_MISMATCHES).map(|it| it.diagnostic.with_source());
        let mut lines = vec![Vec::from_iter(shown).join("\n\n")];
        if mismatches.len() > SHOWN_MISMATCHES {
            lines.push(format!("and {} more", mismatches.len() - SHOWN_MISMATCHES));
        }
        lines.extend(mismatches[0].rules.iter().map(|rules| format!("note: {rules}")));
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
        let project = Project::of(self.path());
        let files = self.run.iter().flat_map(|run| &run.level.files);
        let note =
            |file: &PathBuf| format!("note: this draws on `{}`, outside {project}", file.display());
        files.filter(|file| !project.holds(file)).map(note).collect()
    }

    /// A picture of an earlier failure would mislead.
    fn remove_old_pictures(&self) {
        let goldens = self.run.iter().flat_map(|run| &run.goldens);
        let diagram = Figure::diagram_path(self.path());
        for picture in goldens.flat_map(|golden| golden.failure_paths()).chain([diagram]) {
            self.picture_at(&picture).into_iter().for_each(Output::remove);
        }
    }

    fn picture_at(&self, path: &Path) -> Result<Output, AppError> {
        let inputs = self.run.as_ref().map_or(&[][..], |run| &run.level.files);
        Output::by_default(path, Kind::Picture, inputs)
    }
}

impl Outcome {
    /// A mistake quotes its file, and a stranger's scenario can name any file as its level or its tape.
    fn invalid(found: &Diagnostics, project: &Project) -> Self {
        if let Some(file) = found.iter().map(|it| it.place.path()).find(|it| !project.holds(it)) {
            let why = format!("which is not shown since the file is outside {project}");
            let line = format!("`{}` has a mistake, {why}; `gamma check` shows it", file.display());
            return Self::in_a_line(Verdict::Invalid, line);
        }
        let headline = found.iter().take(1).map(ToString::to_string).collect();
        Self { verdict: Verdict::Invalid, headline, details: found.to_string(), ..Self::default() }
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
pub fn try_scenario(runner: &Runner, path: &Path) -> Result<(), AppError> {
    let scenario = Scenario::read(path, &runner.games)?;
    let is_long = |run: &super::Run| {
        run.ticks > 300 || run.soft_locks.is_some() || run.solvables.len() + run.goldens.len() > 0
    };
    let is_short = !scenario.run.as_ref().is_some_and(is_long);
    if is_short && scenario.mismatches()?.iter().all(|it| it.goal().is_none()) {
        let Outcome { verdict, details, .. } = runner.run(path);
        assert!(verdict != Verdict::Invalid, "blessing made a mistake: {details}");
    }
    Ok(())
}
