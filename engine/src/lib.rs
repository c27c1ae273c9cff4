//! The simulation of the Gamma platformer engine. It knows no file, clock, thread, window or GPU.
//!
//! A [`Spec`] describes an entity, and blocks such as [`Enemy`] fill it in. Specs make a [`Level`],
//! levels make a [`Game`], and a [`World`] plays one, a tick at a time:
//!
//! ```
//! use gamma_engine::prelude::*;
//!
//! let mut level = Level::new("First steps");
//! level.spawn("main", (1, 1));
//! level.add(Spec::at(0, 0).size(20, 1).platform());
//! level.add(Spec::at(4, 1).size(0.5, 0.5).score_collectable());
//!
//! let mut world = World::new(&Game::new([level])?);
//! for _ in 0..60 {
//!     world.step(&[Input::RIGHT]);
//! }
//! assert_eq!(world.character().score(), 1);
//! # Ok::<(), gamma_engine::Problems>(())
//! ```
//!
//! Everything is an axis-aligned box measured in exact [`Fixed`] numbers, so the same inputs give the
//! same game on every machine. Write a [`Block`] for behaviour of your own.

/// Implements `Clone` with a `clone_from` that reuses each field's memory, which `derive` does not.
/// The fields after a `;` are lists that are empty in most games, and then cost only a test.
macro_rules! clone_in_place {
    ($name:ident { $($field:ident),* $(; $($list:ident),*)? }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone(),)* $($($list: self.$list.clone(),)*)? }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
                $($(if !(self.$list.is_empty() && source.$list.is_empty()) {
                    self.$list.clone_from(&source.$list);
                })*)?
            }
        }
    };
}

/// Implements `From` for an enum, with each type going into the variant that is named.
macro_rules! convert {
    ($name:ident: $($from:ty => $variant:ident),*) => {$(
        impl From<$from> for $name {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

pub mod blocks;
mod builder;
pub mod chips;
pub mod collision;
mod error;
mod events;
mod geometry;
mod input;
mod json;
mod level;
mod names;
mod physics;
pub mod rules;
mod spec;
mod storage;
mod world;

pub use blocks::{
    Blocks, Character, Collectable, Door, Enemy, Moveable, Platform, Rectangle, Tagged,
};
pub use builder::{Level, LevelError, Problems, Subject, Tile, Tiles};
pub use error::{GameError, SnapshotError};
pub use events::{Contact, Entity, Event, EventKind};
pub use gamma_render as render;
pub use geometry::{
    Aabb, Fixed, Heading, LARGEST_NUMBER, Side, TICKS_PER_SECOND, Vector, WORLD_REACH,
};
pub use input::{Analog, Input};
pub use json::Json;
pub use level::{Form, SavedSpec};
pub use names::{Name, did_you_mean, folded, offering, same_name};
pub use physics::jump_speed;
pub use spec::{Field, FieldType, Fields, Phase, Spec, Value};
pub use storage::State;
pub use world::{
    AreaQuery, Block, Change, Destination, EntityInfo, EntityMut, EntityProgress, EntityRef,
    EntityView, Game, Hit, Identity, Layers, LevelProgress, Motion, NameQuery, PlayerProgress,
    Progress, RespawnProgress, Selector, World,
};
pub use world::{DialogueBox, Focus, ShownChoice, SpecNumbering};

/// What most games need, for one `use`.
pub mod prelude {
    pub use crate::{
        Aabb, Analog, Block, Blocks, Character, Collectable, Contact, Door, Enemy, Entity,
        EntityMut, EntityRef, Event, EventKind, Fields, Fixed, Game, Heading, Input, Layers, Level,
        Moveable, Name, Phase, Platform, Rectangle, Side, Spec, Tagged, Tiles, Value, Vector,
        World, jump_speed,
    };
}
