//! Playing a game in a window.
//!
//! A [`Session`] is all of play: it is told the time and the buttons, and draws when asked. Only
//! [`desktop`] knows about windows, so the rest is tested without one.

mod clerk;
mod clock;
mod controls;
#[cfg(feature = "window")]
mod desktop;
mod menu;
mod recorder;
mod saves;
mod session;
#[cfg(test)]
mod tests;
mod timeline;
mod watcher;

use std::path::{Path, PathBuf};

use gamma_levels::{Disk, Files, Tape};

#[cfg(feature = "window")]
pub(crate) use self::desktop::{play, saves_folder};
#[cfg(feature = "fuzzing")]
pub use self::saves::try_save;
use self::session::Session;
use self::watcher::Watcher;
use crate::{App, AppError, output};

/// What to play, and where to keep what comes of it.
#[derive(Default)]
pub(crate) struct Options<'a> {
    /// `None` is the program's own game.
    pub(crate) path: Option<&'a Path>,
    pub(crate) record: Option<&'a Path>,
    pub(crate) inputs: Option<&'a Path>,
    /// The folder with every game's saves.
    pub(crate) saves: Option<PathBuf>,
}

/// Loads all that a session needs.
fn begin(app: &App, options: &Options, watcher: &mut Watcher) -> Result<Session, AppError> {
    let edition = watcher.load()?;
    edition.loaded.notes.iter().for_each(output::remark);
    let open = |path| Tape::open(&mut Files::new(&Disk), path, &edition.loaded.game);
    let script = options.inputs.map(open).transpose()?;
    if let Some(record) = options.record {
        let game = &edition.loaded.game;
        let mut inputs = watcher.files();
        inputs.extend(options.inputs.map(Path::to_owned));
        gamma_output::Output::new(record, recorder::kind_of(record, game), &inputs)?;
    }
    Ok(Session::new(edition, script, app, options))
}
