//! Saves and recordings as files.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use gamma_levels::{Loaded, Save};

use super::Launch;
use super::recorder::RecordedRun;
use super::saves::{Owner, SaveFiles};
use super::worker::IoWorker;
use crate::{PlayError, Preferences, Storage, Stored};

pub(super) struct DiskStorage {
    /// Only the worker locks them, once they have been read.
    saves: Arc<Mutex<SaveFiles>>,
    /// Where the game is on the disk.
    path: Option<PathBuf>,
    recording: Option<PathBuf>,
    worker: IoWorker,
}

impl DiskStorage {
    /// Tapes leave the saves as they are, and so does one level the progress of its game.
    pub(super) fn new(launch: &Launch) -> Self {
        let has_tape = launch.record.is_some() || launch.inputs.is_some();
        let saves = SaveFiles::new(launch.saves.as_deref(), has_tape, launch.is_whole_game);
        Self {
            saves: Arc::new(saves.into()),
            path: launch.path.clone(),
            recording: launch.record.clone(),
            worker: IoWorker::new(),
        }
    }

    fn save(
        &mut self,
        loaded: &Loaded,
        is_last: bool,
        change: impl FnOnce(&mut SaveFiles) + Send + 'static,
    ) {
        let (saves, game) = (self.saves.clone(), loaded.game.clone());
        let owner = Owner::of(loaded, self.path.as_deref());
        self.worker.submit(move || {
            let mut saves = saves.lock().expect("nothing panics under this lock");
            change(&mut saves);
            saves.flush(&owner, &game, is_last).map(|()| None)
        });
    }
}

impl Storage for DiskStorage {
    fn read(&mut self, loaded: &Loaded) -> (Option<Preferences>, Option<Save>) {
        let mut saves = self.saves.lock().expect("nothing has been written yet");
        let owner = Owner::of(loaded, self.path.as_deref());
        saves.read(&owner, &loaded.game, |notice| self.worker.news.push_back(Ok(notice)))
    }

    fn write(&mut self, loaded: &Loaded, item: Stored) {
        let run = |tape| RecordedRun { level: self.path.clone(), game: loaded.game.clone(), tape };
        match item {
            Stored::Preferences(it) => self.save(loaded, false, |saves| saves.set_preferences(it)),
            Stored::Progress { save, is_last } => {
                self.save(loaded, is_last, move |saves| saves.set_progress(save.as_deref()));
            }
            Stored::Recording { tape, is_last } => {
                // A pipe would be given the recording over and over.
                let is_due = |path: &PathBuf| is_last || path.is_file() || !path.exists();
                if let Some((path, run)) =
                    self.recording.clone().filter(is_due).zip(Some(run(tape)))
                {
                    self.worker.submit(move || run.write(&path).map(|()| None));
                }
            }
            Stored::Scenario(tape, hash) => {
                let run = run(tape);
                self.worker.submit(move || run.write_new_scenario(hash));
            }
        }
    }

    fn is_idle(&self) -> bool {
        self.worker.is_idle()
    }

    fn poll(&mut self) -> Option<Result<String, PlayError>> {
        self.worker.collect(false);
        self.worker.news.pop_front()
    }

    fn wait(&mut self) {
        self.worker.collect(true);
    }
}
