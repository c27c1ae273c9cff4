//! What a tick reports: events and contacts, and the handles by which they name entities.

use serde::{Deserialize, Serialize};

use crate::names::intern_event;
use crate::{Aabb, Side, Vector};

/// A handle on an entity, which can be kept in a block's state. It goes stale, safely, when a
/// spawned entity is gone, and for as long as another level is being played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Entity {
    /// See `Blueprint::id`.
    pub(crate) level: u32,
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl Entity {
    /// A small number that no other entity of its level has at the same time, to index a table by.
    /// A spawned entity may get the number of one that has gone.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The index of its level in the game.
    pub(crate) fn level_number(self) -> u16 {
        self.level as u16
    }
}

/// Two entities touching, as one of them sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contact {
    /// Whose view this is.
    pub entity: Entity,
    /// Its own face; the other's is the opposite one.
    pub side: Side,
    /// What it touches.
    pub other: Entity,
    /// Where that is; for terrain, the one cell.
    pub other_bounds: Aabb,
    /// Whether one stopped the other, rather than passing through it.
    pub solid: bool,
    /// Whether they were apart on the tick before.
    pub began: bool,
    /// The velocity of whichever moved, before the contact stopped it.
    pub impact: Vector,
}

impl Contact {
    /// A solid contact that has just begun.
    pub(crate) fn hit(entity: Entity, side: Side, other: Entity, at: Aabb, impact: Vector) -> Self {
        Self { entity, side, other, other_bounds: at, solid: true, began: true, impact }
    }
}

/// A contact from neither side's view: the lower entity first, with its face if they are solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Pair(pub(crate) Entity, pub(crate) Entity, pub(crate) Option<Side>);

impl Pair {
    pub(crate) fn new(one: Entity, other: Entity, side: Option<Side>) -> Self {
        if one < other {
            Self(one, other, side)
        } else {
            Self(other, one, side.map(Side::opposite))
        }
    }
}

/// Something that happened in a tick. [`World::identity`](crate::World::identity) says what its entities were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// To whom.
    pub entity: Entity,
    /// By or with whom.
    pub other: Option<Entity>,
    /// The centre of `entity` at the time.
    pub at: Vector,
}

macro_rules! event_kinds {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// What an [`Event`] says. Files know each by its name in lower case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum EventKind {
            $($(#[$doc])* $variant,)*
            /// A game's own, from [`EntityMut::emit`](crate::EntityMut::emit).
            Custom(&'static str),
        }

        impl EventKind {
            /// All but the custom ones.
            pub const STOCK: &[Self] = &[$(Self::$variant),*];

            /// Its name in files, such as `"jumped"`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Custom(name) => name,
                }
            }
        }
    };
}

/// The stock event of this name, or else a game's own, whose name is interned. Once those have taken
/// 4 MB, any new one is `too_many_names`: for names without number, send a [`Message`](crate::chips::Message).
impl From<&str> for EventKind {
    fn from(name: &str) -> Self {
        let stock = Self::STOCK.iter().find(|kind| kind.name() == name);
        stock.copied().unwrap_or_else(|| Self::Custom(intern_event(name)))
    }
}

event_kinds! {
    /// A character jumped: from the ground, a ladder, a wall or the air.
    Jumped = "jumped",
    /// A player's character came to stand on `other`.
    Landed = "landed",
    /// A character began a dash.
    Dashed = "dashed",
    /// A contact with `other` began.
    Touched = "touched",
    /// It began to overlap the region `other`.
    Entered = "entered",
    /// It stopped overlapping the region `other`.
    Exited = "exited",
    /// A collectable was picked up by `other`.
    Collected = "collected",
    /// Something with a weak head was stomped by `other`.
    Stomped = "stomped",
    /// It lost health, and lives.
    Hurt = "hurt",
    /// It died, at the hands of `other` if of anyone.
    Died = "died",
    /// The platform `other` left it no room. It dies next.
    Crushed = "crushed",
    /// It is inside a solid, with no short way out.
    Embedded = "embedded",
    /// It came back to life.
    Respawned = "respawned",
    /// It was added in play.
    Spawned = "spawned",
    /// A character went through the door `other`.
    Door = "door",
    /// A level was loaded; the entity is its first.
    Arrived = "arrived",
    /// The game ended; the entity is the level's first.
    Finished = "finished",
    /// A spring launched `other`.
    Sprang = "sprang",
    /// A checkpoint was reached by `other`.
    Checkpoint = "checkpoint",
    /// A switch was pressed or let go.
    Switched = "switched",
    /// A gate opened.
    Opened = "opened",
    /// A gate closed.
    Closed = "closed",
    /// A crumbling block gave way.
    Crumbled = "crumbled",
    /// A breakable block was broken.
    Broke = "broke",
    /// A shooter fired `other`.
    Shot = "shot",
    /// The character `other` touched it and pressed `up`, and a rule was waiting for that.
    Used = "used",
}
