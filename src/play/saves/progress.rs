//! How far a player has come, in terms that outlast edits to the levels: names, and else places.

use std::collections::{BTreeSet, HashSet};

use gamma_engine::blocks::{Checkpoint, Key};
use gamma_engine::{Aabb, EntityRef, EventKind, Game, Name, Vector, World};
use serde::{Deserialize, Serialize};

use crate::play::timeline::each_character;

/// How far a checkpoint with no id may have been moved and still be known, in units.
const LONGEST_MOVE: i32 = 8;
const TREASURE: &str = "score_collectable";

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
    /// By player: what the keys open that were carried at any time in the visit. Gates are not
    /// saved, so a key that was used is given back.
    #[serde(default)]
    keys: Vec<BTreeSet<Name>>,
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
        let has_stayed = self.levels.last().is_some_and(|visit| visit.name == name);
        let before = self.levels.iter().position(|visit| visit.name == name);
        let before = before.map(|index| self.levels.remove(index)).unwrap_or_default();
        let home = world.characters().next().and_then(|first| first.respawn_point());
        let spawn = world.spawns().find(|spawn| Some(spawn.1) == home);
        let collected = world.entities().filter(|it| !it.is_alive()).filter_map(place_of_treasure);
        let mut keys = if has_stayed { before.keys } else { Vec::new() };
        keys.resize(world.characters().len(), BTreeSet::new());
        for (keys, character) in keys.iter_mut().zip(world.characters()) {
            let opens = character.tags().filter_map(|tag| tag.strip_prefix(&*Key::tag("")));
            keys.extend(opens.map(Name::from));
        }
        self.scores = world.characters().map(|character| character.score()).collect();
        self.levels.push(Visit {
            name,
            checkpoint: if spawn.is_none() { Landmark::of_checkpoint_in_use(world) } else { None },
            spawn: spawn.map(|(name, _)| name.to_owned()).or(before.spawn),
            collected: collected.collect(),
            keys,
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

    /// Takes a fresh world to the start of the level, with the scores and the keys, and without
    /// what was collected.
    pub(in crate::play) fn restore_level(&self, world: &mut World) {
        world.skip_title();
        self.levels.iter().for_each(|visit| visit.repeat(world));
        let keys = self.latest(world.game()).map_or(&[][..], |visit| &visit.keys);
        each_character(world, |player, character| {
            character.set_score(self.scores.get(player).copied().unwrap_or(character.score()));
            for opens in keys.get(player).into_iter().flatten() {
                character.set_tag(&Key::tag(opens), true);
            }
        });
    }

    /// Then puts the characters on their checkpoint, if it is still there.
    pub(in crate::play) fn restore_checkpoint(&self, world: &mut World) {
        let landmark = self.latest(world.game()).and_then(|visit| visit.checkpoint.as_ref());
        let Some(flag) = landmark.and_then(|landmark| landmark.find(world)) else { return };
        each_character(world, |_, character| {
            let margin = (flag.size().x - character.bounds().size().x) / 2;
            character.set_position((flag.left + margin, flag.bottom));
            character.set_respawn_point((flag.left + margin, flag.bottom));
        });
    }
}

impl Visit {
    /// Goes to the level, if it is still there, and takes away what was collected.
    fn repeat(&self, world: &mut World) {
        let Some(level) = world.game().level_named(&self.name) else { return };
        let mut spawns = self.spawn.as_deref().into_iter().chain(["main"]);
        if spawns.any(|spawn| world.load_level(level, spawn).is_ok()) {
            let collected: HashSet<_> = self.collected.iter().collect();
            world.each_named(TREASURE, |it| {
                if it.home().is_some_and(|home| collected.contains(&home.position())) {
                    it.remove();
                }
            });
        }
    }
}

impl Landmark {
    fn of_checkpoint_in_use(world: &World) -> Option<Self> {
        let first = world.characters().next()?;
        let home = Aabb::at(first.respawn_point()?, first.bounds().size());
        let flag = checkpoints(world).find(|it| it.bounds().overlaps(&home))?;
        let id = Some(flag.id()).filter(|id| !id.starts_with('#'));
        Some(Self { id, at: flag.bounds().position() })
    }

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
    entity.home().filter(|_| entity.has_tag(TREASURE)).map(|home| home.position())
}
