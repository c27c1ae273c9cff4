//! Telling whose a save is.
//!
//! A game with an `id` is known by that alone. One without is known by its name and where it is, and
//! takes over from a game of that name that it has evidently replaced.

use std::collections::BTreeSet;
use std::path::Path;

use gamma_engine::Game;
use gamma_levels::{Disk, Loaded, Source, game_above};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The game that wrote a save, as its table `[game]` says.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::desktop) struct Owner {
    id: Option<String>,
    /// Its folder or its one level; or the program that it is part of.
    home: String,
    /// The layouts of its levels, if it has no id. Saves of version 1 have none.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    layouts: BTreeSet<u32>,
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    is_program: bool,
}

/// What a game is to the one that wrote a save.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Relation {
    Unrelated,
    /// It may be a later version of that game. The save is too old to tell.
    PossibleSuccessor,
    /// It is that game after an update or a move.
    Successor,
    Same,
}

impl Owner {
    /// `path` is what was opened on the disk, if anything was.
    pub(in crate::desktop) fn of(loaded: &Loaded, path: Option<&Path>) -> Self {
        let home = match path {
            Some(file) if file.is_file() => game_above(file).unwrap_or(file.into()),
            Some(folder) => folder.into(),
            None => std::env::current_exe().unwrap_or_default(),
        };
        let id = loaded.settings.id.clone();
        let layouts = loaded.game.level_layouts().take_while(|_| id.is_none()).collect();
        let home = Disk.full_path(&Path::new(".").join(home)).display().to_string();
        Self { id, home, layouts, name: loaded.settings.name.clone(), is_program: path.is_none() }
    }

    /// Whether it is the very game that wrote a save.
    pub(super) fn is(&self, writer: &Self) -> bool {
        if writer.has_id() { writer.id == self.id } else { writer.home == self.home }
    }

    /// What it is to the game that wrote a save. `game` has its levels as they are now.
    pub(super) fn relation_to(&self, writer: Option<&Self>, game: &Game) -> Relation {
        let Some(writer) = writer else { return Relation::PossibleSuccessor };
        // A new release of a program may lie beside the old one, but a folder that is still there
        // is another game.
        let home = Path::new(&writer.home);
        let is_replaced = !home.exists() || (self.is_program && !home.is_dir());
        match writer.layouts.intersection(&game.level_layouts().collect()).count() {
            _ if self.is(writer) => Relation::Same,
            _ if writer.has_id() || !is_replaced => Relation::Unrelated,
            _ if writer.layouts.is_empty() => Relation::PossibleSuccessor,
            shared if 2 * shared >= writer.layouts.len() => Relation::Successor,
            _ => Relation::Unrelated,
        }
    }

    pub(super) fn has_id(&self) -> bool {
        self.id.is_some()
    }

    /// The folders that may hold its saves. It writes to the first.
    pub(super) fn folders(&self) -> Vec<String> {
        let mut folders: Vec<_> = self.id.iter().chain([&self.name]).map(|it| slug(it)).collect();
        folders.dedup();
        folders
    }

    /// Tells its files from those of other games in the same folder.
    pub(super) fn digest(&self) -> String {
        format!("{:08x}", xxh3_64(self.id.as_ref().unwrap_or(&self.home).as_bytes()) as u32)
    }
}

/// A name as one folder's, whatever characters it has.
fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_lowercase();
    if name.is_empty() { "game".into() } else { name.chars().take(60).collect() }
}
