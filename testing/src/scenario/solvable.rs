//! `solvable`: the solver must find a way, or prove that there is none.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use gamma_engine::Game;
use gamma_levels::{AppError, Diagnostic, Kind, Node, Place};
use gamma_solver::{Answer, Goal, GoalError, Solver};
use serde::Deserialize;

use super::mismatch::{Figure, Mismatch};
use super::reader::Reader;
use crate::inspect::pair_text;
use crate::picture::draw_exploration;

pub(super) struct Solvable {
    place: Place,
    goal: Goal,
    time: Duration,
    is_reachable: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    to: Option<String>,
    whole: bool,
    seconds: Option<f64>,
    reachable: Option<bool>,
}

/// How long a search may take unless its scenario says.
pub(super) const USUAL_TIME: Duration = Duration::from_secs(Solver::DEFAULT_SECONDS);

impl Solvable {
    pub(super) fn read(node: Node, Reader { diagnostics, .. }: &mut Reader) -> Option<Self> {
        let Written { to, whole, seconds, reachable } = match node.kind() {
            Kind::Bool(reachable) => Written { reachable: Some(reachable), ..Written::default() },
            Kind::Text(name) => Written { to: Some(name.into()), ..Written::default() },
            _ => node.read(diagnostics)?,
        };
        if whole && to.is_some() {
            diagnostics.report(node.place(), "give `to` or `whole`, not both");
        }
        let Ok(time) = seconds.map_or(Ok(USUAL_TIME), Duration::try_from_secs_f64) else {
            diagnostics.push(node.get("seconds")?.is_not("a time in seconds"));
            return None;
        };
        let goal = to.map_or(if whole { Goal::End } else { Goal::AnyDoor }, Goal::Named);
        Some(Self { place: node.place(), goal, time, is_reachable: reachable.unwrap_or(true) })
    }

    pub(super) fn mismatch(&self, game: &Game) -> Result<Option<Mismatch>, AppError> {
        let answer = solve(game, &self.goal, self.time);
        let answer =
            answer.map_err(|error| Diagnostic::new(self.place.clone(), error.to_string()))?;
        let mismatch = |message: &str| Mismatch::new(0, &self.place, message);
        let (exploration, mismatch) = match answer {
            Answer::Solved(_) if self.is_reachable => return Ok(None),
            Answer::Unreachable(_) if !self.is_reachable => return Ok(None),
            Answer::Solved(way) => {
                let ticks = way.inputs.len();
                let message =
                    format!("the goal must be unreachable, but is reached in {ticks} ticks");
                return Ok(Some(mismatch(&message).help("`gamma solve` prints the way")));
            }
            Answer::Unreachable(it) => (it, mismatch("unreachable: no inputs lead to the goal")),
            Answer::Undecided(it, why) => {
                (it, Mismatch { is_undecided: true, ..mismatch(&format!("undecided: {why}")) })
            }
        };
        let world = &exploration.nearest;
        let nearest = pair_text(world.character().bounds().position());
        let help = format!("the nearest approach is {nearest} in `{}`", world.level_name());
        let caption = "what the solver reached in green, and its nearest approach in orange";
        let path = Some(Figure::diagram_path(self.place.path()));
        let figures = vec![Figure::new(caption, path, &draw_exploration(&exploration))];
        Ok(Some(Mismatch { figures, ..mismatch.help(help) }))
    }
}

/// A search uses every core, so searches take turns: otherwise each would spend the others' time.
pub(super) fn solve(game: &Game, goal: &Goal, time: Duration) -> Result<Answer, GoalError> {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    Solver::new(game).time(time).solve(goal)
}
