//! `gamma solve`.

mod collectables;
mod json;
mod progress;
mod soft_locks;

use std::path::{Path, PathBuf};
use std::time::Duration;

use gamma_engine::{Game, Input, TICKS_PER_SECOND, Vector};
use gamma_levels::Tape;
use gamma_output::{Kind, Output, check_distinct, encode_png};
use gamma_solver::{Answer, Exploration, Goal, GoalError, Moment, Solution, Solver};
use gamma_testing::page::Findings;
use gamma_testing::picture::draw_exploration;

use self::progress::ProgressLine;
use super::{Status, load_without};
use crate::output::{self, outln};
use crate::{App, AppError};

/// Looks for a way to the goal, or proves that there is none
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A level, a Tiled or LDtk file, or a game's folder
    path: Option<PathBuf>,
    /// The id or a tag of what to touch, or the name of a level to get to [default: any door of the first level; with --soft-locks or --html, the end of the game]
    #[arg(long, value_name = "ID_OR_TAG", group = "goal")]
    to: Option<String>,
    /// Plays the whole game, through its doors, to its end
    #[arg(long, group = "goal")]
    whole: bool,
    /// Tries for every collectable, and lists those that it could not reach
    #[arg(long, group = "goal", conflicts_with_all = ["output", "picture", "soft_locks", "html"])]
    collectables: bool,
    /// Looks for a way to lose the goal for good, and gives a tape that leads there
    #[arg(long)]
    soft_locks: bool,
    /// Solves as if whatever has this id, tag or type were not there; may be repeated
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
    /// Takes only moves that still work when each press and release falls anywhere in a window of so many ticks
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(Moment::WIDEST)))]
    window: u32,
    /// Spends all its time shortening the route
    #[arg(long, conflicts_with_all = ["collectables", "soft_locks"])]
    fastest: bool,
    /// Prints the answer as one JSON object
    #[arg(long, conflicts_with_all = ["collectables", "soft_locks", "picture", "html"])]
    json: bool,
    /// Starts in this level of the game
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Writes the tape here, and not to standard output
    #[arg(short, long, value_name = "TAPE")]
    output: Option<PathBuf>,
    /// Where to draw what was reached, if there is no solution [default: NAME.unsolved.png, beside the tape or else here]
    #[arg(long, value_name = "PNG")]
    picture: Option<PathBuf>,
    /// Writes one web page with each level, the route, soft-locks and what cannot be collected
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// How long to look for each thing: the route, soft-locks and collectables
    #[arg(long, value_name = "N", default_value = "30", value_parser = parse_seconds)]
    seconds: Duration,
    /// About how much memory to use at most
    #[arg(long, value_name = "N", default_value_t = Solver::DEFAULT_MEGABYTES)]
    megabytes: usize,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        check_distinct(&[&self.output, &self.picture, &self.html])?;
        let app = app.starting_in(&self.level);
        let (loaded, whole, inputs) = load_without(&app, self.path.as_deref(), &self.without)?;
        let game = loaded.game.clone();
        let named = |path: &Option<PathBuf>, kind| {
            path.as_deref().map(|path| Output::new(path, kind, &inputs)).transpose()
        };
        let page = named(&self.html, Kind::Html)?;
        let tape = match named(&self.output, Kind::Tape(game.clone()))? {
            Some(file) => TapeOutput::File(file),
            None if page.is_some() => TapeOutput::Page,
            None => TapeOutput::Printed,
        };
        let usual_picture = || Output::by_default(&self.default_picture(), Kind::Picture, &inputs);
        let picture = named(&self.picture, Kind::Picture)?.map_or_else(usual_picture, Ok);
        let progress_line = ProgressLine::default();
        let solver =
            Solver::new(&game).part_of(&whole).time(self.seconds).megabytes(self.megabytes);
        let solver = solver.window(self.window).fastest(self.fastest);
        let solver = solver.on_progress(|progress| progress_line.show(&game, progress));
        if self.collectables {
            let collectables = solver.collectables();
            progress_line.clear();
            if let Err(error @ GoalError::TooLarge) = collectables {
                outln!("undecided: {error}")?;
                return Ok(Status::Undecided);
            }
            return collectables::list(&game, &collectables.map_err(refusal)?);
        }
        let goal = &self.goal(&whole);
        let answer = solver.solve(goal).map_err(refusal)?;
        let soft_locks = match &answer {
            Answer::Solved(way) if self.soft_locks || page.is_some() => {
                Some(solver.soft_locks(goal, &way.inputs, None).map_err(refusal)?)
            }
            _ => None,
        };
        let collectables = page.as_ref().and_then(|_| solver.collectables().ok());
        progress_line.clear();
        if let Some(file) = page {
            let (soft_locks, collectables) = (soft_locks.as_ref(), collectables.as_deref());
            let (game, without, route) = (&game, &self.without[..], (&answer).into());
            let findings = Findings { game, goal, without, route, soft_locks, collectables };
            file.write(findings.to_html(&loaded)?)?;
            outln!("the page is `{}`", file.path().display())?;
        }
        if let Some(found) = soft_locks.filter(|_| self.soft_locks) {
            return soft_locks::report(&game, &found, &tape);
        }
        if self.json {
            return json::report(&game, &answer, &tape);
        }
        match answer {
            Answer::Solved(solution) => Self::deliver(&game, &solution, &tape),
            Answer::Unreachable(exploration) => {
                Self::explain("unreachable: no inputs lead to the goal", &exploration, picture)?;
                Ok(Status::Failed)
            }
            Answer::Undecided(exploration, doubt) => {
                Self::explain(&format!("undecided: {doubt}"), &exploration, picture)?;
                solver.explain_window(goal).map_or(Ok(()), |line| outln!("{line}"))?;
                Ok(Status::Undecided)
            }
        }
    }

    fn goal(&self, game: &Game) -> Goal {
        match &self.to {
            Some(name) => Goal::Named(name.clone()),
            None if self.whole => Goal::End,
            None if self.soft_locks || self.html.is_some() => Goal::furthest(game),
            None => Goal::AnyDoor,
        }
    }

    fn deliver(game: &Game, solution: &Solution, tape: &TapeOutput) -> Result<Status, AppError> {
        let ticks = solution.inputs.len();
        let seconds = ticks as f64 / f64::from(TICKS_PER_SECOND);
        let deaths = match solution.deaths {
            0 => String::new(),
            1 => ", dying once".into(),
            deaths => format!(", dying {deaths} times"),
        };
        let tightest =
            solution.tightest.map_or("none under a second".into(), |it| it.describe(game));
        let summary = format!(
            "solved: {ticks} ticks ({seconds:.1} s of play){deaths}; tightest moment: {tightest}"
        );
        tape.deliver(game, &solution.inputs, &summary)?;
        Ok(Status::Success)
    }

    fn explain(
        verdict: &str,
        exploration: &Exploration,
        picture: Result<Output, AppError>,
    ) -> Result<(), AppError> {
        outln!("{verdict}")?;
        exploration.findings(point).iter().try_for_each(|line| outln!("{line}"))?;
        let world = &exploration.nearest;
        let (at, level) = (point(world.character().bounds().position()), world.level_name());
        let short = exploration.distance().map(|it| format!(", {:.1} units short", it.to_f64()));
        outln!(
            "nearest approach: {at} in `{}`{}",
            level.escape_debug(),
            short.unwrap_or_default()
        )?;
        // The verdict stands, even where nothing can be written.
        let png = encode_png(&draw_exploration(exploration));
        match picture.and_then(|file| file.write(png).map(|()| file)) {
            Ok(file) => outln!("what was reached: `{}`", file.path().display())?,
            Err(error) => output::remark(error.report()),
        }
        Ok(())
    }

    fn default_picture(&self) -> PathBuf {
        let level = self.path.as_deref().and_then(Path::file_name).unwrap_or("game".as_ref());
        let tape = self.output.as_deref().filter(|tape| tape.is_file() || !tape.exists());
        tape.unwrap_or(level.as_ref()).with_extension("unsolved.png")
    }
}

/// Where a tape goes.
enum TapeOutput {
    File(Output),
    /// To standard output, which then holds nothing else.
    Printed,
    /// Only into the web page.
    Page,
}

impl TapeOutput {
    /// Writes a tape, and says `summary` wherever that leaves room.
    fn deliver(&self, game: &Game, inputs: &[Input], summary: &str) -> Result<(), AppError> {
        let tape = inputs.iter().copied().collect::<Tape>().to_text(game);
        match self {
            Self::File(file) => {
                file.write(tape)?;
                outln!("{summary}; the tape is `{}`", file.path().display())
            }
            Self::Printed => output::print(tape.trim_end()).map(|()| output::remark(summary)),
            Self::Page => outln!("{summary}"),
        }
    }
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 30 or 0.5".into())
}

fn refusal(error: GoalError) -> AppError {
    match error {
        GoalError::NoDoor(_) => format!("{error}\nhelp: name another goal with `--to ID_OR_TAG`"),
        _ => error.to_string(),
    }
    .into()
}

fn point(Vector { x, y }: Vector) -> String {
    let [x, y] = [x, y].map(|it| (it.to_f64() * 100.0).round() / 100.0);
    format!("[{x}, {y}]")
}
