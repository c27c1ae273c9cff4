//! Quicker ways to the same quads. Each file says what it assumes, and each is needed for a figure
//! in the manual's page on performance.
//!
//! Callers take them only if [`DrawContext::shortcuts`](crate::context::DrawContext) is set, and
//! `tests/looks/shortcuts.rs` draws random scenes both ways. The same switch stops the engine's
//! [`AreaQuery`](gamma_engine::AreaQuery) from scanning.

mod line_cache;
mod loan;
mod single_quads;
mod tag_animation;
mod tile_index;
mod tile_runs;

pub(crate) use self::line_cache::LineCache;
pub(crate) use self::loan::Loan;
pub(crate) use self::single_quads::{Projection, SingleQuad};
pub(crate) use self::tag_animation::TagAnimation;
pub(crate) use self::tile_index::index_tiles;
pub(crate) use self::tile_runs::TileRuns;
