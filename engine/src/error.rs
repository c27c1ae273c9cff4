//! Why a game or a world could not do as it was asked.

use crate::Name;

/// Why a [`Game`](crate::Game) or a [`World`](crate::World) refused a request.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// No level has this index.
    #[error("there is no level {0}")]
    UnknownLevel(usize),
    /// The level has no spawn of this name.
    #[error("there is no spawn `{0}`")]
    UnknownSpawn(Name),
    /// The level has no [prefab](crate::Level::prefab) of this name.
    #[error("there is no type `{0}` with both a `width` and a `height`")]
    UnknownPrefab(Name),
    /// Something was to be put wholly outside the world.
    #[error("that place is outside the world, whose limit is 50,000 units each way")]
    OutsideWorld,
    /// The level has as many bodies as it can hold.
    #[error("the level is at its limit of 2,000,000 bodies")]
    LevelFull,
    /// An [`Input`](crate::Input) has no bit left.
    #[error("a game is limited to 32 actions, the eight stock ones included")]
    TooManyActions,
}

/// Why bytes could not be [loaded](crate::World::load).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SnapshotError {
    /// They are not a snapshot from this version of the engine.
    #[error("this is not a snapshot from this version of Gamma")]
    Foreign,
    /// They were cut short or altered.
    #[error("this snapshot is damaged")]
    Damaged,
    /// They are of a game whose levels or chips differ in some way.
    #[error("this snapshot is of a different game")]
    OtherGame,
    /// The state of the block or chip that is named does not read back as it was written.
    #[error(
        "the state of {0} cannot be kept in a snapshot: it must serialise without `untagged`, \
         `flatten`, `tag`, `skip_serializing_if` or a free-form value such as `serde_json::Value`"
    )]
    Unsupported(String),
}
