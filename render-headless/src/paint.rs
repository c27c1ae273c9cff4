//! The one loop that draws every quad.

use std::ops::Range;

use fearless_simd::prelude::*;
use gamma_render::{Flip, Placement, Quad};
use glam::UVec2;

use crate::bitmap::{Bitmap, pack};
use crate::lanes::{self, LANES, Pixels};
use crate::sample::{Copied, Gathered, Sampler, Shuffled, from_corner};

/// A quad is drawn in strips this tall at most, so that its rows stay in the nearest cache.
const STRIP_ROWS: u32 = 16;
/// From this width on, clear and opaque texels come in long runs.
const WIDE: u32 = 128;
const OPAQUE: u32 = 0xff00_0000;
const UNTINTED: u32 = u32::MAX;

/// A quad at whole pixels with one texel to each, as they are stored, cut to the picture.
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
        let texels = &texture.pixels()[self.texel as usize..];
        let Self { pixel, tint, width, rows, .. } = *self;
        let patch =
            Patch { pixel, width: width.into(), rows: 0..rows.into(), tint, corner: texels[0] };
        patch.paint(
            simd,
            picture,
            #[inline(always)]
            |column| Copied::new(texels, texture, column),
        );
    }
}

/// Blends the part of any quad that lies in the rows of `band` into `picture`.
#[inline(always)]
pub(crate) fn placed<S: Simd>(
    simd: S,
    placement: &Placement,
    texture: &Bitmap,
    picture: &mut Bitmap,
    band: &Range<u32>,
) {
    let (area, top) = (placement.area, u32::from(placement.area.top));
    let patch = Patch {
        pixel: top * picture.size.x + u32::from(area.left),
        width: area.size().x,
        rows: band.start.saturating_sub(top)..band.end.min(area.bottom.into()) - top,
        tint: pack(placement.tint),
        corner: from_corner(placement, texture)[0],
    };
    if is_upright(placement) && placement.across.x.abs() <= 1 << placement.fraction_bits {
        patch.paint(
            simd,
            picture,
            #[inline(always)]
            |column| Shuffled::new(simd, placement, texture, column as i32),
        );
    } else {
        patch.paint(
            simd,
            picture,
            #[inline(always)]
            |column| Gathered::new(simd, placement, texture, column as i32),
        );
    }
}

/// Whether rows of pixels follow rows of texels, and no pixel of the area is left bare.
#[inline(always)]
fn is_upright(placement: &Placement) -> bool {
    let area = placement.area;
    placement.across.y == 0
        && placement.down.x == 0
        && placement.texel(area.left, area.top).is_some()
        && placement.texel(area.right - 1, area.bottom - 1).is_some()
}

/// Some rows of a quad. Its columns and rows count from the picture's `pixel` of that index.
struct Patch {
    pixel: u32,
    width: u32,
    rows: Range<u32>,
    tint: u32,
    /// Its top-left texel.
    corner: u32,
}

impl Patch {
    /// `sampler` gives one for the strips that start at a column.
    #[inline(always)]
    fn paint<S: Simd, T: Sampler<S>>(
        self,
        simd: S,
        picture: &mut Bitmap,
        sampler: impl Fn(u32) -> T,
    ) {
        // Testing alpha pays where the answer rarely changes: on backdrops, and on tiles, which are
        // opaque right into their corners. On a sprite's outline it would be mispredicted.
        match (self.tint != UNTINTED, self.width >= WIDE || self.corner >= OPAQUE) {
            (false, false) => self.strips::<S, T, false, false>(simd, picture, sampler),
            (false, true) => self.strips::<S, T, false, true>(simd, picture, sampler),
            (true, false) => self.strips::<S, T, true, false>(simd, picture, sampler),
            (true, true) => self.strips::<S, T, true, true>(simd, picture, sampler),
        }
    }

    #[inline(always)]
    fn strips<S: Simd, T: Sampler<S>, const TINTED: bool, const TESTS_ALPHA: bool>(
        self,
        simd: S,
        picture: &mut Bitmap,
        sampler: impl Fn(u32) -> T,
    ) {
        let (stride, pixels) = (picture.size.x, picture.pixels_mut());
        let (mut top, mut column) = (self.rows.start, 0);
        while top < self.rows.end {
            let strip = Strip::<S, TINTED, TESTS_ALPHA> {
                pixel: self.pixel + column,
                rows: top..self.rows.end.min(top + STRIP_ROWS),
                covered: lanes::first(simd, self.width - column),
                tint: Pixels::splat(simd, self.tint),
            };
            strip.paint(simd, &sampler(column), pixels, stride);
            column += LANES as u32;
            if column >= self.width {
                (top, column) = (top + STRIP_ROWS, 0);
            }
        }
    }
}

/// A part of a [`Patch`] that is one vector wide.
struct Strip<S: Simd, const TINTED: bool, const TESTS_ALPHA: bool> {
    pixel: u32,
    rows: Range<u32>,
    /// Zero in the lanes beyond the quad's right edge.
    covered: Pixels<S>,
    tint: Pixels<S>,
}

impl<S: Simd, const TINTED: bool, const TESTS_ALPHA: bool> Strip<S, TINTED, TESTS_ALPHA> {
    #[inline(always)]
    fn paint(self, simd: S, sampler: &impl Sampler<S>, pixels: &mut [u32], stride: u32) {
        let Range { start: mut row, end } = self.rows;
        while row < end {
            let mut texels = sampler.fetch(simd, row) & self.covered;
            if TINTED {
                texels = lanes::times(texels, self.tint);
            }
            let opaque = TESTS_ALPHA && texels.simd_ge(OPAQUE).all_true();
            loop {
                let at = (self.pixel + row * stride) as usize;
                if opaque {
                    lanes::store(texels, pixels, at);
                } else if !(TESTS_ALPHA && texels.simd_eq(0).all_true()) {
                    lanes::store(lanes::over(texels, lanes::load(simd, pixels, at)), pixels, at);
                }
                row += 1;
                if row == end || !sampler.repeats(row) {
                    break;
                }
            }
        }
    }
}
