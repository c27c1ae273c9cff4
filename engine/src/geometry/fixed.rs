use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::TICKS_PER_SECOND;

/// An exact number: a length in units, a speed in units a second, or a plain factor.
///
/// It is a whole count of 1/24,000ths, so thousandths and sixteenths are exact. Rounding is the same
/// on both sides of zero, so a mirrored level plays as a mirror image. It mixes with literals:
///
/// ```
/// # use gamma_engine::Fixed;
/// assert_eq!(Fixed::from(0.1) + 0.2, 0.3);
/// assert!(Fixed::from(8) * 0.5 < 5);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fixed(pub(crate) i64);

impl Fixed {
    /// How many of the smallest differences make 1.
    pub const STEPS_PER_UNIT: i64 = 24_000;
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 1.
    pub const ONE: Self = Self(Self::STEPS_PER_UNIT);
    /// The smallest difference between two numbers.
    pub const STEP: Self = Self(1);

    /// Larger floats are clamped to this, which leaves room to add thousands of them.
    const LARGEST_STEPS: f64 = 1e15;

    /// So many 1/24,000ths.
    pub const fn from_steps(steps: i64) -> Self {
        Self(steps)
    }

    /// This number in 1/24,000ths.
    pub const fn steps(self) -> i64 {
        self.0
    }

    /// The nearest float.
    #[inline]
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::STEPS_PER_UNIT as f64
    }

    /// The magnitude.
    #[inline]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// -1, 0 or 1.
    #[inline]
    pub fn sign(self) -> i32 {
        self.0.signum() as i32
    }

    /// The square root, rounded down to a step. That of a negative number is zero.
    pub fn sqrt(self) -> Self {
        Self((self.0.max(0) as u128 * Self::STEPS_PER_UNIT as u128).isqrt() as i64)
    }

    /// The sine of so many degrees, to the nearest step. It is the same on every machine.
    pub fn sin(self) -> Self {
        // Folding the angle into one quadrant first makes the symmetries exact.
        let half_turn = Self::from(180).0;
        let in_half_turn = self.0.rem_euclid(half_turn);
        let acute = Self(in_half_turn.min(half_turn - in_half_turn));
        let magnitude = Self::from(libm::sin(acute.to_f64().to_radians()));
        if self.0.div_euclid(half_turn) % 2 == 0 { magnitude } else { -magnitude }
    }

    /// The cosine of so many degrees, to the nearest step. It is the same on every machine.
    pub fn cos(self) -> Self {
        (self + 90).sin()
    }

    /// What a rate given per second amounts to in one tick.
    #[inline]
    pub fn per_tick(self) -> Self {
        Self(self.0 / i64::from(TICKS_PER_SECOND))
    }

    /// The rate per second of a change made every tick.
    #[inline]
    pub fn per_second(self) -> Self {
        Self(self.0.saturating_mul(TICKS_PER_SECOND.into()))
    }

    /// The whole number of ticks nearest to so many seconds.
    pub fn ticks(self) -> u32 {
        let halves_up = self.per_second().0.saturating_add(Self::STEPS_PER_UNIT / 2);
        (halves_up / Self::STEPS_PER_UNIT).clamp(0, u32::MAX.into()) as u32
    }

    /// Moves towards `target` by at most `change`.
    #[inline]
    pub fn approach(self, target: Self, change: Self) -> Self {
        target.clamp(self - change.abs(), self + change.abs())
    }

    /// Holds the magnitude to at most `limit`.
    #[inline]
    pub(crate) fn within(self, limit: impl Into<Self>) -> Self {
        let limit = limit.into();
        self.max(-limit).min(limit)
    }
}

impl From<i32> for Fixed {
    #[inline]
    fn from(whole: i32) -> Self {
        Self(i64::from(whole) * Self::STEPS_PER_UNIT)
    }
}

impl From<f64> for Fixed {
    /// The nearest number; NaN gives zero.
    #[inline]
    fn from(value: f64) -> Self {
        let steps = value * Self::STEPS_PER_UNIT as f64;
        Self((steps + 0.5f64.copysign(steps)).clamp(-Self::LARGEST_STEPS, Self::LARGEST_STEPS)
            as i64)
    }
}

impl From<Fixed> for f64 {
    fn from(number: Fixed) -> Self {
        number.to_f64()
    }
}

/// Implements operators with any number on the right, from what each does to two counts of steps.
macro_rules! operators {
    ($($operator:ident::$method:ident = $of_steps:expr;)*) => {$(
        impl<T: Into<Fixed>> $operator<T> for Fixed {
            type Output = Self;
            #[inline]
            fn $method(self, other: T) -> Self {
                Self($of_steps(self.0, other.into().0))
            }
        }
    )*};
}

operators! {
    Add::add = i64::add;
    Sub::sub = i64::sub;
    Mul::mul = |one: i64, other| one.saturating_mul(other) / Fixed::STEPS_PER_UNIT;
    Div::div = |one: i64, other| one.saturating_mul(Fixed::STEPS_PER_UNIT) / other;
}

impl<T: Into<Fixed>> AddAssign<T> for Fixed {
    #[inline]
    fn add_assign(&mut self, other: T) {
        *self = *self + other;
    }
}

impl<T: Into<Fixed>> SubAssign<T> for Fixed {
    #[inline]
    fn sub_assign(&mut self, other: T) {
        *self = *self - other;
    }
}

impl Neg for Fixed {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

macro_rules! compare_with {
    ($($literal:ty),*) => {$(
        impl PartialEq<$literal> for Fixed {
            #[inline]
            fn eq(&self, other: &$literal) -> bool {
                *self == Self::from(*other)
            }
        }

        impl PartialOrd<$literal> for Fixed {
            #[inline]
            fn partial_cmp(&self, other: &$literal) -> Option<Ordering> {
                Some(self.cmp(&Self::from(*other)))
            }
        }
    )*};
}
compare_with!(i32, f64);

impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.to_f64(), f)
    }
}

impl fmt::Debug for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Units in text formats, steps in snapshots.
impl Serialize for Fixed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            serializer.serialize_i64(self.0)
        } else if self.0 % Self::STEPS_PER_UNIT == 0 {
            serializer.serialize_i64(self.0 / Self::STEPS_PER_UNIT)
        } else {
            serializer.serialize_f64(self.to_f64())
        }
    }
}

impl<'de> Deserialize<'de> for Fixed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let out_of_range = || serde::de::Error::custom("a number is not finite, or far too large");
        if deserializer.is_human_readable() {
            let value = f64::deserialize(deserializer)?;
            value.is_finite().then(|| value.into()).ok_or_else(out_of_range)
        } else {
            let steps = i64::deserialize(deserializer)?;
            (steps.unsigned_abs() <= Self::LARGEST_STEPS as u64)
                .then_some(Self(steps))
                .ok_or_else(out_of_range)
        }
    }
}
