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
    /// No level has this name.
    #[error("there is no level `{0}`")]
    NoSuchLevel(Name),
    /// Neither the level's types nor the [game's blocks](crate::Game::with_blocks) have this name.
    #[error("there is no type or block `{0}`")]
    UnknownType(Name),
    /// A spec has a block that a snapshot or a save could not find again.
    #[error(
        "the game does not know the block `{0}`: add it with `App::block` or `Game::with_blocks`"
    )]
    UnknownBlock(Name),
    /// A spec has a closure, which a snapshot or a save could not find again.
    #[error(
        "a spec with a closure cannot be saved: name it with `Level::prefab` or `Level::define`, and use that name"
    )]
    Closure,
    /// A spec has a mistake, as [`Game::new`](crate::Game::new) would report it.
    #[error("{0}")]
    BadSpec(String),
    /// The type of this name cannot be a cell of the tile grid.
    #[error(
        "`{0}` cannot be terrain, which fills its cell and never moves or changes: spawn it instead"
    )]
    NotTerrain(Name),
    /// Terrain was to be put where the level has no cell.
    #[error("that place is outside the level's tile grid")]
    OutsideGrid,
    /// A cell has no value left for another kind of terrain.
    #[error("the level is at its limit of 65,534 kinds of terrain")]
    TooManyTiles,
    /// The level of this name has no [generator](crate::Game::with_generator).
    #[error("the level `{0}` has no generator")]
    NoGenerator(Name),
    /// A seed, which is given here as JSON, is not of the type that its generator takes.
    #[error("the level's generator cannot read the seed {0}")]
    BadSeed(String),
    /// A generated level has these mistakes.
    #[error("{0}")]
    BadLevel(String),
    /// Something was to be put wholly outside the world.
    #[error("that place is outside the world, whose limit is 50,000 units each way")]
    OutsideWorld,
    /// The level has as many bodies as it can hold.
    #[error("the level is at its limit of 2,000,000 bodies")]
    LevelFull,
    /// An [`Input`](struct@crate::Input) has no bit left.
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
