//! Going to a level that is made during play.
//!
//! A generated level takes the place of one of the game's own, and of any that was generated there
//! before. So memory, snapshots and saves stay as large as one level however long a game goes on.
//! Each has a new *edition*, which makes the handles of the one before stale.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::World;
use crate::level::Blueprint;
use crate::{Game, GameError, Json};

/// Makes the blueprint for a seed.
pub(crate) type Generator = Arc<dyn Fn(&Game, &Json) -> Result<Blueprint, GameError> + Send + Sync>;

impl Game {
    pub(super) fn generate(
        &self,
        level: u16,
        seed: &Json,
        edition: u16,
    ) -> Result<Arc<Blueprint>, GameError> {
        let own =
            self.levels.get(usize::from(level)).ok_or(GameError::UnknownLevel(level.into()))?;
        let generator = self.generators.as_ref().and_then(|all| all.get(&level));
        let generator = generator.ok_or_else(|| GameError::NoGenerator(own.name.clone()))?;
        Ok(Arc::new(Blueprint { seed: Some(seed.clone()), edition, ..generator(self, seed)? }))
    }

    /// Whether any of its levels has a [generator](Self::with_generator).
    pub fn has_generators(&self) -> bool {
        self.generators.is_some()
    }
}

impl World {
    /// Has a level's [generator](Game::with_generator) make it anew from `seed`, and takes every
    /// character to a spawn there. All that the level remembered is forgotten. Called by a block, it
    /// takes effect at the end of the tick.
    ///
    /// ```
    /// use gamma_engine::prelude::*;
    ///
    /// let cave = |depth: u32| {
    ///     let mut level = Level::new("Cave");
    ///     level.add(Spec::at(0, -1).size(10 + depth, 1).platform());
    ///     level
    /// };
    /// let mut world = World::new(&Game::new([cave(0)])?.with_generator("Cave", cave)?);
    /// world.generate_level("Cave", 5, "main")?;
    /// assert_eq!((world.seed(), world.level_bounds().right), (Some(5), 15.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn generate_level(
        &mut self,
        level: &str,
        seed: impl Serialize,
        spawn: &str,
    ) -> Result<(), GameError> {
        let number =
            self.game.level_named(level).ok_or_else(|| GameError::NoSuchLevel(level.into()))?;
        let new = self.next_edition(number, &Json::of(&seed))?;
        let position = new.spawn(spawn).ok_or_else(|| GameError::UnknownSpawn(spawn.into()))?;
        self.with_level(|world, _| world.send_characters_to_new(new, position));
        Ok(())
    }

    /// What the level being played was [generated](Self::generate_level) from, if it was.
    pub fn seed<S: DeserializeOwned>(&self) -> Option<S> {
        self.blueprint.seed.as_ref()?.read()
    }

    /// A number that tells the level being played from the others, and from those that were
    /// [generated](Self::generate_level) in its place just before and after it.
    #[inline]
    pub fn level_id(&self) -> u32 {
        self.blueprint.id()
    }

    pub(super) fn next_edition(
        &self,
        level: usize,
        seed: &Json,
    ) -> Result<Arc<Blueprint>, GameError> {
        // Zero is the level as the game has it.
        let edition = self.blueprint_of(level).edition.checked_add(1).unwrap_or(1);
        self.game.generate(level as u16, seed, edition)
    }
}
