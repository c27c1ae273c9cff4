//! Skips [`Placement`](gamma_render::Placement) and sampling, for a quad that is a plain copy.
//!
//! It assumes that the quad lies at whole pixels with one texel to each, unmirrored and inside its
//! texture. Its texels are then loaded as they are stored.

use fearless_simd::prelude::*;
use gamma_render::{Flip, Quad};
use glam::UVec2;

use super::should_test_alpha;
use crate::bitmap::{Bitmap, pack};
use crate::lanes::{self, Pixels};
use crate::paint::{Patch, Sampler, UNTINTED};

/// Such a quad, cut to the picture.
#[derive(Clone, Copy)]
pub(crate) struct Blit {
    /// The indices of its first pixel and of its first texel.
    pixel: u32,
    texel: u32,
    tint: u32,
    width: u16,
    pub(crate) rows: u16,
}

impl Blit {
    /// With its top row, if `quad` is such and shows in a picture of that `size`.
    #[inline(always)]
    pub(crate) fn new(quad: &Quad, texture: &Bitmap, size: UVec2) -> Option<(Self, u32)> {
        let ([x, y, width, height], source) = (quad.whole_pixels(texture.size)?, quad.source);
        let (left, top) = (x.max(0), y.max(0));
        let (right, bottom) = ((x + width).min(size.x as i32), (y + height).min(size.y as i32));
        let is_as_stored =
            (width, height, quad.flip) == (source.width.into(), source.height.into(), Flip::NONE);
        if !is_as_stored || left >= right || top >= bottom {
            return None;
        }
        let (u, v) = (i32::from(source.x) + left - x, i32::from(source.y) + top - y);
        let blit = Self {
            pixel: top as u32 * size.x + left as u32,
            texel: v as u32 * texture.size.x + u as u32,
            tint: pack(quad.tint.into()),
            width: (right - left) as u16,
            rows: (bottom - top) as u16,
        };
        Some((blit, top as u32))
    }

    /// Splits off at most so many rows from its top.
    #[inline(always)]
    pub(crate) fn take_rows(&mut self, most: u32, texture: &Bitmap, size: UVec2) -> Self {
        let rows = most.min(self.rows.into());
        let taken = Self { rows: rows as u16, ..*self };
        self.pixel += rows * size.x;
        self.texel += rows * texture.size.x;
        self.rows -= taken.rows;
        taken
    }

    #[inline(always)]
    pub(crate) fn paint<S: Simd>(&self, simd: S, texture: &Bitmap, picture: &mut Bitmap) {
        let (texels, stride) = (&texture.pixels()[self.texel as usize..], texture.size.x);
        let (pixel, width, rows) = (self.pixel, self.width.into(), self.rows.into());
        let patch = |tint, tests_alpha| Patch { pixel, width, rows: 0..rows, tint, tests_alpha };
        let sampler = |column| Copied { texels, column, stride };
        // The two usual cases each get a loop in which the tint and the test are constants.
        match (self.tint, should_test_alpha(width, texels[0])) {
            (UNTINTED, false) => patch(UNTINTED, false).paint(simd, picture, sampler),
            (UNTINTED, true) => patch(UNTINTED, true).paint(simd, picture, sampler),
            (tint, tests_alpha) => patch(tint, tests_alpha).paint(simd, picture, sampler),
        }
    }
}

struct Copied<'a> {
    /// From the blit's first.
    texels: &'a [u32],
    column: u32,
    stride: u32,
}

impl<S: Simd> Sampler<S> for Copied<'_> {
    #[inline(always)]
    fn fetch(&self, simd: S, row: u32) -> Pixels<S> {
        lanes::load(simd, self.texels, (row * self.stride + self.column) as usize)
    }
}
