//! What a world keeps beside the bodies of the level being played.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::level::Blueprint;
use crate::physics::{LevelState, Space};
use crate::storage::TagTable;
use crate::{Entity, Input, Name, Vector};

/// What belongs to the whole game, rather than to one level.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct GameState {
    pub(super) level: u16,
    pub(super) finished: bool,
    /// Saved apart, with the tick, so that a hash can leave both out.
    #[serde(skip)]
    pub(super) ticks_in_play: u64,
    /// How many times the characters have come into a level.
    pub(super) arrivals: u64,
    pub(super) players: Vec<Player>,
    /// In order of their sources.
    pub(super) triggers: Vec<Trigger>,
}

clone_in_place!(GameState { level, finished, ticks_in_play, arrivals, players; triggers });

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Player {
    pub(super) score: u32,
    pub(super) held: Input,
    pub(super) held_before: Input,
    pub(super) ticks_dead: u32,
    /// Where its character last stood on ground that cannot move, change or harm.
    pub(super) firm_ground: Location,
    /// Its firm ground when it crossed into this level, if that was by an open edge.
    pub(super) retreat: Option<Location>,
    /// How many times it has respawned since it last stood on anything harmless.
    pub(super) unlanded_respawns: u8,
    /// As the tick began. It is false between ticks.
    #[serde(skip)]
    pub(super) was_airborne: bool,
}

/// A character's bottom-left corner, in some level.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Location {
    pub(super) level: u16,
    pub(super) position: Vector,
}

/// See [`EntityMut::trigger`](crate::EntityMut::trigger).
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Trigger {
    pub(super) source: Entity,
    pub(super) target: Name,
    /// The value of `ticks_in_play` at which it ends; `None` for never.
    pub(super) until: Option<u64>,
}

/// What a level remembers of the characters, and of who changed its tags.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Visit {
    /// The value of `arrivals` when the characters last came in; zero if they never have.
    pub(super) arrival: u64,
    /// By player.
    pub(super) respawns: Vec<Respawn>,
    /// Who made a tag differ from its entity's spec: the entity's own block, with which the change ends, or
    /// with `None` something outside it, so that it lasts.
    ///
    /// There is an entry for each such tag of a character. For any other entity there is one only if the
    /// change came from outside, so a crowd whose blocks keep changing their own tags pays nothing.
    pub(super) tag_origins: TagTable<Option<Name>>,
    /// In order: the bodies whose steering is suspended, each with the ticks that are left after this one.
    pub(super) suspensions: Vec<(Entity, u32)>,
}

clone_in_place!(Visit { arrival, respawns, tag_origins; suspensions });

/// Where a character comes back in one level.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Respawn {
    /// Where it last came into the level.
    pub(super) entrance: Vector,
    /// The respawn point that was last set here, which takes the place of the entrance.
    pub(super) checkpoint: Option<Vector>,
    /// The index of the placed entity whose block set that.
    pub(super) set_by: Option<u32>,
}

/// A level that is not being played.
#[derive(Clone)]
pub(super) struct IdleLevel {
    pub(super) blueprint: Arc<Blueprint>,
    pub(super) state: LevelState,
    pub(super) visit: Visit,
}

/// The levels that have a state but are not being played, by index.
///
/// Snapshots share them. They lie in groups, so that a change copies one group and the list of groups
/// rather than an entry for every level.
#[derive(Clone, Default)]
pub(super) struct IdleLevels(Arc<BTreeMap<u16, Arc<Group>>>);

type Group = BTreeMap<u16, Arc<IdleLevel>>;

impl IdleLevels {
    const GROUP_SIZE: u16 = 64;

    pub(super) fn get(&self, level: u16) -> Option<&IdleLevel> {
        Some(self.0.get(&(level / Self::GROUP_SIZE))?.get(&level)?)
    }

    pub(super) fn insert(&mut self, level: u16, idle: IdleLevel) {
        self.group_of(level).insert(level, idle.into());
    }

    pub(super) fn remove(&mut self, level: u16) -> Option<IdleLevel> {
        self.group_of(level).remove(&level).map(Arc::unwrap_or_clone)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (u16, &IdleLevel)> {
        self.0.values().flat_map(|group| group.iter()).map(|(&level, idle)| (level, &**idle))
    }

    /// Whether both are clones of one.
    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn group_of(&mut self, level: u16) -> &mut Group {
        Arc::make_mut(Arc::make_mut(&mut self.0).entry(level / Self::GROUP_SIZE).or_default())
    }
}

impl GameState {
    /// The start of a game in `level`.
    pub(super) fn new(level: &Blueprint) -> Self {
        let players = level.placed[..level.players].iter().map(|placed| Player {
            score: level.archetype(placed.archetype).score,
            firm_ground: Location { level: level.number, position: placed.bounds().position() },
            ..Player::default()
        });
        Self { level: level.number, arrivals: 1, players: players.collect(), ..Self::default() }
    }
}

impl Respawn {
    pub(super) fn at(entrance: Vector) -> Self {
        Self { entrance, ..Self::default() }
    }

    pub(super) fn point(&self) -> Vector {
        self.checkpoint.unwrap_or(self.entrance)
    }
}

impl IdleLevel {
    /// The level as it is before play.
    pub(super) fn new(level: Arc<Blueprint>) -> Self {
        let characters = level.placed[..level.players].iter();
        let respawns = characters.map(|placed| Respawn::at(placed.bounds().position())).collect();
        let visit = Visit { respawns, ..Visit::default() };
        Self { state: LevelState::new(&level), visit, blueprint: level }
    }

    pub(super) fn space(&self) -> Space<'_> {
        Space { level: &self.blueprint, state: &self.state }
    }
}
