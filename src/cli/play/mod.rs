//! `gamma play`.

#[cfg(feature = "net")]
mod sharing;

use std::path::PathBuf;

use super::Status;
use crate::{App, AppError};

/// Plays a game in a window
#[derive(clap::Args)]
#[command(after_help = "\
Keys: arrows or WASD move, Space or Z jumps, X or Shift dashes, C fires, Escape pauses.
F2 swaps the renderer, F3 shows the debug overlay, F4 shows what can be reached, F5 restarts the
level, F6 freezes, F7 steps, F8 rewinds, F9 writes a scenario file, F11 fills the screen. Saved files
show up at once.")]
pub(super) struct Arguments {
    /// A level or a game's folder
    path: Option<PathBuf>,
    /// Starts in this level of the game, and leaves its saved progress alone
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// What draws the window: auto, wgpu, headless (the CPU), or one that the program adds
    #[arg(long, visible_alias = "backend", value_name = "NAME", default_value = "auto")]
    renderer: String,
    /// Writes what is played to this tape, or scenario if it ends in `.test.toml`
    #[arg(long, value_name = "TAPE")]
    record: Option<PathBuf>,
    /// Plays this tape, and then closes
    #[arg(long, value_name = "TAPE")]
    inputs: Option<PathBuf>,
    /// Gives the game this many characters, and leaves its saved progress alone. With `--host`, it
    /// is how many to wait for [default: the game's own, from 2 to 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    players: Option<u8>,
    #[cfg(feature = "net")]
    #[command(flatten)]
    network: sharing::Sharing,
}

impl Arguments {
    #[cfg(feature = "window")]
    pub(super) fn execute(self, app: &App) -> Result<Status, AppError> {
        use gamma_player::desktop::{Launch, RendererChoice, saves_folder};

        use crate::backend::Backend;

        #[cfg(feature = "net")]
        let connect = self.network.connect(self.players);
        #[cfg(not(feature = "net"))]
        let connect = None;
        // A host adds its characters once the others have shown that they have the same game.
        let players = self.players.filter(|_| connect.is_none());
        let (app, path) = (app.starting_in(&self.level).for_players(players), self.path.as_deref());
        let is_whole_game = path.is_none_or(|path| path.is_dir() || super::is_game_file(path));
        let launch = Launch {
            source: app.files(path).source(),
            open: Box::new(|files| app.open_with(files, path)),
            path: app.on_disk(path).map(PathBuf::from),
            saves: saves_folder(),
            is_whole_game: is_whole_game && self.level.is_none() && players.is_none(),
            record: self.record,
            inputs: self.inputs,
            connect,
            has_tools: !app.is_packed || path.is_some(),
            log: |text| crate::output::remark(text),
        };
        launch.play(match Backend::named(&app, &self.renderer)? {
            Backend::Auto => RendererChoice::Auto,
            Backend::Wgpu => RendererChoice::Wgpu,
            Backend::Headless => RendererChoice::Headless,
            Backend::Own(open) => RendererChoice::Own(open),
        })?;
        Ok(Status::Success)
    }

    #[cfg(not(feature = "window"))]
    pub(super) fn execute(self, _: &App) -> Result<Status, AppError> {
        let why = "this program was built without the `window` feature";
        Err(format!("{why}; `run`, `render` and `test` need none").into())
    }
}
