//! The unchanging description of a level, which all its worlds and snapshots share.

mod archetype;
mod blueprint;
mod box_grid;
mod digest;
mod layers;
mod named;
mod variant;
mod variant_index;

pub(crate) use archetype::{Archetype, Exit, Motion, read_id};
pub(crate) use blueprint::{
    Blueprint, LevelAlias, Placed, Prefab, Terrain, meanings, tags_and_ids,
};
pub(crate) use box_grid::BoxGrid;
pub(crate) use digest::digest;
pub(crate) use layers::{Filter, LayerNames};
pub(crate) use named::{Named, name_key};
pub(crate) use variant::{Compiled, Origin, Step, VARIANT_TERRAIN, Variant, VariantKey};
pub use variant::{Form, SavedSpec};
pub(crate) use variant_index::{Trait, Variants};
