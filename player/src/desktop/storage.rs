//! Saves and recordings as files.
//!
//! Each write has a thread of its own, which first waits for the write before it. So writes happen
//! in order, a slow disk never holds up a frame, and a write that panics costs no later one.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use gamma_engine::Game;
use gamma_levels::{AppError, Loaded, Save};
use gamma_testing::scenario::Recording;

use super::saves::{Owner, SaveFolder};
use super::{Launch, recorder};
use crate::saves::Saves;
use crate::{Preferences, Storage, Stored};

type Notice = Result<String, AppError>;

pub(super) struct DiskStorage {
    writer: Arc<Mutex<Writer>>,
    /// Where the game is on the disk.
    path: Option<PathBuf>,
    last_write: Option<JoinHandle<()>>,
    notices: (Sender<Notice>, Receiver<Notice>),
}

/// The files that a session writes.
struct Writer {
    /// With the folder that holds every game's.
    saves: Option<(Saves, PathBuf)>,
    recording: Option<PathBuf>,
    /// In a shared game, the one whose players the recording has.
    shared_game: Option<Game>,
}

impl DiskStorage {
    /// Play with a tape writes no saves. Play of a single level or a shared game writes only the preferences.
    pub(super) fn new(launch: &Launch, game: &Game) -> Self {
        let has_tape = launch.record.is_some() || launch.inputs.is_some();
        let shared_game = launch.connect.as_ref().map(|_| game.clone());
        let has_progress = launch.is_whole_game && !has_tape && shared_game.is_none();
        let writer = Arc::new(Mutex::new(Writer {
            saves: launch.saves.clone().map(|root| (Saves::new(has_progress, has_tape), root)),
            recording: launch.record.clone(),
            shared_game,
        }));
        Self { writer, path: launch.path.clone(), last_write: None, notices: mpsc::channel() }
    }
}

impl Storage for DiskStorage {
    fn read(&mut self, loaded: &Loaded) -> (Option<Preferences>, Option<Save>) {
        let mut files = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        let Some((saves, root)) = &mut files.saves else { return (None, None) };
        let folder = SaveFolder { root, owner: &Owner::of(loaded, self.path.as_deref()) };
        saves.read(&folder, &loaded.game, |notice| _ = self.notices.0.send(Ok(notice)))
    }

    fn write(&mut self, loaded: &Loaded, item: Stored) {
        let (earlier, writer) = (self.last_write.take(), self.writer.clone());
        let (path, notices) = (self.path.clone(), self.notices.0.clone());
        let (owner, game) = (Owner::of(loaded, path.as_deref()), loaded.game.clone());
        self.last_write = Some(thread::spawn(move || {
            join(earlier, &notices);
            let mut writer = writer.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(notice) = writer.write(item, &owner, &game, path).transpose() {
                _ = notices.send(notice);
            }
        }));
    }

    fn is_idle(&self) -> bool {
        self.last_write.as_ref().is_none_or(JoinHandle::is_finished)
    }

    fn poll(&mut self) -> Option<Notice> {
        self.notices.1.try_recv().ok()
    }

    fn wait(&mut self) {
        join(self.last_write.take(), &self.notices.0);
    }
}

/// Waits for a write, and reports it if it panicked.
fn join(write: Option<JoinHandle<()>>, notices: &Sender<Notice>) {
    if write.is_some_and(|write| write.join().is_err()) {
        _ = notices.send(Err(AppError::other("a file was not written")));
    }
}

impl Writer {
    /// Gives what to tell the player, if anything. `level` is where the game is on the disk.
    fn write(
        &mut self,
        item: Stored,
        owner: &Owner,
        game: &Game,
        level: Option<PathBuf>,
    ) -> Result<Option<String>, AppError> {
        let recorded = self.shared_game.as_ref().unwrap_or(game);
        let run =
            |tape| Recording { level: level.as_deref(), game: recorded, tape, expectations: None };
        match &item {
            Stored::Scenario(tape, hash) => {
                recorder::write_new_scenario(run(tape), *hash).map(Some)
            }
            Stored::Recording { tape, is_last } => {
                // A pipe would be given the recording over and over.
                let is_due = |path: &&PathBuf| *is_last || path.is_file() || !path.exists();
                self.recording
                    .iter()
                    .filter(is_due)
                    .try_for_each(|to| recorder::write(run(tape), to))?;
                Ok(None)
            }
            Stored::Preferences(_) | Stored::Progress { .. } => {
                let Some((saves, root)) = &mut self.saves else { return Ok(None) };
                saves.write(&SaveFolder { root, owner }, game, item).map(|()| None)
            }
        }
    }
}
