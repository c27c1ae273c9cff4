//! `gamma solve`.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use gamma_engine::{Game, TICKS_PER_SECOND, Vector};
use gamma_levels::{Loaded, Tape};
use gamma_output::{Kind, Output, OutputError, encode_png};
use gamma_solver::{Answer, Exploration, Goal, GoalError, Progress, Reach, Solution, Solver};
use gamma_testing::picture::draw_exploration;

use super::Status;
use crate::{App, AppError, output};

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
        let app = app.clone().starting_in(self.level.as_deref());
        let (Loaded { game, .. }, inputs) = app.open_listing(self.path.as_deref())?;
        let named = |path: &Option<PathBuf>, kind| {
            path.as_deref().map(|path| Output::new(path, kind, &inputs)).transpose()
        };
        let tape = named(&self.output, Kind::Tape(game.clone()))?;
        let picture = named(&self.picture, Kind::Picture)?.map_or_else(
            || Output::by_default(&self.default_picture(), Kind::Picture, &inputs),
            Ok,
        );
        let progress_line = ProgressLine::new(&game);
        let solver = Solver::new(&game)
            .time(self.seconds)
            .megabytes(self.megabytes)
            .on_progress(|progress| progress_line.show(progress));
        if self.collectables {
            let collectables = solver.collectables();
            progress_line.clear();
            if let Err(error @ GoalError::TooLarge) = collectables {
                output::print(format_args!("undecided: {error}"))?;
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
                output::print(format_args!("{summary}; the tape is `{}`", file.path().display()))?;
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
        picture: Result<Output, OutputError>,
    ) -> Result<(), AppError> {
        output::print(verdict)?;
        let world = &exploration.nearest;
        let short = exploration.distance().map(|it| format!(", {:.1} units short", it.to_f64()));
        output::print(format_args!(
            "nearest approach: {} in `{}`{}",
            point(world.character().bounds().position()),
            world.level_name().escape_debug(),
            short.unwrap_or_default()
        ))?;
        // The verdict stands, even where nothing can be written.
        match picture
            .and_then(|file| file.write(encode_png(&draw_exploration(exploration))).map(|()| file))
        {
            Ok(file) => {
                output::print(format_args!("what was reached: `{}`", file.path().display()))?
            }
            Err(error) => output::complain(&error.into()),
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
    let (mut status, mut reached) = (Status::Success, 0);
    let levels: Vec<_> = game.level_names().collect();
    for collectable in collectables {
        let (verdict, its_status) = match collectable.reach {
            Reach::Reached => {
                reached += 1;
                continue;
            }
            Reach::Unreachable => ("unreachable", Status::Failed),
            Reach::Undecided => ("undecided", Status::Undecided),
        };
        status = status.max(its_status);
        output::print(format_args!(
            "{verdict}: `{}` at {} in `{}`",
            collectable.id.escape_debug(),
            point(collectable.bounds.position()),
            levels[collectable.level].escape_debug()
        ))?;
    }
    output::print(format_args!("reached {reached} of {} collectables", collectables.len()))?;
    Ok(status)
}

fn point(Vector { x, y }: Vector) -> String {
    let [x, y] = [x, y].map(|it| (it.to_f64() * 100.0).round() / 100.0);
    format!("[{x}, {y}]")
}

/// One line of progress on standard error, if that is a terminal.
struct ProgressLine<'a> {
    game: &'a Game,
    is_wanted: bool,
    /// The tenth of a second in which it was last shown; zero if it never was.
    shown: AtomicU64,
}

impl<'a> ProgressLine<'a> {
    fn new(game: &'a Game) -> Self {
        Self { game, is_wanted: std::io::stderr().is_terminal(), shown: AtomicU64::new(0) }
    }

    fn show(&self, Progress { elapsed, ticks, level, nearest }: Progress) {
        let tenth = elapsed.as_millis() as u64 / 100;
        if self.is_wanted && self.shown.swap(tenth, Ordering::Relaxed) != tenth {
            let level = self.game.level_names().nth(level).unwrap_or_default().escape_debug();
            let (seconds, millions) = (elapsed.as_secs_f64(), ticks as f64 / 1e6);
            let nearest = point(nearest);
            Self::write(&format!(
                "{seconds:.1} s, {millions:.1}M ticks, nearest {nearest} in `{level}`"
            ));
        }
    }

    fn clear(&self) {
        if self.shown.load(Ordering::Relaxed) > 0 {
            Self::write("");
        }
    }

    /// Covers the line before, and leaves the cursor at the start for whatever comes next.
    fn write(line: &str) {
        // Progress that cannot be shown is no loss.
        let _ = write!(std::io::stderr(), "{line:<79.79}\r");
    }
}
