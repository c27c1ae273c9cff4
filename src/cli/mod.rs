//! The command line. Each command is a file with its `Arguments`, whose `execute` does the work.

mod check;
mod fuzz;
mod import;
#[cfg(feature = "net")]
mod network;
mod new;
mod pack;
mod play;
mod render;
mod run;
mod schema;
#[cfg(feature = "net")]
mod serve;
mod session;
mod solve;
mod test;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use gamma_engine::Game;
use gamma_levels::{Disk, Files, Loaded, Tape};
use gamma_testing::scenario::{GameSource, without};

use crate::{App, AppError, output};

/// A 2D platformer engine in which a level is a data file, and a level can be tested.
///
/// With no command, it plays. PATH is a level, a Tiled or LDtk file, or a game's folder; without
/// it, a command uses the program's own game, which for `gamma` is any in the current folder.
#[derive(Parser)]
#[command(
    name = "gamma",
    version,
    after_help = "Exit status: 0 success; 1 a test failed or a goal is unreachable; 2 bad input; 3 undecided."
)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Arguments),
    #[cfg(feature = "net")]
    Serve(serve::Arguments),
    Run(run::Arguments),
    Render(render::Arguments),
    Check(check::Arguments),
    Test(test::Arguments),
    Solve(solve::Arguments),
    Fuzz(fuzz::Arguments),
    #[command(alias = "init")]
    New(new::Arguments),
    Import(import::Arguments),
    Schema(schema::Arguments),
    #[command(alias = "build")]
    Pack(pack::Arguments),
}

impl Command {
    fn execute(self, app: &App) -> Result<Status, AppError> {
        match self {
            Self::Play(arguments) => arguments.execute(app),
            #[cfg(feature = "net")]
            Self::Serve(arguments) => arguments.execute(app),
            Self::Run(arguments) => arguments.execute(app),
            Self::Render(arguments) => arguments.execute(app),
            Self::Check(arguments) => arguments.execute(app),
            Self::Test(arguments) => arguments.execute(app),
            Self::Solve(arguments) => arguments.execute(app),
            Self::Fuzz(arguments) => arguments.execute(app),
            Self::New(arguments) => arguments.execute(),
            Self::Import(arguments) => arguments.execute(app),
            Self::Schema(arguments) => arguments.execute(app),
            Self::Pack(arguments) => arguments.execute(app),
        }
    }
}

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success,
    /// A search ran out of time or memory.
    Undecided,
    /// A test failed, or a goal is unreachable.
    Failed,
    /// Any [`AppError`].
    BadInput,
}

/// Runs the `gamma` command line on a game. With no arguments, it plays.
///
/// `game` is an [`App`], or a [`Level`](gamma_engine::Level) or [`Game`] that was made in Rust.
pub fn main(game: impl Into<App>) -> ExitCode {
    main_with(game, std::env::args_os().skip(1))
}

/// As [`main`], with these arguments in place of the program's: `["run", "--sync-test"]`, say.
pub fn main_with(
    game: impl Into<App>,
    arguments: impl IntoIterator<Item: Into<OsString>>,
) -> ExitCode {
    let mut words: Vec<_> =
        std::env::args_os().take(1).chain(arguments.into_iter().map(Into::into)).collect();
    // A level that is dropped on the program arrives as its only argument.
    let is_game = |word: &OsString| {
        Path::new(word).exists()
            && !Command::has_subcommand(&word.to_string_lossy())
            && word != "help"
    };
    // A packed game's player need not know of commands.
    let is_shared = |word: &OsString| ["--host", "--join", "--connect"].iter().any(|it| word == it);
    let lacks_command = words.get(1).is_none_or(|word| is_game(word) || is_shared(word));
    if lacks_command {
        words.insert(words.len().min(1), "play".into());
    }
    let run = || match CommandLine::try_parse_from(words) {
        Ok(line) => game.into().unpacked().and_then(|app| line.command.execute(&app)),
        Err(mistake) if mistake.use_stderr() => {
            output::printed(mistake.print()).and(Ok(Status::BadInput))
        }
        Err(help_or_version) => output::printed(help_or_version.print()).and(Ok(Status::Success)),
    };
    #[cfg(windows)]
    let run = || crate::console::run(lacks_command, run);
    let status = run().inspect_err(|error| output::remark(error.report()));
    ExitCode::from(match status.unwrap_or(Status::BadInput) {
        Status::Success => 0,
        Status::Failed => 1,
        Status::BadInput => 2,
        Status::Undecided => 3,
    })
}

fn is_game_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| gamma_levels::is_game_file(&name.to_string_lossy()))
}

/// Loads a game less whatever `--without` names. It also gives the whole game, and the files that it was
/// read from.
fn load_without(
    app: &App,
    path: Option<&Path>,
    names: &[String],
) -> Result<(Loaded, Game, Vec<PathBuf>), AppError> {
    let (mut loaded, inputs) = match names {
        [] => app.load(path)?,
        _ => app.tagging_types().load(path)?,
    };
    let whole = loaded.game.clone();
    loaded.game = without(&whole, names)?;
    Ok((loaded, whole, inputs))
}

/// The tape that `--inputs` names, or an empty one.
fn read_tape(path: Option<&Path>, game: &Game) -> Result<Tape, AppError> {
    let tape = path.map(|path| Tape::open(&mut Files::new(&Disk), path, game));
    Ok(tape.transpose()?.unwrap_or_default())
}
