use bytemuck::{Pod, Zeroable};

use super::Color;

/// Red, green and blue, each already multiplied by alpha, then alpha: the form that is blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Premultiplied(pub [u8; 4]);

impl Premultiplied {
    /// Multiplies channel by channel, as a tint or a light does.
    pub fn times(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| product(self.0[i], other.0[i])))
    }

    /// Adds channel by channel, up to 255.
    pub fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i].saturating_add(other.0[i])))
    }

    /// This colour drawn on top of `behind`.
    pub fn over(self, behind: Self) -> Self {
        self.plus(behind.times(Self([255 - self.0[3]; 4])))
    }
}

/// `a * b / 255`, to the nearest whole number.
#[inline]
fn product(a: u8, b: u8) -> u8 {
    ((u16::from(a) * u16::from(b) + 127) / 255) as u8
}

impl From<Color> for Premultiplied {
    #[inline]
    fn from(color: Color) -> Self {
        match color.0 {
            [.., 255] => Self(color.0),
            [r, g, b, a] => Self([product(r, a), product(g, a), product(b, a), a]),
        }
    }
}

impl From<Premultiplied> for Color {
    #[inline]
    fn from(color: Premultiplied) -> Self {
        match color.0 {
            [.., 255] => Self(color.0),
            [.., 0] => Self::TRANSPARENT,
            [r, g, b, a] => {
                let alpha = u16::from(a);
                let divide = |c: u8| ((u16::from(c) * 255 + alpha / 2) / alpha).min(255) as u8;
                Self([divide(r), divide(g), divide(b), a])
            }
        }
    }
}
