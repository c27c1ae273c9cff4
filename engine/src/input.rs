use std::ops::{BitOr, BitOrAssign};

use serde::{Deserialize, Serialize};

use crate::{Fixed, Heading};

/// The actions that one player holds during one tick. Join them with `|`.
///
/// A game's own actions come from [`Game::action`](crate::Game::action).
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Input(pub u32);

#[expect(missing_docs, reason = "the names say it all")]
impl Input {
    pub const NONE: Self = Self(0);
    pub const LEFT: Self = Self(1);
    pub const RIGHT: Self = Self(1 << 1);
    pub const UP: Self = Self(1 << 2);
    pub const DOWN: Self = Self(1 << 3);
    pub const JUMP: Self = Self(1 << 4);
    pub const DASH: Self = Self(1 << 5);
    pub const FIRE: Self = Self(1 << 6);
    pub const PAUSE: Self = Self(1 << 7);
}

impl Input {
    /// The names of the stock actions, from the lowest bit up.
    pub const NAMES: [&str; 8] = ["left", "right", "up", "down", "jump", "dash", "fire", "pause"];

    /// Whether any of `actions` is among these.
    #[inline]
    pub fn has(self, actions: Self) -> bool {
        self.0 & actions.0 != 0
    }

    /// These actions, less `actions`.
    #[inline]
    pub fn without(self, actions: Self) -> Self {
        Self(self.0 & !actions.0)
    }

    /// Left or right; both together cancel out.
    #[inline]
    pub fn heading(self) -> Heading {
        Heading::of(Fixed(i64::from(self.has(Self::RIGHT)) - i64::from(self.has(Self::LEFT))))
    }

    /// 1 for up, -1 for down, and 0 for neither or both.
    #[inline]
    pub fn vertical(self) -> i32 {
        i32::from(self.has(Self::UP)) - i32::from(self.has(Self::DOWN))
    }
}

impl BitOr for Input {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Input {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
