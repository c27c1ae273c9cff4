//! `gamma solve`.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use gamma_engine::{Game, TICKS_PER_SECOND, Vector};
use gamma_levels::{Loaded, Tape};
use gamma_output::{Kind, Output, encode_png};
use gamma_solver::{Answer, Exploration, Goal, GoalError, Progress, Reach, Solution, Solver};
use gamma_testing::picture::draw_exploration;
use gamma_testing::scenario::GameSource;

use super::Status;
use crate::output::{self, outln};
use crate::{App, AppError};

/// Looks for a way to the goal, or proves that there is none
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A level, a Tiled or LDtk file, or a game's folder
    path: Option<PathBuf>,
    /// The id or a tag of what to touch, or the name of a level to get to [default: any door of the first level]
    #[arg(long, value_name = "ID_OR_TAG", group = "goal")]
    to: Option<String>,
    /// Plays the whole game, through its doors, to its end
    #[arg(long, group = "goal")]
    whole: bool,
    /// Tries for every collectable, and lists those that it could not reach
    #[arg(long, group = "goal", conflicts_with_all = ["output", "picture"])]
    collectables: bool,
    /// Starts in this level of the game
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Writes the tape here, and not to standard output
    #[arg(short, long, value_name = "TAPE")]
    output: Option<PathBuf>,
    /// Where to draw what was reached, if there is no solution [default: NAME.unsolved.png, beside the tape or else here]
    #[arg(long, value_name = "PNG")]
    picture: Option<PathBuf>,
    /// How long to look
    #[arg(long, value_name = "N", default_value = "30", value_parser = parse_seconds)]
    seconds: Duration,
    /// About how much memory to use at most
    #[arg(long, value_name = "N", default_value_t = Solver::DEFAULT_MEGABYTES)]
    megabytes: usize,
}

impl Arguments {
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        let app = app.starting_in(&self.level);
        let (Loaded { game, .. }, inputs) = app.load(self.path.as_deref())?;
        let named = |path: &Option<PathBuf>, kind| {
            path.as_deref().map(|path| Output::new(path, kind, &inputs)).transpose()
        };
        let tape = named(&self.output, Kind::Tape(game.clone()))?;
        let usual_picture = || Output::by_default(&self.default_picture(), Kind::Picture, &inputs);
        let picture = named(&self.picture, Kind::Picture)?.map_or_else(usual_picture, Ok);
        let progress_line = ProgressLine::default();
        let solver = Solver::new(&game).time(self.seconds).megabytes(self.megabytes);
        let solver = solver.on_progress(|progress| progress_line.show(&game, progress));
        if self.collectables {
            let collectables = solver.collectables();
            progress_line.clear();
            if let Err(error @ GoalError::TooLarge) = collectables {
                outln!("undecided: {error}")?;
                return Ok(Status::Undecided);
            }
            return list(&game, &collectables.map_err(refusal)?);
        }
        let plain = if self.whole { Goal::End } else { Goal::AnyDoor };
        let answer = solver.solve(&self.to.clone().map_or(plain, Goal::Named));
        progress_line.clear();
        match answer.map_err(refusal)? {
            Answer::Solved(solution) => Self::deliver(&game, &solution, tape),
            Answer::Unreachable(exploration) => {
                Self::explain("unreachable: no inputs lead to the goal", &exploration, picture)?;
                Ok(Status::Failed)
            }
            Answer::Undecided(exploration, doubt) => {
                Self::explain(&format!("undecided: {doubt}"), &exploration, picture)?;
                Ok(Status::Undecided)
            }
        }
    }

    fn deliver(game: &Game, solution: &Solution, file: Option<Output>) -> Result<Status, AppError> {
        let tape = solution.inputs.iter().copied().collect::<Tape>().to_text(game);
        let ticks = solution.inputs.len();
        let seconds = ticks as f64 / f64::from(TICKS_PER_SECOND);
        let deaths = match solution.deaths {
            0 => String::new(),
            1 => ", dying once".into(),
            deaths => format!(", dying {deaths} times"),
        };
        let summary = format!("solved: {ticks} ticks ({seconds:.1} s of play){deaths}");
        match file {
            Some(file) => {
                file.write(tape)?;
                outln!("{summary}; the tape is `{}`", file.path().display())?;
            }
            None => {
                output::print(tape.trim_end())?;
                output::remark(summary);
            }
        }
        Ok(Status::Success)
    }

    fn explain(
        verdict: &str,
        exploration: &Exploration,
        picture: Result<Output, AppError>,
    ) -> Result<(), AppError> {
        outln!("{verdict}")?;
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

fn list(game: &Game, collectables: &[gamma_solver::Collectable]) -> Result<Status, AppError> {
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

fn point(Vector { x, y }: Vector) -> String {
    let [x, y] = [x, y].map(|it| (it.to_f64() * 100.0).round() / 100.0);
    format!("[{x}, {y}]")
}

/// One line of progress on standard error, if that is a terminal.
#[derive(Default)]
struct ProgressLine {
    /// The tenth of a second in which it was last due; zero if it never was.
    shown: AtomicU64,
}

impl ProgressLine {
    fn show(&self, game: &Game, Progress { elapsed, ticks, level, nearest }: Progress) {
        let tenth = elapsed.as_millis() as u64 / 100;
        if self.shown.swap(tenth, Ordering::Relaxed) != tenth {
            let level = game.level_names().nth(level).unwrap_or_default().escape_debug();
            let spent = format!("{:.1} s, {:.1}M ticks", elapsed.as_secs_f64(), ticks as f64 / 1e6);
            Self::write(&format!("{spent}, nearest {} in `{level}`", point(nearest)));
        }
    }

    fn clear(&self) {
        if self.shown.load(Ordering::Relaxed) > 0 {
            Self::write("");
        }
    }

    /// Covers the line before, and leaves the cursor at the start for whatever comes next.
    fn write(line: &str) {
        if std::io::stderr().is_terminal() {
            // Progress that cannot be shown is no loss.
            let _ = write!(std::io::stderr(), "{line:<79.79}\r");
        }
    }
}
