//! A picture to paint on. y points down.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageResult};

use super::palette::{CLEAR, Color, color};

#[derive(Clone)]
pub(crate) struct Canvas {
    pub width: i32,
    pub height: i32,
    pixels: Vec<Color>,
}

impl Canvas {
    pub(super) fn new(width: i32, height: i32) -> Self {
        Self::from_fn(width, height, |_, _| CLEAR)
    }

    pub(crate) fn from_fn(width: i32, height: i32, paint: impl Fn(i32, i32) -> Color) -> Self {
        let pixels = (0..width * height).map(|at| paint(at % width, at / width)).collect();
        Self { width, height, pixels }
    }

    /// Frames of one size, in rows of `columns`.
    pub(super) fn sheet(frames: &[Self], columns: i32) -> Self {
        let Self { width, height, .. } = frames[0];
        let rows = frames.len().div_ceil(columns as usize) as i32;
        let mut sheet = Self::new(width * columns, height * rows);
        for (index, frame) in (0..).zip(frames) {
            assert_eq!((frame.width, frame.height), (width, height), "frames differ in size");
            sheet.paste(frame, index % columns * width, index / columns * height);
        }
        sheet
    }

    pub(super) fn strip(frames: &[Self]) -> Self {
        Self::sheet(frames, frames.len() as i32)
    }

    pub(super) fn get(&self, x: i32, y: i32) -> Color {
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        if inside { self.pixels[(y * self.width + x) as usize] } else { CLEAR }
    }

    pub(super) fn is_inked(&self, x: i32, y: i32) -> bool {
        self.get(x, y) != CLEAR
    }

    /// What goes off one side comes back on the other, so that a backdrop repeats with no seam.
    pub(super) fn put(&mut self, x: i32, y: i32, color: Color) {
        if color != CLEAR && (0..self.height).contains(&y) {
            self.pixels[(y * self.width + x.rem_euclid(self.width)) as usize] = color;
        }
    }

    pub(super) fn paste(&mut self, other: &Self, left: i32, top: i32) {
        for (at, &color) in (0..).zip(&other.pixels) {
            self.put(left + at % other.width, top + at / other.width, color);
        }
    }

    /// Paints a disc, given each pixel's offset from its centre.
    pub(super) fn disc(&mut self, x: i32, y: i32, radius: i32, paint: impl Fn(i32, i32) -> Color) {
        for down in -radius..=radius {
            for right in (-radius..=radius).filter(|&right| within(right, down, radius)) {
                self.put(x + right, y + down, paint(right, down));
            }
        }
    }

    /// With its reflection added on the right.
    pub(super) fn mirrored(&self) -> Self {
        let width = 2 * self.width;
        Self::from_fn(width, self.height, |x, y| self.get(x.min(width - 1 - x), y))
    }

    /// One pixel larger all round, with a line of ink about its shape.
    pub(super) fn outlined(&self) -> Self {
        Self::from_fn(self.width + 2, self.height + 2, |x, y| {
            let (x, y) = (x - 1, y - 1);
            let beside = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
            let is_edge = !self.is_inked(x, y) && beside.iter().any(|&(x, y)| self.is_inked(x, y));
            if is_edge { color('k') } else { self.get(x, y) }
        })
    }

    pub(crate) fn png(&self) -> ImageResult<Vec<u8>> {
        let (mut bytes, format) = (Vec::new(), ExtendedColorType::Rgba8);
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Best, FilterType::NoFilter)
            .write_image(
                self.pixels.as_flattened(),
                self.width as u32,
                self.height as u32,
                format,
            )?;
        Ok(bytes)
    }
}

/// Whether an offset lies in a disc, with no single pixel sticking out at its poles.
pub(super) fn within(right: i32, down: i32, radius: i32) -> bool {
    right * right + down * down <= radius * radius + radius * 3 / 4
}
