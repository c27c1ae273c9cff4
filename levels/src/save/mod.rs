//! A player's progress as text: TOML, with `version = 3`.

mod version_1;

use gamma_engine::{Change, Game, Progress, World};
use serde::{Deserialize, Serialize};

/// A saved game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Save {
    /// Where Continue goes on from.
    #[serde(flatten)]
    pub progress: Progress,
    /// The game as it was when the characters came into the level, which "Restart level" goes back
    /// to. `None` is the start of the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restart: Option<Progress>,
}

/// Why a save cannot be used. Each reads as the end of a sentence about the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SaveError {
    /// It is not a save of any version.
    #[error("is damaged")]
    Damaged,
    /// Its version is past [`Save::VERSION`].
    #[error("is from a newer version of the game")]
    Newer,
    /// The game has none of its levels.
    #[error("does not fit this game")]
    OtherGame,
}

impl Save {
    /// The version that is written. Every earlier one is read.
    pub const VERSION: i64 = 3;

    /// What lasts of a world.
    pub fn of(world: &World) -> Self {
        Self { progress: world.progress(), restart: None }
    }

    /// The text of its file.
    pub fn to_text(&self) -> String {
        let body = toml::to_string(self).expect("progress is plain values");
        format!("version = {}\n{body}", Self::VERSION)
    }

    /// Reads a save of `game`, of this version or an earlier one.
    pub fn from_text(text: &str, game: &Game) -> Result<Self, SaveError> {
        let table: toml::Table = text.parse().map_err(|_| SaveError::Damaged)?;
        let save = match table.get("version").and_then(toml::Value::as_integer) {
            Some(1) => table.try_into().ok().map(|old| version_1::migrate(&old, game)),
            // Version 3 only added keys.
            Some(2..=Self::VERSION) => table.try_into().ok(),
            Some(newer) if newer > Self::VERSION => return Err(SaveError::Newer),
            _ => None,
        };
        let save: Self = save.ok_or(SaveError::Damaged)?;
        save.level(game).map(|_| save).ok_or(SaveError::OtherGame)
    }

    /// The index of the level in which play would resume.
    pub fn level(&self, game: &Game) -> Option<usize> {
        self.progress.find_levels(game).into_iter().flatten().next_back()
    }

    /// Whether it has got further than `other`. The first of these to differ decides: the game's end,
    /// the levels visited, the things taken or killed, the score, the other changes, the way from
    /// the entrance to the checkpoint, and the clock.
    pub fn is_further_than(&self, other: &Self) -> bool {
        let extent = |Self { progress, .. }: &Self| {
            let entities = || progress.levels.iter().flat_map(|level| &level.entities);
            let dead = entities().filter(|it| it.change.alive.is_some()).count();
            let score: u64 = progress.players.iter().map(|it| u64::from(it.score)).sum();
            let way = progress.levels.last().and_then(|level| {
                let respawn = level.respawns.first()?;
                let (from, to) = (respawn.entrance.or(level.origin)?, respawn.checkpoint?);
                Some((to - from).length())
            });
            let changes = entities().filter(|it| it.change != Change::default()).count();
            (progress.finished, progress.levels.len(), dead, score, changes, way, progress.ticks)
        };
        extent(self) > extent(other)
    }
}
