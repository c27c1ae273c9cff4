//! `--bless`: rewriting a scenario so that it expects what happened.
//!
//! Blessing is all or nothing. If any difference has no [`Fix`], no file is written.

use std::path::PathBuf;
use std::sync::Arc;

use gamma_levels::{
    AppError, Diagnostic, Node, Tape, TextFile, game_above, has_extension, resolve,
};
use gamma_output::{Kind, Output, encode_png, unused_path};
use gamma_solver::{Answer, Goal};

use self::BlessError::Declined;
use super::find::{Project, stem};
use super::games::GameCache;
use super::mismatch::{Edit, Fix, Mismatch};
use super::record::inputs_text;
use super::sharing::FileUsers;
use super::solvable::{USUAL_TIME, solve};
use super::{Run, Scenario};
use crate::inspect::quoted;

/// Why a scenario was not blessed.
pub(super) enum BlessError {
    /// Blessing would change what the scenario means, or what another one does. It still fails.
    Declined(String),
    /// A file could not be read or written.
    Other(AppError),
}

impl From<AppError> for BlessError {
    fn from(error: AppError) -> Self {
        Self::Other(error)
    }
}

/// Gathers all that blessing one scenario will write, and then writes it.
pub(super) struct Blessing<'a> {
    games: &'a GameCache,
    users: &'a FileUsers,
    edits: Vec<Edit>,
    /// Each with a few words on what it holds.
    files: Vec<(Output, Vec<u8>, String)>,
}

impl<'a> Blessing<'a> {
    pub(super) fn new(games: &'a GameCache, users: &'a FileUsers) -> Self {
        Self { games, users, edits: Vec::new(), files: Vec::new() }
    }

    /// Rewrites the scenario's files so that it passes, and gives a line for each change.
    pub(super) fn bless(
        mut self,
        mut scenario: Scenario,
        found: &[Mismatch],
    ) -> Result<Vec<String>, BlessError> {
        let goal = found.iter().filter_map(Mismatch::goal).min_by_key(|goal| **goal != Goal::End);
        if let (Some(goal), Some(run)) = (goal, &mut scenario.run) {
            self.solve_again(run, scenario.document.root(), goal)?;
            self.store_tape(run, scenario.document.root())?;
            self.fix(&scenario, &scenario.mismatches()?, "with a new tape from the solver, ")?;
        } else {
            self.fix(&scenario, found, "")?;
        }
        Ok(self.write(scenario.document.root().file())?)
    }

    /// Takes a new tape from the solver, and postpones whatever would come before its end.
    fn solve_again(&mut self, run: &mut Run, root: Node, goal: &Goal) -> Result<(), BlessError> {
        let Ok(Answer::Solved(way)) = solve(&run.game, goal, USUAL_TIME) else {
            return Err(Declined("the solver found no way to the goal".into()));
        };
        run.tape = Tape::from_iter(way.inputs);
        let (end, stated) = (run.tape.ticks(), root.get("ticks"));
        self.edits.extend(run.claims.iter_mut().filter_map(|claim| claim.postpone_finish(end)));
        let too_few = stated.filter(|_| run.ticks < end);
        self.edits.extend(too_few.map(|ticks| Edit::new(&ticks.place(), "`ticks`", end)));
        run.ticks = end.max(if stated.is_some() { run.ticks } else { run.latest_tick });
        Ok(())
    }

