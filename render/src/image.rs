use std::str::FromStr;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec4};

/// Red, green, blue and alpha as a paint program stores them: sRGB, not premultiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Opaque white: the tint that changes nothing.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// No colour at all.
    pub const TRANSPARENT: Self = Self([0; 4]);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// Its channels, from 0 to 1.
    #[inline]
    pub fn to_vec4(self) -> Vec4 {
        Vec4::from(self.0.map(f32::from)) * (1.0 / 255.0)
    }
}

impl FromStr for Color {
    type Err = String;

    /// Reads `#rgb`, `#rrggbb` or `#rrggbbaa`.
    fn from_str(text: &str) -> Result<Self, String> {
        let hex = text.trim().strip_prefix('#').unwrap_or_default();
        let digits: Option<Vec<u8>> = hex.chars().map(|c| Some(c.to_digit(16)? as u8)).collect();
        match digits.as_deref() {
            Some(&[r, g, b]) => Ok(Self::rgb(r * 17, g * 17, b * 17)),
            Some(digits) if matches!(digits.len(), 6 | 8) => {
                let channel = |i: usize| digits.get(2 * i..2 * i + 2).map(|d| d[0] * 16 + d[1]);
                Ok(Self([0, 1, 2, 3].map(|i| channel(i).unwrap_or(255))))
            }
            _ => Err(format!("`{text}` is not a colour: write \"#rrggbb\" or \"#rrggbbaa\"")),
        }
    }
}

/// Rows of pixels, from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<Color>,
}

impl Image {
    /// The longest side of any texture or picture, in pixels.
    pub const MAX_SIDE: u32 = 16_384;

    /// Takes `width * height` pixels; any other count gives `None`.
    pub fn new(width: u32, height: u32, pixels: Vec<Color>) -> Option<Self> {
        let fits = pixels.len() as u64 == u64::from(width) * u64::from(height);
        fits.then_some(Self { width, height, pixels })
    }

    /// Asks `color_at(x, y)` for each pixel.
    pub fn from_fn(width: u32, height: u32, mut color_at: impl FnMut(u32, u32) -> Color) -> Self {
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        (0..height).for_each(|y| pixels.extend((0..width).map(|x| color_at(x, y))));
        Self { width, height, pixels }
    }

    /// The one white texel of [`TextureId::WHITE`](super::TextureId::WHITE).
    pub fn white() -> Self {
        Self::from_fn(1, 1, |_, _| Color::WHITE)
    }

    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }

    /// Every pixel, row by row.
    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }

    /// Every pixel, row by row, to paint on.
    pub fn pixels_mut(&mut self) -> &mut [Color] {
        &mut self.pixels
    }

    /// Copies rows of `width` pixels to `corner`, from where they must fit in the image.
    pub fn paste(&mut self, corner: UVec2, width: u32, pixels: &[Color]) {
        let rows = self.pixels.chunks_mut(self.width.max(1) as usize).skip(corner.y as usize);
        for (row, source) in rows.zip(pixels.chunks(width.max(1) as usize)) {
            row[corner.x as usize..][..source.len()].copy_from_slice(source);
        }
    }

    /// The pixel in column `x` of row `y`, which must be inside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Color {
        self.pixels[y as usize * self.width as usize + x as usize]
    }
}
