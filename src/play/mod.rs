//! Playing a game in a window.
//!
//! A [`Session`] is all of play: it is told the time and the buttons, and draws when asked. Only
//! [`desktop`] knows about windows, so the rest is tested without one.

mod clerk;
mod clock;
mod controls;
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
use std::sync::mpsc;
use std::thread;

use gamma_levels::{Disk, Files, Source, Tape};

use self::desktop::Desktop;
pub(crate) use self::saves::saves_folder;
use self::session::Session;
use self::watcher::{POLL_PERIOD, Watcher};
use crate::picture::Backend;
use crate::{App, Failure, output};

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

/// Opens a window, and returns when it is closed.
pub(crate) fn play(app: &App, options: &Options, backend: Backend) -> Result<(), Failure> {
    let mut watcher = Watcher::new(app, options.path);
    let mut session = begin(app, options, &mut watcher)?;
    let desktop = Desktop::connect()?;
    let (sender, editions) = mpsc::channel();
    let played = thread::scope(|scope| {
        let (_until_dropped, playing) = mpsc::channel::<()>();
        if app.on_disk(options.path).is_some() {
            scope.spawn(move || {
                while playing.recv_timeout(POLL_PERIOD) == Err(mpsc::RecvTimeoutError::Timeout) {
                    if let Some(edition) = watcher.poll() {
                        sender.send(edition).expect("the receiver outlives this thread");
                    }
                }
            });
        }
        desktop.run(&mut session, &editions, backend)
    });
    played.and(session.finish())
}

/// Loads all that a session needs.
fn begin(app: &App, options: &Options, watcher: &mut Watcher) -> Result<Session, Failure> {
    let edition = watcher.load()?;
    edition.loaded.notes.iter().for_each(output::remark);
    let open = |path| Tape::open(&mut Files::new(&Disk), path, &edition.loaded.game);
    let script = options.inputs.map(open).transpose()?;
    if let Some(record) = options.record {
        let is_it = |path| Disk.full_path(path) == Disk.full_path(record);
        if watcher.has_read(record) || options.inputs.is_some_and(is_it) {
            let path = record.display();
            return Err(format!("recording would overwrite `{path}`, which is being played").into());
        }
    }
    Ok(Session::new(edition, script, app.on_disk(options.path), options))
}
