//! The one loop that draws every quad.

use std::ops::Range;

use fearless_simd::prelude::*;
use gamma_engine::render::Placement;

use crate::bitmap::{Bitmap, pack};
use crate::lanes::{self, LANES, Pixels};
use crate::sample::{Copied, Gathered, Sampler, Shuffled, from_corner};

/// A quad is drawn in strips this tall at most, so that its rows stay in the nearest cache.
const STRIP_ROWS: usize = 16;
/// From this width on, clear and opaque texels come in long runs.
const WIDE: usize = 128;
const OPAQUE: u32 = 0xff00_0000;

/// Blends one quad into `picture`.
#[inline(always)]
pub(crate) fn quad<S: Simd>(
    simd: S,
    placement: &Placement,
    texture: &Bitmap,
    picture: &mut Bitmap,
) {
    let texel = 1 << placement.fraction_bits;
    if !is_upright(placement) || placement.across.x.abs() > texel {
        strips::<S, Gathered<S>>(simd, placement, texture, picture);
    } else if placement.across.x == texel && placement.down.y == texel {
        strips::<S, Copied>(simd, placement, texture, picture);
    } else {
        strips::<S, Shuffled<S>>(simd, placement, texture, picture);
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

#[inline(always)]
fn strips<'a, S: Simd, T: Sampler<'a, S>>(
    simd: S,
    placement: &Placement,
    texture: &'a Bitmap,
    picture: &mut Bitmap,
) {
    let (area, stride) = (placement.area, picture.stride());
    let (width, height) = (area.size().x as usize, area.size().y as usize);
    let pixels = &mut picture.pixels[usize::from(area.top) * stride + usize::from(area.left)..];
    let tint = pack(placement.tint);
    // Testing alpha pays where the answer rarely changes: on backdrops, and on tiles, which are
    // opaque right into their corners. On a sprite's outline it would be mispredicted.
    let tests_alpha = width >= WIDE || from_corner(placement, texture)[0] >= OPAQUE;
    for top in (0..height).step_by(STRIP_ROWS) {
        for column in (0..width).step_by(LANES) {
            let sampler = T::new(simd, placement, texture, column as i32);
            let rows = top..height.min(top + STRIP_ROWS);
            let covered = lanes::first(simd, width - column);
            let strip = Strip { rows, covered, tint, tests_alpha };
            strip.paint(simd, &sampler, &mut pixels[column..], stride);
        }
    }
}

/// A part of a quad that is one vector wide.
struct Strip<S: Simd> {
    rows: Range<usize>,
    /// Zero in the lanes beyond the quad's right edge.
    covered: Pixels<S>,
    tint: u32,
    tests_alpha: bool,
}

impl<S: Simd> Strip<S> {
    #[inline(always)]
    fn paint<'a>(self, simd: S, sampler: &impl Sampler<'a, S>, pixels: &mut [u32], stride: usize) {
        let Range { start: mut row, end } = self.rows;
        while row < end {
            let mut texels = sampler.fetch(simd, row as i32) & self.covered;
            if self.tint != u32::MAX {
                texels = lanes::times(texels, Pixels::splat(simd, self.tint));
            }
            let opaque = self.tests_alpha && texels.simd_ge(OPAQUE).all_true();
            let clear = self.tests_alpha && texels.simd_eq(0).all_true();
            loop {
                if opaque {
                    lanes::store(texels, pixels, row * stride);
                } else if !clear {
                    let behind = lanes::load(simd, pixels, row * stride);
                    lanes::store(lanes::over(texels, behind), pixels, row * stride);
                }
                row += 1;
                if row == end || !sampler.repeats(row as i32) {
                    break;
                }
            }
        }
    }
}
