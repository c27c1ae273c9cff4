use crate::{Entity, Vector, World, same_name};

/// Something that happened in a tick. [`World::identity`] says what its entities were.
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

impl Event {
    /// Whether this is the event that a file means by `on` and `who`, an id or a tag. Effects and
    /// sounds are both chosen by this rule.
    ///
    /// | Events | `who` names | With no `who` |
    /// |---|---|---|
    /// | `jumped`, `dashed`, `hurt`, `died`, `crushed`, `embedded`, `respawned` | the one that it happens to | a character |
    /// | `landed`, `touched`, `entered`, `exited`, `door` | the same, or what a character met | a character |
    /// | Any other | either entity | anything |
    pub fn matches(&self, world: &World, on: &str, who: Option<&str>) -> bool {
        use EventKind::*;
        if !same_name(self.kind.name(), on) {
            return false;
        }
        let is = |entity, name| world.identity(entity).is_some_and(|it| it.is(name));
        let is_other = |name| self.other.is_some_and(|other| is(other, name));
        match self.kind {
            Jumped | Dashed | Hurt | Died | Crushed | Embedded | Respawned => {
                is(self.entity, who.unwrap_or("character"))
            }
            Landed | Touched | Entered | Exited | Door => {
                who.is_some_and(|who| is(self.entity, who))
                    || is(self.entity, "character") && who.is_none_or(is_other)
            }
            _ => who.is_none_or(|who| is(self.entity, who) || is_other(who)),
        }
    }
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

/// The stock event of this name, or else a game's own.
impl From<&'static str> for EventKind {
    fn from(name: &'static str) -> Self {
        Self::STOCK.iter().copied().find(|kind| kind.name() == name).unwrap_or(Self::Custom(name))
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
}
