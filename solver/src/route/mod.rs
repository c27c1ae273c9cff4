//! What is done with a way to the goal once it has been found: it is replayed, tidied and measured.

mod follower;
mod prune;
mod tidy;
mod trace;
mod window;

use gamma_engine::{Game, Input, TICKS_PER_SECOND, Vector, World};

use self::trace::Trace;
pub(crate) use self::trace::{Clocks, Recorder};
pub(crate) use self::window::Windows;
use crate::Solution;

/// A press or a release, and how exactly it has to be timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// How many ticks are played before it.
    pub tick: usize,
    /// The index of its level.
    pub level: usize,
    /// The character's bottom-left corner then.
    pub position: Vector,
    /// The one action that changes.
    pub action: Input,
    /// Whether that is pressed, rather than released.
    pub is_press: bool,
    /// On how many consecutive ticks it could fall and still work.
    pub window: u32,
}

impl Moment {
    /// A window of more than a second is not measured.
    pub const WIDEST: u32 = TICKS_PER_SECOND;

    /// The name of its action.
    pub fn action_name<'a>(&self, game: &'a Game) -> &'a str {
        game.actions().find(|it| it.1 == self.action).map_or("", |it| it.0)
    }

    /// In words, such as "4 ticks to press `jump`, at [7.5, 1] in `cave` (tick 53)".
    pub fn describe(&self, game: &Game) -> String {
        let [x, y] = [self.position.x, self.position.y].map(|it| (it.to_f64() * 100.0).round());
        format!(
            "{} {} to {} `{}`, at [{}, {}] in `{}` (tick {})",
            self.window,
            if self.window == 1 { "tick" } else { "ticks" },
            if self.is_press { "press" } else { "release" },
            self.action_name(game).escape_debug(),
            x / 100.0,
            y / 100.0,
            game.level_names().nth(self.level).unwrap_or_default().escape_debug(),
            self.tick + 1,
        )
    }
}

/// The moments of a way to the goal that have a window of less than `limit`, in order.
pub(crate) fn tight_moments(
    game: &Game,
    recorder: &Recorder,
    inputs: &[Input],
    limit: u32,
) -> Vec<Moment> {
    Windows::new(recorder, &recorder.trace(World::new(game), inputs)).tighter_than(limit)
}

/// What tidying must not spoil.
#[derive(Clone, Copy, Default)]
pub(crate) struct Demands {
    pub(crate) window: u32,
    pub(crate) is_fastest: bool,
}

/// Replays `inputs` from a fresh start, tidies them and measures them. Gives `None` unless they reach the goal.
pub(crate) fn finish(
    game: &Game,
    recorder: &Recorder,
    inputs: &[Input],
    demands: Demands,
) -> Option<Solution> {
    let mut route =
        Some(recorder.trace(World::new(game), inputs)).filter(|it| it.last().is_goal)?;
    let ticks = route.inputs.len();
    let is_acceptable = |it: &Trace| {
        (!demands.is_fastest || it.inputs.len() <= ticks)
            && Windows::new(recorder, it).first_tighter_than(demands.window, 0).is_none()
    };
    for improve in [tidy::tidy, prune::prune] {
        route = improve(recorder, &route).filter(is_acceptable).unwrap_or(route);
    }
    let tightest = Windows::new(recorder, &route).tightest(Moment::WIDEST + 1);
    Some(Solution { deaths: route.last().counts.deaths, inputs: route.inputs, tightest })
}
