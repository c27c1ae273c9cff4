//! How a layer, a tile or an object gets its role, such as solid, deadly or coin.
//!
//! | Step | File | Decides |
//! |---|---|---|
//! | 1 | `words.rs` | What a name means |
//! | 2 | `classify.rs` | The role that one layer, tile or object claims by its name, class and properties |
//! | 3 | `assign.rs` | Which wins: `[editors]`, an item's own claim, or its layer's |
//! | 4 | `evidence/` | What the map itself shows: where things stand, what lies in a wall, and how many there are |

mod assign;
mod classify;
mod evidence;
pub(crate) mod words;

use gamma_engine::{Name, same_name};

pub(crate) use self::assign::Item;
pub(crate) use self::classify::{Classifier, typed};
pub(crate) use self::evidence::assign_roles;

/// What something is taken for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Solid,
    OneWay,
    Deadly,
    Ladder,
    Start,
    Coin,
    Exit,
    Enemy,
    MovingPlatform,
    Crate,
    Checkpoint,
    #[default]
    Decoration,
    /// A stock block that a word stands for.
    Block(&'static str),
    /// A block or one of the game's types, which was named as such.
    Type(Name),
}

/// Each role, its name in `game.toml` and in notes, and its block.
pub(crate) const ROLES: [(Role, &str, &str); 15] = [
    (Role::Solid, "solid", "platform"),
    (Role::OneWay, "one_way", "one_way"),
    (Role::Deadly, "deadly", "death_platform"),
    (Role::Ladder, "ladder", "ladder"),
    (Role::Start, "start", "character"),
    (Role::Coin, "coin", "score_collectable"),
    (Role::Exit, "exit", "door"),
    (Role::Enemy, "enemy", "platform_enemy"),
    (Role::MovingPlatform, "moving_platform", "platform"),
    (Role::Crate, "crate", "pushable"),
    (Role::Checkpoint, "checkpoint", "checkpoint"),
    (Role::Block("spring"), "spring", "spring"),
    (Role::Block("crumbling"), "crumbling", "crumbling"),
    (Role::Block("breakable"), "breakable", "breakable"),
    (Role::Decoration, "decoration", "rectangle"),
];

impl Role {
    pub(crate) fn named(name: &str) -> Option<Self> {
        ROLES.iter().find(|(_, known, _)| same_name(known, name)).map(|(role, ..)| role.clone())
    }

    pub(crate) fn name(&self) -> &str {
        self.names().0
    }

    /// The `type` that it has in a level file.
    pub(crate) fn block(&self) -> &str {
        self.names().1
    }

    fn names(&self) -> (&str, &str) {
        match (self, ROLES.iter().find(|(role, ..)| role == self)) {
            (Self::Type(name), _) => (name, name),
            (_, found) => found.map_or(("", ""), |&(_, name, block)| (name, block)),
        }
    }
}

/// A role, and the evidence for it. The default is what nothing is known of.
#[derive(Clone, Debug, Default)]
pub(crate) struct Guess {
    pub role: Role,
    pub basis: Basis,
    /// The reason, as the note gives it.
    pub why: Name,
}

/// What a guess rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Basis {
    /// An entry of `[editors]`, or parallax. Nothing but another entry changes it.
    Override,
    /// A name, a class or a tag.
    Name,
    /// A bare word that people use in two ways. "Platform" may be one-way, "foreground" may be the
    /// whole level, and "spawn" may be an enemy's.
    Ambiguous,
    /// A custom property.
    Property,
    /// A property such as `collides`, switched off.
    Denial,
    /// Only where things of an unknown name lie, and how many there are. It is often wrong.
    Layout,
    /// Anything else but the item's own metadata.
    #[default]
    Context,
}

impl Guess {
    pub(crate) fn because(role: Role, why: impl Into<Name>) -> Self {
        Self { role, basis: Basis::Context, why: why.into() }
    }

    /// Whether nothing has been said.
    pub(crate) fn is_blank(&self) -> bool {
        self.why.is_empty()
    }

    /// Whether nothing that the map shows may change it.
    pub(crate) fn is_forced(&self) -> bool {
        self.basis == Basis::Override
    }

    /// Whether it says only how solid something is, which matters less than its layer's role.
    pub(crate) fn is_weak(&self) -> bool {
        self.role == Role::Solid || self.basis == Basis::Denial
    }
}
