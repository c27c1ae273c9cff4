//! Finds a way through a level, or proves that there is none.
//!
//! ```
//! use gamma_engine::prelude::*;
//! use gamma_solver::{Answer, Goal, Solver};
//!
//! let mut level = Level::new("A gap");
//! level.spawn("main", (1, 1));
//! level.add(Spec::at(0, 0).size(8, 1).platform());
//! level.add(Spec::at(12, 0).size(8, 1).platform());
//! level.add(Spec::at(18, 1).size(1, 2).door());
//! let game = Game::new([level])?;
//!
//! let Answer::Solved(solution) = Solver::new(&game).solve(&Goal::AnyDoor)? else { panic!() };
//! let mut world = World::new(&game);
//! solution.inputs.iter().for_each(|&input| world.step(&[input]));
//! assert!(world.is_finished());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Two parts share the work. The *search* plays the real game, with any rules of its own, and can only
//! answer yes. The *bound* flood-fills each level with a character that can do more than the real
//! one, and can only answer no.

mod answer;
mod bound;
mod goal;
mod grid;
mod info;
mod obstacles;
mod roam;
mod route;
mod rules;
mod search;
mod soft_locks;
mod solver;
mod stock;

pub use answer::{
    Answer, Collectable, Doubt, Exploration, Leeway, Progress, Reach, Solution, Spent,
};
pub use goal::{Goal, GoalError};
pub use obstacles::{Cause, Obstacle};
pub use route::Moment;
pub use soft_locks::{Certainty, Effort, LevelSurvey, SoftLock, SoftLocks};
pub use solver::Solver;

/// Whether a game has blocks, closures or chips of its own, of which nothing can be proven.
pub fn has_own_rules(game: &gamma_engine::Game) -> bool {
    info::GameInfo::new(game, usize::MAX).is_some_and(|it| it.unknown_rule.is_some())
}
