//! What `gamma solve --collectables` says.

use gamma_engine::Game;
use gamma_solver::{Collectable, Reach};

use super::{Status, point};
use crate::AppError;
use crate::output::outln;

pub(super) fn list(game: &Game, collectables: &[Collectable]) -> Result<Status, AppError> {
    let (mut status, mut reached) = (Status::Success, collectables.len());
    let levels: Vec<_> = game.level_names().collect();
    for it in collectables {
        let (verdict, its_status) = match it.reach {
            Reach::Reached => continue,
            Reach::Unreachable => ("unreachable", Status::Failed),
            Reach::Undecided => ("undecided", Status::Undecided),
        };
        (status, reached) = (status.max(its_status), reached - 1);
        let (id, level) = (it.id.escape_debug(), levels[it.level].escape_debug());
        outln!("{verdict}: `{id}` at {} in `{level}`", point(it.bounds.position()))?;
    }
    outln!("reached {reached} of {} collectables", collectables.len())?;
    Ok(status)
}
