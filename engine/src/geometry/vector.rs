use std::ops::{Add, AddAssign, Index, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

use super::{Axis, Fixed, Side};

/// A point, a movement or a velocity. Any pair of numbers converts to one: `(3, 0.5).into()`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "(Fixed, Fixed)", into = "(Fixed, Fixed)")]
pub struct Vector {
    /// Rightwards.
    pub x: Fixed,
    /// Upwards.
    pub y: Fixed,
}

impl Vector {
    /// The origin, or no movement.
    pub const ZERO: Self = Self { x: Fixed::ZERO, y: Fixed::ZERO };

    /// Takes floats, integers or [`Fixed`] numbers.
    #[inline]
    pub fn new(x: impl Into<Fixed>, y: impl Into<Fixed>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    /// The vector of length 1 at so many degrees anticlockwise from rightwards.
    pub fn from_angle(degrees: impl Into<Fixed>) -> Self {
        let degrees = degrees.into();
        Self { x: degrees.cos(), y: degrees.sin() }
    }

    /// Its direction, in degrees anticlockwise from rightwards, from -180 to 180. Zero gives 0.
    pub fn angle(self) -> Fixed {
        libm::atan2(self.y.to_f64(), self.x.to_f64()).to_degrees().into()
    }

    /// The dot product, rounded once, towards zero.
    pub fn dot(self, other: Self) -> Fixed {
        let product = |axis| i128::from(self[axis].0) * i128::from(other[axis].0);
        let steps = (product(Axis::X) + product(Axis::Y)) / i128::from(Fixed::STEPS_PER_UNIT);
        Fixed(steps.clamp((-i64::MAX).into(), i64::MAX.into()) as i64)
    }

    /// The distance from the origin, rounded down to a step.
    pub fn length(self) -> Fixed {
        if self.x == 0 || self.y == 0 {
            return (self.x + self.y).abs();
        }
        let square = |number: Fixed| u128::from(number.0.unsigned_abs()).pow(2);
        Fixed((square(self.x) + square(self.y)).isqrt() as i64)
    }

    /// Each part times `numerator / denominator`, rounded towards zero.
    pub fn fraction(self, numerator: i64, denominator: i64) -> Self {
        let scale = |part: Fixed| {
            // Dividing 128 bits takes several times as long.
            Fixed(match part.0.checked_mul(numerator) {
                Some(product) => product / denominator,
                None => {
                    (i128::from(part.0) * i128::from(numerator) / i128::from(denominator)) as i64
                }
            })
        };
        Self { x: scale(self.x), y: scale(self.y) }
    }

    /// The same direction at another length, such as a speed. Zero stays zero.
    pub fn with_length(self, length: impl Into<Fixed>) -> Self {
        self.fraction(length.into().0, self.length().0.max(1))
    }

    #[inline]
    pub(crate) fn within(self, limit: i32) -> Self {
        Self { x: self.x.within(limit), y: self.y.within(limit) }
    }

    /// Which way and how far it goes along each axis that it goes along, x first.
    #[inline]
    pub(crate) fn legs(self) -> impl Iterator<Item = (Side, Fixed)> {
        let axes = [Axis::X, Axis::Y].into_iter().filter(move |&axis| self[axis] != 0);
        axes.map(move |axis| (Side::leading(axis, self[axis]), self[axis].abs()))
    }
}

impl Side {
    /// A movement of `distance` in this direction.
    #[inline]
    pub fn by(self, distance: impl Into<Fixed>) -> Vector {
        let distance = self.outward(distance.into());
        match self.axis() {
            Axis::X => Vector::new(distance, 0),
            Axis::Y => Vector::new(0, distance),
        }
    }

    /// How far `movement` goes in this direction; negative if it goes the other way.
    #[inline]
    pub fn part_of(self, movement: Vector) -> Fixed {
        self.outward(movement[self.axis()])
    }
}

impl<X: Into<Fixed>, Y: Into<Fixed>> From<(X, Y)> for Vector {
    #[inline]
    fn from((x, y): (X, Y)) -> Self {
        Self::new(x, y)
    }
}

impl From<Vector> for (Fixed, Fixed) {
    fn from(vector: Vector) -> Self {
        (vector.x, vector.y)
    }
}

impl Add for Vector {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl AddAssign for Vector {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vector {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Vector {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

impl<T: Into<Fixed>> Mul<T> for Vector {
    type Output = Self;

    #[inline]
    fn mul(self, factor: T) -> Self {
        let factor = factor.into();
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl Index<Axis> for Vector {
    type Output = Fixed;

    #[inline]
    fn index(&self, axis: Axis) -> &Fixed {
        match axis {
            Axis::X => &self.x,
            Axis::Y => &self.y,
        }
    }
}
