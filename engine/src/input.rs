//! What one player does during one tick. All of it is whole numbers, so a tape can hold it exactly.

use std::fmt;
use std::ops::{BitOr, BitOrAssign};

use serde::{Deserialize, Serialize};

use crate::{Fixed, Heading, Vector, WORLD_REACH};

/// The actions that one player holds during one tick, and where their sticks and pointer are.
/// Join inputs with `|`.
///
/// A game's own actions come from [`Game::action`](crate::Game::action).
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Input {
    actions: u32,
    left_stick: [i8; 2],
    right_stick: [i8; 2],
    pointer: Option<[i32; 2]>,
}

/// The input that holds the actions with these [bits](Input::bits), and nothing else.
#[expect(non_snake_case, reason = "it is the type's constructor, and reads as an input prints")]
pub const fn Input(bits: u32) -> Input {
    Input { actions: bits, left_stick: [0; 2], right_stick: [0; 2], pointer: None }
}

/// A part of an [`Input`](struct@Input) that has a position. A game says which ones it reads with
/// [`Game::with_analog`](crate::Game::with_analog), so that other games' tapes stay short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Analog {
    /// In hundredths of a full push.
    LeftStick,
    /// In hundredths of a full push.
    RightStick,
    /// The place in the level that the mouse is over, in hundredths of a unit.
    Pointer,
}

impl Analog {
    /// Every one.
    pub const ALL: [Self; 3] = [Self::LeftStick, Self::RightStick, Self::Pointer];
    /// How many of its whole numbers make one unit, or one full push.
    pub const SCALE: i32 = 100;

    /// Its name in files, such as `"left_stick"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::LeftStick => "left_stick",
            Self::RightStick => "right_stick",
            Self::Pointer => "pointer",
        }
    }

    /// The largest magnitude of its x and its y.
    pub fn limit(self) -> i32 {
        if self == Self::Pointer { WORLD_REACH * Self::SCALE } else { Self::SCALE }
    }
}

#[expect(missing_docs, reason = "the names say it all")]
impl Input {
    pub const NONE: Self = Input(0);
    pub const LEFT: Self = Input(1);
    pub const RIGHT: Self = Input(1 << 1);
    pub const UP: Self = Input(1 << 2);
    pub const DOWN: Self = Input(1 << 3);
    pub const JUMP: Self = Input(1 << 4);
    pub const DASH: Self = Input(1 << 5);
    pub const FIRE: Self = Input(1 << 6);
    pub const PAUSE: Self = Input(1 << 7);
}

/// Actions.
impl Input {
    /// The names of the stock actions, from the lowest bit up.
    pub const NAMES: [&str; 8] = ["left", "right", "up", "down", "jump", "dash", "fire", "pause"];

    /// One bit for each action, in the order of [`Game::actions`](crate::Game::actions).
    #[inline]
    pub const fn bits(self) -> u32 {
        self.actions
    }

    /// Whether any of `actions` is among these.
    #[inline]
    pub fn has(self, actions: Self) -> bool {
        self.actions & actions.actions != 0
    }

    /// This input, less `actions`.
    #[inline]
    pub fn without(self, actions: Self) -> Self {
        Self { actions: self.actions & !actions.actions, ..self }
    }

    /// The actions that this holds and `before` did not, with no stick or pointer.
    #[inline]
    pub(crate) fn pressed_since(self, before: Self) -> Self {
        Input(self.actions & !before.actions)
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

/// Sticks and the pointer. In all of them, x is rightwards and y is upwards.
impl Input {
    /// How far the left stick is pushed, from -1 to 1 each way. While it is at rest, the four
    /// direction actions stand in for it, so that a keyboard plays the game too.
    pub fn left_stick(self) -> Vector {
        let of_actions = || Vector::new(self.heading().times(Fixed::ONE), self.vertical());
        self.vector(Analog::LeftStick).unwrap_or_else(|| of_actions().with_length(1))
    }

    /// How far the right stick is pushed, from -1 to 1 each way.
    pub fn right_stick(self) -> Vector {
        self.vector(Analog::RightStick).unwrap_or_default()
    }

    /// The place in the level that the mouse is over; `None` if this player is not using one.
    pub fn pointer(self) -> Option<Vector> {
        self.vector(Analog::Pointer)
    }

    /// The whole numbers that a tape records; `None` for a stick at rest, or no pointer.
    pub fn analog(self, which: Analog) -> Option<[i32; 2]> {
        let pushed = |stick: [i8; 2]| (stick != [0; 2]).then(|| stick.map(i32::from));
        let position = match which {
            Analog::LeftStick => pushed(self.left_stick),
            Analog::RightStick => pushed(self.right_stick),
            Analog::Pointer => self.pointer,
        };
        // An input that was deserialised may hold any number.
        position.map(|position| within_limit(which, position))
    }

    /// Sets a stick or the pointer, held to its [limit](Analog::limit).
    ///
    /// ```
    /// # use gamma_engine::{Analog, Input, Vector};
    /// let input = Input::FIRE.with_analog(Analog::Pointer, [1250, 300]);
    /// assert_eq!(input.pointer(), Some(Vector::new(12.5, 3)));
    /// ```
    pub fn with_analog(self, which: Analog, position: [i32; 2]) -> Self {
        let position = within_limit(which, position);
        match which {
            Analog::LeftStick => Self { left_stick: position.map(|it| it as i8), ..self },
            Analog::RightStick => Self { right_stick: position.map(|it| it as i8), ..self },
            Analog::Pointer => Self { pointer: Some(position), ..self },
        }
    }

    fn vector(self, which: Analog) -> Option<Vector> {
        let [x, y] = self.analog(which)?;
        Some(Vector::new(x, y).fraction(1, Analog::SCALE.into()))
    }
}

fn within_limit(which: Analog, position: [i32; 2]) -> [i32; 2] {
    position.map(|part| part.clamp(-which.limit(), which.limit()))
}

/// Holds the actions of both. Where both have a stick or a pointer, the one on the right wins.
impl BitOr for Input {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        let either = |first, second| if second == [0; 2] { first } else { second };
        Self {
            actions: self.actions | other.actions,
            left_stick: either(self.left_stick, other.left_stick),
            right_stick: either(self.right_stick, other.right_stick),
            pointer: other.pointer.or(self.pointer),
        }
    }
}

impl BitOrAssign for Input {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Input").field(&self.actions).finish()?;
        let mut moved =
            Analog::ALL.into_iter().filter_map(|it| Some((it.name(), self.analog(it)?)));
        moved.try_for_each(|(name, [x, y])| write!(f, " {name}={x},{y}"))
    }
}
