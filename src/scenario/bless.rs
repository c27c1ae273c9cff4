//! `--bless`: making what happened into what is expected.

use std::path::PathBuf;

use gamma_levels::{Disk, Files, Place, Tape};
use gamma_solver::{Answer, Goal};

use super::find::Project;
use super::miss::{Evidence, Mend, Miss};
use super::record::inputs_text;
use super::solvable::{USUAL_TIME, solve};
use super::{Run, Scenario, TapeHome};
use crate::{AppError, output, picture};

/// Text to put in place of a value.
pub(super) type Edit = (Place, String);

impl Scenario {
    /// Rewrites the scenario's files so that it passes; or else leaves them all, and says why.
    pub(super) fn bless(mut self, misses: &[Miss]) -> Result<Result<(), String>, AppError> {
        let goal = misses.iter().filter_map(Miss::goal).min_by_key(|goal| **goal != Goal::End);
        let (Some(goal), Some(run)) = (goal, &mut self.run) else {
            return self.mend(misses, Vec::new(), None);
        };
        let Some(mut edits) = run.solve_again(goal) else {
            return Ok(Err("the solver found no way to the goal".into()));
        };
        let (mut tape_file, path) = (None, self.file.path());
        match &run.tape_home {
            TapeHome::Inline(place)
                if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) =>
            {
                edits.push((
                    place.clone(),
                    serde_json::Value::from(run.tape.to_text(&run.game)).to_string(),
                ));
            }
            TapeHome::Inline(place) => {
                edits.push((place.clone(), inputs_text(&run.tape, &run.game)))
            }
            TapeHome::File(file) if Project::of(path).holds(file) => {
                tape_file = Some((file.clone(), run.tape.to_text(&run.game).into_bytes()))
            }
            _ => {
                return Ok(Err(
                    "a new tape needs `inputs`, or a `tape` in this project, to go in".into()
                ));
            }
        }
        let mended = self.mend(&self.misses()?, edits, tape_file)?;
        Ok(mended.map_err(|reason| format!("with a new tape from the solver, {reason}")))
    }

    /// If anything is wrong that cannot be mended, what happened is not worth keeping.
    fn mend(
        &self,
        misses: &[Miss],
        mut edits: Vec<Edit>,
        tape: Option<(PathBuf, Vec<u8>)>,
    ) -> Result<Result<(), String>, AppError> {
        let mut files = Vec::from_iter(tape);
        for Miss { mend, evidence, mistake, .. } in misses {
            match (mend, evidence) {
                (Some(Mend::Text(edit)), _) => edits.push(edit.clone()),
                (Some(Mend::Picture), Evidence::Pictures { file, actual, .. }) => {
                    files.push((file.clone(), picture::png(actual)))
                }
                _ => {
                    return Ok(Err(format!(
                        "only a person can mend {}: {}",
                        mistake.place, mistake.message
                    )));
                }
            }
        }
        let path = self.file.path();
        if Files::new(&Disk).text(path)?.text() != self.file.text() {
            return Ok(Err("the file was changed while it ran".into()));
        }
        if !edits.is_empty() {
            files.push((path.into(), splice(self.file.text(), edits).into_bytes()));
        }
        output::write_files(&files).map(Ok)
    }
}

impl Run {
    /// Takes a new tape from the solver, and puts off whatever would come before its end.
    fn solve_again(&mut self, goal: &Goal) -> Option<Vec<Edit>> {
        let Ok(Answer::Solved(way)) = solve(&self.game, goal, USUAL_TIME) else { return None };
        self.tape = Tape::from_iter(way.inputs);
        let end = self.tape.ticks();
        let mut edits: Vec<_> =
            self.claims.iter_mut().filter_map(|claim| claim.put_off_finish(end)).collect();
        match &self.stated_ticks {
            Some(_) if self.ticks >= end => {}
            Some(place) => {
                edits.push((place.clone(), end.to_string()));
                self.ticks = end;
            }
            None => self.ticks = end.max(self.latest_tick),
        }
        Some(edits)
    }
}

/// Only the bytes of the values change, so comments and layout stay.
fn splice(old: &str, edits: Vec<Edit>) -> String {
    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let mut edits: Vec<_> =
        edits.into_iter().filter_map(|(place, text)| Some((place.bytes()?, text))).collect();
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let (mut new, mut done) = (String::new(), 0);
    for (bytes, text) in edits {
        new += &old[done..bytes.start];
        new += &text.replace('\n', line_end);
        done = bytes.end;
    }
    new + &old[done..]
}
