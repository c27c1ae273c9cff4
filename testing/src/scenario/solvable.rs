//! `solvable`: the solver must find a way, or prove that there is none.

use std::fmt::Display;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use gamma_engine::Game;
use gamma_levels::{AppError, Diagnostic, Kind, Node, Place};
use gamma_solver::{Answer, Goal, GoalError, Moment, Solver};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::mismatch::{Figure, Mismatch};
use super::reader::{Reader, each};
use super::variant::without;
use crate::inspect::pair_text;
use crate::page::Findings;
use crate::picture::draw_exploration;

pub(super) struct Solvable {
    question: Question,
    goal: Goal,
    is_reachable: bool,
    window: u32,
    /// With the game that it is about.
    answer: OnceLock<(Game, Answer)>,
}

/// What every question for the solver has. Its keys are `seconds` and `without`.
pub(super) struct Question {
    pub(super) place: Place,
    time: Duration,
    pub(super) without: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    to: Option<String>,
    whole: bool,
    reachable: Option<bool>,
    window: Option<u32>,
    #[serde(rename = "seconds")]
    _seconds: IgnoredAny,
    #[serde(rename = "without")]
    _without: IgnoredAny,
}

/// How long a search may take unless its scenario says.
pub(super) const USUAL_TIME: Duration = Duration::from_secs(Solver::DEFAULT_SECONDS);

impl Solvable {
    pub(super) fn read(node: Node, reader: &mut Reader) -> Option<Self> {
        let Written { to, whole, reachable, window, .. } = match node.kind() {
            Kind::Bool(reachable) => Written { reachable: Some(reachable), ..Written::default() },
            Kind::Text(name) => Written { to: Some(name.into()), ..Written::default() },
            _ => node.read(reader.diagnostics)?,
        };
        if whole && to.is_some() {
            reader.diagnostics.report(node.place(), "give `to` or `whole`, not both");
        }
        let window = window.unwrap_or(1);
        if !(1..=Moment::WIDEST).contains(&window) {
            let wanted = format!("a number of ticks from 1 to {}", Moment::WIDEST);
            reader.diagnostics.push(node.get("window")?.is_not(&wanted));
        }
        let goal = to.map_or(if whole { Goal::End } else { Goal::AnyDoor }, Goal::Named);
        let (question, is_reachable) = (Question::read(node, reader)?, reachable.unwrap_or(true));
        Some(Self { question, goal, is_reachable, window, answer: OnceLock::new() })
    }

    /// Finds the mistakes that asking would, with no search.
    pub(super) fn check(&self, whole: &Game) -> Result<(), AppError> {
        self.question.check(&self.goal, whole)
    }

    pub(super) fn mismatch(&self, whole: &Game) -> Result<Option<Mismatch>, AppError> {
        let (game, _turn) = (self.question.game(whole)?, take_turn());
        let solver = self.question.solver(&game, whole).window(self.window);
        let answer = solver.solve(&self.goal).map_err(|error| self.question.mistake(error))?;
        let is_undecided = matches!(answer, Answer::Undecided(..));
        let too_tight = is_undecided.then(|| solver.explain_window(&self.goal)).flatten();
        drop(solver);
        Ok(match &self.answer.get_or_init(|| (game, answer)).1 {
            Answer::Unreachable(_) if !self.is_reachable => None,
            Answer::Solved(way) if !self.is_reachable => {
                let ticks = way.inputs.len();
                let message =
                    format!("the goal must be unreachable, but is reached in {ticks} ticks");
                let help = "`gamma solve` prints the way";
                Some(Mismatch::new(0, &self.question.place, message).help(help))
            }
            answer => self
                .question
                .unsolved(answer)
                .map(|it| too_tight.into_iter().fold(it, Mismatch::help)),
        })
    }

    /// What was found, once it has been asked.
    pub(super) fn findings(&self) -> Option<Findings<'_>> {
        let (game, answer) = self.answer.get()?;
        let (goal, without, route) = (&self.goal, &self.question.without[..], answer.into());
        Some(Findings { game, goal, without, route, soft_locks: None, collectables: None })
    }
}

impl Question {
    pub(super) fn read(node: Node, Reader { diagnostics, .. }: &mut Reader) -> Option<Self> {
        let mut time = USUAL_TIME;
        if let Some(seconds) = node.get("seconds") {
            let read = Duration::try_from_secs_f64(seconds.read(diagnostics)?);
            time = read.map_err(|_| diagnostics.push(seconds.is_not("a time in seconds"))).ok()?;
        }
        let without =
            each(node, "without").map(|it| it.read(diagnostics)).collect::<Option<_>>()?;
        Some(Self { place: node.place(), time, without })
    }

    /// The game that it is about.
    pub(super) fn game(&self, whole: &Game) -> Result<Game, AppError> {
        without(whole, &self.without).map_err(|error| self.mistake(error))
    }

    /// Fails if the game lacks the goal, or what is to be left out.
    pub(super) fn check(&self, goal: &Goal, whole: &Game) -> Result<(), AppError> {
        self.game(whole)?;
        goal.check(whole).map_err(|error| self.mistake(error))
    }

    pub(super) fn solver<'a>(&self, game: &'a Game, whole: &'a Game) -> Solver<'a> {
        Solver::new(game).part_of(whole).time(self.time)
    }

    /// An error that makes the scenario invalid.
    pub(super) fn mistake(&self, error: impl Display) -> AppError {
        Diagnostic::new(self.place.clone(), error.to_string()).into()
    }

    /// The mismatch of an answer, unless it is a solution.
    pub(super) fn unsolved(&self, answer: &Answer) -> Option<Mismatch> {
        let mismatch = |message: &str| Mismatch::new(0, &self.place, message);
        let (exploration, mismatch) = match answer {
            Answer::Solved(_) => return None,
            Answer::Unreachable(it) => (it, mismatch("unreachable: no inputs lead to the goal")),
            Answer::Undecided(it, why) => {
                (it, Mismatch { is_undecided: true, ..mismatch(&format!("undecided: {why}")) })
            }
        };
        let world = &exploration.nearest;
        let nearest = pair_text(world.character().bounds().position());
        let help = format!("the nearest approach is {nearest} in `{}`", world.level_name());
        let help = [exploration.findings(pair_text), vec![help]].concat().join("; ");
        let caption = "what the solver reached in green, and its nearest approach in orange";
        let path = Some(Figure::diagram_path(self.place.path()));
        let figures = vec![Figure::new(caption, path, &draw_exploration(exploration))];
        Some(Mismatch { figures, ..mismatch.help(help) })
    }
}

/// A search uses every core, so searches take turns: otherwise each would spend the others' time.
pub(super) fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn solve(game: &Game, goal: &Goal, time: Duration) -> Result<Answer, GoalError> {
    let _turn = take_turn();
    Solver::new(game).time(time).solve(goal)
}
