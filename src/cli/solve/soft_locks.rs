//! What `gamma solve --soft-locks` says.

use gamma_engine::Game;
use gamma_solver::{Certainty, SoftLocks};

use super::{Status, TapeOutput, point};
use crate::AppError;
use crate::output::outln;

/// Lists what was found, and hands over a tape that leads to the first.
pub(super) fn report(
    game: &Game,
    SoftLocks { found, effort, levels }: &SoftLocks,
    tape: &TapeOutput,
) -> Result<Status, AppError> {
    let mut lines: Vec<_> = found.iter().map(|it| it.describe(game)).collect();
    let verdict = if found.is_empty() { "no soft-lock found:" } else { "otherwise," };
    lines.push(format!("{verdict} {effort}"));
    for (survey, name) in levels.iter().zip(game.level_names()) {
        lines.extend(survey.dead_ends.iter().map(|it| {
            let (at, level) = (point(it.position()), name.escape_debug());
            format!("note: {at} in `{level}` seems a dead end: the player would have to quit and continue")
        }));
    }
    let Some(first) = found.first() else {
        outln!("{}", lines.join("\n"))?;
        return Ok(Status::Success);
    };
    let end = if found.len() == 1 { "there" } else { "to the first" };
    lines.push(format!("the way {end} takes {} ticks", first.inputs.len()));
    tape.deliver(game, &first.inputs, &lines.join("\n"))?;
    Ok(if first.certainty == Certainty::Proven { Status::Failed } else { Status::Undecided })
}
