//! `--bless`: rewriting a scenario so that it expects what happened.
//!
//! Blessing is all or nothing. If any difference has no [`Fix`], no file is written.

use std::path::{Path, PathBuf};

use gamma_levels::{Tape, game_above};
use gamma_output::{Kind, Output, encode_png};
use gamma_solver::{Answer, Goal};

use super::find::{Project, stem};
use super::games::GameCache;
use super::mismatch::{Edit, Fix, Mismatch};
use super::record::inputs_text;
use super::sharing::FileUsers;
use super::solvable::{USUAL_TIME, solve};
use super::{Run, Scenario, TapeSource};
use crate::TestError;
use crate::inspect::FieldValue;

/// Why a scenario was not blessed.
pub(super) enum BlessError {
    /// Blessing would change what the scenario means, or what another one does. It still fails.
    Declined(String),
    /// A file could not be read or written.
    Other(TestError),
}

impl<E: Into<TestError>> From<E> for BlessError {
    fn from(error: E) -> Self {
        Self::Other(error.into())
    }
}

/// All that blessing one scenario will write.
#[derive(Default)]
struct Changes {
    edits: Vec<Edit>,
    /// Each with a few words on what it holds.
    files: Vec<(Output, Vec<u8>, String)>,
}

impl Scenario {
    /// Rewrites the scenario's files so that it passes, and gives a line for each change.
    pub(super) fn bless(
        mut self,
        mismatches: &[Mismatch],
        games: &GameCache,
        users: &FileUsers,
    ) -> Result<Vec<String>, BlessError> {
        let goal =
            mismatches.iter().filter_map(Mismatch::goal).min_by_key(|goal| **goal != Goal::End);
        let (Some(goal), Some(run)) = (goal, &mut self.run) else {
            return self.fix(mismatches, Changes::default(), games, users);
        };
        let mut changes = Changes { edits: run.solve_again(goal)?, ..Changes::default() };
        run.store_tape(&mut changes, users)?;
        self.fix(&self.mismatches()?, changes, games, users).map_err(|error| match error {
            BlessError::Declined(why) => {
                BlessError::Declined(format!("with a new tape from the solver, {why}"))
            }
            other => other,
        })
    }

    fn fix(
        &self,
        mismatches: &[Mismatch],
        mut changes: Changes,
        games: &GameCache,
        users: &FileUsers,
    ) -> Result<Vec<String>, BlessError> {
        let path = self.file.path();
        for Mismatch { fix, diagnostic, .. } in mismatches {
            match fix {
                Some(Fix::Text(edit)) => changes.edits.push(edit.clone()),
                Some(Fix::Picture(file, actual)) => {
                    let kind = Kind::Golden(actual.width(), actual.height());
                    let output = Output::new(file, kind, &self.protected_files(games))?;
                    if let Some(other) = users.other_than(path, file) {
                        let (file, other) = (file.display(), other.display());
                        return Err(BlessError::Declined(format!(
                            "`{other}` uses `{file}` too; give each its own `file`, or delete it"
                        )));
                    }
                    changes.files.push((output, encode_png(actual), "a new picture".into()));
                }
                _ => {
                    let (place, message) = (&diagnostic.place, &diagnostic.message);
                    let why = format!("only a person can fix {place}: {message}");
                    return Err(BlessError::Declined(why));
                }
            }
        }
        let Changes { mut edits, files } = changes;
        edits.sort_by_key(|edit| edit.place.bytes().map(|bytes| bytes.start));
        let scenario = Output::new(path, Kind::Scenario(self.file.clone()), &[])?;
        let text = splice(self.file.text(), &edits);
        let rewritten = (!edits.is_empty()).then_some((&scenario, text.as_bytes()));
        Output::write_together(files.iter().map(|(to, bytes, _)| (to, &**bytes)).chain(rewritten))?;

        let of_edits = edits.iter().map(|edit| edit.describe(self.file.text()));
        let of_files = files.iter().map(|(to, _, what)| format!("{}: {what}", to.path().display()));
        Ok(of_edits.chain(of_files).map(|line| format!("  {line}")).collect())
    }

    /// The files of the scenario's level, and of the game in whose folder it is: those may differ.
    fn protected_files(&self, games: &GameCache) -> Vec<PathBuf> {
        let around = game_above(self.file.path()).and_then(|game| games.open(Some(&game)).ok());
        let opened = self.run.iter().map(|run| &run.level).chain(&around);
        opened.flat_map(|game| &game.files).cloned().collect()
    }
}

impl Run {
    /// Takes a new tape from the solver, and postpones whatever would come before its end.
    fn solve_again(&mut self, goal: &Goal) -> Result<Vec<Edit>, BlessError> {
        let Ok(Answer::Solved(way)) = solve(&self.game, goal, USUAL_TIME) else {
            return Err(BlessError::Declined("the solver found no way to the goal".into()));
        };
        self.tape = Tape::from_iter(way.inputs);
        let end = self.tape.ticks();
        let mut edits: Vec<_> =
            self.claims.iter_mut().filter_map(|claim| claim.put_off_finish(end)).collect();
        match &self.stated_ticks {
            Some(_) if self.ticks >= end => {}
            Some(place) => {
                edits.push(Edit::new(place, "`ticks`", end));
                self.ticks = end;
            }
            None => self.ticks = end.max(self.latest_tick),
        }
        Ok(edits)
    }

    /// Puts the tape where the old one was. If another scenario plays that file, this one gets its own.
    fn store_tape(&self, changes: &mut Changes, users: &FileUsers) -> Result<(), BlessError> {
        let (scenario, text) = (self.place.path(), self.tape.to_text(&self.game));
        let is_json = scenario.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        match &self.tape_source {
            TapeSource::Inline(place) if is_json => {
                changes.edits.push(Edit::new(place, "`inputs`", FieldValue::Text(text.into())));
            }
            TapeSource::Inline(place) => {
                changes.edits.push(Edit::new(
                    place,
                    "`inputs`",
                    inputs_text(&self.tape, &self.game),
                ));
            }
            TapeSource::File(file, place) if Project::of(scenario).holds(file) => {
                let mut what = format!("a new tape of {} ticks from the solver", self.tape.ticks());
                let mut file = file.clone();
                if let Some(other) = users.other_than(scenario, &file) {
                    what +=
                        &format!(", since `{}` plays `{}` too", other.display(), file.display());
                    file = unused_tape_path(scenario);
                    let name = file.file_name().unwrap_or_default().to_string_lossy();
                    changes.edits.push(Edit::new(place, "`tape`", FieldValue::Text(name.into())));
                }
                let output = Output::new(&file, Kind::Tape(self.game.clone()), &self.level.files)?;
                changes.files.push((output, text.into_bytes(), what));
            }
            _ => {
                let why = "a new tape needs `inputs`, or a `tape` in this project, to go in";
                return Err(BlessError::Declined(why.into()));
            }
        }
        Ok(())
    }
}

/// `NAME.tape` beside the scenario, with a number if that is taken.
fn unused_tape_path(scenario: &Path) -> PathBuf {
    let suffixes = [String::new()].into_iter().chain((2..).map(|number| format!("-{number}")));
    let mut paths =
        suffixes.map(|it| scenario.with_file_name(format!("{}{it}.tape", stem(scenario))));
    paths.find(|path| path.symlink_metadata().is_err()).expect("the numbers never end")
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
