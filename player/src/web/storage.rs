//! Saves in the browser's `localStorage`, under keys that read as paths.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};

use gamma_engine::Game;
use gamma_levels::{AppError, Loaded, Save, Settings};
use wasm_bindgen::JsValue;

use super::page;
use crate::saves::{Format, Saves, Store, aside_path};
use crate::{Preferences, Storage, Stored};

const REFUSED: &str = "The browser refuses this page its storage, so the game will not be saved";

pub(super) struct BrowserStorage {
    /// `None` if the browser refuses.
    entries: Option<Entries>,
    saves: Saves,
    notices: VecDeque<Result<String, AppError>>,
}

impl BrowserStorage {
    /// All the games on a site share its storage. One with no id is known by its name and its page's folder.
    pub(super) fn new(settings: &Settings) -> Self {
        let window = page::window();
        let page = window.location().pathname().unwrap_or_default();
        let page_folder = page.rsplit_once('/').map_or("", |it| it.0);
        let by_name = PathBuf::from(format!("gamma{page_folder}/{}", settings.name));
        let folder =
            settings.id.as_ref().map_or(by_name.clone(), |id| format!("gamma/{id}").into());
        let storage = window.local_storage().ok().flatten();
        let entries = storage.map(|storage| Entries { storage, folder, by_name });
        let notices = entries.is_none().then(|| Ok(REFUSED.into())).into_iter().collect();
        Self { entries, saves: Saves::new(true, false), notices }
    }
}

/// Every write is done before it returns.
impl Storage for BrowserStorage {
    fn read(&mut self, loaded: &Loaded) -> (Option<Preferences>, Option<Save>) {
        let Some(entries) = &self.entries else { return (None, None) };
        self.saves.read(entries, &loaded.game, |notice| self.notices.push_back(Ok(notice)))
    }

    fn write(&mut self, loaded: &Loaded, item: Stored) {
        let Some(entries) = &self.entries else { return };
        self.notices.extend(self.saves.write(entries, &loaded.game, item).err().map(Err));
    }

    fn is_idle(&self) -> bool {
        true
    }

    fn poll(&mut self) -> Option<Result<String, AppError>> {
        self.notices.pop_front()
    }

    fn wait(&mut self) {}
}

/// The entries whose keys begin with `folder`.
struct Entries {
    storage: web_sys::Storage,
    folder: PathBuf,
    /// What `folder` is while the game has no id.
    by_name: PathBuf,
}

impl Entries {
    fn set(&self, path: &Path, text: &str) -> io::Result<()> {
        self.storage.set_item(&path.to_string_lossy(), text).map_err(failure)
    }
}

impl Store for Entries {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    fn read(&self, path: &Path) -> io::Result<Option<String>> {
        self.storage.get_item(&path.to_string_lossy()).map_err(failure)
    }

    fn write(&self, path: &Path, text: String) -> Result<String, AppError> {
        self.set(path, &text).map_err(|error| AppError::Write(path.into(), error))?;
        Ok(text)
    }

    fn set_aside(&self, path: &Path) -> io::Result<PathBuf> {
        let mut places = (1..).map(|number| aside_path(path, number));
        let aside =
            places.find(|it| !matches!(self.read(it), Ok(Some(_)))).expect("the numbers never end");
        self.set(&aside, &self.read(path)?.unwrap_or_default())?;
        self.storage.remove_item(&path.to_string_lossy()).map(|()| aside).map_err(failure)
    }

    /// A game that has gained an id goes on from what it saved without one.
    fn inherited<T>(&self, format: &Format<T>, game: &Game, has_own: bool) -> Option<T> {
        let text = self.read(&self.by_name.join(format.name)).ok()?.filter(|_| !has_own)?;
        (format.from_text)(&text, game).ok()
    }
}

fn failure(_: JsValue) -> io::Error {
    io::Error::other("the browser's storage is full, or refused")
}
