//! What lasts in a game: the one account of it, which saves write and the solver reads.
//!
//! A [`Progress`] holds names and places, never indexes or handles, so that it still applies after
//! the levels have been edited. `record` takes it from a world, `resume` applies it to a new one,
//! and `matching` finds its levels and entities in a game that has changed.
//!
//! The invariant is that resuming equals a respawn: the world that [`World::resume`] makes has the
//! same progress as the one that it was taken from would have, if its characters died and came back.

mod matching;
mod record;
mod resume;
mod tiles;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{is_default, json_text};
#[cfg(doc)]
use crate::World;
use crate::{Fixed, Form, Json, Name, SavedSpec, Value, Vector};

/// All that lasts of a game in play. See [`World::progress`] and [`World::resume`].
///
/// Saves are this, in its serde form: a change to that form needs a new version of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// The clock: [`World::ticks_in_play`].
    pub ticks: u64,
    /// Whether the game has ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub finished: bool,
    /// The game's [values](World::set_value), other than handles.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: BTreeMap<Name, Value>,
    /// Those of the values that are null, lists, tables or anything else that only JSON can hold.
    #[serde(default, skip_serializing_if = "is_default", with = "json_text::by_name")]
    pub json_values: BTreeMap<Name, Json>,
    /// In order.
    pub players: Vec<PlayerProgress>,
    /// Those that were visited, the latest last. Play resumes in the latest that the game still has.
    pub levels: Vec<LevelProgress>,
    /// The [lasting](crate::chips::Compose::lasting) chips.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chips: Vec<super::chips::ChipProgress>,
}

/// What a player takes from level to level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerProgress {
    /// The player's score.
    pub score: u32,
    /// After an open edge: the path of the level, and the place, where the character last stood.
    #[serde(default, skip_serializing_if = "is_default")]
    pub retreat: Option<(Name, Vector)>,
    /// What its character has gained and lost, keys included.
    #[serde(flatten)]
    pub change: Change,
}

/// What a level remembers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelProgress {
    /// The level's [path](crate::Level::path).
    pub path: Name,
    /// Its name, by which it is known if no level has that path.
    pub name: Name,
    /// What it was [generated](World::generate_level) from, if it was.
    #[serde(default, skip_serializing_if = "is_default", with = "json_text::optional")]
    pub seed: Option<Json>,
    /// A digest of where everything in it starts, by which it is known if its name has changed too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layout: Option<u32>,
    /// Where its spawn `main` was, which shows how far an edit has shifted it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Option<Vector>,
    /// The state of its [random numbers](World::random_below). It is signed, as TOML's numbers are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub random: i64,
    /// By player.
    pub respawns: Vec<RespawnProgress>,
    /// The cells that were [set](World::set_tile), by the name of their type, which is empty for
    /// those that were dug. Each run has its bottom-left corner and its number of cells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tiles: BTreeMap<Name, Vec<(Vector, u32)>>,
    /// For each kind among `entities`: how many the level had, and a digest of their order across
    /// and up, which a new row or column leaves as it was.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kinds: BTreeMap<Name, (u32, u32)>,
    /// Those that have changed or moved, in the level's order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entities: Vec<EntityProgress>,
}

/// Where a character comes back in one level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RespawnProgress {
    /// The spawn that it came in by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spawn: Option<Name>,
    /// Where it came in, if that was not at a spawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entrance: Option<Vector>,
    /// The respawn point that was last set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub checkpoint: Option<Vector>,
    /// Which of the level's `entities` set it, counting from zero. The point moves with that one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub set_by: Option<usize>,
}

/// An entity that play has changed, and how to find it again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntityProgress {
    /// Its first block, or else its main tag. For one that was spawned, its prefab.
    pub kind: Name,
    /// What it was [spawned from](World::spawn_spec), if that was not a prefab.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spec: Option<SavedSpec>,
    /// The id that it was given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<Name>,
    /// Where it starts; `None` if it was spawned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub home: Option<Vector>,
    /// Its place among those of its kind, from left to right and then upwards.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rank: u32,
    /// What has changed for good.
    #[serde(flatten)]
    pub change: Change,
    /// How it was moving, if it was.
    #[serde(default, skip_serializing_if = "is_default")]
    pub motion: Option<Motion>,
}

