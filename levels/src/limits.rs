//! The sizes above which input is refused, before the memory is spent.

/// Entities in one game, after `replicate_with` and counting those that tiles make.
pub const ENTITIES: usize = 2_000_000;
/// Tile cells in one game.
pub const TILE_CELLS: usize = 64_000_000;
/// `replicate_with` within `replicate_with`, types built on types, and an editor's groups.
pub const NESTING: usize = 32;
/// Tables and lists within each other. Each `replicate_with` takes one of both.
pub const BRACKETS: usize = 2 * NESTING + 6;
/// Bytes in one file, after decompression.
pub const FILE_BYTES: usize = 256_000_000;
/// Spawns in one level.
pub const SPAWNS: usize = 10_000;
/// Names in one list of tags or types.
pub const NAMES: usize = 256;
