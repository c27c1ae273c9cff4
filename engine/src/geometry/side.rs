use serde::{Deserialize, Serialize};

use super::Fixed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    X,
    Y,
}

/// A face of a box, or the direction in which that face looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

impl Side {
    /// All four, upwards first.
    pub const ALL: [Self; 4] = [Self::Top, Self::Bottom, Self::Left, Self::Right];

    /// The face that this one meets.
    #[inline]
    pub fn opposite(self) -> Self {
        match self {
            Self::Top => Self::Bottom,
            Self::Bottom => Self::Top,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// `Left` or `Right` as a heading; the others are `Still`.
    #[inline]
    pub fn heading(self) -> Heading {
        if self.axis() == Axis::X { Heading::of(self.outward(Fixed::STEP)) } else { Heading::Still }
    }

    /// The face that leads a move of `amount` along `axis`.
    #[inline]
    pub(crate) fn leading(axis: Axis, amount: Fixed) -> Self {
        match (axis, amount < 0) {
            (Axis::X, true) => Self::Left,
            (Axis::X, false) => Self::Right,
            (Axis::Y, true) => Self::Bottom,
            (Axis::Y, false) => Self::Top,
        }
    }

    #[inline]
    pub(crate) fn axis(self) -> Axis {
        if matches!(self, Self::Left | Self::Right) { Axis::X } else { Axis::Y }
    }

    /// Turns a coordinate into one that grows in this direction, and back.
    #[inline]
    pub(crate) fn outward(self, coordinate: Fixed) -> Fixed {
        if matches!(self, Self::Left | Self::Bottom) { -coordinate } else { coordinate }
    }
}

/// The way something walks or looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Heading {
    Left = -1,
    #[default]
    Still = 0,
    Right = 1,
}

impl Heading {
    /// The way that a horizontal speed or distance points.
    #[inline]
    pub fn of(x: Fixed) -> Self {
        [Self::Left, Self::Still, Self::Right][(x.sign() + 1) as usize]
    }

    /// `amount`, signed to point this way; zero when still.
    #[inline]
    pub fn times(self, amount: Fixed) -> Fixed {
        Fixed(self as i64 * amount.0)
    }

    /// The other way.
    #[inline]
    pub fn reversed(self) -> Self {
        Self::of(Fixed(-(self as i64)))
    }

    /// The face that leads when going this way.
    #[inline]
    pub fn side(self) -> Option<Side> {
        (self != Self::Still).then(|| Side::leading(Axis::X, Fixed(self as i64)))
    }
}
