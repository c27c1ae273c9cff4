//! The host for Linux, Windows and macOS: a window, files that reload, and saves on the disk.

mod reach;
mod recorder;
mod saves;
mod storage;
mod watcher;
mod window;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use gamma_levels::{AppError, Disk, Files, Loaded, Source, Tape};
use gamma_sound::Speakers;
use gamma_testing::scenario::is_scenario;

use self::storage::DiskStorage;
use self::watcher::POLL_PERIOD;
pub use self::watcher::Watcher;
pub use self::window::RendererChoice;
use crate::{GameRevision, Host, Network, Options, Session};

type Loader<'a> = dyn Fn(&mut Files) -> Result<Loaded, AppError> + Sync + 'a;
/// Links a game that has been loaded to other machines.
pub type Connect<'a> = dyn Fn(&GameRevision) -> Result<Box<dyn Network>, AppError> + Sync + 'a;

/// The most players whose inputs a shared game's tape may hold.
const MOST_PLAYERS: usize = 4;

/// What to play, and where to keep what comes of it.
pub struct Launch<'a> {
    /// Where the game's files come from.
    pub source: &'a dyn Source,
    /// Loads the game from them.
    pub open: Box<Loader<'a>>,
    /// The game's folder or its one level; `None` if it is part of the program.
    pub path: Option<PathBuf>,
    /// The folder with every game's saves, such as [`saves_folder`].
    pub saves: Option<PathBuf>,
    /// Whether it is a whole game from its start, whose progress is saved.
    pub is_whole_game: bool,
    /// Where to record what is played, as a tape or a scenario.
    pub record: Option<PathBuf>,
    /// A tape that plays in the players' place.
    pub inputs: Option<PathBuf>,
    /// For a game that other machines share.
    pub connect: Option<Box<Connect<'a>>>,
    /// As in [`Options`].
    pub has_tools: bool,
    /// As in [`Host`].
    pub log: fn(&str),
}

impl Launch<'_> {
    /// Opens a window, and returns when it is closed.
    pub fn play(&self, renderer: RendererChoice) -> Result<(), AppError> {
        let (mut session, mut watcher) = self.begin()?;
        let (sender, revisions) = mpsc::channel();
        thread::scope(|scope| {
            // The watcher's thread ends when this sender is dropped.
            let (_playing, stop) = mpsc::channel::<()>();
            let is_playing =
                move || stop.recv_timeout(POLL_PERIOD) == Err(RecvTimeoutError::Timeout);
            scope.spawn(move || {
                while self.path.is_some() && is_playing() {
                    watcher.poll().into_iter().for_each(|revision| _ = sender.send(revision));
                }
            });
            window::run(&mut session, &revisions, renderer, self.log)
        })
    }

    /// Loads the game, and starts a session that has no window yet.
    pub fn begin(&self) -> Result<(Session, Watcher<'_>), AppError> {
        let mut watcher = Watcher::new(self);
        let revision = watcher.load()?;
        let Loaded { game, notes, settings, .. } = &revision.loaded;
        notes.iter().for_each(|note| (self.log)(&note.to_string()));
        // A shared game's tapes have a part for each player, whatever its files say.
        let has_tape = self.record.is_some() || self.inputs.is_some();
        let players = if has_tape && self.connect.is_some() { MOST_PLAYERS } else { 0 };
        let game = &game.clone().with_players(players);
        let open = |path| Tape::open(&mut Files::new(&Disk), path, game);
        let tape = self.inputs.as_deref().map(open).transpose()?;
        if let Some(record) = &self.record {
            if self.connect.is_some() && is_scenario(record) {
                return Err(AppError::other(
                    "a network game is recorded as a tape, and not as a scenario",
                ));
            }
            let of_game = watcher.files().filter(|_| self.path.is_some());
            let inputs = of_game.chain(self.inputs.as_deref()).map(Path::to_owned);
            recorder::output(record, game, &Vec::from_iter(inputs))?;
        }
        let network = self.connect.as_ref().map(|connect| connect(&revision)).transpose()?;
        let (storage, audio) =
            (Box::new(DiskStorage::new(self, game)), Box::new(Speakers::new(settings)));
        let options = Options {
            tape,
            is_recording: self.record.is_some(),
            has_tools: self.has_tools,
            add_reach_painter: Some(reach::add_painter),
        };
        let host = Host { storage, audio, network, log: self.log };
        Ok((Session::new(revision, host, options), watcher))
    }
}

/// The folder with every game's saves: `GAMMA_SAVES`, or the platform's usual place.
pub fn saves_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("GAMMA_SAVES").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("gamma")))
}