/// Where a walker, a platform or a falling crate had got to. Without this, a lift would start afresh
/// from under its crate. It is dropped if the level's layout or the entity's fields have changed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Motion {
    /// A digest of the entity's fields.
    pub fields: u32,
    /// Its bottom-left corner.
    pub at: Vector,
    /// In units a second.
    pub velocity: Vector,
    /// Movement that is left over from earlier ticks, in 1/120ths of a step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub remainder: [i8; 2],
    /// The way it walks: -1, 0 or 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub heading: Option<i8>,
    /// The way it faces, -1 or 1, if that follows neither from its `heading` nor from how it starts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: Option<i8>,
    /// For how many more ticks its steering is [suspended](crate::EntityMut::suspend_steering).
    #[serde(default, skip_serializing_if = "is_default")]
    pub suspended: u32,
    /// Whether it is a walker that was [launched](crate::EntityMut::launch), and so does not steer until it lands.
    #[serde(default, skip_serializing_if = "is_default")]
    pub thrown: bool,
    /// The speed rightwards that it keeps from the ground that it jumped off, besides its `velocity`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub momentum: Fixed,
    /// What the blocks that [steer](crate::Phase::Control) it save, by their names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocks: BTreeMap<Name, Value>,
}

/// What has changed for good about one entity. See [`World::changes`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Change {
    /// Whether it is in play, if that is not as it started.
    #[serde(skip_serializing_if = "is_default")]
    pub alive: Option<bool>,
    /// Where it lies, if it was spawned, or was moved and does not move by itself.
    #[serde(skip_serializing_if = "is_default")]
    pub at: Option<Vector>,
    /// The velocity of a platform that was [launched](crate::EntityMut::launch). Unlike its [`Motion`],
    /// this outlasts an edit to the level.
    #[serde(skip_serializing_if = "is_default")]
    pub velocity: Option<Vector>,
    /// What it has been turned into, and has had applied and taken off.
    #[serde(skip_serializing_if = "is_default")]
    pub form: Form,
    /// The tags that it was given or has lost.
    #[serde(skip_serializing_if = "is_default")]
    pub tags: BTreeMap<Name, bool>,
    /// For those of a character's `tags` that one of its own blocks set, the name of that block.
    #[serde(skip_serializing_if = "is_default")]
    pub tagged_by: BTreeMap<Name, Name>,
    /// What its blocks [save](crate::Block::save), by their names.
    #[serde(skip_serializing_if = "is_default")]
    pub blocks: BTreeMap<Name, Value>,
    /// The states of its blocks that [last](crate::Block::LASTS), by their names.
    #[serde(skip_serializing_if = "is_default", with = "json_text::by_name")]
    pub states: BTreeMap<Name, Json>,
    /// What it [triggers](crate::EntityMut::trigger).
    #[serde(skip_serializing_if = "is_default")]
    pub triggers: Option<Name>,
    /// For how many more ticks it does so, if not for good.
    #[serde(skip_serializing_if = "is_default")]
    pub trigger_ticks: Option<u32>,
}

impl Progress {
    /// Whether the two differ in anything but the clock, random numbers and [`Motion`].
    pub fn differs_from(&self, other: &Self) -> bool {
        let lasting = |progress: &Self| {
            let levels = progress.levels.iter().map(|level| {
                let entities = level.entities.iter().filter(|it| !is_default(&it.change));
                let entities: Vec<_> = entities.map(|it| (it.home, it.change.clone())).collect();
                let respawns =
                    level.respawns.iter().map(|it| (it.spawn.clone(), it.entrance, it.checkpoint));
                let shape = (level.seed.clone(), level.tiles.clone());
                (level.path.clone(), shape, respawns.collect::<Vec<_>>(), entities)
            });
            (progress.finished, levels.collect::<Vec<_>>(), progress.chips.clone())
        };
        (&self.values, &self.json_values, &self.players, lasting(self))
            != (&other.values, &other.json_values, &other.players, lasting(other))
    }
}
