//! The arithmetic of [`gamma_render::Premultiplied`], on a vector of pixels at a time.
//!
//! Here and in the loops, `#[inline(always)]` is what compiles a function for its caller's
//! instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u8x64, u16x32, u32x16};

/// Pixels in a vector. Where registers are narrower, it takes several, which share a loop's overhead.
pub(crate) const LANES: usize = 16;

/// [`LANES`] pixels, each `0xAARRGGBB`.
pub(crate) type Pixels<S> = u32x16<S>;

/// 0, 1, 2 and so on.
#[inline(always)]
pub(crate) fn numbers<S: Simd>(simd: S) -> i32x16<S> {
    i32x16::from_fn(simd, |lane| lane as i32)
}

/// All bits set in the first `wanted` lanes, and none in the rest.
#[inline(always)]
pub(crate) fn first<S: Simd>(simd: S, wanted: u32) -> Pixels<S> {
    ((numbers(simd) - wanted as i32) >> 31).bitcast()
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, pixels: &[u32], start: usize) -> Pixels<S> {
    Pixels::from_slice(simd, &pixels[start..start + LANES])
}

#[inline(always)]
pub(crate) fn store<S: Simd>(vector: Pixels<S>, pixels: &mut [u32], start: usize) {
    vector.store_slice(&mut pixels[start..start + LANES]);
}

/// Multiplies channel by channel.
#[inline(always)]
pub(crate) fn times<S: Simd>(pixels: Pixels<S>, factors: Pixels<S>) -> Pixels<S> {
    let factors: u16x32<S> = factors.bitcast();
    multiply(pixels, factors & 0xff, factors >> 8)
}

/// Multiplies all four channels of each pixel by its share, from 0 to 255.
#[inline(always)]
pub(crate) fn scale<S: Simd>(pixels: Pixels<S>, shares: u32x16<S>) -> Pixels<S> {
    let shares: u16x32<S> = (shares | (shares << 16)).bitcast();
    multiply(pixels, shares, shares)
}

/// Adds channel by channel, up to 255.
#[inline(always)]
pub(crate) fn plus<S: Simd>(a: Pixels<S>, b: Pixels<S>) -> Pixels<S> {
    a.bitcast::<u8x64<S>>().saturating_add(b.bitcast::<u8x64<S>>()).bitcast()
}

/// `front` drawn on top of `behind`. Where `front` is zero, `behind` comes through unchanged.
#[inline(always)]
pub(crate) fn over<S: Simd>(front: Pixels<S>, behind: Pixels<S>) -> Pixels<S> {
    plus(front, scale(behind, !front >> 24))
}

/// Multiplies the low and the high byte of each pair by its own factor, over 255, rounding exactly.
#[inline(always)]
fn multiply<S: Simd>(
    pixels: Pixels<S>,
    low_factors: u16x32<S>,
    high_factors: u16x32<S>,
) -> Pixels<S> {
    let pairs: u16x32<S> = pixels.bitcast();
    let (low, high) = ((pairs & 0xff) * low_factors, (pairs >> 8) * high_factors);
    (over_255(low) | (over_255(high) << 8)).bitcast()
}

/// Divides products of two bytes by 255, rounding exactly. On x86 this is an add and a multiply-high.
#[inline(always)]
fn over_255<S: Simd>(products: u16x32<S>) -> u16x32<S> {
    let rounded = products + 128;
    // WebAssembly has no multiply-high, and making one takes more instructions than these shifts do.
    if cfg!(target_family = "wasm") {
        return (rounded + (rounded >> 8)) >> 8;
    }
    let (first, last) = rounded.widening_mul(257);
    first.bitcast::<u16x32<S>>().unzip_high(last.bitcast::<u16x32<S>>())
}
