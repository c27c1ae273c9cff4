//! Levels that are made during play.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::Level;
use super::checks::finish_generated;
use crate::level::Blueprint;
use crate::{Game, GameError, Json};

impl Game {
    /// Lets [`World::generate_level`](crate::World::generate_level) replace the level of this name
    /// with one that `generate` makes from a seed, which may be of any type that serde can write.
    ///
    /// Snapshots and saves hold only the seed, so the same seed must always give the same level. The
    /// new level keeps the old one's name and look. It has its characters and types too, unless it
    /// describes its own.
    pub fn with_generator<S: DeserializeOwned>(
        mut self,
        level: &str,
        generate: impl Fn(S) -> Level + Send + Sync + 'static,
    ) -> Result<Self, GameError> {
        let number = self.level_named(level).ok_or_else(|| GameError::NoSuchLevel(level.into()))?;
        let generator = move |game: &Game, seed: &Json| {
            let read = seed.read().ok_or_else(|| GameError::BadSeed(seed.to_string()))?;
            let level = generate(read).standing_for(&game.levels[number]);
            finish_generated(game, number as u16, level)
                .map_err(|it| GameError::BadLevel(it.to_string()))
        };
        let generators = Arc::make_mut(self.generators.get_or_insert_default());
        generators.insert(number as u16, Arc::new(generator));
        Ok(self)
    }
}

impl Level {
    /// Takes the name of the level that it replaces, and what it lacks of that one's characters and types.
    fn standing_for(mut self, old: &Blueprint) -> Self {
        (self.name, self.path, self.players) =
            (old.name.clone(), old.path.clone(), Some(old.players));
        self.keeps_unknown_fields |= old.keeps_unknown_fields;
        if self.characters.is_empty() {
            for (placed, index) in old.placed[..old.players].iter().zip(0..) {
                let (spec, size) =
                    (old.archetype(placed.archetype).spec.clone(), placed.bounds().size());
                self.characters.push(spec.size(size.x, size.y).id(&old.ids[&index]));
            }
        }
        let own: Vec<_> =
            self.prefabs.keys().chain(self.types.keys()).map(|it| crate::folded(it)).collect();
        for prefab in old.prefabs.iter().filter(|it| !own.contains(&crate::folded(&it.name))) {
            self.prefabs.insert(prefab.name.clone(), prefab.spec(old).into());
        }
        self.inherit_types(old);
        self
    }

    /// Takes those of another level's types without a size that it lacks.
    pub(super) fn inherit_types(&mut self, old: &Blueprint) {
        for (name, spec) in &*old.types {
            self.types.entry(name.clone()).or_insert_with(|| spec.clone().into());
        }
    }
}
