//! What the solver has found, as one web page with its pictures inside it and no script.

mod graph;
mod level;
mod marks;
mod summary;

use gamma_engine::render::RenderError;
use gamma_engine::{Game, Input, World};
use gamma_levels::Loaded;
use gamma_solver::{Answer, Collectable, Doubt, Exploration, Goal, Moment, SoftLocks, Solver};

use self::marks::Mark;
use crate::markup::escape;
use crate::picture::Trail;

const HEAD: &str = include_str!("head.html");
/// A press or a release that has this many ticks to fall in is not pointed out.
const ROOMY_WINDOW: u32 = 8;

/// What the solver has found out about a game.
#[derive(Clone, Copy)]
pub struct Findings<'a> {
    /// The game that it was asked about.
    pub game: &'a Game,
    /// What it had to reach.
    pub goal: &'a Goal,
    /// The names of what was [left out](crate::scenario::without) of that game.
    pub without: &'a [String],
    /// Whether it found a way.
    pub route: Route<'a>,
    /// If it looked for them.
    pub soft_locks: Option<&'a SoftLocks>,
    /// If it tried for them.
    pub collectables: Option<&'a [Collectable]>,
}

/// A way to the goal, or how far the search for one got. An [`Answer`] converts to one.
#[derive(Clone, Copy)]
pub enum Route<'a> {
    /// These inputs lead there.
    Found(&'a [Input]),
    /// None do.
    Unreachable(&'a Exploration),
    /// None were found.
    Undecided(&'a Exploration, &'a Doubt),
}

impl<'a> From<&'a Answer> for Route<'a> {
    fn from(answer: &'a Answer) -> Self {
        match answer {
            Answer::Solved(solution) => Self::Found(&solution.inputs),
            Answer::Unreachable(exploration) => Self::Unreachable(exploration),
            Answer::Undecided(exploration, doubt) => Self::Undecided(exploration, doubt),
        }
    }
}

impl<'a> Route<'a> {
    /// The way to the goal, or to the nearest approach.
    fn inputs(self) -> &'a [Input] {
        match self {
            Self::Found(inputs) => inputs,
            Self::Unreachable(it) | Self::Undecided(it, _) => &it.inputs,
        }
    }

    fn exploration(self) -> Option<&'a Exploration> {
        match self {
            Self::Found(_) => None,
            Self::Unreachable(it) | Self::Undecided(it, _) => Some(it),
        }
    }
}

/// What all the parts of a page are made from.
struct Page<'a> {
    findings: Findings<'a>,
    /// Each level at its start.
    levels: Vec<World>,
    route: Trail,
    /// The route's moments with less than a [`ROOMY_WINDOW`], the tightest first.
    tight: Vec<Moment>,
    marks: Vec<Mark>,
}

impl Findings<'_> {
    /// The page. `loaded` gives the game's name and its looks.
    pub fn to_html(self, loaded: &Loaded) -> Result<String, RenderError> {
        let levels = crate::scenario::each_level(self.game).collect();
        let route = Trail::new(self.game, self.route.inputs());
        let mut tight = match self.route {
            Route::Found(inputs) => Solver::new(self.game)
                .tight_moments(self.goal, inputs, ROOMY_WINDOW)
                .unwrap_or_default(),
            _ => Vec::new(),
        };
        tight.sort_by_key(|it| it.window);
        let page =
            Page { findings: self, levels, marks: marks::of(self, &route, &tight), route, tight };
        let maps = page.maps(loaded)?;
        let name = escape(&loaded.settings.name);
        let (question, cards, graph) = (page.question(), page.cards(), page.graph(&maps));
        let (legend, sections) = (page.legend(), page.sections(&maps));
        Ok(format!(
            "{HEAD}<title>{name}: what the solver found</title>\n\
             <header><h1>{name}</h1><p>{question}</p></header>\n\
             {cards}{graph}<main>\n{legend}{sections}</main>\n\
             <footer>Made by <code>gamma solve</code>, which plays the real game.</footer>\n"
        ))
    }
}

/// Such as "no deaths", "1 death" or "2 deaths".
fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

fn code(name: &str) -> String {
    format!("<code>{}</code>", escape(name))
}

/// A tape, folded away under a `label`.
fn tape(game: &Game, inputs: &[Input], label: &str) -> String {
    let text = inputs.iter().copied().collect::<gamma_levels::Tape>().to_text(game);
    format!("<details><summary>{label}</summary><pre>{}</pre></details>", escape(&text))
}
