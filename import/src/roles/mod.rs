//! How a layer, a tile or an object gets its role, such as solid, deadly or coin.
//!
//! | Step | File | Decides |
//! |---|---|---|
//! | 1 | `words.rs` | Which role a word stands for |
//! | 2 | `classify.rs` | The role that one layer, tile or object claims for itself: by `[editors]` in `game.toml`, then by a type's name, then by words in its name, class and properties |
//! | 3 | `assign.rs` | Its final role, once layers have been compared with each other, and each tile and object with its layer |

pub(crate) mod assign;
pub(crate) mod classify;
pub(crate) mod words;

use gamma_engine::Name;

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
    #[default]
    Decoration,
    /// A block, or one of the game's types.
    Type(Name),
}

/// Each role, its name in `game.toml` and in notes, and its block.
pub(crate) const ROLES: [(Role, &str, &str); 11] = [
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
    (Role::Decoration, "decoration", "rectangle"),
];

impl Role {
    pub(crate) fn name(&self) -> &str {
        self.names().0
    }

    /// The `type` that it has in a level file.
    pub(crate) fn block(&self) -> &str {
        self.names().1
    }

    /// Whether it can be stood on.
    pub(crate) fn is_ground(&self) -> bool {
        matches!(self, Self::Solid | Self::OneWay)
    }

    fn names(&self) -> (&str, &str) {
        match (self, ROLES.iter().find(|(role, ..)| role == self)) {
            (Self::Type(name), _) => (name, name),
            (_, found) => found.map_or(("", ""), |&(_, name, block)| (name, block)),
        }
    }
}

/// A role, and the evidence for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Guess {
    pub role: Role,
    pub basis: Basis,
    /// The reason, as the note gives it.
    pub why: String,
}

/// What a guess rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Basis {
    /// An entry of `[editors]`, or parallax. Nothing but another entry changes it.
    Override,
    /// A name, a class or a tag.
    Name,
    /// The bare word "platform": solid to some, and one-way to others.
    Platform,
    /// The bare word "foreground": decoration to some, and the whole level to others.
    Foreground,
    /// A custom property.
    Property,
    /// A property such as `collides`, switched off.
    Denial,
    /// Something other than the item's own metadata.
    #[default]
    Context,
}

impl Guess {
    pub(crate) fn because(role: Role, why: impl Into<String>) -> Self {
        Self { role, basis: Basis::Context, why: why.into() }
    }
}
