//! The sizes above which input is refused, before the memory is spent.

use gamma_engine::{Level, Tiles};

/// Entities in one game, after `replicate_with` and counting those that tiles make. Also the
/// objects in its Tiled and LDtk files.
pub const ENTITIES: usize = Level::MAX_ENTITIES;
/// Tile cells in one game: those of its levels' grids, and apart from that, of its editors' layers.
pub const TILE_CELLS: usize = Tiles::MAX_CELLS;
/// `replicate_with` within `replicate_with`, types built on types, and an editor's groups.
pub const NESTING: usize = 32;
/// Tables and lists within each other. Each `replicate_with` takes one of both.
pub const BRACKETS: usize = 2 * NESTING + 6;
/// Bytes in one file, after decompression.
pub const FILE_BYTES: usize = 256_000_000;
/// Inline tables in one TOML file, counted by their braces: five for each entity.
pub const INLINE_TABLES: usize = 5 * ENTITIES;
/// JSON objects in one LDtk file, counted by their braces. LDtk writes one for each tile. A Tiled
/// map may have as many as [`ENTITIES`].
pub const JSON_OBJECTS: usize = 5_000_000;
/// Bytes in a game's levels, if every entity had all that it inherits written out.
pub const EXPANDED_BYTES: usize = 1_000_000_000;
/// Spawns in one level.
pub const SPAWNS: usize = 10_000;
/// Entries of `[values]` in one game.
pub const VALUES: usize = 2_000;
/// Rules in one game.
pub const RULES: usize = 10_000;
/// Actions in one rule, with those of its choices.
pub const ACTIONS: usize = 1_000;
/// Choices in one question or menu.
pub const CHOICES: usize = 64;
/// Names in one list of tags or types, and types under one entity.
pub const NAMES: usize = 256;
