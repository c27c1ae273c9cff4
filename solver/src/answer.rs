//! What the solver reports.

use std::fmt;
use std::time::Duration;

use gamma_engine::{Aabb, Fixed, Game, Input, Name, Vector, World};

use crate::Obstacle;

/// Whether a goal can be reached.
#[derive(Debug)]
pub enum Answer {
    /// It can be reached.
    Solved(Solution),
    /// It cannot be reached, whatever is pressed.
    Unreachable(Box<Exploration>),
    /// No way was found, and there is no proof that none exists.
    Undecided(Box<Exploration>, Doubt),
}

/// A way to the goal, which has been replayed from a fresh start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// What the first player holds on each tick. The goal is reached on the last.
    pub inputs: Vec<Input>,
    /// How often the character dies on the way.
    pub deaths: u32,
    /// The press or release that has to be timed most exactly, unless all have more than a second.
    pub tightest: Option<crate::Moment>,
}

/// How far a search got without reaching its goal.
#[derive(Debug)]
pub struct Exploration {
    /// The game at the nearest approach.
    pub nearest: World,
    /// The inputs that lead there.
    pub inputs: Vec<Input>,
    /// The character's centre on each tick since it last came into that level.
    pub path: Vec<Vector>,
    /// The squares of that level in which the character has been.
    pub reached: Vec<Aabb>,
    /// What it was approaching in that level: goals, doors that lead towards one, or an obstacle.
    pub goals: Vec<Aabb>,
    /// By level: whether the search has been there, or else whether it is proven that none could.
    pub levels: Vec<Reach>,
    /// What keeps the character from getting on. The likeliest to be at fault comes first.
    pub obstacles: Vec<Obstacle>,
    /// Whether there was no search, since the goal was [left out](crate::Solver::part_of).
    pub(crate) lacks_goal: bool,
}

impl Exploration {
    /// The exploration of a search that could not begin.
    pub(crate) fn none(game: &Game) -> Box<Self> {
        let (nearest, levels) =
            (World::new(game), vec![Reach::Undecided; game.level_names().len()]);
        let (inputs, path, reached, goals, obstacles) = Default::default();
        Box::new(Self {
            nearest,
            inputs,
            path,
            reached,
            goals,
            levels,
            obstacles,
            lacks_goal: false,
        })
    }

    /// The shortest gap between the character, at its nearest approach, and one of the `goals`.
    pub fn distance(&self) -> Option<Fixed> {
        let own = self.nearest.character().bounds();
        let gap = |goal: &Aabb| {
            let x = (goal.left - own.right).max(own.left - goal.right);
            let y = (goal.bottom - own.top).max(own.bottom - goal.top);
            Vector::new(x.max(Fixed::ZERO), y.max(Fixed::ZERO)).length()
        };
        self.goals.iter().map(gap).min()
    }
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    /// What ended the search.
    pub spent: Spent,
    /// What rules out any proof, such as "the block `jetpack`".
    pub unknown_rule: Option<String>,
    /// If nothing does, what the proof had to allow that let it reach the goal.
    pub leeway: Option<Leeway>,
}

/// What a proof allows the character that the game may not. The greater, the more that allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Leeway {
    /// It makes every move at its best, and has at once all that it could have in turn.
    #[default]
    Margin,
    /// It finds each lift, enemy and crate wherever that could ever be.
    Timing,
    /// It has no top speed, since moving ground may add to its speed again and again.
    Speed,
    /// Only walls stop it, since some body could be just anywhere.
    Bodies,
    /// The level is too large to be mapped in detail.
    Size,
    /// Only walls stop it, since it may be granted something that changes how it moves.
    Grant,
    /// Only walls stop it, since a rule may launch it.
    Launch,
    /// Only walls stop it, since the level has the block of this name.
    Block(&'static str),
}

impl Leeway {
    pub(crate) fn is_walls_only(self) -> bool {
        self >= Self::Bodies
    }
}

impl fmt::Display for Leeway {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let only_walls = "the proof knows only that walls stop the character, since";
        match self {
            Self::Margin => f.write_str(
                "the proof gets there by making every move at its best, and in any order, \
                 so a way may exist that takes perfect play",
            ),
            Self::Timing => f.write_str(
                "the proof gets there by finding each lift, enemy and crate wherever it could ever be",
            ),
            Self::Speed => f.write_str(
                "the proof knows no top speed, since a belt, a lift or a body may add to it again and again",
            ),
            Self::Bodies => write!(f, "{only_walls} an enemy, a crate or a ladder could be anywhere"),
            Self::Size => f.write_str("a level is too large for the proof to map in detail"),
            Self::Grant => write!(f, "{only_walls} it may be granted another way of moving"),
            Self::Launch => write!(f, "{only_walls} a rule has `launch`"),
            Self::Block(name) => write!(f, "{only_walls} a level has the block `{name}`"),
        }
    }
}

/// What ended a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spent {
    /// Its time ran out.
    Time,
    /// Its memory ran out.
    Memory,
    /// It had long found nothing new.
    NewStates,
    /// It found a way, but the game played differently from a fresh start.
    Trust,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.spent {
            Spent::Time => "no way was found in the time allowed",
            Spent::Memory => "no way was found in the memory allowed",
            Spent::NewStates => "the search has run dry without finding a way",
            Spent::Trust => {
                return f.write_str(
                    "a way was found, but it fails from a fresh start: some rule keeps state \
                     outside the world, in a static, a cell or a clock",
                );
            }
        })?;
        match (&self.unknown_rule, self.leeway) {
            (Some(rule), _) => write!(f, ", and nothing can be proven of a game with {rule}"),
            (None, Some(leeway)) => {
                write!(f, ", and it could not be proven that there is none: {leeway}")
            }
            (None, None) => f.write_str(", and it could not be proven that there is none"),
        }
    }
}

/// A collectable, and whether the character can get it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Collectable {
    /// The index of its level.
    pub level: usize,
    /// Its id.
    pub id: Name,
    /// Where it starts.
    pub bounds: Aabb,
    /// Whether it can be had.
    pub reach: Reach,
}

/// Whether one [`Collectable`] can be had, perhaps at the cost of others; or one level be entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The search got to it.
    Reached,
    /// It is proven that no inputs reach it.
    Unreachable,
    /// The search did not get it, but that is no proof.
    Undecided,
}

/// How a search is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The time so far.
    pub elapsed: Duration,
    /// The ticks simulated so far.
    pub ticks: u64,
    /// The index of the level of the nearest approach.
    pub level: usize,
    /// Where the character was then.
    pub nearest: Vector,
}
