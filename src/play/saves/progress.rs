//! How far a player has come, in terms that outlast edits to the levels: names, and else places.

use std::collections::HashSet;

use gamma_engine::blocks::Checkpoint;
use gamma_engine::{Aabb, EntityRef, EventKind, Game, Name, Vector, World};
use serde::{Deserialize, Serialize};

/// How far a checkpoint with no id may have been moved and still be known, in units.
const LONGEST_MOVE: i32 = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::play) struct Progress {
    /// By player.
    scores: Vec<u32>,
    /// The latest last. Play resumes in the latest that the game still has.
    levels: Vec<Visit>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Visit {
    name: String,
    /// Where the characters came in.
    spawn: Option<String>,
    /// The places of what has added to the scores, so that it does not count twice.
    #[serde(default)]
    collected: Vec<Vector>,
    checkpoint: Option<Landmark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Landmark {
    id: Option<Name>,
    at: Vector,
}

impl Progress {
    /// Whether the latest tick did anything that is worth saving.
    pub(in crate::play) fn was_made_in(world: &World) -> bool {
        use EventKind::{Arrived, Checkpoint, Collected};
        world.events().iter().any(|event| matches!(event.kind, Arrived | Checkpoint | Collected))
    }

    /// Brings it up to date with the level being played.
    pub(in crate::play) fn note(&mut self, world: &World) {
        let name = world.level_name().to_owned();
        let before = self.levels.iter().position(|visit| visit.name == name);
        let before = before.map(|index| self.levels.remove(index)).unwrap_or_default();
        let first = world.characters().next();
        let home = first.and_then(|it| Some(Aabb::at(it.respawn_point()?, it.bounds().size())));
        let spawn = world.spawns().find(|spawn| Some(spawn.1) == home.map(|it| it.position()));
        let is_home = |it: &EntityRef| home.is_some_and(|home| it.bounds().overlaps(&home));
        let checkpoint = checkpoints(world).find(is_home).filter(|_| spawn.is_none());
        let collected = world.entities().filter(|it| !it.is_alive()).filter_map(place_of_treasure);
        self.scores = world.characters().map(|character| character.score()).collect();
        self.levels.push(Visit {
            name,
            spawn: spawn.map(|(name, _)| name.to_owned()).or(before.spawn),
            collected: collected.collect(),
            checkpoint: checkpoint.map(|it| Landmark {
                id: Some(it.id()).filter(|id| !id.starts_with('#')),
                at: it.bounds().position(),
            }),
        });
    }

    /// The name of the level in which play would resume.
    pub(in crate::play) fn level(&self, game: &Game) -> Option<&str> {
        self.latest(game).map(|visit| visit.name.as_str())
    }

    /// Whether it goes beyond the level in which the game begins.
    pub(in crate::play) fn has_travelled(&self, game: &Game) -> bool {
        self.levels.iter().any(|visit| game.level_named(&visit.name) != Some(game.first_level()))
    }

    fn latest(&self, game: &Game) -> Option<&Visit> {
        self.levels.iter().rfind(|visit| game.level_named(&visit.name).is_some())
    }

    /// Takes a fresh world to the start of the level, with the scores and without what was collected.
    pub(in crate::play) fn restore_level(&self, world: &mut World) {
        world.skip_title();
        for visit in &self.levels {
            let Some(level) = world.game().level_named(&visit.name) else { continue };
            let spawns = visit.spawn.as_deref().into_iter().chain(["main"]);
            if !spawns.into_iter().any(|spawn| world.load_level(level, spawn).is_ok()) {
                continue;
            }
            let collected: HashSet<_> = visit.collected.iter().copied().collect();
            let is_gone =
                |it: &EntityRef| place_of_treasure(*it).is_some_and(|at| collected.contains(&at));
            for entity in world.entities().filter(is_gone).map(|it| it.handle()).collect::<Vec<_>>()
            {
                world.get_mut(entity).into_iter().for_each(|mut it| it.remove());
            }
        }
        let characters: Vec<_> = world.characters().map(|it| it.handle()).collect();
        for (character, &score) in characters.into_iter().zip(&self.scores) {
            world.get_mut(character).into_iter().for_each(|mut it| it.set_score(score));
        }
    }

    /// Then puts the characters on their checkpoint, if it is still there.
    pub(in crate::play) fn restore_checkpoint(&self, world: &mut World) {
        let landmark = self.latest(world.game()).and_then(|visit| visit.checkpoint.as_ref());
        let Some(flag) = landmark.and_then(|landmark| landmark.find(world)) else { return };
        for character in world.characters().map(|it| it.handle()).collect::<Vec<_>>() {
            let Some(mut character) = world.get_mut(character) else { continue };
            let margin = (flag.size().x - character.bounds().size().x) / 2;
            character.set_position((flag.left + margin, flag.bottom));
            character.set_respawn_point((flag.left + margin, flag.bottom));
        }
    }
}

impl Landmark {
    fn find(&self, world: &World) -> Option<Aabb> {
        let distance = |it: &EntityRef| (it.bounds().position() - self.at).length();
        let nearest =
            checkpoints(world).min_by_key(distance).filter(|it| distance(it) <= LONGEST_MOVE);
        let named = checkpoints(world).find(|it| Some(it.id()) == self.id);
        named.or(nearest).map(|it| it.bounds())
    }
}

fn checkpoints(world: &World) -> impl Iterator<Item = EntityRef<'_>> {
    world.entities().filter(|entity| entity.block::<Checkpoint>().is_some())
}

fn place_of_treasure(entity: EntityRef) -> Option<Vector> {
    entity.home().filter(|_| entity.has_tag("score_collectable")).map(|home| home.position())
}
