//! `soft_locks`: the solver must find no way to lose the goal for good.

use std::sync::OnceLock;

use gamma_engine::{Game, Input};
use gamma_levels::{AppError, Kind, Node};
use gamma_solver::{Answer, Certainty, Goal, GoalError, SoftLocks};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Run;
use super::mismatch::{Figure, Mismatch};
use super::reader::Reader;
use super::solvable::{Question, take_turn};
use crate::page::{Findings, Route};
use crate::picture::draw_soft_lock;

/// No more of a scenario's tape is tried as a route, in ticks: over four hours.
const LONGEST_ROUTE: usize = 1_000_000;

pub(super) struct NoSoftLocks {
    question: Question,
    /// With `None`, it is the end of the game.
    to: Option<String>,
    most_ticks: Option<u64>,
    outcome: OnceLock<Outcome>,
}

struct Outcome {
    game: Game,
    goal: Goal,
    /// A way to the goal and what was found from it, or else the answer that there is no way.
    analysis: Result<(Vec<Input>, SoftLocks), Answer>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    to: Option<String>,
    ticks: Option<u64>,
    #[serde(rename = "seconds")]
    _seconds: IgnoredAny,
    #[serde(rename = "without")]
    _without: IgnoredAny,
}

impl NoSoftLocks {
    pub(super) fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        let Written { to, ticks, .. } = match node.kind() {
            Kind::Bool(false) => Written::default(),
            Kind::Table => node.read(reader.diagnostics)?,
            _ => {
                reader.diagnostics.push(node.is_not("`false`, or a table of how to look for them"));
                return None;
            }
        };
        let question = Question::read(node, reader)?;
        Some(Self { question, to, most_ticks: ticks, outcome: OnceLock::new() })
    }

    fn goal(&self, whole: &Game) -> Goal {
        self.to.clone().map_or_else(|| Goal::furthest(whole), Goal::Named)
    }

    /// Finds the mistakes that asking would, with no search.
    pub(super) fn check(&self, whole: &Game) -> Result<(), AppError> {
        self.question.check(&self.goal(whole), whole)
    }

    pub(super) fn mismatch(&self, run: &Run) -> Result<Option<Mismatch>, AppError> {
        let game = self.question.game(&run.game)?;
        let outcome = self.analyse(game, run).map_err(|error| self.question.mistake(error))?;
        let Outcome { game, analysis, .. } = self.outcome.get_or_init(|| outcome);
        let soft_locks = match analysis {
            Ok((_, soft_locks)) => soft_locks,
            Err(answer) => return Ok(self.question.unsolved(answer)),
        };
        let Some(first) = soft_locks.found.first() else { return Ok(None) };
        let place = &self.question.place;
        let caption = "the way to the soft-lock in orange, and its cause in pink";
        let path = Some(Figure::diagram_path(place.path()));
        let help = "`gamma solve --soft-locks` lists them all, and prints a tape that leads there";
        Ok(Some(Mismatch {
            is_undecided: first.certainty != Certainty::Proven,
            figures: vec![Figure::new(caption, path, &draw_soft_lock(game, first))],
            ..Mismatch::new(0, place, first.describe(game)).help(help)
        }))
    }

    /// The scenario's own tape is the route if it reaches the goal.
    fn analyse(&self, game: Game, run: &Run) -> Result<Outcome, GoalError> {
        let _turn = take_turn();
        let (goal, solver) = (self.goal(&run.game), self.question.solver(&game, &run.game));
        let along = |route: Vec<Input>| {
            solver.soft_locks(&goal, &route, self.most_ticks).map(|found| (route, found))
        };
        let tape = run.tape.iter().take(LONGEST_ROUTE);
        let analysis = match along(tape.map(|it| it.first().copied().unwrap_or_default()).collect())
        {
            Err(_) => match solver.solve(&goal)? {
                Answer::Solved(solution) => Ok(along(solution.inputs)?),
                answer => Err(answer),
            },
            Ok(analysis) => Ok(analysis),
        };
        drop(solver);
        Ok(Outcome { game, goal, analysis })
    }

    /// What was found, once it has been asked.
    pub(super) fn findings(&self) -> Option<Findings<'_>> {
        let Outcome { game, goal, analysis } = self.outcome.get()?;
        let (route, soft_locks) = match analysis {
            Ok((route, soft_locks)) => (Route::Found(route), Some(soft_locks)),
            Err(answer) => (answer.into(), None),
        };
        let without = &self.question.without;
        Some(Findings { game, goal, without, route, soft_locks, collectables: None })
    }
}
