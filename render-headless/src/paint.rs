//! The one loop that blends every quad into the picture, a vector of pixels at a time.
//!
//! A [`Patch`] is cut into strips one vector wide. For each row of a strip a [`Sampler`] fetches the
//! texels, which are tinted and blended. [`Gathered`] samples any quad by the rule of
//! [`Placement::texel`].
//!
//! The loop is compiled again for each sampler and each instruction set. Each copy is kept in a
//! function of its own, because the time to compile one grows faster than its length.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u32x8, u32x16};
use gamma_render::{Placement, TexelRect};

use crate::bitmap::{Bitmap, pack};
use crate::lanes::{self, LANES, Pixels};

/// A quad is drawn in strips this tall at most, so that its rows stay in the nearest cache.
const STRIP_ROWS: u32 = 16;
pub(crate) const OPAQUE: u32 = 0xff00_0000;
pub(crate) const UNTINTED: u32 = u32::MAX;

/// Fetches texels for a strip of a quad that is one vector wide.
///
/// Columns and rows count from the corner of the quad's area. Lanes beyond its right edge
/// may hold anything.
pub(crate) trait Sampler<S: Simd> {
    fn fetch(&self, simd: S, row: u32) -> Pixels<S>;

    /// Whether `row` is known to show the same texels as the row above it.
    #[inline(always)]
    fn repeats(&self, _row: u32) -> bool {
        false
    }
}

/// Some rows of a quad. Its columns and rows count from the picture's `pixel` of that index.
pub(crate) struct Patch {
    pub pixel: u32,
    pub width: u32,
    pub rows: Range<u32>,
    pub tint: u32,
    /// Whether to skip blending for a vector that is all opaque or all clear. The pixels are the same.
    pub tests_alpha: bool,
}

impl Patch {
    /// The part of a quad that lies in some rows of a picture `stride` pixels wide.
    pub(crate) fn of(placement: &Placement, rows: &Range<u32>, stride: u32) -> Self {
        let (area, top) = (placement.area, u32::from(placement.area.top));
        Self {
            pixel: top * stride + u32::from(area.left),
            width: area.size().x,
            rows: rows.start.saturating_sub(top)..rows.end.min(area.bottom.into()) - top,
            tint: pack(placement.tint),
            tests_alpha: false,
        }
    }

    /// Blends it into `picture`. `sampler` gives one for the strips that start at a column.
    #[inline(always)]
    pub(crate) fn paint<S: Simd, T: Sampler<S>>(
        self,
        simd: S,
        picture: &mut Bitmap,
        sampler: impl Fn(u32) -> T,
    ) {
        let (stride, pixels) = (picture.size.x, picture.pixels_mut());
        let (mut top, mut column) = (self.rows.start, 0);
        while top < self.rows.end {
            let (sampler, covered) = (sampler(column), lanes::first(simd, self.width - column));
            let (mut row, end) = (top, self.rows.end.min(top + STRIP_ROWS));
            while row < end {
                let mut texels = sampler.fetch(simd, row) & covered;
                if self.tint != UNTINTED {
                    texels = lanes::times(texels, Pixels::splat(simd, self.tint));
                }
                let is_opaque = self.tests_alpha && texels.simd_ge(OPAQUE).all_true();
                loop {
                    let at = (self.pixel + column + row * stride) as usize;
                    if is_opaque {
                        lanes::store(texels, pixels, at);
                    } else if !(self.tests_alpha && texels.simd_eq(0).all_true()) {
                        lanes::store(
                            lanes::over(texels, lanes::load(simd, pixels, at)),
                            pixels,
                            at,
                        );
                    }
                    row += 1;
                    if row == end || !sampler.repeats(row) {
                        break;
                    }
                }
            }
            column += LANES as u32;
            if column >= self.width {
                (top, column) = (top + STRIP_ROWS, 0);
            }
        }
    }
}

/// Blends a patch of any quad into `picture`.
#[inline(never)]
pub(crate) fn paint_any<S: Simd>(
    simd: S,
    patch: Patch,
    placement: &Placement,
    texture: &Bitmap,
    picture: &mut Bitmap,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            patch.paint(
                simd,
                picture,
                #[inline(always)]
                |column| Gathered::new(simd, placement, texture, column as i32),
            )
        },
    );
}

/// The texels from the corner of a placement's source onwards.
#[inline(always)]
pub(crate) fn from_corner<'a>(placement: &Placement, texture: &'a Bitmap) -> &'a [u32] {
    let TexelRect { x, y, .. } = placement.source;
    &texture.pixels()[usize::from(y) * texture.stride() + usize::from(x)..]
}

/// Fetches each lane by itself, and so serves any quad: rotated, transposed or shrunk.
struct Gathered<'a, S: Simd> {
    texels: &'a [u32],
    stride: u32,
    placement: Placement,
    /// The texel coordinates of the strip's first row, in the placement's fixed point.
    u: i32x16<S>,
    v: i32x16<S>,
}

impl<'a, S: Simd> Gathered<'a, S> {
    #[inline(always)]
    fn new(simd: S, placement: &Placement, texture: &'a Bitmap, column: i32) -> Self {
        let columns = lanes::numbers(simd) + column;
        Self {
            texels: from_corner(placement, texture),
            stride: texture.size.x,
            placement: *placement,
            u: columns * placement.across.x + placement.origin.x,
            v: columns * placement.across.y + placement.origin.y,
        }
    }
}

impl<S: Simd> Sampler<S> for Gathered<'_, S> {
    #[inline(always)]
    fn fetch(&self, simd: S, row: u32) -> Pixels<S> {
        let Placement { source, down, fraction_bits, .. } = self.placement;
        let u: u32x16<S> = ((self.u + down.x * row as i32) >> fraction_bits).bitcast();
        let v: u32x16<S> = ((self.v + down.y * row as i32) >> fraction_bits).bitcast();
        let inside = u.simd_lt(u32::from(source.width)) & v.simd_lt(u32::from(source.height));
        let (nothing, shown) = (Pixels::splat(simd, 0), inside.to_bitmask());
        // The corners of a rotated quad's area are bare, so each half is fetched only if it shows.
        let (left, right) = inside.select(v * self.stride + u, nothing).split();
        // A placement's source lies inside its texture, and a bare lane reads the first texel.
        let texel = |index: u32| self.texels[index as usize];
        let left =
            if shown & 0xff == 0 { left } else { u32x8::from_fn(simd, |lane| texel(left[lane])) };
        let right =
            if shown >> 8 == 0 { right } else { u32x8::from_fn(simd, |lane| texel(right[lane])) };
        inside.select(left.combine(right), nothing)
    }
}
