//! Ties as saves hold them: by names and places, in place of handles.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::ties::Tie;
use crate::physics::Space;
use crate::storage::Flags;
use crate::world::{Places, is_default};
use crate::{Entity, Identity, Name, Vector, WORLD_REACH, World};

/// What a chip is tied to, as a save holds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum TieProgress {
    /// This player's character.
    Player(usize),
    /// The level at this path.
    Level(Name),
    /// An entity of the level at a path. It is known by its id, or else by where it starts and by how
    /// many before it start there too.
    Placed { level: Name, id: Option<Name>, home: Vector, rank: usize },
    /// An entity that was spawned in the level at a path. It is known by its place and by how many before
    /// it are there too. If it is not there, it is the nearest of its prefab.
    Spawned {
        level: Name,
        prefab: Option<Name>,
        at: Vector,
        #[serde(default, skip_serializing_if = "is_default")]
        rank: usize,
    },
}

impl TieProgress {
    /// How a save knows an entity; `None` if it is gone, or if saves do not keep it.
    pub(crate) fn of(entity: Entity, world: &World, places: &mut Places) -> Option<Self> {
        Self::of_tie(Tie::of(entity, world), world, places)
    }

    /// `None` if what it is tied to is gone, or if saves do not keep that.
    pub(super) fn of_tie(tie: Tie, world: &World, places: &mut Places) -> Option<Self> {
        let entity = match tie {
            Tie::Player(player) => return Some(Self::Player(player)),
            Tie::Level(id) => {
                let level = space(world, usize::from(id as u16))?.level;
                return (level.id() == id).then(|| Self::Level(level.path.clone()));
            }
            Tie::Entity(entity) => entity,
        };
        let space = space(world, entity.level_number().into()).filter(|it| it.holds(entity))?;
        let (level, index) = (space.level.path.clone(), entity.index);
        let home = space.level.placed.get(index as usize).map(|it| it.bounds().position());
        let at = home.unwrap_or_else(|| space.bounds(index).position());
        let rank = places.at(space, home.is_none(), at).position(|it| it == entity)?;
        Some(match home {
            Some(home) => {
                Self::Placed { level, id: space.level.ids.get(&index).cloned(), home, rank }
            }
            None => {
                let prefab = Identity::of(space, index).prefab().map(Name::from);
                Self::Spawned { level, prefab, at, rank }
            }
        })
    }

    /// The entity that each means in a world that has been resumed.
    pub(crate) fn entities(all: &[Self], world: &World) -> Vec<Option<Entity>> {
        let mut finder = TieFinder::default();
        all.iter().map(|it| finder.find(it, world)?.entity(world)).collect()
    }
}

/// Finds what saved ties mean in a world that has been resumed.
#[derive(Default)]
pub(super) struct TieFinder {
    places: Places,
    /// The spawned entities that it has found so far.
    found: FxHashSet<Entity>,
}

impl TieFinder {
    pub(super) fn find(&mut self, saved: &TieProgress, world: &World) -> Option<Tie> {
        let at_path =
            |path: &Name| space(world, world.game.level_paths().position(|it| it == path)?);
        Some(match saved {
            TieProgress::Player(player) => Tie::Player(*player),
            TieProgress::Level(path) => Tie::Level(at_path(path)?.level.id()),
            TieProgress::Placed { level, id, home, rank } => {
                let space = at_path(level)?;
                let by_id = id.as_ref().and_then(|id| space.level.index_of(id));
                let by_place = || self.places.at(space, false, *home).nth(*rank);
                Tie::Entity(by_id.map(|index| space.entity(index)).or_else(by_place)?)
            }
            TieProgress::Spawned { level, prefab, at, rank } => {
                Tie::Entity(self.spawned(at_path(level)?, prefab.as_deref(), *at, *rank)?)
            }
        })
    }

    /// Of those that are as near as each other, one that has not been found yet comes first.
    fn spawned(
        &mut self,
        space: Space,
        prefab: Option<&str>,
        at: Vector,
        rank: usize,
    ) -> Option<Entity> {
        let is_alike = |it: &Entity| {
            space.holds(*it)
                && space.flags(it.index).contains(Flags::ALIVE)
                && Identity::of(space, it.index).prefab() == prefab
        };
        let nearest = || {
            let indexes = space.state.bodies.iter().map(|body| body.index);
            let spawned = indexes.filter(|&index| index as usize >= space.level.placed.len());
            spawned.map(|index| space.entity(index)).filter(is_alike).min_by_key(|it| {
                let gap = space.bounds(it.index).position() - at.within(WORLD_REACH);
                (gap.x.abs() + gap.y.abs(), self.found.contains(it))
            })
        };
        let entity = self.places.at(space, true, at).nth(rank).filter(is_alike).or_else(nearest)?;
        self.found.insert(entity);
        Some(entity)
    }
}

/// A level that is being played or has been.
fn space(world: &World, number: usize) -> Option<Space<'_>> {
    if number == world.level() {
        return Some(world.space());
    }
    Some(world.idle.get(number.try_into().ok()?)?.space())
}
