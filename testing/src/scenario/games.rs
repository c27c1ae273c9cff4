//! Opening the games that scenarios play. Those that share a level load it once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use gamma_levels::{AppError, Diagnostics, Disk, Files, Loaded, Node};

use super::inventory::Inventory;

/// How many games stay loaded for the scenarios that follow.
const KEPT_GAMES: usize = 32;

/// How a program opens games, with its own blocks and chips.
pub trait GameSource: Send + Sync {
    /// Loads a level or a game, or with no path the program's own, and lists the files on the disk
    /// that it was read from. No output may replace those.
    fn load(&self, path: Option<&Path>) -> Result<(Loaded, Vec<PathBuf>), AppError>;

    /// Loads a level that is a table in a scenario.
    fn load_inline(&self, files: &mut Files, level: Node) -> Result<Loaded, Diagnostics>;

    /// The same source, but that each type's name is a tag, so that [`without`](super::without) finds it.
    fn tagging_types(&self) -> Box<dyn GameSource>;

    /// Whether level files can name any block but the stock ones.
    fn has_own_blocks(&self) -> bool;
}

/// A level or a game, and the files that it was read from.
pub(super) struct LoadedGame {
    pub(super) loaded: Loaded,
    pub(super) files: Vec<PathBuf>,
    pub(super) inventory: Inventory,
}

pub(super) struct GameCache {
    source: Box<dyn GameSource>,
    games: Mutex<HashMap<Option<PathBuf>, Arc<LoadedGame>>>,
}

impl GameCache {
    pub(super) fn new(source: impl GameSource + 'static) -> Self {
        Self { source: Box::new(source), games: Mutex::default() }
    }

    pub(super) fn tagging_types(&self) -> Self {
        Self { source: self.source.tagging_types(), games: Mutex::default() }
    }

    pub(super) fn open(&self, path: Option<&Path>) -> Result<Arc<LoadedGame>, AppError> {
        let games = || self.games.lock().unwrap_or_else(PoisonError::into_inner);
        let key = path.map(Path::to_owned);
        if let Some(opened) = games().get(&key) {
            return Ok(opened.clone());
        }
        let (opened, mut games) = (self.with_inventory(self.source.load(path)?), games());
        if games.len() >= KEPT_GAMES {
            games.clear();
        }
        games.insert(key, opened.clone());
        Ok(opened)
    }

    pub(super) fn open_inline(&self, level: Node) -> Result<Arc<LoadedGame>, AppError> {
        let mut files = Files::new(&Disk);
        let loaded = self.source.load_inline(&mut files, level)?;
        Ok(self.with_inventory((loaded, files.read().map(Path::to_owned).collect())))
    }

    fn with_inventory(&self, (loaded, files): (Loaded, Vec<PathBuf>)) -> Arc<LoadedGame> {
        let inventory = Inventory::new(&loaded.game, self.source.has_own_blocks());
        Arc::new(LoadedGame { loaded, files, inventory })
    }
}
