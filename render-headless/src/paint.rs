//! The one loop that draws every quad.

use fearless_simd::prelude::*;
use gamma_engine::render::Placement;

use crate::bitmap::{Bitmap, pack};
use crate::lanes::{self, Pixels};
use crate::sample::{Copied, Gathered, Sampler, Shuffled};

/// A quad is drawn in strips this tall at most, so that its rows stay in the nearest cache.
const STRIP_ROWS: usize = 16;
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
    } else if placement.across.x == texel {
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
    let tint = pack(placement.tint);
    let pixels = &mut picture.pixels[usize::from(area.top) * stride + usize::from(area.left)..];
    for top in (0..height).step_by(STRIP_ROWS) {
        for column in (0..width).step_by(lanes::count::<S>()) {
            let sampler = T::new(simd, placement, texture, column as i32);
            let covered = lanes::first(simd, width - column);
            for row in top..height.min(top + STRIP_ROWS) {
                let mut texels = sampler.fetch(simd, row as i32) & covered;
                if tint != u32::MAX {
                    texels = lanes::times::<S>(texels, Pixels::<S>::splat(simd, tint));
                }
                blend(simd, texels, pixels, row * stride + column, T::TESTS_ALPHA);
            }
        }
    }
}

#[inline(always)]
fn blend<S: Simd>(simd: S, texels: Pixels<S>, pixels: &mut [u32], start: usize, test_alpha: bool) {
    if test_alpha && texels.simd_ge(OPAQUE).all_true() {
        lanes::store::<S>(texels, pixels, start);
    } else if !test_alpha || texels.simd_ne(0).any_true() {
        let behind = lanes::load(simd, pixels, start);
        lanes::store::<S>(lanes::over::<S>(texels, behind), pixels, start);
    }
}
