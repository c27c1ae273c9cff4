//! What a search for soft-locks reports.

use std::fmt;

use gamma_engine::{Aabb, Game, Input, Name, TICKS_PER_SECOND};

/// The soft-locks that were found, and how much was tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SoftLocks {
    /// One for each cause. Those that are proven come first.
    pub found: Vec<SoftLock>,
    /// How much was tried.
    pub effort: Effort,
    /// What was seen of each of the game's levels, in order.
    pub levels: Vec<LevelSurvey>,
}

/// A way to a state from which the goal is lost for good, even by dying or by Continue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SoftLock {
    /// What the first player holds on each tick, from the start of the game.
    pub inputs: Vec<Input>,
    /// What loses the goal, such as "reaching the checkpoint".
    pub cause: String,
    /// The index of the level where that happens.
    pub level: usize,
    /// The box of the checkpoint, the crate or whatever else it is.
    pub site: Aabb,
    /// Whether the goal is known to be lost.
    pub certainty: Certainty,
    /// Whether the proof holds only once the player, after these inputs, dies or quits and continues.
    pub needs_continue: bool,
}

/// How sure a [`SoftLock`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// No inputs lead on to the goal.
    Proven,
    /// A long search found no way on. It holds what rules out any proof, if anything does.
    Suspected(Option<String>),
}

/// How much a search for soft-locks tried. A situation is one combination of the things that last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// How many situations a way on was found from.
    pub safe: usize,
    /// How many were reached, but not decided in the time allowed.
    pub undecided: usize,
    /// How many ticks were simulated.
    pub ticks: u64,
    /// Whether it ended for want of anything new to try, and not of time or memory.
    pub has_run_dry: bool,
}

/// What a search for soft-locks saw of one level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LevelSurvey {
    /// The abilities and keys that the character had on every way there. `None` if no way was found.
    pub needs: Option<Vec<Name>>,
    /// The squares in which the character has been.
    pub reached: Vec<Aabb>,
    /// The character's box in each place where no way was found to leave or to die, but Continue helps.
    pub dead_ends: Vec<Aabb>,
}

impl SoftLock {
    /// What loses the goal and where, in a line.
    pub fn describe(&self, game: &Game) -> String {
        let level = game.level_names().nth(self.level).unwrap_or_default().escape_debug();
        let [x, y] =
            [self.site.left, self.site.bottom].map(|it| (it.to_f64() * 100.0).round() / 100.0);
        let deed = format!("{} at [{x}, {y}] in `{level}`", self.cause);
        match &self.certainty {
            Certainty::Proven if self.needs_continue => {
                format!("soft-lock: after {deed}, a death or Continue loses the goal for good")
            }
            Certainty::Proven => format!("soft-lock: the goal is lost for good after {deed}"),
            Certainty::Suspected(obstacle) => {
                let doubt = match obstacle {
                    Some(it) => format!("nothing can be proven of a game with {it}"),
                    None => "it could not be proven that there is none".into(),
                };
                format!("suspected soft-lock: no way on was found after {deed}, and {doubt}")
            }
        }
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { safe, undecided, ticks, has_run_dry } = *self;
        let situations = if safe == 1 { "situation" } else { "situations" };
        let minutes = ticks.div_ceil(60 * u64::from(TICKS_PER_SECOND));
        write!(
            f,
            "a way on was found from {safe} {situations}, in {ticks} ticks ({minutes} min of play)"
        )?;
        if undecided > 0 {
            write!(f, "; {undecided} left undecided")?;
        }
        f.write_str(if has_run_dry {
            "; nothing new was left to try"
        } else {
            "; there is more to try"
        })
    }
}