    /// Puts the tape where the old one was. If another scenario plays that file, this one gets its own.
    fn store_tape(&mut self, run: &Run, root: Node) -> Result<(), BlessError> {
        let (scenario, text) = (root.file().path(), run.tape.to_text(&run.game));
        if let Some(inputs) = root.get("inputs") {
            let is_json = has_extension(scenario, "json");
            let text = if is_json { quoted(&text) } else { inputs_text(&run.tape, &run.game) };
            self.edits.push(Edit::new(&inputs.place(), "`inputs`", text));
            return Ok(());
        }
        let tape = root.get("tape").and_then(|it| Some((it, resolve(scenario, it.text()?))));
        let Some((tape, mut file)) = tape.filter(|it| Project::of(scenario).holds(&it.1)) else {
            let why = "a new tape needs `inputs`, or a `tape` in this project, to go in";
            return Err(Declined(why.into()));
        };
        let mut what = format!("a new tape of {} ticks from the solver", run.tape.ticks());
        if let Some(other) = self.users.other_than(scenario, &file) {
            what += &format!(", since `{}` plays `{}` too", other.display(), file.display());
            file = unused_path(|number| match number {
                1 => scenario.with_file_name(format!("{}.tape", stem(scenario))),
                _ => scenario.with_file_name(format!("{}-{number}.tape", stem(scenario))),
            });
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            self.edits.push(Edit::new(&tape.place(), "`tape`", quoted(&name)));
        }
        let output = Output::new(&file, Kind::Tape(run.game.clone()), &run.level.files)?;
        self.files.push((output, text.into_bytes(), what));
        Ok(())
    }

    /// Takes each mismatch's fix. `context` begins the reason for declining.
    fn fix(
        &mut self,
        scenario: &Scenario,
        found: &[Mismatch],
        context: &str,
    ) -> Result<(), BlessError> {
        let decline = |why: String| Err(Declined(format!("{context}{why}")));
        for Mismatch { fix, diagnostic: Diagnostic { place, message, .. }, .. } in found {
            match fix {
                Some(Fix::Text(edit)) => self.edits.push(edit.clone()),
                Some(Fix::Picture(file, actual)) => {
                    let kind = Kind::Golden(actual.width(), actual.height());
                    let output = Output::new(file, kind, &self.protected_files(scenario))?;
                    if let Some(other) = self.users.other_than(scenario.path(), file) {
                        let shared = format!("`{}` uses `{}` too", other.display(), file.display());
                        return decline(shared + "; give each its own `file`, or delete it");
                    }
                    self.files.push((output, encode_png(actual), "a new picture".into()));
                }
                _ => return decline(format!("only a person can fix {place}: {message}")),
            }
        }
        Ok(())
    }

    /// The files of the scenario's level, and of the game in whose folder it is: those may differ.
    fn protected_files(&self, scenario: &Scenario) -> Vec<PathBuf> {
        let around = game_above(scenario.path()).and_then(|it| self.games.open(Some(&it)).ok());
        let opened = scenario.run.iter().map(|run| &run.level).chain(&around);
        opened.flat_map(|game| &game.files).cloned().collect()
    }

    fn write(self, file: &Arc<TextFile>) -> Result<Vec<String>, AppError> {
        let Self { mut edits, files, .. } = self;
        edits.sort_by_key(|edit| edit.place.bytes().map(|bytes| bytes.start));
        let scenario = Output::new(file.path(), Kind::Scenario(file.clone()), &[])?;
        let text = splice(file.text(), &edits);
        let rewritten = (!edits.is_empty()).then_some((&scenario, text.as_bytes()));
        Output::write_together(files.iter().map(|(to, bytes, _)| (to, &**bytes)).chain(rewritten))?;

        let of_edits = edits.iter().map(|edit| edit.describe(file.text()));
        let of_files = files.iter().map(|(to, _, what)| format!("{}: {what}", to.path().display()));
        Ok(of_edits.chain(of_files).map(|line| format!("  {line}")).collect())
    }
}

/// Applies edits that are in order. Only the values' bytes change, so comments and layout stay.
fn splice(old: &str, edits: &[Edit]) -> String {
    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let (mut new, mut done) = (String::new(), 0);
    for (bytes, edit) in edits.iter().filter_map(|edit| Some((edit.place.bytes()?, edit))) {
        new += &old[done..bytes.start];
        new += &edit.text.replace('\n', line_end);
        done = bytes.end;
    }
    new + &old[done..]
}
